//! The visits of a cycle with only a few nodes, such as a round in which everyone misses.
//!
//! The method is that of [`eliminate`](super::eliminate), with no subtraction. But the matrix is
//! dense, the nodes are taken in order, and one block of memory serves for cycle after cycle.

use crate::weight::Weight;

/// Room to solve one cycle at a time.
pub(in crate::exact) struct TinySystem<W> {
    size: usize,
    /// A row for each node: its chance of going to each node, and last its chance of leaving.
    chances: Vec<W>,
    /// By node: its chance of going on to a later node or of leaving, once the earlier ones are gone.
    moves: Vec<W>,
}

impl<W: Weight> TinySystem<W> {
    pub const MOST_NODES: usize = 32;

    pub fn new() -> Self {
        Self {
            size: 0,
            chances: vec![],
            moves: vec![],
        }
    }

    /// Starts a cycle of so many nodes, with no edges yet.
    pub fn reset(&mut self, size: usize) {
        self.size = size;
        self.chances.clear();
        self.chances.resize(size * (size + 1), W::zero());
    }

    /// `to` is `None` for an edge that leaves the cycle.
    #[inline]
    pub fn add_edge(&mut self, from: usize, to: Option<usize>, chance: &W) {
        self.chances[from * (self.size + 1) + to.unwrap_or(self.size)].add(chance);
    }

    /// Whether play that enters it never leaves. Such a system has no solution.
    pub fn is_closed(&self) -> bool {
        let mut rows = self.chances.chunks_exact(self.size + 1);
        rows.all(|row| row[self.size].is_zero())
    }

    /// Turns the chance that enters each node into its visits. It must not be closed.
    pub fn solve(&mut self, visits: &mut [W]) {
        let width = self.size + 1;
        self.moves.clear();
        for node in 0..self.size {
            let (earlier_rows, later_rows) = self.chances.split_at_mut((node + 1) * width);
            let onward = &earlier_rows[node * width + node + 1..];
            let mut moves = W::zero();
            for chance in onward {
                moves.add(chance);
            }

            // What enters this node, or comes to it from a later one, goes straight on.
            let share = visits[node].over(&moves);
            add_multiple(&mut visits[node + 1..], &share, onward);
            for row in later_rows.chunks_exact_mut(width) {
                if !row[node].is_zero() {
                    let share = row[node].over(&moves);
                    add_multiple(&mut row[node + 1..], &share, onward);
                }
            }
            self.moves.push(moves);
        }

        for node in (0..self.size).rev() {
            let mut arrivals = visits[node].clone();
            for (later, visits) in visits.iter().enumerate().skip(node + 1) {
                arrivals.add(&visits.times(&self.chances[later * width + node]));
            }
            visits[node] = arrivals.over(&self.moves[node]);
        }
    }
}

#[inline]
fn add_multiple<W: Weight>(sums: &mut [W], factor: &W, terms: &[W]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        sum.add(&factor.times(term));
    }
}
