//! The locals of the routine or the line in hand.

use rustc_hash::FxHashMap;

use super::{Lowerer, marks::MarkUnderWay};
use crate::{
    ir::{ABSENT, BinOp, Node},
    model::{Expr, LocalId, MarkingRule},
};

/// One of the core's locals. It may hold one of the model's, or something that has no name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Temp(pub usize);

impl Temp {
    pub fn get(self) -> Node {
        Node::local(self.0)
    }

    pub fn set(self, value: impl Into<Node>) -> Node {
        Node::set(self.0, value.into())
    }

    /// `self op other`, for an operator that cannot fail.
    pub fn with(self, op: BinOp, other: impl Into<Node>) -> Node {
        self.get().with(op, other)
    }

    /// Sets it to `self op other`, for an operator that cannot fail.
    pub fn update(self, op: BinOp, other: impl Into<Node>) -> Node {
        self.set(self.with(op, other))
    }

    pub fn is_absent(self) -> Node {
        self.with(BinOp::Eq, ABSENT)
    }

    pub fn is_given(self) -> Node {
        self.with(BinOp::Ne, ABSENT)
    }
}

impl From<Temp> for Node {
    fn from(temp: Temp) -> Self {
        temp.get()
    }
}

#[derive(Default)]
pub(super) struct Frame<'a> {
    /// Where each of the model's locals is held. One that is written out twice moves.
    temps: FxHashMap<LocalId, Temp>,
    /// How many locals are in use, and the most that have been.
    locals: usize,
    pub most_locals: usize,

    /// Says whether the steps in hand have met a `stop`, if they have had one so far.
    pub stopped: Option<Temp>,
    /// The marks whose consequences are being written out, outermost first.
    pub marks: Vec<MarkUnderWay>,
    /// The rules with `during` that the outermost of those marks brings with it.
    pub rules_during: &'a [MarkingRule],
    /// Whether a bare name in a scenario reads whichever sheet is in hand, as in an answer.
    pub speaks_for_anyone: bool,
    /// How many times the steps in hand have turned to another character's sheet.
    pub sheets_deep: usize,
    /// The expressions that a line has worked out once, for all its characters.
    pub worked_out: Vec<(&'a Expr, Temp)>,
}

impl Lowerer<'_> {
    /// A new local. A routine's arguments fill its first ones.
    pub(super) fn temp(&mut self) -> Temp {
        let temp = Temp(self.frame.locals);
        self.frame.locals += 1;
        self.frame.most_locals = self.frame.most_locals.max(self.frame.locals);
        temp
    }

    /// A new local, which holds one of the model's from here on.
    pub(super) fn temp_for(&mut self, local: impl Into<Option<LocalId>>) -> Temp {
        let temp = self.temp();
        self.hold_in(temp, local);
        temp
    }

    /// From here on, one of the model's locals is held in `temp`.
    pub(super) fn hold_in(&mut self, temp: Temp, local: impl Into<Option<LocalId>>) {
        if let Some(local) = local.into() {
            self.frame.temps.insert(local, temp);
        }
    }

    /// Where one of the model's locals is held. Whatever makes a local is lowered before its uses.
    pub(super) fn temp_of(&self, local: LocalId) -> Temp {
        self.frame.temps[&local]
    }

    /// A way to read `value` as often as need be. Any step that works it out is added to `steps`.
    pub(super) fn reusable(&mut self, value: Node, steps: &mut Vec<Node>) -> Node {
        if value.constant().is_some() {
            return value;
        }
        let temp = self.temp();
        steps.push(temp.set(value));
        temp.get()
    }

    /// Lowers the body of a loop. Any locals that it borrows stay taken, since the loop's own may be
    /// made after it.
    pub(super) fn keeping_locals<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let lowered = lower(self);
        self.frame.locals = self.frame.most_locals;
        lowered
    }

    /// Lowers something whose locals can then be used again, so that a long block needs few.
    pub(super) fn borrowing_locals<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let in_use = self.frame.locals;
        let lowered = lower(self);
        self.frame.locals = in_use;
        lowered
    }
}
