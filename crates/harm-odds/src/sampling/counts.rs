//! How many trials came out each way.

use std::collections::BTreeMap;

use harm_engine::machine::Code;
use rustc_hash::FxHashMap;

use crate::by_round::Seen;

/// How many trials ended with each raw value of one output.
pub(super) type ValueCounts = FxHashMap<i64, u64>;

pub(super) struct Counts {
    /// One for each of the code's outputs.
    pub outputs: Vec<ValueCounts>,
    /// Of the measures that are read each round.
    pub readings: FxHashMap<Seen, u64>,
    pub never_ends: u64,
    /// By the op that faulted.
    pub faults: BTreeMap<usize, Stopped>,
}

/// The trials that stopped short at one op.
pub(super) struct Stopped {
    pub count: u64,
    pub first_trial: u64,
}

impl Counts {
    pub fn new(code: &Code) -> Self {
        Self {
            outputs: vec![ValueCounts::default(); code.outputs.len()],
            readings: FxHashMap::default(),
            never_ends: 0,
            faults: BTreeMap::new(),
        }
    }

    pub fn add_faults(&mut self, op: usize, more: Stopped) {
        let stopped = self
            .faults
            .entry(op)
            .or_insert(Stopped { count: 0, ..more });
        stopped.count += more.count;
        stopped.first_trial = stopped.first_trial.min(more.first_trial);
    }

    /// Adds another worker's counts.
    pub fn add(&mut self, other: Self) {
        self.never_ends += other.never_ends;
        for (own, theirs) in self.outputs.iter_mut().zip(other.outputs) {
            own.reserve(theirs.len());
            for (value, count) in theirs {
                *own.entry(value).or_default() += count;
            }
        }
        for (seen, count) in other.readings {
            *self.readings.entry(seen).or_default() += count;
        }
        for (op, stopped) in other.faults {
            self.add_faults(op, stopped);
        }
    }
}
