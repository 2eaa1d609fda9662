//! One thread's part in exploring: it expands a run of nodes, and holds what it finds for the
//! graph.
//!
//! The graph does not change while the workers are busy, so each looks up its own finds there. Only
//! what is new is left for the one thread that adds to the graph.

use std::ops::Range;

use super::{
    chance_rows::Row,
    expand::Expander,
    graph::{Graph, NODE_BYTES},
    interrupt::Interrupt,
    model::Model,
    states::{Hashed, Node, States},
};
use crate::{budget::Budget, weight::Weight};

/// What is found is held here, with room to grow, and is then held again in the graph.
const COPIES: usize = 3;
/// The work of looking up an edge's target, and of adding the edge to the graph.
const EDGE_WORK: u64 = 60;
/// The work of unpacking a node, and of finding it a place in the graph.
const NODE_WORK: u64 = 300;

pub(super) struct Worker<'a, W> {
    pub expander: Expander<'a, W>,
    /// One for each node that it expanded, in order.
    pub expanded: Vec<Expanded>,
    /// Where the edges of all those nodes lead, in order.
    pub targets: Vec<Target>,
    /// The states that the graph does not have.
    pub new_states: States,
    /// The rows of chances that the graph does not have, end to end.
    pub new_chances: Vec<W>,
    /// Why it stopped before its last node, if it did.
    pub interrupt: Option<Interrupt>,
}

pub(super) struct Expanded {
    pub chances: Chances,
    /// The chance that an exploding die was cut off on the way from it.
    pub remainder: f64,
}

pub(super) enum Chances {
    Known(Row),
    /// A part of the worker's `new_chances`.
    New(Range<usize>),
}

#[derive(Clone, Copy)]
pub(super) enum Target {
    Known(Node),
    /// By its number among the worker's `new_states`.
    New(u32),
}

impl<'a, W: Weight> Worker<'a, W> {
    pub fn new(model: &'a Model<'a>, budget: Budget) -> Self {
        Self {
            expander: Expander::new(model, budget),
            expanded: vec![],
            targets: vec![],
            new_states: States::default(),
            new_chances: vec![],
            interrupt: None,
        }
    }

    /// About how much memory it takes, in bytes.
    pub fn size(&self) -> usize {
        let edges = self.targets.capacity() * size_of::<Target>()
            + self.new_chances.capacity() * size_of::<W>();
        edges + self.new_states.size() + self.expander.size()
    }

    /// What it found last time is dropped.
    pub fn expand_all(&mut self, graph: &Graph<W>, nodes: &[Node], budget: Budget) {
        self.expanded.clear();
        self.targets.clear();
        self.new_states.clear();
        self.new_chances.clear();
        self.expander.budget = budget;
        let expanded = nodes.iter().try_for_each(|node| self.expand(graph, *node));
        self.interrupt = expanded.err();
    }

    fn expand(&mut self, graph: &Graph<W>, node: Node) -> Result<(), Interrupt> {
        let expander = &mut self.expander;
        expander.expand(graph.states.get(node))?;

        let states = self.new_states.len() + expander.found.states.len();
        let edges = self.targets.len() + expander.found.successors.len();
        let state_bytes = self.new_states.size() + expander.found.states.size();
        let edge_bytes = edges * (size_of::<Target>() + size_of::<W>());
        let bytes = COPIES * (state_bytes + edge_bytes) + states * NODE_BYTES + expander.size();
        expander.budget.holds(bytes)?;
        expander
            .budget
            .spend(NODE_WORK + EDGE_WORK * expander.found.successors.len() as u64)?;

        let first_chance = self.new_chances.len();
        for successor in expander.found.successors.drain(..) {
            let state = Hashed {
                bytes: expander.found.states.get(successor.state),
                hash: successor.hash,
            };
            self.targets.push(match graph.find(state) {
                Some(node) => Target::Known(node),
                None => Target::New(self.new_states.number(state).0),
            });
            self.new_chances.push(successor.chance);
        }

        let chances = match graph.chances.find(&self.new_chances[first_chance..]) {
            Some(row) => {
                self.new_chances.truncate(first_chance);
                Chances::Known(row)
            }
            None => Chances::New(first_chance..self.new_chances.len()),
        };
        let remainder = expander.remainder;
        self.expanded.push(Expanded { chances, remainder });
        Ok(())
    }
}
