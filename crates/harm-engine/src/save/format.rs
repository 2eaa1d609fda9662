//! The shape of a save. Every later release must read format 1, so nothing here changes meaning.

use std::{collections::BTreeMap, fmt, marker::PhantomData};

use harm_dsl::{Value, ir::fold};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{game::Manner, question::Answered};

pub const FORMAT: u64 = 1;

/// What a timer says once its `once` window has opened.
pub const SPENT: &str = "spent";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a save")]
pub struct Saved {
    #[serde(deserialize_with = "known_format")]
    pub format: u64,
    pub ruleset: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub notes: BTreeMap<String, String>,
    /// The generator's state in hexadecimal, since JavaScript would round numbers so large.
    pub dice: String,
    pub manner: Manner,
    pub characters: Vec<SavedCharacter>,
    pub rounds: i64,
    #[serde(default, skip_serializing_if = "Names::is_empty")]
    pub last: Names<Value>,
    #[serde(default, skip_serializing_if = "Names::is_empty")]
    pub lets: Names<SavedLet>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiting: Option<SavedWaiting>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a character")]
pub struct SavedCharacter {
    pub name: String,
    pub fields: Names<Value>,
    #[serde(default, skip_serializing_if = "Names::is_empty")]
    pub lists: Names<Vec<SavedEntry>>,
    /// The time left, as `"2h"` or `"3 scene"`, or [`SPENT`]. A timer that is not running is left out.
    #[serde(default, skip_serializing_if = "Names::is_empty")]
    pub timers: Names<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an entry of a list")]
pub struct SavedEntry {
    pub fields: Names<Value>,
    #[serde(default, skip_serializing_if = "Names::is_empty")]
    pub timers: Names<String>,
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
    OneOf(Vec<String>),
    SeveralOf(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "what is waiting")]
pub struct SavedWaiting {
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
        arguments: Names<Value>,
    },
    /// As a timer is written.
    Wait(String),
    Lines(String),
}

pub fn unknown(format: u64) -> String {
    format!("this save is in format {format}, and this harm reads format {FORMAT}")
}

fn known_format<'de, D: Deserializer<'de>>(from: D) -> Result<u64, D::Error> {
    let format = u64::deserialize(from)?;
    if format == FORMAT {
        Ok(format)
    } else {
        Err(de::Error::custom(unknown(format)))
    }
}

/// A map that keeps its order, and in which a repeated name is an error.
#[derive(Clone, Debug, PartialEq)]
pub struct Names<T>(pub Vec<(String, T)>);

impl<T> Names<T> {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T> Default for Names<T> {
    fn default() -> Self {
        Self(vec![])
    }
}

impl<T> FromIterator<(String, T)> for Names<T> {
    fn from_iter<I: IntoIterator<Item = (String, T)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl<T: Serialize> Serialize for Names<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Names<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(NamesVisitor(PhantomData))
    }
}

struct NamesVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for NamesVisitor<T> {
    type Value = Names<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("names with their values, in curly brackets")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Names<T>, A::Error> {
        let (mut pairs, mut seen) = (vec![], FxHashSet::default());
        while let Some(name) = map.next_key::<String>()? {
            if !seen.insert(fold(&name)) {
                return Err(de::Error::custom(format!("`{name}` is given twice")));
            }
            pairs.push((name, map.next_value()?));
        }
        Ok(Names(pairs))
    }
}
