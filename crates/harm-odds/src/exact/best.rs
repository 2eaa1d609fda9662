//! Best play: backward induction where there is no cycle, and policy iteration where there is.

use harm_dsl::Owner;

use super::{components::Search, flow::Chain, linear::Direction};
use crate::{
    Gm,
    explore::{Graph, Kind, Model},
    weight::{Budget, Spent},
};

/// Stands for an endless number of rounds, and for a fault, which is to be avoided at any cost.
pub(super) const VAST: f64 = 1e30;

/// What the player wants. Larger is better.
pub(super) struct Goal<'a> {
    /// Of each node at which play ends.
    pub at_end: &'a dyn Fn(u32) -> f64,
    /// Of each round of the loop with this `Round` op.
    pub each_round: Option<(usize, f64)>,
    /// Of play that never ends.
    pub endless: f64,
    pub gm: Gm,
}

pub(super) struct Best {
    /// The option taken at each choice.
    pub policy: Vec<u32>,
    pub values: Vec<f64>,
    /// For each node: 1 if the player's side chooses there, -1 if the other side does, and else 0.
    pub sides: Vec<i8>,
    /// Nodes among which options that each look as good as any could keep play for ever, at a loss.
    pub idle: Vec<bool>,
}

struct Solver<'a> {
    graph: &'a Graph<f64>,
    goal: &'a Goal<'a>,
    best: Best,
    search: Search,
    places: Vec<u32>,
    budget: &'a mut Budget,
}

/// Whether `a` is better than `b` by more than rounding.
pub(super) fn beats(a: f64, b: f64) -> bool {
    a - b > 1e-12 * a.abs().max(b.abs()) + 1e-300
}

pub(super) fn best_play(
    model: &Model<'_>,
    graph: &Graph<f64>,
    goal: &Goal<'_>,
    budget: &mut Budget,
) -> Result<Best, Spent> {
    let nodes: Vec<u32> = (0..graph.len() as u32).collect();
    let side = |node: &u32| match graph.kinds[*node as usize] {
        Kind::Choice if goal.gm == Gm::Harsh && model.chooser(graph.place(*node).at) == Some(Owner::Gm) => -1,
        kind => i8::from(kind == Kind::Choice),
    };
    let best = Best {
        policy: vec![0; nodes.len()],
        values: vec![0.0; nodes.len()],
        sides: nodes.iter().map(side).collect(),
        idle: vec![false; nodes.len()],
    };
    let mut solver =
        Solver { graph, goal, best, search: Search::new(nodes.len()), places: vec![0; nodes.len()], budget };
    for component in solver.search.components(&nodes, |node| graph.edges(node).0).iter().rev() {
        match component {
            [node] if !graph.edges(*node).0.contains(node) => {
                solver.improve(component, solver.best.sides[*node as usize]);
                solver.best.values[*node as usize] = solver.worth(*node, |_| true);
            }
            _ => {
                solver.iterate(component)?;
                if solver.stall(component)? {
                    solver.iterate(component)?;
                }
                solver.find_idle(component)?;
            }
        }
    }
    Ok(solver.best)
}

impl Solver<'_> {
    /// A node's own reward, and the value of those of its next nodes that are `counted`.
    fn worth(&self, node: u32, counted: impl Fn(u32) -> bool) -> f64 {
        let own = match (self.graph.kinds[node as usize], self.goal.each_round) {
            (Kind::End, _) => (self.goal.at_end)(node),
            (Kind::Fault, _) => -VAST,
            (Kind::Round, Some((op, reward))) if self.graph.place(node).at == op => reward,
            _ => 0.0,
        };
        let (to, chances) = Chain { graph: self.graph, policy: &self.best.policy }.edges(node);
        own + to
            .iter()
            .zip(chances)
            .filter(|(to, _)| counted(**to))
            .map(|(to, chance)| chance * self.best.values[*to as usize])
            .sum::<f64>()
    }

    /// Changes one side's choices wherever another option is strictly better. Among equals the old
    /// one stays, which is what keeps play out of cycles that only look as good.
    fn improve(&mut self, nodes: &[u32], side: i8) -> bool {
        let (Best { policy, values, sides, .. }, mut changed) = (&mut self.best, false);
        for &node in nodes.iter().filter(|node| side != 0 && sides[**node as usize] == side) {
            let (to, taken) = (self.graph.edges(node).0, &mut policy[node as usize]);
            let value = |option: u32| f64::from(side) * values[to[option as usize] as usize];
            for option in 0..to.len() as u32 {
                if beats(value(option), value(*taken)) {
                    (*taken, changed) = (option, true);
                }
            }
        }
        changed
    }

    fn iterate(&mut self, nodes: &[u32]) -> Result<(), Spent> {
        loop {
            self.evaluate(nodes)?;
            // The other side makes its best reply before the player's changes anything.
            if !self.improve(nodes, -1) && !self.improve(nodes, 1) {
                return Ok(());
            }
        }
    }

    fn evaluate(&mut self, nodes: &[u32]) -> Result<(), Spent> {
        let chain = Chain { graph: self.graph, policy: &self.best.policy };
        let edges: usize = nodes.iter().map(|node| chain.edges(*node).0.len() + 1).sum();
        self.budget.spend(60 * edges as u64)?;
        for part in self.search.components(nodes, |node| chain.edges(node).0).iter().rev() {
            let values = match (Chain { graph: self.graph, policy: &self.best.policy }).cycle(part, &mut self.places) {
                None => vec![self.worth(part[0], |_| true)],
                Some(system) if system.is_closed() => vec![self.goal.endless; part.len()],
                Some(mut system) => {
                    let known =
                        part.iter().map(|node| self.worth(*node, |to| part.binary_search(&to).is_err())).collect();
                    system.solve(Direction::Values, known, self.budget)?
                }
            };
            part.iter().zip(values).for_each(|(node, value)| self.best.values[*node as usize] = value);
        }
        Ok(())
    }

    /// Staying in a cycle for ever is never a strict gain in any one step, so improving would not
    /// find it. This takes it wherever the player's side can force it and would rather.
    fn stall(&mut self, nodes: &[u32]) -> Result<bool, Spent> {
        let wanted = nodes.iter().copied().filter(|node| beats(self.goal.endless, self.best.values[*node as usize]));
        let staying = self.closed(wanted.collect(), |_, _| true)?;
        for &node in staying.iter().filter(|node| self.best.sides[**node as usize] == 1) {
            self.best.policy[node as usize] =
                self.graph.edges(node).0.iter().position(|to| staying.binary_search(to).is_ok()).unwrap_or(0) as u32;
        }
        Ok(!staying.is_empty())
    }

    fn find_idle(&mut self, nodes: &[u32]) -> Result<(), Spent> {
        let losing = nodes.iter().copied().filter(|node| beats(self.best.values[*node as usize], self.goal.endless));
        let idle = self.closed(losing.collect(), |own, next| !beats(own, next))?;
        idle.iter().for_each(|node| self.best.idle[*node as usize] = true);
        Ok(())
    }

    /// Those of `nodes` among which the player's side can keep play, by options that `allows` takes
    /// for their values.
    fn closed(&mut self, mut nodes: Vec<u32>, allows: impl Fn(f64, f64) -> bool) -> Result<Vec<u32>, Spent> {
        let Best { values, sides, .. } = &self.best;
        loop {
            self.budget.spend(200 * nodes.len() as u64)?;
            let stays = |node: &u32| {
                let (mut next, is_inside) =
                    (self.graph.edges(*node).0.iter(), |to: &u32| nodes.binary_search(to).is_ok());
                match sides[*node as usize] {
                    1 => next.any(|to| is_inside(to) && allows(values[*node as usize], values[*to as usize])),
                    _ => next.all(is_inside),
                }
            };
            let still: Vec<u32> = nodes.iter().copied().filter(stays).collect();
            if still.len() == nodes.len() {
                return Ok(still);
            }
            nodes = still;
        }
    }
}
