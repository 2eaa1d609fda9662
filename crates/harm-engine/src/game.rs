//! A game in progress, as a host sees it. This is a facade: it checks what the host gives, and
//! hands the work to the modules below.

use std::borrow::Cow;

use harm_dsl::{
    Error, Problem, Ruleset, Value,
    ir::{Length, REAL_TIME, listed, suggest},
};

use crate::{
    action::{Action, Editor, RunnerPool, Waiting, refusal},
    call::Call,
    character::{CharacterId, Holder},
    driver::Unfinished,
    expression::Expression,
    fast_path::FastPath,
    host_input::{character_named, check_present},
    machine::Generator,
    options::PlayOptions,
    outcome::{Outcome, Report},
    question::{Answered, Asking, Question},
    runner::routine_value,
    save::Save,
    sheet::Sheet,
    sides::{PlayedBy, Side},
    state::{Sheets, State},
    time::Time,
    trace::Step,
};

/// Some characters under one ruleset.
///
/// Each event, wait or line is a transaction: unless it comes back [`Done`](Outcome::Done),
/// nothing has changed, the dice included. A clone is a whole copy, which is all that undo needs.
#[derive(Clone, Debug)]
pub struct Game {
    ruleset: Ruleset,
    pub(crate) state: State,
    pub(crate) waiting: Option<Waiting>,
    /// Why the shared things could not be given their starting values. Nothing can then be done.
    broken: Option<Error>,
    options: PlayOptions,
    /// Of the latest thing that was done, if it was traced.
    trace: Vec<Step>,
    runners: RunnerPool,
    fast_path: FastPath,
}

/// Starting, saving and resuming.
impl Game {
    /// A game with no characters. It rolls its own dice, asks every choice, and does not trace.
    pub fn new(ruleset: &Ruleset, seed: u64) -> Self {
        let state = State::new(ruleset.program(), Generator::new(seed));
        let options = PlayOptions {
            asks_choices: true,
            ..PlayOptions::SILENT
        };
        let mut game = Self::from_state(ruleset, state, options);
        game.broken = game.editor().and_then(Editor::lay_table).err();
        game
    }

    /// Everything needed to [`resume`](Self::resume) this game, in this process or another.
    pub fn save(&self) -> Save {
        let program = self.ruleset.program();
        Save::write(program, &self.state, self.options, self.waiting.as_ref())
    }

    /// Opens a save, and gives a warning for each thing in it that no longer fits.
    ///
    /// Under the rules that it was saved with there are none, and play goes on exactly as it would
    /// have. Under changed rules, whatever is new takes its default, a number is brought within its
    /// range, and no rule fires. A save of another game altogether is an error.
    pub fn resume(ruleset: &Ruleset, save: &Save) -> Result<(Self, Vec<Problem>), Error> {
        let resumed = save.resume(ruleset)?;
        let mut game = Self::from_state(ruleset, resumed.state, resumed.options);
        game.waiting = resumed.waiting;
        Ok((game, resumed.misfits))
    }

    /// Its ruleset.
    pub fn ruleset(&self) -> &Ruleset {
        &self.ruleset
    }

    /// Whether each [`Report`] explains its steps. It changes no result, and costs nothing when
    /// off.
    pub fn set_tracing(&mut self, on: bool) {
        self.options.traces = on;
    }

    /// Whether each of the ruleset's rolls comes back as a question, for the host's own dice.
    pub fn set_asking_rolls(&mut self, on: bool) {
        self.options.asks_rolls = on;
    }

    /// Whether each choice comes back as a question. If not, the first option is taken.
    pub fn set_asking_choices(&mut self, on: bool) {
        self.options.asks_choices = on;
    }

    fn from_state(ruleset: &Ruleset, state: State, options: PlayOptions) -> Self {
        Self {
            ruleset: ruleset.clone(),
            state,
            waiting: None,
            broken: None,
            options,
            trace: vec![],
            runners: RunnerPool::default(),
            fast_path: FastPath::default(),
        }
    }

    /// For after a panic, when a machine may have stopped anywhere.
    pub(crate) fn discard_machines(&mut self) {
        self.runners = RunnerPool::default();
        self.fast_path = FastPath::default();
    }
}

/// Who is in the game, and corrections to their sheets. No rule fires for any of these.
impl Game {
    /// Adds a character, with any stats or starting values. The name must be new; one may be empty.
    pub fn add_character(
        &mut self,
        name: &str,
        values: &[(&str, Value)],
    ) -> Result<CharacterId, Error> {
        self.editor()?.add_character(name.trim(), None, values)
    }

    /// Adds a side with no one on it yet. The name must be new.
    pub fn add_side(&mut self, name: &str, played_by: PlayedBy) -> Result<(), Error> {
        self.editor()?
            .add_side(name.trim(), played_by == PlayedBy::Gm)
    }

    /// As [`add_character`](Self::add_character), on a side that has been [added](Self::add_side).
    pub fn add_character_to(
        &mut self,
        side: &str,
        name: &str,
        values: &[(&str, Value)],
    ) -> Result<CharacterId, Error> {
        self.editor()?
            .add_character(name.trim(), Some(side), values)
    }

    /// Takes a character out of the game. Whatever held them becomes [nobody](Value::Nobody), and the
    /// name is free again. Their id is an error from here on.
    pub fn remove_character(&mut self, who: CharacterId) -> Result<(), Error> {
        self.check_present(who)?;
        self.editor()?.remove(who)
    }

    /// Corrects some of a character's stats and tracks. One that holds a character takes their name.
    pub fn set(&mut self, who: CharacterId, values: &[(&str, Value)]) -> Result<(), Error> {
        self.check_present(who)?;
        self.editor()?.correct(Holder::Character(who), values)
    }

    /// Corrects some of the shared stats and tracks.
    pub fn set_shared(&mut self, values: &[(&str, Value)]) -> Result<(), Error> {
        self.editor()?.correct(Holder::Table, values)
    }

    /// Puts a character back as they were when they were added.
    pub fn reset(&mut self, who: CharacterId) -> Result<(), Error> {
        self.check_present(who)?;
        self.editor()?.reset(who)
    }

    fn editor(&mut self) -> Result<Editor<'_>, Error> {
        self.check_not_waiting()?;
        Ok(Editor {
            program: self.ruleset.program(),
            options: self.options,
            state: &mut self.state,
            runners: &mut self.runners,
        })
    }
}

/// What can be read of the characters.
impl Game {
    /// The character of this name.
    pub fn character(&self, name: &str) -> Result<CharacterId, Error> {
        character_named(&self.state.cast.roster, name).map(CharacterId::of)
    }

    /// Every character, with its name, in the order added.
    pub fn characters(&self) -> impl ExactSizeIterator<Item = (CharacterId, &str)> {
        let roster = &self.state.cast.roster;
        let mut everyone = roster.everyone();
        (0..roster.count()).map(move |_| {
            let who = everyone.next().unwrap_or_default();
            (CharacterId::of(who), roster.name(who))
        })
    }

    /// Every side, in the order added.
    pub fn sides(&self) -> Vec<Side> {
        let roster = &self.state.cast.roster;
        roster
            .sides()
            .keys()
            .map(|side| Side::of(roster, side))
            .collect()
    }

    /// The shared stats, tracks, lists and timers, as a sheet with no name. `None` if the ruleset has
    /// nothing shared.
    pub fn shared(&self) -> Option<Sheet> {
        let program = self.ruleset.program();
        program.table.as_ref()?;
        Some(Sheet::of(program, Sheets::of(&self.state), Holder::Table))
    }

    /// The value of an expression, such as `"hurt"` or `"count(wounds) > 2"`, for a character.
    /// To read one often, keep a [`Reading`](crate::Reading).
    pub fn value(&self, who: CharacterId, expression: &str) -> Result<Value, Error> {
        let mut expression = Expression::new(&self.ruleset, expression)?;
        self.check_present(who)?;
        expression.value(self.ruleset.program(), &self.state, who)
    }

    /// A character's whole sheet.
    pub fn sheet(&self, who: CharacterId) -> Result<Sheet, Error> {
        self.check_present(who)?;
        Ok(Sheet::of(
            self.ruleset.program(),
            Sheets::of(&self.state),
            Holder::Character(who),
        ))
    }

    /// The names of the events that this character is not barred from now. One of them may still
    /// be refused for its arguments, which [`refusal`](Self::refusal) tells.
    pub fn legal_events(&self, who: CharacterId) -> Result<Vec<&str>, Error> {
        self.check_present(who)?;
        let sheets = Sheets::of(&self.state);
        let program = self.ruleset.program();
        let events = program.events.iter();
        Ok(events
            .filter(|event| {
                routine_value(program, sheets, Holder::Character(who), event.gate, 0).is_some()
            })
            .map(|event| event.name.as_str())
            .collect())
    }

    /// Why the rules would refuse this call, as far as they get without a roll or a choice.
    pub fn refusal(&self, who: CharacterId, call: &Call) -> Result<Option<String>, Error> {
        self.check_present(who)?;
        call.check(&self.ruleset)?;
        refusal(who, call, self.ruleset.program(), &self.state)
    }

    #[inline]
    pub(crate) fn check_present(&self, who: CharacterId) -> Result<(), Error> {
        check_present(&self.state.cast.roster, who.in_cast())
    }
}

/// Events, waits and lines.
impl Game {
    /// Applies an event to a character.
    pub fn apply(&mut self, who: CharacterId, call: &Call) -> Result<Outcome<'_>, Error> {
        self.check_not_waiting()?;
        self.check_present(who)?;
        call.check(&self.ruleset)?;

        let program = self.ruleset.program();
        let fast_path = &mut self.fast_path;
        if fast_path.try_apply(who, call, program, self.options, &mut self.state) {
            self.trace.clear();
            return Ok(Outcome::Done(self.report()));
        }
        let call = Cow::Borrowed(call);
        self.perform(&Action::Event { who, call }, &[])
    }

    /// Passes clock time for everyone: a [`Duration`](std::time::Duration), or text such as `"2h"`.
    pub fn wait(&mut self, length: impl Into<Value>) -> Result<Outcome<'_>, Error> {
        self.check_not_waiting()?;
        let length = length.into();
        let Some(seconds @ 0..) = length.seconds() else {
            return Err(Error::plain(
                format!("cannot wait for {}", length.literal()),
                Some("give a length of time that is 0 or more, such as \"2h\"".into()),
            ));
        };
        let time = Time {
            clock: REAL_TIME,
            length: seconds,
        };
        self.perform(&Action::Wait(time), &[])
    }

    /// Passes story time for everyone, in one of the ruleset's units, such as `"scene"`.
    pub fn pass(&mut self, count: u32, unit: &str) -> Result<Outcome<'_>, Error> {
        self.check_not_waiting()?;
        let program = self.ruleset.program();
        let Some(clock) = program.clock(unit) else {
            return Err(Error::plain(
                format!("`{unit}` is not a unit of story time"),
                Some(suggest(
                    unit,
                    program.story_time.iter().map(|unit| &unit.name),
                )),
            ));
        };
        let length = Length::on(clock, count.into()).on_its_own_clock(&program.story_time);
        let Some(length) = length else {
            let message = format!("{count} of `{unit}` is too long a time");
            return Err(Error::plain(message, None));
        };
        self.perform(&Action::Wait(length.into()), &[])
    }

    /// Plays a line of a scenario, or several as one transaction. If one needs a character and
    /// there is none, one with no name is added.
    pub fn play(&mut self, lines: &str) -> Result<Outcome<'_>, Error> {
        self.check_not_waiting()?;
        self.perform(&Action::Lines(lines.into()), &[])
    }

    /// After an error, whatever was waiting still is.
    fn perform(&mut self, action: &Action, answers: &[Answered]) -> Result<Outcome<'_>, Error> {
        let result = action.perform(
            answers,
            &self.ruleset,
            self.options,
            &mut self.state,
            &mut self.runners,
        );
        match result {
            Ok(finished) => {
                self.waiting = None;
                self.trace = finished.trace;
                let mut report = self.report();
                if !finished.has_results {
                    report.results = None;
                }
                Ok(Outcome::Done(report))
            }
            Err(Unfinished::Refused { reason, .. }) => {
                self.waiting = None;
                Ok(Outcome::Refused(reason))
            }
            Err(Unfinished::Asked { question, answers }) => {
                self.waiting = Some(Waiting {
                    action: action.detached(),
                    answers,
                    question: question.clone(),
                });
                Ok(Outcome::Asked(question))
            }
            Err(unfinished) => Err(unfinished.into_error()),
        }
    }

    /// The report of the latest event.
    fn report(&self) -> Report<'_> {
        Report {
            ruleset: &self.ruleset,
            results: Some(&self.state),
            trace: &self.trace,
        }
    }
}

/// Questions.
impl Game {
    /// The question that it is waiting on.
    pub fn question(&self) -> Option<&Question> {
        self.waiting.as_ref().map(|waiting| &*waiting.question)
    }

    /// Answers the question: with an option, or with a roll's faces or total. After a wrong
    /// answer the question still stands.
    pub fn answer(&mut self, answer: impl Into<Value>) -> Result<Outcome<'_>, Error> {
        let Some(waiting) = self.waiting.clone() else {
            return Err(Error::plain("no question is waiting", None));
        };
        let answer = Answered::with_value(&waiting.question.name, answer.into());
        self.replay(waiting, answer)
    }

    /// Answers a choice with the option at this position, counting from 0.
    pub fn choose(&mut self, position: usize) -> Result<Outcome<'_>, Error> {
        let no_choice = || Error::plain("no choice is waiting", None);
        let waiting = self.waiting.clone().ok_or_else(no_choice)?;
        let Asking::Choice { options, .. } = &waiting.question.asking else {
            return Err(no_choice());
        };
        let Some(option) = options.get(position) else {
            let names = options.iter().map(|option| option.value.to_string());
            return Err(Error::plain(
                format!("there is no option {position}"),
                Some(format!("the options are {}", listed(names, "and"))),
            ));
        };
        let answer = Answered::chosen(&waiting.question.name, option.value.clone(), position);
        self.replay(waiting, answer)
    }

    /// Answers a roll with the game's own dice.
    pub fn roll(&mut self) -> Result<Outcome<'_>, Error> {
        match self.waiting.clone() {
            Some(waiting) if matches!(waiting.question.asking, Asking::Roll { .. }) => {
                let answer = Answered::left_to_the_dice(&waiting.question.name);
                self.replay(waiting, answer)
            }
            _ => Err(Error::plain("no roll is waiting", None)),
        }
    }

    /// Gives up whatever is waiting on a question, as if it had never begun.
    pub fn cancel(&mut self) {
        self.waiting = None;
    }

    /// Plays what is waiting from its start, with one more answer.
    fn replay(&mut self, mut waiting: Waiting, answer: Answered) -> Result<Outcome<'_>, Error> {
        waiting.answers.push(answer);
        self.perform(&waiting.action, &waiting.answers)
    }

    fn check_not_waiting(&self) -> Result<(), Error> {
        match self.question() {
            None => self.broken.clone().map_or(Ok(()), Err),
            Some(question) => Err(Error::plain(
                format!("the game is waiting on `{}`", question.name),
                Some("answer it, or cancel it".into()),
            )),
        }
    }
}
