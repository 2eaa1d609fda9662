//! The nodes of an explored graph, and tables with an entry for each.

use std::ops::{Index, IndexMut};

pub(super) use crate::explore::Node;
use crate::{explore::Graph, weight::Weight};

/// Where play starts.
pub(super) const START: Node = 0;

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
