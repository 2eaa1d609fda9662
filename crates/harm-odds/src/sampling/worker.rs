//! Plays trials on one thread, and counts how they come out.

use harm_dsl::Scenario;
use harm_engine::machine::{
    Code, Fault, Generator, Landmark, Machine, Op, Pause, Purpose, Reg, Shortcut, Shortcuts,
    liveness,
};

use super::{
    counts::{Counts, Stopped},
    scout::Scout,
    trials::Trials,
};
use crate::{
    budget::Budget,
    explore::{Model, compile, literal},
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
    /// The model's code, with several dice drawn in one op where they can be.
    fused: Code,
    /// The registers that a trial may read before it sets them. No others need to be reset.
    read_first: Vec<Reg>,
}

impl<'a> Compiled<'a> {
    pub fn of(scenario: &'a Scenario, shortcuts: Shortcuts) -> Result<Self, Unsolved> {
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
        let model = Model::new(scenario, code, vec![], literal(shortcuts), &mut budget)?;
        Ok(Self {
            steps: model.most_steps(),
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
                let outcome = self.play(&mut trials.dice(trial));
                self.count(trial, &outcome);
                if let Outcome::Faulted(Fault::Steps | Fault::EventSteps) = outcome {
                    trials.note_out_of_steps(trial);
                    return;
                }
            }
            trials.finish_batch(batch);
        }
    }

    fn play(&mut self, dice: &mut Generator) -> Outcome {
        self.restart();
        let Compiled { model, fused, .. } = self.compiled;
        let mut passes = 0_u64;
        loop {
            match self.machine.run(fused, Some(dice)) {
                Pause::Halt => return Outcome::Ended,
                Pause::Fault(fault) => return Outcome::Faulted(fault),
                Pause::Driver(Op::Landmark(Landmark::OpenEndedPass)) => {
                    passes += 1;
                    let is_in_doubt = passes >= FIRST_DOUBT && passes.is_power_of_two();
                    if is_in_doubt && !self.scout.may_end(&self.machine) {
                        return Outcome::NeverEnds;
                    }
                }
                Pause::Driver(_) => {}
            }
            // A choice takes its first option.
            self.machine.resume(&model.code, 0);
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
