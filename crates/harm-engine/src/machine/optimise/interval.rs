//! Interval arithmetic: what an operator can give, and what a comparison tells, from the least and
//! the most that each side can be.

use std::ops::RangeInclusive;

use harm_dsl::ir::BinOp;

use crate::machine::op::Comparison;

/// Every number from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const ANY: Self = Self::new(i64::MIN, i64::MAX);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub fn exactly(value: i64) -> Self {
        Self::new(value, value)
    }

    /// An end that overflowed is no end.
    fn from_ends(low: Option<i64>, high: Option<i64>) -> Self {
        Self::new(low.unwrap_or(i64::MIN), high.unwrap_or(i64::MAX))
    }

    /// Its value, if it holds only one.
    pub fn only(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    /// How many values it holds.
    pub fn size(self) -> u64 {
        self.high.abs_diff(self.low).saturating_add(1)
    }

    /// Those of its values that lie within `bounds`.
    pub fn within(self, bounds: RangeInclusive<i64>) -> RangeInclusive<i64> {
        self.low.max(*bounds.start())..=self.high.min(*bounds.end())
    }

    /// The least interval that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn hull_of(intervals: impl IntoIterator<Item = Self>) -> Self {
        intervals
            .into_iter()
            .reduce(Self::hull)
            .unwrap_or(Self::ANY)
    }

    /// What `a op b` can be.
    pub fn math(op: BinOp, a: Self, b: Self) -> Self {
        if a.only().is_some() && b.only().is_some() {
            return op.apply(a.low, b.low).map_or(Self::ANY, Self::exactly);
        }
        match op {
            BinOp::Add => Self::from_ends(op.apply(a.low, b.low), op.apply(a.high, b.high)),
            BinOp::Sub => Self::from_ends(op.apply(a.low, b.high), op.apply(a.high, b.low)),
            BinOp::Min | BinOp::Max | BinOp::Mul => Self::between_corners(op, a, b),
            BinOp::Div | BinOp::DivUp if b.low > 0 => Self::between_corners(op, a, b),
            BinOp::Rem if b.low > 0 => Self::new(0, b.high - 1),
            BinOp::Eq => Self::truth(Comparison::Equal, a, b),
            BinOp::Ne => Self::truth(Comparison::Unequal, a, b),
            BinOp::Lt => Self::truth(Comparison::Less, a, b),
            BinOp::Le => Self::truth(Comparison::AtMost, a, b),
            BinOp::Gt => Self::truth(Comparison::Less, b, a),
            BinOp::Ge => Self::truth(Comparison::AtMost, b, a),
            _ => Self::ANY,
        }
    }

    fn truth(comparison: Comparison, a: Self, b: Self) -> Self {
        let split = Sides { a, b }.split(comparison);
        Self::new(
            split.if_false.is_none().into(),
            split.if_true.is_some().into(),
        )
    }

    /// For an operator that only rises or only falls along each side, and so has its extremes where
    /// both sides are at an end.
    fn between_corners(op: BinOp, a: Self, b: Self) -> Self {
        let corner = |a: i64, b: i64| op.apply(a, b).map_or(Self::ANY, Self::exactly);
        Self::hull_of([
            corner(a.low, b.low),
            corner(a.low, b.high),
            corner(a.high, b.low),
            corner(a.high, b.high),
        ])
    }
}

/// What the two sides of a comparison can be.
#[derive(Clone, Copy)]
pub(super) struct Sides {
    pub a: Interval,
    pub b: Interval,
}

/// What the sides can be on each way out of a test. `None` is a way that cannot be taken.
pub(super) struct Split {
    pub if_true: Option<Sides>,
    pub if_false: Option<Sides>,
}

impl Sides {
    pub fn split(self, comparison: Comparison) -> Split {
        let (if_true, if_false) = match comparison {
            Comparison::Equal => (self.equal(), self.unequal()),
            Comparison::Unequal => (self.unequal(), self.equal()),
            Comparison::Less => (self.below_by(1), self.above_by(0)),
            Comparison::AtMost => (self.below_by(0), self.above_by(1)),
        };
        Split { if_true, if_false }
    }

    /// Supposing that `a + gap <= b`.
    fn below_by(self, gap: i64) -> Option<Self> {
        let Self { a, b } = self;
        let least_b = a.low.checked_add(gap)?;
        let most_a = b.high.checked_sub(gap)?;
        (a.low <= most_a).then(|| Self {
            a: Interval::new(a.low, a.high.min(most_a)),
            b: Interval::new(b.low.max(least_b), b.high),
        })
    }

    /// Supposing that `a >= b + gap`.
    fn above_by(self, gap: i64) -> Option<Self> {
        self.swapped().below_by(gap).map(Self::swapped)
    }

    fn equal(self) -> Option<Self> {
        let Self { a, b } = self;
        let shared = Interval::new(a.low.max(b.low), a.high.min(b.high));
        (shared.low <= shared.high).then_some(Self {
            a: shared,
            b: shared,
        })
    }

    fn unequal(self) -> Option<Self> {
        match (self.below_by(1), self.above_by(1)) {
            (Some(below), Some(above)) => Some(Self {
                a: below.a.hull(above.a),
                b: below.b.hull(above.b),
            }),
            (below, above) => below.or(above),
        }
    }

    fn swapped(self) -> Self {
        Self {
            a: self.b,
            b: self.a,
        }
    }
}
