//! The things that a study finds, as plain data.

use serde::Serialize;

use crate::source::Location;

/// What kind of thing a word is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Sort {
    Setting,
    Table,
    Stat,
    Track,
    List,
    Value,
    Event,
    Procedure,
    Rule,
    Window,
    Armour,
    Move,
    Choice,
    Roll,
    Option,
    Column,
    /// A field of a list's entries, or of a declaration.
    Field,
    Parameter,
    /// A name that lasts for some steps or lines: that of a `let` or a `for`, or one that the language gives.
    Local,
    /// The name of a `let` at the top level of a scenario, which lasts to its end.
    Variable,
    /// Something that an event reports.
    Result,
    /// A unit of story time.
    Unit,
    Character,
    Side,
    Measure,
    Case,
    /// One of a ruleset's sections, such as `tracks`.
    Section,
    /// A kind of declaration, such as `Track`, or another bare word of a ruleset, such as `Down`.
    Kind,
    BuiltIn,
    Keyword,
    /// A number, dice or a length of time.
    Number,
    Text,
    Sign,
    Comment,
}

/// Something that has a name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Symbol {
    /// As it is declared.
    pub name: String,
    /// What kind of thing it is.
    pub sort: Sort,
    /// Its kind, its type and its range, in words.
    pub detail: String,
    /// What its author says of it.
    pub about: Option<String>,
}

/// One place where a symbol's name is written.
#[derive(Clone, Debug)]
pub struct Occurrence {
    /// Just the name, less any quotes, and less an ending as in `scenes` or `goblin2`.
    pub at: Location,
    /// Its position among the study's symbols.
    pub symbol: usize,
    pub is_declaration: bool,
}

/// A stretch of code that has one colour.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Token {
    /// It never runs over a line's end.
    pub at: Location,
    /// What it is.
    pub sort: Sort,
}

/// One entry of a file's outline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Heading {
    /// Its name.
    pub name: String,
    /// What it is.
    pub sort: Sort,
    /// Where its name is written.
    pub at: Location,
    /// All of it.
    pub whole: Location,
    /// Those that it holds.
    pub children: Vec<Heading>,
}
