//! Seeded play and sampling, against the reference with the same dice.

use harm_dsl::{Scenario, Value, ir::StopKind};
use harm_engine::{
    Playthrough,
    machine::{Dice, Shortcut, Shortcuts},
};
use harm_odds::{Sampling, sample};

use super::{Checked, Unmet, decode, differs, odds, ran_out_of_steps, same};
use crate::reference::{self, Ending, Halt, Odds, Steps};

const TRIALS: u64 = 12;

pub(super) fn check(scenario: &Scenario, steps: &Steps<'_>, seed: u64) -> Checked {
    let Some(ending) = reference::play(steps, Dice::new(seed)).transpose() else {
        return Err(Unmet::TooLarge);
    };
    let traced = Playthrough::new(scenario, seed);
    if traced.error.as_ref().is_some_and(ran_out_of_steps) {
        return Err(Unmet::TooLarge);
    }
    let untraced = Playthrough::untraced(scenario, seed);
    let error_of = |played: &Playthrough| played.error.as_ref().map(ToString::to_string);
    same("the untraced error", error_of(&untraced), error_of(&traced))?;
    same(
        "the untraced sheets",
        &untraced.characters,
        &traced.characters,
    )?;
    same(
        "the untraced measures",
        &untraced.measures,
        &traced.measures,
    )?;
    match (ending, &traced.error) {
        (Ok(Ending { world, .. }), None) => {
            let program = steps.program;
            for (sheet, wanted) in traced.characters.iter().zip(&world.sheets) {
                for ((field, (declared, _)), raw) in sheet
                    .fields
                    .iter()
                    .zip(program.field_members())
                    .zip(&wanted.slots)
                {
                    same(
                        &field.name,
                        &field.value,
                        &decode(scenario, declared.ty, *raw),
                    )?;
                }
                for (list, rows) in sheet.lists.iter().zip(&wanted.lists) {
                    same(
                        &format!("the length of {}", list.name),
                        list.entries.len(),
                        rows.len(),
                    )?;
                }
            }
            let found: Vec<Value> = traced
                .measures
                .iter()
                .map(|(_, value)| value.clone())
                .collect();
            let measured = scenario.script().measures.iter().zip(world.measured);
            same(
                "the measures",
                found,
                measured
                    .map(|(own, raw)| decode(scenario, own.ty, raw))
                    .collect(),
            )
        }
        (Err(Halt::Failed(failure)), Some(error)) => same(
            "whether a check failed",
            error.is_failed_check(),
            failure.kind == StopKind::Failure,
        ),
        (ending, error) => differs("the error", error, ending.map(drop)),
    }
}

pub(super) fn check_sample(
    scenario: &Scenario,
    steps: &Steps<'_>,
    seed: u64,
    may_not_end: &dyn Fn() -> bool,
) -> Checked {
    let tally = tally(steps, seed, may_not_end)?;
    // A sample cannot see that play never ends if its state holds a count of the rounds, and then it says so.
    // With no shortcuts, the state always does.
    let ends = tally.never_ends == 0.0;
    for shortcuts in [Shortcuts::ALL, Shortcuts::ALL.without(Shortcut::Fusing)]
        .into_iter()
        .chain(ends.then_some(Shortcuts::NONE))
    {
        let sampled = sample(
            scenario,
            &Sampling::new()
                .trials(TRIALS)
                .seed(seed)
                .shortcuts(shortcuts),
        );
        if sampled.as_ref().is_err_and(ran_out_of_steps) {
            return Err(Unmet::TooLarge);
        }
        odds::compare(scenario, sampled, &tally)?;
    }
    Ok(())
}

/// The reference's plays, each with the dice that a sample gives that trial.
fn tally(steps: &Steps<'_>, seed: u64, may_not_end: &dyn Fn() -> bool) -> Checked<Odds> {
    let share = 1.0 / TRIALS as f64;
    let first = Dice::new(seed).below(u64::MAX);
    let mut odds = Odds::default();
    for trial in 0..TRIALS {
        match reference::play(steps, Dice::new(first.wrapping_add(trial))) {
            Ok(Some(ending)) => odds.add(&ending.world.measured, ending.stopped_at, share),
            Ok(None) if may_not_end() => odds.never_ends += share,
            Ok(None) => return Err(Unmet::TooLarge),
            Err(Halt::Failed(failure)) => *odds.failures.entry(failure).or_default() += share,
            Err(halt) => return differs("the reference's play", halt, "an end"),
        }
    }
    Ok(odds)
}
