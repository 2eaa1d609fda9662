//! The shape of a ruleset's file, stated once, as types that serde fills from the RON tree.
//!
//! A declaration is read here on its own. What its names mean is for `resolve` to say, so nothing
//! in this module looks at any other declaration.
//!
//! A new kind of declaration is a new variant, and a new field is a new field. Unknown and missing
//! fields, wrong kinds and "did you mean" then follow from the types. [`markers`] explains the
//! names in angle brackets that some fields and variants are given.

mod actions;
mod armour;
mod code;
mod containers;
mod deserializer;
mod markers;
mod mistakes;
mod reactions;
mod rulings;
mod sheet;
mod specs;
mod tables;
mod words;

pub(crate) use actions::{
    Choice, ChoiceOption, Event, Guards, Move, MoveRoll, OutOfPlay, Procedure, Total, Value,
};
pub(crate) use armour::{Armour, Effect, Rounding};
pub(crate) use code::{Code, Formula, Parsed, Steps, StepsPart, Things};
pub(crate) use containers::{At, Described, Entry, Many, Named, Section};
pub(crate) use reactions::{Aim, Length, Reaction, Rule, Trigger, Watch, Window};
pub(crate) use rulings::{Ruling, RulingPlace, rulings};
pub(crate) use sheet::{Becomes, Case, Counts, Field, Ladder, List, OnSheet, WhenFull};
pub(crate) use specs::{Column, Options, Parameter, Spec, TypeName};
pub(crate) use tables::{Cells, Columns, Row, RowEntry, Rows, Setting, Table};
pub(crate) use words::{Name, Quoted};

use serde::{Deserialize, de::IgnoredAny};

use crate::{
    error::{Checked, Problems},
    ron::Item,
    source::Sources,
};

/// A whole ruleset, with any house rules laid over their base.
#[derive(Debug, Deserialize)]
pub(crate) struct Ruleset {
    /// Each file's own has been checked as it was read.
    #[serde(rename = "format")]
    _format: Option<IgnoredAny>,
    pub name: Quoted,
    pub credit: Option<Quoted>,
    /// The base has been merged in already.
    #[serde(rename = "extends")]
    _extends: Option<IgnoredAny>,
    #[serde(default)]
    pub story_time: Many<Name>,
    #[serde(default)]
    pub settings: Section<Setting>,
    #[serde(default)]
    pub tables: Section<Table>,
    #[serde(default)]
    pub stats: Section<OnSheet>,
    #[serde(default)]
    pub tracks: Section<OnSheet>,
    #[serde(default)]
    pub values: Section<Value>,
    #[serde(default)]
    pub armour: Section<Armour>,
    #[serde(default)]
    pub escalation: Section<Reaction>,
    #[serde(default)]
    pub healing: Section<Reaction>,
    #[serde(default)]
    pub moves: Section<Move>,
    #[serde(default)]
    pub choices: Section<Choice>,
    #[serde(default)]
    pub procedures: Section<Procedure>,
    pub out_of_play: Option<Described<OutOfPlay>>,
    #[serde(default)]
    pub events: Section<Event>,
}

/// Reads the declarations in a tree. One that is wrong is reported, and left out of its section.
pub(crate) fn declare(
    tree: &Item,
    sources: &Sources,
    problems: &mut Problems,
) -> Checked<Described<Ruleset>> {
    deserializer::read(tree, sources, problems)
}
