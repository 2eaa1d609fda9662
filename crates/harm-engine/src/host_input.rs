//! Checks on what a host hands in: its values and its handles.

use harm_dsl::{
    Error, Value,
    ir::{Program, Type, suggest},
};

/// The raw form of a host's value for the stat or parameter called `name`.
pub(crate) fn encode(program: &Program, name: &str, ty: Type, value: &Value) -> Result<i64, Error> {
    program
        .encode(ty, value)
        .ok_or_else(|| wrong_value(program, name, ty, value))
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
