//! One thread's part in exploring: it expands a run of nodes, and holds what it finds for the
//! graph.

use super::{
    expand::{Expander, Interrupt},
    graph::NODE_BYTES,
    model::Model,
};
use crate::{budget::Budget, weight::Weight};

/// What is found is held here, with room to grow, and may be held again in the graph.
const COPIES_OF_A_STATE: usize = 3;
/// An edge may bring a new node, though most do not.
const EDGE_BYTES: usize = NODE_BYTES / 2;

pub(super) struct Worker<'a, W> {
    pub expander: Expander<'a, W>,
    /// One for each node that it expanded, in order.
    pub expanded: Vec<Expanded>,
    /// The edges of all those nodes, in order.
    pub edges: Vec<Edge<W>>,
    /// The state that each edge leads to, end to end.
    pub bytes: Vec<u8>,
    /// Why it stopped before its last node, if it did.
    pub interrupt: Option<Interrupt>,
}

pub(super) struct Expanded {
    /// How many edges it has.
    pub edges: usize,
    /// The chance that an exploding die was cut off on the way from it.
    pub remainder: f64,
}

pub(super) struct Edge<W> {
    /// Where its state ends in the worker's `bytes`.
    pub end: usize,
    pub chance: W,
}

impl<'a, W: Weight> Worker<'a, W> {
    pub fn new(model: &'a Model<'a>, budget: Budget) -> Self {
        Self {
            expander: Expander::new(model, budget),
            expanded: vec![],
            edges: vec![],
            bytes: vec![],
            interrupt: None,
        }
    }

    /// About how much memory it takes, in bytes.
    pub fn size(&self) -> usize {
        self.bytes.capacity() + self.edges.capacity() * size_of::<Edge<W>>() + self.expander.size()
    }

    /// The edges that it found last time must have been taken.
    pub fn expand_all<'s>(&mut self, states: impl Iterator<Item = &'s [u8]>, budget: Budget) {
        self.bytes.clear();
        self.expanded.clear();
        self.expander.budget = budget;
        self.interrupt = None;
        for state in states {
            if let Err(interrupt) = self.expand(state, &budget) {
                self.interrupt = Some(interrupt);
                return;
            }
        }
    }

    fn expand(&mut self, state: &[u8], budget: &Budget) -> Result<(), Interrupt> {
        let expander = &mut self.expander;
        expander.expand(state)?;

        let edges = self.edges.len() + expander.successors.len();
        let state_bytes = self.bytes.len() + expander.found.size();
        budget.holds(COPIES_OF_A_STATE * state_bytes + edges * EDGE_BYTES + expander.size())?;

        self.expanded.push(Expanded {
            edges: expander.successors.len(),
            remainder: expander.remainder,
        });
        for successor in expander.successors.drain(..) {
            self.bytes
                .extend_from_slice(expander.found.get(successor.state));
            self.edges.push(Edge {
                end: self.bytes.len(),
                chance: successor.chance,
            });
        }
        Ok(())
    }
}
