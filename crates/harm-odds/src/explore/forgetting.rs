//! All that is forgotten of a machine at the end of a line, though it is still live.
//!
//! Some of that is found only once a problem proves large, and some is taken on trust. Either way
//! exploring may have to start again, after a [`Revision`].

use harm_dsl::ir::Program;
use harm_engine::machine::{Code, Machine, Moot, Op, Shortcut, Shortcuts};
use rustc_hash::FxHashMap;

use super::{columns::Coarse, rows::SortedLists, timers::Timers};
use crate::budget::Budget;

/// So many ways take about as long to follow as the search for what is moot.
const WAYS_IN_A_QUICK_TRY: usize = 100_000;

/// Those of `shortcuts` under which each track, list and timer that a state holds has its true value.
pub(crate) fn true_to_the_sheets(shortcuts: Shortcuts) -> Shortcuts {
    shortcuts
        .without(Shortcut::Moot)
        .without(Shortcut::FarTimers)
        .without(Shortcut::SpentLengths)
        .without(Shortcut::SortedRows)
}

/// Why exploring must start again.
#[derive(Clone, Copy)]
pub(crate) enum Revision {
    /// The problem is large enough to repay the search for what is moot.
    ManyWays,
    /// Play came to this guard, and so needs something that was forgotten on trust.
    Guard(Op),
}

pub(super) struct Forgetting {
    pub timers: Timers,
    pub sorted_lists: SortedLists,
    /// By the op that ends a line.
    moot: FxHashMap<usize, Vec<Moot>>,
    /// With more ways to follow than this, it is worth [revising](Revision::ManyWays).
    pub most_ways: usize,
}

impl Forgetting {
    /// The code has the guards of `timers` in it. `coarse` is by list.
    pub fn new(
        program: &Program,
        code: &Code,
        timers: Timers,
        coarse: &[Vec<Coarse>],
        shortcuts: Shortcuts,
        budget: &Budget,
    ) -> Self {
        let mut forgetting = Self {
            timers,
            sorted_lists: SortedLists::default(),
            moot: FxHashMap::default(),
            most_ways: usize::MAX,
        };
        if shortcuts.takes(Shortcut::SortedRows) {
            forgetting.sorted_lists = SortedLists::of(program, code, coarse);
        }
        if shortcuts.takes(Shortcut::Moot) {
            if shortcuts.takes(Shortcut::QuickTry) {
                forgetting.most_ways = WAYS_IN_A_QUICK_TRY;
            } else {
                forgetting.moot = code.find_moot(program, budget.bytes);
            }
        }
        forgetting
    }

    pub fn revise(&mut self, why: Revision, program: &Program, code: &mut Code, budget: &Budget) {
        match why {
            Revision::ManyWays => {
                self.moot = code.find_moot(program, budget.bytes);
                self.most_ways = usize::MAX;
            }
            Revision::Guard(guard) => {
                self.timers.keep_length(guard);
                self.sorted_lists.keep_order(code, guard);
                for (at, op) in (0..).zip(&mut code.ops) {
                    if *op == guard {
                        *op = Op::Jump { target: at + 1 };
                    }
                }
            }
        }
    }

    /// What may have become moot in the line that ends at this op.
    #[inline]
    pub fn moot_at(&self, at: usize) -> &[Moot] {
        self.moot.get(&at).map_or(&[], Vec::as_slice)
    }

    /// Makes the timers and lists of a machine that stands at the end of a line as plain as they can
    /// be. No more than `rounds_left` rounds of its loop come after this one.
    #[inline]
    pub fn simplify(&self, machine: &mut Machine, rounds_left: Option<i64>) {
        self.timers.simplify(machine, rounds_left);
        self.sorted_lists.sort(machine);
    }
}
