//! The shape of a save. Every later release must read format 1, so nothing here changes meaning, and
//! whatever is added can be left out.

use std::collections::BTreeMap;

use harm_dsl::Value;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::name_map::NameMap;
use crate::{options::PlayOptions, question::Answered};

/// The format that this release writes.
pub const FORMAT: u64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a save")]
pub struct Saved {
    #[serde(deserialize_with = "known_format")]
    pub format: u64,
    /// The game's name.
    pub ruleset: String,
    /// Those that were not left at their defaults.
    #[serde(default, skip_serializing_if = "NameMap::is_empty")]
    pub settings: NameMap<Value>,
    /// The host's own.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub notes: BTreeMap<String, String>,
    /// The generator's state in hexadecimal, since JavaScript would round numbers so large.
    pub dice: String,
    #[serde(rename = "manner")]
    pub options: PlayOptions,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sides: Vec<SavedSide>,
    pub characters: Vec<SavedCharacter>,
    /// The ids of those who have left, in order. The characters have the others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left: Vec<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shared: Option<SavedSheet>,
    pub rounds: i64,
    /// The latest event's results.
    #[serde(default, skip_serializing_if = "NameMap::is_empty")]
    pub last: NameMap<Value>,
    #[serde(default, skip_serializing_if = "NameMap::is_empty")]
    pub lets: NameMap<SavedLet>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiting: Option<SavedWaiting>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a character")]
pub struct SavedCharacter {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<String>,
    pub fields: NameMap<Value>,
    #[serde(default, skip_serializing_if = "NameMap::is_empty")]
    pub lists: NameMap<Vec<SavedEntry>>,
    #[serde(default, skip_serializing_if = "NameMap::is_empty")]
    pub timers: NameMap<String>,
    /// The sheet as it was made, less the fields that are the same now and the lists that were empty.
    /// Without it, the character was made with the stats that they have, and nothing else.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub made: Option<SavedSheet>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a sheet")]
pub struct SavedSheet {
    #[serde(default, skip_serializing_if = "NameMap::is_empty")]
    pub fields: NameMap<Value>,
    #[serde(default, skip_serializing_if = "NameMap::is_empty")]
    pub lists: NameMap<Vec<SavedEntry>>,
    /// The time left, as `"2h"` or `"3 scene"`, or `"spent"`. One that is not running is left out.
    #[serde(default, skip_serializing_if = "NameMap::is_empty")]
    pub timers: NameMap<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a side")]
pub struct SavedSide {
    pub name: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub gm: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an entry of a list")]
pub struct SavedEntry {
    pub fields: NameMap<Value>,
    #[serde(default, skip_serializing_if = "NameMap::is_empty")]
    pub timers: NameMap<String>,
}

/// No ruleset declares a `let`, so it carries its own type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a `let`")]
pub struct SavedLet {
    #[serde(rename = "type")]
    pub ty: SavedType,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SavedType {
    Number,
    Flag,
    Text,
    Duration,
    Time,
    Dice,
    Character,
    OneOf(Vec<String>),
    SeveralOf(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "what is waiting")]
pub struct SavedWaiting {
    /// The question's name. The rest of it is found again by replaying the action.
    pub question: String,
    pub action: SavedAction,
    pub answers: Vec<Answered>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    rename_all = "snake_case",
    deny_unknown_fields,
    expecting = "an event, a wait or lines"
)]
pub enum SavedAction {
    Event {
        who: String,
        name: String,
        arguments: NameMap<Value>,
    },
    /// Its length, as a timer's is written.
    Wait(String),
    Lines(String),
}

/// The message for a format that this release does not read.
pub fn unknown_format(format: u64) -> String {
    format!("this save is in format {format}, and this harm reads format {FORMAT}")
}

fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    let format = u64::deserialize(deserializer)?;
    if format == FORMAT {
        Ok(format)
    } else {
        Err(de::Error::custom(unknown_format(format)))
    }
}
