//! What a ruleset lists for its hosts. A program carries these as they are.

use serde::Serialize;

use super::{Bounds, PartOf, SetId, Type};
use crate::{source::Span, syntax::Word};

#[derive(Clone, Debug)]
pub struct Setting {
    pub name: String,
    pub about: Option<String>,
    pub ruling: Option<String>,
    pub ty: Type,
    pub value: i64,
    /// Whether a `use` line or the host gave it that value.
    pub is_changed: bool,
    pub bounds: Bounds,
}

/// Something that an event, a procedure or a value takes, or a field of a list's entries.
#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    /// Its folded name.
    pub key: String,
    pub about: Option<String>,
    pub ty: Type,
    /// As it was written.
    pub default: Option<String>,
    pub optional: bool,
    pub part_of: Option<PartOf>,
    pub bounds: Bounds,
    pub span: Span,
}

impl Param {
    pub(crate) fn is_required(&self) -> bool {
        !self.optional && self.default.is_none()
    }
}

/// Who makes a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Owner {
    /// The character's player.
    Player,
    /// The game master.
    Gm,
    /// Nobody: each offer is as likely as the next, and no one is asked.
    Chance,
}

/// A roll or a choice.
#[derive(Clone, Debug)]
pub struct Question {
    pub name: String,
    /// Its folded name.
    pub key: String,
    pub about: Option<String>,
    /// Whose choice it is. A roll has no owner.
    pub owner: Option<Owner>,
    /// The key of each option's name or alias, with that of its name.
    pub names: Vec<(i64, i64)>,
    /// The set that it takes several of at once.
    pub several: Option<SetId>,
    /// Whether it has `choose`, and so asks once for each offer that is to be taken.
    pub asks_in_turns: bool,
    pub offers_characters: bool,
    pub span: Span,
}

impl Question {
    pub(crate) fn roll(name: &Word) -> Self {
        Self {
            name: name.text.clone(),
            key: name.key.clone(),
            about: None,
            owner: None,
            names: vec![],
            several: None,
            asks_in_turns: false,
            offers_characters: false,
            span: name.span,
        }
    }

    /// A choice that has no options yet.
    pub(crate) fn choice(name: &Word, about: Option<String>, owner: Owner) -> Self {
        Self {
            about,
            owner: Some(owner),
            ..Self::roll(name)
        }
    }

    /// The key of each option's own name.
    pub(crate) fn option_keys(&self) -> impl Iterator<Item = i64> {
        let own = self.names.iter().filter(|(alias, name)| alias == name);
        own.map(|(_, name)| *name)
    }
}

/// Something that an event can `report`.
#[derive(Clone, Debug)]
pub struct ReportedValue {
    pub name: String,
    /// Its folded name.
    pub key: String,
    pub ty: Type,
}

/// Something that play can reach.
#[derive(Clone, Debug)]
pub struct Part {
    pub kind: PartKind,
    pub name: String,
    pub about: Option<String>,
    pub ruling: Option<String>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PartKind {
    Event,
    Rule,
    Window,
    Armour,
    /// One of a choice's options.
    Option,
    /// One of a move's results.
    Result,
    TableRow,
    /// One row of a ladder's `repeated`.
    Case,
}

impl PartKind {
    /// What hosts and reports call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Event => "event",
            Self::Rule => "rule",
            Self::Window => "window",
            Self::Armour => "armour",
            Self::Option => "option",
            Self::Result => "result",
            Self::TableRow => "table row",
            Self::Case => "case",
        }
    }
}
