//! Removes the ops that nothing needs, and those that play cannot reach.
//!
//! An op is needed only if something needed reads what it sets, so a counter that only ever feeds
//! itself goes too. A test goes if both of its ways lead to the same needed op.

use fixedbitset::FixedBitSet;

use crate::machine::{
    code::Code,
    liveness::{Liveness, Needs},
    op::{Op, Reg},
};

/// What optimising must leave as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// The results, and every roll, choice and fault, even if nothing reads what it gives. A seed
    /// then draws the same dice as it would with nothing removed.
    DiceAndFaults,
    /// Only the results.
    Results,
}

pub(super) fn prune(code: &mut Code, keep: Keep) {
    let needs = match keep {
        Keep::DiceAndFaults => Needs::DiceAndFaults,
        Keep::Results => Needs::CourseOfPlay,
    };
    let liveness = Liveness::needing(code, needs);
    let folds = find_folds(code, &liveness);
    let Liveness {
        mut needed,
        leads_to,
        ..
    } = liveness;

    for fold in folds {
        if let Some(output) = code.ops[fold.producer].output_mut() {
            *output = fold.to;
        }
        needed[fold.mover] = false;
    }
    for target in code.ops.iter_mut().filter_map(Op::target_mut) {
        *target = leads_to[*target as usize];
    }
    let kept = ops_to_keep(code, &needed);
    code.retain(&kept);
}

/// `x = a + b` is first compiled as `t = a + b; x = t`. If nothing else reads `t`, the first op can
/// set `x` itself, and the second can go.
struct Fold {
    producer: usize,
    mover: usize,
    to: Reg,
}

fn find_folds(code: &Code, liveness: &Liveness<'_>) -> Vec<Fold> {
    let mut folds: Vec<Fold> = vec![];
    // The next needed op, if it is a move that alone reads its source, and no jump comes between.
    let mut last_reader: Option<usize> = None;
    // Whether the op about to be visited is a move whose source is dead after it.
    let mut source_dies = false;
    liveness.visit_backwards(|at, live_before| {
        let op = code.ops[at];
        if liveness.needed[at] {
            if let Some(mover) = last_reader
                && let Op::Move { to, from } = code.ops[mover]
                && op.sets() == Some(from)
                && folds.last().is_none_or(|last| last.producer != mover)
            {
                folds.push(Fold {
                    producer: at,
                    mover,
                    to,
                });
            }
            last_reader = source_dies.then_some(at);
        }
        if liveness.is_jump_target(at) || op.jumps_to().is_some() {
            last_reader = None;
        }
        source_dies = at > 0 && moves_dying_value(code.ops[at - 1], liveness, live_before);
    });
    folds
}

fn moves_dying_value(op: Op, liveness: &Liveness<'_>, live_after: &FixedBitSet) -> bool {
    matches!(op, Op::Move { from, .. } if !live_after.contains(liveness.bit(from)))
}

/// By op: whether play can reach it, and it is needed or is a jump that goes somewhere.
fn ops_to_keep(code: &Code, needed: &[bool]) -> Vec<bool> {
    let mut kept = vec![false; code.ops.len()];
    let mut reached = vec![false; code.ops.len() + 1];
    reached[0] = true;
    for (at, op) in code.ops.iter().enumerate() {
        if !reached[at] {
            continue;
        }
        kept[at] = needed[at] || matches!(op, Op::Jump { .. });
        reached[at + 1] |= op.falls_through();
        if kept[at]
            && let Some(target) = op.jumps_to()
        {
            reached[target] = true;
        }
    }

    // Even code that always stops short ends in its `Halt`, so that every other op has one after
    // it.
    if let Some(halt) = kept.last_mut() {
        *halt = true;
    }

    // A jump to the very next op that is kept does nothing.
    let mut next_kept = code.ops.len();
    for (at, op) in code.ops.iter().enumerate().rev() {
        if matches!(op, Op::Jump { target } if *target as usize == next_kept) {
            kept[at] = false;
        }
        if kept[at] {
            next_kept = at;
        }
    }
    kept
}

impl Code {
    /// Drops the ops that are not `kept`. A jump to one of them lands on the next that is.
    pub fn retain(&mut self, kept: &[bool]) {
        let mut new_places = Vec::with_capacity(kept.len());
        let mut count = 0;
        for (at, is_kept) in kept.iter().enumerate() {
            new_places.push(count as u32);
            if *is_kept {
                self.ops[count] = self.ops[at];
                self.sites[count] = self.sites[at];
                count += 1;
            }
        }
        self.ops.truncate(count);
        self.sites.truncate(count);
        for target in self.ops.iter_mut().filter_map(Op::target_mut) {
            *target = new_places[*target as usize];
        }
    }

    /// Removes all that no output needs.
    pub fn prune(&mut self) {
        prune(self, Keep::Results);
    }
}
