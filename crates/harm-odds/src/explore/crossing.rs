//! Works out all that can come of a passage.
//!
//! This is dynamic programming over the passage's rolls, in the order of the code. The ways that
//! wait at the first roll are each followed, with each of its results, as far as the next roll or
//! an exit. Ways that stop at one op with the same values are merged there, so a sum of many dice
//! costs as much as its totals and not as much as its rolls.

use std::{collections::BTreeMap, sync::Arc};

use harm_engine::machine::{Code, Machine, Op, Pause};
use rustc_hash::FxHashMap;

use super::{
    model::Model,
    outcomes::{Chances, Outcomes, Source},
    passage::Passage,
};
use crate::{
    budget::{Budget, Spent},
    weight::Weight,
};

/// The work of one step of the machine.
pub(super) const STEP_WORK: u64 = 2;
/// The work of starting a way and of merging it, besides one unit for each of its values.
const WAY_WORK: u64 = 40;
/// A way's chance takes one product and one sum.
pub(super) const OPERATIONS_ON_A_CHANCE: u64 = 2;
/// The memory of a way that waits or is finished, besides its values, and with room to sort it.
const WAY_BYTES: usize = 200;

/// The chance of each way, by what its passage saved of it.
type Ways<W> = FxHashMap<Vec<i64>, W>;

pub(super) struct Crossing<'a> {
    pub model: &'a Model<'a>,
    /// The model's code, or a copy that halts at the passage's exits.
    pub code: &'a Code,
    pub passage: &'a Arc<Passage>,
    /// With more ways than this, the passage is better left to the explorer.
    pub most_ways: usize,
}

/// Why a crossing has no outcomes.
enum Failure {
    Spent(Spent),
    /// There are too many ways, or one of them meets a fault.
    GaveUp,
}

impl From<Spent> for Failure {
    fn from(spent: Spent) -> Self {
        Self::Spent(spent)
    }
}

/// The ways so far.
struct Progress<W> {
    /// By the op of the roll at which they wait.
    waiting: BTreeMap<usize, Ways<W>>,
    finished: Ways<W>,
    /// The chance that an exploding die was cut off.
    remainder: f64,
    followed: usize,
    bytes: usize,
    /// Room in which to save a way.
    values: Vec<i64>,
}

impl Crossing<'_> {
    /// The outcomes from `start`, which is what the passage saved of the machine. `roll` gives those
    /// of each roll on the way. `None` if the passage must be followed state by state. Either way,
    /// the machine is left as it was.
    pub fn outcomes<W: Weight>(
        &self,
        start: &[i64],
        machine: &mut Machine,
        budget: &mut Budget,
        roll: impl FnMut(&mut Machine, &mut Budget) -> Result<Arc<Outcomes<W>>, Spent>,
    ) -> Result<Option<Outcomes<W>>, Spent> {
        let fuel = machine.fuel;
        let crossed = self.cross(start, machine, budget, roll);
        self.passage.restore(machine, start);
        machine.start(self.code, machine.at, fuel);
        match crossed {
            Ok(outcomes) => Ok(Some(outcomes)),
            Err(Failure::GaveUp) => Ok(None),
            Err(Failure::Spent(spent)) => Err(spent),
        }
    }

    fn cross<W: Weight>(
        &self,
        start: &[i64],
        machine: &mut Machine,
        budget: &mut Budget,
        mut roll: impl FnMut(&mut Machine, &mut Budget) -> Result<Arc<Outcomes<W>>, Spent>,
    ) -> Result<Outcomes<W>, Failure> {
        let first = Ways::from_iter([(start.to_vec(), W::whole(1))]);
        let mut progress = Progress {
            waiting: BTreeMap::from([(machine.at, first)]),
            finished: Ways::default(),
            remainder: 0.0,
            followed: 0,
            bytes: 0,
            values: vec![],
        };
        while let Some((at, ways)) = progress.waiting.pop_first() {
            // In order, so that chances are added alike on every kind of computer.
            for (values, chance) in Chances::from_iter(ways) {
                self.passage.restore(machine, &values);
                let outcomes = roll(machine, budget)?;
                progress.remainder += outcomes.remainder * chance.float();
                progress.followed += outcomes.each.len();
                if progress.followed > self.most_ways {
                    return Err(Failure::GaveUp);
                }
                for outcome in &outcomes.each {
                    self.passage.restore(machine, &values);
                    machine.start(self.code, at, self.model.fuel(budget));
                    outcomes
                        .source
                        .take(self.code, machine, &outcome.result)
                        .map_err(|_| Failure::GaveUp)?;
                    self.run_to_a_stop(machine)?;
                    self.arrive(
                        machine,
                        at,
                        chance.times(&outcome.chance),
                        &mut progress,
                        budget,
                    )?;
                }
            }
        }
        let source = Source::Passage(self.passage.clone());
        let finished = Chances::from_iter(progress.finished);
        Ok(Outcomes::new(source, finished, progress.remainder))
    }

    fn run_to_a_stop(&self, machine: &mut Machine) -> Result<(), Failure> {
        loop {
            match machine.run(self.code, None) {
                // A choice that does not branch takes its first option.
                Pause::Driver(Op::Ask { .. }) if self.model.chooser(machine.at).is_none() => {
                    machine.resume(self.code, 0);
                }
                Pause::Driver(Op::Trace { .. }) => {
                    if self
                        .model
                        .forgetting
                        .sorted_lists
                        .is_lost_tie(self.code, machine)
                    {
                        return Err(Failure::GaveUp);
                    }
                    machine.resume(self.code, 0);
                }
                Pause::Driver(_) | Pause::Halt => return Ok(()),
                Pause::Fault(_) => return Err(Failure::GaveUp),
            }
        }
    }

    /// A way from the roll at `from` has stopped where the machine stands.
    #[inline]
    fn arrive<W: Weight>(
        &self,
        machine: &mut Machine,
        from: usize,
        chance: W,
        progress: &mut Progress<W>,
        budget: &mut Budget,
    ) -> Result<(), Failure> {
        let values = &mut progress.values;
        values.clear();
        self.passage.save(machine, values);
        let running = STEP_WORK * std::mem::take(&mut machine.steps_taken);
        let merging = WAY_WORK + values.len() as u64 + OPERATIONS_ON_A_CHANCE * chance.cost();
        budget.spend(running + merging)?;

        // A roll that comes round again may do so for ever, which only a graph can follow.
        let goes_on = self.code.ops[machine.at].is_chance() && machine.at > from;
        let ways = if goes_on {
            progress.waiting.entry(machine.at).or_default()
        } else {
            &mut progress.finished
        };
        if let Some(known) = ways.get_mut(&values[..]) {
            known.add(&chance);
            return Ok(());
        }
        ways.insert(values.clone(), chance);
        progress.bytes += WAY_BYTES + size_of_val(&values[..]);
        budget.holds(progress.bytes).map_err(|_| Failure::GaveUp)
    }
}
