//! From a save to a game, under rules that may have changed since.

use std::{borrow::Cow, sync::Arc};

use harm_dsl::{
    Error, Problem, Ruleset, Severity, Value,
    ir::{ABSENT, Addition, Program, ROUNDS, Texts, Type, fold, key, listed},
};

use super::{
    Save,
    characters::Fitter,
    damaged,
    format::{Saved, SavedAction, SavedLet, SavedType, SavedWaiting},
    write::saved_type,
};
use crate::{Call, Game, Outcome, action::Action, game::Manner, machine::Dice};

/// What a save holds that the rules have no place for.
#[derive(Default)]
pub(super) struct Misfits(Vec<Problem>);

impl Misfits {
    pub fn add(&mut self, message: String) {
        for mut problem in Error::plain(message, None).problems().iter().cloned() {
            problem.severity = Severity::Warning;
            self.0.push(problem);
        }
    }
}

/// Turns saved values into raw ones, and keeps the spelling of their texts.
pub(super) struct Encoder<'a> {
    pub program: &'a Program,
    texts: Texts,
}

impl<'a> Encoder<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self {
            program,
            texts: Texts::default(),
        }
    }

    pub fn encode(&mut self, ty: Type, value: &Value) -> Option<i64> {
        match (ty, value) {
            (Type::Text, Value::Text(text)) => {
                drop(self.texts.insert(key(text), text.trim().into()))
            }
            // The rows of a ranged table have names that no host can give.
            (Type::Option(set), Value::Text(text))
                if let Some(at) = self.program.sets[set].names().position(|name| name == text) =>
            {
                return Some(at as i64);
            }
            _ => {}
        }
        self.program.encode(ty, value)
    }

    pub fn spell(&self, key: i64) -> Option<Arc<str>> {
        self.texts.get(&key).cloned()
    }
}

/// The clock and the length of a time that was saved.
pub(super) fn time(program: &Program, text: &str) -> Option<(usize, i64)> {
    let story = || {
        text.split_once(' ')
            .and_then(|(count, unit)| Some((program.clock(unit)?, count.parse().ok()?)))
    };
    story()
        .or_else(|| Some((0, Value::from(text).seconds()?)))
        .filter(|(_, length)| *length >= 0)
}

impl Game {
    /// Opens a save, and gives a warning for each thing in it that no longer fits.
    ///
    /// Under the rules that it was saved with there are none, and play goes on exactly as it would
    /// have. Under changed rules, whatever is new takes its default, a number is brought within its
    /// range, and no rule fires. A save of another game altogether is an error.
    pub fn resume(ruleset: &Ruleset, save: &Save) -> Result<(Self, Vec<Problem>), Error> {
        let (saved, mut game, mut misfits) = (&save.0, Game::new(ruleset, 0), Misfits::default());
        same_game(ruleset.program(), saved)?;
        game.manner = saved.manner;
        game.state.dice = Dice::from_hex(&saved.dice)
            .ok_or_else(|| damaged("`dice` is not 64 hexadecimal digits, not all 0"))?;
        let mut fitter = Fitter::new(ruleset.program(), &mut misfits);
        saved
            .characters
            .iter()
            .try_for_each(|character| fitter.add(character, &mut game.state))?;
        game.resume_globals(saved, &mut misfits);
        if let Some(waiting) = &saved.waiting {
            game.resume_waiting(waiting, &mut misfits)?;
        }
        Ok((game, misfits.0))
    }

    fn resume_globals(&mut self, saved: &Saved, misfits: &mut Misfits) {
        let (program, state) = (self.ruleset.program(), &mut self.state);
        let mut encoder = Encoder::new(program);
        state.globals[ROUNDS] = if saved.rounds == ABSENT {
            0
        } else {
            saved.rounds
        };
        for (name, value) in &saved.last.0 {
            let at = program
                .results
                .iter()
                .position(|(own, _)| fold(own) == fold(name));
            match at.and_then(|at| Some((at, encoder.encode(program.results[at].1, value)?))) {
                Some((at, raw)) => state.globals[ROUNDS + 1 + at] = raw,
                None => misfits.add(format!(
                    "`last.{name}` was {}, which no event reports now",
                    value.literal()
                )),
            }
        }
        for (name, saved) in &saved.lets.0 {
            match let_type(program, saved)
                .and_then(|ty| Some((ty, encoder.encode(ty, &saved.value)?)))
            {
                Some((ty, raw)) => {
                    state.scope.add(&Addition::Let(name.clone(), ty));
                    state.globals.push(raw);
                }
                None => misfits.add(format!(
                    "`let {name}` was {}, which it cannot be now",
                    saved.value.literal()
                )),
            }
        }
        for value in &state.globals {
            state.spellings.hold(*value, |key| encoder.spell(key));
        }
    }

    /// Plays what was waiting as far as its question. If it no longer gets there, it is given up.
    fn resume_waiting(
        &mut self,
        waiting: &SavedWaiting,
        misfits: &mut Misfits,
    ) -> Result<(), Error> {
        let (what, action) = match &waiting.action {
            SavedAction::Event {
                who,
                name,
                arguments,
            } => {
                let who = self
                    .character(who)
                    .map_err(|_| damaged(format!("it has no character called `{who}`")))?;
                let call = Call::new(&self.ruleset, name)
                    .and_then(|call| {
                        arguments
                            .0
                            .iter()
                            .try_fold(call, |call, (name, to)| call.with(name, to.clone()))
                    })
                    .and_then(|call| call.check(&self.ruleset).map(|()| call));
                (
                    name.clone(),
                    call.map(|call| Action::Event(who.0, Cow::Owned(call))),
                )
            }
            SavedAction::Wait(text) => {
                let action = time(self.ruleset.program(), text)
                    .map(|(clock, length)| Action::Wait(clock, length));
                (
                    format!("wait {text}"),
                    action.ok_or_else(|| Error::plain("that is not a length of time here", None)),
                )
            }
            SavedAction::Lines(lines) => (lines.trim().into(), Ok(Action::Lines(lines.clone()))),
        };
        // Every roll and choice so far has its answer, so the first that is asked is the one that waits.
        let (before, manner) = (self.state.clone(), self.manner);
        self.manner = Manner {
            asks_rolls: true,
            asks_choices: true,
            ..manner
        };
        let why = match action.and_then(|action| self.perform(&action, waiting.answers.clone())) {
            Ok(Outcome::Asked(question)) => {
                if fold(&question.name) != fold(&waiting.question) {
                    misfits.add(format!(
                        "`{what}` waited on `{}`, and now on `{}`",
                        waiting.question, question.name
                    ));
                }
                None
            }
            Ok(Outcome::Done(_)) => Some("the rules no longer ask it".into()),
            Ok(Outcome::Refused(reason)) => Some(format!("the rules now refuse it: {reason}")),
            Err(error) => error
                .problems()
                .first()
                .map(|problem| problem.message.clone()),
        };
        if let Some(why) = why {
            misfits.add(format!(
                "`{what}` waited on `{}`, and is given up: {why}",
                waiting.question
            ));
        }
        (self.state, self.manner, self.trace) = (before, manner, vec![]);
        Ok(())
    }
}

/// A house rule has a name of its own, so a save is another game's only if its sheet is too.
fn same_game(program: &Program, saved: &Saved) -> Result<(), Error> {
    let Some(first) = saved
        .characters
        .first()
        .filter(|_| fold(&saved.ruleset) != fold(&program.name))
    else {
        return Ok(());
    };
    let fields: Vec<String> = program
        .field_members()
        .map(|(field, at)| fold(&program.slot_name(field, at)))
        .collect();
    let names = first.fields.0.iter().map(|(name, _)| name);
    let unknown: Vec<&String> = names.filter(|name| !fields.contains(&fold(name))).collect();
    if unknown.len() * 2 <= first.fields.0.len() {
        return Ok(());
    }
    let message = format!(
        "this save is of {}, and these rules are {}",
        saved.ruleset, program.name
    );
    Err(Error::plain(
        message,
        Some(format!(
            "open it with its own rules. These lack {}",
            listed(unknown, "and")
        )),
    ))
}

/// The type with the very same options, or else the first that still holds the value.
fn let_type(program: &Program, saved: &SavedLet) -> Option<Type> {
    let of_set = match saved.ty {
        SavedType::Number => return Some(Type::Number),
        SavedType::Flag => return Some(Type::Flag),
        SavedType::Text => return Some(Type::Text),
        SavedType::Duration => return Some(Type::Duration),
        SavedType::OneOf(_) => Type::Option,
        SavedType::SeveralOf(_) => Type::Several,
    };
    let types = || (0..program.sets.len()).map(of_set);
    let same = types().find(|ty| saved_type(program, *ty) == saved.ty);
    same.or_else(|| types().find(|ty| program.encode(*ty, &saved.value).is_some()))
}
