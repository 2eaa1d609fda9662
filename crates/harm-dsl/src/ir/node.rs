//! The core's constructs. Each gives a value; those that are only steps give 0.

use std::sync::Arc;

use super::{ABSENT, Span, Type};

#[derive(Clone, Debug)]
pub enum Node {
    Const(i64),
    Read(Place),
    Write(Place, Box<Node>),
    /// Worked out from left to right.
    Math(Box<Node>, Vec<(BinOp, Node, Span)>),
    All(Vec<Node>),
    Any(Vec<Node>),
    Not(Box<Node>),
    If(Vec<(Node, Node)>, Box<Node>),
    /// Gives the value of its last node.
    Block(Vec<Node>),
    Loop(Box<Node>, Span),
    Break,
    Continue,
    Call(usize, Vec<Node>),
    /// The table's entry at an index.
    Lookup(Box<Node>, Arc<[i64]>),
    /// What a key is paired with, or -1.
    Position(Box<Node>, Arc<[(i64, i64)]>),
    Scan {
        scan: Scan,
        first: usize,
        len: usize,
    },
    Rows(ListRef),
    /// The first row that is present and has this key, or -1.
    Find(ListRef, Box<Node>),
    Push(ListRef, Vec<Node>, Span),
    Empty(ListRef),
    /// Drops the removed rows.
    Tidy(ListRef),
    /// Orders the offers by rank, keeping the order of equals.
    Rank,
    Roll {
        roll: Arc<Roll>,
        count: Box<Node>,
        sides: Box<Node>,
        threshold: Box<Node>,
    },
    /// A number from 0 up to, and not including, this one.
    Uniform(Box<Node>, Span),
    /// The row of [`ListRef::Offers`] that is taken.
    Ask(Arc<Ask>),
    Stop(Arc<Stop>, Vec<Node>),
    /// Left out, arguments and all, when nothing is traced.
    Trace(Arc<Point>, Span, Vec<Node>),
    /// Runs a node on this character's sheet.
    As(usize, Box<Node>),
    /// One line of a scenario, with the answers that it gives.
    Line(Box<Node>, Vec<Answers>, Span),
    Event(Box<EventCall>),
    Repeat(Box<Repeat>),
}

#[derive(Clone, Debug)]
pub enum Place {
    Local(usize),
    Global(usize),
    /// A result of the event in hand. It becomes a global if the event is accepted.
    Result(usize),
    /// What a host passed in.
    Input(usize),
    Slot(usize),
    Member {
        first: usize,
        len: usize,
        index: Box<Node>,
    },
    Cell {
        list: ListRef,
        row: Box<Node>,
        column: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ListRef {
    Sheet(usize),
    /// The faces of one roll, highest first.
    Pool(usize),
    /// The faces that a scenario gives as an answer.
    Given,
    /// The options of the choice in hand.
    Offers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinOp {
    Add,
    Sub,
    Mul,
    Div,
    DivUp,
    Rem,
    Min,
    Max,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl BinOp {
    /// `None` on overflow, or on division by zero.
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        let inexact = || a % b != 0;
        let value = match self {
            Self::Add => a.checked_add(b)?,
            Self::Sub => a.checked_sub(b)?,
            Self::Mul => a.checked_mul(b)?,
            Self::Div => a.checked_div(b)? - i64::from((a < 0) != (b < 0) && inexact()),
            Self::DivUp => a.checked_div(b)? + i64::from((a < 0) == (b < 0) && inexact()),
            Self::Rem => {
                a.checked_rem(b)?
                    + if (a < 0) != (b < 0) && inexact() {
                        b
                    } else {
                        0
                    }
            }
            Self::Min => return Some(a.min(b)),
            Self::Max => return Some(a.max(b)),
            Self::Eq => (a == b).into(),
            Self::Ne => (a != b).into(),
            Self::Lt => (a < b).into(),
            Self::Le => (a <= b).into(),
            Self::Gt => (a > b).into(),
            Self::Ge => (a >= b).into(),
        };
        (value != ABSENT).then_some(value)
    }

    pub fn compares(self) -> bool {
        matches!(
            self,
            Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scan {
    Sum,
    Highest,
    Lowest,
    /// The index of the first that is highest.
    WithHighest,
    WithLowest,
}

#[derive(Debug)]
pub struct Roll {
    /// `None` for a scenario's own dice.
    pub question: Option<usize>,
    /// `None` for faces from 1 up to the number of sides.
    pub faces: Option<Arc<[i64]>>,
    pub explodes: bool,
    pub reading: Reading,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Sum,
    /// How many dice reach the threshold.
    Successes,
    /// The sum, with the faces left in this pool.
    Faces(usize),
    /// As `Faces` if the program's `pools` says that a rule reads them, and else as `Sum`.
    Kept(usize),
}

#[derive(Debug)]
pub struct Ask {
    pub question: usize,
    pub groups: Vec<OfferGroup>,
    /// The locals that have names where it is asked, in which best play is described.
    pub seen: Vec<(String, usize, Type)>,
    pub span: Span,
}

/// One named option of a choice, or one run of like options.
#[derive(Debug)]
pub struct OfferGroup {
    /// The type of an offer's label.
    pub label: Type,
    /// Whether its offers are a list's entries or free text, and not options that have names.
    pub free_text: bool,
    pub about: Option<String>,
}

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

/// What a trace says at some point, and the values that go with it.
#[derive(Debug)]
pub enum Point {
    /// A character is made: each field's starting value, or absent.
    Created,
    /// Each argument, or absent.
    Event(usize),
    /// A wait on this clock starts: its length.
    Wait(usize),
    /// The wait has come this far.
    Time(usize),
    /// A rule or a repeated harm's case fires.
    Fired(usize),
    /// A window opens. One that opens for a member or an entry has its name, of this type.
    Opened(usize, Option<Type>),
    /// Before, the armour's own number, and after. A formula has no sign.
    Armour(usize, &'static str),
    /// The total, of this type.
    Band(usize, Type),
    /// Counts for coverage and says nothing: the part is this one plus the value, if any.
    Reached(usize),
    /// The member, the old value and the new.
    Changed(usize),
    /// In this list and column: the entry's key, the old value and the new.
    CellChanged(usize, usize),
    /// The entry's cells.
    Added(usize),
    /// The entry's key.
    Removed(usize),
    Reported(usize),
    Let(String, Type),
    /// A `measure` line, played in a game that is under way.
    Measured(String, Type),
    Note(Template),
}

impl Point {
    /// The part of the ruleset that it stands for. For `Reached`, that is the first that it may.
    pub fn part(&self) -> Option<usize> {
        match *self {
            Self::Fired(part)
            | Self::Opened(part, _)
            | Self::Armour(part, _)
            | Self::Band(part, _) => Some(part),
            Self::Reached(first) => Some(first),
            _ => None,
        }
    }
}

/// A line's answers to one question, in order. The last stands for all that follow.
#[derive(Clone, Debug)]
pub struct Answers {
    pub question: usize,
    /// For a choice, each gives a row of the offers or -1. For a roll, it gives the total, or
    /// fills [`ListRef::Given`] and gives absent.
    pub given: Vec<(Node, Span)>,
}

#[derive(Clone, Debug)]
pub struct EventCall {
    pub event: usize,
    pub arguments: Vec<Node>,
    pub attempt: Attempt,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attempt {
    Must,
    Try,
    Refused,
}

/// A scenario's `repeat`.
#[derive(Clone, Debug)]
pub struct Repeat {
    pub count: Option<Node>,
    pub until: Node,
    pub body: Node,
    /// Whether it is inside no other, and so sets `rounds`.
    pub outermost: bool,
    pub span: Span,
}

impl Node {
    pub const NOTHING: Node = Node::Const(0);

    pub fn constant(&self) -> Option<i64> {
        match self {
            Self::Const(value) => Some(*value),
            _ => None,
        }
    }

    pub fn local(local: usize) -> Node {
        Self::Read(Place::Local(local))
    }

    pub fn set(local: usize, value: Node) -> Node {
        Place::Local(local).write(value)
    }

    /// Sets a local to `local op other`, for an operator that cannot fail.
    pub(crate) fn update(local: usize, op: BinOp, other: impl Into<Node>) -> Node {
        Self::set(local, Self::local(local).with(op, other))
    }

    /// `self op other`. `span` is blamed if that overflows.
    pub fn op(self, op: BinOp, other: Node, span: Span) -> Node {
        if let Some(value) = self
            .constant()
            .zip(other.constant())
            .and_then(|(a, b)| op.apply(a, b))
        {
            return Self::Const(value);
        }
        match self {
            Self::Math(first, mut terms) if !op.compares() => {
                terms.push((op, other, span));
                Self::Math(first, terms)
            }
            first => Self::Math(Box::new(first), vec![(op, other, span)]),
        }
    }

    /// `self op other`, for an operator that cannot fail.
    pub fn with(self, op: BinOp, other: impl Into<Node>) -> Node {
        self.op(op, other.into(), Span::default())
    }

    /// This, once `steps` have run.
    pub(crate) fn after(self, mut steps: Vec<Node>) -> Node {
        if steps.is_empty() {
            return self;
        }
        steps.push(self);
        Self::Block(steps)
    }

    pub fn negated(self) -> Node {
        match self {
            Self::Const(value) => Self::Const((value == 0).into()),
            other => Self::Not(Box::new(other)),
        }
    }

    pub fn then(self, yes: Node) -> Node {
        self.either(yes, Self::NOTHING)
    }

    pub fn either(self, yes: Node, no: Node) -> Node {
        Self::branch(vec![(self, yes)], no)
    }

    pub fn branch(mut arms: Vec<(Node, Node)>, mut otherwise: Node) -> Node {
        arms.retain(|(condition, _)| condition.constant() != Some(0));
        if let Some(at) = arms
            .iter()
            .position(|(condition, _)| condition.constant().is_some())
        {
            otherwise = arms.swap_remove(at).1;
            arms.truncate(at);
        }
        if arms.is_empty() {
            otherwise
        } else {
            Self::If(arms, Box::new(otherwise))
        }
    }

    /// The one of `cases` at this index, which must be cheap to work out again.
    pub fn select(self, mut cases: Vec<Node>) -> Node {
        if let Some(table) = cases
            .iter()
            .map(Node::constant)
            .collect::<Option<Arc<[i64]>>>()
        {
            return self.lookup(table);
        }
        let last = cases.pop().unwrap_or(Self::NOTHING);
        let arms = cases
            .into_iter()
            .enumerate()
            .map(|(i, case)| (self.clone().with(BinOp::Eq, i), case));
        Self::branch(arms.collect(), last)
    }

    pub fn lookup(self, table: Arc<[i64]>) -> Node {
        match self
            .constant()
            .and_then(|at| table.get(usize::try_from(at).ok()?))
        {
            Some(value) => Self::Const(*value),
            None => Self::Lookup(Box::new(self), table),
        }
    }

    pub fn trace(point: Point, span: Span, values: Vec<Node>) -> Node {
        Self::Trace(Arc::new(point), span, values)
    }

    /// Calls `visit` on each node directly inside this one.
    pub fn children<'a>(&'a self, visit: &mut dyn FnMut(&'a Node)) {
        match self {
            Self::Read(place) => place.inner().into_iter().for_each(visit),
            Self::Write(place, value) => {
                place.inner().into_iter().chain([&**value]).for_each(visit)
            }
            Self::Math(first, terms) => [&**first]
                .into_iter()
                .chain(terms.iter().map(|term| &term.1))
                .for_each(visit),
            Self::If(arms, otherwise) => arms
                .iter()
                .flat_map(|(a, b)| [a, b])
                .chain([&**otherwise])
                .for_each(visit),
            Self::All(nodes) | Self::Any(nodes) | Self::Block(nodes) | Self::Call(_, nodes) => {
                nodes.iter().for_each(visit)
            }
            Self::Push(_, nodes, _) | Self::Stop(_, nodes) | Self::Trace(_, _, nodes) => {
                nodes.iter().for_each(visit)
            }
            Self::Not(node)
            | Self::Loop(node, _)
            | Self::Lookup(node, _)
            | Self::Position(node, _) => visit(node),
            Self::Find(_, node) | Self::Uniform(node, _) | Self::As(_, node) => visit(node),
            Self::Roll {
                count,
                sides,
                threshold,
                ..
            } => [count, sides, threshold]
                .into_iter()
                .for_each(|node| visit(node)),
            Self::Line(body, answers, _) => [&**body]
                .into_iter()
                .chain(answers.iter().flat_map(|a| &a.given).map(|a| &a.0))
                .for_each(visit),
            Self::Event(call) => call.arguments.iter().for_each(visit),
            Self::Repeat(repeat) => repeat
                .count
                .iter()
                .chain([&repeat.until, &repeat.body])
                .for_each(visit),
            Self::Const(_)
            | Self::Break
            | Self::Continue
            | Self::Scan { .. }
            | Self::Rank
            | Self::Ask(_) => {}
            Self::Rows(_) | Self::Empty(_) | Self::Tidy(_) => {}
        }
    }
}

impl From<i64> for Node {
    fn from(value: i64) -> Self {
        Self::Const(value)
    }
}

impl From<i32> for Node {
    fn from(value: i32) -> Self {
        Self::Const(value.into())
    }
}

impl From<usize> for Node {
    fn from(value: usize) -> Self {
        Self::Const(value as i64)
    }
}

impl Place {
    pub fn cell(list: ListRef, row: Node, column: usize) -> Place {
        Self::Cell {
            list,
            row: Box::new(row),
            column,
        }
    }

    pub fn read(&self) -> Node {
        Node::Read(self.clone())
    }

    pub fn write(&self, value: impl Into<Node>) -> Node {
        Node::Write(self.clone(), Box::new(value.into()))
    }

    fn inner(&self) -> Option<&Node> {
        match self {
            Self::Member { index: node, .. } | Self::Cell { row: node, .. } => Some(node),
            _ => None,
        }
    }
}
