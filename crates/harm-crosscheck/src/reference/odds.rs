//! The chance of each way that play can come out, as the reference finds it.

use std::collections::{BTreeMap, BTreeSet};

use harm_dsl::ir::PartId;
use rustc_hash::FxHashMap;

use super::halt::Failure;

/// The chance of each raw value.
pub type Chances = BTreeMap<i64, f64>;

#[derive(Debug, Default)]
pub struct Odds {
    /// For each measure, how it stands when play ends. It is empty if no play does.
    pub measures: Vec<Chances>,
    /// The chance that play ends, and that the last loop's `until` stopped it after so many rounds.
    pub stopped_at: Chances,
    pub failures: FxHashMap<Failure, f64>,
    pub never_ends: f64,
    /// The parts of the ruleset that any play goes through.
    pub reached: BTreeSet<PartId>,
}

impl Odds {
    pub fn add_ending(&mut self, measured: &[i64], stopped_at: Option<i64>, chance: f64) {
        self.measures.resize(measured.len(), Chances::new());
        for (chances, value) in self.measures.iter_mut().zip(measured) {
            *chances.entry(*value).or_default() += chance;
        }
        if let Some(rounds) = stopped_at {
            *self.stopped_at.entry(rounds).or_default() += chance;
        }
    }

    pub fn add_failure(&mut self, failure: Failure, chance: f64) {
        *self.failures.entry(failure).or_default() += chance;
    }
}
