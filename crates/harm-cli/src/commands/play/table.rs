//! One game at the table: its lines and answers, and what can be undone.

use std::{
    collections::{BTreeSet, VecDeque},
    io::{self, Write},
    rc::Rc,
};

use harm_engine::{Asking, Error, Fact, Game, Outcome, Step, Undo, printable, transcript};

use super::{
    questions::{self, Answer},
    record::{Record, is_check, keyword},
};
use crate::{
    failure::Failure,
    show::{self, DIM},
};

/// What errors call the lines that are typed or piped.
pub const INPUT: &str = "<stdin>";
const MOST_UNDOS: usize = 1000;

#[derive(Clone)]
pub struct Table {
    pub game: Game,
    pub record: Record,
    /// Whether it has changed since it was last saved.
    pub is_unsaved: bool,
    own_dice: bool,
    undos: VecDeque<Rc<Played>>,
    /// The line in hand, which may be waiting on a question, or else the latest one.
    line: Line,
    /// The steps of the latest event, for a check that fails.
    latest: Vec<Step>,
}

/// A line that can be taken back.
struct Played {
    undo: Undo,
    /// How many lines were in the record before it.
    recorded: usize,
    line: String,
}

#[derive(Clone, Default)]
struct Line {
    text: String,
    /// How many lines of the input came before it.
    after: usize,
    shown: Vec<Step>,
    /// Once it is done: whether it played anything, and whether it left something to undo.
    done: Option<(bool, bool)>,
}

/// How a line came out. Unlike an [`Outcome`], it lets go of the game.
enum Turn {
    Done(Vec<Step>),
    Refused(String),
    Asked,
}

fn turn(outcome: Result<Outcome<'_>, Error>) -> Result<Turn, Error> {
    Ok(match outcome? {
        Outcome::Done(report) => Turn::Done(report.trace().into()),
        Outcome::Refused(reason) => Turn::Refused(reason),
        _ => Turn::Asked,
    })
}

impl Table {
    pub fn new(game: Game, record: Record, own_dice: bool) -> Self {
        let (undos, line, latest) = Default::default();
        let mut table = Self {
            game,
            record,
            is_unsaved: false,
            own_dice,
            undos,
            line,
            latest,
        };
        table.set_own_dice(own_dice);
        table
    }

    pub fn set_own_dice(&mut self, on: bool) {
        self.own_dice = on;
        self.game.set_tracing(true);
        self.game.set_asking_choices(true);
        self.game.set_asking_rolls(on);
    }

    pub fn play(&mut self, text: &str, after: usize, out: &mut impl Write) -> Result<(), Failure> {
        let earlier = std::mem::replace(
            &mut self.line,
            Line {
                text: text.into(),
                after,
                ..Line::default()
            },
        );
        // An `if` is played as soon as its block closes, and only then may an `else` turn up.
        if let ("else", "if", Some((played, is_undoable))) = (
            keyword(text).as_str(),
            keyword(&earlier.text).as_str(),
            earlier.done,
        ) {
            if played {
                self.line = earlier;
                return Ok(());
            }
            if is_undoable {
                self.rewind();
            }
            let gap = "\n"
                .repeat(after.saturating_sub(earlier.after + earlier.text.matches('\n').count()));
            self.line = Line {
                text: format!("{}{gap}{text}", earlier.text),
                after: earlier.after,
                ..Line::default()
            };
        }
        let was_waiting = self.game.question().is_some();
        let (turn, undo) = self.game.undoable(|game| turn(game.play(&self.line.text)));
        self.settle(turn, undo, was_waiting, out)
    }

    /// Gives back a wrong answer's error, with the question still standing.
    pub fn answer(
        &mut self,
        answer: Answer,
        out: &mut impl Write,
    ) -> Result<Result<(), Failure>, Failure> {
        let (turn, undo) = match answer {
            Answer::Option(at) => self.game.undoable(|game| turn(game.choose(at))),
            Answer::Roll => self.game.undoable(|game| turn(game.roll())),
            Answer::OneOf(values) => {
                let mut wrong = None;
                let taken = values.into_iter().find_map(|value| {
                    match self.game.undoable(|game| turn(game.answer(value))) {
                        (Err(error), _) if !error.is_failed_check() => {
                            wrong.get_or_insert(error);
                            None
                        }
                        taken => Some(taken),
                    }
                });
                match (taken, wrong) {
                    (Some(taken), _) => taken,
                    (None, wrong) => {
                        return Ok(wrong.map_or(Ok(()), |error| Err(self.placed(error).into())));
                    }
                }
            }
            Answer::Unanswered => {
                self.game.set_asking_choices(false);
                self.game.set_asking_rolls(false);
                let is_roll = self
                    .game
                    .question()
                    .is_some_and(|question| matches!(question.asking, Asking::Roll { .. }));
                let taken = self
                    .game
                    .undoable(|game| turn(if is_roll { game.roll() } else { game.choose(0) }));
                self.set_own_dice(self.own_dice);
                taken
            }
        };
        self.settle(turn, undo, true, out).map(Ok)
    }

    fn placed(&self, error: Error) -> Error {
        error.moved("line", INPUT, self.line.after)
    }

    /// Records and shows how a line or an answer came out. A question changes nothing, so the
    /// `undo` of a line's last answer takes back the whole line.
    fn settle(
        &mut self,
        turn: Result<Turn, Error>,
        undo: Undo,
        was_waiting: bool,
        out: &mut impl Write,
    ) -> Result<(), Failure> {
        let steps = match turn {
            Ok(Turn::Done(steps)) => steps,
            Ok(Turn::Asked) => {
                self.is_unsaved = true;
                return Ok(self.ask(out)?);
            }
            stopped => {
                self.game.cancel();
                self.is_unsaved |= was_waiting;
                return Err(match stopped {
                    Err(error) if error.is_failed_check() && !was_waiting => {
                        Failure::Traced(self.placed(error), self.latest.clone())
                    }
                    Err(error) => self.placed(error).into(),
                    Ok(Turn::Refused(reason)) => Failure::advised(
                        format!(
                            "{INPUT}:{}:1: the rules refuse this: {reason}",
                            self.line.after + 1
                        ),
                        "nothing has changed. Start a line with `try` to pass over a refusal",
                    ),
                    Ok(_) => return Ok(()),
                });
            }
        };
        let (recorded, lines) = (self.record.lines.len(), transcript(&steps));
        let has_changed = undo.has_changes(&self.game);
        let is_undoable = has_changed || lines.iter().any(|line| keyword(line) != "refused");
        self.line.done = Some((
            lines.iter().any(|line| keyword(line) != "character"),
            is_undoable,
        ));
        self.record.lines.extend(lines);
        // A check that rolled dice would not hold under every seed.
        let only_added = undo.characters_before() == 0 && steps.iter().all(Step::starts_line);
        if is_check(&self.line.text) && (!has_changed || only_added) {
            self.note(&self.line.text.clone());
        }
        self.is_unsaved = true;
        self.show_steps(&steps, true, out)?;
        if keyword(&self.line.text) == "expect" {
            writeln!(
                out,
                "{DIM}{}: holds{DIM:#}",
                printable(self.line.text.trim())
            )?;
        }
        self.show_touched(&steps, &undo, out)?;
        if is_undoable {
            let line = self
                .record
                .lines
                .get(recorded)
                .filter(|_| self.line.text.is_empty())
                .unwrap_or(&self.line.text);
            self.undos.push_back(Rc::new(Played {
                undo,
                recorded,
                line: line.trim().into(),
            }));
            self.undos
                .drain(..self.undos.len().saturating_sub(MOST_UNDOS));
        }
        if let Some(start) = steps.iter().rposition(Step::starts_line) {
            self.latest = steps[start..].into();
        }
        Ok(())
    }

    /// Draws the sheet of whoever a line changed, or was played for.
    fn show_touched(
        &self,
        steps: &[Step],
        undo: &Undo,
        out: &mut impl Write,
    ) -> Result<(), Failure> {
        let mut touched = BTreeSet::from_iter(undo.changed_characters(&self.game));
        for step in steps {
            touched.extend(match step.fact {
                Fact::Event { .. } => self
                    .game
                    .character(step.who.as_deref().unwrap_or_default())
                    .ok(),
                Fact::Wait { .. } if undo.characters_before() == 1 => {
                    self.game.characters().next().map(|(who, _)| who)
                }
                _ => None,
            });
        }
        for who in touched {
            show::sheet(out, &self.game.sheet(who)?)?;
        }
        Ok(())
    }

    /// Keeps a line that changes nothing, for when the sitting is written out.
    pub fn note(&mut self, line: &str) {
        let line = line.trim().to_owned();
        if keyword(&line) == "expect" || !self.record.lines.contains(&line) {
            self.record.lines.push(line);
            self.is_unsaved = true;
        }
    }

    fn show_steps(
        &mut self,
        steps: &[Step],
        finished: bool,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let shown = self
            .line
            .shown
            .iter()
            .zip(steps)
            .take_while(|(shown, step)| shown.text == step.text)
            .count();
        self.line.shown = if finished { vec![] } else { steps.into() };
        show::more_steps(out, steps, shown, finished)
    }

    /// Puts any question that is waiting, after what has led to it.
    pub fn ask(&mut self, out: &mut impl Write) -> io::Result<()> {
        let Some(question) = self.game.question().cloned() else {
            return Ok(());
        };
        self.show_steps(&question.trace, false, out)?;
        questions::ask(out, &question)
    }

    pub fn undo(&mut self, out: &mut impl Write) -> Result<(), Failure> {
        if self.game.question().is_some() {
            return self.cancel(out);
        }
        let help = "`undo` goes back as far as the start of this run of `harm play`";
        let line = self
            .rewind()
            .ok_or_else(|| Failure::advised("there is nothing to undo".into(), help))?;
        (self.line, self.latest) = Default::default();
        let more = if line.contains('\n') { " …" } else { "" };
        writeln!(
            out,
            "Undone: {}{more}",
            printable(line.lines().next().unwrap_or_default())
        )?;
        self.sheets(out)
    }

    fn rewind(&mut self) -> Option<String> {
        let played = self.undos.pop_back()?;
        self.game.undo(&played.undo);
        self.record.lines.truncate(played.recorded);
        self.is_unsaved = true;
        Some(played.line.clone())
    }

    pub fn cancel(&mut self, out: &mut impl Write) -> Result<(), Failure> {
        self.game.cancel();
        self.is_unsaved = true;
        Ok(writeln!(out, "Cancelled. Nothing has changed.")?)
    }

    pub fn sheets(&self, out: &mut impl Write) -> Result<(), Failure> {
        self.game
            .characters()
            .try_for_each(|(who, _)| Ok(show::sheet(out, &self.game.sheet(who)?)?))
    }
}
