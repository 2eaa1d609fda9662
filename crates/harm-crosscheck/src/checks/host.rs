//! A host's calls, traced and untraced.
//!
//! An untraced event runs code that is optimised and then kept for the next call. No scenario does
//! that, so it has a check of its own.

use std::time::Duration;

use harm_engine::{
    Call, CharacterId, Error, EventOutline, Game, Kind, Outcome, Ruleset, Value, machine::Generator,
};

use super::{
    subject::Subject,
    verdict::{Checked, Unmet, ran_out_of_steps, same},
};

/// How many actions each case is given.
const ACTIONS: usize = 8;
/// A wait lasts from one to this many half hours.
const MOST_HALF_HOURS: u64 = 4;
/// An argument that is a number is from 0 to this.
const HIGHEST_NUMBER: u64 = 3;

enum Action {
    Event(Call),
    Wait(Duration),
}

pub(super) fn check(subject: &Subject<'_>) -> Checked {
    let rules = subject.scenario.ruleset();
    let mut untraced = Game::new(rules, subject.seed);
    untraced.set_asking_choices(false);
    // A bound or a watching rule may meet an error on a new sheet, which `Play` compares.
    let Ok(who) = untraced.add_character("ana", &[]) else {
        return Ok(());
    };
    let mut traced = untraced.clone();
    traced.set_tracing(true);

    let events = rules.outline().events;
    let mut dice = Generator::new(subject.seed);
    for _ in 0..ACTIONS {
        let action = random_action(rules, &events, &mut dice)?;
        let wanted = perform(&mut traced, who, &action);
        // Tracing takes steps of its own, so it meets their limit first.
        if ran_out_of_steps(&wanted) {
            return Err(Unmet::TooLarge);
        }
        let found = perform(&mut untraced, who, &action);
        same("the untraced outcome", found, wanted)?;
        same(
            "the untraced sheet",
            untraced.sheet(who)?,
            traced.sheet(who)?,
        )?;
    }
    Ok(())
}

/// A wait is as likely as each event.
fn random_action(
    rules: &Ruleset,
    events: &[EventOutline],
    dice: &mut Generator,
) -> Result<Action, Error> {
    let index = dice.below(events.len() as u64 + 1) as usize;
    let Some(event) = events.get(index) else {
        let half_hours = 1 + dice.below(MOST_HALF_HOURS);
        return Ok(Action::Wait(Duration::from_mins(30 * half_hours)));
    };

    let mut call = Call::new(rules, &event.name)?;
    for parameter in &event.parameters {
        let is_left_out = !parameter.required && flip_a_coin(dice);
        if !is_left_out {
            call = call.with(&parameter.name, random_value(&parameter.kind, dice))?;
        }
    }
    Ok(Action::Event(call))
}

fn random_value(kind: &Kind, dice: &mut Generator) -> Value {
    match kind {
        Kind::OneOf { options, .. } => {
            let index = dice.below(options.len() as u64) as usize;
            options[index].as_str().into()
        }
        Kind::Flag => Value::Flag(flip_a_coin(dice)),
        _ => Value::Number(dice.below(HIGHEST_NUMBER + 1) as i64),
    }
}

fn flip_a_coin(dice: &mut Generator) -> bool {
    dice.below(2) == 0
}

/// How it came out, in words.
fn perform(game: &mut Game, who: CharacterId, action: &Action) -> String {
    let outcome = match action {
        Action::Event(call) => game.apply(who, call),
        Action::Wait(length) => game.wait(*length),
    };
    match outcome {
        Ok(Outcome::Done(report)) => format!("done, with {:?}", report.results()),
        Ok(Outcome::Refused(reason)) => format!("refused: {reason}"),
        Ok(Outcome::Asked(question)) => format!("asked {}", question.name),
        Err(error) => format!("an error: {error}"),
    }
}
