//! Finds stretches of code that read no state.
//!
//! `2d6 + 3 >= 8` has the same outcomes whatever is on the sheet. A run of ops is like that if it
//! touches no list, and no register that is live where it starts: all that it reads is then a
//! constant or its own work. Its outcomes can be worked out once, and used wherever play meets it.

use super::{
    code::Code,
    liveness::Live,
    op::{Op, Reg},
};

/// A run of two or more ops that touches no state, and has no loop.
#[derive(Clone, Debug)]
pub struct Stretch {
    pub start: usize,
    /// The op after its last.
    pub end: usize,
    /// The ops at which play can leave it, in order. The first is `end`.
    pub exits: Vec<usize>,
}

impl Stretch {
    /// The longest stretch from `start`, where `state` is live. It has at most `most_ops` ops.
    /// `admits` is asked about each op in turn, and ends the stretch by refusing one.
    pub fn find(
        code: &Code,
        start: usize,
        state: &Live,
        most_ops: usize,
        mut admits: impl FnMut(Op) -> bool,
    ) -> Option<Self> {
        let candidates = code.ops[start..].iter().take(most_ops);
        let length = candidates
            .take_while(|op| is_stateless(code, **op, state) && admits(**op))
            .count();
        if length < 2 {
            return None;
        }

        let end = start + length;
        let targets = code.ops[start..end].iter().filter_map(|op| op.jumps_to());
        let mut exits: Vec<usize> = targets.filter(|target| *target > end).collect();
        exits.push(end);
        exits.sort_unstable();
        exits.dedup();
        Some(Self { start, end, exits })
    }

    /// The registers that it sets for an exit at which `live` is live, in order.
    pub fn outputs(&self, code: &Code, live: &Live) -> Vec<Reg> {
        let set = code.ops[self.start..self.end]
            .iter()
            .filter_map(|op| op.sets());
        let mut outputs: Vec<Reg> = set.filter(|reg| live.has(*reg)).collect();
        outputs.sort_unstable();
        outputs.dedup();
        outputs
    }
}

fn is_stateless(code: &Code, op: Op, state: &Live) -> bool {
    let computes_or_branches = match op {
        // It is no way out, so what it reads makes no difference to the outcomes.
        Op::Stop { .. } => return true,
        Op::Ask { .. } | Op::Given { .. } | Op::Again { .. } | Op::Pass { .. } => false,
        _ => op.sets().is_some() || op.jumps_to().is_some(),
    };
    computes_or_branches
        && code.lists_read(&op).is_empty()
        && code.list_change(op).is_none()
        && !op.sets().is_some_and(|reg| state.has(reg))
        && !code.reads_any(op, |reg| state.has(reg))
}
