//! Best play. Ending comes before winning, so it is found in two passes.
//!
//! The first finds each node's *risk*: the least chance of no end that any way of playing leaves.
//! The second finds the best mean, using only options that keep to that risk. It starts from choices
//! that lead out of every cycle, and changes one only for a strict gain. Going round for ever gains
//! nothing in any one step, so it is never taken up.
//!
//! Each pass works backwards through the graph's components, with [policy iteration](iterate) in each cycle.

mod cycle;
mod iterate;

use harm_dsl::Owner;

use super::components::{Components, Search};
use crate::{
    Gm,
    explore::{Graph, Kind, Model},
    weight::{Budget, Spent},
};
use cycle::Cycle;
use iterate::{Aim, Solver};

/// Stands for an endless number of rounds, and for a fault, which is to be avoided at any cost.
const VAST: f64 = 1e30;
/// Risks that differ by less than this share are taken to be equal.
const SAME_RISK: f64 = 1e-9;
/// If a cut counts as no end, every long tail carries some risk. No more than this is overlooked.
const SLIGHT_RISK: f64 = 1e-20;

/// What the player wants. Larger is better.
pub(super) struct Goal {
    /// By node, for those at which play ends.
    pub at_end: Vec<f64>,
    /// Of a node that lies past the depth that was explored. `None` if it counts as play that never ends.
    pub at_cut: Option<f64>,
    pub each_round: Option<RoundReward>,
    pub gm: Gm,
}

#[derive(Clone, Copy)]
pub(super) struct RoundReward {
    /// The loop's `Round` op.
    pub op: usize,
    pub reward: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Side {
    /// The player, and a kind GM.
    For,
    /// A harsh GM.
    Against,
}

impl Side {
    /// Whether it would rather have `a` than `b`, by more than rounding.
    fn prefers(self, a: f64, b: f64) -> bool {
        let gain = if self == Self::For { a - b } else { b - a };
        gain > 1e-12 * a.abs().max(b.abs()) + 1e-300
    }
}

/// Each of these is by node.
pub(super) struct Best {
    /// The option taken at each choice.
    pub policy: Vec<u32>,
    /// The mean of the goal from here on, with 0 for play that never ends.
    pub values: Vec<f64>,
    risks: Risks,
    choosers: Vec<Option<Side>>,
    /// Whether options that each look as good as any could keep play going round here for ever.
    is_idle: Vec<bool>,
}

struct Risks {
    /// By node. It is 0 exactly where play can be made to end for certain, and 1 where it cannot end.
    of: Vec<f64>,
    overlooked: f64,
}

impl Risks {
    fn is_hopeless(&self, node: u32) -> bool {
        self.of[node as usize] == 1.0
    }

    /// Whether the option of the choice at `node` that leads to `to` is as likely to end as any.
    fn allow(&self, node: u32, to: u32) -> bool {
        self.of[to as usize] <= self.of[node as usize] * (1.0 + SAME_RISK) + self.overlooked
    }
}

impl Best {
    /// Whether the option of the choice at `node` that leads to `to` may be taken in place of the policy's.
    pub fn is_as_good(&self, graph: &Graph<f64>, node: u32, to: u32) -> bool {
        to == self.taken(graph, node) || self.ties(graph, node, to) && !self.is_idle[to as usize]
    }

    /// Whether a chance of no end is more than could be helped. That happens only when each round is a gain,
    /// so that no way of ending is best.
    pub fn is_exceeded_by(&self, never_ends: f64) -> bool {
        never_ends > self.risks.of[0] * (1.0 + 1e-6) + self.risks.overlooked.sqrt()
    }

    /// Among options that are as good as any, takes those that end play soonest, and counts no others as good.
    pub fn hurry(&mut self, graph: &Graph<f64>, budget: &mut Budget) -> Result<(), Spent> {
        let aim = Aim {
            reward: &|_| -1.0,
            chooser: &|node| self.choosers[node as usize].map(|_| Side::For),
            allows: &|node, to| self.ties(graph, node, to),
            endless: None,
        };
        self.policy =
            among_ways_that_end(graph, &components_of(graph), &aim, &self.risks, budget)?.policy;
        self.is_idle.fill(true);
        Ok(())
    }

    fn taken(&self, graph: &Graph<f64>, node: u32) -> u32 {
        graph.edges(node).0[self.policy[node as usize] as usize]
    }

    fn ties(&self, graph: &Graph<f64>, node: u32, to: u32) -> bool {
        let taken = self.values[self.taken(graph, node) as usize];
        let is_worse = |side: Side| side.prefers(taken, self.values[to as usize]);
        self.risks.allow(node, to) && !self.choosers[node as usize].is_some_and(is_worse)
    }
}

pub(super) fn best_play(
    model: &Model<'_>,
    graph: &Graph<f64>,
    goal: &Goal,
    budget: &mut Budget,
) -> Result<Best, Spent> {
    let components = components_of(graph);
    let chooser = |node: u32| match graph.kinds[node as usize] {
        Kind::Choice
            if goal.gm == Gm::Harsh && model.chooser(graph.place(node).at) == Some(Owner::Gm) =>
        {
            Some(Side::Against)
        }
        Kind::Choice => Some(Side::For),
        _ => None,
    };
    let choosers: Vec<Option<Side>> = (0..graph.len() as u32).map(chooser).collect();
    let risks = least_risks(graph, &components, goal, budget)?;
    let reward = |node: u32| match (graph.kinds[node as usize], goal.each_round) {
        (Kind::End, _) => goal.at_end[node as usize],
        (Kind::Cut, _) => goal.at_cut.unwrap_or(0.0),
        (Kind::Fault, _) => -VAST,
        // A round counts only in play that ends.
        (Kind::Round, Some(round)) if graph.place(node).at == round.op => {
            round.reward * (1.0 - risks.of[node as usize])
        }
        _ => 0.0,
    };
    let aim = Aim {
        reward: &reward,
        chooser: &|node| choosers[node as usize],
        allows: &|node, to| risks.allow(node, to),
        endless: None,
    };
    let Solver { policy, values, .. } =
        among_ways_that_end(graph, &components, &aim, &risks, budget)?;
    let mut best = Best {
        policy,
        values,
        risks,
        choosers,
        is_idle: vec![false; graph.len()],
    };
    for cycle in components
        .iter()
        .filter_map(|component| Cycle::of(graph, component))
    {
        for node in cycle.where_play_can_stay(|node, to| best.ties(graph, node, to)) {
            best.is_idle[node as usize] = !best.risks.is_hopeless(node);
        }
    }
    Ok(best)
}

fn components_of(graph: &Graph<f64>) -> Components {
    let nodes: Vec<u32> = (0..graph.len() as u32).collect();
    Search::new(graph.len()).components(&nodes, |node| graph.edges(node).0)
}

fn among_ways_that_end<'a>(
    graph: &'a Graph<f64>,
    components: &Components,
    aim: &'a Aim<'a>,
    risks: &Risks,
    budget: &mut Budget,
) -> Result<Solver<'a>, Spent> {
    let mut solver = Solver::new(graph, aim);
    for component in components.iter().rev() {
        if component.iter().all(|node| risks.is_hopeless(*node)) {
            continue;
        }
        match Cycle::of(graph, component) {
            None => solver.settle(component[0]),
            Some(cycle) => {
                solver.take_first_allowed(component);
                cycle.lead_out(aim, &mut solver.policy);
                solver.iterate(component, budget)?;
            }
        }
    }
    Ok(solver)
}

/// Both sides want play to end. A fault is an end too, since it is reported in its own way.
fn least_risks(
    graph: &Graph<f64>,
    components: &Components,
    goal: &Goal,
    budget: &mut Budget,
) -> Result<Risks, Spent> {
    let aim = Aim {
        reward: &|_| 0.0,
        chooser: &|node| (graph.kinds[node as usize] == Kind::Choice).then_some(Side::For),
        allows: &|_, _| true,
        endless: Some(-1.0),
    };
    // Its values are the risks, negated.
    let mut solver = Solver::new(graph, &aim);
    let mut can_end = vec![false; graph.len()];
    for component in components.iter().rev() {
        let ends = |node: &u32| {
            let next = graph.edges(*node).0;
            let stops = next.is_empty()
                && (goal.at_cut.is_some() || graph.kinds[*node as usize] != Kind::Cut);
            stops || next.iter().any(|to| can_end[*to as usize])
        };
        if !component.iter().any(ends) {
            component
                .iter()
                .for_each(|node| solver.values[*node as usize] = -1.0);
            continue;
        }
        component
            .iter()
            .for_each(|node| can_end[*node as usize] = true);
        let Some(cycle) = Cycle::of(graph, component) else {
            solver.settle(component[0]);
            continue;
        };
        // Rounding must not blur the line between certain and nearly so, so that is drawn without arithmetic.
        let doubtful =
            cycle.where_an_end_is_in_doubt(|to| solver.values[to as usize] == 0.0, budget)?;
        solver.iterate(&doubtful, budget)?;
        for node in doubtful {
            let value = &mut solver.values[node as usize];
            *value = value.clamp(-1.0, -f64::MIN_POSITIVE);
        }
    }
    let risk = |node: u32| {
        let own = match graph.kinds[node as usize] {
            // An iterated solution may put a choice a little ahead of all its options.
            Kind::Choice => graph
                .edges(node)
                .0
                .iter()
                .map(|to| solver.values[*to as usize])
                .fold(-1.0, f64::max),
            _ => solver.values[node as usize],
        };
        own.abs().min(1.0)
    };
    let overlooked = if goal.at_cut.is_some() {
        0.0
    } else {
        SLIGHT_RISK
    };
    Ok(Risks {
        of: (0..graph.len() as u32).map(risk).collect(),
        overlooked,
    })
}
