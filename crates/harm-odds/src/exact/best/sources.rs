//! The edges inside all of a graph's cycles, backwards.

use crate::{exact::nodes::Node, explore::Graph};

pub(super) struct Sources {
    /// For each node of the graph, where its run of `indices` starts, and then where the last ends.
    starts: Vec<usize>,
    indices: Vec<u32>,
}

impl Sources {
    /// Builds the index by a counting sort, which goes through the cycles twice.
    pub fn of<'a, I>(graph: &Graph<f64>, cycles: impl Fn() -> I) -> Self
    where
        I: Iterator<Item = &'a [Node]>,
    {
        // Each start is first the length of its run, and then the end of it.
        let mut starts = vec![0; graph.len() + 1];
        for cycle in cycles() {
            each_edge_within(graph, cycle, |_, to| starts[to as usize] += 1);
        }
        for node in 1..starts.len() {
            starts[node] += starts[node - 1];
        }

        // It moves down to the true start as the run is filled.
        let mut indices = vec![0; starts[graph.len()]];
        for cycle in cycles() {
            each_edge_within(graph, cycle, |from, to| {
                starts[to as usize] -= 1;
                indices[starts[to as usize]] = from;
            });
        }
        Self { starts, indices }
    }

    /// The nodes of its cycle that lead to this one, by their indices there, once for each edge.
    pub fn of_node(&self, node: Node) -> &[u32] {
        let node = node as usize;
        &self.indices[self.starts[node]..self.starts[node + 1]]
    }
}

/// Calls `visit` with the index that each edge is from, and the node that it leads to.
fn each_edge_within(graph: &Graph<f64>, cycle: &[Node], mut visit: impl FnMut(u32, Node)) {
    for (from, &node) in (0..).zip(cycle) {
        for &to in graph.next(node) {
            if cycle.binary_search(&to).is_ok() {
                visit(from, to);
            }
        }
    }
}
