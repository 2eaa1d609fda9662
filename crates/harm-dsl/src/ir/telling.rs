//! What play has to say: why it stopped, and each step of its trace.

use super::{CellId, ClockId, EventId, FieldId, ListId, PartId, ResultId, Span, Type};

/// Words with gaps for values.
#[derive(Clone, Debug, Default)]
pub struct Template(pub Vec<Piece>);

#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    Value(Type),
    /// These words and a value, or nothing if the value is absent.
    Labelled(String, Type),
}

#[derive(Debug)]
pub struct Stop {
    pub kind: StopKind,
    pub text: Template,
    pub help: Option<String>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StopKind {
    Fault,
    Refusal,
    /// An `expect` or `refused` that does not hold.
    Failure,
}

/// What a trace says at some point. Each variant's note lists the values that go with it.
#[derive(Debug)]
pub enum Point {
    /// A character is made: each field's starting value, or absent.
    Created,
    /// A sheet is corrected: each field's new value, or absent. These lists are given afresh.
    Corrected(Vec<ListId>),
    /// The character in hand is put back as it was made.
    Reset,
    /// The character of this name leaves.
    Left(String),
    /// A `refused` line for several characters starts, with these words.
    SeveralRefused(EventId, String),
    /// Each argument, or absent.
    Event(EventId),
    /// A wait on this clock starts: its length.
    Wait(ClockId),
    /// The wait has come this far.
    Time(ClockId),
    /// A new character has an entry, with these fields.
    StartsWith(ListId),
    /// A unit of story time begins.
    Begins(ClockId),
    /// A wait on the clock starts: how many of this window's timers it leaves standing.
    Standing(PartId),
    /// A rule fires.
    Fired(PartId),
    /// A case of a ladder's `repeated` fits: the entry's key, its old level and the new harm's.
    Repeated(PartId, ListId, Repetition),
    /// A window opens. One that opens for a member or an entry has its name, of this type.
    Opened(PartId, Option<Type>),
    /// Before, the armour's own number, and after.
    Armour(PartId, Working),
    /// The total, of this type.
    Band(PartId, Type),
    /// Counts for coverage and says nothing: the part is this one plus the value, if any.
    Reached(PartId),
    /// The member, the old value and the new.
    Changed(FieldId),
    /// The entry's key, the old value and the new.
    CellChanged(ListId, CellId),
    /// The entry's cells.
    Added(ListId),
    /// The entry's key.
    Removed(ListId),
    Reported(ResultId),
    Let(String, Type),
    /// A `measure` line, played in a game that is under way.
    Measured(String, Type),
    Note(Template),
}

/// What comes of a harm that is on its ladder already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repetition {
    Unchanged,
    PastTheTop,
    NewLevel,
}

/// How a trace shows the arithmetic of armour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Working {
    Minus,
    Plus,
    Times,
    Over,
    /// Only the harm before and after.
    Hidden,
}

impl Working {
    /// What stands between the harm and the armour's own number.
    pub fn sign(self) -> Option<&'static str> {
        match self {
            Self::Minus => Some("−"),
            Self::Plus => Some("+"),
            Self::Times => Some("×"),
            Self::Over => Some("÷"),
            Self::Hidden => None,
        }
    }
}

impl Point {
    /// The part of the ruleset that it stands for. For `Reached`, that is the first that it may.
    pub fn part(&self) -> Option<PartId> {
        match *self {
            Self::Fired(part)
            | Self::Repeated(part, ..)
            | Self::Opened(part, _)
            | Self::Armour(part, _)
            | Self::Band(part, _)
            | Self::Reached(part) => Some(part),
            _ => None,
        }
    }
}
