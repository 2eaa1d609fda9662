//! Drops the tests, bounds and sums whose outcome the ranges of their registers settle.
//!
//! A ruleset guards every track and argument against values that a given scenario can never
//! produce. `max(0, 1d6)` is just the die, and a die is never absent.

use rustc_hash::FxHashMap;

use super::ranges::{Ranges, State};
use crate::machine::{
    code::Code,
    liveness::Liveness,
    op::{Op, Reg},
};

/// What a whole op becomes.
pub(super) enum Rewrite {
    Op(Op),
    /// A move of a constant, which may have no register yet.
    Constant {
        to: Reg,
        value: i64,
    },
}

/// An operand that can hold only one value, in an op that otherwise stays.
struct FixedOperand {
    at: usize,
    /// Which of the op's operands it is.
    operand: usize,
    value: i64,
}

pub(super) fn narrow(code: &mut Code) {
    let Some(ranges) = Ranges::of(code, &Liveness::of(code)) else {
        return;
    };
    let mut rewrites = vec![];
    let mut fixed_operands = vec![];
    ranges.visit(&mut |at, state| match rewrite(code, at, state) {
        Some(rewrite) => rewrites.push((at, rewrite)),
        None => find_fixed_operands(code, at, state, &mut fixed_operands),
    });

    // Finding a constant searches every register, so it is done once for each value.
    let mut constants: FxHashMap<i64, Reg> = FxHashMap::default();
    let mut constant = |code: &mut Code, value: i64| {
        *constants
            .entry(value)
            .or_insert_with(|| code.find_or_add_constant(value))
    };
    for (at, rewrite) in rewrites {
        code.ops[at] = match rewrite {
            Rewrite::Op(op) => op,
            Rewrite::Constant { to, value } => Op::Move {
                to,
                from: constant(code, value),
            },
        };
    }
    for fixed in fixed_operands {
        let constant = constant(code, fixed.value);
        if let Some(reg) = &mut code.ops[fixed.at].operands_mut()[fixed.operand] {
            **reg = constant;
        }
    }
}

pub(super) fn rewrite(code: &Code, at: usize, state: &State) -> Option<Rewrite> {
    let op = code.ops[at];
    if let Some(test) = op.test() {
        let split = state.split(test);
        return match (split.if_true, split.if_false) {
            (None, _) => Some(Rewrite::Op(Op::nothing(at))),
            (_, None) => Some(Rewrite::Op(Op::Jump {
                target: test.target as u32,
            })),
            _ => None,
        };
    }

    let to = op.sets()?;
    if is_only_its_value(op, state)
        && let Some(value) = state.result(code, op).only()
    {
        return Some(Rewrite::Constant { to, value });
    }

    let from = settled_bound(op, state)?;
    Some(Rewrite::Op(if from == to {
        Op::nothing(at)
    } else {
        Op::Move { to, from }
    }))
}

/// Whether an op with a known result does nothing else: it draws no die, and cannot fail.
fn is_only_its_value(op: Op, state: &State) -> bool {
    match op {
        Op::Math { op, .. } if op.compares() => true,
        Op::Add { a, b, .. } | Op::Sub { a, b, .. } | Op::Math { a, b, .. } => {
            state.of(a).only().is_some() && state.of(b).only().is_some()
        }
        Op::Move { .. }
        | Op::Min { .. }
        | Op::Max { .. }
        | Op::Shift { .. }
        | Op::Load { .. }
        | Op::Lookup { .. }
        | Op::Grid { .. } => true,
        _ => false,
    }
}

/// The side that a `Min` or a `Max` always gives, if their ranges do not cross.
fn settled_bound(op: Op, state: &State) -> Option<Reg> {
    let (Op::Min { a, b, .. } | Op::Max { a, b, .. }) = op else {
        return None;
    };
    let (lower, higher) = if state.of(a).high <= state.of(b).low {
        (a, b)
    } else if state.of(b).high <= state.of(a).low {
        (b, a)
    } else {
        return None;
    };
    Some(if matches!(op, Op::Min { .. }) {
        lower
    } else {
        higher
    })
}

fn find_fixed_operands(code: &Code, at: usize, state: &State, found: &mut Vec<FixedOperand>) {
    let mut op = code.ops[at];
    for (operand, reg) in op.operands_mut().into_iter().enumerate() {
        if let Some(&mut reg) = reg
            && code.constant_in(reg).is_none()
            && let Some(value) = state.of(reg).only()
        {
            found.push(FixedOperand { at, operand, value });
        }
    }
}
