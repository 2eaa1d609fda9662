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

/// Chances between a cycle's nodes, in compressed sparse rows. A node's chance of staying where it
/// is has no entry.
pub(in crate::exact) struct Matrix<W> {
    /// Where each row starts in `columns` and `chances`, and then where the last ends.
    starts: Vec<usize>,
    columns: Vec<u32>,
    chances: Vec<W>,
    /// Each node's chance of leaving the cycle.
    pub exits: Vec<W>,
    /// Its chance of going anywhere but to itself. This is added up, and never taken from 1, so
    /// that a tiny chance of leaving keeps all its digits.
    moves: Vec<W>,
}

impl<W: Weight> Matrix<W> {
    pub fn new() -> Self {
        Self {
            starts: vec![0],
            columns: vec![],
            chances: vec![],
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
        let mut exits = W::zero();
        let mut moves = W::zero();
        for (to, chance) in edges {
            moves.add(chance);
            let Some(column) = to else {
                exits.add(chance);
                continue;
            };
            make_room(&mut self.columns, 1);
            make_room(&mut self.chances, 1);
            self.columns.push(column);
            self.chances.push(chance.clone());
        }
        self.starts.push(self.columns.len());
        self.exits.push(exits);
        self.moves.push(moves);
    }

    /// How many rows it has.
    pub fn size(&self) -> usize {
        self.exits.len()
    }

    pub fn entries(&self) -> usize {
        self.columns.len()
    }

    /// Each other node that this one leads to, with the chance of it.
    pub fn row(&self, node: usize) -> impl Iterator<Item = (usize, &W)> {
        let range = self.starts[node]..self.starts[node + 1];
        let columns = self.columns[range.clone()].iter();
        columns.map(|to| *to as usize).zip(&self.chances[range])
    }

    /// Works out what would have to be known of each node for `solution` to be right.
    pub fn apply(&self, direction: Direction, solution: &[f64], known: &mut [f64]) {
        for ((known, own), moves) in known.iter_mut().zip(solution).zip(&self.moves) {
            *known = own * moves.float();
        }
        match direction {
            Direction::Visits => self.subtract_arrivals(solution, known),
            Direction::Values => self.subtract_onward_values(solution, known),
        }
    }

    fn subtract_arrivals(&self, visits: &[f64], known: &mut [f64]) {
        for (node, visits) in visits.iter().enumerate() {
            for (to, chance) in self.row(node) {
                known[to] -= visits * chance.float();
            }
        }
    }

    fn subtract_onward_values(&self, values: &[f64], known: &mut [f64]) {
        for (node, known) in known.iter_mut().enumerate() {
            let row = self.row(node);
            let onward: f64 = row.map(|(to, chance)| values[to] * chance.float()).sum();
            *known -= onward;
        }
    }
}
