//! What is on a sheet: stats, tracks, lists and ladders of slots.

use std::collections::BTreeSet;

use serde::Serialize;
use typed_index_collections::TiVec;

use super::{
    AddingRule, Bounds, CellId, Expr, ExprKind, FieldId, FieldRef, LocalId, MarkingRule, Param,
    PartId, SetId, Steps, Type, types::Whose,
};
use crate::{
    declare::{Becomes, Counts, WhenFull},
    source::Span,
    syntax::Word,
};

/// A stat or a track, or a family of them.
#[derive(Debug)]
pub(crate) struct Field {
    pub name: Word,
    pub about: Option<String>,
    /// What to underline for its declaration.
    pub head: Span,
    pub section: Section,
    pub whose: Whose,
    pub ty: Type,
    /// For a family, the set of its members.
    pub family: Option<SetId>,
    /// Whether each member goes by its own name.
    pub names_members: bool,
    /// What a family's own expressions call the member in hand.
    pub this: Option<LocalId>,
    pub counts: Counts,
    pub labels: Vec<String>,
    pub drawn_as: DrawnAs,

    /// Whether it has a `min` of its own, and so might go below 0.
    pub declares_min: bool,
    pub has_max: bool,
    pub range: Range,
    pub declares_only_if: bool,
    /// Whether a character has it, or the member in hand.
    pub only_if: Option<Expr>,
    /// Whether a rule has it in `on_squeezing`.
    pub is_squeezing_watched: bool,
    /// Its own starting value, if it gives one.
    pub start: Option<Expr>,
    pub marking: Option<Marking>,
    /// Whether any step marks it.
    pub is_marked: bool,
}

impl Field {
    /// How its members share one row of boxes, if they do.
    pub fn share(&self) -> Option<&Share> {
        match &self.range.max.as_ref()?.kind {
            ExprKind::Share(share) => Some(share),
            _ => None,
        }
    }
}

/// The `max` of a member that shares a row of boxes: as many as the later members leave. So a mark
/// on a later member squeezes the earlier ones out, from the first.
#[derive(Debug)]
pub(crate) struct Share {
    pub field: FieldId,
    pub total: Expr,
    /// The member's own `max`, which holds too.
    pub own: Option<Expr>,
}

/// Where a field is declared. Between stats and tracks, that makes no difference to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Section {
    Stats,
    Tracks,
    Shared,
}

/// How a number is drawn on a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DrawnAs {
    /// As its value.
    Plain,
    /// As a row of boxes.
    Boxes,
    /// As a circle of segments.
    Clock,
}

/// An end that is `None` is open.
#[derive(Debug, Default)]
pub(crate) struct Range {
    pub min: Option<Expr>,
    pub max: Option<Expr>,
}

/// The lower end of a number or a length of time that has no `min`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Floor {
    Zero,
    Open,
}

impl Range {
    pub fn bounds(&self) -> Bounds {
        Bounds {
            min: self.min.as_ref().and_then(|min| min.known),
            max: self.max.as_ref().and_then(|max| max.known),
        }
    }

    pub fn ends(&self) -> impl Iterator<Item = &Expr> {
        self.min.iter().chain(&self.max)
    }
}

/// What happens when a track is marked.
#[derive(Debug)]
pub(crate) struct Marking {
    pub amount: LocalId,
    pub before: LocalId,
    /// What did not fit.
    pub excess: LocalId,
    /// Its value after the mark, in place of adding the amount.
    pub formula: Option<Expr>,
    /// The track's rules that have no `during`.
    pub rules: Vec<MarkingRule>,
    pub overflow: Option<Overflow>,
    /// The tracks that its rules and its overflow mark in their own steps.
    pub marks: BTreeSet<FieldId>,
}

#[derive(Debug)]
pub(crate) struct Overflow {
    pub into: FieldRef,
    /// Where the field's value is written.
    pub span: Span,
}

/// A list, or a ladder of slots.
#[derive(Debug)]
pub(crate) struct List {
    pub name: Word,
    pub about: Option<String>,
    /// What to underline for its declaration.
    pub head: Span,
    pub whose: Whose,
    /// The fields of an entry. The first names it, and a ladder's second is its level.
    pub cells: TiVec<CellId, Param>,
    /// For a ladder, its levels from the bottom up.
    pub levels: Vec<i64>,
    pub body: Option<Entries>,
}

/// The field that names an entry.
pub const NAME_CELL: CellId = CellId::at(0);
/// The field that holds the level of an entry on a ladder.
pub const LEVEL_CELL: CellId = CellId::at(1);

impl List {
    pub fn is_a_ladder(&self) -> bool {
        !self.levels.is_empty()
    }

    /// An entry needs its name, and on a ladder its level. Any other field can be left out.
    pub fn params_of_an_entry(&self) -> Vec<Param> {
        let needed = if self.is_a_ladder() {
            LEVEL_CELL
        } else {
            NAME_CELL
        };
        let mut params = self.cells.raw.clone();
        for param in &mut params[needed.position() + 1..] {
            param.optional = true;
        }
        params
    }

    /// The lowest and the highest level, if it is a ladder.
    pub fn bottom_and_top(&self) -> Option<(i64, i64)> {
        Some((*self.levels.first()?, *self.levels.last()?))
    }

    /// How many entries the level at this position holds, unless it holds any number.
    pub fn room(&self, position: usize) -> Option<&Expr> {
        self.body.as_ref()?.ladder.as_ref()?.rooms[position].as_ref()
    }
}

/// How a list takes a new entry.
#[derive(Debug)]
pub(crate) struct Entries {
    pub cells: TiVec<CellId, Cell>,
    pub rules: Vec<AddingRule>,
    pub ladder: Option<Ladder>,
}

/// A field of an entry. Its default and its range can read the fields before it.
#[derive(Debug)]
pub(crate) struct Cell {
    pub local: LocalId,
    /// `None` for the name and the level that an entry gets unasked.
    pub declared: Option<Allowed>,
}

/// What a parameter or a field of an entry may be, and is unless it is given.
#[derive(Debug)]
pub(crate) struct Allowed {
    pub default: Option<Expr>,
    pub range: Range,
}

#[derive(Debug)]
pub(crate) struct Ladder {
    /// How many entries each level holds, or `None` for any number.
    pub rooms: Vec<Option<Expr>>,
    pub when_full: WhenFull,
    /// The entry that has the new one's name already.
    pub old: LocalId,
    /// `None` if entries may share a name.
    pub repeated: Option<Vec<Case>>,
    pub on_moving_up: Option<Steps>,
    pub past_the_top: Steps,
}

/// What a harm does to an entry of the same name.
#[derive(Debug)]
pub(crate) struct Case {
    pub part: PartId,
    /// The levels that the old entry must be among, unless any will do.
    pub old: Option<Vec<Expr>>,
    pub new: Option<Vec<Expr>>,
    pub condition: Option<Expr>,
    pub becomes: Becomes<Expr>,
}
