//! Every state that a scenario can reach, and the chances between them.
//!
//! A node is a state's number, and node 0 is the start. The edges of all the nodes lie end to end,
//! as in a compressed sparse row matrix.

use std::ops::Range;

use harm_dsl::ir::PartId;
use harm_engine::machine::Shortcuts;
use rustc_hash::FxHashSet;

use super::{
    model::Model,
    packing::CodePlace,
    stages::{Stage, stages},
    states::{Node, States},
};
use crate::{
    budget::{Budget, Spent, make_room},
    weight::Weight,
};

/// What a node takes here and what solving will need for it, besides its state.
pub(super) const NODE_BYTES: usize = 180;
/// What solving will need for each edge, besides the graph itself.
const EDGE_BYTES: usize = 16;
/// What a true fraction holds on the heap.
const FRACTION_BYTES: usize = 64;
/// Nodes are numbered in 32 bits, with room left for those that are found before the next check.
const MOST_NODES: usize = Node::MAX as usize / 2;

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

pub(crate) struct Graph<W> {
    pub shortcuts: Shortcuts,
    pub stages: Vec<Stage>,

    /// By node.
    pub states: States,
    /// By node.
    pub kinds: Vec<Kind>,
    /// By node: how many times play had gone round a loop with no count when it first came there.
    pub(super) laps: Vec<u32>,
    /// By node: its part of `targets` and `chances`.
    edges_of: Vec<Range<usize>>,
    targets: Vec<Node>,
    chances: Vec<W>,

    pub run_outs: Vec<RunOut>,
    pub remainders: Vec<Remainder>,
    /// In code that is compiled for coverage, the parts that exploring has been through.
    pub reached: FxHashSet<PartId>,
    /// The memory of the model's long lists, which are part of these states.
    pub(super) long_list_bytes: usize,
}

impl<W: Weight> Graph<W> {
    /// A graph with no nodes yet.
    pub fn new(model: &Model<'_>) -> Self {
        Self {
            shortcuts: model.shortcuts,
            stages: stages(&model.code),
            states: States::default(),
            kinds: vec![],
            laps: vec![],
            edges_of: vec![],
            targets: vec![],
            chances: vec![],
            run_outs: vec![],
            remainders: vec![],
            reached: FxHashSet::default(),
            long_list_bytes: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.kinds.len()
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
        let (next, _) = self.edges(node);
        next
    }

    /// The nodes that follow this one, and the chance of each.
    #[inline]
    pub fn edges(&self, node: Node) -> (&[Node], &[W]) {
        let range = self.edges_of[node as usize].clone();
        (&self.targets[range.clone()], &self.chances[range])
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
        let nodes = self.states.size() + self.long_list_bytes + self.len() * NODE_BYTES;
        let edges = self.targets.capacity() * (size_of::<Node>() + size_of::<W>() + EDGE_BYTES);
        let fractions = if W::IS_EXACT {
            self.chances.len() * FRACTION_BYTES
        } else {
            0
        };
        nodes + edges + fractions
    }

    pub(super) fn fits(&self, budget: &Budget) -> Result<(), Spent> {
        if self.len() > MOST_NODES {
            return Err(Spent);
        }
        budget.holds(self.size())
    }

    /// Makes a node, with no edges yet, of the state that was numbered last.
    pub(super) fn add_node(&mut self, kind: Kind, laps: u32) {
        self.kinds.push(kind);
        self.laps.push(laps);
        self.edges_of.push(0..0);
    }

    pub(super) fn make_room_for_edges(&mut self, count: usize) {
        make_room(&mut self.targets, count);
        make_room(&mut self.chances, count);
    }

    /// The next `count` edges that are added are this node's.
    pub(super) fn start_edges(&mut self, node: Node, count: usize) {
        let first = self.targets.len();
        self.edges_of[node as usize] = first..first + count;
    }

    #[inline]
    pub(super) fn add_edge(&mut self, target: Node, chance: W) {
        self.targets.push(target);
        self.chances.push(chance);
    }
}
