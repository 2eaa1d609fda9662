//! What `round_up` and `round_down` see: an expression worked out in fractions.
//!
//! Sums, products, `if`, `pick`, some built-in functions, and `sum`, `highest` and `lowest` of a
//! value keep a fraction. Anything else is a whole number, however it was worked out.

use super::{Expr, ExprKind, Reduction, live_branches};
use crate::{
    builtins::Arithmetic,
    declare::Rounding,
    operator::{BinOp, common_factor},
};

impl Rounding {
    /// The division that rounds this way.
    pub fn division(self) -> BinOp {
        match self {
            Self::Down => BinOp::Div,
            Self::Up => BinOp::DivUp,
        }
    }
}

impl Expr {
    /// Whether a division stands where its fraction would be kept.
    pub fn has_fraction(&self) -> bool {
        match &self.kind {
            ExprKind::Math(first, terms) => {
                let mut terms = terms.iter();
                first.has_fraction()
                    || terms.any(|term| term.op == BinOp::Div || term.value.has_fraction())
            }
            ExprKind::Negate(inner) => inner.has_fraction(),
            ExprKind::If(branches, otherwise) => {
                branches.iter().any(|branch| branch.then.has_fraction()) || otherwise.has_fraction()
            }
            ExprKind::Pick { cases, .. } => cases.iter().any(Expr::has_fraction),
            ExprKind::Function(call) => match call.function.arithmetic {
                Arithmetic::Whole => false,
                Arithmetic::Chain { .. } | Arithmetic::Magnitude => {
                    call.arguments.iter().any(Expr::has_fraction)
                }
            },
            ExprKind::Aggregate(aggregate) => {
                let keeps = matches!(
                    aggregate.reduction,
                    Reduction::Total | Reduction::Extreme(_)
                );
                keeps && aggregate.value.has_fraction()
            }
            _ => false,
        }
    }

    /// Its value when it is rounded only at the end, if that is known before play.
    pub fn known_when_rounded(&self, rounding: Rounding) -> Option<i64> {
        let fraction = self.known_fraction()?;
        rounding.division().apply(fraction.top, fraction.bottom)
    }

    fn known_fraction(&self) -> Option<Fraction> {
        if !self.has_fraction() {
            return Fraction::new(self.known?, 1);
        }
        match &self.kind {
            ExprKind::Math(first, terms) => {
                let mut total = first.known_fraction()?;
                for term in terms {
                    total = total.with(term.op, term.value.known_fraction()?)?;
                }
                Some(total)
            }
            ExprKind::Negate(inner) => {
                let fraction = inner.known_fraction()?;
                Fraction::new(-fraction.top, fraction.bottom)
            }
            ExprKind::If(branches, otherwise) => match live_branches(branches, otherwise) {
                (undecided, value) if undecided.is_empty() => value.known_fraction(),
                _ => None,
            },
            ExprKind::Function(call) => {
                let (first, others) = call.arguments.split_first()?;
                let mut total = first.known_fraction()?;
                if call.function.arithmetic == Arithmetic::Magnitude {
                    return Fraction::new(total.top.abs(), total.bottom);
                }
                for (op, other) in call.function.arithmetic.operators().zip(others) {
                    total = total.with(op, other.known_fraction()?)?;
                }
                Some(total)
            }
            _ => None,
        }
    }
}

/// In lowest terms, with a bottom above 0.
#[derive(Clone, Copy)]
struct Fraction {
    top: i64,
    bottom: i64,
}

impl Fraction {
    fn new(top: i64, bottom: i64) -> Option<Self> {
        let common = common_factor(top, bottom) * bottom.signum();
        Some(Self {
            top: top.checked_div(common)?,
            bottom: bottom.checked_div(common)?,
        })
    }

    /// `None` on overflow, or on division by zero.
    fn with(self, op: BinOp, other: Self) -> Option<Self> {
        let times = |a, b| BinOp::Mul.apply(a, b);
        match op {
            BinOp::Mul => Self::new(
                times(self.top, other.top)?,
                times(self.bottom, other.bottom)?,
            ),
            BinOp::Div => Self::new(
                times(self.top, other.bottom)?,
                times(self.bottom, other.top)?,
            ),
            _ => {
                // Both go over their least common bottom.
                let common = common_factor(self.bottom, other.bottom);
                let own_top = times(self.top, other.bottom / common)?;
                let other_top = times(other.top, self.bottom / common)?;
                let bottom = times(self.bottom, other.bottom / common)?;
                Self::new(op.apply(own_top, other_top)?, bottom)
            }
        }
    }
}
