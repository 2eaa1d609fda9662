//! The types of parameters, of a list's fields and of a table's columns.
//!
//! Each place allows its own kinds and fields, so each has its own enum. All come to a [`Spec`].

use serde::Deserialize;

use super::{At, Formula, Many, Name, Quoted, mistakes::clash};
use crate::{error::Draft, source::Span};

/// A type, with its default and its range.
#[derive(Debug)]
pub(crate) struct Spec {
    pub ty: TypeName,
    pub default: Option<Formula>,
    pub min: Option<Formula>,
    pub max: Option<Formula>,
}

#[derive(Debug)]
pub(crate) enum TypeName {
    Number,
    Flag,
    Text,
    Duration,
    Time,
    Dice,
    Character,
    OneOf(At<Options>),
    SeveralOf(At<Options>),
    /// An entry of the list of this name.
    Entry(Name),
}

#[derive(Debug, Deserialize)]
pub(crate) enum Options {
    #[serde(rename = "<list>")]
    Listed(Many<Name>),
    /// The options of a table, of a family, or of a stat that lists its own.
    #[serde(rename = "<other>")]
    Borrowed(Name),
}

/// The fields of a `Flag`, a `Text`, a `Time`, `Dice` or a `Character`.
#[derive(Debug, Deserialize)]
pub(super) struct Defaulted {
    default: Option<Formula>,
}

/// The fields of a `Number` or a `Duration`.
#[derive(Debug, Deserialize)]
pub(super) struct Ranged {
    default: Option<Formula>,
    min: Option<Formula>,
    max: Option<Formula>,
}

/// The fields of a `OneOf` or a `SeveralOf`.
#[derive(Debug, Deserialize)]
pub(super) struct Listed {
    #[serde(alias = "<unnamed>")]
    options: At<Options>,
    default: Option<Formula>,
}

impl Defaulted {
    pub fn spec(self, ty: TypeName) -> Spec {
        Spec {
            ty,
            default: self.default,
            min: None,
            max: None,
        }
    }
}

impl Ranged {
    pub fn spec(self, ty: TypeName) -> Spec {
        Spec {
            ty,
            default: self.default,
            min: self.min,
            max: self.max,
        }
    }
}

impl Listed {
    pub fn spec(self, ty: fn(At<Options>) -> TypeName) -> Spec {
        let default = self.default;
        Defaulted { default }.spec(ty(self.options))
    }
}

/// Something that an event, a procedure or a value takes.
#[derive(Debug, Deserialize)]
#[serde(from = "ParameterKind")]
pub(crate) struct Parameter {
    pub spec: Spec,
    pub optional: bool,
    /// A table or a family, for each of whose options it takes a value.
    pub for_each: Option<At<Name>>,
    /// The most values that it takes, if it takes a list.
    pub up_to: Option<Formula>,
}

impl Parameter {
    pub fn is_required(&self) -> bool {
        !self.optional && self.spec.default.is_none() && !self.takes_several()
    }

    pub fn takes_several(&self) -> bool {
        self.for_each.is_some() || self.up_to.is_some()
    }

    /// Whether its fields go together. `head` is where the parameter is.
    pub fn check(&self, head: Span) -> Result<(), Draft> {
        if self.optional && self.spec.default.is_some() {
            return Err(
                Draft::new(head, "`optional` and `default` cannot be used together")
                    .help("with a default it can be left out already"),
            );
        }
        match (&self.up_to, &self.for_each, &self.spec.default) {
            (Some(most), Some(_), _) => Err(clash("for_each", "up_to", most.head())),
            (Some(_), _, Some(default)) => Err(clash("up_to", "default", default.head())),
            _ => Ok(()),
        }
    }
}

#[derive(Deserialize)]
enum ParameterKind {
    Number(Optional<Ranged>),
    Flag(Optional<Defaulted>),
    Text(Optional<Defaulted>),
    Duration(Optional<Ranged>),
    Time(Optional<Defaulted>),
    Dice(Optional<Defaulted>),
    Character(Optional<Defaulted>),
    OneOf(Optional<Listed>),
    SeveralOf(Optional<Listed>),
    Entry {
        #[serde(alias = "<unnamed>")]
        of: Name,
    },
}

#[derive(Deserialize)]
struct Optional<T> {
    #[serde(rename = "<itself>")]
    own: T,
    #[serde(default)]
    optional: bool,
    for_each: Option<At<Name>>,
    up_to: Option<Formula>,
}

impl<T> Optional<T> {
    fn parameter(self, spec: impl FnOnce(T) -> Spec) -> Parameter {
        Parameter {
            spec: spec(self.own),
            optional: self.optional,
            for_each: self.for_each,
            up_to: self.up_to,
        }
    }
}

impl From<ParameterKind> for Parameter {
    fn from(kind: ParameterKind) -> Self {
        match kind {
            ParameterKind::Number(it) => it.parameter(|own| own.spec(TypeName::Number)),
            ParameterKind::Flag(it) => it.parameter(|own| own.spec(TypeName::Flag)),
            ParameterKind::Text(it) => it.parameter(|own| own.spec(TypeName::Text)),
            ParameterKind::Duration(it) => it.parameter(|own| own.spec(TypeName::Duration)),
            ParameterKind::Time(it) => it.parameter(|own| own.spec(TypeName::Time)),
            ParameterKind::Dice(it) => it.parameter(|own| own.spec(TypeName::Dice)),
            ParameterKind::Character(it) => it.parameter(|own| own.spec(TypeName::Character)),
            ParameterKind::OneOf(it) => it.parameter(|own| own.spec(TypeName::OneOf)),
            ParameterKind::SeveralOf(it) => it.parameter(|own| own.spec(TypeName::SeveralOf)),
            ParameterKind::Entry { of } => Self {
                spec: Defaulted { default: None }.spec(TypeName::Entry(of)),
                optional: false,
                for_each: None,
                up_to: None,
            },
        }
    }
}

/// A field of a list's entries.
#[derive(Debug, Deserialize)]
#[serde(from = "EntryFieldKind")]
pub(crate) struct EntryField(pub Spec);

#[derive(Deserialize)]
enum EntryFieldKind {
    Number(Ranged),
    Flag(Defaulted),
    Text(Defaulted),
    Duration(Ranged),
    Time(Defaulted),
    Dice(Defaulted),
    Character(Defaulted),
    OneOf(Listed),
    SeveralOf(Listed),
}

impl From<EntryFieldKind> for EntryField {
    fn from(kind: EntryFieldKind) -> Self {
        Self(match kind {
            EntryFieldKind::Number(own) => own.spec(TypeName::Number),
            EntryFieldKind::Flag(own) => own.spec(TypeName::Flag),
            EntryFieldKind::Text(own) => own.spec(TypeName::Text),
            EntryFieldKind::Duration(own) => own.spec(TypeName::Duration),
            EntryFieldKind::Time(own) => own.spec(TypeName::Time),
            EntryFieldKind::Dice(own) => own.spec(TypeName::Dice),
            EntryFieldKind::Character(own) => own.spec(TypeName::Character),
            EntryFieldKind::OneOf(own) => own.spec(TypeName::OneOf),
            EntryFieldKind::SeveralOf(own) => own.spec(TypeName::SeveralOf),
        })
    }
}

/// A column of a table, or of a family's members.
#[derive(Debug, Deserialize)]
#[serde(from = "ColumnKind")]
pub(crate) struct Column {
    pub spec: Spec,
    /// The name under which dice in its cells are rolled.
    pub roll: Option<Quoted>,
}

#[derive(Deserialize)]
enum ColumnKind {
    Number(Rolled<Ranged>),
    Flag(Defaulted),
    Text(Defaulted),
    Duration(Rolled<Ranged>),
    Time(Rolled<Defaulted>),
    Dice(Defaulted),
    OneOf(Listed),
    SeveralOf(Listed),
}

#[derive(Deserialize)]
struct Rolled<T> {
    #[serde(rename = "<itself>")]
    own: T,
    roll: Option<Quoted>,
}

impl From<ColumnKind> for Column {
    fn from(kind: ColumnKind) -> Self {
        let (spec, roll) = match kind {
            ColumnKind::Number(it) => (it.own.spec(TypeName::Number), it.roll),
            ColumnKind::Flag(own) => (own.spec(TypeName::Flag), None),
            ColumnKind::Text(own) => (own.spec(TypeName::Text), None),
            ColumnKind::Duration(it) => (it.own.spec(TypeName::Duration), it.roll),
            ColumnKind::Time(it) => (it.own.spec(TypeName::Time), it.roll),
            ColumnKind::Dice(own) => (own.spec(TypeName::Dice), None),
            ColumnKind::OneOf(own) => (own.spec(TypeName::OneOf), None),
            ColumnKind::SeveralOf(own) => (own.spec(TypeName::SeveralOf), None),
        };
        Self { spec, roll }
    }
}
