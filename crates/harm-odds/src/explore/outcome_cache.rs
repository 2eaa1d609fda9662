//! The outcomes of each roll and each stretch, worked out when they are first needed and then kept.
//!
//! A stretch reads no state, so it has the same outcomes wherever it is met. An attack's twenty
//! faces then become two outcomes, a hit and a miss, before any state is branched on them.

use std::sync::Arc;

use harm_dsl::ir::RollNumbers;
use harm_engine::machine::{Breakpoints, Code, Machine, Op, Pause};
use rustc_hash::FxHashMap;

use super::{
    model::Model,
    outcomes::{Chances, Outcomes, Source, add_chance, land},
    shapes::Exit,
    throws::outcomes_of,
};
use crate::{
    budget::{Budget, Spent},
    weight::Weight,
};

/// A stretch with more ways than this is followed roll by roll, and merged on the way.
const MOST_WAYS_IN_A_STRETCH: usize = 50_000;
/// The memory of a copy of the machine, besides its registers and lists.
const MACHINE_BYTES: usize = 200;
/// The work of copying and running it, besides one unit for each register.
const MACHINE_WORK: u64 = 200;
/// A vector that grows by doubling may have room for this many times what it holds.
const VECTOR_SLACK: usize = 2;

pub(super) struct OutcomeCache<'a, W> {
    model: &'a Model<'a>,
    rolls: FxHashMap<RollKey, Arc<Outcomes<W>>>,
    /// By op. `None` if the stretch must be followed roll by roll.
    stretches: FxHashMap<usize, Option<Arc<Outcomes<W>>>>,
    /// Made for the first stretch.
    breakpoints: Option<Breakpoints>,
    /// The memory that all of those hold.
    bytes: usize,
}

/// A roll or a pick, with the numbers that it was met with.
#[derive(PartialEq, Eq, Hash)]
struct RollKey {
    at: usize,
    numbers: RollNumbers<i64>,
}

impl<'a, W: Weight> OutcomeCache<'a, W> {
    pub fn new(model: &'a Model<'a>) -> Self {
        Self {
            model,
            rolls: FxHashMap::default(),
            stretches: FxHashMap::default(),
            breakpoints: None,
            bytes: 0,
        }
    }

    /// About how much memory it takes, in bytes.
    pub fn size(&self) -> usize {
        self.bytes
    }

    /// Those of the stretch at which the machine stands, if there is one, and else of the roll
    /// alone.
    #[inline]
    pub fn outcomes(
        &mut self,
        machine: &Machine,
        budget: &mut Budget,
    ) -> Result<Arc<Outcomes<W>>, Spent> {
        if !self.model.shape(machine.at).stretch_exits.is_empty()
            && let Some(outcomes) = self.of_stretch(machine, budget)?
        {
            return Ok(outcomes);
        }
        self.of_roll(machine, budget)
    }

    fn of_roll(
        &mut self,
        machine: &Machine,
        budget: &mut Budget,
    ) -> Result<Arc<Outcomes<W>>, Spent> {
        let code = &self.model.code;
        let op = code.ops[machine.at];
        let numbers = match op {
            Op::Roll { roll, .. } => code.rolls[roll as usize]
                .numbers
                .map(|reg| machine.get(reg)),
            Op::Uniform { count, .. } => RollNumbers {
                count: machine.get(count),
                ..RollNumbers::default()
            },
            _ => RollNumbers::default(),
        };
        let key = RollKey {
            at: machine.at,
            numbers,
        };
        if let Some(known) = self.rolls.get(&key) {
            return Ok(known.clone());
        }

        let outcomes = budget.beside(self.bytes, |left| match op {
            Op::Roll { roll, .. } => outcomes_of(&machine.throw(code, roll), self.model, left),
            Op::Die { sides, .. } => Outcomes::uniform(1, sides.into(), left),
            Op::Uniform { count, .. } => Outcomes::uniform(0, machine.get(count), left),
            // No other op has outcomes, so there is no answer to give.
            _ => Err(Spent),
        })?;
        let outcomes = self.keep(outcomes);
        self.rolls.insert(key, outcomes.clone());
        Ok(outcomes)
    }

    fn keep(&mut self, outcomes: Outcomes<W>) -> Arc<Outcomes<W>> {
        self.bytes += outcomes.size();
        Arc::new(outcomes)
    }

    #[inline]
    fn of_stretch(
        &mut self,
        machine: &Machine,
        budget: &mut Budget,
    ) -> Result<Option<Arc<Outcomes<W>>>, Spent> {
        match self.stretches.get(&machine.at) {
            Some(known) => Ok(known.clone()),
            None => self.add_stretch(machine, budget),
        }
    }

    #[cold]
    fn add_stretch(
        &mut self,
        machine: &Machine,
        budget: &mut Budget,
    ) -> Result<Option<Arc<Outcomes<W>>>, Spent> {
        let model = self.model;
        let mut breakpoints = match self.breakpoints.take() {
            Some(breakpoints) => breakpoints,
            None => {
                self.bytes += model.code.bytes();
                budget.holds(self.bytes)?;
                Breakpoints::new(&model.code)
            }
        };
        let exits = &model.shape(machine.at).stretch_exits;
        let exit_ops: Vec<usize> = exits.iter().map(|exit| exit.at).collect();
        let walked = breakpoints.halting_at(&exit_ops, |code| {
            self.walk_stretch(code, machine, exits, budget)
        });
        self.breakpoints = Some(breakpoints);

        let outcomes = walked?.map(|outcomes| self.keep(outcomes));
        self.stretches.insert(machine.at, outcomes.clone());
        Ok(outcomes)
    }

    /// Follows every way through a stretch, depth first, in code that halts at its exits. `None` if
    /// there are too many ways, or if one meets a fault.
    fn walk_stretch(
        &mut self,
        code: &Code,
        start: &Machine,
        exits: &[Exit],
        budget: &mut Budget,
    ) -> Result<Option<Outcomes<W>>, Spent> {
        // A stretch reads no list, so its many machines go without their entries.
        let mut first = start.clone();
        first.lists.fill(vec![]);
        let machine_bytes =
            MACHINE_BYTES + size_of_val(&first.memory[..]) + size_of_val(&first.lists[..]);

        let mut chances = Chances::new();
        let mut remainder = 0.0;
        let mut ways = 0;
        let mut waiting = vec![(first, W::whole(1))];
        while let Some((mut machine, chance)) = waiting.pop() {
            budget.spend(MACHINE_WORK + machine.memory.len() as u64)?;
            let outcomes = match machine.run(code, None) {
                Pause::Driver(_) => self.of_roll(&machine, budget)?,
                Pause::Halt => {
                    add_chance(&mut chances, result_at_exit(&machine, exits), &chance);
                    continue;
                }
                Pause::Fault(_) => return Ok(None),
            };

            ways += outcomes.each.len();
            remainder += outcomes.remainder * chance.float();
            let machines = waiting.len() + outcomes.each.len();
            let bytes = self.bytes + VECTOR_SLACK * machines * machine_bytes;
            if ways > MOST_WAYS_IN_A_STRETCH || budget.holds(bytes).is_err() {
                return Ok(None);
            }
            for outcome in &outcomes.each {
                let mut next = machine.clone();
                if land(code, &mut next, machine.at, &outcome.result).is_err() {
                    return Ok(None);
                }
                waiting.push((next, chance.times(&outcome.chance)));
            }
        }
        Ok(Some(Outcomes::new(Source::Stretch, chances, remainder)))
    }
}

/// The result of a stretch that the machine has just left.
fn result_at_exit(machine: &Machine, exits: &[Exit]) -> Vec<i64> {
    let position = exits.partition_point(|exit| exit.at < machine.at);
    let outputs = exits[position].outputs.iter().map(|reg| machine.get(*reg));
    std::iter::once(position as i64).chain(outputs).collect()
}

/// Does what a stretch would have done on the way to one of its results.
#[inline]
pub(super) fn leave_stretch(machine: &mut Machine, exits: &[Exit], result: &[i64]) {
    let exit = &exits[result[0] as usize];
    for (reg, value) in exit.outputs.iter().zip(&result[1..]) {
        machine.set(*reg, *value);
    }
    machine.at = exit.at;
}
