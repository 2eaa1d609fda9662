//! Solves the measures that roll dice of their own one at a time.
//!
//! The state at the end of play holds every measure, so ten measures that each roll a d20 would make
//! 20¹⁰ states. But a measure changes nothing, and a report gives each one's odds alone. So the
//! scenario is solved once for each measure that rolls, and the reports are joined.

use harm_dsl::{Scenario, ir::Summary};
use harm_engine::machine::Shortcut;

use super::deepen::solve_together;
use crate::{budget::Budget, options::Solving, report::Report, unsolved::Unsolved};

/// Each measure's exact mean and distribution.
pub fn solve(scenario: &Scenario, options: &Solving) -> Result<Report, Unsolved> {
    let mut budget = options.budget();
    let solved = solve_within(scenario, options, &mut budget);
    // What was cut short may have fallen back on a rougher answer, which nobody wants now.
    if budget.is_cancelled() {
        return Err(Unsolved::cancelled());
    }
    solved
}

fn solve_within(
    scenario: &Scenario,
    options: &Solving,
    budget: &mut Budget,
) -> Result<Report, Unsolved> {
    let later = later_rolling_measures(scenario);
    // Best play is found anew in each solving, and two that tie need not give the other measures the
    // same odds.
    let may_part = options.goal.is_none() && options.shortcuts.takes(Shortcut::MeasuresApart);
    if later.is_empty() || !may_part {
        return solve_together(scenario, options, budget);
    }

    match solve_apart(scenario, &later, options, budget) {
        // The chance that a measure stops play depends on those that are read before it.
        Err(Unsolved::Failed(error)) => match solve_together(scenario, options, budget) {
            Err(Unsolved::TooLarge(_)) => Err(Unsolved::Failed(error)),
            together => together,
        },
        apart => apart,
    }
}

/// The positions of the measures that roll, but for the first of them.
fn later_rolling_measures(scenario: &Scenario) -> Vec<usize> {
    let program = scenario.ruleset().program();
    let measures = scenario.script().measures.iter().enumerate();
    let rolling =
        measures.filter(|(_, measure)| Summary::of(&measure.value.node, program).has_chance);
    rolling.map(|(position, _)| position).skip(1).collect()
}

fn solve_apart(
    scenario: &Scenario,
    later: &[usize],
    options: &Solving,
    budget: &mut Budget,
) -> Result<Report, Unsolved> {
    let the_rest = scenario.measuring_only(|position| !later.contains(&position));
    let mut report = solve_together(&the_rest, options, budget)?;
    for &position in later {
        let alone = solve_together(
            &scenario.measuring_only(|own| own == position),
            options,
            budget,
        )?;
        report.measures.splice(position..position, alone.measures);
        report.remainder = [report.remainder, alone.remainder]
            .into_iter()
            .flatten()
            .reduce(f64::max);
    }
    Ok(report)
}
