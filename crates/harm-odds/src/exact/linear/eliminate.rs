//! Gaussian elimination with no subtraction, in the manner of Grassmann, Taksar and Heyman.
//!
//! Nodes are taken out one at a time. Whatever led to the node is made to lead straight to wherever
//! it led, in the same shares, so what is left is again a set of chances.
//!
//! The usual method would divide by 1 less the node's chance of coming back to itself. Where a loop
//! is seldom left, that subtraction cancels nearly every digit. The same number is the sum of its
//! chances of going anywhere else, and a sum of chances loses nothing.
//!
//! The next node taken is the one with the fewest pairs of a way in and a way out, since each pair
//! may add an entry. That is Markowitz's rule.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, BinaryHeap},
    mem,
};

use super::matrix::{Direction, Matrix};
use crate::{
    budget::{Budget, Spent},
    exact::costs::{bytes, work},
    weight::Weight,
};

/// A matrix with all its nodes taken out, from which any of its systems is quickly solved.
pub(super) struct Eliminated<W> {
    /// In the order that they were taken out.
    pivots: Vec<Pivot<W>>,
}

/// A node as it stood when it was taken out. Its edges are all with nodes that were taken later.
struct Pivot<W> {
    node: usize,
    /// Its chance of going anywhere but to itself.
    moves: W,
    outgoing: Vec<(usize, W)>,
    incoming: Vec<(usize, W)>,
}

impl<W: Weight> Eliminated<W> {
    pub fn of(matrix: &Matrix<W>, budget: &mut Budget) -> Result<Self, Spent> {
        budget.holds(matrix.entries() * bytes::MATRIX_ENTRY)?;
        let mut remaining = Remaining::of(matrix);
        let mut cheapest: BinaryHeap<_> = (0..matrix.size())
            .map(|node| Reverse((remaining.cost(node), node)))
            .collect();

        let mut pivots = vec![];
        while let Some(Reverse((cost_when_queued, node))) = cheapest.pop() {
            let cost = remaining.cost(node);
            if cost > cost_when_queued {
                cheapest.push(Reverse((cost, node)));
            } else {
                pivots.push(remaining.take_out(node, budget)?);
            }
        }
        Ok(Self { pivots })
    }

    /// Forward and back substitution. What is known of each node is first passed on to those that
    /// were taken out after it. The last is then solved, and each before it from those after.
    pub fn solve(
        &self,
        direction: Direction,
        known: Vec<W>,
        budget: &mut Budget,
    ) -> Result<Vec<W>, Spent> {
        let mut solution = known;
        for pivot in &self.pivots {
            let share = solution[pivot.node].over(&pivot.moves);
            let entries = pivot.outgoing.len() + pivot.incoming.len();
            budget.spend(work::substituting(entries, share.cost()))?;
            for (later, chance) in pivot.dependents(direction) {
                solution[*later].add(&share.times(chance));
            }
        }

        for pivot in self.pivots.iter().rev() {
            let mut sum = solution[pivot.node].clone();
            for (later, chance) in pivot.dependencies(direction) {
                sum.add(&solution[*later].times(chance));
            }
            solution[pivot.node] = sum.over(&pivot.moves);
        }
        Ok(solution)
    }
}

impl<W> Pivot<W> {
    /// The nodes whose solutions depend on this one's.
    fn dependents(&self, direction: Direction) -> &[(usize, W)] {
        match direction {
            Direction::Visits => &self.outgoing,
            Direction::Values => &self.incoming,
        }
    }

    /// The nodes on whose solutions this one's depends.
    fn dependencies(&self, direction: Direction) -> &[(usize, W)] {
        match direction {
            Direction::Visits => &self.incoming,
            Direction::Values => &self.outgoing,
        }
    }
}

/// The chances between the nodes that have not been taken out yet. Each vector is by node.
struct Remaining<W> {
    rows: Vec<BTreeMap<usize, W>>,
    /// The nodes that lead to it.
    sources: Vec<BTreeSet<usize>>,
    exits: Vec<W>,
    /// How many entries there have been. One that is taken out lives on in a pivot.
    entries: usize,
}

impl<W: Weight> Remaining<W> {
    fn of(matrix: &Matrix<W>) -> Self {
        let mut rows = vec![BTreeMap::new(); matrix.size()];
        let mut sources = vec![BTreeSet::new(); matrix.size()];
        for (node, row) in rows.iter_mut().enumerate() {
            for (to, chance) in matrix.row(node) {
                row.entry(to).or_insert_with(W::zero).add(chance);
                sources[to].insert(node);
            }
        }
        Self {
            rows,
            sources,
            exits: matrix.exits.clone(),
            entries: matrix.entries(),
        }
    }

    /// The most entries that taking this node out could add.
    fn cost(&self, node: usize) -> usize {
        self.rows[node].len() * self.sources[node].len()
    }

    fn take_out(&mut self, node: usize, budget: &mut Budget) -> Result<Pivot<W>, Spent> {
        let outgoing: Vec<(usize, W)> = mem::take(&mut self.rows[node]).into_iter().collect();
        let exit = self.exits[node].clone();
        let mut moves = exit.clone();
        for (to, chance) in &outgoing {
            moves.add(chance);
            self.sources[*to].remove(&node);
        }

        let mut incoming = vec![];
        for from in mem::take(&mut self.sources[node]) {
            let Some(chance) = self.rows[from].remove(&node) else {
                continue;
            };
            let share = chance.over(&moves);
            budget.spend(work::adding_a_row(outgoing.len(), share.cost()))?;
            self.exits[from].add(&share.times(&exit));
            self.add_edges(from, &share, &outgoing);

            let entry_bytes = bytes::MATRIX_ENTRY + bytes::of_digits(share.cost());
            budget.holds(self.entries * entry_bytes)?;
            incoming.push((from, chance));
        }

        Ok(Pivot {
            node,
            moves,
            outgoing,
            incoming,
        })
    }

    /// Gives `from` this share of each of the edges. One back to itself is not stored.
    fn add_edges(&mut self, from: usize, share: &W, edges: &[(usize, W)]) {
        for (to, chance) in edges {
            if *to == from {
                continue;
            }
            let entry = self.rows[from].entry(*to).or_insert_with(W::zero);
            entry.add(&share.times(chance));
            if self.sources[*to].insert(from) {
                self.entries += 1;
            }
        }
    }
}
