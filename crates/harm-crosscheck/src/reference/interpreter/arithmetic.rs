//! Arithmetic on whole numbers.
//!
//! It does not call the product's own, which it is there to check. It works in 128 bits, where
//! nothing overflows, and then sees whether the result fits.

use harm_dsl::ir::{ABSENT, BinOp, Scan};

/// `None` if it divides by zero, or the result does not fit.
pub(super) fn apply(op: BinOp, left: i64, right: i64) -> Option<i64> {
    let a = i128::from(left);
    let b = i128::from(right);
    let value = match op {
        BinOp::Add => a + b,
        BinOp::Sub => a - b,
        BinOp::Mul => a * b,
        BinOp::Div => divide_down(a, b)?,
        BinOp::DivUp => -divide_down(-a, b)?,
        BinOp::MostOfDice => op.apply(i64::try_from(a).ok()?, 0)?.into(),
        BinOp::Rem => a - b * divide_down(a, b)?,
        // These two make no new number, so they may pass on one that is absent.
        BinOp::Min => return Some(left.min(right)),
        BinOp::Max => return Some(left.max(right)),
        BinOp::Eq => (a == b).into(),
        BinOp::Ne => (a != b).into(),
        BinOp::Lt => (a < b).into(),
        BinOp::Le => (a <= b).into(),
        BinOp::Gt => (a > b).into(),
        BinOp::Ge => (a >= b).into(),
    };
    i64::try_from(value).ok().filter(|value| *value != ABSENT)
}

/// Euclidean division rounds down if the divisor is positive, so its sign is moved to the dividend.
fn divide_down(dividend: i128, divisor: i128) -> Option<i128> {
    (dividend * divisor.signum()).checked_div_euclid(divisor.abs())
}

/// One figure from all the members of a family.
pub(super) fn scan(scan: Scan, members: &[i64]) -> i64 {
    let highest = members.iter().copied().max().unwrap_or(0);
    let lowest = members.iter().copied().min().unwrap_or(0);
    let first_with = |value: i64| members.iter().position(|own| *own == value).unwrap_or(0) as i64;
    match scan {
        Scan::Sum => members.iter().sum(),
        Scan::Highest => highest,
        Scan::Lowest => lowest,
        Scan::WithHighest => first_with(highest),
        Scan::WithLowest => first_with(lowest),
    }
}
