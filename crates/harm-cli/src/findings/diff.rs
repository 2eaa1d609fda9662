//! What `diff` found, as text, CSV and a chart.

use std::fmt;

use harm_balance::Diff;
use harm_engine::{Difference, printable};
use serde::Serialize;

use super::{
    Findings, changes,
    csv::{Cell, Row},
    report,
};
use crate::chart::{self, NamedReport, Panel};

/// A diff, with what the user called each ruleset.
#[derive(Serialize)]
pub struct DiffFindings {
    #[serde(flatten)]
    pub diff: Diff,
    #[serde(skip)]
    pub old_name: String,
    #[serde(skip)]
    pub new_name: String,
}

impl fmt::Display for DiffFindings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let changes = harm_balance::changes(&self.diff.before, &self.diff.after);
        if changes.iter().any(|change| change.moved) {
            writeln!(f, "Exact odds")?;
        } else {
            writeln!(f, "The odds are the same")?;
        }
        let table = changes::table(&changes, &self.old_name, &self.new_name);
        writeln!(f, "{table}")?;

        if self.diff.rules.is_empty() {
            return writeln!(f, "No rule differs");
        }
        writeln!(f, "Rules that differ")?;
        for difference in &self.diff.rules {
            write_difference(f, difference)?;
        }
        Ok(())
    }
}

fn write_difference(f: &mut fmt::Formatter<'_>, difference: &Difference) -> fmt::Result {
    writeln!(f, "  {}", printable(&difference.path.join(" › ")))?;
    if let Some(text) = &difference.before {
        writeln!(f, "    - {}", printable(text))?;
    }
    if let Some(text) = &difference.after {
        writeln!(f, "    + {}", printable(text))?;
    }
    Ok(())
}

impl Findings for DiffFindings {
    /// The rows of both reports, with a first column that says which is which.
    fn csv(&self) -> Vec<Row> {
        let mut rows = vec![with_side("side", report::HEADING.map(Cell::from).into())];
        for row in report::rows(&self.diff.before) {
            rows.push(with_side("before", row));
        }
        for row in report::rows(&self.diff.after) {
            rows.push(with_side("after", row));
        }
        rows
    }

    fn panels(&self) -> Vec<Panel> {
        let before = NamedReport {
            name: &self.old_name,
            report: &self.diff.before,
        };
        let after = NamedReport {
            name: &self.new_name,
            report: &self.diff.after,
        };
        chart::panels_of(&[before, after])
    }
}

fn with_side(side: &str, mut row: Row) -> Row {
    row.insert(0, side.into());
    row
}
