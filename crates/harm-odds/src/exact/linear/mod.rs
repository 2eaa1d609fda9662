//! The linear system of one cycle: how often each node is visited, or what each is worth.
//!
//! A node's visits are the chance that enters it from outside, and a share of the visits of each
//! node that leads to it. Its value is its own reward, and a share of the value of each node that
//! it leads to. Those two sets of equations have one [`Matrix`], read by columns or by rows.
//!
//! [Elimination](eliminate) is good to the last digits, and is the only way for fractions. But it
//! can fill a large matrix in, so there [BiCGSTAB](bicgstab) is tried first. A fight has a
//! [tiny] cycle for each way that its wounds can stand, and those have a quicker elimination.

mod bicgstab;
mod eliminate;
mod matrix;
mod sweeps;
mod tiny;

use harm_engine::machine::{Shortcut, Shortcuts};

use crate::{
    budget::{Budget, Spent},
    weight::Weight,
};
use bicgstab::{Estimate, TOLERANCE};
use eliminate::Eliminated;
pub(super) use matrix::{Direction, Matrix};
pub(super) use tiny::TinySystem;

/// Up to this many rows, elimination is as quick as iterating.
const SMALL: usize = 150;
/// If iterating leaves a larger error than this, elimination is tried after all.
const GOOD_ERROR: f64 = 10.0 * TOLERANCE;
/// If elimination is then too large, an error below this is reported. One above it is no answer.
const WORST_ERROR: f64 = 1e-6;

pub(super) struct System<W> {
    matrix: Matrix<W>,
    iterates_first: bool,
    /// The elimination is kept, since a loop with a count solves the same system in every round.
    eliminated: Option<Eliminated<W>>,
    /// The largest error of any solution so far, as a share of the chance that entered.
    pub error: f64,
}

impl<W: Weight> System<W> {
    pub fn new(matrix: Matrix<W>, shortcuts: Shortcuts) -> Self {
        let is_small = matrix.size() <= SMALL && shortcuts.takes(Shortcut::Eliminating);
        Self {
            matrix,
            iterates_first: !W::IS_EXACT && !is_small,
            eliminated: None,
            error: 0.0,
        }
    }

    /// Whether play that enters it never leaves. Such a system has no solution.
    pub fn is_closed(&self) -> bool {
        self.matrix.exits.iter().all(W::is_zero)
    }

    /// From what is `known` of each node to its visits or its value. It must not be closed.
    pub fn solve(
        &mut self,
        direction: Direction,
        known: Vec<W>,
        budget: &mut Budget,
    ) -> Result<Vec<W>, Spent> {
        if self.iterates_first && self.eliminated.is_none() {
            let estimate = self.estimate(direction, &known, budget)?;
            // A loop that lasts for many thousands of rounds loses digits to rounding.
            if estimate.error <= GOOD_ERROR {
                return Ok(self.accept(estimate));
            }
            // It may take half of the work that is left, so that solving can go on if it fails.
            let half = budget.work_left() / 2;
            match budget.lend(half, |share| Eliminated::of(&self.matrix, share)) {
                Ok(eliminated) => self.eliminated = Some(eliminated),
                Err(_) if estimate.error < WORST_ERROR => return Ok(self.accept(estimate)),
                Err(spent) => return Err(spent),
            }
        }

        let eliminated = match &mut self.eliminated {
            Some(eliminated) => eliminated,
            empty => empty.insert(Eliminated::of(&self.matrix, budget)?),
        };
        eliminated.solve(direction, known, budget)
    }

    fn estimate(
        &self,
        direction: Direction,
        known: &[W],
        budget: &mut Budget,
    ) -> Result<Estimate, Spent> {
        let known: Vec<f64> = known.iter().map(W::float).collect();
        bicgstab::solve(&self.matrix, direction, &known, budget)
    }

    fn accept(&mut self, estimate: Estimate) -> Vec<W> {
        self.error = self.error.max(estimate.error);
        estimate.solution.into_iter().map(W::from_float).collect()
    }
}
