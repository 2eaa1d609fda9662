//! Going through several things.

use super::{Expr, ExprKind, FieldId, ListId, LocalId, Pool, SetId, Sheet, SideId, Type};
use crate::source::Span;

/// Something to go through.
#[derive(Debug)]
pub(crate) struct Things {
    pub kind: ThingsKind,
    /// The type of each.
    pub item: Type,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum ThingsKind {
    Options(SetId),
    /// A family's members. `owner` is the character whose name stands before it, if any.
    Family {
        field: FieldId,
        set: SetId,
        owner: Option<Sheet>,
        /// If a character may lack some members, the sheet that decides which are left out.
        as_on: Option<Sheet>,
    },
    Entries(Sheet, ListId),
    Faces(Pool),
    Range {
        low: Expr,
        high: Expr,
    },
    /// Each copy of each option in a `Several`.
    Taken(SetId, Expr),
    Values(Vec<Expr>),
    /// The options that a parameter was given a value for, or the values in its list.
    Parts(LocalId),
    Characters(Company),
}

/// Some of the game's characters, in the order added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Company {
    Everyone,
    /// The others of this character's side.
    AlliesOf(Sheet),
    /// All who are not on this character's side.
    EnemiesOf(Sheet),
    Side(SideId),
}

/// `pick(VALUE for ITEM in THINGS where FILTER)`
#[derive(Debug)]
pub(crate) struct PickAmong {
    pub each: Each,
    pub value: Expr,
    /// Where the word `pick` is.
    pub word: Span,
}

impl PickAmong {
    /// Whether its value is the thing that is picked, and nothing worked out from that.
    pub fn gives_its_item(&self) -> bool {
        matches!(self.value.kind, ExprKind::Local(item) if item == self.each.item)
    }
}

/// `ITEM in THINGS where FILTER`
#[derive(Debug)]
pub(crate) struct Each {
    pub item: LocalId,
    pub things: Things,
    pub filter: Option<Expr>,
}

/// `ITEM in THINGS by RANK where FILTER`, at the head of a `for`.
#[derive(Debug)]
pub(crate) struct Order {
    pub each: Each,
    /// It is worked out for all before the first turn, and the highest goes first.
    pub rank: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extreme {
    Highest,
    Lowest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Position {
    First,
    Last,
}

/// How a value for each of several things comes to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reduction {
    /// Their sum. For flags that is a count.
    Total,
    Any,
    All,
    Extreme(Extreme),
    /// The first thing whose value is the highest, or the lowest.
    ItemWith(Extreme),
    /// The value of the first thing, or of the last.
    Value(Position),
    /// The first or the last thing whose value is true.
    Item(Position),
}

#[derive(Debug)]
pub(crate) struct Aggregate {
    /// The built-in that it is written as.
    pub name: &'static str,
    pub reduction: Reduction,
    pub each: Each,
    pub value: Expr,
    /// Where its argument is written.
    pub span: Span,
}

/// The sum of the `count` highest or lowest of some values.
#[derive(Debug)]
pub(crate) struct BestFew {
    pub extreme: Extreme,
    pub each: Each,
    pub value: Expr,
    pub count: Expr,
}

/// How a whole family's own values come to one, where none of them needs a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scan {
    Sum,
    Highest,
    Lowest,
    /// The position of the first that is highest.
    WithHighest,
    WithLowest,
}
