//! A passing scenario for a new house rule. It is found by playing the base's events.

use std::ops::RangeInclusive;

use harm_engine::{
    Call, EventOutline, Fact, Game, Kind, Outcome, Parameter, Ruleset, Step, Value,
    internals::spelt, printable, transcript,
};

/// The lines that are written answer every roll, so any seed would do. But an attack may miss.
const SEEDS: RangeInclusive<u64> = 1..=20;
/// For an event between two characters.
const DOER: &str = "ana";
const OTHER: &str = "bo";
/// Given for a number, if its range allows. One point of harm is often stopped by armour.
const EXAMPLE_NUMBER: i64 = 2;
const ADVICE: &str = "# This is what the base does. Change it as your rules change.";

/// Lines that play the first event that changes a new sheet, and expect that change.
pub(super) fn lines(base: &Ruleset) -> String {
    let events = base.outline().events;
    for seed in SEEDS {
        for event in &events {
            if let Some(lines) = lines_for(base, event, seed) {
                return lines;
            }
        }
    }
    "character\n".into()
}

fn lines_for(base: &Ruleset, event: &EventOutline, seed: u64) -> Option<String> {
    let call = example_call(base, event)?;
    let mut game = Game::new(base, seed);
    game.set_tracing(true);
    game.set_asking_choices(false);

    // A character whose start is rolled would not be the same one under `harm test`, so its
    // making is written out too.
    let needs_another =
        |parameter: &Parameter| parameter.required && parameter.kind == Kind::Character;
    let cast = if event.parameters.iter().any(needs_another) {
        format!("character {DOER}; character {OTHER}")
    } else {
        "character".into()
    };
    let making = steps_if_done(game.play(&cast).ok()?)?;
    let (who, _) = game.characters().next()?;
    let happening = steps_if_done(game.apply(who, &call).ok()?)?;

    let changed = happening.iter().find_map(changed_expression)?;
    let value = value_after(&mut game, &changed)?;
    let played = transcript(&[making, happening].concat()).join("\n");
    let changed = printable(&changed);
    Some(format!(
        "{played}\n\n{ADVICE}\nexpect {changed} == {value}\n"
    ))
}

/// The event, with a value for each parameter that needs one.
fn example_call(base: &Ruleset, event: &EventOutline) -> Option<Call> {
    let mut call = Call::new(base, &event.name).ok()?;
    for parameter in &event.parameters {
        if parameter.required {
            let value = example_value(&parameter.kind)?;
            call = call.with(&parameter.name, value).ok()?;
        }
    }
    Some(call)
}

fn example_value(kind: &Kind) -> Option<Value> {
    let value = match kind {
        Kind::Number { min, max, .. } => {
            let at_least_min = EXAMPLE_NUMBER.max(min.unwrap_or(i64::MIN));
            Value::Number(at_least_min.min(max.unwrap_or(i64::MAX)))
        }
        Kind::Flag => true.into(),
        Kind::Duration | Kind::Time => "1h".into(),
        Kind::Character => OTHER.into(),
        Kind::Dice => "1d6".into(),
        Kind::OneOf { options, .. } | Kind::SeveralOf { options, .. } => {
            options.first()?.as_str().into()
        }
        _ => "Example".into(),
    };
    Some(value)
}

fn steps_if_done(outcome: Outcome) -> Option<Vec<Step>> {
    match outcome {
        Outcome::Done(report) => Some(report.trace().into()),
        Outcome::Refused(_) | Outcome::Asked(_) => None,
    }
}

/// What an expression comes to, as a scenario would write it. The trace of a `let` has that form.
fn value_after(game: &mut Game, changed: &str) -> Option<String> {
    let steps = steps_if_done(game.play(&format!("let outcome = {changed}")).ok()?)?;
    let (_, value) = steps.last()?.text.split_once(" = ")?;
    Some(value.into())
}

/// An expression whose value this step changes.
fn changed_expression(step: &Step) -> Option<String> {
    let whose = step
        .who
        .as_ref()
        .map(|who| format!("{who}."))
        .unwrap_or_default();
    match &step.fact {
        Fact::Change { name, .. } => Some(format!("{whose}{name}")),
        Fact::Added { list, .. } => Some(format!("count({whose}{})", spelt(list))),
        _ => None,
    }
}
