//! The odds of a scenario's measures, however they were found.
//!
//! Solving and sampling each make a [`Tally`] of raw values. That becomes a [`Report`], which can
//! be shown as a table, stored as a snapshot, and checked against the scenario's targets.

mod data;
mod figures;
mod rows;
mod side_by_side;
mod snapshot;
mod spread;
mod table;
mod tally;
mod targets;

pub use data::{Measure, Method, Report};
pub use figures::percent;
pub use rows::{Row, round_number_from};
pub use side_by_side::SideBySide;
pub use spread::Spread;
pub(crate) use tally::{Tally, check_measured};
pub use targets::distance_from;
