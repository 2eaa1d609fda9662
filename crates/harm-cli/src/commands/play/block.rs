//! A block that is typed over several lines, gathered until its braces close.

use harm_engine::{Limits, Scenario};

/// Lines whose `{` is still open.
pub struct Block {
    pub text: String,
    /// How many lines of the input came before it.
    pub lines_before: usize,
    open_braces: isize,
}

impl Block {
    /// `None` unless the line leaves a `{` open.
    pub fn open(line: &str, lines_before: usize) -> Option<Self> {
        let (_, open_braces) = Scenario::skim(line);
        if open_braces <= 0 {
            return None;
        }
        Some(Self {
            text: line.into(),
            lines_before,
            open_braces,
        })
    }

    pub fn push(&mut self, line: &str) {
        // Past the limit it will be refused, so there is no need to hold more of it.
        if self.text.len() <= Limits::default().file_size {
            self.text.push('\n');
            self.text.push_str(line);
        }
        let (_, opened) = Scenario::skim(line);
        self.open_braces += opened;
    }

    /// The block must not be played with a line missing, so this adds one that will be an error.
    pub fn push_unreadable_line(&mut self) {
        self.text.push('\n');
        self.text.push(char::REPLACEMENT_CHARACTER);
    }

    pub fn is_closed(&self) -> bool {
        self.open_braces <= 0
    }
}
