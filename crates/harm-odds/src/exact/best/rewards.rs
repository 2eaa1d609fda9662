//! The objective, as what a visit to each node is worth to the player. Larger is better.

use harm_dsl::ir::{ABSENT, Type};

use super::{aim::VAST, risks::Risks};
use crate::{
    exact::{
        endings::{Ending, endings, last_round_op},
        nodes::{ByNode, Node},
        objective::{Cuts, Objective},
    },
    explore::{Graph, Kind, Model},
};

/// What lies past a cut is taken to be at most this many times as good as the best end before it.
const FAR_PRIZE: f64 = 1e6;

pub(in crate::exact) struct Rewards {
    /// The reward for ending at each node, or 0 where play does not end.
    at_end: ByNode<f64>,
    at_cut: f64,
    /// The most that could lie past a cut.
    best_at_cut: f64,
    /// If the measure is a count of rounds that is kept apart from the state.
    each_round: Option<RoundReward>,
}

#[derive(Clone, Copy)]
struct RoundReward {
    /// Where the loop's `Pass` op is.
    op: usize,
    reward: f64,
}

impl Rewards {
    pub fn of(model: &Model<'_>, graph: &Graph<f64>, objective: Objective) -> Self {
        let measure = &model.script.measures[objective.measure];
        let mut at_end = ByNode::filled(graph, 0.0);
        for Ending { node, outputs } in endings(model, graph) {
            let value = outputs[objective.measure];
            if value != ABSENT {
                at_end[node] = objective.reward(value);
            }
        }

        let at_cut = match objective.cuts {
            // It is worse than any end, so that putting things off until the cut is no win.
            Cuts::End => {
                let worst = at_end.values().copied().fold(0.0, f64::min);
                2.0 * worst - 1.0
            }
            Cuts::NeverEnd => 0.0,
        };
        let best_at_cut = if measure.ty == Type::Flag {
            objective.reward(true.into()).max(0.0)
        } else {
            let sizes = at_end.values().map(|reward| reward.abs());
            FAR_PRIZE * sizes.fold(1.0, f64::max)
        };

        let each_round = match last_round_op(model) {
            Some(op) if measure.value.is_rounds() => Some(RoundReward {
                op,
                reward: objective.reward(1),
            }),
            _ => None,
        };
        Self {
            at_end,
            at_cut,
            best_at_cut,
            each_round,
        }
    }

    /// The same, with each cut worth the most that could lie past it.
    pub fn with_the_best_at_cuts(self) -> Self {
        Self {
            at_cut: self.best_at_cut,
            ..self
        }
    }

    pub(super) fn at(&self, graph: &Graph<f64>, node: Node, risks: &Risks) -> f64 {
        match graph.kind(node) {
            Kind::End => self.at_end[node],
            Kind::Cut => self.at_cut,
            Kind::Fault => -VAST,
            Kind::Round => match self.each_round {
                // A round counts only in play that ends.
                Some(RoundReward { op, reward }) if graph.place(node).at == op => {
                    reward * (1.0 - risks.of(node))
                }
                _ => 0.0,
            },
            Kind::Chance | Kind::Choice => 0.0,
        }
    }
}
