//! Drives the machine through one action: rolls its dice, feeds it answers, and keeps its trace.

mod answers;
mod asking;
mod guide;
mod job;
mod transfer;
mod unfinished;

use answers::Answers;
use harm_dsl::ir::{Program, StopKind};
use job::GameView;
use unfinished::Interruption;

use crate::{
    machine::{Fault, Generator, Machine, Op, Pause, Speller},
    options::{PlayOptions, Tracing},
    question::Answered,
    runner::{Runner, full_fuel},
    seating::{Subject, run_among},
    state::{Sheets, State},
    time::Time,
    trace::{ReachedParts, Recorder, Step},
};

pub(crate) use guide::Guide;
pub(crate) use job::Job;
pub(crate) use unfinished::Unfinished;

/// What stopping to record counts for, in steps.
const STEPS_TO_RECORD: i64 = 16;

/// Plays one action. That may take many runs of the machine, one for each line or deadline, and
/// they share the driver's answers, its trace and its limit on steps.
pub(crate) struct Driver<'a> {
    pub program: &'a Program,
    options: PlayOptions,
    answers: Answers<'a>,
    /// If every roll, pick and choice is settled beforehand.
    pub guide: Option<Guide<'a>>,
    recorder: Recorder,
    /// The steps that are left.
    fuel: i64,
}

impl<'a> Driver<'a> {
    /// `given` answers the action's first questions, and needs `options` to trace.
    pub fn new(program: &'a Program, options: PlayOptions, given: &'a [Answered]) -> Self {
        Self {
            program,
            options,
            answers: Answers::new(program, options, given),
            guide: None,
            recorder: Recorder::default(),
            fuel: full_fuel(program),
        }
    }

    /// Which kind of code it must be given.
    pub fn tracing(&self) -> Tracing {
        self.options.tracing()
    }

    /// Counts work that is done outside the machine. The next run notices if no steps are left.
    pub fn spend(&mut self, steps: i64) {
        self.fuel -= steps;
    }

    /// Notes the start of a host's wait.
    pub fn trace_wait(&mut self, length: Time) {
        if self.options.traces {
            self.recorder.start_wait(self.program, length);
        }
    }

    /// Notes how far a host's wait has come.
    pub fn trace_time_passed(&mut self, elapsed: Time) {
        if self.options.traces {
            self.recorder.pass_time(self.program, elapsed);
        }
    }

    pub fn reached(&self) -> &ReachedParts {
        &self.recorder.reached
    }

    pub fn into_trace(self) -> Vec<Step> {
        self.recorder.finish()
    }

    /// Runs code on the game's state, and gives its value. If it does not finish, nothing has changed.
    pub fn run(
        &mut self,
        runner: &mut Runner,
        job: &Job,
        state: &mut State,
    ) -> Result<i64, Unfinished> {
        state.dice = self.try_out(runner, job, state)?;
        self.fuel -= transfer::store(self.program, runner, job, state);
        Ok(runner.output())
    }

    /// Runs code to its end, and writes nothing back. It gives the dice as they would then stand.
    pub fn try_out(
        &mut self,
        runner: &mut Runner,
        job: &Job,
        state: &State,
    ) -> Result<Generator, Unfinished> {
        runner.load(self.program, job.subject, Sheets::of(state), job.inputs);
        runner.start(self.fuel);

        let machine = &mut runner.machine;
        let game = GameView {
            program: self.program,
            job,
            code: &runner.code,
            state,
        };
        let mut dice = state.dice.clone();
        let mut result = self.drive(game, machine, &mut dice);
        self.fuel = machine.fuel;
        if self.options.traces {
            result = self.explain(result, machine, game);
        }
        match result {
            Ok(()) => Ok(dice),
            Err(interruption) => Err(game.with_speller(machine, |speller| {
                self.unfinished(interruption, machine, game, speller)
            })),
        }
    }

    /// Runs the machine to its end, and serves it each time that it pauses.
    fn drive(
        &mut self,
        game: GameView,
        machine: &mut Machine,
        dice: &mut Generator,
    ) -> Result<(), Interruption> {
        let code = game.code;
        // With the dice in hand, the machine rolls for itself and does not pause.
        let rolls_for_itself = !(self.options.traces || self.options.asks_rolls);
        loop {
            let own_dice = rolls_for_itself.then_some(&mut *dice);
            match run_among(
                self.program,
                code,
                machine,
                Sheets::of(game.state),
                own_dice,
            ) {
                Pause::Halt if machine.fuel < 0 => return Err(Fault::Steps.into()),
                Pause::Halt => return Ok(()),
                Pause::Fault(fault) => return Err(fault.into()),
                Pause::Driver(op @ (Op::Roll { .. } | Op::Uniform { .. } | Op::Ask { .. }))
                    if let Some(guide) = &mut self.guide =>
                {
                    guide.answer(code, machine, op)?;
                }
                Pause::Driver(Op::Roll { roll, .. }) => {
                    self.answers.roll(code, machine, dice, roll)?;
                }
                Pause::Driver(Op::Uniform { count, .. }) => {
                    let pick = dice.below(machine.get(count) as u64);
                    machine.resume(code, pick as i64);
                }
                Pause::Driver(Op::Ask { ask, offers, .. }) => {
                    let ask = &code.asks[ask as usize].ask;
                    let offers = &machine.lists[offers as usize];
                    let position = game.with_speller(machine, |speller| {
                        self.answers.choose(ask, offers, speller)
                    })?;
                    machine.resume(code, position as i64);
                }
                Pause::Driver(Op::Trace { trace }) => {
                    machine.fuel -= STEPS_TO_RECORD;
                    self.recorder.record(
                        self.program,
                        code,
                        machine,
                        trace,
                        game.in_hand(machine),
                    )?;
                    machine.resume(code, 0);
                }
                // The rest are markers for other drivers.
                Pause::Driver(_) => machine.resume(code, 0),
            }
        }
    }

    /// Puts what a run has recorded into words. If they are too many, that becomes its fault, unless
    /// it has one already.
    fn explain(
        &mut self,
        result: Result<(), Interruption>,
        machine: &mut Machine,
        game: GameView,
    ) -> Result<(), Interruption> {
        let has_fault = matches!(result, Err(Interruption::Fault(_)));
        if has_fault {
            self.recorder.cut_to_last_line(game.code);
        }
        let roster = &game.state.cast.roster;
        match game.with_speller(machine, |speller| {
            self.recorder.explain(game.code, speller, roster)
        }) {
            Err(too_long) if !has_fault => {
                machine.at = too_long.at;
                Err(Fault::TraceLength.into())
            }
            _ => result,
        }
    }

    /// Says why the machine has stopped, in the host's terms.
    fn unfinished(
        &mut self,
        interruption: Interruption,
        machine: &Machine,
        game: GameView,
        speller: Speller,
    ) -> Unfinished {
        match interruption {
            Interruption::WrongAnswer(error) => Unfinished::Failed(error),
            Interruption::Fault(fault) => refusal_or_error(fault, machine, game, speller),
            Interruption::Question if !self.options.traces => Unfinished::NeedsTrace,
            Interruption::Question => {
                let trace = self.recorder.take_steps();
                match asking::question(machine, game, speller, trace) {
                    Some(question) => Unfinished::Asked {
                        question: Box::new(question),
                        answers: self.answers.take_kept(),
                    },
                    None => Unfinished::NeedsTrace,
                }
            }
        }
    }
}

/// Only an event can be refused. A `refuse` that is met while time passes is an error.
fn refusal_or_error(
    fault: Fault,
    machine: &Machine,
    game: GameView,
    speller: Speller,
) -> Unfinished {
    let code = game.code;
    let error = || speller.error(code, machine, fault);
    match speller.stop(code, machine) {
        Some((StopKind::Refusal, reason)) if code.sites[machine.at].in_event => {
            let is_on_line = game.job.subject == Subject::Line;
            Unfinished::Refused {
                reason,
                on_line: is_on_line.then(error),
            }
        }
        _ => Unfinished::Failed(error()),
    }
}
