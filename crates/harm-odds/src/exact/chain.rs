//! A graph with an option picked at each choice. Only chance is left, so it is a Markov chain.

use super::{
    components::is_cycle,
    linear::{Matrix, System},
    nodes::{ByNode, Node},
};
use crate::{
    explore::{Graph, Kind},
    weight::Weight,
};

/// The option that is taken at each choice, counted from 0.
pub(super) type Policy = ByNode<u32>;

pub(super) struct Chain<'a, W> {
    pub graph: &'a Graph<W>,
    /// `None` if the graph has no choices.
    pub policy: Option<&'a Policy>,
}

impl<W> Clone for Chain<'_, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W> Copy for Chain<'_, W> {}

impl<'a, W: Weight> Chain<'a, W> {
    /// Where the node leads, and with what chances.
    #[inline(always)]
    pub fn edges(&self, node: Node) -> (&'a [Node], &'a [W]) {
        let (next, chances) = self.graph.edges(node);
        if let Some(policy) = self.policy
            && self.graph.kind(node) == Kind::Choice
            && let Some(&option) = policy.get(node)
        {
            // Each of a choice's edges has a chance of 1.
            let option = option as usize;
            return (&next[option..][..1], &chances[..1]);
        }
        (next, chances)
    }

    #[inline]
    pub fn next(&self, node: Node) -> &'a [Node] {
        match self.policy {
            Some(_) => self.edges(node).0,
            None => self.graph.next(node),
        }
    }

    #[inline]
    pub fn is_cycle(&self, component: &[Node]) -> bool {
        is_cycle(component, |node| self.next(node))
    }

    /// The linear system of a cycle, with a row for each of its nodes in order.
    ///
    /// `rows` is only room to work in. It is never cleared, so that a small cycle costs little.
    pub fn system(&self, cycle: &[Node], rows: &mut ByNode<u32>) -> System<W> {
        for (row, &node) in (0..).zip(cycle) {
            rows[node] = row;
        }
        let row_of = |node: Node| {
            let row = rows[node];
            let is_in_cycle = cycle.get(row as usize) == Some(&node);
            is_in_cycle.then_some(row)
        };

        let mut matrix = Matrix::new();
        for &node in cycle {
            let (next, chances) = self.edges(node);
            let moves = next.iter().zip(chances).filter(|(to, _)| **to != node);
            matrix.push_row(moves.map(|(to, chance)| (row_of(*to), chance)));
        }
        System::new(matrix, self.graph.shortcuts)
    }
}
