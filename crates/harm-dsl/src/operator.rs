//! The operators, and what each does to two whole numbers.

use crate::dice::Dice;

/// An argument that was left out, or a result that was not reported. No arithmetic yields it.
pub const ABSENT: i64 = i64::MIN;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinOp {
    Add,
    Sub,
    Mul,
    /// Rounds down, towards minus infinity.
    Div,
    DivUp,
    /// What [`Div`](Self::Div) leaves over, which has the sign of the divisor.
    Rem,
    Min,
    Max,
    /// The most that the `Dice` value on its left can come to. It takes no notice of its right.
    MostOfDice,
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
        // Rust divides towards zero, which is upwards when the signs differ.
        let signs_differ = (a < 0) != (b < 0);
        let is_inexact = || a % b != 0;
        let value = match self {
            Self::Add => a.checked_add(b)?,
            Self::Sub => a.checked_sub(b)?,
            Self::Mul => a.checked_mul(b)?,
            Self::Div => a.checked_div(b)? - i64::from(signs_differ && is_inexact()),
            Self::DivUp => a.checked_div(b)? + i64::from(!signs_differ && is_inexact()),
            Self::Rem => a.checked_rem(b)? + if signs_differ && is_inexact() { b } else { 0 },
            Self::Min => return Some(a.min(b)),
            Self::Max => return Some(a.max(b)),
            Self::MostOfDice => Dice::from_raw(a).most(),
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

    /// The comparison that holds just when this one does not. `None` if this is no comparison.
    pub fn opposite(self) -> Option<Self> {
        Some(match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Lt => Self::Ge,
            Self::Le => Self::Gt,
            Self::Gt => Self::Le,
            Self::Ge => Self::Lt,
            _ => return None,
        })
    }

    pub(crate) fn divides(self) -> bool {
        matches!(self, Self::Div | Self::DivUp | Self::Rem)
    }

    /// Whether it asks only if two things are the same, so that they need have no order.
    pub(crate) fn tests_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }
}

/// The greatest common divisor, by Euclid's algorithm; or 1 if both are 0.
pub(crate) fn common_factor(a: i64, b: i64) -> i64 {
    if b == 0 {
        a.abs().max(1)
    } else {
        common_factor(b, a % b)
    }
}
