//! The odds of a scenario's measures, however they were found.
//!
//! Solving and sampling each make a [`Tally`] of raw values. That becomes a [`Report`], which can
//! be shown as a table, stored as a snapshot, and checked against the scenario's targets.

mod data;
mod figures;
mod side_by_side;
mod snapshot;
mod table;
mod tally;
mod targets;

pub use data::{Measure, Method, Report};
pub use figures::percent;
pub use side_by_side::SideBySide;
pub(crate) use tally::{Tally, check_measured};
