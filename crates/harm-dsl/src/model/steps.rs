//! What rules do.

use super::{
    Argument, Branch, CellId, Choice, Each, Expr, FieldId, FieldRef, Layer, ListId, LocalId,
    MarkingRule, Move, ResultId, SetId, Sheet, WindowId, collections::Order, expr::NamedCharacter,
};
use crate::{operator::BinOp, source::Span};

/// All the steps in one field of a declaration. A `stop` among them skips the rest.
#[derive(Debug)]
pub(crate) struct Steps {
    pub steps: Vec<Step>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Step {
    pub kind: StepKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum StepKind {
    Let(LocalId, Box<Expr>),
    If(Vec<Branch<Vec<Step>>>, Vec<Step>),
    For(Box<Order>, Vec<Step>),
    Repeat(Box<Repeat>),
    Stop,
    /// A step that acts on the sheets of some characters, once it is known who they are.
    Naming(Vec<NamedCharacter>, Box<Step>),
    Assign(Box<Assignment>),
    Mark(Box<Mark>),
    Clear(Box<Clear>),
    Add {
        sheet: Sheet,
        list: ListId,
        /// One for each field of the new entry.
        arguments: Vec<Argument>,
        /// Where the list is named.
        name: Span,
        /// The `let` that names the new entry.
        entry: Option<LocalId>,
    },
    Remove {
        list: ListId,
        entry: Box<Expr>,
        /// Where the entry is written.
        written: Span,
    },
    RemoveEach {
        list: ListId,
        each: Box<Each>,
        /// Where the whole `entry in list where …` is.
        written: Span,
    },
    Restart(Box<Restart>),

    /// An event or a procedure is done, and its result is dropped.
    Do(Box<Expr>),
    Ask(Box<Choice>),
    Make(Box<Move>),

    Report {
        result: ResultId,
        value: Box<Expr>,
        /// Where the result is named.
        name: Span,
    },
    Note(Sentence),
    Refuse(Sentence),
}

#[derive(Debug)]
pub(crate) struct Repeat {
    pub count: Expr,
    pub until: Option<Expr>,
    pub body: Vec<Step>,
}

/// Sets one of a window's timers going again, or all.
#[derive(Debug)]
pub(crate) struct Restart {
    pub window: WindowId,
    pub one: Option<Expr>,
    /// As the window counts it. With none, the timers start afresh once the event is over.
    pub length: Option<Expr>,
}

#[derive(Debug)]
pub(crate) struct Assignment {
    pub place: Place,
    pub change: Change,
}

/// Something that can be given a new value.
#[derive(Debug)]
pub(crate) enum Place {
    Local {
        local: LocalId,
        /// Reads its value before the change.
        read: Expr,
    },
    /// A field of an entry.
    Cell {
        list: ListId,
        entry: Expr,
        cell: CellId,
    },
    Field(Sheet, FieldRef),
}

#[derive(Debug)]
pub(crate) enum Change {
    To(Expr),
    /// `+=` or `-=`, on a number or a length of time.
    By(BinOp, Expr),
    /// `+=` or `-=` on a `SeveralOf`: one option is put in if it is missing, or is taken out.
    Membership {
        op: BinOp,
        set: SetId,
        option: Expr,
    },
}

/// `mark` or `inflict`.
#[derive(Debug)]
pub(crate) struct Mark {
    pub sheet: Sheet,
    pub marked: Marked,
    /// `None` stands for 1.
    pub amount: Option<Expr>,
    /// The armour that stands in the way, in order, if this is an `inflict`.
    pub armour: Option<Vec<Layer>>,
}

/// A track, at a place that marks it.
#[derive(Debug)]
pub(crate) struct Marked {
    pub track: FieldRef,
    /// The rules with `during` that this mark can set off, or any mark that follows from it. They
    /// see the names of this place.
    pub during: Vec<MarkingRule>,
}

#[derive(Debug)]
pub(crate) struct Clear {
    pub sheet: Sheet,
    pub cleared: Cleared,
    /// All the marks are taken off if it is left out.
    pub amount: Option<Expr>,
    /// Where the thing that is cleared is written.
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Cleared {
    List(ListId),
    Family(FieldId, SetId),
    One(FieldRef),
}

/// Words for the table, with values among them.
#[derive(Debug)]
pub(crate) struct Sentence {
    pub parts: Vec<SentencePart>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum SentencePart {
    Words(String),
    Value(Expr),
}
