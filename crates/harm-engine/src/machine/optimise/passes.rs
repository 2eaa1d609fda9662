//! The order of the passes, and which of them code of a given size can afford.

use super::{
    late_rolls::{Choices, put_off_rolls},
    narrow::narrow,
    prune::{Keep, prune},
    tabulate::tabulate,
    thread::{invert_hops, thread},
};
use crate::machine::{
    code::Code,
    liveness::Liveness,
    op::Op,
    shortcuts::{Shortcut, Shortcuts},
};

/// Narrowing and tabulating keep an entry for each live register at each op. Past this many
/// entries, code is only pruned.
const MOST_ENTRIES: usize = 10_000_000;
const ENTRY_BYTES: usize = 24;
/// What they keep for an op at which nothing is live, counted in entries.
const ENTRIES_FOR_AN_OP: usize = 50;

type Pass = fn(&mut Code);

/// Narrowing goes twice, since a table often has a smaller range than its arithmetic seemed to.
/// Threading goes after tabulating, which needs runs of ops with one way in and one way out.
const PASSES: [(Shortcut, Pass); 5] = [
    (Shortcut::Narrowing, narrow),
    (Shortcut::Tabulating, tabulate),
    (Shortcut::Threading, thread),
    (Shortcut::Narrowing, narrow),
    (Shortcut::Threading, invert_hops),
];

/// These settle the tests of whether a roll is still pending.
const AFTER_PUTTING_OFF: [(Shortcut, Pass); 2] =
    [(Shortcut::Threading, thread), (Shortcut::Narrowing, narrow)];
/// A roll may be read only to be handed on, and can then be put off again.
const MOST_TIMES_PUT_OFF: usize = 3;

impl Code {
    /// Besides [`Liveness::bytes`], it uses no more memory than `most_bytes`.
    pub fn optimise(&mut self, keep: Keep, shortcuts: Shortcuts, most_bytes: usize) {
        // A pass only leaves ops that do nothing, for pruning to remove.
        let tidy = |code: &mut Code| {
            if shortcuts.takes(Shortcut::Pruning) {
                prune(code, keep);
            }
        };
        tidy(self);
        if affords_passes(self, most_bytes) {
            for (shortcut, pass) in PASSES {
                if shortcuts.takes(shortcut) {
                    pass(self);
                    tidy(self);
                }
            }
        }
        drop_needless_refuels(self);
        tidy(self);
    }

    /// For a solver, after [`optimise`](Self::optimise) and within the same memory.
    pub fn put_off_rolls(&mut self, choices: Choices, shortcuts: Shortcuts, most_bytes: usize) {
        for _ in 0..MOST_TIMES_PUT_OFF {
            if !affords_passes(self, most_bytes) || !put_off_rolls(self, choices) {
                return;
            }
            for (shortcut, pass) in AFTER_PUTTING_OFF {
                if shortcuts.takes(shortcut) {
                    pass(self);
                }
                if shortcuts.takes(Shortcut::Pruning) {
                    prune(self, Keep::Results);
                }
            }
        }
    }
}

pub(super) fn affords_passes(code: &Code, most_bytes: usize) -> bool {
    let most_entries = MOST_ENTRIES.min(most_bytes / ENTRY_BYTES);
    let fits = |each_op: usize| code.ops.len().saturating_mul(each_op) <= most_entries;
    // The first test is the cheaper, and nearly always settles it.
    fits(code.image.len()) || fits(Liveness::of(code).most_live() + ENTRIES_FOR_AN_OP)
}

/// An event whose loops have all gone has no steps to count.
fn drop_needless_refuels(code: &mut Code) {
    let mut has_loop = false;
    for (at, op) in code.ops.iter_mut().enumerate().rev() {
        match op {
            Op::Again { in_event: true, .. } => has_loop = true,
            Op::Refuel if has_loop => has_loop = false,
            Op::Refuel => *op = Op::nothing(at),
            _ => {}
        }
    }
}
