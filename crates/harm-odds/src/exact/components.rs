//! Orders nodes so that chance flows one way, with each cycle's nodes together.
//!
//! This is Tarjan's search for strongly connected components. It goes depth first, numbers each
//! node as it enters it, and keeps for each the lowest number that can be reached from it among
//! nodes that are in no component yet. If that is still the node's own number when the search
//! leaves it, nothing leads back above it. It and the unplaced nodes entered since are a component.
//!
//! petgraph has two such searches, and neither will do. Its Tarjan recurses, and so overflows the
//! stack in a large cycle. Its Kosaraju needs a copy of the graph with every edge stored backwards
//! as well, and with that takes about three times the instructions.

use super::nodes::{ByNode, Node};
use crate::{explore::Graph, weight::Weight};

/// The mark of a node that is not being searched, or is already in a component. It is above every
/// number, so an edge to such a node lowers nothing.
const OUTSIDE: u32 = u32::MAX;
/// The mark of a node that the search has yet to enter. Numbers start at 1.
const UNSEEN: u32 = 0;

/// Strongly connected components. The nodes of each are sorted.
#[derive(Default)]
pub(super) struct Components {
    /// Component by component, as they were found: each after all those that it leads to.
    nodes: Vec<Node>,
    /// Where each component ends in `nodes`.
    ends: Vec<usize>,
}

impl Components {
    /// From the first that play meets to the last.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[Node]> {
        (0..self.ends.len()).rev().map(|index| self.get(index))
    }

    fn get(&self, index: usize) -> &[Node] {
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        &self.nodes[start..self.ends[index]]
    }
}

/// Whether play can go round in a component. It cannot in one node that does not lead to itself.
#[inline]
pub(super) fn is_cycle<'a>(component: &[Node], next: impl Fn(Node) -> &'a [Node]) -> bool {
    match component {
        [only] => next(*only).contains(only),
        _ => true,
    }
}

/// Finds strongly connected components. One finder is kept between searches, so that a search of a
/// few nodes costs little in a large graph.
pub(super) struct ComponentFinder {
    /// `OUTSIDE`, `UNSEEN`, or the lowest number that the node is known to reach.
    lowest: ByNode<u32>,
}

impl ComponentFinder {
    pub fn new<W: Weight>(graph: &Graph<W>) -> Self {
        Self {
            lowest: ByNode::filled(graph, OUTSIDE),
        }
    }

    /// The components among `nodes`. Edges that leave them are passed over.
    pub fn find<'a>(&mut self, nodes: &[Node], next: impl Fn(Node) -> &'a [Node]) -> Components {
        for &node in nodes {
            self.lowest[node] = UNSEEN;
        }

        let mut search = Search {
            lowest: &mut self.lowest,
            entered: 0,
            path: vec![],
            unplaced: vec![],
            found: Components::default(),
        };
        for &root in nodes {
            if search.lowest[root] == UNSEEN {
                search.run_from(root, &next);
            }
        }
        search.found
    }
}

struct Search<'a> {
    lowest: &'a mut ByNode<u32>,
    /// How many nodes have been numbered.
    entered: u32,
    /// From the root to the node in hand. It takes the place of recursion.
    path: Vec<Visit>,
    /// The nodes that have been entered and are in no component yet, in the order entered.
    unplaced: Vec<Node>,
    found: Components,
}

struct Visit {
    node: Node,
    number: u32,
    edges_followed: usize,
}

impl Search<'_> {
    fn run_from<'a>(&mut self, root: Node, next: impl Fn(Node) -> &'a [Node]) {
        self.enter(root);
        while let Some(visit) = self.path.last_mut() {
            match visit.next_unseen(next(visit.node), self.lowest) {
                Some(node) => self.enter(node),
                None => self.leave(),
            }
        }
    }

    #[inline]
    fn enter(&mut self, node: Node) {
        self.entered += 1;
        self.lowest[node] = self.entered;
        self.unplaced.push(node);
        self.path.push(Visit {
            node,
            number: self.entered,
            edges_followed: 0,
        });
    }

    #[inline]
    fn leave(&mut self) {
        if let Some(visit) = self.path.pop()
            && self.lowest[visit.node] == visit.number
        {
            self.place_component(visit.node);
        }
    }

    /// Makes a component of `first`, and of the unplaced nodes that were entered after it.
    fn place_component(&mut self, first: Node) {
        let start = self.unplaced.iter().rposition(|node| *node == first);
        let start = start.unwrap_or(0);
        let component = &mut self.unplaced[start..];
        for &node in &*component {
            self.lowest[node] = OUTSIDE;
        }
        // That is the order in which exploring met them, which keeps neighbours near in memory.
        component.sort_unstable();

        self.found.nodes.extend(self.unplaced.drain(start..));
        self.found.ends.push(self.found.nodes.len());
    }
}

impl Visit {
    /// Follows the node's edges up to the first that leads to an unseen node. That edge is looked
    /// at again when the search comes back, to take in what was reached through it.
    #[inline]
    fn next_unseen(&mut self, next: &[Node], lowest: &mut ByNode<u32>) -> Option<Node> {
        for &to in &next[self.edges_followed..] {
            if lowest[to] == UNSEEN {
                return Some(to);
            }
            lowest[self.node] = lowest[self.node].min(lowest[to]);
            self.edges_followed += 1;
        }
        None
    }
}
