//! Every state that a scenario can reach, and the chances between them.
//!
//! A node is a state's number, and node 0 is the start. The edges of all the nodes lie end to end,
//! as in a compressed sparse row matrix, and nodes whose chances are the same share them.

use std::ops::Range;

use harm_dsl::ir::PartId;
use harm_engine::machine::Shortcuts;
use rustc_hash::FxHashSet;

use super::{
    chance_rows::{ChanceRows, Row},
    forks::Forks,
    model::Model,
    packing::CodePlace,
    stages::{Stage, stages},
    states::{Hashed, Index, Node, Store},
};
use crate::{
    budget::{Budget, Spent, make_room},
    weight::Weight,
};

/// What a node takes here and what solving will need for it, besides its state.
pub(super) const NODE_BYTES: usize = 120;
/// Nodes and edges are numbered in 32 bits, with room left for those that are found before the next
/// check.
const MOST_NUMBERED: usize = u32::MAX as usize / 2;

/// A prime, so that ops which are evenly spaced do not share one.
const INDEXES: usize = 61;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    /// Its edges are chances.
    Chance,
    /// Its edges are the options, in order.
    Choice,
    /// As `Chance`, at the start of a round.
    Round,
    End,
    Fault,
    /// It lies past the depth that was explored.
    Cut,
}

/// Where play goes on if a loop's count has run out.
#[derive(Clone, Copy)]
pub(crate) struct RunOut {
    /// The node at which another round would have begun.
    pub head: Node,
    pub after: Node,
}

/// A node from which exploding dice were cut off, with the chance of it.
pub(crate) struct Remainder {
    pub node: Node,
    pub chance: f64,
}

/// Where one node's edges are.
#[derive(Clone, Copy, Default)]
struct Edges {
    first_target: u32,
    chances: Row,
}

pub(crate) struct Graph<W> {
    pub shortcuts: Shortcuts,
    pub stages: Vec<Stage>,

    /// By node.
    pub states: Store,
    /// Which node each state is, while exploring goes on. The states at one op are all in one
    /// index, which is then small enough to stay in the processor's cache.
    indexes: Vec<Index>,
    /// By node.
    pub kinds: Vec<Kind>,
    /// By node: how many times play had gone round a loop with no count when it first came there.
    pub(super) laps: Vec<u32>,
    /// By node.
    edges_of: Vec<Edges>,
    targets: Vec<Node>,
    pub(super) chances: ChanceRows<W>,

    pub run_outs: Vec<RunOut>,
    pub remainders: Vec<Remainder>,
    /// In code that is compiled for coverage, the parts that exploring has been through.
    pub reached: FxHashSet<PartId>,
    pub forks: Forks,
    /// The memory of the model's long lists, which are part of these states.
    pub(super) long_list_bytes: usize,
}

impl<W: Weight> Graph<W> {
    /// A graph with no nodes yet.
    pub fn new(model: &Model<'_>) -> Self {
        Self {
            shortcuts: model.shortcuts,
            stages: stages(&model.code),
            states: Store::default(),
            indexes: vec![Index::default(); INDEXES],
            kinds: vec![],
            laps: vec![],
            edges_of: vec![],
            targets: vec![],
            chances: ChanceRows::new(),
            run_outs: vec![],
            remainders: vec![],
            reached: FxHashSet::default(),
            forks: Forks::default(),
            long_list_bytes: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.kinds.len()
    }

    pub fn edge_count(&self) -> usize {
        self.targets.len()
    }

    pub fn nodes(&self) -> Range<Node> {
        0..self.len() as Node
    }

    #[inline]
    pub fn kind(&self, node: Node) -> Kind {
        self.kinds[node as usize]
    }

    /// Where each of the node's edges leads. A choice's edges are its options, in order.
    #[inline]
    pub fn next(&self, node: Node) -> &[Node] {
        let edges = self.edges_of[node as usize];
        &self.targets[edges.first_target as usize..][..edges.chances.len as usize]
    }

    /// The nodes that follow this one, and the chance of each.
    #[inline]
    pub fn edges(&self, node: Node) -> (&[Node], &[W]) {
        let row = self.edges_of[node as usize].chances;
        (self.next(node), self.chances.get(row))
    }

    pub fn place(&self, node: Node) -> CodePlace {
        CodePlace::of(self.states.get(node))
    }

    pub fn nodes_of(&self, kind: Kind) -> impl Iterator<Item = Node> {
        self.nodes().filter(move |node| self.kind(*node) == kind)
    }

    /// The nodes that are more than halfway to a cut, if there is one.
    pub fn far_nodes(&self) -> impl Iterator<Item = Node> {
        let halfway = match self.nodes_of(Kind::Cut).next() {
            Some(cut) => self.laps[cut as usize] / 2,
            None => u32::MAX,
        };
        self.nodes()
            .filter(move |node| self.laps[*node as usize] > halfway)
    }

    /// About how much memory it takes to hold and to solve, in bytes.
    pub fn size(&self) -> usize {
        let indexes: usize = self.indexes.iter().map(Index::size).sum();
        let nodes = self.states.size() + indexes + self.long_list_bytes + self.len() * NODE_BYTES;
        nodes + self.targets.capacity() * size_of::<Node>() + self.chances.size()
    }

    pub(super) fn fits(&self, budget: &Budget) -> Result<(), Spent> {
        if self.len().max(self.targets.len()) > MOST_NUMBERED {
            return Err(Spent::Memory);
        }
        budget.holds(self.size())
    }

    #[inline]
    pub(super) fn find(&self, state: Hashed<'_>) -> Option<Node> {
        self.indexes[CodePlace::of(state.bytes).at % INDEXES].find(&self.states, state)
    }

    /// The state's node, and whether it is new. If it is, [`add_node`](Self::add_node) must follow.
    #[inline]
    pub(super) fn number(&mut self, state: Hashed<'_>) -> (Node, bool) {
        self.indexes[CodePlace::of(state.bytes).at % INDEXES].number(&mut self.states, state)
    }

    /// Frees the memory that only exploring needs.
    pub(super) fn stop_growing(&mut self) {
        self.indexes.clear();
    }

    /// Makes a node, with no edges yet, of the state that was numbered last.
    pub(super) fn add_node(&mut self, kind: Kind, laps: u32) {
        self.kinds.push(kind);
        self.laps.push(laps);
        self.edges_of.push(Edges::default());
    }

    /// Gives a node its edges, which lead to `targets` with these chances.
    #[inline]
    pub(super) fn add_edges(
        &mut self,
        node: Node,
        targets: impl Iterator<Item = Node>,
        chances: Row,
    ) {
        self.edges_of[node as usize] = Edges {
            first_target: self.targets.len() as u32,
            chances,
        };
        make_room(&mut self.targets, chances.len as usize);
        self.targets.extend(targets);
    }
}
