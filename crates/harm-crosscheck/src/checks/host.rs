//! A host's calls. Untraced, an event runs code that is optimised and kept, which no scenario does.

use std::time::Duration;

use harm_engine::{
    Call, CharacterId, Error, EventOutline, Game, Kind, Outcome, Ruleset, Value, machine::Dice,
};

use super::{Checked, Unmet, ran_out_of_steps, same};

const ACTIONS: usize = 8;

enum Action {
    Event(Call),
    Wait(Duration),
}

pub(super) fn check(rules: &Ruleset, seed: u64) -> Checked {
    let wrong = |error: Error| Unmet::Differs(error.to_string());
    let mut untraced = Game::new(rules, seed);
    untraced.set_asking_choices(false);
    // A bound or a watching rule may meet an error on a new sheet, which `Play` compares.
    let Ok(who) = untraced.add_character("ana", &[]) else {
        return Ok(());
    };
    let mut traced = untraced.clone();
    traced.set_tracing(true);
    let events = rules.outline().events;
    let mut dice = Dice::new(seed);
    for _ in 0..ACTIONS {
        let action = match events.get(dice.below(events.len() as u64 + 1) as usize) {
            Some(event) => Action::Event(call(rules, event, &mut dice).map_err(wrong)?),
            None => Action::Wait(Duration::from_mins(30 * (1 + dice.below(4)))),
        };
        let told = perform(&mut traced, who, &action);
        // Tracing takes steps of its own, so it meets their limit first.
        if ran_out_of_steps(&told) {
            return Err(Unmet::TooLarge);
        }
        same(
            "the untraced outcome",
            perform(&mut untraced, who, &action),
            told,
        )?;
        same(
            "the untraced sheet",
            untraced.sheet(who).map_err(wrong)?,
            traced.sheet(who).map_err(wrong)?,
        )?;
    }
    Ok(())
}

fn call(rules: &Ruleset, event: &EventOutline, dice: &mut Dice) -> Result<Call, Error> {
    let mut call = Call::new(rules, &event.name)?;
    for parameter in &event.parameters {
        if !parameter.required && dice.below(2) == 0 {
            continue;
        }
        let value = match &parameter.kind {
            Kind::OneOf { options, .. } => options[dice.below(options.len() as u64) as usize]
                .as_str()
                .into(),
            Kind::Flag => Value::Flag(dice.below(2) == 0),
            _ => Value::Number(dice.below(4) as i64),
        };
        call = call.with(&parameter.name, value)?;
    }
    Ok(call)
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
