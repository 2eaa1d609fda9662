//! Tells a trial that can never end from one that is only long.
//!
//! No amount of playing could. So the scout searches, breadth first, every state that can follow
//! from where the trial stands. If it runs out of states and has met no end, there is none.

use harm_engine::machine::{Machine, Op};
use rustc_hash::FxHashMap;

use crate::{
    budget::Budget,
    explore::{CodePlace, Expander, Model, States},
};

/// An end that is not among this many states ahead is left for play to find.
const MOST_STATES: usize = 20_000;
/// So is one that takes more memory than this to look for, or more work than goes with it.
const MEGABYTES: u64 = 50;
/// No more answers than this are kept.
const MOST_KNOWN: usize = 20_000;

pub(super) struct Scout<'a> {
    model: &'a Model<'a>,
    expander: Expander<'a, f64>,
    /// Whether play may end, from each packed state that has been asked about.
    known: FxHashMap<Vec<u8>, bool>,
}

impl<'a> Scout<'a> {
    pub fn new(model: &'a Model<'a>) -> Self {
        Self {
            model,
            expander: Expander::new(model, Budget::of(MEGABYTES)),
            known: FxHashMap::default(),
        }
    }

    /// False only if every state that can follow has been seen, and play ends in none.
    pub fn may_end(&mut self, machine: &Machine) -> bool {
        self.expander.machine.clone_from(machine);
        let start = self.expander.state().to_vec();
        if let Some(may_end) = self.known.get(&start) {
            return *may_end;
        }

        let may_end = self.search(&start);
        if self.known.len() < MOST_KNOWN {
            self.known.insert(start, may_end);
        }
        may_end
    }

    fn search(&mut self, start: &[u8]) -> bool {
        self.expander.budget = Budget::of(MEGABYTES);
        // States are numbered as they are met, so those from `next` on are the search's queue.
        let mut states = States::default();
        states.number(start);
        let mut next = 0;

        while (next as usize) < states.len() {
            let state = states.get(next);
            if self.is_end(state) {
                return true;
            }
            let is_too_far =
                states.len() > MOST_STATES || self.expander.budget.holds(states.size()).is_err();
            if is_too_far || self.expander.expand(state).is_err() {
                return true;
            }

            let found = &self.expander.found.states;
            for number in 0..found.len() as u32 {
                states.number(found.get(number));
            }
            next += 1;
        }
        false
    }

    fn is_end(&self, state: &[u8]) -> bool {
        let place = CodePlace::of(state);
        place.is_fault || self.model.code.ops[place.at] == Op::Halt
    }
}
