//! Brings back the question that a save was waiting on, by replaying its action as far as that.

use std::borrow::Cow;

use harm_dsl::{Error, Ruleset, Value, ir::fold};

use super::misfits::Misfits;
use crate::{
    action::{Action, RunnerPool, Waiting},
    call::Call,
    character::CharacterId,
    driver::Unfinished,
    options::PlayOptions,
    question::Answered,
    save::{
        damage::damaged,
        format::{SavedAction, SavedWaiting},
        name_map::NameMap,
        timers::read_time,
    },
    state::State,
};

/// If the action no longer gets to a question, it is given up, and that is a misfit.
pub(super) fn replay(
    ruleset: &Ruleset,
    saved: &SavedWaiting,
    options: PlayOptions,
    state: &State,
    misfits: &mut Misfits,
) -> Result<Option<Waiting>, Error> {
    // An action that the rules no longer have is a misfit, but a missing character is damage.
    let action = match &saved.action {
        SavedAction::Event {
            who,
            name,
            arguments,
        } => event_action(ruleset, find_character(state, who)?, name, arguments),
        SavedAction::Wait(length) => wait_action(ruleset, length),
        SavedAction::Lines(lines) => Ok(Action::Lines(lines.clone())),
    };
    let replayed = match action {
        Ok(action) => play_to_question(ruleset, action, &saved.answers, options, state),
        Err(error) => Err(error.first_message()),
    };

    let waited = format!("`{}` waited on `{}`", title(&saved.action), saved.question);
    match replayed {
        Ok(waiting) => {
            let asked = &waiting.question.name;
            if fold(asked) != fold(&saved.question) {
                misfits.add(format!("{waited}, and now on `{asked}`"));
            }
            Ok(Some(waiting))
        }
        Err(why) => {
            misfits.add(format!("{waited}, and is given up: {why}"));
            Ok(None)
        }
    }
}

/// Plays an action on a copy of the state. The error says why it asks nothing.
fn play_to_question(
    ruleset: &Ruleset,
    action: Action<'static>,
    answers: &[Answered],
    options: PlayOptions,
    state: &State,
) -> Result<Waiting, String> {
    // Every roll and choice so far has its answer, so the first to be asked is the one that waits.
    let options = PlayOptions {
        asks_rolls: true,
        asks_choices: true,
        ..options
    };
    let mut trial = state.clone();
    let mut runners = RunnerPool::default();

    match action.perform(answers, ruleset, options, &mut trial, &mut runners) {
        Err(Unfinished::Asked { question, answers }) => Ok(Waiting {
            action,
            answers,
            question,
        }),
        Ok(_) => Err("the rules no longer ask it".into()),
        Err(Unfinished::Refused { reason, .. }) => {
            Err(format!("the rules now refuse it: {reason}"))
        }
        Err(unfinished) => Err(unfinished.into_error().first_message()),
    }
}

fn find_character(state: &State, name: &str) -> Result<CharacterId, Error> {
    match state.cast.character(name) {
        Some(id) => Ok(CharacterId(id.position())),
        None => Err(damaged(&format!("it has no character called `{name}`"))),
    }
}

fn event_action(
    ruleset: &Ruleset,
    who: CharacterId,
    event: &str,
    arguments: &NameMap<Value>,
) -> Result<Action<'static>, Error> {
    let mut call = Call::new(ruleset, event)?;
    for (parameter, value) in arguments.iter() {
        call = call.with(parameter, value.clone())?;
    }
    call.check(ruleset)?;
    let call = Cow::Owned(call);
    Ok(Action::Event { who, call })
}

fn wait_action(ruleset: &Ruleset, length: &str) -> Result<Action<'static>, Error> {
    match read_time(ruleset.program(), length) {
        Some(time) => Ok(Action::Wait(time)),
        None => Err(Error::plain("that is not a length of time here", None)),
    }
}

/// What a misfit calls the action.
fn title(action: &SavedAction) -> String {
    match action {
        SavedAction::Event { name, .. } => name.clone(),
        SavedAction::Wait(length) => format!("wait {length}"),
        SavedAction::Lines(lines) => lines.trim().into(),
    }
}
