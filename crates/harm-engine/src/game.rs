//! A game in progress: its characters, its dice, and any question that it is waiting on.

use harm_dsl::{
    Error, Ruleset, Value,
    ir::{ABSENT, ROUNDS, Scope, fold, listed, suggest},
};
use serde::{Deserialize, Serialize};

use crate::{
    Asking, Call, Named, Question, Reading, Sheet, Step, action::Action, call::foreign,
    character::Character, globals::GlobalSpellings, machine::Dice, question::Answered,
    runners::Runners, undo::OpenLogs,
};

/// Some characters under one ruleset.
///
/// Each event, wait or line is a transaction: unless it comes back [`Done`](Outcome::Done),
/// nothing has changed, the dice included. A clone is a whole copy, which is all that undo needs.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) ruleset: Ruleset,
    pub(crate) state: State,
    pub(crate) waiting: Option<Waiting>,
    pub(crate) manner: Manner,
    pub(crate) runners: Runners,
    /// Of the latest thing that was done, if it was traced.
    pub(crate) trace: Vec<Step>,
}

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub scope: Scope,
    pub characters: Vec<Character>,
    /// `rounds`, the latest event's results, and the `let`s.
    pub globals: Vec<i64>,
    pub spellings: GlobalSpellings,
    pub dice: Dice,
    pub logs: OpenLogs,
}

impl State {
    /// Adds a sheet, which has no name until it is in `scope`.
    pub fn push(&mut self, character: Character) {
        // Doubling would leave a large game with room for as many again.
        if self.characters.len() == self.characters.capacity() {
            let more = 1 + self.characters.len() / 8;
            self.characters.reserve_exact(more);
            self.scope.characters.reserve_exact(more);
        }
        self.characters.push(character);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Waiting {
    pub action: Action<'static>,
    pub answers: Vec<Answered>,
    pub question: Box<Question>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "whether it traces and asks")]
pub(crate) struct Manner {
    pub traces: bool,
    pub asks_rolls: bool,
    pub asks_choices: bool,
}

impl Manner {
    pub const SILENT: Self = Self {
        traces: false,
        asks_rolls: false,
        asks_choices: false,
    };
}

/// A character in one [`Game`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CharacterId(pub(crate) usize);

/// How an event, a wait or a line came out.
#[derive(Debug)]
pub enum Outcome<'a> {
    /// It happened.
    Done(Report<'a>),
    /// The rules do not allow it, for this reason.
    Refused(String),
    /// It waits for [`Game::answer`].
    Asked(Box<Question>),
}

/// What came of something that was done.
#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    pub(crate) game: &'a Game,
    pub(crate) has_results: bool,
}

impl<'a> Report<'a> {
    /// One result that the event reported.
    pub fn result(&self, name: &str) -> Option<Value> {
        let results = &self.game.ruleset.program().results;
        let exact = results.iter().position(|(own, _)| own == name);
        self.result_at(
            exact.or_else(|| results.iter().position(|(own, _)| fold(own) == fold(name)))?,
        )
    }

    /// Every result that the event reported: for lines with an event in them, what `last` holds. A wait reports none.
    pub fn results(&self) -> Named {
        let results = self.game.ruleset.program().results.iter().enumerate();
        results
            .filter_map(|(at, (name, _))| Some((name.clone(), self.result_at(at)?)))
            .collect()
    }

    /// Its steps, if the game is [tracing](Game::set_tracing).
    pub fn trace(&self) -> &'a [Step] {
        &self.game.trace
    }

    fn result_at(&self, at: usize) -> Option<Value> {
        let (program, state) = (self.game.ruleset.program(), &self.game.state);
        let raw = Some(state.globals[ROUNDS + 1 + at])
            .filter(|raw| *raw != ABSENT && self.has_results)?;
        Some(program.decode(program.results[at].1, raw, &|key| state.spellings.get(key)))
    }
}

impl Game {
    /// A game with no characters. It rolls its own dice, asks every choice, and does not trace.
    pub fn new(ruleset: &Ruleset, seed: u64) -> Self {
        let globals = std::iter::once(0)
            .chain(ruleset.program().results.iter().map(|_| ABSENT))
            .collect();
        let state = State {
            scope: Scope::default(),
            characters: vec![],
            globals,
            spellings: GlobalSpellings::default(),
            dice: Dice::new(seed),
            logs: OpenLogs::default(),
        };
        let manner = Manner {
            asks_choices: true,
            ..Manner::SILENT
        };
        Self {
            ruleset: ruleset.clone(),
            state,
            waiting: None,
            manner,
            runners: Runners::default(),
            trace: vec![],
        }
    }

    /// Its ruleset.
    pub fn ruleset(&self) -> &Ruleset {
        &self.ruleset
    }

    /// Whether each [`Report`] explains its steps. It changes no result, and costs nothing when off.
    pub fn set_tracing(&mut self, on: bool) {
        self.manner.traces = on;
    }

    /// Whether each of the ruleset's rolls comes back as a question, for the host's own dice.
    pub fn set_asking_rolls(&mut self, on: bool) {
        self.manner.asks_rolls = on;
    }

    /// Whether each choice comes back as a question. If not, the first option is taken.
    pub fn set_asking_choices(&mut self, on: bool) {
        self.manner.asks_choices = on;
    }

    /// Adds a character, with any stats or starting values. The name must be new; one may be empty.
    pub fn add_character(
        &mut self,
        name: &str,
        values: &[(&str, Value)],
    ) -> Result<CharacterId, Error> {
        self.not_waiting()?;
        self.create(name.trim(), values)
    }

    /// The character of this name.
    pub fn character(&self, name: &str) -> Result<CharacterId, Error> {
        let scope = &self.state.scope;
        scope.character(name).map(CharacterId).ok_or_else(|| {
            Error::plain(
                format!("no character is called `{name}`"),
                Some(suggest(name, &scope.characters)),
            )
        })
    }

    /// Every character, with its name, in the order added.
    pub fn characters(&self) -> impl ExactSizeIterator<Item = (CharacterId, &str)> {
        self.state
            .scope
            .characters
            .iter()
            .enumerate()
            .map(|(at, name)| (CharacterId(at), name.as_str()))
    }

    /// Applies an event to a character.
    pub fn apply(&mut self, who: CharacterId, call: &Call) -> Result<Outcome<'_>, Error> {
        self.not_waiting()?;
        self.sheet_of(who)?;
        call.check(&self.ruleset)?;
        let (program, manner) = (self.ruleset.program(), self.manner);
        if !manner.traces
            && !manner.asks_rolls
            && self.runners.plain(program, call).apply(
                program,
                &mut self.state,
                who.0,
                call,
                manner,
            )
        {
            self.trace.clear();
            return Ok(Outcome::Done(Report {
                game: self,
                has_results: true,
            }));
        }
        self.perform(
            &Action::Event(who.0, std::borrow::Cow::Borrowed(call)),
            vec![],
        )
    }

    /// Passes clock time for everyone: a [`Duration`](std::time::Duration), or text such as `"2h"`.
    pub fn wait(&mut self, length: impl Into<Value>) -> Result<Outcome<'_>, Error> {
        self.not_waiting()?;
        let length = length.into();
        let wrong = || {
            Error::plain(
                format!("cannot wait for {}", length.literal()),
                Some("give a length of time that is 0 or more, such as \"2h\"".into()),
            )
        };
        self.perform(
            &Action::Wait(
                0,
                length
                    .seconds()
                    .filter(|seconds| *seconds >= 0)
                    .ok_or_else(wrong)?,
            ),
            vec![],
        )
    }

    /// Passes story time for everyone, in one of the ruleset's units, such as `"scene"`.
    pub fn pass(&mut self, count: u32, unit: &str) -> Result<Outcome<'_>, Error> {
        self.not_waiting()?;
        let program = self.ruleset.program();
        let clock = program.clock(unit).ok_or_else(|| {
            Error::plain(
                format!("`{unit}` is not a unit of story time"),
                Some(suggest(unit, &program.story_time)),
            )
        })?;
        self.perform(&Action::Wait(clock, count.into()), vec![])
    }

    /// Plays a line of a scenario, or several as one transaction. If one needs a character and
    /// there is none, one with no name is added.
    pub fn play(&mut self, lines: &str) -> Result<Outcome<'_>, Error> {
        self.not_waiting()?;
        self.perform(&Action::Lines(lines.into()), vec![])
    }

    /// The question that it is waiting on.
    pub fn question(&self) -> Option<&Question> {
        self.waiting.as_ref().map(|waiting| &*waiting.question)
    }

    /// Answers the question: with an option, or with a roll's faces or total. After a wrong
    /// answer the question still stands.
    pub fn answer(&mut self, answer: impl Into<Value>) -> Result<Outcome<'_>, Error> {
        self.go_on(answer.into(), None, false)
    }

    /// Answers a choice with the option at this position, counting from 0.
    pub fn choose(&mut self, position: usize) -> Result<Outcome<'_>, Error> {
        let Some(Asking::Choice { options, .. }) = self.question().map(|question| &question.asking)
        else {
            return Err(Error::plain("no choice is waiting", None));
        };
        let missing = || {
            Error::plain(
                format!("there is no option {position}"),
                Some(format!(
                    "the options are {}",
                    listed(options.iter().map(|offer| offer.value.to_string()), "and")
                )),
            )
        };
        self.go_on(
            options.get(position).ok_or_else(missing)?.value.clone(),
            Some(position),
            false,
        )
    }

    /// Answers a roll with the game's own dice.
    pub fn roll(&mut self) -> Result<Outcome<'_>, Error> {
        match self.question().map(|question| &question.asking) {
            Some(Asking::Roll { .. }) => self.go_on(Value::List(vec![]), None, true),
            _ => Err(Error::plain("no roll is waiting", None)),
        }
    }

    /// Gives up whatever is waiting on a question, as if it had never begun.
    pub fn cancel(&mut self) {
        self.waiting = None;
    }

    /// The names of the events that this character is not barred from now. One of them may still
    /// be refused for its arguments, which [`refusal`](Self::refusal) tells.
    pub fn legal_events(&self, who: CharacterId) -> Result<Vec<&str>, Error> {
        let (character, program) = (self.sheet_of(who)?, self.ruleset.program());
        let is_open = |gate: usize| crate::reading::evaluate(program, character, gate, 0).is_some();
        Ok(program
            .events
            .iter()
            .filter(|event| is_open(event.gate))
            .map(|event| event.name.as_str())
            .collect())
    }

    /// Why the rules would refuse this call, as far as they get without a roll or a choice.
    pub fn refusal(&self, who: CharacterId, call: &Call) -> Result<Option<String>, Error> {
        let mut trial = Game::new(&self.ruleset, 0);
        trial.state.characters.push(self.sheet_of(who)?.clone());
        trial
            .state
            .scope
            .add(&harm_dsl::ir::Addition::Character(String::new()));
        trial.set_asking_rolls(true);
        Ok(
            if let Outcome::Refused(reason) = trial.apply(CharacterId(0), call)? {
                Some(reason)
            } else {
                None
            },
        )
    }

    /// The value of an expression, such as `"hurt"` or `"count(wounds) > 2"`, for a character.
    /// To read one often, keep a [`Reading`].
    pub fn value(&self, who: CharacterId, expression: &str) -> Result<Value, Error> {
        Reading::new(&self.ruleset, expression)?.get(self, who)
    }

    /// A character's whole sheet.
    pub fn sheet(&self, who: CharacterId) -> Result<Sheet, Error> {
        let character = self.sheet_of(who)?;
        Ok(Sheet::of(
            self.ruleset.program(),
            &self.state.scope.characters[who.0],
            character,
        ))
    }

    pub(crate) fn sheet_of(&self, who: CharacterId) -> Result<&Character, Error> {
        self.state
            .characters
            .get(who.0)
            .ok_or_else(|| foreign("character"))
    }

    fn not_waiting(&self) -> Result<(), Error> {
        self.question().map_or(Ok(()), |question| {
            Err(Error::plain(
                format!("the game is waiting on `{}`", question.name),
                Some("answer it, or cancel it".into()),
            ))
        })
    }

    fn go_on(
        &mut self,
        value: Value,
        position: Option<usize>,
        rolled: bool,
    ) -> Result<Outcome<'_>, Error> {
        let Waiting {
            action,
            mut answers,
            question,
        } = self
            .waiting
            .clone()
            .ok_or_else(|| Error::plain("no question is waiting", None))?;
        answers.push(Answered {
            name: question.name,
            value,
            position,
            rolled,
        });
        self.perform(&action, answers)
    }
}
