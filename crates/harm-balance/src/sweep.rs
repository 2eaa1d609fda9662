//! A scenario's odds at each point of a grid.

use std::fmt;

use harm_engine::{Named, printable};
use harm_odds::{Report, Solving, Unsolved};
use serde::Serialize;

use crate::{Baseline, Grid};

/// What [`sweep`] found. As JSON, it is what `harm sweep --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sweep {
    /// One for each combination of values. The last axis moves fastest.
    pub points: Vec<Point>,
}

/// The odds with one combination of values.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Point {
    /// A value for each axis.
    pub values: Named,
    /// The odds with those values.
    #[serde(flatten)]
    pub report: Report,
}

/// Solves a scenario at each point of a grid. It stops at the first point that fails.
pub fn sweep(baseline: &Baseline<'_>, grid: &Grid, solving: &Solving) -> Result<Sweep, SweepError> {
    let mut points = vec![];
    for values in grid.points() {
        points.push(solve_point(baseline, values, solving)?);
    }
    Ok(Sweep { points })
}

fn solve_point(
    baseline: &Baseline<'_>,
    values: Named,
    solving: &Solving,
) -> Result<Point, SweepError> {
    let scenario = baseline.variant(&values).map_err(|error| SweepError {
        values: values.clone(),
        reason: Unsolved::Failed(error),
        note: settings_note(baseline, &values),
    })?;
    let report = harm_odds::solve(&scenario, solving).map_err(|reason| SweepError {
        values: values.clone(),
        reason,
        note: Some(point_note(&values)),
    })?;
    Ok(Point { values, report })
}

/// A misspelt setting is taken for a stat, whose error then suggests only other stats.
fn settings_note(baseline: &Baseline<'_>, values: &Named) -> Option<String> {
    let settings = baseline.setting_names();
    let varies_only_settings = values.iter().all(|(name, _)| baseline.is_setting(name));
    if varies_only_settings || settings.is_empty() {
        return None;
    }
    Some(format!(
        "A sweep can also change a setting: {}",
        printable(&settings.join(", "))
    ))
}

fn point_note(values: &Named) -> String {
    let pairs: Vec<String> = values
        .iter()
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    format!("That was with {}", printable(&pairs.join(" ")))
}

/// The point at which a [`sweep`] stopped, and why.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SweepError {
    /// The point's values.
    pub values: Named,
    /// Why the scenario could not be loaded with them, or solved.
    pub reason: Unsolved,
    /// A line to show under that, for people.
    pub note: Option<String>,
}

impl fmt::Display for SweepError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.reason)?;
        if let Some(note) = &self.note {
            write!(f, "\n{note}")?;
        }
        Ok(())
    }
}

impl std::error::Error for SweepError {}
