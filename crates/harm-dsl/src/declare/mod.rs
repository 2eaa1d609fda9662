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
mod written;

pub(crate) use actions::{
    Choice, ChoiceOption, Chooser, Event, Guards, Move, MoveRoll, OutOfPlay, Procedure, Total,
    Value,
};
pub(crate) use armour::{Armour, Effect, Rounding};
pub(crate) use code::{Code, Formula, Steps, StepsPart, Syntax, Things, Time};
pub(crate) use containers::{At, Described, Entry, Many, Named, Section};
pub(crate) use mistakes::not_value;
pub(crate) use reactions::{Aim, Length, Reaction, Rule, Trigger, Watch, Window};
pub(crate) use rulings::{Ruling, RulingPlace};
pub(crate) use sheet::{Becomes, Case, Counts, Drawing, Field, Ladder, List, OnSheet, WhenFull};
pub(crate) use specs::{Column, Options, Parameter, Spec, TypeName};
pub(crate) use tables::{Columns, Keys, Row, RowEntry, Rows, Setting, Table};
pub(crate) use words::{Name, Quoted};
pub use written::Written;

use serde::{Deserialize, de::IgnoredAny};

use crate::{
    error::{Checked, Problems},
    ron::{ExtraParameter, Item, Merged},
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
    /// The clock time that each of some of those units takes.
    #[serde(default)]
    pub time_per: Named<Formula>,
    #[serde(default)]
    pub settings: Section<Setting>,
    #[serde(default)]
    pub tables: Section<Table>,
    #[serde(default)]
    pub stats: Section<OnSheet>,
    #[serde(default)]
    pub tracks: Section<OnSheet>,
    /// The stats and tracks of the whole table.
    #[serde(default)]
    pub shared: Section<OnSheet>,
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

/// All that a ruleset's files say.
pub(crate) struct Declarations {
    /// The name of the source that was asked for, and not of one that it extends.
    pub origin: String,
    pub ruleset: Described<Ruleset>,
    pub extras: Vec<ExtraParameter>,
    /// Kept for what treats every declaration alike, whatever its kind.
    tree: Item,
}

impl Declarations {
    /// Reads the declarations in a tree. One that is wrong is reported, and left out of its section.
    pub fn read(
        origin: String,
        merged: Merged,
        sources: &Sources,
        problems: &mut Problems,
    ) -> Checked<Self> {
        Ok(Self {
            origin,
            ruleset: deserializer::read(&merged.tree, sources, problems)?,
            extras: merged.extras,
            tree: merged.tree,
        })
    }

    /// All the rulings, in the order written.
    pub fn rulings(&self) -> Vec<Ruling> {
        rulings::rulings(&self.tree)
    }

    pub fn written(&self) -> Written {
        Written::of(&self.tree)
    }
}
