//! Best play, for the least mean of each generated scenario's first measure.

use harm_dsl::Scenario;
use harm_engine::machine::Shortcuts;
use harm_odds::{Gm, Report, Solving, Unsolved, internals::WithShortcuts, solve};

use super::{
    report::is_too_unlikely,
    subject::Subject,
    verdict::{Checked, Unmet, differs, near},
};
use crate::reference;

/// The grammar's name for that measure.
const GOAL: &str = "goal";
/// Each case is tried with one of these, by its seed.
const GMS: [Gm; 3] = [Gm::First, Gm::Kind, Gm::Harsh];

pub(super) fn check(subject: &Subject<'_>) -> Checked {
    let questions = &subject.steps.program.questions;
    let has_a_choice = questions.iter().any(|question| question.owner.is_some());
    if !has_a_choice {
        return Ok(());
    }

    let gm = GMS[subject.seed as usize % GMS.len()];
    if subject.steps.may_never_end {
        check_against_first_options(subject, gm)
    } else {
        check_against_whole_tree(subject, gm)
    }
}

fn check_against_whole_tree(subject: &Subject<'_>, gm: Gm) -> Checked {
    let wanted = match reference::best_mean(&subject.steps, gm) {
        Ok(Some(mean)) => mean,
        Ok(None) => return Ok(()),
        Err(reason) => return Err(Unmet::from(&reason)),
    };

    for shortcuts in [Shortcuts::ALL, Shortcuts::NONE] {
        let options = best_play(subject, gm).shortcuts(shortcuts);
        let Some(report) = solved(subject.scenario, &options)? else {
            return differs("best play", "an error", wanted);
        };
        let found = mean(&report).unwrap_or(f64::NAN);
        near("best play's mean", found, wanted)?;
        if gm != Gm::Harsh
            && let Some(by_advice) = report.mean_by_advice
        {
            near(
                "how much better advice is than best play",
                by_advice.min(found),
                found,
            )?;
        }
    }
    Ok(())
}

/// Where the tree has no end, best play must at least do as well as always taking the first option.
fn check_against_first_options(subject: &Subject<'_>, gm: Gm) -> Checked {
    let scenario = subject.scenario;
    if gm == Gm::Harsh {
        // A harsh GM may make things worse than that, so this shows only that solving finishes.
        solved(scenario, &best_play(subject, gm))?;
        return Ok(());
    }

    let Some(first) = solved(scenario, &subject.solving())? else {
        return Ok(());
    };
    let Some(best) = solved(scenario, &best_play(subject, gm))? else {
        // It would rather meet an error than go on for ever.
        if first.never_ends.is_some() {
            return Ok(());
        }
        return differs("best play", "an error", first);
    };

    let best_risk = best.never_ends.unwrap_or(0.0);
    let first_risk = first.never_ends.unwrap_or(0.0);
    at_most("best play's chance of no end", best_risk, first_risk)?;

    if first.never_ends.is_none()
        && let Some(best_mean) = mean(&best)
        && let Some(first_mean) = mean(&first)
    {
        at_most("best play's mean", best_mean, first_mean)?;
    }
    Ok(())
}

fn best_play(subject: &Subject<'_>, gm: Gm) -> Solving {
    subject.solving().minimize(GOAL).gm(gm)
}

/// `None` if play meets an error.
fn solved(scenario: &Scenario, options: &Solving) -> Checked<Option<Report>> {
    match solve(scenario, options) {
        Ok(report) => Ok(Some(report)),
        Err(Unsolved::Failed(error)) if !is_too_unlikely(&error) => Ok(None),
        Err(_) => Err(Unmet::TooLarge),
    }
}

fn mean(report: &Report) -> Option<f64> {
    report.measure(GOAL)?.mean
}

fn at_most(what: &str, found: f64, most: f64) -> Checked {
    near(what, found, found.min(most))
}
