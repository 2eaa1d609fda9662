//! The chances between the nodes of one cycle, as a sparse matrix with a row for each node.

use crate::{budget::make_room, weight::Weight};

/// Which way a system is solved.
#[derive(Clone, Copy)]
pub(in crate::exact) enum Direction {
    /// From the chance that enters each node to its expected visits.
    Visits,
    /// From each node's own reward, and those of its ways out, to its value.
    Values,
}

/// Chances between a cycle's nodes. A node's chance of staying where it is has no entry.
pub(in crate::exact) struct Matrix<W> {
    /// The edges that lead to a later node.
    pub(super) ahead: Triangle<W>,
    /// Those that lead to an earlier one.
    pub(super) back: Triangle<W>,
    /// Each node's chance of leaving the cycle.
    pub exits: Vec<W>,
    /// Its chance of going anywhere but to itself. This is added up, and never taken from 1, so
    /// that a tiny chance of leaving keeps all its digits.
    pub(super) moves: Vec<W>,
}

/// Half of a matrix, in compressed sparse rows.
pub(super) struct Triangle<W> {
    /// Where each row starts in `columns` and `chances`, and then where the last ends.
    starts: Vec<u32>,
    columns: Vec<u32>,
    chances: Vec<W>,
}

impl<W: Weight> Matrix<W> {
    pub fn new() -> Self {
        Self {
            ahead: Triangle::new(),
            back: Triangle::new(),
            exits: vec![],
            moves: vec![],
        }
    }

    /// Adds the next node, given each of its edges that leads elsewhere: the row that it leads to,
    /// or `None` if it leaves the cycle, and its chance.
    pub fn push_row<'a>(&mut self, edges: impl Iterator<Item = (Option<u32>, &'a W)>)
    where
        W: 'a,
    {
        let own = self.size() as u32;
        let mut exits = W::zero();
        let mut moves = W::zero();
        for (to, chance) in edges {
            moves.add(chance);
            match to {
                Some(column) if column > own => self.ahead.push(column, chance),
                Some(column) => self.back.push(column, chance),
                None => exits.add(chance),
            }
        }
        self.ahead.end_row();
        self.back.end_row();
        self.exits.push(exits);
        self.moves.push(moves);
    }

    /// How many rows it has.
    pub fn size(&self) -> usize {
        self.exits.len()
    }

    pub fn entries(&self) -> usize {
        self.ahead.columns.len() + self.back.columns.len()
    }

    /// Each other node that this one leads to, with the chance of it.
    pub fn row(&self, node: usize) -> impl Iterator<Item = (usize, &W)> {
        self.ahead.row(node).chain(self.back.row(node))
    }

    /// Works out what would have to be known of each node for `solution` to be right.
    pub fn apply(&self, direction: Direction, solution: &[f64], known: &mut [f64]) {
        for ((known, own), moves) in known.iter_mut().zip(solution).zip(&self.moves) {
            *known = own * moves.float();
        }
        self.ahead.subtract(direction, solution, known);
        self.back.subtract(direction, solution, known);
    }
}

impl<W: Weight> Triangle<W> {
    fn new() -> Self {
        Self {
            starts: vec![0],
            columns: vec![],
            chances: vec![],
        }
    }

    #[inline]
    fn push(&mut self, column: u32, chance: &W) {
        make_room(&mut self.columns, 1);
        make_room(&mut self.chances, 1);
        self.columns.push(column);
        self.chances.push(chance.clone());
    }

    fn end_row(&mut self) {
        self.starts.push(self.columns.len() as u32);
    }

    #[inline]
    pub fn row(&self, node: usize) -> impl ExactSizeIterator<Item = (usize, &W)> {
        let range = self.starts[node] as usize..self.starts[node + 1] as usize;
        let columns = self.columns[range.clone()].iter();
        columns.map(|to| *to as usize).zip(&self.chances[range])
    }

    /// Adds to the sum of each node that this one leads to its share of `amount`.
    #[inline(always)]
    pub fn share_out(&self, node: usize, amount: f64, sums: &mut [f64]) {
        for (to, chance) in self.row(node) {
            sums[to] += amount * chance.float();
        }
    }

    /// The values of the nodes that this one leads to, each weighed by its chance.
    #[inline(always)]
    pub fn gather(&self, node: usize, values: &[f64]) -> f64 {
        self.row(node)
            .map(|(to, chance)| values[to] * chance.float())
            .sum()
    }

    fn subtract(&self, direction: Direction, solution: &[f64], known: &mut [f64]) {
        match direction {
            Direction::Visits => {
                for (node, visits) in solution.iter().enumerate() {
                    self.share_out(node, -visits, known);
                }
            }
            Direction::Values => {
                for (node, known) in known.iter_mut().enumerate() {
                    *known -= self.gather(node, solution);
                }
            }
        }
    }
}
