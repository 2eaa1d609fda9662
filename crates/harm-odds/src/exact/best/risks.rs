//! Best play's first pass: each node's *risk*, the least chance of no end that any choices leave.
//!
//! Here both sides want play to end. Going round for ever is worth -1 and all else 0, so a node's
//! best value is its risk, negated. A fault is an end too, since it is reported in its own way.

use super::{
    aim::{Aim, Side},
    iterate::Pass,
    layout::Layout,
};
use crate::{
    budget::{Budget, Spent},
    exact::{
        nodes::{ByNode, Node, START},
        objective::Cuts,
    },
    explore::{Graph, Kind},
};

/// The value of play that never ends.
const NO_END: f64 = -1.0;
/// Two options whose risks differ by less than this share are equally safe.
const SAME_RISK: f64 = 1e-9;
/// The whole of play may be out by this share, since those differences add up along the way.
const SAME_RISK_IN_ALL: f64 = 1e-6;
/// If a cut counts as no end, every long tail carries some risk. No more than this is overlooked.
const SLIGHT_RISK: f64 = 1e-20;

pub(in crate::exact) struct Risks {
    /// Exactly 0 where play can be made to end for certain, and exactly 1 where it cannot end.
    by_node: ByNode<f64>,
    /// An option may add this much risk.
    overlooked: f64,
}

impl Risks {
    pub(super) fn find(
        layout: &Layout<'_>,
        cuts: Cuts,
        budget: &mut Budget,
    ) -> Result<Self, Spent> {
        let graph = layout.graph;
        let values = best_values(layout, cuts, budget)?;
        let risk = |node: Node| {
            let value = if graph.kind(node) == Kind::Choice {
                // An iterated solution may put a choice a little ahead of all its options.
                let options = graph.next(node).iter();
                options.map(|to| values[*to]).fold(NO_END, f64::max)
            } else {
                values[node]
            };
            value.abs().min(1.0)
        };

        Ok(Self {
            by_node: ByNode::from_fn(graph, risk),
            overlooked: match cuts {
                Cuts::End => 0.0,
                Cuts::NeverEnd => SLIGHT_RISK,
            },
        })
    }

    pub(super) fn of(&self, node: Node) -> f64 {
        self.by_node[node]
    }

    pub(super) fn is_hopeless(&self, node: Node) -> bool {
        self.of(node) == 1.0
    }

    /// Whether the option of the choice at `node` that leads to `to` is as likely to end as any.
    pub(super) fn allow(&self, node: Node, to: Node) -> bool {
        self.of(to) <= self.of(node) * (1.0 + SAME_RISK) + self.overlooked
    }

    /// Whether some way of playing from the start has less than this chance of no end.
    pub fn could_be_below(&self, never_ends: f64) -> bool {
        never_ends > self.of(START) * (1.0 + SAME_RISK_IN_ALL) + self.overlooked.sqrt()
    }
}

fn best_values(layout: &Layout<'_>, cuts: Cuts, budget: &mut Budget) -> Result<ByNode<f64>, Spent> {
    let graph = layout.graph;
    let aim = Aim {
        reward: &|_| 0.0,
        chooser: &|node| (graph.kind(node) == Kind::Choice).then_some(Side::For),
        allows: &|_, _| true,
        endless: Some(NO_END),
    };
    let mut pass = Pass::new(graph, &aim);
    let mut can_end = ByNode::filled(graph, false);

    for component in layout.last_to_first() {
        let leads_to_an_end = |&node: &Node| {
            is_end(graph, node, cuts) || graph.next(node).iter().any(|to| can_end[*to])
        };
        if !component.iter().any(leads_to_an_end) {
            for &node in component {
                pass.values[node] = NO_END;
            }
            continue;
        }
        for &node in component {
            can_end[node] = true;
        }

        let Some(cycle) = layout.cycle(component) else {
            pass.settle(component[0]);
            continue;
        };
        // Rounding must not blur the line between certain and nearly so. So the nodes that are
        // certain are found without arithmetic, and the others are kept from coming out as 0.
        let doubtful = cycle.where_an_end_is_in_doubt(|to| pass.values[to] == 0.0, budget)?;
        pass.iterate(&doubtful, budget)?;
        for node in doubtful {
            pass.values[node] = pass.values[node].clamp(NO_END, -f64::MIN_POSITIVE);
        }
    }
    Ok(pass.values)
}

fn is_end(graph: &Graph<f64>, node: Node, cuts: Cuts) -> bool {
    match graph.kind(node) {
        Kind::Cut => cuts == Cuts::End,
        _ => graph.next(node).is_empty(),
    }
}
