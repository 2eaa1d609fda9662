//! A scenario's lines, resolved against a ruleset's model.

use super::{
    Argument, Branch, CastChange, CastId, ClockId, EventId, Expr, FieldId, Index, ListId, LocalId,
    QuestionId, Roster, Texts, Things, VariableId, collections::Order, expr::NamedCharacter,
};
use crate::{
    operator::BinOp,
    source::{Sources, Span},
    syntax::Attempt,
};

/// A whole scenario, or some more lines for a game that is under way.
#[derive(Default)]
pub(crate) struct ScenarioModel {
    /// The ruleset's sources, and then the scenario's own.
    pub sources: Sources,
    pub texts: Texts,
    /// As it stands at the end of a whole scenario.
    pub roster: Roster,
    pub lines: Vec<TopLine>,
    pub measures: Vec<Measure>,
    pub targets: Vec<Target>,
    pub snapshot: Option<Span>,
    /// Whether any line puts a character back as it was made.
    pub has_resets: bool,
    pub index: Index,
}

/// A line or a block that stands outside every other.
#[derive(Debug)]
pub(crate) struct TopLine {
    pub line: Line,
    pub change: Option<CastChange>,
    /// An earlier line with the same words and meaning.
    pub repeats: Option<Span>,
}

impl TopLine {
    pub fn new(line: Line, change: Option<CastChange>) -> Self {
        Self {
            line,
            change,
            repeats: None,
        }
    }
}

/// Something with the place that is blamed if it stops play.
#[derive(Debug)]
pub(crate) struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

impl<T> Spanned<T> {
    pub fn new(value: T, span: Span) -> Self {
        Self { value, span }
    }
}

#[derive(Debug)]
pub(crate) struct Line {
    pub kind: LineKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum LineKind {
    /// The shared things get their starting values.
    LayTable,
    /// A side is declared. Its characters' lines follow.
    Side,
    Character(Box<NewCharacter>),
    Leave(Box<Leaving>),
    Reset(Vec<Subject>, Vec<Answers>),
    /// A line that needs the sheets of some characters, once it is known who they are.
    Naming(Vec<NamedCharacter>, Box<LineKind>),
    Set(Box<Correction>),
    /// A `let` is given a new value.
    Change(Box<LetChange>),
    For(Box<Order>, Vec<Line>),
    /// A `let` at the top level.
    Variable {
        variable: VariableId,
        name: String,
        value: Box<Expr>,
    },
    /// A `let` in a block.
    Let(LocalId, Box<Expr>),
    /// A `measure` that is typed in play.
    Show {
        name: String,
        value: Box<Expr>,
    },
    /// Each branch has the span of its condition.
    If(Vec<Spanned<Branch<Vec<Line>>>>, Vec<Line>),
    Repeat(Box<RepeatLines>),
    Event(EventLine),
    Wait(Box<Wait>),
    Expect(Box<Expectation>),
    Observed(Box<ObservedLine>),
}

/// An event or a wait, with the `expect` lines after it that test what it rolled and asked.
#[derive(Debug)]
pub(crate) struct ObservedLine {
    pub line: Line,
    pub observations: Vec<Observation>,
    pub checks: Vec<Line>,
}

/// One use of `rolled`, `asked` or `offered`.
#[derive(Debug)]
pub(crate) struct Observation {
    pub question: QuestionId,
    /// An answer that must also be on offer.
    pub offer: Option<Answer>,
    /// Whether it has been seen.
    pub local: LocalId,
}

#[derive(Debug)]
pub(crate) struct NewCharacter {
    pub who: CastId,
    pub values: GivenValues,
    pub answers: Vec<Answers>,
}

/// What a `character` line or a `set` line puts on a sheet.
#[derive(Debug, Default)]
pub(crate) struct GivenValues {
    /// In the order written. A member's own value wins over its whole family's.
    pub fields: Vec<GivenValue>,
    /// The lists that are given, even with no entries.
    pub lists: Vec<ListId>,
    pub entries: Vec<GivenEntry>,
}

impl GivenValues {
    pub fn is_empty(&self) -> bool {
        self.fields.is_empty() && self.lists.is_empty()
    }
}

/// `leave`
#[derive(Debug)]
pub(crate) struct Leaving {
    /// Their names.
    pub leavers: Vec<String>,
    /// The `let`s that might hold one of them.
    pub variables: Vec<VariableId>,
    pub answers: Vec<Answers>,
}

/// `set`
#[derive(Debug)]
pub(crate) struct Correction {
    /// Empty if only shared things are set.
    pub subjects: Vec<Subject>,
    pub own: GivenValues,
    pub shared: GivenValues,
    pub answers: Vec<Answers>,
}

/// Whom a line is for.
#[derive(Debug)]
pub(crate) enum Subject {
    Named(CastId),
    /// A character who is known only in play.
    Held(Expr),
    Several(Things),
}

#[derive(Debug)]
pub(crate) struct LetChange {
    pub target: ChangedLet,
    pub name: String,
    /// The new value.
    pub value: Expr,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ChangedLet {
    InBlock(LocalId),
    AtTopLevel(VariableId),
}

#[derive(Debug)]
pub(crate) struct GivenEntry {
    pub list: ListId,
    /// One for each of its fields.
    pub arguments: Vec<Argument>,
}

#[derive(Debug)]
pub(crate) struct GivenValue {
    pub field: FieldId,
    /// The positions of the members that take it: one, or all.
    pub members: std::ops::Range<usize>,
    pub value: Expr,
}

#[derive(Debug)]
pub(crate) struct RepeatLines {
    pub count: Option<Spanned<Expr>>,
    pub until: Option<Expr>,
    pub body: Vec<Line>,
    /// Whether it is inside no other, and so sets `rounds`.
    pub is_outermost: bool,
    pub is_in_for: bool,
}

impl RepeatLines {
    /// What a message calls its count.
    pub const COUNT: &str = "the count of a `repeat`";
}

#[derive(Debug)]
pub(crate) struct EventLine {
    pub subjects: Vec<Subject>,
    pub event: EventId,
    pub attempt: Attempt,
    /// The line as it is written, from its subjects on.
    pub words: Span,
    pub arguments: Vec<Argument>,
    pub answers: Vec<Answers>,
}

#[derive(Debug)]
pub(crate) enum Passage {
    /// Seconds, or a count of a unit of story time.
    On(ClockId, Spanned<Expr>),
    /// A `Time`, whose clock is known only in play.
    OnAnyClock(Spanned<Expr>),
    /// No time passes, and a unit of story time begins.
    Beginning(ClockId),
}

/// A `wait` or a `begin`.
#[derive(Debug)]
pub(crate) struct Wait {
    pub passage: Passage,
    /// The characters that there are by this line.
    pub characters: Vec<CastId>,
    pub answers: Vec<Answers>,
}

impl Wait {
    /// What a message calls its length.
    pub const LENGTH: &str = "a wait";
}

/// A line's answers to one question, in order, each with where it is written.
#[derive(Debug)]
pub(crate) struct Answers {
    pub question: QuestionId,
    pub given: Vec<Spanned<Answer>>,
}

#[derive(Debug)]
pub(crate) enum Answer {
    If(Vec<Branch<Answer>>, Box<Answer>),
    /// One of the cases at random.
    Pick {
        cases: Vec<Answer>,
        /// Where the word `pick` is.
        word: Span,
    },

    // To a roll.
    Total(Expr),
    Faces(Vec<Spanned<Expr>>),

    // To a choice.
    /// The first of these that is offered.
    Prefer(Vec<Answer>),
    Random(Span),
    /// The offer at this place, from 1.
    Place(Expr),
    /// The option whose name has this key.
    Option(i64),
    /// The entry that a text names, or else the option.
    Named(Expr),
    /// The offer of this number, length of time, or set of options.
    Value(Expr),
}

/// `expect`, with the values that are shown if it does not hold.
#[derive(Debug)]
pub(crate) struct Expectation {
    pub check: Check,
    /// The condition as it is written, and where.
    pub words: String,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Check {
    Compare {
        left: Box<Operand>,
        op: BinOp,
        right: Box<Operand>,
    },
    All(Vec<Check>),
    Any(Vec<Check>),
    Not(Box<Check>),
    Holds(Operand),
}

#[derive(Debug)]
pub(crate) struct Operand {
    pub value: Expr,
    /// The words under which its value is shown, unless it speaks for itself.
    pub shown_as: Option<String>,
}

#[derive(Debug)]
pub(crate) struct Measure {
    pub name: String,
    pub at_end: Measured,
    /// The same words, as they are read between the passes of the last loop.
    pub each_round: Option<Measured>,
    /// Where the condition of its `given` is written.
    pub condition: Option<Span>,
    /// Where the value is written.
    pub span: Span,
}

/// What a measure reads at one place in a scenario.
#[derive(Debug)]
pub(crate) struct Measured {
    pub value: Expr,
    /// What is blamed if it stops play.
    pub span: Span,
    /// Play counts only if this holds.
    pub given: Option<Expr>,
}

/// The range that a measure's mean must lie in.
#[derive(Clone, Debug)]
pub struct Target {
    /// Its position among the measures.
    pub measure: usize,
    pub low: f64,
    pub high: f64,
    pub span: Span,
}
