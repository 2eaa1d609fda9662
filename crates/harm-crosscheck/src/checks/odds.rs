//! Exact odds and their fractions, against the reference's walk of every roll.

use harm_dsl::ir::ABSENT;
use harm_engine::machine::Shortcuts;
use harm_odds::{internals::WithShortcuts, solve};

use super::{
    each_round,
    report::{self, weighted_sum},
    subject::Subject,
    verdict::{Checked, near},
};

pub(super) fn check(subject: &Subject<'_>, shortcuts: Shortcuts) -> Checked {
    let walked = subject.walked()?;
    let options = subject.solving().shortcuts(shortcuts);
    let found = solve(subject.scenario, &options);
    report::compare(subject, found.clone(), walked)?;
    found.map_or(Ok(()), |report| each_round::compare(subject, &report))
}

pub(super) fn check_fractions(subject: &Subject<'_>) -> Checked {
    let walked = subject.walked()?;
    let report = match solve(subject.scenario, &subject.solving().fractions(true)) {
        Ok(report) => report,
        unsolved => return report::compare(subject, unsolved, walked),
    };

    for (measure, chances) in report.measures.iter().zip(&walked.measures) {
        if let Some(fraction) = &measure.fraction
            && let Some(quotient) = quotient(fraction)
        {
            let what = format!("the fraction of {}", measure.name);
            let mut chances = chances.clone();
            chances.remove(&ABSENT);
            near(
                &what,
                quotient * measure.given.unwrap_or(1.0),
                weighted_sum(&chances),
            )?;
        }
    }
    Ok(())
}

/// A fraction with hundreds of digits has none in floating point.
fn quotient(fraction: &str) -> Option<f64> {
    let (numerator, denominator) = fraction.split_once('/')?;
    let numerator: f64 = numerator.parse().ok()?;
    let denominator: f64 = denominator.parse().ok()?;
    let quotient = numerator / denominator;
    quotient.is_normal().then_some(quotient)
}
