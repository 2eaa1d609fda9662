//! One try at a line or an answer, made so that it can be taken back.

use harm_engine::{
    Error, Game, Outcome, Step, Value,
    internals::{Undo, undoable},
};

pub struct Attempt {
    pub ending: Ending,
    pub undo: Undo,
    /// Whether a question was waiting before it.
    pub was_asking: bool,
}

/// How an attempt came out. Unlike an [`Outcome`], it lets go of the game.
pub enum Ending {
    Done(Vec<Step>),
    Asked,
    Refused(String),
    Failed(Error),
}

impl Attempt {
    pub fn on(game: &mut Game, act: impl FnOnce(&mut Game) -> Result<Outcome<'_>, Error>) -> Self {
        let was_asking = game.question().is_some();
        let (ending, undo) = undoable(game, |game| match act(game) {
            Ok(Outcome::Done(report)) => Ending::Done(report.trace().into()),
            Ok(Outcome::Asked(_)) => Ending::Asked,
            Ok(Outcome::Refused(reason)) => Ending::Refused(reason),
            Err(error) => Ending::Failed(error),
        });
        Self {
            ending,
            undo,
            was_asking,
        }
    }

    /// An error means that the answer is wrong, and that the question stands. A check that fails
    /// further on in the line is not the answer's fault, so that is an attempt like any other.
    pub fn answering(game: &mut Game, answer: Value) -> Result<Self, Error> {
        let attempt = Self::on(game, |game| game.answer(answer));
        match attempt.ending {
            Ending::Failed(error) if !error.is_failed_check() => Err(error),
            _ => Ok(attempt),
        }
    }
}
