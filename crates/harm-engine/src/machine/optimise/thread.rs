//! Sends a jump past the tests whose outcome is settled for those who come that way.
//!
//! `any(…)` sets a flag, and leaves its search for a test of that flag. Where all the ways meet,
//! the test can go either way; but on each single way it is known, so each jump can go straight on.

use fixedbitset::FixedBitSet;

use super::{
    interval::{Interval, Sides},
    ranges::{Ranges, State},
};
use crate::machine::{
    code::Code,
    liveness::Liveness,
    op::{Op, Reg},
};

pub(super) fn thread(code: &mut Code) {
    let Some(ranges) = Ranges::of(code, &Liveness::of(code)) else {
        return;
    };
    let loop_heads = loop_heads(code);
    let mut shortened = vec![];
    ranges.visit(&mut |at, state| {
        if let Some((target, range_of)) = way_out(code.ops[at], state)
            && target > at
        {
            shortened.push((at, follow(code, target, &loop_heads, range_of)));
        }
    });
    for (at, end) in shortened {
        if let Some(target) = code.ops[at].target_mut() {
            *target = end as u32;
        }
    }
}

/// A test that only hops over a jump becomes the opposite test, which makes that jump itself.
pub(super) fn invert_hops(code: &mut Code) {
    let mut targets = FixedBitSet::with_capacity(code.ops.len());
    targets.extend(code.ops.iter().filter_map(|op| op.jumps_to()));
    for hopped in 1..code.ops.len() {
        let at = hopped - 1;
        if let Op::Jump { target } = code.ops[hopped]
            && code.ops[at].jumps_to() == Some(hopped + 1)
            && !targets.contains(hopped)
            && let Some(opposite) = opposite(code.ops[at], target)
        {
            code.ops[at] = opposite;
            code.ops[hopped] = Op::nothing(hopped);
        }
    }
}

fn opposite(test: Op, target: u32) -> Option<Op> {
    match test {
        Op::JumpEq { a, b, .. } => Some(Op::JumpNe { a, b, target }),
        Op::JumpNe { a, b, .. } => Some(Op::JumpEq { a, b, target }),
        Op::JumpLt { a, b, .. } => Some(Op::JumpLe { a: b, b: a, target }),
        Op::JumpLe { a, b, .. } => Some(Op::JumpLt { a: b, b: a, target }),
        _ => None,
    }
}

/// Where the op may jump, and what each register can hold if it does.
fn way_out(op: Op, state: &State) -> Option<(usize, impl Fn(Reg) -> Interval)> {
    let supposed = match op {
        Op::Jump { .. } => None,
        _ => {
            let test = op.test()?;
            Some((test, state.split(test).if_true?))
        }
    };
    let range_of = move |reg: Reg| match supposed {
        Some((test, sides)) if reg == test.a => sides.a,
        Some((test, sides)) if reg == test.b => sides.b,
        _ => state.of(reg),
    };
    Some((op.jumps_to()?, range_of))
}

/// The first op from `at` on that is not a jump with a known outcome. A loop is only ever entered
/// at its head.
fn follow(
    code: &Code,
    mut at: usize,
    loop_heads: &FixedBitSet,
    range_of: impl Fn(Reg) -> Interval,
) -> usize {
    while !loop_heads.contains(at) {
        let op = code.ops[at];
        at = if let Op::Jump { target } = op {
            target as usize
        } else if let Some(test) = op.test() {
            let sides = Sides {
                a: range_of(test.a),
                b: range_of(test.b),
            };
            let split = sides.split(test.comparison);
            match (split.if_true, split.if_false) {
                (None, _) => at + 1,
                (_, None) => test.target,
                _ => break,
            }
        } else {
            break;
        };
    }
    at
}

fn loop_heads(code: &Code) -> FixedBitSet {
    let mut heads = FixedBitSet::with_capacity(code.ops.len());
    for (at, op) in code.ops.iter().enumerate() {
        heads.extend(op.jumps_to().filter(|target| *target <= at));
    }
    heads
}
