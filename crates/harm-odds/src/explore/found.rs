//! What is found from one state: where its ways end, and if it is asked for, how they came there.

use harm_engine::machine::{Fault, Machine};

use super::states::{Hashed, States};
use crate::weight::Weight;

pub(crate) struct Found<W> {
    pub states: States,
    /// Under a choice there is one for each option. Otherwise there is one for each state.
    pub(super) successors: Vec<Successor<W>>,
}

pub(super) struct Successor<W> {
    /// Its number among the states found.
    pub state: u32,
    pub hash: u32,
    pub chance: W,
}

/// One roll, pick or choice on a way through: its op, and what it came to.
#[derive(Clone)]
pub(crate) struct Draw {
    pub at: usize,
    /// It is empty for a choice that does not branch.
    pub result: Vec<i64>,
}

/// How play came to a state.
pub(crate) struct Way {
    pub draws: Vec<Draw>,
    /// That of just these draws.
    pub chance: f64,
    /// If the state is a fault.
    pub crash: Option<Crash>,
}

impl Way {
    /// Of ways that differ only by rounding, the first is kept.
    pub fn is_less_likely_than(&self, chance: f64) -> bool {
        self.chance * (1.0 + 1e-9) < chance
    }
}

/// A fault, with the machine as it stood there.
pub(crate) struct Crash {
    pub fault: Fault,
    pub machine: Machine,
}

impl<W> Default for Found<W> {
    fn default() -> Self {
        Self {
            states: States::default(),
            successors: vec![],
        }
    }
}

impl Found<f64> {
    /// With the states' chances laid end to end from 0 to 1, the number of the state at `share`.
    pub fn at_share(&self, mut share: f64) -> Option<u32> {
        let reached = self.successors.iter().find(|successor| {
            share -= successor.chance;
            share < 0.0
        });
        // Rounding may leave them a little short of 1.
        Some(reached.or(self.successors.last())?.state)
    }
}

impl<W: Weight> Found<W> {
    pub(super) fn clear(&mut self) {
        self.states.clear();
        self.successors.clear();
    }

    /// The number of the state that this option of a choice leads to.
    pub fn after_option(&self, option: usize) -> u32 {
        self.successors[option].state
    }

    /// A way ends in this state. Gives the state's number, and whether this is the first way there.
    #[inline(always)]
    pub(super) fn add_way(&mut self, state: &[u8], chance: &W) -> (u32, bool) {
        let packed = Hashed::from(state);
        let (state, is_new) = self.states.number(packed);
        if is_new {
            self.successors.push(Successor {
                state,
                hash: packed.hash,
                chance: chance.clone(),
            });
        } else {
            self.successors[state as usize].chance.add(chance);
        }
        (state, is_new)
    }

    /// The next of a choice's options leads to this state. True if it is the first to.
    pub(super) fn add_option(&mut self, state: &[u8]) -> bool {
        let packed = Hashed::from(state);
        let (state, is_new) = self.states.number(packed);
        self.successors.push(Successor {
            state,
            hash: packed.hash,
            chance: W::whole(1),
        });
        is_new
    }
}
