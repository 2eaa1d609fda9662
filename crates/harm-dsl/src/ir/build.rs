//! Building nodes. Whatever is known before play is worked out as it is built.

use std::sync::Arc;

use super::{BinOp, ListRef, Node, Place, Point, Span};

impl Node {
    pub const NOTHING: Node = Node::Const(0);
    pub const TRUE: Node = Node::Const(1);

    pub fn local(local: usize) -> Node {
        Self::Read(Place::Local(local))
    }

    pub fn set(local: usize, value: Node) -> Node {
        Place::Local(local).write(value)
    }

    /// `self op other`. `span` is blamed if that overflows, or divides by zero.
    pub fn op(self, op: BinOp, other: impl Into<Node>, span: Span) -> Node {
        let other = other.into();
        let constants = self.constant().zip(other.constant());
        if let Some(value) = constants.and_then(|(left, right)| op.apply(left, right)) {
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
        self.op(op, other, Span::default())
    }

    /// This number with the other sign.
    pub(crate) fn opposite(self, span: Span) -> Node {
        Node::Const(0).op(BinOp::Sub, self, span)
    }

    /// This number without its sign. It is read twice.
    pub(crate) fn magnitude(self, span: Span) -> Node {
        self.clone().opposite(span).with(BinOp::Max, self)
    }

    /// This flag the other way round.
    pub fn negated(self) -> Node {
        match self {
            Self::Const(value) => Self::Const((value == 0).into()),
            other => Self::Not(Box::new(other)),
        }
    }

    /// This, once `steps` have run.
    pub(crate) fn after(self, mut steps: Vec<Node>) -> Node {
        if steps.is_empty() {
            return self;
        }
        steps.push(self);
        Self::Block(steps)
    }

    /// Runs `pass` again and again, until it breaks off.
    pub(crate) fn repeat(pass: Vec<Node>, span: Span) -> Node {
        Self::Loop(Box::new(Self::Block(pass)), span)
    }

    /// `yes` if this holds, and otherwise nothing.
    pub fn then(self, yes: Node) -> Node {
        self.either(yes, Self::NOTHING)
    }

    pub fn either(self, yes: Node, no: Node) -> Node {
        Self::branch(vec![(self, yes)], no)
    }

    /// The value of the first arm whose condition holds.
    pub fn branch(mut arms: Vec<(Node, Node)>, mut otherwise: Node) -> Node {
        arms.retain(|(condition, _)| condition.constant() != Some(0));
        let always_holds = |(condition, _): &(Node, Node)| condition.constant().is_some();
        if let Some(last) = arms.iter().position(always_holds) {
            (_, otherwise) = arms.swap_remove(last);
            arms.truncate(last);
        }
        if arms.is_empty() {
            otherwise
        } else {
            Self::If(arms, Box::new(otherwise))
        }
    }

    /// The one of `cases` at this index, which must be cheap to work out again.
    pub fn select(self, mut cases: Vec<Node>) -> Node {
        if let Some(table) = cases.iter().map(Node::constant).collect() {
            return self.lookup(table);
        }
        let last = cases.pop().unwrap_or(Self::NOTHING);
        let mut arms = vec![];
        for (position, case) in cases.into_iter().enumerate() {
            arms.push((self.clone().with(BinOp::Eq, position), case));
        }
        Self::branch(arms, last)
    }

    /// The table's entry at this index.
    pub fn lookup(self, table: Arc<[i64]>) -> Node {
        let index = self
            .constant()
            .and_then(|index| usize::try_from(index).ok());
        match index.and_then(|index| table.get(index)) {
            Some(value) => Self::Const(*value),
            None => Self::Lookup(Box::new(self), table),
        }
    }

    /// These steps, as those of whatever has this name.
    pub(crate) fn named(self, name: &str) -> Node {
        match self {
            Self::Const(_) => self,
            steps => Self::Named(name.into(), Box::new(steps)),
        }
    }

    pub fn trace(point: Point, span: Span, values: Vec<Node>) -> Node {
        Self::Trace(Arc::new(point), span, values)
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
    pub fn cell(list: ListRef, row: impl Into<Node>, column: usize) -> Place {
        Self::Cell {
            list,
            row: Box::new(row.into()),
            column,
        }
    }

    pub fn read(&self) -> Node {
        Node::Read(self.clone())
    }

    pub fn write(&self, value: impl Into<Node>) -> Node {
        Node::Write(self.clone(), Box::new(value.into()))
    }
}
