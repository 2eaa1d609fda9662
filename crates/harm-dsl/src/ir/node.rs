//! The core's constructs. Each gives a value; those that are only steps give 0.

use std::sync::Arc;

use super::{
    Ask, Attempt, BinOp, EventId, ListId, Point, PoolId, QuestionId, ResultId, Roll, RollNumbers,
    RoutineId, Scan, Span, Stop,
    company::{Crowd, SideBySide, Turns},
};
use crate::model::{ClockId, RosterQuery, WindowId};

#[derive(Clone, Debug)]
pub enum Node {
    Const(i64),
    Read(Place),
    Write(Place, Box<Node>),

    // Arithmetic and tests.
    /// Worked out from left to right. Each term has the place to blame if it fails.
    Math(Box<Node>, Vec<(BinOp, Node, Span)>),
    All(Vec<Node>),
    Any(Vec<Node>),
    Not(Box<Node>),
    /// The table's entry at an index.
    Lookup(Box<Node>, Arc<[i64]>),
    /// What a key is paired with, or -1.
    Position(Box<Node>, Arc<[(i64, i64)]>),
    /// One value from the `len` slots that start at `first`.
    Scan {
        scan: Scan,
        first: usize,
        len: usize,
    },

    // Control.
    /// Each condition with its value, and the value for when none holds.
    If(Vec<(Node, Node)>, Box<Node>),
    /// Gives the value of its last node.
    Block(Vec<Node>),
    Loop(Box<Node>, Span),
    Break,
    Continue,
    Call(RoutineId, Vec<Node>),

    // Lists.
    /// How many rows there are, present or not.
    Rows(ListRef),
    /// The first row that is present and has this key, or -1.
    Find(ListRef, Box<Node>),
    /// Just gives its `Rows` or its `Find`. It hints that nothing which is done with that rests on
    /// the order of the older rows. Without it, anything may.
    InAnyOrder(Box<Node>),
    Push(ListRef, Vec<Node>, Span),
    Empty(ListRef),
    /// Drops the removed rows.
    Tidy(ListRef),
    /// Orders the offers by rank, keeping the order of equals.
    Rank,

    // Chance and choice.
    Roll(Arc<Roll>, Box<RollNumbers<Node>>),
    BestOfPool(Box<BestOfPool>),
    /// A number from 0 up to, and not including, this one.
    Uniform(Box<Node>, Span),
    /// The row of [`ListRef::Offers`] that is taken.
    Ask(Arc<Ask>),

    // Telling.
    Stop(Arc<Stop>, Vec<Node>),
    /// Left out, arguments and all, when nothing is traced.
    Trace(Arc<Point>, Span, Vec<Node>),
    /// Does nothing, and tells a solver what it could not work out about timers.
    TimeHint(TimeHint),

    /// Just runs the node, which is the steps of the rule, window, move, choice or event of this name.
    Named(Arc<str>, Box<Node>),

    // Characters. What is shared can be read and written whoever's sheet is in hand.
    /// Runs a node on the sheet of the character at this position.
    As(usize, Box<Node>),
    /// Runs the second node on the sheet of the character that the first gives, who is not nobody.
    On(Box<Node>, Box<Node>),
    /// Runs a node with nobody's sheet in hand.
    AtTable(Box<Node>),
    /// The character whose sheet is in hand, or nobody.
    Who,
    Roster(RosterQuery, Box<Node>),
    Turns(Box<Turns>),
    SideBySide(Box<SideBySide>),
    /// Just runs the node. It hints that its code is best written apart for each character that
    /// a local might hold, who is nobody or one of a crowd.
    Apart {
        local: usize,
        among: Crowd,
        inner: Box<Node>,
    },
    /// Adds the character in hand to [`Crowd::Enrolled`](super::Crowd::Enrolled).
    Enrol,
    /// Empties that crowd. Every sheet's [`settling_slots`](super::Program::settling_slots) hold 0.
    Unenrol,
    /// Puts the sheet in hand back as it was when its character was made.
    Remake,

    // Scenarios.
    /// One line, with the answers that it gives.
    Line(Box<Node>, Vec<Answers>, Span),
    Event(Box<EventCall>),
    /// Runs several events, one of which must be refused. That undoes them all.
    Refused(Box<Node>, EventId, Span),
    Repeat(Box<Repeat>),
}

#[derive(Clone, Debug)]
pub enum TimeHint {
    /// So much time is to pass on a clock. The node only reads. No timer runs down without this.
    Passes(ClockId, Box<Node>),
    /// The time left on one of this window's timers is read as a value.
    TimeIsRead(WindowId),
    /// One entry's timer is up. It may matter which goes first, if another's is up too.
    EntryIsDue(WindowId),
}

#[derive(Clone, Debug)]
pub enum Place {
    Local(usize),
    Global(usize),
    /// A result of the event in hand. It becomes a global if the event is accepted.
    Result(ResultId),
    /// What a host passed in.
    Input(usize),
    Slot(usize),
    /// One of the `len` slots that start at `first`.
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
    Sheet(ListId),
    /// The faces of one roll, highest first.
    Pool(PoolId),
    /// The faces that a scenario gives as an answer.
    Given,
    /// The options of the choice in hand.
    Offers,
}

/// The sum of the best few of some dice, worked out in two ways that have the same odds.
#[derive(Clone, Debug)]
pub struct BestOfPool {
    /// The roll's name. A line that answers it needs the dice as they are played.
    pub question: Option<QuestionId>,
    /// Rolls the dice as they are written, and then goes through them.
    pub played: Node,
    /// One roll that keeps the best, whose odds a solver can find by counting faces.
    pub counted: Node,
}

/// A line's answers to one question, in order. The last stands for all that follow.
#[derive(Clone, Debug)]
pub struct Answers {
    pub question: QuestionId,
    /// For a choice, each gives a row of the offers or -1. For a roll, it gives the total, or
    /// fills [`ListRef::Given`] and gives absent.
    pub given: Vec<(Node, Span)>,
    /// Steps to take each time that it is asked, before it is answered. With these, there may be no
    /// answers.
    pub observers: Vec<Node>,
}

#[derive(Clone, Debug)]
pub struct EventCall {
    pub event: EventId,
    pub arguments: Vec<Node>,
    pub attempt: Attempt,
    pub span: Span,
}

/// A scenario's `repeat`.
#[derive(Clone, Debug)]
pub struct Repeat {
    pub count: Option<Node>,
    pub until: Node,
    pub body: Node,
    /// Whether it is inside no other, and so sets `rounds`.
    pub outermost: bool,
    /// Whether it is inside a `for`, and so may be begun more than once.
    pub is_in_for: bool,
    pub span: Span,
}

impl Node {
    pub(crate) fn in_any_order(self) -> Self {
        Self::InAnyOrder(Box::new(self))
    }

    pub(crate) fn time_passes(clock: ClockId, length: Node) -> Self {
        Self::TimeHint(TimeHint::Passes(clock, Box::new(length)))
    }

    pub fn constant(&self) -> Option<i64> {
        match self {
            Self::Const(value) => Some(*value),
            _ => None,
        }
    }

    /// Calls `visit` on each node directly inside this one.
    pub fn children<'a>(&'a self, visit: &mut dyn FnMut(&'a Node)) {
        match self {
            Self::Const(_)
            | Self::Break
            | Self::Continue
            | Self::Scan { .. }
            | Self::Rank
            | Self::Who
            | Self::Enrol
            | Self::Unenrol
            | Self::Remake
            | Self::Ask(_)
            | Self::TimeHint(TimeHint::TimeIsRead(_) | TimeHint::EntryIsDue(_))
            | Self::Rows(_)
            | Self::Empty(_)
            | Self::Tidy(_) => {}
            Self::Not(node)
            | Self::Loop(node, _)
            | Self::Lookup(node, _)
            | Self::Position(node, _)
            | Self::Find(_, node)
            | Self::Uniform(node, _)
            | Self::AtTable(node)
            | Self::InAnyOrder(node)
            | Self::Named(_, node)
            | Self::TimeHint(TimeHint::Passes(_, node))
            | Self::Roster(_, node)
            | Self::Apart { inner: node, .. }
            | Self::Refused(node, ..)
            | Self::As(_, node) => visit(node),
            Self::On(who, node) => {
                visit(who);
                visit(node);
            }
            Self::Turns(turns) => visit(&turns.body),
            Self::SideBySide(both) => visit(&both.together),
            Self::All(nodes)
            | Self::Any(nodes)
            | Self::Block(nodes)
            | Self::Call(_, nodes)
            | Self::Push(_, nodes, _)
            | Self::Stop(_, nodes)
            | Self::Trace(_, _, nodes) => nodes.iter().for_each(visit),
            Self::Read(place) => place.children(visit),
            Self::Write(place, value) => {
                place.children(visit);
                visit(value);
            }
            Self::Math(first, terms) => {
                visit(first);
                for (_, term, _) in terms {
                    visit(term);
                }
            }
            Self::If(arms, otherwise) => {
                for (condition, value) in arms {
                    visit(condition);
                    visit(value);
                }
                visit(otherwise);
            }
            Self::Roll(_, numbers) => {
                for number in RollNumbers::as_ref(numbers).into_array() {
                    visit(number);
                }
            }
            Self::BestOfPool(best) => {
                visit(&best.played);
                visit(&best.counted);
            }
            Self::Line(body, answers, _) => {
                visit(body);
                for answers in answers {
                    let given = answers.given.iter().map(|(answer, _)| answer);
                    given.chain(&answers.observers).for_each(&mut *visit);
                }
            }
            Self::Event(call) => call.arguments.iter().for_each(visit),
            Self::Repeat(repeat) => {
                if let Some(count) = &repeat.count {
                    visit(count);
                }
                visit(&repeat.until);
                visit(&repeat.body);
            }
        }
    }

    /// Whether this node passes the test, or any that lies inside it. Calls are not followed.
    pub fn any(&self, test: &impl Fn(&Node) -> bool) -> bool {
        let mut is_found = test(self);
        self.children(&mut |child| is_found = is_found || child.any(test));
        is_found
    }
}

impl Place {
    fn children<'a>(&'a self, visit: &mut dyn FnMut(&'a Node)) {
        if let Self::Member { index: node, .. } | Self::Cell { row: node, .. } = self {
            visit(node);
        }
    }
}
