//! The states that follow one state: the machine is run with every result of each roll in turn.

use std::{collections::BTreeMap, sync::Arc};

use harm_dsl::{Error, ir::OFFER_WIDTH};
use harm_engine::machine::{Code, Fault, Machine, Op, Pause, Shortcut};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Model, States,
    outcomes::{self, Outcomes},
    packing::Packer,
};
use crate::weight::{Budget, Spent, Weight};

/// Once there are this many ways through a stretch of rolls, they are merged before the next roll.
const WAYS_BEFORE_MERGING: usize = 64;
/// A stretch with more ways than this is followed roll by roll, and merged on the way.
const WAYS_IN_A_STRETCH: usize = 50_000;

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

/// The draws that lead to a state and, if it is a fault, the machine there.
type Way = (Vec<Draw>, Option<(Fault, Machine)>);

pub(crate) struct Expander<'a, W> {
    model: &'a Model<'a>,
    pub machine: Machine,
    pub budget: Budget,
    /// What follows the latest state. Under a choice, `next` is one state for each option.
    pub found: States,
    pub next: Vec<(u32, W)>,
    pub remainder: f64,
    /// If set, it is given the first way to each found state.
    pub ways: Option<Vec<Way>>,
    /// In code that is compiled for coverage, the parts that any way has been through.
    pub reached: FxHashSet<usize>,
    draws: Vec<Draw>,
    rolls: FxHashMap<(usize, [i64; 3]), Arc<Outcomes<W>>>,
    stretches: FxHashMap<usize, Option<Arc<Outcomes<W>>>>,
    /// A copy of the code, in which a stretch's end can be made a stop.
    patched: Option<Code>,
    /// The memory that `rolls`, `stretches` and `patched` hold.
    kept_bytes: usize,
    saved: Vec<i64>,
    packer: Packer<'a>,
}

impl<'a, W: Weight> Expander<'a, W> {
    pub fn new(model: &'a Model<'a>, budget: Budget) -> Self {
        Self {
            model,
            machine: Machine::new(&model.code),
            budget,
            found: States::default(),
            next: vec![],
            remainder: 0.0,
            ways: None,
            reached: FxHashSet::default(),
            draws: vec![],
            rolls: FxHashMap::default(),
            stretches: FxHashMap::default(),
            patched: None,
            kept_bytes: 0,
            saved: vec![],
            packer: Packer::new(model),
        }
    }

    pub fn size(&self) -> usize {
        self.kept_bytes + self.found.size()
    }

    /// The machine's state, packed.
    pub fn state(&mut self) -> &[u8] {
        self.packer.pack(&self.machine);
        &self.packer.bytes
    }

    /// The state in which a loop's rounds run out, from one in which another would begin.
    pub fn run_out(&mut self, state: &[u8], target: usize) -> &[u8] {
        self.model.unpack(state, &mut self.machine);
        self.machine.at = target;
        self.state()
    }

    pub fn expand(&mut self, state: &[u8]) -> Result<(), Interrupt> {
        let code = &self.model.code;
        self.model.unpack(state, &mut self.machine);
        self.found.clear();
        self.next.clear();
        self.ways.iter_mut().for_each(Vec::clear);
        self.remainder = 0.0;
        let at = self.machine.at;
        match code.ops[at] {
            Op::Ask { offers, .. } if self.model.chooser(at).is_some() => {
                for row in 0..self.machine.lists[offers as usize].len() / OFFER_WIDTH {
                    self.machine.at = at;
                    self.machine.resume(code, row as i64);
                    self.draws.push(Draw {
                        at,
                        result: vec![row as i64],
                    });
                    let number = self.note(None)?;
                    self.draws.pop();
                    self.next.push((number, W::whole(1)));
                }
                return Ok(());
            }
            Op::Round { .. } | Op::Merge { .. } => self.machine.at += 1,
            _ => {}
        }
        self.follow(&W::whole(1), 1)
    }

    /// Numbers the machine's state among those found.
    fn note(&mut self, fault: Option<Fault>) -> Result<u32, Spent> {
        match fault {
            Some(_) => self.packer.pack_fault(&self.machine),
            None => self.packer.pack(&self.machine),
        }
        let stored = std::mem::take(&mut self.packer.stored);
        self.budget.bytes = self.budget.less(stored + stored / 8)?.bytes;
        let cells: usize = self.machine.lists.iter().map(Vec::len).sum();
        self.budget
            .spend(40 + (2 * (self.packer.bytes.len() + stored) + cells / 2) as u64)?;
        let (number, is_new) = self.found.number(&self.packer.bytes);
        if is_new {
            self.budget.holds(self.kept_bytes + self.found.size() * 4)?;
            self.ways.iter_mut().for_each(|ways| {
                ways.push((
                    self.draws.clone(),
                    fault.map(|fault| (fault, self.machine.clone())),
                ))
            });
        }
        Ok(number)
    }

    fn arrive(&mut self, chance: &W, fault: Option<Fault>) -> Result<(), Interrupt> {
        let number = self.note(fault)?;
        match self.next.get_mut(number as usize) {
            Some((_, known)) => known.add(chance),
            None => self.next.push((number, chance.clone())),
        }
        Ok(self.budget.spend(2 * chance.cost())?)
    }

    /// Runs on from where the machine stands, which is one of `ways` ways from the state.
    fn follow(&mut self, chance: &W, ways: usize) -> Result<(), Interrupt> {
        let model = self.model;
        let mut may_merge = ways
            > if model.shortcuts.takes(Shortcut::LateMerging) {
                WAYS_BEFORE_MERGING
            } else {
                1
            };
        let (code, steps) = (
            &model.code,
            i64::try_from(model.program.limits.scenario_steps).unwrap_or(i64::MAX),
        );
        let fuel = steps.min(self.budget.work / 2);
        let (from, draws) = (self.machine.at, self.draws.len());
        self.machine.start(code, from, fuel);
        let ended = loop {
            match self.machine.run(code, None) {
                Pause::Halt | Pause::Driver(Op::Round { .. } | Op::Merge { forced: true }) => {
                    break Ok(None);
                }
                Pause::Fault(Fault::Steps) if fuel < steps => return Err(Interrupt::Spent),
                Pause::Fault(fault @ (Fault::Steps | Fault::EventSteps)) => {
                    return Err(Interrupt::Endless(
                        model.spelling(|speller| speller.error(code, &self.machine, fault)),
                    ));
                }
                Pause::Fault(fault) => break Ok(Some(fault)),
                Pause::Driver(Op::Merge { .. }) => may_merge |= ways > 1,
                Pause::Driver(Op::Trace { trace }) => {
                    self.reached.extend(self.machine.part_reached(code, trace))
                }
                Pause::Driver(Op::Ask { offers, .. }) => {
                    if model.chooser(self.machine.at).is_some()
                        && self.machine.lists[offers as usize].len() > OFFER_WIDTH
                    {
                        break Ok(None);
                    }
                }
                // A roll that is not further on than the last is in a loop, where the ways would multiply at each pass.
                Pause::Driver(_) if may_merge || ways > 1 && self.machine.at < from => {
                    break Ok(None);
                }
                Pause::Driver(_) => match self.outcomes()? {
                    (outcomes, is_stretch) if outcomes.each.len() > 1 => {
                        break Err((outcomes, is_stretch));
                    }
                    (outcomes, is_stretch) => {
                        match self.take(self.machine.at, &outcomes.each[0].0, is_stretch) {
                            Ok(()) => continue,
                            Err(fault) => break Ok(Some(fault)),
                        }
                    }
                },
            }
            self.machine.resume(code, 0);
        };
        self.budget.spend(
            2 * ((fuel - self.machine.fuel) as u64 + self.machine.at.abs_diff(from) as u64),
        )?;
        match ended {
            Ok(fault) => self.arrive(chance, fault)?,
            Err((outcomes, is_stretch)) => self.branch(&outcomes, is_stretch, chance, ways)?,
        }
        self.draws.truncate(draws);
        Ok(())
    }

    fn branch(
        &mut self,
        outcomes: &Outcomes<W>,
        is_stretch: bool,
        chance: &W,
        ways: usize,
    ) -> Result<(), Interrupt> {
        let (at, mark, draws) = (self.machine.at, self.saved.len(), self.draws.len());
        let live = &self.model.shape(at).live;
        self.saved.extend(
            live.regs
                .iter()
                .map(|reg| self.machine.memory[*reg as usize]),
        );
        let lists: Vec<Vec<i64>> = live
            .lists
            .iter()
            .map(|list| self.machine.lists[*list as usize].clone())
            .collect();
        self.remainder += outcomes.remainder * chance.float();
        for (result, own) in &outcomes.each {
            live.regs
                .iter()
                .zip(&self.saved[mark..])
                .for_each(|(reg, value)| self.machine.memory[*reg as usize] = *value);
            live.lists
                .iter()
                .zip(&lists)
                .for_each(|(list, cells)| self.machine.lists[*list as usize].clone_from(cells));
            match self.take(at, result, is_stretch) {
                Ok(()) => self.follow(&chance.times(own), ways * outcomes.each.len())?,
                Err(fault) => self.arrive(&chance.times(own), Some(fault))?,
            }
            self.draws.truncate(draws);
        }
        self.saved.truncate(mark);
        Ok(())
    }

    /// Gives the roll at `at`, or the stretch that starts there, one of its results.
    #[inline]
    fn take(&mut self, at: usize, result: &[i64], is_stretch: bool) -> Result<(), Fault> {
        if self.ways.is_some() {
            self.draws.push(Draw {
                at,
                result: result.into(),
            });
        }
        if !is_stretch {
            return land(&self.model.code, &mut self.machine, at, result);
        }
        let (exit, sets) = &self.model.shape(at).stretch[result[0] as usize];
        sets.iter()
            .zip(&result[1..])
            .for_each(|(reg, value)| self.machine.memory[*reg as usize] = *value);
        self.machine.at = *exit;
        Ok(())
    }

    /// The results of the stretch that starts here, if there is one, and else of the roll alone.
    fn outcomes(&mut self) -> Result<(Arc<Outcomes<W>>, bool), Spent> {
        let at = self.machine.at;
        if !self.model.shape(at).stretch.is_empty() {
            if !self.stretches.contains_key(&at) {
                let outcomes = self.stretch(at)?;
                self.kept_bytes += outcomes.as_ref().map_or(0, Outcomes::size);
                self.stretches.insert(at, outcomes.map(Arc::new));
            }
            if let Some(outcomes) = &self.stretches[&at] {
                return Ok((outcomes.clone(), true));
            }
        }
        let machine = std::mem::take(&mut self.machine);
        let outcomes = self.roll(&machine);
        self.machine = machine;
        Ok((outcomes?, false))
    }

    fn roll(&mut self, machine: &Machine) -> Result<Arc<Outcomes<W>>, Spent> {
        let code = &self.model.code;
        let (key, first) = match code.ops[machine.at] {
            Op::Roll { roll, .. } => (
                (
                    machine.at,
                    code.rolls[roll as usize]
                        .numbers
                        .map(|reg| machine.memory[reg as usize]),
                ),
                None,
            ),
            Op::Die { sides, .. } => ((machine.at, [sides.into(), 0, 0]), Some(1)),
            Op::Uniform { count, .. } => (
                (machine.at, [machine.memory[count as usize], 0, 0]),
                Some(0),
            ),
            _ => return Err(Spent),
        };
        if let Some(known) = self.rolls.get(&key) {
            return Ok(known.clone());
        }
        let outcomes = match (code.ops[machine.at], first) {
            (Op::Roll { roll, .. }, _) => {
                let throw = machine.throw(code, roll);
                self.budget.beside(self.kept_bytes, |budget| {
                    outcomes::of_throw(&throw, self.model.negligible, budget)
                })?
            }
            (_, first) => {
                self.budget
                    .less(self.kept_bytes)?
                    .holds((key.1[0] as usize).saturating_mul(100))?;
                Outcomes {
                    each: (0..key.1[0])
                        .map(|at| (vec![first.unwrap_or(0) + at], W::one_in(key.1[0])))
                        .collect(),
                    remainder: 0.0,
                }
            }
        };
        self.kept_bytes += outcomes.size();
        Ok(self.rolls.entry(key).or_insert(Arc::new(outcomes)).clone())
    }

    /// Each result is a way out, and then what is set for it. `None` if the stretch has too many ways through it, or one that meets a fault.
    fn stretch(&mut self, at: usize) -> Result<Option<Outcomes<W>>, Spent> {
        let exits = &self.model.shape(at).stretch;
        if self.patched.is_none() {
            self.kept_bytes += self.model.code.bytes();
            self.budget.holds(self.kept_bytes)?;
        }
        let mut code = self
            .patched
            .take()
            .unwrap_or_else(|| self.model.code.clone());
        exits
            .iter()
            .for_each(|(exit, _)| code.ops[*exit] = Op::Halt);
        let (mut results, mut remainder, mut ways) = (BTreeMap::new(), 0.0, 0);
        // A stretch reads no list, so its many machines go without their entries.
        let mut first = self.machine.clone();
        first.lists.fill(vec![]);
        let machine_bytes =
            200 + first.memory.len() * 8 + first.lists.len() * size_of::<Vec<i64>>();
        let mut waiting = vec![(first, W::whole(1))];
        let is_whole = loop {
            let Some((mut machine, chance)) = waiting.pop() else {
                break true;
            };
            self.budget.spend(200 + machine.memory.len() as u64)?;
            match machine.run(&code, None) {
                Pause::Halt => {
                    let exit = exits.partition_point(|(exit, _)| *exit < machine.at);
                    let values = exits[exit]
                        .1
                        .iter()
                        .map(|reg| machine.memory[*reg as usize]);
                    results
                        .entry([exit as i64].into_iter().chain(values).collect())
                        .or_insert_with(W::zero)
                        .add(&chance);
                }
                Pause::Fault(_) => break false,
                Pause::Driver(_) => {
                    let outcomes = self.roll(&machine)?;
                    (ways, remainder) = (
                        ways + outcomes.each.len(),
                        remainder + outcomes.remainder * chance.float(),
                    );
                    let each = |(result, own): &(Vec<i64>, W)| {
                        let mut next = machine.clone();
                        land(&code, &mut next, machine.at, result)
                            .ok()
                            .map(|()| (next, chance.times(own)))
                    };
                    let fits = ways <= WAYS_IN_A_STRETCH
                        && self
                            .budget
                            .holds(
                                self.kept_bytes
                                    + 2 * (waiting.len() + outcomes.each.len()) * machine_bytes,
                            )
                            .is_ok();
                    let Some(next) = fits
                        .then(|| outcomes.each.iter().map(each).collect::<Option<Vec<_>>>())
                        .flatten()
                    else {
                        break false;
                    };
                    waiting.extend(next);
                }
            }
        };
        exits
            .iter()
            .for_each(|(exit, _)| code.ops[*exit] = self.model.code.ops[*exit]);
        self.patched = Some(code);
        Ok(is_whole.then(|| Outcomes {
            each: results.into_iter().collect(),
            remainder,
        }))
    }
}

/// Finishes the roll or pick at `at` with this result.
#[inline]
fn land(code: &Code, machine: &mut Machine, at: usize, result: &[i64]) -> Result<(), Fault> {
    machine.at = at;
    match code.ops[at] {
        Op::Roll { roll, .. } if code.rolls[roll as usize].pool.is_some() => {
            machine.faces.clear();
            machine.faces.extend(result);
            machine.land(code, roll)
        }
        _ => {
            machine.resume(code, result[0]);
            Ok(())
        }
    }
}
