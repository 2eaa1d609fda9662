//! The nodes of an explored graph, and tables with an entry for each.

use std::ops::{Index, IndexMut, Range};

use crate::{
    explore::{Graph, Kind},
    weight::Weight,
};

/// A state, by its number in the graph.
pub(super) type Node = u32;

/// Where play starts.
pub(super) const START: Node = 0;

impl<W: Weight> Graph<W> {
    pub(super) fn nodes(&self) -> Range<Node> {
        0..self.len() as Node
    }

    #[inline]
    pub(super) fn kind(&self, node: Node) -> Kind {
        self.kinds[node as usize]
    }

    /// Where each of the node's edges leads. A choice's edges are its options, in order.
    #[inline]
    pub(super) fn next(&self, node: Node) -> &[Node] {
        let (next, _) = self.edges(node);
        next
    }
}

/// One value for each node of a graph.
#[derive(Clone)]
pub(super) struct ByNode<T>(Vec<T>);

impl<T: Clone> ByNode<T> {
    pub fn filled<W: Weight>(graph: &Graph<W>, value: T) -> Self {
        Self(vec![value; graph.len()])
    }

    pub fn from_fn<W: Weight>(graph: &Graph<W>, value_of: impl FnMut(Node) -> T) -> Self {
        Self(graph.nodes().map(value_of).collect())
    }

    #[inline]
    pub fn get(&self, node: Node) -> Option<&T> {
        self.0.get(node as usize)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter()
    }
}

impl<T> Index<Node> for ByNode<T> {
    type Output = T;

    #[inline]
    fn index(&self, node: Node) -> &T {
        &self.0[node as usize]
    }
}

impl<T> IndexMut<Node> for ByNode<T> {
    #[inline]
    fn index_mut(&mut self, node: Node) -> &mut T {
        &mut self.0[node as usize]
    }
}
