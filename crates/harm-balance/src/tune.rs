//! The points of a grid at which all of a scenario's targets hold.

use harm_dsl::ir::{Draft, Target};
use harm_engine::{Error, Scenario};
use harm_odds::{Report, Solving, internals::distance_from};
use serde::Serialize;

use crate::{Baseline, Grid, Point, Sweep, SweepError, sweep};

/// If no point fits, this many are given that come nearest.
const NEAREST: usize = 5;

/// What [`tune`] found. As JSON, it is what `harm tune --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tuning {
    /// The scenario's `target` lines.
    pub targets: Vec<TargetRange>,
    /// How many points were tried.
    pub tried: usize,
    /// Every point at which all the targets hold, in the grid's order.
    pub fits: Vec<Point>,
    /// If none fits, the few that come nearest, the nearest first.
    pub nearest: Vec<Point>,
    /// The sampled points that more trials might put in `fits`, or take out of it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub in_doubt: Vec<Point>,
    /// The odds at every point.
    #[serde(skip)]
    pub sweep: Sweep,
}

/// The range that a measure's mean should lie in, ends included.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TargetRange {
    /// The measure's name.
    pub measure: String,
    /// The lower end.
    pub low: f64,
    /// The higher.
    pub high: f64,
}

/// Finds the points of a grid at which all the scenario's `target` lines hold. A sampled point is
/// judged by its sampled means.
pub fn tune(baseline: &Baseline<'_>, grid: &Grid, solving: &Solving) -> Result<Tuning, SweepError> {
    let script = baseline.scenario().script();
    let targets = &script.targets;
    if targets.is_empty() {
        return Err(SweepError::of_question(no_target(baseline.scenario())));
    }
    let sweep = sweep(baseline, grid, solving)?;

    let points_where = |is_wanted: fn(&Report, &[Target]) -> bool| {
        let points = sweep
            .points
            .iter()
            .filter(|point| is_wanted(&point.report, targets));
        points.cloned().collect::<Vec<Point>>()
    };
    let fits = points_where(is_a_fit);
    let range = |target: &Target| TargetRange {
        measure: script.measures[target.measure].name.clone(),
        low: target.low,
        high: target.high,
    };
    Ok(Tuning {
        targets: targets.iter().map(range).collect(),
        tried: sweep.points.len(),
        nearest: if fits.is_empty() {
            nearest(&sweep.points, targets)
        } else {
            vec![]
        },
        in_doubt: points_where(is_in_doubt),
        fits,
        sweep,
    })
}

fn no_target(scenario: &Scenario) -> Error {
    let message = "this scenario has no `target`, so there is nothing to tune it to";
    let script = scenario.script();
    let Some(measure) = script.measures.first() else {
        let help = "add lines such as `measure dead` and `target dead 8% to 12%`";
        return Error::plain(message, Some(help.into()));
    };
    let range = if measure.ty == harm_dsl::ir::Type::Flag {
        "8% to 12%"
    } else {
        "3 to 5"
    };
    Draft::new(measure.value.span, message)
        .help(format!(
            "add a line that says where a mean should lie, such as `target {} {range}`",
            measure.name
        ))
        .into_error(&script.sources)
}

/// No target can hold if play may never end.
fn mean_for(target: &Target, report: &Report) -> Option<f64> {
    report.measures[target.measure]
        .mean
        .filter(|_| report.never_ends.is_none())
}

fn is_a_fit(report: &Report, targets: &[Target]) -> bool {
    targets.iter().all(|target| {
        mean_for(target, report).is_some_and(|mean| distance_from(target, mean) == 0.0)
    })
}

/// Whether every interval reaches its target, and yet some interval is not wholly inside.
fn is_in_doubt(report: &Report, targets: &[Target]) -> bool {
    let mut is_all_inside = true;
    for target in targets {
        let Some([low, high]) = mean_for(target, report).and(report.measures[target.measure].ci95)
        else {
            return false;
        };
        if high < target.low || low > target.high {
            return false;
        }
        is_all_inside &= distance_from(target, low) == 0.0 && distance_from(target, high) == 0.0;
    }
    !is_all_inside
}

/// One target may be a chance and another a number of rounds. So each miss is taken as a share of how
/// far that mean moves over the grid, and then they are added. Points with no mean come last.
fn nearest(points: &[Point], targets: &[Target]) -> Vec<Point> {
    let mut misses = vec![0.0; points.len()];
    for target in targets {
        let means = || points.iter().map(|point| mean_for(target, &point.report));
        let least = means().flatten().fold(f64::INFINITY, f64::min);
        let most = means().flatten().fold(f64::NEG_INFINITY, f64::max);
        let hardly_moves = most - least <= 1e-9 * most.abs().max(1.0);
        let scale = if hardly_moves {
            most.abs().max(1.0)
        } else {
            most - least
        };
        for (miss, mean) in misses.iter_mut().zip(means()) {
            *miss += mean.map_or(f64::INFINITY, |mean| distance_from(target, mean) / scale);
        }
    }

    let mut ranked: Vec<(f64, &Point)> = misses.into_iter().zip(points).collect();
    ranked.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    ranked
        .into_iter()
        .take(NEAREST)
        .map(|(_, point)| point.clone())
        .collect()
}
