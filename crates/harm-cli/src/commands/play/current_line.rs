//! The line that is being played, which may be waiting on a question, or else the latest one.

use harm_engine::{Error, Step};

use super::lines::STDIN;

/// What the engine calls the source of the lines that it is given to play.
const ENGINE_SOURCE: &str = "line";

/// A line or a block. Its text is empty if it was begun before the game was saved.
#[derive(Clone, Default)]
pub struct CurrentLine {
    pub text: String,
    /// How many lines of the input came before it.
    pub lines_before: usize,
    /// The steps that were shown with its latest question.
    pub shown: Vec<Step>,
    /// Once it is done.
    pub effect: Option<Effect>,
}

/// What a line has done.
#[derive(Clone, Copy)]
pub struct Effect {
    /// Whether it did anything more than bring in a character.
    pub played_something: bool,
    /// Whether it left something to undo.
    pub is_in_history: bool,
}

impl CurrentLine {
    pub fn new(text: String, lines_before: usize) -> Self {
        Self {
            text,
            lines_before,
            ..Self::default()
        }
    }

    /// A new line of this one and a later one, as far apart as they were in the input.
    pub fn joined_with(&self, later: &str, lines_before_later: usize) -> Self {
        let before_own_last_line = self.lines_before + self.text.matches('\n').count();
        let gap = "\n".repeat(lines_before_later.saturating_sub(before_own_last_line));
        Self::new(format!("{}{gap}{later}", self.text), self.lines_before)
    }

    /// Makes an error in its text point at the input.
    pub fn place(&self, error: Error) -> Error {
        error.moved(ENGINE_SOURCE, STDIN, self.lines_before)
    }

    /// Each answer plays the line again from its start. This is how many of the steps are not new.
    pub fn shown_already(&self, steps: &[Step]) -> usize {
        let pairs = self.shown.iter().zip(steps);
        pairs
            .take_while(|(shown, step)| shown.text == step.text)
            .count()
    }
}
