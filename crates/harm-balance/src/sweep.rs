//! A scenario's odds at each point of a grid.

use std::fmt;

use harm_engine::{Error, Named, printable};
use harm_odds::{
    Report, Solving, Unsolved,
    internals::{OnFailure, solve_many},
};
use serde::Serialize;

use crate::{Axis, Baseline, Grid};

/// What [`sweep`] found. As JSON, it is what `harm sweep --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sweep {
    /// One for each combination of values. The last axis moves fastest.
    pub points: Vec<Point>,
    /// What it went over.
    #[serde(skip)]
    pub grid: Grid,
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

/// Solves a scenario at each point of a grid, on every core. It stops at the first point that fails.
///
/// If the options ask for samples, each point meets the same dice.
pub fn sweep(baseline: &Baseline<'_>, grid: &Grid, solving: &Solving) -> Result<Sweep, SweepError> {
    let names: Vec<&str> = grid.axes().iter().map(Axis::name).collect();
    baseline
        .check_names(&names)
        .map_err(SweepError::of_question)?;
    baseline
        .check_overlap(&names)
        .map_err(SweepError::of_question)?;

    let all_values = grid.points();
    let load = |position: usize| baseline.variant(&all_values[position]);
    let outcomes = solve_many(all_values.len(), &load, solving, OnFailure::Stop);

    let mut points = vec![];
    for (values, outcome) in all_values.into_iter().zip(outcomes) {
        match outcome {
            Ok(report) => points.push(Point { values, report }),
            Err(reason) => {
                let note =
                    other_names_note(baseline, &values).unwrap_or_else(|| point_note(&values));
                return Err(SweepError {
                    values,
                    reason,
                    note: Some(note),
                });
            }
        }
    }
    Ok(Sweep {
        points,
        grid: grid.clone(),
    })
}

/// A misspelt setting or count is taken for a stat, whose error then suggests only other stats.
fn other_names_note(baseline: &Baseline<'_>, values: &Named) -> Option<String> {
    let settings = baseline
        .outline
        .settings
        .iter()
        .map(|setting| setting.name.as_str());
    let counts = baseline.cast.iter().filter(|line| line.has_count);
    let mut others = vec![];
    for (what, names) in [
        ("a setting", Vec::from_iter(settings)),
        ("a count", counts.map(|line| line.name.as_str()).collect()),
    ] {
        if !names.is_empty() {
            others.push(format!("{what}: {}", printable(&names.join(", "))));
        }
    }
    let has_a_stat = values
        .iter()
        .any(|(name, _)| !baseline.is_setting(name) && !baseline.is_count(name));
    if others.is_empty() || !has_a_stat || baseline.variant(values).is_ok() {
        return None;
    }
    Some(format!("You can also vary {}", others.join("; or ")))
}

fn point_note(values: &Named) -> String {
    let pairs: Vec<String> = values
        .iter()
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    format!("That was with {}", printable(&pairs.join(" ")))
}

/// The point at which a [`sweep`], [`tune`](crate::tune()) or [`levers`](crate::levers()) stopped, and why.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SweepError {
    /// The point's values. There are none if no one point is at fault.
    pub values: Named,
    /// Why the scenario could not be loaded with them, or solved.
    pub reason: Unsolved,
    /// A line to show under that, for people.
    pub note: Option<String>,
}

impl SweepError {
    /// For what is wrong with the question itself.
    pub(crate) fn of_question(error: Error) -> Self {
        Self {
            values: Named::default(),
            reason: Unsolved::Failed(error),
            note: None,
        }
    }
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
