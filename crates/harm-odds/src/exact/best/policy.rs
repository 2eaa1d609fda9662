//! Best play's second pass: the best mean, among the options that keep to the least risk.
//!
//! It starts from choices that lead out of every cycle, and changes one only for a strict gain.
//! Going round for ever gains nothing in any one step, so it is never taken up.

use harm_dsl::Owner;

use super::{
    aim::{Aim, Side},
    iterate::Pass,
    layout::Layout,
    rewards::Rewards,
    risks::Risks,
};
use crate::{
    budget::{Budget, Spent},
    exact::{
        chain::Policy,
        nodes::{ByNode, Node, START},
        objective::Objective,
    },
    explore::{Graph, Kind, Model},
    options::Gm,
};

/// The best option at each choice, and what it takes to tell which others are as good.
pub(in crate::exact) struct Best {
    pub policy: Policy,
    pub risks: Risks,
    /// The mean reward from each node on, with 0 for play that never ends.
    values: ByNode<f64>,
    choosers: Choosers,
    /// Whether options that each look as good as any could keep play going round here for ever.
    can_stall: ByNode<bool>,
}

/// Who chooses at each node, if anyone does.
type Choosers = ByNode<Option<Side>>;

struct Solution {
    policy: Policy,
    values: ByNode<f64>,
}

impl Best {
    pub fn find(
        model: &Model<'_>,
        layout: &Layout<'_>,
        objective: Objective,
        rewards: &Rewards,
        budget: &mut Budget,
    ) -> Result<Self, Spent> {
        let graph = layout.graph;
        let choosers = ByNode::from_fn(graph, |node| chooser(model, graph, node, objective.gm));
        let risks = Risks::find(layout, objective.cuts, budget)?;
        let Solution { policy, values } = best_mean(layout, rewards, &choosers, &risks, budget)?;

        let mut best = Self {
            policy,
            risks,
            values,
            choosers,
            can_stall: ByNode::filled(graph, false),
        };
        for cycle in layout.cycles() {
            for node in cycle.where_play_can_stay(|node, to| best.ties(graph, node, to)) {
                // Where play cannot end anyway, staying loses nothing.
                best.can_stall[node] = !best.risks.is_hopeless(node);
            }
        }
        Ok(best)
    }

    /// The mean reward of the whole of play.
    pub fn mean(&self) -> f64 {
        self.values[START]
    }

    /// What the best mean would be with other rewards.
    pub fn mean_with(
        &self,
        layout: &Layout<'_>,
        rewards: &Rewards,
        budget: &mut Budget,
    ) -> Result<f64, Spent> {
        let solution = best_mean(layout, rewards, &self.choosers, &self.risks, budget)?;
        Ok(solution.values[START])
    }

    /// Among options that tie, takes those that end play soonest, and counts no others as good.
    pub fn hurry(&mut self, layout: &Layout<'_>, budget: &mut Budget) -> Result<(), Spent> {
        let graph = layout.graph;
        let aim = Aim {
            reward: &|_| -1.0,
            chooser: &|node| self.choosers[node].and(Some(Side::For)),
            allows: &|node, to| self.ties(graph, node, to),
            endless: None,
        };
        self.policy = among_ways_that_end(layout, &aim, &self.risks, budget)?.policy;
        self.can_stall = ByNode::filled(graph, true);
        Ok(())
    }

    /// Whether the option of the choice at `node` that leads to `to` may be taken in place of the
    /// policy's.
    pub fn is_as_good(&self, graph: &Graph<f64>, node: Node, to: Node) -> bool {
        to == self.taken(graph, node) || (self.ties(graph, node, to) && !self.can_stall[to])
    }

    /// How much worse than the policy's that option is, for whoever chooses. One that may keep play
    /// from ending counts as losing all that there is to have.
    pub fn loss(&self, graph: &Graph<f64>, node: Node, to: Node) -> f64 {
        let taken = self.values[self.taken(graph, node)];
        if self.is_as_good(graph, node, to) {
            0.0
        } else if self.ties(graph, node, to) || !self.risks.allow(node, to) {
            taken.abs().max(1.0)
        } else {
            (taken - self.values[to]).abs()
        }
    }

    /// Whether that option has the same risk and the same mean as the policy's.
    fn ties(&self, graph: &Graph<f64>, node: Node, to: Node) -> bool {
        let taken = self.values[self.taken(graph, node)];
        let is_worse = self.choosers[node].is_some_and(|side| side.prefers(taken, self.values[to]));
        self.risks.allow(node, to) && !is_worse
    }

    /// Where the policy's option at this choice leads.
    fn taken(&self, graph: &Graph<f64>, node: Node) -> Node {
        graph.next(node)[self.policy[node] as usize]
    }
}

fn chooser(model: &Model<'_>, graph: &Graph<f64>, node: Node, gm: Gm) -> Option<Side> {
    if graph.kind(node) != Kind::Choice {
        return None;
    }
    if gm == Gm::Harsh && model.chooser(graph.place(node).at) == Some(Owner::Gm) {
        Some(Side::Against)
    } else {
        Some(Side::For)
    }
}

fn best_mean(
    layout: &Layout<'_>,
    rewards: &Rewards,
    choosers: &Choosers,
    risks: &Risks,
    budget: &mut Budget,
) -> Result<Solution, Spent> {
    let aim = Aim {
        reward: &|node| rewards.at(layout.graph, node, risks),
        chooser: &|node| choosers[node],
        allows: &|node, to| risks.allow(node, to),
        endless: None,
    };
    among_ways_that_end(layout, &aim, risks, budget)
}

/// Backward induction. Where play cannot end, nothing is chosen and the value stays 0.
fn among_ways_that_end(
    layout: &Layout<'_>,
    aim: &Aim<'_>,
    risks: &Risks,
    budget: &mut Budget,
) -> Result<Solution, Spent> {
    let mut pass = Pass::new(layout.graph, aim);
    for component in layout.last_to_first() {
        if component.iter().all(|node| risks.is_hopeless(*node)) {
            continue;
        }
        let Some(cycle) = layout.cycle(component) else {
            pass.settle(component[0]);
            continue;
        };

        for &node in component {
            pass.take_first_allowed(node);
        }
        cycle.lead_out(aim, &mut pass.policy);
        pass.iterate(component, budget)?;
    }
    Ok(Solution {
        policy: pass.policy,
        values: pass.values,
    })
}
