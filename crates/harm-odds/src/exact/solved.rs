//! One explored graph, solved: best play if it was asked for, and then where the chance goes.

use std::collections::BTreeMap;

use harm_dsl::ir::{ABSENT, Type};
use harm_engine::machine::{Machine, Op};

use super::{
    advice::advice,
    best::{Best, Goal, RoundReward, best_play},
    flow::{Chain, Flow, flow},
};
use crate::{
    Method, Report, Solving,
    explore::{Graph, Kind, Model},
    report::{Counted, Tally},
    weight::{Budget, Spent, Weight},
};

/// Play that has gone deep enough to be solved comes half as far with much less chance than this.
const SELDOM: f64 = 1e-3;
/// What best play needs for each node, besides what solving does.
const BEST_PLAY_BYTES: usize = 70;
/// What one value of a measure takes, on its way to the report.
const VALUE_BYTES: usize = 200;

/// What lies past a cut is taken to be at most this many times as good as the best end before it.
const FAR_PRIZE: f64 = 1e6;

/// What best play aims at.
#[derive(Clone, Copy)]
pub(super) struct Objective {
    pub measure: usize,
    pub cuts: Cuts,
}

/// What best play makes of going past the depth that was explored.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cuts {
    /// Play would have ended later on, so going deeper makes them rarer.
    End,
    /// Some side is putting things off, and would at any depth.
    NeverEnd,
}

pub(super) struct Solved {
    pub best: Option<Best>,
    /// Whether best play's mean would be the same, however good what lies past the explored depth.
    pub is_deep_enough: bool,
    advice: Option<Vec<String>>,
    pub flow: Flow<f64>,
    /// The chance of each value of each output.
    outputs: Vec<BTreeMap<i64, f64>>,
}

/// The `Round` op of the last loop, if its rounds are counted here and not in the state.
pub(super) fn last_round(model: &Model<'_>) -> Option<usize> {
    let code = &model.code;
    let last = code.last_loop?;
    code.ops.iter().position(
        |op| matches!(op, Op::Round { index, .. } if code.rounds[*index as usize].1 == last.span),
    )
}

/// Calls `visit` with each node at which play ends, and the outputs there.
pub(super) fn each_ending<W: Weight>(
    model: &Model<'_>,
    graph: &Graph<W>,
    mut visit: impl FnMut(usize, &[i64]),
) {
    let mut machine = Machine::new(&model.code);
    // A loop that can never begin a round has no `Round` op left to count at.
    let is_uncounted = last_round(model).is_none();
    let output = |value: i64| {
        if value == ABSENT && is_uncounted {
            0
        } else {
            value
        }
    };
    for node in graph.nodes_of(Kind::End) {
        model.unpack(graph.states.get(node), &mut machine);
        let outputs: Vec<i64> = model
            .code
            .outputs
            .iter()
            .map(|reg| output(machine.memory[*reg as usize]))
            .collect();
        visit(node as usize, &outputs);
    }
}

/// Whether two of best play's means are the same but for rounding.
pub(super) fn is_same_mean(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-12 * a.abs().max(b.abs()).max(1.0)
}

impl Solved {
    pub fn of(
        model: &Model<'_>,
        graph: &Graph<f64>,
        objective: Option<Objective>,
        options: &Solving,
        budget: &mut Budget,
    ) -> Result<Self, Spent> {
        let follow = |policy: &[u32], budget: &mut Budget| {
            flow(
                &Chain { graph, policy },
                last_round(model),
                options.horizon,
                budget,
            )
        };
        let Some(Objective { measure, cuts }) = objective else {
            let flow = follow(&[], budget)?;
            let outputs = outputs(model, graph, &flow.visits, budget)?;
            return Ok(Self {
                best: None,
                is_deep_enough: true,
                advice: None,
                flow,
                outputs,
            });
        };
        *budget = budget.less(graph.len() * BEST_PLAY_BYTES)?;
        let mut goal = goal_for(model, graph, measure, options);
        // A cut counts as worse than any end, so that putting things off until the cut is no win either.
        let worst = goal.at_end.iter().copied().fold(0.0, f64::min);
        goal.at_cut = (cuts == Cuts::End).then_some(2.0 * worst - 1.0);
        let mut best = best_play(model, graph, &goal, budget)?;
        let mut is_deep_enough = cuts == Cuts::End;
        if is_deep_enough && graph.nodes_of(Kind::Cut).next().is_some() {
            goal.at_cut = Some(match model.script.measures[measure].ty {
                Type::Flag => sign(options).max(0.0),
                _ => {
                    FAR_PRIZE
                        * goal
                            .at_end
                            .iter()
                            .map(|value| value.abs())
                            .fold(1.0, f64::max)
                }
            });
            is_deep_enough = is_same_mean(
                best_play(model, graph, &goal, budget)?.values[0],
                best.values[0],
            );
        }
        let mut visits = follow(&best.policy, budget)?.visits;
        // With a counter in the state, a tie can put things off until just before the cut, wherever that is.
        if graph
            .far_nodes()
            .map(|node| visits[node as usize])
            .sum::<f64>()
            > SELDOM
        {
            best.hurry(graph, budget)?;
            visits = follow(&best.policy, budget)?.visits;
        }
        let advice = Some(advice(model, graph, &mut best, &visits, budget.bytes));
        let flow = follow(&best.policy, budget)?;
        let outputs = outputs(model, graph, &flow.visits, budget)?;
        Ok(Self {
            best: Some(best),
            is_deep_enough,
            advice,
            flow,
            outputs,
        })
    }

    /// Each node of this kind that play comes to, with its chance.
    pub fn chances_of(&self, graph: &Graph<f64>, kind: Kind) -> impl Iterator<Item = (u32, f64)> {
        graph
            .nodes_of(kind)
            .map(|node| (node, self.flow.visits[node as usize]))
            .filter(|(_, chance)| *chance > 0.0)
    }

    /// The chance of going past the depth that was explored.
    pub fn cut(&self, graph: &Graph<f64>) -> f64 {
        self.chances_of(graph, Kind::Cut)
            .map(|(_, chance)| chance)
            .sum()
    }

    pub fn report(
        &self,
        model: &Model<'_>,
        graph: &Graph<f64>,
        most_laps: u32,
        options: &Solving,
    ) -> Report {
        let flow = &self.flow;
        let stage = graph
            .stages
            .iter()
            .filter_map(|stage| stage.round)
            .find(|(op, _)| Some(*op) == last_round(model));
        let counted = flow
            .rounds
            .as_ref()
            .zip(stage)
            .map(|(rounds, (_, count))| Counted {
                mean: rounds.mean,
                stopped: rounds.stopped.clone(),
                rest: rounds.rest,
                count,
            });
        let tally = Tally {
            outputs: self.outputs.clone(),
            never_ends: flow.never_ends,
            counted,
        };
        let exploded: f64 = graph
            .remainders
            .iter()
            .map(|(node, chance)| flow.visits[*node as usize] * chance)
            .sum();
        let missed = if flow.error > 1e-12 { flow.error } else { 0.0 };
        let mut report = Report::of(model, Method::Exact, &tally, options.horizon);
        report.remainder =
            Some(self.cut(graph) + exploded + missed).filter(|remainder| *remainder > 0.0);
        report.best_play.clone_from(&self.advice);
        if let Some(lines) = report.best_play.as_mut().filter(|_| !self.is_deep_enough) {
            lines.push(format!(
                "a way of playing that takes more than {most_laps} rounds was not looked at"
            ));
        }
        report
    }
}

fn outputs(
    model: &Model<'_>,
    graph: &Graph<f64>,
    visits: &[f64],
    budget: &Budget,
) -> Result<Vec<BTreeMap<i64, f64>>, Spent> {
    let mut outputs = vec![BTreeMap::new(); model.code.outputs.len()];
    let mut fits = Ok(());
    each_ending(model, graph, |node, values| {
        if fits.is_ok() && visits[node] > 0.0 {
            for (chances, value) in outputs.iter_mut().zip(values) {
                *chances.entry(*value).or_default() += visits[node];
            }
            fits = budget.holds(outputs.iter().map(BTreeMap::len).sum::<usize>() * VALUE_BYTES);
        }
    });
    fits.map(|()| outputs)
}

fn sign(options: &Solving) -> f64 {
    if matches!(options.goal, Some((_, true))) {
        1.0
    } else {
        -1.0
    }
}

fn goal_for(model: &Model<'_>, graph: &Graph<f64>, measure: usize, options: &Solving) -> Goal {
    let sign = sign(options);
    let mut at_end = vec![0.0; graph.len()];
    each_ending(model, graph, |node, outputs| {
        if outputs[measure] != ABSENT {
            at_end[node] = sign * outputs[measure] as f64;
        }
    });
    let is_rounds = model.script.measures[measure].value.is_rounds();
    let each_round = last_round(model)
        .filter(|_| is_rounds)
        .map(|op| RoundReward { op, reward: sign });
    Goal {
        at_end,
        at_cut: None,
        each_round,
        gm: options.gm,
    }
}
