//! Policy iteration: value every node under the present choices, change each choice that can be bettered, and repeat.
//!
//! With two sides it is Hoffman and Karp's method: the GM makes a best reply before the player changes anything.

use super::{
    super::{components::Search, flow::Chain, linear::Direction},
    Side, VAST,
};
use crate::{
    explore::Graph,
    weight::{Budget, Spent},
};

/// What one pass wants.
pub(super) struct Aim<'a> {
    /// What a node is worth by itself.
    pub reward: &'a dyn Fn(u32) -> f64,
    pub chooser: &'a dyn Fn(u32) -> Option<Side>,
    /// Whether the choice at a node may take the option that leads to another.
    pub allows: &'a dyn Fn(u32, u32) -> bool,
    /// What going round for ever is worth. `None` if the choices must lead out.
    pub endless: Option<f64>,
}

pub(super) struct Solver<'a> {
    graph: &'a Graph<f64>,
    aim: &'a Aim<'a>,
    pub policy: Vec<u32>,
    pub values: Vec<f64>,
    search: Search,
    places: Vec<u32>,
}

impl<'a> Solver<'a> {
    pub fn new(graph: &'a Graph<f64>, aim: &'a Aim<'a>) -> Self {
        let nodes = graph.len();
        Self {
            graph,
            aim,
            policy: vec![0; nodes],
            values: vec![0.0; nodes],
            search: Search::new(nodes),
            places: vec![0; nodes],
        }
    }

    /// Solves a node that is in no cycle, once all that follow it are solved.
    pub fn settle(&mut self, node: u32) {
        if let Some(side) = (self.aim.chooser)(node) {
            self.take_first_allowed(&[node]);
            self.improve(&[node], side);
        }
        self.values[node as usize] = self.worth(node, |_| true);
    }

    pub fn take_first_allowed(&mut self, nodes: &[u32]) {
        for &node in nodes
            .iter()
            .filter(|node| (self.aim.chooser)(**node).is_some())
        {
            let first = self
                .graph
                .edges(node)
                .0
                .iter()
                .position(|to| (self.aim.allows)(node, *to));
            self.policy[node as usize] = first.unwrap_or(0) as u32;
        }
    }

    /// Solves some nodes of one cycle, once all others that they lead to are solved.
    pub fn iterate(&mut self, nodes: &[u32], budget: &mut Budget) -> Result<(), Spent> {
        self.evaluate(nodes, budget)?;
        while self.step(nodes, Side::Against, budget)? || self.step(nodes, Side::For, budget)? {}
        Ok(())
    }

    /// Betters one side's choices, and values the nodes again. False if it could not.
    fn step(&mut self, nodes: &[u32], side: Side, budget: &mut Budget) -> Result<bool, Spent> {
        let mut changes = self.improve(nodes, side);
        while !changes.is_empty() {
            // A change that traps play for no reward only looked better through rounding, and is taken back.
            let trapped = self.evaluate(nodes, budget)?;
            let undone: Vec<Change> = changes
                .extract_if(.., |change| trapped.binary_search(&change.node).is_ok())
                .collect();
            if undone.is_empty() {
                return Ok(true);
            }
            for Change { node, before } in undone {
                self.policy[node as usize] = before;
            }
            if changes.is_empty() {
                self.evaluate(nodes, budget)?;
            }
        }
        Ok(false)
    }

    /// Among equal options the old one stays.
    fn improve(&mut self, nodes: &[u32], side: Side) -> Vec<Change> {
        let mut changes = vec![];
        for &node in nodes
            .iter()
            .filter(|node| (self.aim.chooser)(**node) == Some(side))
        {
            let options = self.graph.edges(node).0;
            let before = self.policy[node as usize];
            let mut best = before;
            for (option, &to) in (0..).zip(options) {
                let best_value = self.values[options[best as usize] as usize];
                if (self.aim.allows)(node, to) && side.prefers(self.values[to as usize], best_value)
                {
                    best = option;
                }
            }
            if best != before {
                self.policy[node as usize] = best;
                changes.push(Change { node, before });
            }
        }
        changes
    }

    /// Values the nodes under the present choices. Gives, in order, those that are trapped where the aim forbids it.
    fn evaluate(&mut self, nodes: &[u32], budget: &mut Budget) -> Result<Vec<u32>, Spent> {
        let chain = Chain {
            graph: self.graph,
            policy: &self.policy,
        };
        let edges: usize = nodes
            .iter()
            .map(|node| chain.edges(*node).0.len() + 1)
            .sum();
        budget.spend(60 * edges as u64)?;
        let mut trapped = vec![];
        for part in self
            .search
            .components(nodes, |node| chain.edges(node).0)
            .iter()
            .rev()
        {
            let values = match chain.cycle(part, &mut self.places) {
                None => vec![self.worth(part[0], |_| true)],
                Some(system) if system.is_closed() => {
                    let reward: f64 = part.iter().map(|node| (self.aim.reward)(*node)).sum();
                    let endless = self
                        .aim
                        .endless
                        .or((reward != 0.0).then(|| VAST.copysign(reward)));
                    if endless.is_none() {
                        trapped.extend(part);
                    }
                    vec![endless.unwrap_or(0.0); part.len()]
                }
                Some(mut system) => {
                    let leaves = |to: u32| part.binary_search(&to).is_err();
                    let known = part.iter().map(|node| self.worth(*node, leaves)).collect();
                    system.solve(Direction::Values, known, budget)?
                }
            };
            for (node, value) in part.iter().zip(values) {
                self.values[*node as usize] = value;
            }
        }
        trapped.sort_unstable();
        Ok(trapped)
    }

    /// A node's own reward, and the value of those of its next nodes that are `counted`.
    fn worth(&self, node: u32, counted: impl Fn(u32) -> bool) -> f64 {
        let (to, chances) = Chain {
            graph: self.graph,
            policy: &self.policy,
        }
        .edges(node);
        let onward = to.iter().zip(chances).filter(|(to, _)| counted(**to));
        (self.aim.reward)(node)
            + onward
                .map(|(to, chance)| chance * self.values[*to as usize])
                .sum::<f64>()
    }
}

struct Change {
    node: u32,
    /// The option that it took.
    before: u32,
}
