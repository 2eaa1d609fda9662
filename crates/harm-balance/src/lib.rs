#![doc = include_str!("../README.md")]

mod baseline;
mod coverage;
mod diff;
mod doubts;
mod figures;
mod grid;
mod levers;
mod snapshot;
mod sweep;
mod testing;
mod tune;

pub use baseline::Baseline;
pub use coverage::{CoveredFile, CoveredPart, TestCoverage};
pub use diff::{Diff, DiffError, changes, diff};
pub use figures::{Change, FigureKind};
pub use grid::{Axis, Grid, GridError};
pub use levers::{Lever, Levers, Notch, levers};
pub use snapshot::{Mismatch, Snapshot, SnapshotError};
pub use sweep::{Point, Sweep, SweepError, sweep};
pub use testing::{TestFailure, Testing, Verdict, test};
pub use tune::{TargetRange, Tuning, tune};

/// Tests, snapshots and coverage play with this seed, so that they come out the same each time.
/// Stored snapshots hold its dice, so it can never change.
const SEED: u64 = 0;
