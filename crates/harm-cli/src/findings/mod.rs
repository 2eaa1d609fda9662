//! What `odds`, `sim`, `diff` and `sweep` find, in each form that can be asked for.

pub mod changes;
mod csv;
mod diff;
mod output;
mod report;
mod sweep;
mod table;

use std::fmt::Display;

use serde::Serialize;

use crate::chart::Panel;
pub use diff::DiffFindings;
pub use output::{Output, chart_title};
pub use sweep::SweepFindings;

/// `Display` gives the form for people, and `Serialize` the JSON.
pub trait Findings: Display + Serialize {
    /// The rows of a spreadsheet, with a heading first.
    fn csv(&self) -> Vec<csv::Row>;

    /// The plots of a chart.
    fn panels(&self) -> Vec<Panel>;
}
