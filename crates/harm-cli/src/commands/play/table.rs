//! One game at the table: it plays lines and answers, shows what came of them, and takes them back.

use std::io::{self, Write};

use harm_engine::{
    Asking, Game, Step,
    internals::{self, Undo},
    printable, transcript,
};

use super::{
    answers::{self, Answer},
    attempt::{Attempt, Ending},
    bare_roll::BareRoll,
    current_line::{CurrentLine, Effect},
    history::{History, PlayedLine},
    lines::{at_line, is_check, keyword},
    questions,
    record::Record,
    sheets,
};
use crate::{
    failure::Failure,
    show::{self, DIM, Naming},
};

/// A game, with its record and its history.
#[derive(Clone)]
pub struct Table {
    pub game: Game,
    pub record: Record,
    /// Whether it has changed since it was last saved.
    pub is_unsaved: bool,
    roller: Roller,
    history: History,
    line: CurrentLine,
    /// The steps of the latest event, to show under a check that fails.
    latest_steps: Vec<Step>,
}

/// Who rolls the ruleset's dice.
#[derive(Clone, Copy, PartialEq)]
pub enum Roller {
    /// Each roll is asked for.
    Players,
    Program,
}

/// What the game made of an answer.
pub enum Verdict {
    Taken,
    /// The question still stands.
    Wrong(Failure),
}

/// Playing.
impl Table {
    pub fn new(game: Game, record: Record, roller: Roller) -> Self {
        let mut table = Self {
            game,
            record,
            is_unsaved: false,
            roller,
            history: History::default(),
            line: CurrentLine::default(),
            latest_steps: vec![],
        };
        table.set_roller(roller);
        table
    }

    /// The game always traces and asks its choices, whatever its save said.
    pub fn set_roller(&mut self, roller: Roller) {
        self.roller = roller;
        self.game.set_tracing(true);
        self.game.set_asking_choices(true);
        self.game.set_asking_rolls(roller == Roller::Players);
    }

    /// Plays a line or a block, which comes after this many lines of the input.
    pub fn play(
        &mut self,
        text: &str,
        lines_before: usize,
        out: &mut impl Write,
    ) -> Result<(), Failure> {
        // An `if` is played as soon as its block closes, and only then may an `else` turn up. If
        // the `if` did nothing, the two are played again as one.
        if keyword(text) == "else"
            && keyword(&self.line.text) == "if"
            && let Some(effect) = self.line.effect
        {
            if effect.played_something {
                return Ok(());
            }
            if effect.is_in_history {
                self.take_back();
            }
            self.line = self.line.joined_with(text, lines_before);
        } else {
            self.line = CurrentLine::new(text.into(), lines_before);
        }

        let text = &self.line.text;
        let attempt = Attempt::on(&mut self.game, |game| game.play(text));
        self.settle(attempt, out)
    }

    /// Rolls dice that belong to no rule. They move the game's dice on, so `undo` takes them back.
    /// They change no sheet, so they are not recorded.
    pub fn roll_bare(
        &mut self,
        roll: &BareRoll,
        text: &str,
        out: &mut impl Write,
    ) -> Result<(), Failure> {
        let measure = roll.as_measure()?;
        let had_characters = self.game.characters().len() > 0;
        let attempt = Attempt::on(&mut self.game, |game| game.play(&measure));
        match attempt.ending {
            Ending::Failed(error) => Err(roll.explain(error)),
            Ending::Done(steps) if had_characters || self.game.characters().len() == 0 => {
                self.line = CurrentLine::new(text.into(), 0);
                self.remember(attempt.undo, self.record.lines.len());
                self.is_unsaved = true;
                Ok(roll.show(&steps, out)?)
            }
            _ => {
                internals::undo(&mut self.game, &attempt.undo);
                Err(roll.lacks_character())
            }
        }
    }

    /// Takes a line as the answer to the question that is waiting, if one is.
    pub fn answer(&mut self, line: &str, out: &mut impl Write) -> Result<Verdict, Failure> {
        let Some(question) = self.game.question() else {
            return Ok(Verdict::Taken);
        };
        let answer = match answers::read(question, line) {
            Ok(answer) => answer,
            Err(wrong) => return Ok(Verdict::Wrong(wrong)),
        };

        let game = &mut self.game;
        let attempt = match answer {
            Answer::Option(position) => Ok(Attempt::on(game, |game| game.choose(position))),
            Answer::Roll => Ok(Attempt::on(game, Game::roll)),
            Answer::Value(value) => Attempt::answering(game, value),
        };
        match attempt {
            Ok(attempt) => {
                self.settle(attempt, out)?;
                Ok(Verdict::Taken)
            }
            Err(wrong) => Ok(Verdict::Wrong(self.line.place(wrong).into())),
        }
    }

    /// Does as a scenario would with this question, and all that follow it on its line: it rolls
    /// the dice, and takes first options.
    pub fn leave_unanswered(&mut self, out: &mut impl Write) -> Result<(), Failure> {
        self.game.set_asking_choices(false);
        self.game.set_asking_rolls(false);
        let attempt = match self.game.question().map(|question| &question.asking) {
            Some(Asking::Roll { .. }) => Attempt::on(&mut self.game, Game::roll),
            _ => Attempt::on(&mut self.game, |game| game.choose(0)),
        };
        self.set_roller(self.roller);
        self.settle(attempt, out)
    }

    /// Keeps a line that changes nothing, for when the record is written out.
    pub fn record_check(&mut self, line: &str) {
        let line = line.trim().to_owned();
        // An `expect` holds at one moment. Any other check is read once, at the end.
        if keyword(&line) == "expect" || !self.record.lines.contains(&line) {
            self.record.lines.push(line);
            self.is_unsaved = true;
        }
    }

    /// Records and shows how an attempt came out.
    fn settle(&mut self, attempt: Attempt, out: &mut impl Write) -> Result<(), Failure> {
        let failure = match attempt.ending {
            Ending::Done(steps) => return self.finish_line(&steps, attempt.undo, out),
            Ending::Asked => {
                self.is_unsaved = true;
                return Ok(self.show_question(out)?);
            }
            Ending::Refused(reason) => Failure::advised(
                at_line(
                    self.line.lines_before + 1,
                    &format!("the rules refuse this: {reason}"),
                ),
                "nothing has changed. Start a line with `try` to pass over a refusal",
            ),
            Ending::Failed(error) if error.is_failed_check() && !attempt.was_asking => {
                Failure::Traced(self.line.place(error), self.latest_steps.clone())
            }
            Ending::Failed(error) => self.line.place(error).into(),
        };
        self.game.cancel();
        self.is_unsaved |= attempt.was_asking;
        Err(failure)
    }

    /// A question changes nothing, so the `undo` of a line's last answer takes back the whole line.
    fn finish_line(
        &mut self,
        steps: &[Step],
        undo: Undo,
        out: &mut impl Write,
    ) -> Result<(), Failure> {
        let lines = transcript(steps);
        let has_changes = undo.has_changes(&self.game);
        let effect = Effect {
            played_something: lines.iter().any(|line| keyword(line) != "character"),
            is_in_history: has_changes || lines.iter().any(|line| keyword(line) != "refused"),
        };
        self.line.effect = Some(effect);

        let record_length = self.record.lines.len();
        self.record.add(steps);
        // A check that rolled dice would not hold under every seed, so it is not recorded.
        let only_added_character =
            undo.characters_before() == 0 && steps.iter().all(Step::starts_line);
        if is_check(&self.line.text) && (!has_changes || only_added_character) {
            self.record_check(&self.line.text.clone());
        }
        self.is_unsaved = true;

        self.show_finished_line(steps, &undo, out)?;
        if effect.is_in_history {
            self.remember(undo, record_length);
        }
        if let Some(start) = steps.iter().rposition(Step::starts_line) {
            self.latest_steps = steps[start..].into();
        }
        Ok(())
    }
}

/// Taking back.
impl Table {
    /// Takes back the line that is waiting, or else the latest one.
    pub fn undo(&mut self, out: &mut impl Write) -> Result<(), Failure> {
        if self.game.question().is_some() {
            return self.cancel(out);
        }
        let Some(text) = self.take_back() else {
            return Err(Failure::advised(
                "there is nothing to undo".into(),
                "`undo` goes back as far as the start of this run of `harm play`",
            ));
        };
        self.line = CurrentLine::default();
        self.latest_steps.clear();

        let first_line = text.lines().next().unwrap_or_default();
        let more = if text.contains('\n') { " …" } else { "" };
        writeln!(out, "Undone: {}{more}", printable(first_line))?;
        sheets::show_all(&self.game, out)
    }

    /// Gives up the line that is waiting on a question.
    pub fn cancel(&mut self, out: &mut impl Write) -> Result<(), Failure> {
        self.game.cancel();
        self.is_unsaved = true;
        Ok(writeln!(out, "Cancelled. Nothing has changed.")?)
    }

    /// Adds the line in hand to the history.
    fn remember(&mut self, undo: Undo, record_length: usize) {
        // A line that was begun in an earlier run has no text here, so it goes by its record.
        let text = match self.record.lines.get(record_length) {
            Some(recorded) if self.line.text.is_empty() => recorded,
            _ => &self.line.text,
        };
        self.history.push(PlayedLine {
            text: text.trim().into(),
            undo,
            record_length,
        });
    }

    /// Takes back the latest line in the history, and gives its text.
    fn take_back(&mut self) -> Option<String> {
        let line = self.history.pop()?;
        internals::undo(&mut self.game, &line.undo);
        self.record.lines.truncate(line.record_length);
        self.is_unsaved = true;
        Some(line.text.clone())
    }
}

/// Showing.
impl Table {
    /// Puts any question that is waiting, after what has led to it.
    pub fn show_question(&mut self, out: &mut impl Write) -> io::Result<()> {
        let Some(question) = self.game.question() else {
            return Ok(());
        };
        let shown = self.line.shown_already(&question.trace);
        self.line.shown = question.trace.clone();
        show::more_steps(
            out,
            &question.trace,
            self.naming(&question.trace),
            shown,
            false,
        )?;
        questions::ask(out, question)
    }

    fn show_finished_line(
        &mut self,
        steps: &[Step],
        undo: &Undo,
        out: &mut impl Write,
    ) -> Result<(), Failure> {
        let shown = self.line.shown_already(steps);
        self.line.shown.clear();
        show::more_steps(out, steps, self.naming(steps), shown, true)?;
        if steps.is_empty() && keyword(&self.line.text) == "for" {
            writeln!(out, "{DIM}Nothing happens.{DIM:#}")?;
        }

        if keyword(&self.line.text) == "expect" {
            let check = printable(self.line.text.trim());
            writeln!(out, "{DIM}{check}: holds{DIM:#}")?;
        }
        sheets::show_touched(&self.game, steps, undo, out)
    }

    fn naming(&self, steps: &[Step]) -> Naming {
        if self.game.characters().len() > 1 {
            Naming::Always
        } else {
            Naming::for_steps(steps)
        }
    }
}
