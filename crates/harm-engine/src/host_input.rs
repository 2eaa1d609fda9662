//! Checks on what a host hands in: its values and its handles.

use harm_dsl::{
    Error, Value,
    ir::{CastId, Program, Roster, Type, suggest},
};

/// The raw form of a host's value for the stat or parameter called `name`.
pub(crate) fn encode(program: &Program, name: &str, ty: Type, value: &Value) -> Result<i64, Error> {
    program
        .encode(ty, value)
        .ok_or_else(|| wrong_value(program, name, ty, value))
}

/// As [`encode`], where a character can be given by name.
pub(crate) fn encode_among(
    program: &Program,
    roster: &Roster,
    name: &str,
    ty: Type,
    value: &Value,
) -> Result<i64, Error> {
    match (ty, value) {
        (Type::Character, Value::Text(who)) => Ok(character_named(roster, who)?.raw()),
        _ => encode(program, name, ty, value),
    }
}

pub(crate) fn character_named(roster: &Roster, name: &str) -> Result<CastId, Error> {
    roster.character(name).ok_or_else(|| {
        if !name.is_empty() && roster.has_lost(name) {
            return Error::plain(format!("`{name}` has left the game"), None);
        }
        Error::plain(
            format!("no character is called `{name}`"),
            Some(suggest(name, roster.names())),
        )
    })
}

#[inline]
pub(crate) fn check_present(roster: &Roster, who: CastId) -> Result<(), Error> {
    if roster.has(who) {
        Ok(())
    } else {
        Err(not_present(roster, who))
    }
}

#[cold]
fn not_present(roster: &Roster, who: CastId) -> Error {
    if who >= roster.next_id() {
        return foreign_handle("character");
    }
    let message = match roster.name(who) {
        "" => "this character has left the game".into(),
        name => format!("`{name}` has left the game"),
    };
    Error::plain(
        message,
        Some("a character's id is never used again, even for the same name".into()),
    )
}

#[cold]
fn wrong_value(program: &Program, name: &str, ty: Type, value: &Value) -> Error {
    let help = match (ty, value) {
        (Type::Option(set), Value::Text(text)) => suggest(text, program.sets[set].names()),
        _ => format!("give {}", program.describe(ty)),
    };
    let message = format!("`{name}` cannot be {}", value.literal());
    Error::plain(message, Some(help))
}

/// The error for a handle that belongs elsewhere. `noun` is what the message calls it.
#[cold]
pub(crate) fn foreign_handle(noun: &str) -> Error {
    Error::plain(
        format!("this {noun} was made for another ruleset, game or event"),
        Some("make it from the one that it is used with".into()),
    )
}
