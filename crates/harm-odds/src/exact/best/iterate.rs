//! Policy iteration: value every node under the present choices, change each choice that can be
//! bettered, and repeat.
//!
//! A change for the better makes no node worse, so no policy comes twice, and there are only so
//! many. When no one choice can be bettered, the values satisfy Bellman's equation, and the policy
//! is the best. With two sides it is Hoffman and Karp's method: the GM makes a best reply before
//! the player changes anything.

use super::aim::{Aim, Side, VAST};
use crate::{
    budget::{Budget, Spent},
    exact::{
        chain::{Chain, Policy},
        components::ComponentFinder,
        costs::work,
        linear::Direction,
        nodes::{ByNode, Node},
    },
    explore::Graph,
};

/// One pass over a graph. Nodes must be given to it after all the others that they lead to.
pub(super) struct Pass<'a> {
    graph: &'a Graph<f64>,
    aim: &'a Aim<'a>,
    pub policy: Policy,
    /// The mean sum of the rewards from each node on.
    pub values: ByNode<f64>,
    finder: ComponentFinder,
    /// Room for [`Chain::system`] to work in.
    rows: ByNode<u32>,
}

/// A choice that has been changed.
struct Change {
    node: Node,
    old_option: u32,
}

impl<'a> Pass<'a> {
    pub fn new(graph: &'a Graph<f64>, aim: &'a Aim<'a>) -> Self {
        Self {
            graph,
            aim,
            policy: ByNode::filled(graph, 0),
            values: ByNode::filled(graph, 0.0),
            finder: ComponentFinder::new(graph),
            rows: ByNode::filled(graph, 0),
        }
    }

    /// Solves a node that is in no cycle.
    pub fn settle(&mut self, node: Node) {
        if let Some(side) = (self.aim.chooser)(node) {
            self.take_first_allowed(node);
            self.policy[node] = self.best_option(node, side);
        }
        self.values[node] = self.worth(node, |_| true);
    }

    /// If the node is a choice, has it take the first option that the aim allows.
    pub fn take_first_allowed(&mut self, node: Node) {
        if (self.aim.chooser)(node).is_some() {
            let mut options = self.graph.next(node).iter();
            let first = options.position(|&to| (self.aim.allows)(node, to));
            self.policy[node] = first.unwrap_or(0) as u32;
        }
    }

    /// Solves some nodes of one cycle, starting from the choices as they stand.
    pub fn iterate(&mut self, nodes: &[Node], budget: &mut Budget) -> Result<(), Spent> {
        self.evaluate(nodes, budget)?;
        loop {
            while self.improve(nodes, Side::Against, budget)? {}
            if !self.improve(nodes, Side::For, budget)? {
                return Ok(());
            }
        }
    }

    /// Betters one side's choices, and values the nodes again. False if it could not.
    fn improve(&mut self, nodes: &[Node], side: Side, budget: &mut Budget) -> Result<bool, Spent> {
        let mut changes = self.take_best_options(nodes, side);
        if changes.is_empty() {
            return Ok(false);
        }

        // A change that traps play for no reward only looked better through rounding, and is taken
        // back.
        loop {
            let trapped = self.evaluate(nodes, budget)?;
            let is_trapped = |change: &mut Change| trapped.binary_search(&change.node).is_ok();
            let mistakes: Vec<Change> = changes.extract_if(.., is_trapped).collect();
            if mistakes.is_empty() {
                return Ok(!changes.is_empty());
            }
            for mistake in mistakes {
                self.policy[mistake.node] = mistake.old_option;
            }
        }
    }

    fn take_best_options(&mut self, nodes: &[Node], side: Side) -> Vec<Change> {
        let mut changes = vec![];
        for &node in nodes {
            if (self.aim.chooser)(node) != Some(side) {
                continue;
            }
            let old_option = self.policy[node];
            self.policy[node] = self.best_option(node, side);
            if self.policy[node] != old_option {
                changes.push(Change { node, old_option });
            }
        }
        changes
    }

    /// By the present values. Among equal options, the one that is taken now stays.
    fn best_option(&self, node: Node, side: Side) -> u32 {
        let options = self.graph.next(node);
        let mut best = self.policy[node];
        for (option, &to) in (0..).zip(options) {
            let best_value = self.values[options[best as usize]];
            if (self.aim.allows)(node, to) && side.prefers(self.values[to], best_value) {
                best = option;
            }
        }
        best
    }

    /// Values the nodes under the present choices. Gives, sorted, those in which play is trapped
    /// where the aim forbids it.
    fn evaluate(&mut self, nodes: &[Node], budget: &mut Budget) -> Result<Vec<Node>, Spent> {
        let chain = Chain {
            graph: self.graph,
            policy: Some(&self.policy),
        };
        let edges = nodes.iter().map(|node| chain.next(*node).len()).sum();
        budget.spend(work::evaluating_a_policy(nodes.len(), edges))?;

        // With its choices made, a cycle may fall apart into smaller components.
        let components = self.finder.find(nodes, |node| chain.next(node));
        let mut trapped = vec![];
        for component in components.iter().rev() {
            if !chain.is_cycle(component) {
                let node = component[0];
                self.values[node] = self.worth(node, |_| true);
                continue;
            }

            let mut system = chain.system(component, &mut self.rows);
            let values = if !system.is_closed() {
                let known = self.worth_by_ways_out(component);
                system.solve(Direction::Values, known, budget)?
            } else if let Some(value) = self.worth_of_endless(component) {
                vec![value; component.len()]
            } else {
                trapped.extend(component);
                vec![0.0; component.len()]
            };
            for (&node, value) in component.iter().zip(values) {
                self.values[node] = value;
            }
        }
        trapped.sort_unstable();
        Ok(trapped)
    }

    /// For each node of a cycle, what it is worth without the edges that stay in the cycle.
    fn worth_by_ways_out(&self, cycle: &[Node]) -> Vec<f64> {
        let is_outside = |to: Node| cycle.binary_search(&to).is_err();
        let nodes = cycle.iter();
        nodes.map(|node| self.worth(*node, is_outside)).collect()
    }

    /// What it is worth to go round this cycle for ever. `None` if that is forbidden and gains
    /// nothing.
    fn worth_of_endless(&self, cycle: &[Node]) -> Option<f64> {
        if self.aim.endless.is_some() {
            return self.aim.endless;
        }
        let reward: f64 = cycle.iter().map(|node| (self.aim.reward)(*node)).sum();
        (reward != 0.0).then_some(VAST.copysign(reward))
    }

    /// A node's own reward, and its share of the value of each next node that `is_counted`.
    fn worth(&self, node: Node, is_counted: impl Fn(Node) -> bool) -> f64 {
        let chain = Chain {
            graph: self.graph,
            policy: Some(&self.policy),
        };
        let (next, chances) = chain.edges(node);
        let counted = next.iter().zip(chances).filter(|(to, _)| is_counted(**to));
        let onward: f64 = counted.map(|(to, chance)| chance * self.values[*to]).sum();
        (self.aim.reward)(node) + onward
    }
}
