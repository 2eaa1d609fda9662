//! How far one step of each setting, stat and count moves a measure.

mod dials;
mod starting_sheets;
mod steps;

use harm_engine::{Named, Value};
use harm_odds::{
    Method, Report, Solving, Unsolved,
    internals::{OnFailure, measure_with_a_mean, measuring_just, solve_many},
};
use serde::Serialize;

use crate::{Baseline, SweepError};
use dials::{Dial, Dials, Turn};

/// Means that are closer than this share differ only by rounding.
const ROUNDING: f64 = 1e-11;

/// What [`levers`] found. As JSON, it is what `harm levers --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Levers {
    /// The measure's name.
    pub measure: String,
    /// Its mean with nothing changed.
    pub mean: Option<f64>,
    /// The largest swing first.
    pub levers: Vec<Lever>,
    /// The settings and stats that have no next value, such as dice and text, or whose own value is not known before play.
    pub left_out: Vec<String>,
    /// The odds with nothing changed, of the measure and of any that best play aims at.
    #[serde(flatten)]
    pub report: Report,
}

/// One setting, stat or count, and what a step either way does.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Lever {
    /// As a sweep would name it.
    pub name: String,
    /// What it is, unless that is rolled, or differs among the characters.
    pub value: Option<Value>,
    /// The mean one step down. There is none past an end, or if `lower` says why not.
    pub down: Option<f64>,
    /// The mean one step up.
    pub up: Option<f64>,
    /// How far apart the greatest and the least are, of those two and the mean with nothing changed. Where a number
    /// has no mean, its mean among the plays that end stands in.
    pub swing: f64,
    /// More about the step down, unless that is past an end.
    pub lower: Option<Notch>,
    /// More about the step up.
    pub higher: Option<Notch>,
}

/// A lever, one step from where it stands.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Notch {
    /// What it is then, unless that is rolled, or differs among the characters.
    pub value: Option<Value>,
    /// How the mean was found, unless there was a `problem`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<Method>,
    /// The 95% interval of a sampled mean.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ci95: Option<[f64; 2]>,
    /// The chance that play never ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub never_ends: Option<f64>,
    /// If so, a number's mean among the plays that end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_if_ends: Option<f64>,
    /// Why the scenario cannot be played with that value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

/// Moves each setting, stat and count one step down and one step up, and finds the measure's mean each
/// time. With any `names`, only those are moved. They are written as for a [sweep](crate::Axis).
///
/// A step is 1 for a number, the next option, true for false, or one of its largest unit for a length
/// of time.
pub fn levers(
    baseline: &Baseline<'_>,
    measure: &str,
    names: &[&str],
    solving: &Solving,
) -> Result<Levers, SweepError> {
    let original = baseline.scenario();
    let position = measure_with_a_mean(original, measure).map_err(SweepError::of_question)?;
    let measure = original.script().measures[position].name.clone();
    let Dials { dials, left_out } = Dials::of(baseline, names).map_err(SweepError::of_question)?;

    // The first scenario is the one with nothing changed.
    let turns: Vec<(&Dial, &Turn)> = dials
        .iter()
        .flat_map(|dial| dial.turns().map(move |turn| (dial, turn)))
        .collect();
    let load = |number: usize| match number.checked_sub(1) {
        None => measuring_just(original, position, solving),
        Some(turn) => measuring_just(
            &baseline.variants.with(&turns[turn].1.variations)?,
            position,
            solving,
        ),
    };
    let mut outcomes = solve_many(turns.len() + 1, &load, solving, OnFailure::GoOn);
    let report = outcomes.remove(0).map_err(|reason| SweepError {
        values: Named::default(),
        reason,
        note: None,
    })?;

    let mut results = vec![];
    for ((dial, turn), outcome) in turns.into_iter().zip(outcomes) {
        results.push(Outcome::of(dial, turn, outcome, &measure)?);
    }
    let mean = report.measure(&measure).and_then(|own| own.mean);
    let middle = mean.or(report.measure(&measure).and_then(|own| own.mean_if_ends));
    let mut results = results.into_iter();
    let mut levers = vec![];
    for dial in dials {
        let down = dial.down.as_ref().and_then(|_| results.next());
        let up = dial.up.as_ref().and_then(|_| results.next());
        levers.push(Lever::new(dial, middle, down, up));
    }
    levers.sort_by(|a, b| b.swing.total_cmp(&a.swing));
    Ok(Levers {
        measure,
        mean,
        levers,
        left_out,
        report,
    })
}

/// What came of one turn of a dial.
struct Outcome {
    mean: Option<f64>,
    notch: Notch,
}

impl Outcome {
    /// A value that the scenario cannot be played with is as good as past an end.
    fn of(
        dial: &Dial,
        turn: &Turn,
        solved: Result<Report, Unsolved>,
        measure: &str,
    ) -> Result<Self, SweepError> {
        let (report, problem) = match solved {
            Ok(report) => (Some(report), None),
            Err(Unsolved::Failed(error)) => (None, Some(error.first_message())),
            Err(reason) => {
                return Err(SweepError {
                    values: turn
                        .value
                        .iter()
                        .map(|value| (dial.name.clone(), value.clone()))
                        .collect(),
                    reason,
                    note: Some(format!(
                        "That was with `{}` moved one step",
                        harm_engine::printable(&dial.name)
                    )),
                });
            }
        };
        let measure = report.as_ref().and_then(|report| report.measure(measure));
        Ok(Self {
            mean: measure.and_then(|own| own.mean),
            notch: Notch {
                value: turn.value.clone(),
                method: report.as_ref().map(|report| report.method),
                ci95: measure.and_then(|own| own.ci95),
                never_ends: report.as_ref().and_then(|report| report.never_ends),
                mean_if_ends: measure.and_then(|own| own.mean_if_ends),
                problem,
            },
        })
    }
}

impl Lever {
    fn new(
        dial: Dial,
        middle: Option<f64>,
        lower: Option<Outcome>,
        higher: Option<Outcome>,
    ) -> Self {
        let down = lower.as_ref().and_then(|outcome| outcome.mean);
        let up = higher.as_ref().and_then(|outcome| outcome.mean);
        let ends = [&lower, &higher].map(|outcome| {
            outcome
                .as_ref()
                .and_then(|own| own.mean.or(own.notch.mean_if_ends))
        });
        let means = ends.into_iter().chain([middle]).flatten();
        let least = means.clone().reduce(f64::min).unwrap_or(0.0);
        let most = means.reduce(f64::max).unwrap_or(0.0);
        let swing = most - least;
        Self {
            name: dial.name,
            value: dial.value,
            down,
            up,
            swing: if swing > ROUNDING * most.abs() {
                swing
            } else {
                0.0
            },
            lower: lower.map(|outcome| outcome.notch),
            higher: higher.map(|outcome| outcome.notch),
        }
    }
}
