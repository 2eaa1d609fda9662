//! Values as hosts see them.

use std::{fmt, time::Duration};

use serde::{Deserialize, Serialize};

use crate::{
    dice::Dice,
    duration::written_duration,
    text::steers,
    typed_values::{SECONDS, values_are_typed},
};

/// Something on a sheet, passed to an event, or given as an answer.
///
/// In JSON it is a number, a boolean, a string, an array or null. A duration is written as a string
/// such as `"1h30min"`, and dice as one such as `"1d8+3"`. Such a string is accepted wherever a
/// duration or dice are expected.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a whole number, true, false, text or a list of these"
)]
#[non_exhaustive]
pub enum Value {
    /// A whole number.
    Number(i64),
    /// True or false.
    Flag(bool),
    /// Free text, or the name of an option, of a list's entry or of a character.
    Text(String),
    /// Several options, or the faces of several dice.
    List(Vec<Value>),
    /// A length of clock time, in seconds.
    #[serde(skip)]
    Duration(i64),
    /// Dice that are not yet rolled.
    #[serde(skip)]
    Dice(Dice),
    /// The lack of a character. In JSON it is null.
    Nobody,
}

impl Value {
    /// The value as a scenario would spell it.
    pub fn literal(&self) -> String {
        match self {
            Self::Text(text) => quote(text),
            Self::List(items) => format!("[{}]", joined(items, Self::literal)),
            other => other.to_string(),
        }
    }
}

/// `items`, each as `spell` has it, with commas between.
pub(crate) fn joined(items: &[Value], spell: fn(&Value) -> String) -> String {
    let spelt: Vec<String> = items.iter().map(spell).collect();
    spelt.join(", ")
}

/// `text` in double quotes, with the escapes that a scenario needs to read it back.
fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '“' | '”' => quoted.extend(['\\', c]),
            c if steers(c) => quoted.extend(c.escape_unicode()),
            c => quoted.push(c),
        }
    }
    quoted + "\""
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Text(text) => f.write_str(text),
            Self::Duration(seconds) => f.write_str(&written_duration(*seconds)),
            Self::Dice(dice) => write!(f, "{dice}"),
            Self::Nobody => f.write_str("nobody"),
            Self::List(items) => write!(f, "[{}]", joined(items, Self::to_string)),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) => to.serialize_i64(*number),
            Self::Flag(flag) => to.serialize_bool(*flag),
            Self::List(items) => items.serialize(to),
            Self::Nobody => to.serialize_unit(),
            Self::Duration(seconds) if values_are_typed() => to.collect_map([(SECONDS, seconds)]),
            Self::Text(_) | Self::Duration(_) | Self::Dice(_) => to.collect_str(self),
        }
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Self {
        Self::Number(number.into())
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Dice> for Value {
    fn from(dice: Dice) -> Self {
        Self::Dice(dice)
    }
}

/// Keeps the whole seconds.
impl From<Duration> for Value {
    fn from(length: Duration) -> Self {
        Self::Duration(i64::try_from(length.as_secs()).unwrap_or(i64::MAX))
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
