//! One game at the table: its lines and answers, what can be undone, and its save.

use std::{
    collections::VecDeque,
    io::{self, Write},
    path::PathBuf,
};

use harm_engine::{Asking, Error, Fact, Game, Outcome, Step, printable, transcript};

use super::{
    questions::{self, Answer},
    record::{Record, is_check, keyword},
    save,
};
use crate::{
    failure::Failure,
    show::{self, DIM},
};

/// What errors call the lines that are typed or piped.
pub const INPUT: &str = "<stdin>";
const MOST_UNDOS: usize = 1000;

pub struct Table {
    pub game: Game,
    pub record: Record,
    pub save: Option<PathBuf>,
    /// Set when the save could not be written.
    pub is_unsaved: bool,
    own_dice: bool,
    undos: VecDeque<Undo>,
    /// The line in hand, which may be waiting on a question, or else the latest one.
    line: Line,
    /// The steps of the latest event, for a check that fails.
    latest: Vec<Step>,
}

struct Undo {
    game: Game,
    recorded: usize,
    line: String,
}

#[derive(Default)]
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
    pub fn new(game: Game, record: Record, save: Option<PathBuf>, own_dice: bool) -> Self {
        let (undos, line, latest) = Default::default();
        let mut table = Self { game, record, save, is_unsaved: false, own_dice, undos, line, latest };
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
        let earlier = std::mem::replace(&mut self.line, Line { text: text.into(), after, ..Line::default() });
        // An `if` is played as soon as its block closes, and only then may an `else` turn up.
        if let ("else", "if", Some((played, is_undoable))) =
            (keyword(text).as_str(), keyword(&earlier.text).as_str(), earlier.done)
        {
            if played {
                self.line = earlier;
                return Ok(());
            }
            if is_undoable {
                self.rewind();
            }
            let gap = "\n".repeat(after.saturating_sub(earlier.after + earlier.text.matches('\n').count()));
            self.line = Line { text: format!("{}{gap}{text}", earlier.text), after: earlier.after, ..Line::default() };
        }
        let before = self.game.clone();
        let turn = turn(self.game.play(&self.line.text));
        self.settle(before, turn, out)
    }

    /// Gives back a wrong answer's error, with the question still standing.
    pub fn answer(&mut self, answer: Answer, out: &mut impl Write) -> Result<Result<(), Failure>, Failure> {
        let before = self.game.clone();
        let turn = match answer {
            Answer::Option(at) => turn(self.game.choose(at)),
            Answer::Roll => turn(self.game.roll()),
            Answer::OneOf(values) => {
                let mut wrong = None;
                let taken = values.into_iter().find_map(|value| match turn(self.game.answer(value)) {
                    Err(error) if !error.is_failed_check() => {
                        wrong.get_or_insert(error);
                        None
                    }
                    turn => Some(turn),
                });
                match (taken, wrong) {
                    (Some(turn), _) => turn,
                    (None, wrong) => return Ok(wrong.map_or(Ok(()), |error| Err(self.placed(error).into()))),
                }
            }
            Answer::Unanswered => {
                self.game.set_asking_choices(false);
                self.game.set_asking_rolls(false);
                let is_roll =
                    self.game.question().is_some_and(|question| matches!(question.asking, Asking::Roll { .. }));
                let turn = turn(if is_roll { self.game.roll() } else { self.game.choose(0) });
                self.set_own_dice(self.own_dice);
                turn
            }
        };
        self.settle(before, turn, out).map(Ok)
    }

    fn placed(&self, error: Error) -> Error {
        error.moved("line", INPUT, self.line.after)
    }

    /// The save is written before anything is shown, so that whatever has been seen is safe.
    fn settle(&mut self, mut before: Game, turn: Result<Turn, Error>, out: &mut impl Write) -> Result<(), Failure> {
        let was_waiting = before.question().is_some();
        before.cancel();
        let steps = match turn {
            Ok(Turn::Done(steps)) => steps,
            Ok(Turn::Asked) => {
                let saved = self.keep();
                self.ask(out)?;
                return saved;
            }
            stopped => {
                self.game.cancel();
                if was_waiting {
                    self.keep()?;
                }
                return Err(match stopped {
                    Err(error) if error.is_failed_check() && !was_waiting => {
                        Failure::Traced(self.placed(error), self.latest.clone())
                    }
                    Err(error) => self.placed(error).into(),
                    Ok(Turn::Refused(reason)) => Failure::advised(
                        format!("{INPUT}:{}:1: the rules refuse this: {reason}", self.line.after + 1),
                        "nothing has changed. Start a line with `try` to pass over a refusal",
                    ),
                    Ok(_) => return Ok(()),
                });
            }
        };
        let (recorded, lines) = (self.record.lines.len(), transcript(&steps));
        let has_changed = before.save() != self.game.save();
        let is_undoable = has_changed || lines.iter().any(|line| keyword(line) != "refused");
        self.line.done = Some((lines.iter().any(|line| keyword(line) != "character"), is_undoable));
        self.record.lines.extend(lines);
        // A check that rolled dice would not hold under every seed.
        let only_added = before.characters().len() == 0 && steps.iter().all(Step::starts_line);
        if is_check(&self.line.text) && (!has_changed || only_added) {
            self.note(&self.line.text.clone());
        }
        let sheets = |game: &Game| Vec::from_iter(game.characters().map(|(who, _)| game.sheet(who).ok()));
        let old = sheets(&before);
        if is_undoable {
            let line = self.record.lines.get(recorded).filter(|_| self.line.text.is_empty()).unwrap_or(&self.line.text);
            self.undos.push_back(Undo { game: before, recorded, line: line.trim().into() });
            self.undos.drain(..self.undos.len().saturating_sub(MOST_UNDOS));
        }
        let saved = self.keep();
        self.show_steps(&steps, true, out)?;
        if keyword(&self.line.text) == "expect" {
            writeln!(out, "{DIM}{}: holds{DIM:#}", printable(self.line.text.trim()))?;
        }
        for (at, sheet) in sheets(&self.game).iter().enumerate() {
            let Some(sheet) = sheet else { continue };
            let is_theirs = |step: &Step| match step.fact {
                Fact::Event { .. } => step.who.as_deref().unwrap_or_default() == sheet.name,
                Fact::Wait { .. } => old.len() == 1,
                _ => false,
            };
            if old.get(at).and_then(Option::as_ref) != Some(sheet) || steps.iter().any(is_theirs) {
                show::sheet(out, sheet)?;
            }
        }
        if let Some(start) = steps.iter().rposition(Step::starts_line) {
            self.latest = steps[start..].into();
        }
        saved
    }

    /// Keeps a line that changes nothing, for when the sitting is written out.
    pub fn note(&mut self, line: &str) {
        let line = line.trim().to_owned();
        if keyword(&line) == "expect" || !self.record.lines.contains(&line) {
            self.record.lines.push(line);
        }
    }

    fn show_steps(&mut self, steps: &[Step], finished: bool, out: &mut impl Write) -> io::Result<()> {
        let shown = self.line.shown.iter().zip(steps).take_while(|(shown, step)| shown.text == step.text).count();
        self.line.shown = if finished { vec![] } else { steps.into() };
        show::more_steps(out, steps, shown, finished)
    }

    /// Puts any question that is waiting, after what has led to it.
    pub fn ask(&mut self, out: &mut impl Write) -> io::Result<()> {
        let Some(question) = self.game.question().cloned() else { return Ok(()) };
        self.show_steps(&question.trace, false, out)?;
        questions::ask(out, &question)
    }

    pub fn undo(&mut self, out: &mut impl Write) -> Result<(), Failure> {
        if self.game.question().is_some() {
            return self.cancel(out);
        }
        let help = "`undo` goes back as far as the start of this run of `harm play`";
        let line = self.rewind().ok_or_else(|| Failure::advised("there is nothing to undo".into(), help))?;
        (self.line, self.latest) = Default::default();
        let saved = self.keep();
        let more = if line.contains('\n') { " …" } else { "" };
        writeln!(out, "Undone: {}{more}", printable(line.lines().next().unwrap_or_default()))?;
        self.sheets(out)?;
        saved
    }

    fn rewind(&mut self) -> Option<String> {
        let Undo { game, recorded, line } = self.undos.pop_back()?;
        self.game = game;
        self.record.lines.truncate(recorded);
        self.set_own_dice(self.own_dice);
        Some(line)
    }

    pub fn cancel(&mut self, out: &mut impl Write) -> Result<(), Failure> {
        self.game.cancel();
        let saved = self.keep();
        writeln!(out, "Cancelled. Nothing has changed.")?;
        saved
    }

    pub fn sheets(&self, out: &mut impl Write) -> Result<(), Failure> {
        self.game.characters().try_for_each(|(who, _)| Ok(show::sheet(out, &self.game.sheet(who)?)?))
    }

    pub fn keep(&mut self) -> Result<(), Failure> {
        let saved = self.save.as_ref().map_or(Ok(()), |path| save::write(path, &self.game, &self.record));
        self.is_unsaved = saved.is_err();
        saved
    }
}
