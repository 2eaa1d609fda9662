//! A passing scenario for a new house rule. It is found by playing the base's events.

use harm_engine::{
    Call, EventOutline, Fact, Game, Kind, Outcome, Ruleset, Step, Value, internals::spelt,
    printable, transcript,
};

/// Any seed would do, since the lines that are written answer every roll.
const SEED: u64 = 1;
/// Given for a number, if its range allows. One point of harm is often stopped by armour.
const EXAMPLE_NUMBER: i64 = 2;
const ADVICE: &str = "# This is what the base does. Change it as your rules change.";

/// Lines that play the first event that changes a new sheet, and expect that change.
pub(super) fn lines(base: &Ruleset) -> String {
    for event in &base.outline().events {
        if let Some(lines) = lines_for(base, event) {
            return lines;
        }
    }
    "character\n".into()
}

fn lines_for(base: &Ruleset, event: &EventOutline) -> Option<String> {
    let call = example_call(base, event)?;
    let mut game = Game::new(base, SEED);
    game.set_tracing(true);
    game.set_asking_choices(false);

    // A character whose start is rolled would not be the same one under `harm test`, so its
    // making is written out too.
    let making = steps_if_done(game.play("character").ok()?)?;
    let who = game.character("").ok()?;
    let happening = steps_if_done(game.apply(who, &call).ok()?)?;

    let changed = happening.iter().find_map(changed_expression)?;
    let value = game.value(who, &changed).ok()?.literal();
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

/// An expression whose value this step changes.
fn changed_expression(step: &Step) -> Option<String> {
    match &step.fact {
        Fact::Change { name, .. } => Some(name.clone()),
        Fact::Added { list, .. } => Some(format!("count({})", spelt(list))),
        _ => None,
    }
}
