//! What a host might do next, drawn at random.

use std::time::Duration;

use harm_engine::{
    Call, CharacterId, Error, EventOutline, Game, Kind, Sheet, Value, machine::Generator,
};

/// One action in this many is an edit, and not an event or a wait.
const ACTIONS_TO_AN_EDIT: u64 = 4;
/// A wait lasts from one to this many half hours.
const MOST_HALF_HOURS: u64 = 4;
/// A number that is given is from 0 to this.
const HIGHEST_NUMBER: u64 = 3;
/// A character who is added has one of these names. That is an error if it is still in use.
const NEW_NAMES: [&str; 2] = ["bo", "eve"];
/// The grammar's name for the tracks that hold a character, on a character's sheet and the table's.
const HOLDERS: [&str; 2] = ["ward", "leader"];

pub(super) enum Action {
    Event(CharacterId, Call),
    Wait(Duration),
    Set(CharacterId, String, Value),
    SetShared(String, Value),
    Reset(CharacterId),
    Remove(CharacterId),
    Add(&'static str),
}

/// A wait is as likely as each event.
pub(super) fn random_action(
    game: &Game,
    events: &[EventOutline],
    dice: &mut Generator,
) -> Result<Action, Error> {
    if dice.below(ACTIONS_TO_AN_EDIT) == 0 {
        return random_edit(game, dice);
    }
    let index = dice.below(events.len() as u64 + 1) as usize;
    let Some(event) = events.get(index) else {
        let half_hours = 1 + dice.below(MOST_HALF_HOURS);
        return Ok(Action::Wait(Duration::from_mins(30 * half_hours)));
    };

    let mut call = Call::new(game.ruleset(), &event.name)?;
    for parameter in &event.parameters {
        let is_left_out = !parameter.required && flip_a_coin(dice);
        if is_left_out {
            continue;
        }
        // A character can be given by id or by name.
        call = if parameter.kind == Kind::Character && flip_a_coin(dice) {
            call.with_character(&parameter.name, someone(game, dice).0)?
        } else {
            call.with(&parameter.name, random_value(&parameter.kind, game, dice))?
        };
    }
    Ok(Action::Event(someone(game, dice).0, call))
}

/// The last character is never removed.
fn random_edit(game: &Game, dice: &mut Generator) -> Result<Action, Error> {
    let (who, _) = someone(game, dice);
    Ok(match (dice.below(6), game.shared()) {
        (0, _) => Action::Reset(who),
        (1, _) => Action::Add(one_of(&NEW_NAMES, dice)),
        (2, _) if game.characters().len() > 1 => Action::Remove(who),
        (3, Some(shared)) if !shared.fields.is_empty() => {
            let (name, value) = random_correction(&shared, game, dice);
            Action::SetShared(name, value)
        }
        _ => {
            let (name, value) = random_correction(&game.sheet(who)?, game, dice);
            Action::Set(who, name, value)
        }
    })
}

/// One of the sheet's fields, and a value for it, which may be out of its range.
fn random_correction(sheet: &Sheet, game: &Game, dice: &mut Generator) -> (String, Value) {
    let field = one_of(&sheet.fields, dice);
    let value = match field.value {
        _ if HOLDERS.contains(&field.name.as_str()) => random_character(game, dice),
        Value::Flag(flag) => Value::Flag(!flag),
        Value::Number(_) => random_number(dice),
        unchanged => unchanged,
    };
    (field.name, value)
}

fn random_value(kind: &Kind, game: &Game, dice: &mut Generator) -> Value {
    match kind {
        Kind::OneOf { options, .. } => one_of(options, dice).as_str().into(),
        Kind::Flag => Value::Flag(flip_a_coin(dice)),
        Kind::Character => random_character(game, dice),
        _ => random_number(dice),
    }
}

fn random_number(dice: &mut Generator) -> Value {
    Value::Number(dice.below(HIGHEST_NUMBER + 1) as i64)
}

/// Nobody is as likely as each character.
fn random_character(game: &Game, dice: &mut Generator) -> Value {
    let mut values: Vec<Value> = game.characters().map(|(_, name)| name.into()).collect();
    values.push(Value::Nobody);
    one_of(&values, dice)
}

fn someone<'g>(game: &'g Game, dice: &mut Generator) -> (CharacterId, &'g str) {
    one_of(&Vec::from_iter(game.characters()), dice)
}

fn one_of<T: Clone>(things: &[T], dice: &mut Generator) -> T {
    things[dice.below(things.len() as u64) as usize].clone()
}

fn flip_a_coin(dice: &mut Generator) -> bool {
    dice.below(2) == 0
}
