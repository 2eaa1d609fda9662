//! How the odds have moved since the last run that had any.

use std::{
    io::{self, Write},
    sync::{Mutex, PoisonError},
};

use harm_balance::{Change, changes};
use harm_engine::printable;
use harm_findings::internals::table_of_changes;
use harm_odds::Report;

/// Past this many points of a sweep or the like, the rest are only counted.
const MOST_POINTS: usize = 12;

/// Each report, with what tells it from any others of its run, such as `armor=1`.
static LAST_GOOD_RUN: Mutex<Vec<(String, Report)>> = Mutex::new(vec![]);

/// The first time, it only remembers the reports.
pub fn show_changes(out: &mut impl Write, reports: Vec<(String, &Report)>) -> io::Result<()> {
    let mut last = LAST_GOOD_RUN.lock().unwrap_or_else(PoisonError::into_inner);
    let now = reports
        .into_iter()
        .map(|(name, report)| (name, report.clone()))
        .collect();
    let before = std::mem::replace(&mut *last, now);
    if before.is_empty() {
        return Ok(());
    }

    let same_places = before
        .iter()
        .zip(last.iter())
        .filter(|((old, _), (new, _))| old == new);
    let compared = same_places
        .map(|((name, old), (_, new))| (name, changes(&in_common(old, new), &in_common(new, old))));
    let moved: Vec<(&String, Vec<Change>)> = compared
        .filter(|(_, changes)| changes.iter().any(|change| change.moved))
        .collect();
    if moved.is_empty() {
        return writeln!(out, "\nNo odds have moved since the last good run.");
    }
    for (name, changes) in moved.iter().take(MOST_POINTS) {
        let which = if name.is_empty() { "" } else { ", with " };
        writeln!(out, "\nSince the last good run{which}{}", printable(name))?;
        write!(out, "{}", table_of_changes(changes, ["was", "now"]))?;
    }
    if moved.len() > MOST_POINTS {
        writeln!(
            out,
            "\nand {} more points have moved.",
            moved.len() - MOST_POINTS
        )?;
    }
    Ok(())
}

/// A measure that is new, or is gone, has nothing to be compared with.
fn in_common(report: &Report, other: &Report) -> Report {
    let mut report = report.clone();
    report
        .measures
        .retain(|measure| other.measure(&measure.name).is_some());
    report
}
