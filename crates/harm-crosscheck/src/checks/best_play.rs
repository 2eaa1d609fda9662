//! Best play for the least mean of the measure `goal`.

use harm_dsl::Scenario;
use harm_engine::machine::Shortcuts;
use harm_odds::{Gm, Report, Solving, Unsolved, solve};

use super::{
    Checked, Unmet, differs, near,
    odds::{is_too_unlikely, solving},
};
use crate::reference::{self, Steps};

pub(super) fn check(scenario: &Scenario, steps: &Steps<'_>, seed: u64) -> Checked {
    if steps
        .program
        .questions
        .iter()
        .all(|question| question.owner.is_none())
    {
        return Ok(());
    }
    let gm = [Gm::First, Gm::Kind, Gm::Harsh][seed as usize % 3];
    let best = solving().minimize("goal").gm(gm);
    if steps.may_never_end {
        check_with_no_count(scenario, &best, gm)
    } else {
        check_whole_tree(scenario, steps, &best, gm)
    }
}

fn check_whole_tree(scenario: &Scenario, steps: &Steps<'_>, best: &Solving, gm: Gm) -> Checked {
    let Some(wanted) = reference::best_mean(steps, gm).as_ref()?.to_owned() else {
        return Ok(());
    };
    for shortcuts in [Shortcuts::ALL, Shortcuts::NONE] {
        let Some(report) = solved(scenario, &best.clone().shortcuts(shortcuts))? else {
            return differs("best play", "an error", wanted);
        };
        near(
            "best play's mean",
            mean(&report).unwrap_or(f64::NAN),
            wanted,
        )?;
    }
    Ok(())
}

/// Where the tree has no end, best play must at least do as well as always taking the first option.
fn check_with_no_count(scenario: &Scenario, best: &Solving, gm: Gm) -> Checked {
    if gm == Gm::Harsh {
        return solved(scenario, best).map(drop);
    }
    let Some(first) = solved(scenario, &solving())? else {
        return Ok(());
    };
    let Some(best) = solved(scenario, best)? else {
        // It would rather meet an error than go on for ever.
        return if first.never_ends.is_some() {
            Ok(())
        } else {
            differs("best play", "an error", first)
        };
    };
    let risk = |report: &Report| report.never_ends.unwrap_or(0.0);
    near(
        "best play's chance of no end",
        risk(&best),
        risk(&best).min(risk(&first)),
    )?;
    match (mean(&best), mean(&first)) {
        (Some(best), Some(own)) if first.never_ends.is_none() => {
            near("best play's mean", best, best.min(own))
        }
        _ => Ok(()),
    }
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
    report.measure("goal")?.mean
}
