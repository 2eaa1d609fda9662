//! Pushes chance once through a set of nodes.
//!
//! This finds the expected visits of an absorbing Markov chain, by forward substitution over its
//! strongly connected components. They are taken in topological order, so each has all its chance
//! before it passes any on. A lone node just shares that among its edges. A cycle's visits depend on
//! one another, and are solved together. Chance that enters a cycle with no way out never ends.

use std::ops::Range;

use crate::{
    budget::{Budget, Spent},
    exact::{
        chain::Chain,
        components::ComponentFinder,
        costs::work,
        linear::{Direction, System},
        nodes::{ByNode, Node},
    },
    explore::Kind,
    weight::Weight,
};

/// Where the chance is, so far.
#[derive(Clone)]
pub(super) struct Chances<W> {
    /// Each node's expected visits. Until a cycle is pushed through, its nodes hold only the visits
    /// that enter from outside it.
    pub visits: ByNode<W>,
    pub never_ends: W,
}

/// Nodes in the order that chance passes through them. It can be used many times.
pub(super) struct Plan<W> {
    pub nodes: Vec<Node>,
    stretches: Vec<Stretch<W>>,
}

/// A range of a plan's nodes.
enum Stretch<W> {
    /// Each leads only to later ones.
    Straight(Range<usize>),
    Cycle(Range<usize>, Box<System<W>>),
}

impl<W> Plan<W> {
    fn add_lone_node(&mut self, node: Node) {
        let index = self.nodes.len();
        self.nodes.push(node);
        match self.stretches.last_mut() {
            Some(Stretch::Straight(range)) => range.end += 1,
            _ => self.stretches.push(Stretch::Straight(index..index + 1)),
        }
    }

    fn add_cycle(&mut self, cycle: &[Node], system: System<W>) {
        let start = self.nodes.len();
        self.nodes.extend(cycle);
        let range = start..self.nodes.len();
        self.stretches.push(Stretch::Cycle(range, Box::new(system)));
    }
}

pub(super) struct Pusher<'a, W> {
    pub chain: Chain<'a, W>,
    pub budget: &'a mut Budget,
    /// The most by which iterating may have missed any chance.
    pub error: f64,
    finder: ComponentFinder,
    /// Room for [`Chain::system`] to work in.
    rows: ByNode<u32>,
}

impl<'a, W: Weight> Pusher<'a, W> {
    pub fn new(chain: Chain<'a, W>, budget: &'a mut Budget) -> Self {
        Self {
            finder: ComponentFinder::new(chain.graph),
            rows: ByNode::filled(chain.graph, 0),
            chain,
            budget,
            error: 0.0,
        }
    }

    /// Puts the nodes in order, and sets up each cycle's linear system. A node where exploring was
    /// cut off is left out, so the chance that comes to one stays there.
    pub fn plan(&mut self, nodes: impl Iterator<Item = Node>) -> Plan<W> {
        let chain = &self.chain;
        let nodes: Vec<Node> = nodes
            .filter(|node| chain.graph.kind(*node) != Kind::Cut)
            .collect();
        let components = self.finder.find(&nodes, |node| chain.next(node));

        let mut plan = Plan {
            nodes: Vec::with_capacity(nodes.len()),
            stretches: vec![],
        };
        for component in components.iter() {
            if chain.is_cycle(component) {
                plan.add_cycle(component, chain.system(component, &mut self.rows));
            } else {
                plan.add_lone_node(component[0]);
            }
        }
        plan
    }

    /// Turns the chance that has come to the plan's nodes into their visits, and passes it on.
    pub fn push(&mut self, plan: &mut Plan<W>, chances: &mut Chances<W>) -> Result<(), Spent> {
        for stretch in &mut plan.stretches {
            match stretch {
                Stretch::Straight(range) => {
                    for &node in &plan.nodes[range.clone()] {
                        let chance = chances.visits[node].clone();
                        self.spread(node, &chance, &mut chances.visits)?;
                    }
                }
                Stretch::Cycle(range, system) => {
                    self.push_through_cycle(&plan.nodes[range.clone()], system, chances)?;
                }
            }
        }
        self.budget.spend(plan.nodes.len() as u64)
    }

    /// Shares this much chance among the node's edges.
    #[inline]
    pub fn spread(&mut self, node: Node, chance: &W, visits: &mut ByNode<W>) -> Result<(), Spent> {
        if chance.is_zero() {
            return Ok(());
        }
        let (next, shares) = self.chain.edges(node);
        for (&to, share) in next.iter().zip(shares) {
            visits[to].add(&chance.times(share));
        }
        self.budget
            .spend(work::spreading(next.len(), chance.cost()))
    }

    fn push_through_cycle(
        &mut self,
        cycle: &[Node],
        system: &mut System<W>,
        chances: &mut Chances<W>,
    ) -> Result<(), Spent> {
        let visits = &mut chances.visits;
        if system.is_closed() {
            for &node in cycle {
                chances.never_ends.add(&visits[node]);
            }
            return Ok(());
        }
        if cycle.iter().all(|node| visits[*node].is_zero()) {
            return Ok(());
        }

        let entering = cycle.iter().map(|node| visits[*node].clone()).collect();
        let solved = system.solve(Direction::Visits, entering, self.budget)?;
        self.error = self.error.max(system.error);

        // Spreading adds to the cycle's own nodes too, so their visits are set after it.
        for (&node, own) in cycle.iter().zip(&solved) {
            self.spread(node, own, visits)?;
        }
        for (&node, own) in cycle.iter().zip(solved) {
            visits[node] = own;
        }
        Ok(())
    }

    /// For each node, the chance that play which is there ever leaves the plan's nodes. That
    /// depends on the nodes that follow it, so the plan is gone through backwards.
    pub fn chances_of_leaving(&mut self, plan: &mut Plan<W>) -> Result<ByNode<W>, Spent> {
        let mut leaving = ByNode::filled(self.chain.graph, W::whole(1));
        for stretch in plan.stretches.iter_mut().rev() {
            match stretch {
                Stretch::Straight(range) => {
                    for &node in plan.nodes[range.clone()].iter().rev() {
                        leaving[node] = self.mean_of_next(node, &leaving);
                    }
                }
                Stretch::Cycle(range, system) => {
                    self.find_leaving_in_cycle(&plan.nodes[range.clone()], system, &mut leaving)?;
                }
            }
        }
        Ok(leaving)
    }

    fn find_leaving_in_cycle(
        &mut self,
        cycle: &[Node],
        system: &mut System<W>,
        leaving: &mut ByNode<W>,
    ) -> Result<(), Spent> {
        for &node in cycle {
            leaving[node] = W::zero();
        }
        if system.is_closed() {
            return Ok(());
        }

        // With the cycle's own nodes at 0, this counts only the edges that lead out of it.
        let by_ways_out = cycle.iter().map(|node| self.mean_of_next(*node, leaving));
        let solved = system.solve(Direction::Values, by_ways_out.collect(), self.budget)?;
        for (&node, chance) in cycle.iter().zip(solved) {
            leaving[node] = chance;
        }
        Ok(())
    }

    fn mean_of_next(&self, node: Node, values: &ByNode<W>) -> W {
        let (next, shares) = self.chain.edges(node);
        let mut mean = W::zero();
        for (&to, share) in next.iter().zip(shares) {
            mean.add(&share.times(&values[to]));
        }
        mean
    }
}
