//! The lines that `undo` can take back.

use std::{collections::VecDeque, rc::Rc};

use harm_engine::internals::Undo;

/// Past this many lines, the oldest can no longer be taken back.
const MOST_LINES: usize = 1000;

/// Oldest first. It is copied at every save, so the copies share their lines.
#[derive(Clone, Default)]
pub struct History(VecDeque<Rc<PlayedLine>>);

pub struct PlayedLine {
    pub text: String,
    pub undo: Undo,
    /// How many lines were in the record before it.
    pub record_length: usize,
}

impl History {
    pub fn push(&mut self, line: PlayedLine) {
        if self.0.len() == MOST_LINES {
            self.0.pop_front();
        }
        self.0.push_back(Rc::new(line));
    }

    pub fn pop(&mut self) -> Option<Rc<PlayedLine>> {
        self.0.pop_back()
    }
}
