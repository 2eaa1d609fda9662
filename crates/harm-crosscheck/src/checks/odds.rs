//! A report, against the reference's odds.

use std::collections::BTreeMap;

use harm_dsl::{
    Error, Scenario, Value,
    ir::{self, Type},
};
use harm_engine::machine::Shortcuts;
use harm_odds::{Measure, Report, Solving, Unsolved, percent, solve};

use super::{Checked, Unmet, decode, differs, near, same};
use crate::reference::Odds;

/// Enough for nearly every case, and little time lost on the rest.
const MEGABYTES: u64 = 2;
const HORIZON: i64 = 100;
/// The reference cannot tell a chance below this from none.
const SLIGHT: f64 = 1e-10;

pub(super) fn solving() -> Solving {
    Solving::new().memory_limit(MEGABYTES)
}

pub(super) fn check(scenario: &Scenario, walked: &Odds, shortcuts: Shortcuts) -> Checked {
    compare(
        scenario,
        solve(scenario, &solving().shortcuts(shortcuts)),
        walked,
    )
}

pub(super) fn check_fractions(scenario: &Scenario, walked: &Odds) -> Checked {
    let report = match solve(scenario, &solving().fractions(true)) {
        Ok(report) => report,
        unsolved => return compare(scenario, unsolved, walked),
    };
    for (measure, chances) in report.measures.iter().zip(&walked.measures) {
        let parts = measure
            .fraction
            .as_ref()
            .and_then(|fraction| fraction.split_once('/'));
        let quotient = parts
            .and_then(|(over, under)| Some(over.parse::<f64>().ok()? / under.parse::<f64>().ok()?));
        // A fraction with hundreds of digits has no quotient in floating point.
        if let Some(quotient) = quotient.filter(|quotient| quotient.is_normal()) {
            near(
                &format!("the fraction of {}", measure.name),
                quotient,
                weighted_sum(chances),
            )?;
        }
    }
    Ok(())
}

pub(super) fn compare(
    scenario: &Scenario,
    found: Result<Report, Unsolved>,
    wanted: &Odds,
) -> Checked {
    let report = match found {
        Ok(report) => report,
        Err(Unsolved::Failed(error)) => return compare_failure(&error, wanted),
        Err(_) => return Err(Unmet::TooLarge),
    };
    if report.remainder.is_some_and(|remainder| remainder > SLIGHT) {
        return Err(Unmet::TooLarge);
    }
    near(
        "the chance of an error",
        0.0,
        wanted.failures.values().sum(),
    )?;
    near(
        "the chance of no end",
        report.never_ends.unwrap_or(0.0),
        wanted.never_ends,
    )?;
    let nothing = BTreeMap::new();
    for (at, (measure, declared)) in report
        .measures
        .iter()
        .zip(&scenario.script().measures)
        .enumerate()
    {
        let chances = wanted.measures.get(at).unwrap_or(&nothing);
        compare_distribution(scenario, measure, declared, chances, wanted.never_ends)?;
        compare_mean(measure, declared, chances, report.never_ends.is_some())?;
    }
    for (round, chance) in (0..).zip(&report.ended_by_round) {
        let stopped = wanted
            .stopped_at
            .range(..=round)
            .map(|(_, chance)| chance)
            .sum();
        near(
            &format!("the chance of stopping by round {round}"),
            *chance,
            stopped,
        )?;
    }
    let later = wanted
        .stopped_at
        .range(report.ended_by_round.len() as i64..HORIZON + 1);
    near(
        "the chance of stopping after the last round told",
        0.0,
        later.map(|(_, chance)| chance).sum(),
    )
}

/// Whether the error gives a chance that the reference could not tell from none.
pub(super) fn is_too_unlikely(error: &Error) -> bool {
    let text = error.to_string();
    let told = text
        .split("its chance is ")
        .nth(1)
        .and_then(|rest| rest.split('%').next()?.parse::<f64>().ok());
    told.is_some_and(|percent| percent / 100.0 < SLIGHT)
}

/// The error must give the chance of one of the places at which the reference's play stops.
fn compare_failure(error: &Error, wanted: &Odds) -> Checked {
    let text = error.to_string();
    if is_too_unlikely(error) {
        return Err(Unmet::TooLarge);
    }
    let mut by_place: BTreeMap<_, f64> = BTreeMap::new();
    for (failure, chance) in &wanted.failures {
        *by_place.entry((failure.line, failure.span)).or_default() += chance;
    }
    let is_told = |chance: f64| {
        let either_way = [chance - SLIGHT, chance, chance + SLIGHT];
        chance < 1e-6
            || either_way
                .iter()
                .any(|chance| text.contains(&format!(" {}", percent(*chance))))
    };
    if by_place.values().copied().any(is_told) {
        Ok(())
    } else {
        differs(
            "the error",
            text,
            by_place.into_values().collect::<Vec<_>>(),
        )
    }
}

fn compare_distribution(
    scenario: &Scenario,
    measure: &Measure,
    declared: &ir::Measure,
    chances: &BTreeMap<i64, f64>,
    never_ends: f64,
) -> Checked {
    let name = &measure.name;
    let mut chances = chances.clone();
    if let Some(beyond) = measure.beyond {
        let later: f64 = chances.split_off(&(HORIZON + 1)).values().sum();
        near(
            &format!("the chance of {name} beyond the horizon"),
            beyond,
            later + never_ends,
        )?;
    }
    let found: BTreeMap<Value, f64> = measure.distribution.iter().cloned().collect();
    let wanted: BTreeMap<Value, f64> = chances
        .into_iter()
        .map(|(raw, chance)| (decode(scenario, declared.ty, raw), chance))
        .collect();
    for value in found.keys().chain(wanted.keys()) {
        let chance_in = |chances: &BTreeMap<Value, f64>| chances.get(value).copied().unwrap_or(0.0);
        near(
            &format!("the chance that {name} = {value}"),
            chance_in(&found),
            chance_in(&wanted),
        )?;
    }
    Ok(())
}

fn compare_mean(
    measure: &Measure,
    declared: &ir::Measure,
    chances: &BTreeMap<i64, f64>,
    may_not_end: bool,
) -> Checked {
    let what = format!("the mean of {}", measure.name);
    let is_number = matches!(declared.ty, Type::Number | Type::Duration);
    let has_mean = declared.ty == Type::Flag || is_number && !may_not_end;
    same(
        &format!("whether there is {what}"),
        measure.mean.is_some(),
        has_mean,
    )?;
    // Both are weighted by the chance of an end, which may be too slight for the reference to divide by.
    let ends: f64 = chances.values().sum();
    match measure
        .mean
        .or(measure.mean_if_ends.map(|mean| mean * ends))
    {
        Some(mean) => near(&what, mean, weighted_sum(chances)),
        None if is_number => near(&format!("the chance of an end, with no {what}"), 0.0, ends),
        None => Ok(()),
    }
}

fn weighted_sum(chances: &BTreeMap<i64, f64>) -> f64 {
    chances
        .iter()
        .map(|(value, chance)| *value as f64 * chance)
        .sum()
}
