//! The states that follow one state: the machine is run with every result of each roll in turn.
//!
//! The walk is depth first. At a roll, what is live is saved, and is put back before each outcome
//! is followed. A way ends at the next place where a state must stand, or at a roll once the ways
//! have grown many. Ways that end in the same state have their chances added.

use std::sync::Arc;

use harm_dsl::{
    Error,
    ir::{OFFER_WIDTH, PartId},
};
use harm_engine::machine::{Fault, ListReg, Machine, Op, Pause, Shortcut};
use rustc_hash::FxHashSet;

use super::{
    markers,
    model::Model,
    outcome_cache::{OutcomeCache, leave_stretch},
    outcomes::{Outcomes, Source, land},
    packing::Packer,
    states::States,
};
use crate::{
    budget::{Budget, Spent},
    weight::Weight,
};

/// Once there are more ways than this from a state, they are merged before the next roll.
const WAYS_BEFORE_MERGING: usize = 64;

/// The work of one step of the machine.
const STEP_WORK: u64 = 2;
/// The work of packing and looking up a state, besides its bytes and cells.
const STATE_WORK: u64 = 40;
const BYTE_WORK: usize = 2;
const CELLS_FOR_A_UNIT_OF_WORK: usize = 2;
/// A way's chance takes one product and one sum.
const OPERATIONS_ON_A_CHANCE: u64 = 2;
/// A stored list takes one byte more for every so many of its own.
const BYTES_FOR_ONE_OF_OVERHEAD: usize = 8;
/// Room is asked for this many copies of the found states, which go on to a worker and to the
/// graph.
const COPIES_OF_FOUND: usize = 4;

/// Why exploring stopped.
pub(crate) enum Interrupt {
    Spent,
    /// One way through takes too many steps.
    Endless(Error),
}

impl From<Spent> for Interrupt {
    fn from(_: Spent) -> Self {
        Self::Spent
    }
}

/// One roll, pick or choice on a way through: its op, and what it came to.
#[derive(Clone)]
pub(crate) struct Draw {
    pub at: usize,
    pub result: Vec<i64>,
}

/// How play came to a state.
pub(crate) struct Way {
    pub draws: Vec<Draw>,
    /// If the state is a fault.
    pub crash: Option<Crash>,
}

/// A fault, with the machine as it stood there.
pub(crate) struct Crash {
    pub fault: Fault,
    pub machine: Machine,
}

/// A state that follows the latest one.
pub(super) struct Successor<W> {
    /// Its number among those found.
    pub state: u32,
    pub chance: W,
}

/// Where one run of the machine ended.
enum Ending<W> {
    State,
    Fault(Fault),
    /// At a roll, each of whose outcomes is still to be followed.
    Fork(Arc<Outcomes<W>>),
}

pub(crate) struct Expander<'a, W> {
    model: &'a Model<'a>,
    pub machine: Machine,
    pub budget: Budget,
    /// The states that follow the latest one.
    pub found: States,
    /// Under a choice there is one for each option. Otherwise there is one for each found state.
    pub(super) successors: Vec<Successor<W>>,
    /// The chance, from the latest state, that an exploding die was cut off.
    pub(super) remainder: f64,
    /// If set, it is given the first way to each found state.
    pub ways: Option<Vec<Way>>,
    /// In code that is compiled for coverage, the parts that any way has been through.
    pub(super) reached: FxHashSet<PartId>,

    /// The draws of the way in hand, if `ways` is set.
    draws: Vec<Draw>,
    /// A stack of the live registers at each fork on the way in hand.
    saved: Vec<i64>,
    cache: OutcomeCache<'a, W>,
    packer: Packer<'a>,
}

impl<'a, W: Weight> Expander<'a, W> {
    pub fn new(model: &'a Model<'a>, budget: Budget) -> Self {
        Self {
            model,
            machine: Machine::new(&model.code),
            budget,
            found: States::default(),
            successors: vec![],
            remainder: 0.0,
            ways: None,
            reached: FxHashSet::default(),
            draws: vec![],
            saved: vec![],
            cache: OutcomeCache::new(model),
            packer: Packer::new(model),
        }
    }

    /// About how much memory it takes, in bytes.
    pub fn size(&self) -> usize {
        self.cache.size() + self.found.size()
    }

    /// The machine's state, packed.
    pub fn state(&mut self) -> &[u8] {
        self.packer.pack(&self.machine);
        &self.packer.bytes
    }

    /// The state in which a loop's rounds run out, from one in which another would begin.
    pub(super) fn run_out(&mut self, state: &[u8], after_loop: usize) -> &[u8] {
        self.model.unpack(state, &mut self.machine);
        self.machine.at = after_loop;
        self.state()
    }

    /// Finds what follows `state`, in place of what followed the last.
    pub fn expand(&mut self, state: &[u8]) -> Result<(), Interrupt> {
        self.model.unpack(state, &mut self.machine);
        self.found.clear();
        self.successors.clear();
        self.remainder = 0.0;
        if let Some(ways) = &mut self.ways {
            ways.clear();
        }

        let op = self.model.code.ops[self.machine.at];
        if let Op::Ask { offers, .. } = op
            && self.model.chooser(self.machine.at).is_some()
        {
            return Ok(self.take_each_option(offers)?);
        }
        if op.is_marker() {
            self.machine.at += 1;
        }
        self.follow(&W::whole(1), 1)
    }

    fn options(&self, offers: ListReg) -> usize {
        self.machine.list(offers).len() / OFFER_WIDTH
    }

    fn take_each_option(&mut self, offers: ListReg) -> Result<(), Spent> {
        let at = self.machine.at;
        for row in 0..self.options(offers) as i64 {
            self.machine.at = at;
            self.machine.resume(&self.model.code, row);
            self.draws.push(Draw {
                at,
                result: vec![row],
            });
            let state = self.number_state(None)?;
            self.draws.pop();
            self.successors.push(Successor {
                state,
                chance: W::whole(1),
            });
        }
        Ok(())
    }

    /// Runs on from where the machine stands, which is one of `ways` ways from the state.
    fn follow(&mut self, chance: &W, ways: usize) -> Result<(), Interrupt> {
        let from = self.machine.at;
        let draws_before = self.draws.len();
        let fuel = self.most_steps().min(self.budget.work / STEP_WORK as i64);
        self.machine.start(&self.model.code, from, fuel);
        let ending = self.run(ways)?;

        // Only loops use fuel, so the ops that were passed on the way are counted too.
        let steps = (fuel - self.machine.fuel) as u64 + self.machine.at.abs_diff(from) as u64;
        self.budget.spend(STEP_WORK * steps)?;
        match ending {
            Ending::State => self.arrive(chance, None)?,
            Ending::Fault(fault) => self.arrive(chance, Some(fault))?,
            Ending::Fork(outcomes) => self.fork(&outcomes, chance, ways)?,
        }
        self.draws.truncate(draws_before);
        Ok(())
    }

    fn most_steps(&self) -> i64 {
        i64::try_from(self.model.program.limits.scenario_steps).unwrap_or(i64::MAX)
    }

    /// Runs the machine, which has just been started, for as long as there is only one way on.
    #[inline(always)]
    fn run(&mut self, ways: usize) -> Result<Ending<W>, Interrupt> {
        let model = self.model;
        let code = &model.code;
        let from = self.machine.at;
        let fuel = self.machine.fuel;
        let has_forked = ways > 1;
        let mut merges_at_next_roll = if model.shortcuts.takes(Shortcut::LateMerging) {
            ways > WAYS_BEFORE_MERGING
        } else {
            has_forked
        };
        loop {
            let op = match self.machine.run(code, None) {
                Pause::Driver(op) => op,
                Pause::Halt => return Ok(Ending::State),
                Pause::Fault(fault) => return self.end_at_fault(fault, fuel),
            };
            match op {
                _ if markers::always_holds_state(op) => return Ok(Ending::State),
                _ if markers::invites_merging(op) => merges_at_next_roll |= has_forked,
                Op::Trace { trace } => self.reached.extend(self.machine.part_reached(code, trace)),
                Op::Ask { offers, .. } => {
                    if model.chooser(self.machine.at).is_some() && self.options(offers) > 1 {
                        return Ok(Ending::State);
                    }
                }
                _ => {
                    // A roll that comes before the last is in a loop, where the ways would multiply
                    // at each pass.
                    if merges_at_next_roll || (has_forked && self.machine.at < from) {
                        return Ok(Ending::State);
                    }
                    let outcomes = self.cache.outcomes(&self.machine, &mut self.budget)?;
                    if outcomes.each.len() > 1 {
                        return Ok(Ending::Fork(outcomes));
                    }
                    match self.take(self.machine.at, outcomes.source, &outcomes.each[0].result) {
                        Ok(()) => continue,
                        Err(fault) => return Ok(Ending::Fault(fault)),
                    }
                }
            }
            // A choice that does not branch takes its first option.
            self.machine.resume(code, 0);
        }
    }

    /// Running out of steps ends exploring. Any other fault is a state like the rest.
    #[cold]
    fn end_at_fault(&self, fault: Fault, fuel_given: i64) -> Result<Ending<W>, Interrupt> {
        match fault {
            // It was the budget that set the fuel, and not the ruleset's limit.
            Fault::Steps if fuel_given < self.most_steps() => Err(Interrupt::Spent),
            Fault::Steps | Fault::EventSteps => {
                let model = self.model;
                let error =
                    model.spelling(|speller| speller.error(&model.code, &self.machine, fault));
                Err(Interrupt::Endless(error))
            }
            _ => Ok(Ending::Fault(fault)),
        }
    }

    /// Follows each outcome of the roll or the stretch at which the machine stands.
    fn fork(&mut self, outcomes: &Outcomes<W>, chance: &W, ways: usize) -> Result<(), Interrupt> {
        let at = self.machine.at;
        let live = &self.model.shape(at).live;
        let draws_before = self.draws.len();
        let saved_before = self.saved.len();
        self.saved
            .extend(live.regs.iter().map(|reg| self.machine.get(*reg)));
        let saved_lists: Vec<Vec<i64>> = live
            .lists
            .iter()
            .map(|list| self.machine.list(*list).to_vec())
            .collect();

        self.remainder += outcomes.remainder * chance.float();
        for outcome in &outcomes.each {
            for (reg, value) in live.regs.iter().zip(&self.saved[saved_before..]) {
                self.machine.set(*reg, *value);
            }
            for (list, cells) in live.lists.iter().zip(&saved_lists) {
                self.machine.lists[*list as usize].clone_from(cells);
            }
            let chance = chance.times(&outcome.chance);
            match self.take(at, outcomes.source, &outcome.result) {
                Ok(()) => self.follow(&chance, ways * outcomes.each.len())?,
                Err(fault) => self.arrive(&chance, Some(fault))?,
            }
            self.draws.truncate(draws_before);
        }
        self.saved.truncate(saved_before);
        Ok(())
    }

    /// Gives the roll at `at`, or the stretch that starts there, one of its results.
    #[inline]
    fn take(&mut self, at: usize, source: Source, result: &[i64]) -> Result<(), Fault> {
        if self.ways.is_some() {
            self.draws.push(Draw {
                at,
                result: result.into(),
            });
        }
        match source {
            Source::Roll => land(&self.model.code, &mut self.machine, at, result),
            Source::Stretch => {
                leave_stretch(
                    &mut self.machine,
                    &self.model.shape(at).stretch_exits,
                    result,
                );
                Ok(())
            }
        }
    }

    /// A way ends in the machine's state.
    fn arrive(&mut self, chance: &W, fault: Option<Fault>) -> Result<(), Spent> {
        let state = self.number_state(fault)?;
        match self.successors.get_mut(state as usize) {
            Some(known) => known.chance.add(chance),
            None => self.successors.push(Successor {
                state,
                chance: chance.clone(),
            }),
        }
        self.budget.spend(OPERATIONS_ON_A_CHANCE * chance.cost())
    }

    /// Numbers the machine's state among those found.
    fn number_state(&mut self, fault: Option<Fault>) -> Result<u32, Spent> {
        match fault {
            Some(_) => self.packer.pack_fault(&self.machine),
            None => self.packer.pack(&self.machine),
        }
        self.pay_for_packing()?;
        let (number, is_new) = self.found.number(&self.packer.bytes);
        if !is_new {
            return Ok(number);
        }

        self.budget
            .holds(self.cache.size() + self.found.size() * COPIES_OF_FOUND)?;
        if let Some(ways) = &mut self.ways {
            let crash = fault.map(|fault| Crash {
                fault,
                machine: self.machine.clone(),
            });
            ways.push(Way {
                draws: self.draws.clone(),
                crash,
            });
        }
        Ok(number)
    }

    #[inline]
    fn pay_for_packing(&mut self) -> Result<(), Spent> {
        let stored = std::mem::take(&mut self.packer.stored);
        self.budget = self
            .budget
            .less(stored + stored / BYTES_FOR_ONE_OF_OVERHEAD)?;
        let bytes = self.packer.bytes.len() + stored;
        let cells: usize = self.machine.lists.iter().map(Vec::len).sum();
        let work = BYTE_WORK * bytes + cells / CELLS_FOR_A_UNIT_OF_WORK;
        self.budget.spend(STATE_WORK + work as u64)
    }
}
