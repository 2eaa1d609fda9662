//! Solves a large system by iterating, with van der Vorst's BiCGSTAB.
//!
//! It needs only products of the matrix and a vector, so the matrix never fills in. Each step is
//! one of the biconjugate gradient method, and then a move along the *residual* (what the solution
//! so far leaves unexplained) that makes the residual as small as it can.
//!
//! It is *preconditioned* by two [sweeps](super::sweeps) through the nodes, which makes the steps
//! several times fewer.
//!
//! The method can break down, and the residual that it carries drifts from the true one. So nothing
//! rests on it: the true residual is worked out afresh, and the method is started again from there
//! for as long as each run halves it.
//!
//! For visits, the residual bounds the error. A solution is exact for entering chances that are out
//! by its residual, and each unit of chance that enters the cycle leaves it once. So the chances of
//! all the ways out are together out by no more than the sum of the residual.

use super::{
    matrix::{Direction, Matrix},
    sweeps::Sweeps,
};
use crate::{
    budget::{Budget, Spent},
    exact::costs::work,
    weight::Weight,
};

/// The error that is aimed for.
pub(super) const TOLERANCE: f64 = 1e-13;
/// The true residual is looked at after this many steps at most.
const MOST_STEPS: usize = 2_000;

pub(super) struct Estimate {
    pub solution: Vec<f64>,
    /// The sum of the residual, as a share of the sum of what was known.
    pub error: f64,
}

/// The best solution that iterating finds, however poor.
pub(super) fn solve<W: Weight>(
    matrix: &Matrix<W>,
    direction: Direction,
    known: &[f64],
    budget: &mut Budget,
) -> Result<Estimate, Spent> {
    let mut iteration = Iteration::new(matrix, direction, known);
    let mut best = Estimate {
        solution: vec![0.0; known.len()],
        error: f64::INFINITY,
    };
    loop {
        let error = iteration.find_true_error();
        let has_stalled = error.is_nan() || error > best.error / 2.0;
        if error < best.error {
            best.solution.clone_from(&iteration.solution);
            best.error = error;
        }
        if error <= TOLERANCE || has_stalled {
            return Ok(best);
        }
        iteration.run(budget)?;
    }
}

struct Iteration<'a, W> {
    matrix: &'a Matrix<W>,
    direction: Direction,
    sweeps: Sweeps<'a, W>,
    known: &'a [f64],
    /// The size of `known`, against which a residual is measured.
    scale: f64,
    solution: Vec<f64>,
    residual: Vec<f64>,
    /// The fixed vector that the biconjugate steps are measured against.
    shadow: Vec<f64>,
}

impl<'a, W: Weight> Iteration<'a, W> {
    fn new(matrix: &'a Matrix<W>, direction: Direction, known: &'a [f64]) -> Self {
        Self {
            matrix,
            direction,
            sweeps: Sweeps::new(matrix, direction),
            known,
            scale: norm(known),
            solution: vec![0.0; known.len()],
            residual: vec![0.0; known.len()],
            shadow: shadow(known.len()),
        }
    }

    /// Works the residual out afresh, and gives its size as a share of `scale`.
    fn find_true_error(&mut self) -> f64 {
        self.matrix
            .apply(self.direction, &self.solution, &mut self.residual);
        for (residual, known) in self.residual.iter_mut().zip(self.known) {
            *residual = known - *residual;
        }

        if self.scale > 0.0 {
            norm(&self.residual) / self.scale
        } else {
            0.0
        }
    }

    /// Takes steps until the residual seems well within the tolerance, or the method breaks down.
    /// The Greek names are those of the textbooks, whose `p` is `heading` here.
    fn run(&mut self, budget: &mut Budget) -> Result<(), Spent> {
        let matrix = self.matrix;
        self.sweeps.forwards(&mut self.residual);
        let mut heading = self.residual.clone();
        let mut applied_heading = vec![0.0; matrix.size()];
        let mut applied_residual = vec![0.0; matrix.size()];
        let mut swept = vec![0.0; matrix.size()];
        let mut rho = dot(&self.shadow, &self.residual);

        for _ in 0..MOST_STEPS {
            budget.spend(work::bicgstab_step(matrix.size(), matrix.entries()))?;

            // The biconjugate gradient step.
            self.sweeps
                .apply(&heading, &mut swept, &mut applied_heading);
            let alpha = rho / dot(&self.shadow, &applied_heading);
            if !alpha.is_finite() {
                break;
            }
            add_multiple(&mut self.solution, alpha, &swept);
            add_multiple(&mut self.residual, -alpha, &applied_heading);

            // The stabilising step.
            self.sweeps
                .apply(&self.residual, &mut swept, &mut applied_residual);
            let omega =
                dot(&applied_residual, &self.residual) / dot(&applied_residual, &applied_residual);
            if !omega.is_normal() {
                break;
            }
            add_multiple(&mut self.solution, omega, &swept);
            add_multiple(&mut self.residual, -omega, &applied_residual);
            if norm(&self.residual) <= self.scale * TOLERANCE / 4.0 {
                break;
            }

            // The next heading.
            let next_rho = dot(&self.shadow, &self.residual);
            let beta = next_rho / rho * alpha / omega;
            rho = next_rho;
            for (row, own) in heading.iter_mut().enumerate() {
                *own = self.residual[row] + beta * (*own - omega * applied_heading[row]);
            }
        }
        Ok(())
    }
}

/// Numbers from 1 to 2, scattered by Fibonacci hashing. The usual shadow is the first residual, but
/// chance enters a cycle at few nodes, and with so many zeros the method breaks down.
fn shadow(size: usize) -> Vec<f64> {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let top_ten_bits = (0..size as u64).map(|row| row.wrapping_mul(GOLDEN_RATIO) >> 54);
    top_ten_bits
        .map(|bits| 1.0 + bits as f64 / 1024.0)
        .collect()
}

fn norm(vector: &[f64]) -> f64 {
    sum_of_pairs(vector, vector, |x, _| x.abs())
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    sum_of_pairs(a, b, |a, b| a * b)
}

/// Several running sums are kept, so that the processor need not wait for each addition in turn.
#[inline]
fn sum_of_pairs(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    const SUMS: usize = 8;
    let mut sums = [0.0; SUMS];
    let (a_chunks, a_rest) = a.as_chunks::<SUMS>();
    let (b_chunks, b_rest) = b.as_chunks::<SUMS>();
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for (sum, (a, b)) in sums.iter_mut().zip(a.iter().zip(b)) {
            *sum += term(*a, *b);
        }
    }
    let rest = a_rest.iter().zip(b_rest).map(|(a, b)| term(*a, *b));
    sums.into_iter().chain(rest).sum()
}

fn add_multiple(sum: &mut [f64], factor: f64, vector: &[f64]) {
    for (sum, x) in sum.iter_mut().zip(vector) {
        *sum += factor * x;
    }
}
