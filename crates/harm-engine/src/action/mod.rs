//! Events, waits and lines, each played as a transaction.
//!
//! An action that meets a question does not pause. It is undone, dice and all, and what is kept is
//! the action and its answers so far. With each new answer it is played again from the start: the
//! method is deterministic replay. Nothing else may change the game while it waits, so the same
//! answers lead to the same question, and play then goes on past it. That is why a waiting game
//! can be saved, copied or cancelled, with no half-run machine to account for.

mod editing;
mod line_cache;
mod lines;
mod runner_pool;
mod wait;

use std::borrow::Cow;

use harm_dsl::{Error, Ruleset, ir::Program};

use crate::{
    call::Call,
    character::{CharacterId, Holder},
    driver::{Driver, Job, Unfinished},
    options::{PlayOptions, Tracing},
    question::{Answered, Question},
    runner::{Runner, Task},
    scripts::check_lines,
    state::State,
    time::Time,
    trace::Step,
};

pub(crate) use editing::Editor;
pub(crate) use lines::ScriptPlayer;
pub(crate) use runner_pool::RunnerPool;

/// Something that a host does to a game.
#[derive(Clone, Debug)]
pub(crate) enum Action<'a> {
    Event {
        who: CharacterId,
        call: Cow<'a, Call>,
    },
    Wait(Time),
    Lines(String),
}

/// An action that has stopped at a question. The game is as it was before the action began.
#[derive(Clone, Debug)]
pub(crate) struct Waiting {
    pub action: Action<'static>,
    /// Every roll and choice before the question, whoever answered it.
    pub answers: Vec<Answered>,
    pub question: Box<Question>,
}

/// An action that has been played to its end.
pub(crate) struct Finished {
    /// Empty unless a trace was asked for.
    pub trace: Vec<Step>,
    /// Whether it has an event in it. If not, the results in the globals are an earlier one's.
    pub has_results: bool,
}

impl Action<'_> {
    /// Plays it from the start, with these answers to its first questions. Unless it finishes,
    /// `state` is left as it was.
    pub fn perform(
        &self,
        answers: &[Answered],
        ruleset: &Ruleset,
        options: PlayOptions,
        state: &mut State,
        runners: &mut RunnerPool,
    ) -> Result<Finished, Unfinished> {
        // Only traced code stops at every roll and keeps the sheet right as it goes, as questions
        // need. Most actions ask nothing, so they are tried without that first.
        if !options.traces && answers.is_empty() {
            let driver = Driver::new(ruleset.program(), options, &[]);
            match self.attempt(ruleset, driver, state, runners) {
                Err(Unfinished::NeedsTrace) => {}
                result => return result,
            }
        }

        let driver = Driver::new(ruleset.program(), options.traced(), answers);
        let mut finished = self.attempt(ruleset, driver, state, runners)?;
        if !options.traces {
            finished.trace = vec![];
        }
        Ok(finished)
    }

    /// A copy that borrows nothing, to keep while it waits.
    pub fn detached(&self) -> Action<'static> {
        match self {
            Self::Event { who, call } => Action::Event {
                who: *who,
                call: Cow::Owned(Call::clone(call)),
            },
            Self::Wait(time) => Action::Wait(*time),
            Self::Lines(lines) => Action::Lines(lines.clone()),
        }
    }

    fn attempt(
        &self,
        ruleset: &Ruleset,
        mut driver: Driver,
        state: &mut State,
        runners: &mut RunnerPool,
    ) -> Result<Finished, Unfinished> {
        let has_results = match self {
            Self::Event { who, call } => {
                apply_event(*who, call, &mut driver, state, runners)?;
                true
            }
            Self::Wait(time) => {
                state.transaction(|state| wait::wait(*time, &mut driver, state, runners))?;
                false
            }
            Self::Lines(lines) => {
                let script =
                    check_lines(ruleset, &mut state.cast, lines).map_err(Unfinished::Failed)?;
                let mut player = ScriptPlayer::new(&script);
                state.transaction(|state| player.play_all(&mut driver, state))?;
                lines::has_event(&script)
            }
        };
        Ok(Finished {
            trace: driver.into_trace(),
            has_results,
        })
    }
}

/// An event is one run of the machine, which writes nothing back unless it finishes. So it needs no
/// undo log of its own.
fn apply_event(
    who: CharacterId,
    call: &Call,
    driver: &mut Driver,
    state: &mut State,
    runners: &mut RunnerPool,
) -> Result<(), Unfinished> {
    let program = driver.program;
    let mut arguments = vec![];
    call.arguments_among(&state.cast.roster, &mut arguments)
        .map_err(Unfinished::Failed)?;
    let runner = runners.get(program, Task::Event(call.event), driver.tracing());
    let spell = |key| call.spelling(key);
    driver.run(
        runner,
        &Job::for_task(program, Holder::Character(who), &arguments, &spell),
        state,
    )?;
    Ok(())
}

/// Why the rules would refuse an event, as far as they get without a roll or a choice.
pub(crate) fn refusal(
    who: CharacterId,
    call: &Call,
    program: &Program,
    state: &State,
) -> Result<Option<String>, Error> {
    let mut arguments = vec![];
    call.arguments_among(&state.cast.roster, &mut arguments)?;
    let options = PlayOptions {
        asks_rolls: true,
        asks_choices: true,
        ..PlayOptions::SILENT
    };
    let mut runner = Runner::for_task(program, Task::Event(call.event), Tracing::On);
    let spell = |key| call.spelling(key);
    let job = Job::for_task(program, Holder::Character(who), &arguments, &spell);
    match Driver::new(program, options.traced(), &[]).try_out(&mut runner, &job, state) {
        Ok(_) | Err(Unfinished::Asked { .. }) => Ok(None),
        Err(Unfinished::Refused { reason, .. }) => Ok(Some(reason)),
        Err(unfinished) => Err(unfinished.into_error()),
    }
}
