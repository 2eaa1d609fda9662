//! Odds by playing the scenario many times.

use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use harm_dsl::{Error, Scenario};
use harm_engine::machine::{
    Code, Dice, Fault, Machine, Op, Pause, Purpose, Reg, Shortcut, liveness,
};
use rustc_hash::FxHashMap;

use crate::{
    Method, Report, Sampling, Unsolved,
    explore::{Draw, Expander, Model, Place, States, compile, literal},
    report::{Tally, check_measured, percent},
    threads,
    weight::Budget,
    witness,
};

/// The most memory for the scenario's code, and for what is known of it.
const MEGABYTES: u64 = 4_000;
/// Trials that a worker takes at a time.
const BATCH: u64 = 1_024;
/// After this many passes of loops with no count, and at each doubling, a trial is asked whether it can still end.
const FIRST_DOUBT: u64 = 256;
/// An end that is not among this many states ahead is left for play to find.
const STATES_AHEAD: usize = 20_000;

struct Worker<'a> {
    code: &'a Code,
    fused: &'a Code,
    /// The registers that a trial may read before it sets them. No others need to be reset.
    read_first: &'a [Reg],
    machine: Machine,
    steps: i64,
    /// Sees only the state that can change the course of play.
    scout: Expander<'a, f64>,
    can_end: FxHashMap<Vec<u8>, bool>,
    outputs: Vec<FxHashMap<i64, u64>>,
    never_ends: u64,
    /// By op: how many trials stopped there, and the first of them.
    faults: BTreeMap<usize, (u64, u64)>,
}

/// Each measure's mean and distribution, as sampled, with 95% intervals.
pub fn sample(scenario: &Scenario, options: &Sampling<'_>) -> Result<Report, Unsolved> {
    if options.trials == 0 {
        return Err(Unsolved::Failed(Error::plain(
            "there must be at least one trial",
            None,
        )));
    }
    let mut budget = Budget::of(MEGABYTES);
    let code = compile(scenario, Purpose::Sample, options.shortcuts, &budget)?;
    let fused = if options.shortcuts.takes(Shortcut::Fusing) {
        code.fused()
    } else {
        code.clone()
    };
    let read_first = liveness(&code, |at| at == 0)
        .remove(&0)
        .unwrap_or_default()
        .regs;
    let model = Model::new(
        scenario,
        Code {
            kept: Default::default(),
            ..code
        },
        vec![],
        literal(options.shortcuts),
        &mut budget,
    )?;
    // Each trial has its own generator, so it matters not which thread plays it.
    let base = Dice::new(options.seed).below(u64::MAX);
    let dice = |trial: u64| Dice::new(base.wrapping_add(trial));
    let mut workers: Vec<Worker> = (0..threads::count())
        .map(|_| Worker::new(&model, &fused, &read_first))
        .collect();
    let (taken, done, first_endless) = (
        AtomicU64::new(0),
        AtomicU64::new(0),
        AtomicU64::new(u64::MAX),
    );
    threads::each(&mut workers, |_, worker| {
        loop {
            let first = taken.fetch_add(BATCH, Relaxed);
            let batch = first..first.saturating_add(BATCH).min(options.trials);
            if batch.is_empty() {
                return;
            }
            for trial in batch.clone() {
                if trial > first_endless.load(Relaxed)
                    || worker.count(trial, &mut dice(trial)) == Some(Fault::Steps)
                {
                    first_endless.fetch_min(trial, Relaxed);
                    return;
                }
            }
            let count = batch.end - batch.start;
            options
                .progress
                .into_iter()
                .for_each(|report| report(done.fetch_add(count, Relaxed) + count));
        }
    });
    let Some(mut all) = workers.into_iter().reduce(Worker::merge) else {
        return Err(Unsolved::Failed(Error::plain(
            "there are no threads to sample on",
            None,
        )));
    };
    let share = |count: u64| count as f64 / options.trials as f64;
    if !all.faults.is_empty() {
        let faults: Vec<(usize, f64)> = all
            .faults
            .iter()
            .map(|(at, (count, _))| (*at, share(*count)))
            .collect();
        let (at, chance) = witness::gravest(&model.code, &faults);
        let (trial, chance) = match first_endless.into_inner() {
            u64::MAX => (
                all.faults[&at].1,
                Some(format!("its chance is about {}", percent(chance))),
            ),
            trial => (trial, None),
        };
        return Err(Unsolved::Failed(all.retell(
            &model,
            &mut dice(trial),
            chance,
        )));
    }
    check_measured(scenario).map_err(Unsolved::Failed)?;
    let outputs = all
        .outputs
        .iter()
        .map(|counts| {
            counts
                .iter()
                .map(|(value, count)| (*value, share(*count)))
                .collect()
        })
        .collect();
    let mut report = Report::of(
        &model,
        Method::Sampled,
        &Tally {
            outputs,
            never_ends: share(all.never_ends),
            counted: None,
        },
        options.horizon,
    );
    for (measure, counts) in report.measures.iter_mut().zip(&all.outputs) {
        measure.ci95 = measure
            .mean
            .map(|mean| interval(mean, measure.is_chance(), counts, options.trials));
    }
    (report.trials, report.seed) = (Some(options.trials), Some(options.seed));
    Ok(report)
}

/// Wilson's interval for a chance, which stays honest near 0 and 1, and the normal one for a number.
fn interval(mean: f64, is_chance: bool, counts: &FxHashMap<i64, u64>, trials: u64) -> [f64; 2] {
    const Z: f64 = 1.959_963_984_540_054;
    let trials = trials as f64;
    if is_chance {
        let (pull, spread) = (
            Z * Z / trials,
            Z * (mean * (1.0 - mean) / trials + Z * Z / (4.0 * trials * trials)).sqrt(),
        );
        return [
            ((mean + pull / 2.0 - spread) / (1.0 + pull)).clamp(0.0, mean),
            ((mean + pull / 2.0 + spread) / (1.0 + pull)).clamp(mean, 1.0),
        ];
    }
    let counts: BTreeMap<&i64, &u64> = counts.iter().collect();
    let squares: f64 = counts
        .iter()
        .map(|(value, count)| (**value as f64 - mean).powi(2) * **count as f64)
        .sum();
    let spread = Z * (squares / (trials - 1.0).max(1.0) / trials).sqrt();
    [mean - spread, mean + spread]
}

impl<'a> Worker<'a> {
    fn new(model: &'a Model<'a>, fused: &'a Code, read_first: &'a [Reg]) -> Self {
        let (code, steps) = (
            &model.code,
            i64::try_from(model.program.limits.scenario_steps).unwrap_or(i64::MAX),
        );
        let (scout, outputs) = (
            Expander::new(model, Budget::of(50)),
            vec![FxHashMap::default(); code.outputs.len()],
        );
        Self {
            code,
            fused,
            read_first,
            machine: Machine::new(code),
            steps,
            scout,
            can_end: FxHashMap::default(),
            outputs,
            never_ends: 0,
            faults: BTreeMap::new(),
        }
    }

    fn merge(mut self, other: Self) -> Self {
        self.never_ends += other.never_ends;
        for (own, theirs) in self.outputs.iter_mut().zip(other.outputs) {
            theirs
                .into_iter()
                .for_each(|(value, count)| *own.entry(value).or_default() += count);
        }
        for (at, (count, first)) in other.faults {
            let own = self.faults.entry(at).or_insert((0, first));
            *own = (own.0 + count, own.1.min(first));
        }
        self
    }

    fn restart(&mut self) {
        for reg in self.read_first.iter().map(|reg| *reg as usize) {
            self.machine.memory[reg] = self.code.image[reg];
        }
        self.machine.lists.iter_mut().for_each(Vec::clear);
        self.machine.start(self.code, 0, self.steps);
    }

    /// Plays one trial and counts how it ended. A trial that takes too many steps ends the sampling.
    fn count(&mut self, trial: u64, dice: &mut Dice) -> Option<Fault> {
        self.restart();
        let mut passes = 0_u64;
        loop {
            match self.machine.run(self.fused, Some(dice)) {
                Pause::Halt => {
                    let values = self
                        .code
                        .outputs
                        .iter()
                        .map(|reg| self.machine.memory[*reg as usize]);
                    self.outputs
                        .iter_mut()
                        .zip(values)
                        .for_each(|(counts, value)| *counts.entry(value).or_default() += 1);
                    return None;
                }
                Pause::Fault(fault) => {
                    self.faults.entry(self.machine.at).or_insert((0, trial)).0 += 1;
                    return Some(if fault == Fault::EventSteps {
                        Fault::Steps
                    } else {
                        fault
                    });
                }
                Pause::Driver(Op::Merge { .. }) => {
                    passes += 1;
                    if passes >= FIRST_DOUBT && passes.is_power_of_two() && !self.can_end() {
                        self.never_ends += 1;
                        return None;
                    }
                }
                Pause::Driver(_) => {}
            }
            self.machine.resume(self.code, 0);
        }
    }

    /// False only if every state that can follow has been seen, and play ends in none.
    fn can_end(&mut self) -> bool {
        self.scout.machine.clone_from(&self.machine);
        let start = self.scout.state().to_vec();
        if let Some(known) = self.can_end.get(&start) {
            return *known;
        }
        let (mut states, mut next) = (States::default(), 0);
        states.number(&start);
        self.scout.budget = Budget::of(50);
        let can_end = loop {
            if next as usize == states.len() {
                break false;
            }
            let place = Place::of(states.get(next));
            if place.is_fault
                || self.code.ops[place.at] == Op::Halt
                || states.len() > STATES_AHEAD
                || self.scout.budget.holds(states.size()).is_err()
                || self.scout.expand(states.get(next)).is_err()
            {
                break true;
            }
            (0..self.scout.found.len() as u32)
                .for_each(|found| _ = states.number(self.scout.found.get(found)));
            next += 1;
        };
        if self.can_end.len() < STATES_AHEAD {
            self.can_end.insert(start, can_end);
        }
        can_end
    }

    /// Plays a trial that met a fault again, to tell how it got there. With no `chance`, it is one
    /// that took too many steps.
    fn retell(&mut self, model: &Model<'_>, dice: &mut Dice, chance: Option<String>) -> Error {
        self.restart();
        let (code, machine, mut draws) = (self.code, &mut self.machine, vec![]);
        let fault = loop {
            let op = match machine.run(code, chance.is_none().then_some(&mut *dice)) {
                Pause::Driver(op) => op,
                Pause::Fault(fault) => break fault,
                Pause::Halt => break Fault::Steps,
            };
            let at = machine.at;
            match op {
                Op::Roll { roll, .. } if let Err(fault) = machine.roll(code, roll, dice) => {
                    break fault;
                }
                Op::Roll { .. } => {}
                Op::Die { sides, .. } => machine.resume(code, dice.below(sides.into()) as i64 + 1),
                Op::Uniform { count, .. } => machine.resume(
                    code,
                    dice.below(machine.memory[count as usize] as u64) as i64,
                ),
                _ => machine.resume(code, 0),
            }
            draws.extend(
                op.sets()
                    .filter(|_| !matches!(op, Op::Ask { .. }))
                    .map(|to| Draw {
                        at,
                        result: vec![machine.memory[to as usize]],
                    }),
            );
            if draws.len() > 4 * witness::MOST_DRAWS {
                draws.drain(..2 * witness::MOST_DRAWS);
            }
        };
        match chance {
            Some(chance) => witness::explain(model, machine, fault, &chance, &draws),
            None => model.spelling(|speller| speller.error(code, machine, fault)),
        }
    }
}
