//! Plays trials on one thread, and counts how they come out.

use harm_dsl::Scenario;
use harm_engine::machine::{
    Code, Fault, Landmark, Machine, Op, Pause, Purpose, Reg, Shortcut, liveness,
};

use super::{
    counts::{Counts, Stopped},
    dice::Seeds,
    scout::Scout,
    trials::Trials,
};
use crate::{
    budget::Budget,
    by_round::{Seen, last_round},
    explore::{Model, compile, literal},
    options::Sampling,
    unsolved::Unsolved,
};

/// The most memory for the scenario's code, and for what is known of it.
const MEGABYTES: u64 = 4_000;
/// After this many passes of loops with no count, and at each doubling, a trial is asked whether it
/// can still end.
const FIRST_DOUBT: u64 = 256;

/// The scenario, made ready for all the workers to play.
pub(super) struct Compiled<'a> {
    pub model: Model<'a>,
    /// The most steps of one trial.
    pub steps: i64,
    pub seeds: Seeds,
    /// The last round that is told, of the measures that are read each round.
    last_round: usize,
    /// The model's code, with several dice drawn in one op where they can be.
    pub fused: Code,
    /// The registers that a trial may read before it sets them. No others need to be reset.
    read_first: Vec<Reg>,
}

impl<'a> Compiled<'a> {
    pub fn of(scenario: &'a Scenario, options: &Sampling<'_>) -> Result<Self, Unsolved> {
        let shortcuts = options.shortcuts;
        let mut budget = Budget::of(MEGABYTES);
        let mut code = compile(scenario, Purpose::Sample, shortcuts, &budget)?;
        let fused = if shortcuts.takes(Shortcut::Fusing) {
            code.fused()
        } else {
            code.clone()
        };
        let live_at_start = liveness(&code, |op| op == 0).remove(&0).unwrap_or_default();

        // With nothing kept for the end, the scout's states hold only what can change the course
        // of play. A count that is only measured would otherwise make them endless.
        code.kept = Default::default();
        code.readings = None;
        let model = Model::new(scenario, code, vec![], literal(shortcuts), &mut budget)?;
        Ok(Self {
            steps: model.most_steps(),
            seeds: Seeds::new(&model, options.seed, options.streams),
            last_round: fused
                .readings
                .as_ref()
                .map_or(0, |readings| last_round(readings, options.horizon)),
            model,
            fused,
            read_first: live_at_start.regs,
        })
    }
}

enum Outcome {
    Ended,
    NeverEnds,
    Faulted(Fault),
}

pub(super) struct Worker<'a> {
    compiled: &'a Compiled<'a>,
    machine: Machine,
    scout: Scout<'a>,
    pub counts: Counts,
}

impl<'a> Worker<'a> {
    pub fn new(compiled: &'a Compiled<'a>) -> Self {
        let model = &compiled.model;
        Self {
            compiled,
            machine: Machine::new(&model.code),
            scout: Scout::new(model),
            counts: Counts::new(&model.code),
        }
    }

    /// Plays until no trials are left, or one takes too many steps.
    pub fn play_batches(&mut self, trials: &Trials<'_>) {
        while let Some(batch) = trials.take_batch() {
            for trial in batch.clone() {
                if trials.is_called_off(trial) {
                    return;
                }
                let outcome = self.play(trial);
                self.count(trial, &outcome);
                if let Outcome::Faulted(Fault::Steps | Fault::EventSteps) = outcome {
                    trials.note_out_of_steps(trial);
                    return;
                }
            }
            trials.finish_batch(batch);
        }
    }

    /// Plays one trial. If it ends with a cause for the last measure, gives the steps that it took.
    pub fn length_if_caused(&mut self, trial: u64) -> Option<i64> {
        let Outcome::Ended = self.play(trial) else {
            return None;
        };
        let model = &self.compiled.model;
        let cause = self
            .machine
            .get(model.code.outputs[model.script.measures.len() - 1]);
        (cause > 0).then_some(self.steps_taken())
    }

    /// Those of the latest trial.
    pub fn steps_taken(&self) -> i64 {
        self.compiled.steps - self.machine.fuel
    }

    fn play(&mut self, trial: u64) -> Outcome {
        self.restart();
        let Compiled {
            model,
            fused,
            seeds,
            last_round,
            ..
        } = self.compiled;
        let mut dice = seeds.dice(trial);
        let mut passes = 0_u64;
        loop {
            match dice.run(&mut self.machine, &model.code, fused) {
                Pause::Halt => return Outcome::Ended,
                Pause::Fault(fault) => return Outcome::Faulted(fault),
                Pause::Driver(Op::Landmark(Landmark::OpenEndedPass)) => {
                    passes += 1;
                    let is_in_doubt = passes >= FIRST_DOUBT
                        && passes.is_power_of_two()
                        && passes > *last_round as u64;
                    if is_in_doubt && !self.scout.may_end(&self.machine) {
                        return Outcome::NeverEnds;
                    }
                }
                Pause::Driver(Op::Landmark(Landmark::Reading)) => self.count_readings(),
                Pause::Driver(_) => {}
            }
            // A choice takes its first option.
            self.machine.resume(&model.code, 0);
        }
    }

    fn count_readings(&mut self) {
        let Some(readings) = &self.compiled.fused.readings else {
            return;
        };
        let round = self.machine.get(readings.round) as usize;
        if round > self.compiled.last_round {
            return;
        }
        for (measure, reading) in readings.each.iter().enumerate() {
            let seen = Seen {
                measure,
                round,
                is_last: self.machine.get(readings.is_last) != 0,
                value: self.machine.get(reading.value),
            };
            *self.counts.readings.entry(seen).or_default() += 1;
        }
    }

    fn restart(&mut self) {
        let code = &self.compiled.model.code;
        for &reg in &self.compiled.read_first {
            self.machine.set(reg, code.image[reg as usize]);
        }
        for list in &mut self.machine.lists {
            list.clear();
        }
        self.machine.start(code, 0, self.compiled.steps);
    }

    /// Counts the trial that the machine has just played.
    fn count(&mut self, trial: u64, outcome: &Outcome) {
        match outcome {
            Outcome::Ended => {
                let outputs = &self.compiled.model.code.outputs;
                for (counts, &reg) in self.counts.outputs.iter_mut().zip(outputs) {
                    let value = self.machine.get(reg);
                    *counts.entry(value).or_default() += 1;
                }
            }
            Outcome::NeverEnds => self.counts.never_ends += 1,
            Outcome::Faulted(_) => {
                let stopped = Stopped {
                    count: 1,
                    first_trial: trial,
                };
                self.counts.add_faults(self.machine.at, stopped);
            }
        }
    }
}
