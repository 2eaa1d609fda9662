//! Pushes chance once through a set of nodes.
//!
//! This finds the expected visits of an absorbing Markov chain, by forward substitution over its
//! strongly connected components. They are taken in topological order, so each has all its chance
//! before it passes any on. A lone node just shares that among its edges. A cycle's visits depend on
//! one another, and are solved together. Chance that enters a cycle with no way out never ends.

use std::ops::Range;

use harm_engine::machine::Shortcut;

use crate::{
    budget::{Budget, Spent},
    exact::{
        chain::Chain,
        components::ComponentFinder,
        costs::{bytes, work},
        linear::{Direction, System, TinySystem},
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

impl<W: Weight> Chances<W> {
    fn is_none_in(&self, cycle: &[Node]) -> bool {
        cycle.iter().all(|node| self.visits[*node].is_zero())
    }

    /// The chance that has entered this cycle can never leave it.
    fn trap_in(&mut self, cycle: &[Node]) {
        for &node in cycle {
            self.never_ends.add(&self.visits[node]);
        }
    }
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
    /// Its system is set up anew at each push, which is quicker than keeping it.
    TinyCycle(Range<usize>),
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

    fn add_nodes(&mut self, nodes: &[Node]) -> Range<usize> {
        let start = self.nodes.len();
        self.nodes.extend(nodes);
        start..self.nodes.len()
    }
}

pub(super) struct Pusher<'a, W> {
    pub chain: Chain<'a, W>,
    pub budget: &'a mut Budget,
    /// The most by which iterating may have missed any chance.
    pub error: f64,
    finder: ComponentFinder,
    /// Room in which to note each node's place in a plan or a cycle. It is never cleared.
    rows: ByNode<u32>,
    tiny: TinySystem<W>,
    /// Room for the visits of one cycle.
    cycle_visits: Vec<W>,
}

impl<'a, W: Weight> Pusher<'a, W> {
    pub fn new(chain: Chain<'a, W>, budget: &'a mut Budget) -> Self {
        Self {
            finder: ComponentFinder::new(chain.graph),
            rows: ByNode::filled(chain.graph, 0),
            tiny: TinySystem::new(),
            cycle_visits: vec![],
            chain,
            budget,
            error: 0.0,
        }
    }

    /// Puts the nodes in order, and sets up each cycle's linear system. A node where exploring was
    /// cut off is left out, so the chance that comes to one stays there. The systems' memory is taken
    /// out of the budget.
    pub fn plan(&mut self, nodes: &[Node]) -> Result<Plan<W>, Spent> {
        let chain = self.chain;
        let is_explored = |node: &Node| chain.graph.kind(*node) != Kind::Cut;
        let nodes: Vec<Node> = nodes.iter().copied().filter(is_explored).collect();
        if self.are_in_order(&nodes) {
            let stretches = vec![Stretch::Straight(0..nodes.len())];
            return Ok(Plan { nodes, stretches });
        }

        let mut plan = Plan {
            nodes: Vec::with_capacity(nodes.len()),
            stretches: vec![],
        };
        let eliminates = chain.graph.shortcuts.takes(Shortcut::Eliminating);
        for component in self.finder.find(&nodes, |node| chain.next(node)).iter() {
            if !chain.is_cycle(component) {
                plan.add_lone_node(component[0]);
            } else if eliminates && component.len() <= TinySystem::<W>::MOST_NODES {
                let range = plan.add_nodes(component);
                plan.stretches.push(Stretch::TinyCycle(range));
            } else {
                let edges = component.iter().map(|node| chain.next(*node).len()).sum();
                self.budget.take(bytes::system(component.len(), edges))?;
                let system = chain.system(component, &mut self.rows);
                let range = plan.add_nodes(component);
                plan.stretches.push(Stretch::Cycle(range, Box::new(system)));
            }
        }
        for &node in &nodes {
            self.budget.spend(work::ordering(chain.next(node).len()))?;
        }
        Ok(plan)
    }

    /// Whether each of the nodes leads to none but later ones among them.
    fn are_in_order(&mut self, nodes: &[Node]) -> bool {
        for (place, &node) in (0..).zip(nodes) {
            self.rows[node] = place;
        }
        (0..).zip(nodes).all(|(place, &node)| {
            let is_behind =
                |to: &Node| self.rows[*to] <= place && nodes[self.rows[*to] as usize] == *to;
            !self.chain.next(node).iter().any(is_behind)
        })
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
                Stretch::TinyCycle(range) => {
                    self.push_through_tiny_cycle(&plan.nodes[range.clone()], chances)?
                }
                Stretch::Cycle(range, system) => {
                    self.push_through_cycle(&plan.nodes[range.clone()], system, chances)?;
                }
            }
        }
        self.budget.spend(plan.nodes.len() as u64)
    }

    /// Shares this much chance among the node's edges.
    #[inline(always)]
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
        if chances.is_none_in(cycle) {
            return Ok(());
        }
        if system.is_closed() {
            chances.trap_in(cycle);
            return Ok(());
        }
        let entering = cycle
            .iter()
            .map(|node| chances.visits[*node].clone())
            .collect();
        let mut solved = system.solve(Direction::Visits, entering, self.budget)?;
        self.error = self.error.max(system.error);
        self.pass_on(cycle, &mut solved, &mut chances.visits)
    }

    fn push_through_tiny_cycle(
        &mut self,
        cycle: &[Node],
        chances: &mut Chances<W>,
    ) -> Result<(), Spent> {
        if chances.is_none_in(cycle) {
            return Ok(());
        }
        self.tiny.reset(cycle.len());
        for (row, &node) in cycle.iter().enumerate() {
            let (next, shares) = self.chain.edges(node);
            for (to, share) in next.iter().zip(shares) {
                self.tiny
                    .add_edge(row, cycle.iter().position(|own| own == to), share);
            }
        }
        if self.tiny.is_closed() {
            chances.trap_in(cycle);
            return Ok(());
        }

        let mut visits = std::mem::take(&mut self.cycle_visits);
        visits.extend(cycle.iter().map(|node| chances.visits[*node].clone()));
        self.tiny.solve(&mut visits);
        self.budget
            .spend(work::tiny_cycle(cycle.len(), visits[0].cost()))?;
        self.pass_on(cycle, &mut visits, &mut chances.visits)?;
        self.cycle_visits = visits;
        Ok(())
    }

    /// Spreads the `solved` visits of a cycle's nodes, and moves them into `visits`.
    fn pass_on(
        &mut self,
        cycle: &[Node],
        solved: &mut Vec<W>,
        visits: &mut ByNode<W>,
    ) -> Result<(), Spent> {
        // Spreading adds to the cycle's own nodes too, so their visits are set after it.
        for (&node, own) in cycle.iter().zip(&*solved) {
            self.spread(node, own, visits)?;
        }
        for (&node, own) in cycle.iter().zip(solved.drain(..)) {
            visits[node] = own;
        }
        Ok(())
    }

    /// From the chance of something at each node past the plan's, to its chance at each of those too.
    /// Play that never leaves them has none. That depends on the nodes that follow, so the plan is gone
    /// through backwards.
    pub fn pull(&mut self, plan: &mut Plan<W>, mut leaving: ByNode<W>) -> Result<ByNode<W>, Spent> {
        for stretch in plan.stretches.iter_mut().rev() {
            match stretch {
                Stretch::Straight(range) => {
                    for &node in plan.nodes[range.clone()].iter().rev() {
                        leaving[node] = self.mean_of_next(node, &leaving);
                    }
                }
                Stretch::TinyCycle(range) => {
                    let cycle = &plan.nodes[range.clone()];
                    let mut system = self.chain.system(cycle, &mut self.rows);
                    self.find_leaving_in_cycle(cycle, &mut system, &mut leaving)?;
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
