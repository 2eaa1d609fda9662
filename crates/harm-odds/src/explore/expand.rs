//! The states that follow one state: the machine is run with every result of each roll in turn.
//!
//! The walk is depth first. At a roll, what is live is saved, and is put back before each outcome
//! is followed. A way ends at the next place where a state must stand, or at a roll once the ways
//! have grown many. Ways that end in the same state have their chances added. A few ways that come
//! to a wide roll are *gathered* there, so that those which are alike go through it once.

use std::sync::Arc;

use harm_dsl::ir::{OFFER_WIDTH, PartId};
use harm_engine::machine::{Fault, ListReg, Live, Machine, Op, Pause, Shortcut};
use rustc_hash::FxHashSet;

use super::{
    crossing::{OPERATIONS_ON_A_CHANCE, STEP_WORK},
    forgetting::Revision,
    forks::Forks,
    found::{Crash, Draw, Found, Way},
    interrupt::Interrupt,
    markers,
    model::Model,
    outcome_cache::OutcomeCache,
    outcomes::{Outcomes, Source},
    packing::{CodePlace, Packer, hold_the_same},
    passage::Passage,
};
use crate::{
    budget::{Budget, Spent},
    weight::Weight,
};

/// Once there are more ways than this from a state, they are merged before the next roll.
const WAYS_BEFORE_MERGING: usize = 64;
/// Ways are gathered before a roll that would make them more than this.
const WAYS_BEFORE_GATHERING: usize = 256;
/// Room is asked for this many copies of the found states, which go on to a worker and to the
/// graph.
const COPIES_OF_FOUND: usize = 4;

/// Where one run of the machine ended.
enum Ending<W> {
    State,
    Fault(Fault),
    /// At a roll, each of whose outcomes is still to be followed.
    Fork(Arc<Outcomes<W>>),
    /// The same, where the outcomes are those of the rest of its line.
    LineFork(Arc<Outcomes<W>>),
}

pub(crate) struct Expander<'a, W> {
    model: &'a Model<'a>,
    pub machine: Machine,
    pub budget: Budget,
    /// The states that follow the latest one.
    pub found: Found<W>,
    /// The chance, from the latest state, that an exploding die was cut off.
    pub(super) remainder: f64,
    /// If set, it is given the likeliest way to each found state.
    pub ways: Option<Vec<Way>>,
    /// In code that is compiled for coverage, the parts that any way has been through.
    pub(super) reached: FxHashSet<PartId>,

    pub(super) forks: Forks,
    /// How many ways it has followed to their ends. Unlike its work, that owes nothing to its cache.
    pub(super) ways_followed: usize,
    /// The most rounds that can follow this one, if the states in hand are in a loop with a count.
    pub(super) rounds_left: Option<i64>,
    /// If the states in hand are met only in their loop's last round: what only another would read.
    pub(super) unread_after_round: Option<Live>,

    /// The draws of the way in hand, if `ways` is set.
    draws: Vec<Draw>,
    /// The ways that wait at a wide roll.
    gathered: Found<W>,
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
            found: Found::default(),
            gathered: Found::default(),
            remainder: 0.0,
            ways: None,
            reached: FxHashSet::default(),
            forks: Forks::default(),
            ways_followed: 0,
            rounds_left: None,
            unread_after_round: None,
            draws: vec![],
            saved: vec![],
            cache: OutcomeCache::new(model),
            packer: Packer::new(model),
        }
    }

    /// About how much memory it takes, in bytes.
    pub fn size(&self) -> usize {
        self.cache.size() + self.found.states.size()
    }

    /// The op of a roll whose results were too many to count, if that is what stopped it.
    pub(super) fn too_wide_a_roll(&self) -> Option<usize> {
        self.cache.too_wide_a_roll()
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
        self.remainder = 0.0;
        self.model.unpack(state, &mut self.machine);
        self.expand_machine()?;
        while self.did_nothing_to(state) {
            self.model
                .unpack(self.found.states.get(0), &mut self.machine);
            self.expand_machine()?;
        }
        Ok(())
    }

    /// Whether a line has left `state` as it was, however its dice fell. A fallen character's turn is
    /// like that, and needs no state of its own.
    fn did_nothing_to(&self, state: &[u8]) -> bool {
        if self.found.successors.len() != 1 {
            return false;
        }
        let next = self.found.states.get(0);
        let place = CodePlace::of(next);
        let from = CodePlace::of(state).at;
        self.model.is_resting_place(place.at)
            && self.model.is_resting_place(from)
            && hold_the_same(state, next)
    }

    fn expand_machine(&mut self) -> Result<(), Interrupt> {
        self.found.clear();
        self.gathered.clear();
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
        self.follow(&W::whole(1), 1)?;
        while !self.gathered.successors.is_empty() {
            let Found { states, successors } = std::mem::take(&mut self.gathered);
            for way in &successors {
                self.model.unpack(states.get(way.state), &mut self.machine);
                let outcomes = self.cache.of_dice(&mut self.machine, &mut self.budget)?;
                self.fork(
                    &outcomes,
                    &way.chance,
                    successors.len() * outcomes.each.len(),
                )?;
            }
        }
        Ok(())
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
            self.packer.pack(&self.machine);
            self.packer.pay(&mut self.budget)?;
            if self.found.add_option(&self.packer.bytes) {
                self.note_new_state(1.0, None)?;
            }
            self.draws.pop();
        }
        Ok(())
    }

    /// Runs on from where the machine stands, which is one of `ways` ways from the state.
    fn follow(&mut self, chance: &W, ways: usize) -> Result<(), Interrupt> {
        let from = self.machine.at;
        let draws_before = self.draws.len();
        let fuel = self.model.fuel(&self.budget);
        self.machine.start(&self.model.code, from, fuel);
        let ending = self.run(ways)?;

        let steps = std::mem::take(&mut self.machine.steps_taken);
        self.budget.spend(STEP_WORK * steps)?;
        match ending {
            Ending::State => self.arrive(chance, None)?,
            Ending::Fault(fault) => self.arrive(chance, Some(fault))?,
            Ending::Fork(outcomes) => {
                let more_ways = ways * outcomes.each.len();
                if ways > 1
                    && more_ways > WAYS_BEFORE_GATHERING
                    && self.model.shortcuts.takes(Shortcut::Gathering)
                {
                    self.packer.pack(&self.machine);
                    self.packer.pay(&mut self.budget)?;
                    self.gathered.add_way(&self.packer.bytes, chance);
                } else {
                    self.fork(&outcomes, chance, more_ways)?;
                }
            }
            Ending::LineFork(outcomes) => match &outcomes.source {
                Source::Passage(passage) if passage.ends_in_states => {
                    self.arrive_at_each(passage, &outcomes, chance)?
                }
                // It may end at a roll that has come round again, so a state must stand at the next.
                _ => self.fork(&outcomes, chance, WAYS_BEFORE_MERGING + 1)?,
            },
        }
        self.draws.truncate(draws_before);
        Ok(())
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
                Op::Pass { .. } if let Some(unread) = &self.unread_after_round => {
                    unread.blank(&mut self.machine);
                    return Ok(Ending::State);
                }
                _ if markers::always_holds_state(op) => return Ok(Ending::State),
                _ if markers::is_review(op) => {}
                _ if markers::ends_line(op) => {
                    for moot in model.forgetting.moot_at(self.machine.at) {
                        moot.forget(&mut self.machine);
                    }
                    model
                        .forgetting
                        .simplify(&mut self.machine, self.rounds_left);
                    if has_forked && model.is_resting_place(self.machine.at) {
                        return Ok(Ending::State);
                    }
                    merges_at_next_roll |= has_forked;
                }
                Op::Trace { .. }
                    if model
                        .forgetting
                        .sorted_lists
                        .is_lost_tie(code, &self.machine) =>
                {
                    return Err(Interrupt::Revise(Revision::Guard(op)));
                }
                Op::Trace { trace } => self.reached.extend(self.machine.part_reached(code, trace)),
                Op::Ask { offers, .. } => {
                    if model.chooser(self.machine.at).is_some() && self.options(offers) > 1 {
                        return Ok(Ending::State);
                    }
                    self.note_draw(&[]);
                }
                _ => {
                    // A roll that comes before the last is in a loop, where the ways would multiply
                    // at each pass.
                    if merges_at_next_roll || (has_forked && self.machine.at < from) {
                        return Ok(Ending::State);
                    }
                    if let Some(outcomes) =
                        self.cache.of_line(&mut self.machine, &mut self.budget)?
                    {
                        return Ok(Ending::LineFork(outcomes));
                    }
                    let outcomes = self.cache.of_dice(&mut self.machine, &mut self.budget)?;
                    if outcomes.each.len() > 1 {
                        return Ok(Ending::Fork(outcomes));
                    }
                    match self.take(&outcomes.source, &outcomes.each[0].result) {
                        Ok(()) => continue,
                        Err(fault) => return Ok(Ending::Fault(fault)),
                    }
                }
            }
            // A choice that does not branch takes its first option.
            self.machine.resume(code, 0);
        }
    }

    /// Running out of steps ends exploring, as does a guard. Any other fault is a state like the rest.
    #[cold]
    fn end_at_fault(&self, fault: Fault, fuel_given: i64) -> Result<Ending<W>, Interrupt> {
        match fault {
            // It was the budget that set the fuel, and not the ruleset's limit.
            Fault::Steps if fuel_given < self.model.most_steps() => Err(Spent::Work.into()),
            Fault::Stop
                if let op = self.model.code.ops[self.machine.at]
                    && self.model.forgetting.timers.is_guard(op) =>
            {
                Err(Interrupt::Revise(Revision::Guard(op)))
            }
            Fault::Steps | Fault::EventSteps => {
                let model = self.model;
                let error =
                    model.spelling(|speller| speller.error(&model.code, &self.machine, fault));
                Err(Interrupt::Endless(error))
            }
            _ => Ok(Ending::Fault(fault)),
        }
    }

    /// Follows each outcome of the roll or the passage at which the machine stands. Each is then one of
    /// `ways` ways.
    fn fork(&mut self, outcomes: &Outcomes<W>, chance: &W, ways: usize) -> Result<(), Interrupt> {
        let at = self.machine.at;
        self.forks.note(at, outcomes.each.len());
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
            self.machine.at = at;
            match self.take(&outcomes.source, &outcome.result) {
                Ok(()) => self.follow(&chance, ways)?,
                Err(fault) => self.arrive(&chance, Some(fault))?,
            }
            self.draws.truncate(draws_before);
        }
        self.saved.truncate(saved_before);
        Ok(())
    }

    /// Gives the roll at which the machine stands, or the passage from there, one of its results.
    #[inline]
    fn take(&mut self, source: &Source, result: &[i64]) -> Result<(), Fault> {
        self.note_draw(result);
        source.take(&self.model.code, &mut self.machine, result)
    }

    #[inline]
    fn note_draw(&mut self, result: &[i64]) {
        if self.ways.is_some() {
            self.draws.push(Draw {
                at: self.machine.at,
                result: result.into(),
            });
        }
    }

    /// Each outcome of a passage is a state, which differs from the others only in what it touches.
    fn arrive_at_each(
        &mut self,
        passage: &Passage,
        outcomes: &Outcomes<W>,
        chance: &W,
    ) -> Result<(), Spent> {
        self.remainder += outcomes.remainder * chance.float();
        for (position, outcome) in outcomes.each.iter().enumerate() {
            let changed = passage.restore(&mut self.machine, &outcome.result);
            // It may instead have stopped at a roll that has come round again.
            if self.model.is_resting_place(self.machine.at) {
                self.model
                    .forgetting
                    .simplify(&mut self.machine, self.rounds_left);
            }
            if position == 0 {
                self.packer.pack(&self.machine);
            } else {
                self.packer.pack_again(&self.machine, changed);
            }
            self.add_way(&chance.times(&outcome.chance), None)?;
        }
        Ok(())
    }

    /// A way ends in the machine's state.
    fn arrive(&mut self, chance: &W, fault: Option<Fault>) -> Result<(), Spent> {
        match fault {
            Some(_) => self.packer.pack_fault(&self.machine),
            None => self.packer.pack(&self.machine),
        }
        self.add_way(chance, fault)
    }

    /// A way ends in the state that was packed last.
    #[inline(always)]
    fn add_way(&mut self, chance: &W, fault: Option<Fault>) -> Result<(), Spent> {
        self.ways_followed += 1;
        self.packer.pay(&mut self.budget)?;
        let (state, is_new) = self.found.add_way(&self.packer.bytes, chance);
        if is_new {
            self.note_new_state(chance.float(), fault)?;
        } else if let Some(ways) = &mut self.ways
            && let way = &mut ways[state as usize]
            && way.crash.is_none()
            && way.is_less_likely_than(chance.float())
        {
            way.draws.clone_from(&self.draws);
            way.chance = chance.float();
        }
        self.budget.spend(OPERATIONS_ON_A_CHANCE * chance.cost())
    }

    #[inline(always)]
    fn note_new_state(&mut self, chance: f64, fault: Option<Fault>) -> Result<(), Spent> {
        self.budget
            .holds(self.cache.size() + self.found.states.size() * COPIES_OF_FOUND)?;
        if let Some(ways) = &mut self.ways {
            let crash = fault.map(|fault| Crash {
                fault,
                machine: self.machine.clone(),
            });
            ways.push(Way {
                draws: self.draws.clone(),
                chance,
                crash,
            });
        }
        Ok(())
    }
}
