//! Compares a report, or the error that came in its place, with the reference's odds.

use std::collections::BTreeMap;

use harm_dsl::{
    Error, Value,
    ir::{self, ABSENT, Type},
};
use harm_odds::{Measure, Report, Unsolved, internals::percent};

use super::{
    subject::{HORIZON, Subject},
    verdict::{Checked, Unmet, differs, near, same},
};
use crate::reference::{Chances, Odds};

/// The reference cannot tell a chance below this from none.
const SLIGHT: f64 = 1e-10;
/// Dividing by less than this would make too much of the reference's error.
const LEAST_GIVEN: f64 = 1e-3;
/// Below this, it does not know a chance to as many digits as an error gives.
const ROUGH: f64 = 1e-6;

pub(super) fn compare(
    subject: &Subject<'_>,
    found: Result<Report, Unsolved>,
    wanted: &Odds,
) -> Checked {
    let report = match found {
        Ok(report) => report,
        Err(Unsolved::Failed(error)) => return compare_error(&error, wanted),
        Err(_) => return Err(Unmet::TooLarge),
    };
    if report.remainder.is_some_and(|remainder| remainder > SLIGHT) {
        return Err(Unmet::TooLarge);
    }

    let fails = wanted.failures.values().sum();
    near("the chance of an error", 0.0, fails)?;
    let never_ends = report.never_ends.unwrap_or(0.0);
    near("the chance of no end", never_ends, wanted.never_ends)?;

    // If no play ends, the reference has no chances for any measure.
    let no_chances = Chances::new();
    let declarations = &subject.scenario.script().measures;
    for (index, (measure, declared)) in report.measures.iter().zip(declarations).enumerate() {
        let mut chances = wanted.measures.get(index).unwrap_or(&no_chances).clone();
        if declared.is_conditional() {
            chances.remove(&ABSENT);
            let given: f64 = chances.values().sum();
            near(
                "the chance of a `given`",
                measure.given.unwrap_or(f64::NAN),
                given,
            )?;
            if given < LEAST_GIVEN {
                continue;
            }
            for chance in chances.values_mut() {
                *chance /= given;
            }
        }
        let chances = &chances;
        compare_spread(measure, chances)?;
        let never_ends = if declared.is_conditional() {
            0.0
        } else {
            wanted.never_ends
        };
        compare_distribution(subject, measure, declared, chances, never_ends)?;
        compare_mean(&report, measure, declared, chances)?;
    }
    compare_rounds(&report.ended_by_round, &wanted.stopped_at)
}

/// Whether the error gives a chance that the reference could not tell from none.
pub(super) fn is_too_unlikely(error: &Error) -> bool {
    chance_told(&error.to_string()).is_some_and(|chance| chance < SLIGHT)
}

fn chance_told(message: &str) -> Option<f64> {
    let (_, rest) = message.split_once("its chance is ")?;
    let (figure, _) = rest.split_once('%')?;
    let percentage: f64 = figure.parse().ok()?;
    Some(percentage / 100.0)
}

/// The error must give the chance of one of the places at which the reference's play stops.
fn compare_error(error: &Error, wanted: &Odds) -> Checked {
    if is_too_unlikely(error) {
        return Err(Unmet::TooLarge);
    }

    let mut by_place: BTreeMap<_, f64> = BTreeMap::new();
    for (failure, chance) in &wanted.failures {
        *by_place.entry((failure.line, failure.span)).or_default() += chance;
    }
    let chances: Vec<f64> = by_place.into_values().collect();

    let message = error.to_string();
    if chances.iter().any(|chance| may_tell(&message, *chance)) {
        Ok(())
    } else {
        differs("the error", message, chances)
    }
}

/// Whether the message gives this chance, which may have been rounded either way.
fn may_tell(message: &str, chance: f64) -> bool {
    let is_told = |chance: f64| message.contains(&format!(" {}", percent(chance)));
    chance < ROUGH || is_told(chance - SLIGHT) || is_told(chance) || is_told(chance + SLIGHT)
}

fn compare_distribution(
    subject: &Subject<'_>,
    measure: &Measure,
    declared: &ir::Measure,
    chances: &Chances,
    never_ends: f64,
) -> Checked {
    let name = &measure.name;
    let mut chances = chances.clone();
    if let Some(beyond) = measure.beyond {
        let later: f64 = chances.split_off(&(HORIZON + 1)).values().sum();
        let what = format!("the chance of {name} beyond the horizon");
        near(&what, beyond, later + never_ends)?;
    }

    let found: BTreeMap<Value, f64> = measure.distribution.iter().cloned().collect();
    let mut wanted = BTreeMap::new();
    for (raw, chance) in chances {
        wanted.insert(subject.decode(declared.ty, raw), chance);
    }

    for value in found.keys().chain(wanted.keys()) {
        let chance_in = |chances: &BTreeMap<Value, f64>| chances.get(value).copied().unwrap_or(0.0);
        let what = format!("the chance that {name} = {value}");
        near(&what, chance_in(&found), chance_in(&wanted))?;
    }
    Ok(())
}

fn compare_mean(
    report: &Report,
    measure: &Measure,
    declared: &ir::Measure,
    chances: &Chances,
) -> Checked {
    let what = format!("the mean of {}", measure.name);
    let is_number = matches!(declared.ty, Type::Number | Type::Duration);
    let should_have_mean = declared.ty == Type::Flag || (is_number && report.never_ends.is_none());
    let has_mean = measure.mean.is_some();
    same(
        &format!("whether there is {what}"),
        has_mean,
        should_have_mean,
    )?;

    let ends: f64 = chances.values().sum();
    if let Some(mean) = measure.mean {
        near(&what, mean, weighted_sum(chances))
    } else if let Some(mean) = measure.mean_if_ends {
        // The chance of an end may be too slight for the reference to divide by.
        near(&what, mean * ends, weighted_sum(chances))
    } else if is_number {
        near(&format!("the chance of an end, with no {what}"), 0.0, ends)
    } else {
        Ok(())
    }
}

/// Where the chance at or below a value is all but exactly a percentile's, either side will do.
fn compare_spread(measure: &Measure, chances: &Chances) -> Checked {
    let Some(spread) = &measure.spread else {
        return Ok(());
    };
    for (percent, found) in &spread.percentiles {
        let share = f64::from(*percent) / 100.0;
        let below: f64 = chances
            .range(..found.unwrap_or(i64::MAX))
            .map(|(_, chance)| chance)
            .sum();
        let at = found.map_or(1.0, |value| chances.get(&value).copied().unwrap_or(0.0));
        if below > share + SLIGHT || below + at < share - SLIGHT {
            return differs(
                &format!("percentile {percent} of {}", measure.name),
                found,
                chances,
            );
        }
    }

    let Some(mean) = measure.mean else {
        return same("the standard deviation with no mean", spread.sd, None);
    };
    let squares = chances
        .iter()
        .map(|(value, chance)| (*value as f64 - mean).powi(2) * chance);
    let scale = 100.0 * mean.powi(2).max(1.0);
    let what = format!("the variance of {}", measure.name);
    near(
        &what,
        spread.sd.unwrap_or(f64::NAN).powi(2) / scale,
        squares.sum::<f64>() / scale,
    )
}

/// The report has the chance of stopping by each round, and the reference that of stopping in it.
fn compare_rounds(ended_by_round: &[f64], stopped_at: &Chances) -> Checked {
    for (round, found) in (0..).zip(ended_by_round) {
        let by_then = stopped_at.range(..=round).map(|(_, chance)| chance);
        let what = format!("the chance of stopping by round {round}");
        near(&what, *found, by_then.sum())?;
    }

    let untold_rounds = ended_by_round.len() as i64..HORIZON + 1;
    let later = stopped_at.range(untold_rounds).map(|(_, chance)| chance);
    let what = "the chance of stopping after the last round told";
    near(what, 0.0, later.sum())
}

/// The mean, with 0 for play that never ends.
pub(super) fn weighted_sum(chances: &Chances) -> f64 {
    chances
        .iter()
        .map(|(value, chance)| *value as f64 * chance)
        .sum()
}
