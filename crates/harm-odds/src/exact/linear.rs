//! The linear system of one cycle: how often each node is visited, or what each is worth.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, BinaryHeap},
};

use harm_engine::machine::{Shortcut, Shortcuts};

use crate::weight::{Budget, Spent, Weight, make_room};

/// Which way a system is solved.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    /// From the chance that enters each node to its expected visits.
    Visits,
    /// From each node's own reward, and those of its ways out, to its value.
    Values,
}

/// A component's nodes, numbered from 0, with the chances between them.
pub(super) struct System<W> {
    starts: Vec<usize>,
    to: Vec<u32>,
    chances: Vec<W>,
    /// Each node's chance of leaving the component.
    exits: Vec<W>,
    /// Its chance of going anywhere but to itself. This is added up, and never taken from 1, so
    /// that a tiny chance of leaving keeps all its digits.
    moves: Vec<W>,
    /// Whether to try iterating before eliminating.
    iterates: bool,
    eliminated: Option<Vec<Pivot<W>>>,
    /// The largest error so far, as a share of the chance that entered.
    pub error: f64,
}

struct Pivot<W> {
    node: usize,
    moves: W,
    row: Vec<(usize, W)>,
    column: Vec<(usize, W)>,
}

/// Up to this size elimination is as quick as iterating, and good to the last digits.
const SMALL: usize = 150;
const TOLERANCE: f64 = 1e-13;

impl<W: Weight> System<W> {
    /// `nodes` is sorted, and `place` finds a node among them.
    pub fn new<'a>(
        nodes: &[u32],
        place: impl Fn(u32) -> Option<u32>,
        edges: impl Fn(u32) -> (&'a [u32], &'a [W]),
        shortcuts: Shortcuts,
    ) -> Self
    where
        W: 'a,
    {
        let mut system = Self {
            starts: vec![0],
            to: vec![],
            chances: vec![],
            exits: vec![],
            moves: vec![],
            iterates: !W::IS_EXACT
                && (nodes.len() > SMALL || !shortcuts.takes(Shortcut::Eliminating)),
            eliminated: None,
            error: 0.0,
        };
        for &node in nodes {
            let ((to, chances), mut exit, mut moves) = (edges(node), W::zero(), W::zero());
            for (&to, chance) in to.iter().zip(chances).filter(|(to, _)| **to != node) {
                moves.add(chance);
                match place(to) {
                    Some(to) => {
                        make_room(&mut system.to, 1);
                        make_room(&mut system.chances, 1);
                        system.to.push(to);
                        system.chances.push(chance.clone());
                    }
                    None => exit.add(chance),
                }
            }
            system.starts.push(system.to.len());
            system.exits.push(exit);
            system.moves.push(moves);
        }
        system
    }

    /// Whether play that enters it never leaves.
    pub fn is_closed(&self) -> bool {
        self.exits.iter().all(W::is_zero)
    }

    fn row(&self, node: usize) -> impl Iterator<Item = (usize, &W)> {
        let range = self.starts[node]..self.starts[node + 1];
        self.to[range.clone()]
            .iter()
            .map(|to| *to as usize)
            .zip(&self.chances[range])
    }

    /// The system must not be closed.
    pub fn solve(
        &mut self,
        direction: Direction,
        known: Vec<W>,
        budget: &mut Budget,
    ) -> Result<Vec<W>, Spent> {
        if self.eliminated.is_none() && self.iterates {
            let (solution, error) = self.iterate(
                direction,
                &known.iter().map(W::float).collect::<Vec<_>>(),
                budget,
            )?;
            // A loop that lasts for many thousands of rounds loses digits to rounding.
            let mut share = Budget {
                work: budget.work / 2,
                ..*budget
            };
            self.eliminated = if error > 10.0 * TOLERANCE {
                self.eliminate(&mut share).ok()
            } else {
                None
            };
            budget.spend((budget.work / 2).abs_diff(share.work))?;
            if self.eliminated.is_none() {
                self.error = self.error.max(error);
                return if error < 1e-6 {
                    Ok(solution.into_iter().map(W::from_float).collect())
                } else {
                    Err(Spent)
                };
            }
        }
        let pivots = self
            .eliminated
            .take()
            .map_or_else(|| self.eliminate(budget), Ok)?;
        let solution = substitute(&pivots, direction, known, budget);
        self.eliminated = Some(pivots);
        solution
    }

    /// Takes the nodes out one by one, cheapest first. It only adds, multiplies and divides.
    fn eliminate(&self, budget: &mut Budget) -> Result<Vec<Pivot<W>>, Spent> {
        let size = self.exits.len();
        let (mut rows, mut sources, mut exits) = (
            vec![BTreeMap::new(); size],
            vec![BTreeSet::new(); size],
            self.exits.clone(),
        );
        let mut entries = self.to.len();
        budget.holds(entries * 100)?;
        for (node, row) in rows.iter_mut().enumerate() {
            for (to, chance) in self.row(node) {
                row.entry(to).or_insert_with(W::zero).add(chance);
                sources[to].insert(node);
            }
        }
        let mut cheapest: BinaryHeap<_> = (0..size)
            .map(|node| Reverse((rows[node].len() * sources[node].len(), node)))
            .collect();
        let mut pivots = vec![];
        while let Some(Reverse((cost, node))) = cheapest.pop() {
            let now = rows[node].len() * sources[node].len();
            if now > cost {
                cheapest.push(Reverse((now, node)));
                continue;
            }
            let row: Vec<(usize, W)> = std::mem::take(&mut rows[node]).into_iter().collect();
            let (exit, mut column) = (exits[node].clone(), vec![]);
            let mut moves = exit.clone();
            for (to, chance) in &row {
                moves.add(chance);
                sources[*to].remove(&node);
            }
            for from in std::mem::take(&mut sources[node]) {
                let Some(chance) = rows[from].remove(&node) else {
                    continue;
                };
                let share = chance.over(&moves);
                budget.spend((row.len() as u64 + 1) * (40 + 2 * share.cost()))?;
                exits[from].add(&share.times(&exit));
                for (to, onward) in row.iter().filter(|(to, _)| *to != from) {
                    rows[from]
                        .entry(*to)
                        .or_insert_with(W::zero)
                        .add(&share.times(onward));
                    entries += usize::from(sources[*to].insert(from));
                }
                budget.holds(entries * (100 + share.cost() as usize / 8))?;
                column.push((from, chance));
            }
            pivots.push(Pivot {
                node,
                moves,
                row,
                column,
            });
        }
        Ok(pivots)
    }

    fn apply(&self, direction: Direction, x: &[f64], result: &mut [f64]) {
        result
            .iter_mut()
            .zip(x)
            .zip(&self.moves)
            .for_each(|((result, x), moves)| *result = x * moves.float());
        for node in 0..x.len() {
            match direction {
                Direction::Visits => self
                    .row(node)
                    .for_each(|(to, chance)| result[to] -= x[node] * chance.float()),
                Direction::Values => {
                    result[node] -= self
                        .row(node)
                        .map(|(to, chance)| x[to] * chance.float())
                        .sum::<f64>()
                }
            }
        }
    }

    /// BiCGSTAB, restarted on its true residual. For visits, the residual's sum bounds the error
    /// in the chance of every way out, since each unit that enters leaves once.
    fn iterate(
        &self,
        direction: Direction,
        known: &[f64],
        budget: &mut Budget,
    ) -> Result<(Vec<f64>, f64), Spent> {
        let size = known.len();
        let norm = |x: &[f64]| x.iter().map(|x| x.abs()).sum::<f64>();
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let (mut best, mut best_error, scale) = (vec![0.0; size], f64::INFINITY, norm(known));
        let [mut x, mut v, mut t] = [(); 3].map(|()| vec![0.0; size]);
        // Any vector with no zeros will do. One of the chance that enters has too many.
        let shadow: Vec<f64> = (0..size as u64)
            .map(|at| 1.0 + (at.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 54) as f64 / 1024.0)
            .collect();
        loop {
            self.apply(direction, &x, &mut t);
            let mut r: Vec<f64> = known
                .iter()
                .zip(&t)
                .map(|(known, made)| known - made)
                .collect();
            let error = if scale > 0.0 { norm(&r) / scale } else { 0.0 };
            let has_stalled = error.is_nan() || error > best_error / 2.0;
            if error < best_error {
                best.clone_from(&x);
                best_error = error;
            }
            if error <= TOLERANCE || has_stalled {
                return Ok((best, best_error));
            }
            let (mut p, mut rho) = (r.clone(), dot(&shadow, &r));
            for _ in 0..2_000 {
                budget.spend(3 * self.to.len() as u64 + 12 * size as u64)?;
                self.apply(direction, &p, &mut v);
                let alpha = rho / dot(&shadow, &v);
                if !alpha.is_finite() {
                    break;
                }
                (0..size)
                    .for_each(|at| (x[at], r[at]) = (x[at] + alpha * p[at], r[at] - alpha * v[at]));
                self.apply(direction, &r, &mut t);
                let omega = dot(&t, &r) / dot(&t, &t);
                if !omega.is_normal() {
                    break;
                }
                (0..size)
                    .for_each(|at| (x[at], r[at]) = (x[at] + omega * r[at], r[at] - omega * t[at]));
                if norm(&r) <= scale * TOLERANCE / 4.0 {
                    break;
                }
                let next = dot(&shadow, &r);
                let beta = next / std::mem::replace(&mut rho, next) * alpha / omega;
                (0..size).for_each(|at| p[at] = r[at] + beta * (p[at] - omega * v[at]));
            }
        }
    }
}

fn substitute<W: Weight>(
    pivots: &[Pivot<W>],
    direction: Direction,
    mut x: Vec<W>,
    budget: &mut Budget,
) -> Result<Vec<W>, Spent> {
    let sides: Vec<(&Vec<_>, &Vec<_>)> = pivots
        .iter()
        .map(|pivot: &Pivot<W>| {
            if direction == Direction::Visits {
                (&pivot.row, &pivot.column)
            } else {
                (&pivot.column, &pivot.row)
            }
        })
        .collect();
    for (pivot, (onward, _)) in pivots.iter().zip(&sides) {
        let share = x[pivot.node].over(&pivot.moves);
        budget.spend(4 * (pivot.row.len() + pivot.column.len() + 1) as u64 * share.cost())?;
        onward
            .iter()
            .for_each(|(to, chance)| x[*to].add(&share.times(chance)));
    }
    for (pivot, (_, back)) in pivots.iter().zip(&sides).rev() {
        let mut sum = x[pivot.node].clone();
        back.iter()
            .for_each(|(from, chance)| sum.add(&x[*from].times(chance)));
        x[pivot.node] = sum.over(&pivot.moves);
    }
    Ok(x)
}
