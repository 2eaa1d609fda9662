//! Turns a byte offset into a line and a column.
//!
//! The line is found by binary search. The column counts characters, and counting them from the start
//! of the line would be slow: a whole scenario may be one line, and a trace asks for the place of each
//! step. So a running count is kept at every [`STRIDE`] bytes, and only the bytes since are counted.
//!
//! The line-index crate is not used, because its look-up visits every wide character on the line.

use serde::{Deserialize, Serialize};

const STRIDE: usize = 128;

#[derive(Debug)]
pub(super) struct Lines {
    /// The offset at which each line starts. The first is 0.
    starts: Vec<usize>,
    /// How many characters come before each multiple of [`STRIDE`] bytes.
    chars_before: Vec<usize>,
}

/// A place between two characters of a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Position {
    /// It counts from 1.
    pub line: usize,
    /// It counts characters, from 1.
    pub column: usize,
}

impl Lines {
    /// `starts` are given, because not every `\n` in a source's text starts a line in an editor.
    pub fn new(text: &str, starts: Vec<usize>) -> Self {
        let mut chars_before = vec![0];
        let mut total = 0;
        for chunk in text.as_bytes().chunks(STRIDE) {
            total += count_chars(chunk);
            chars_before.push(total);
        }
        Self {
            starts,
            chars_before,
        }
    }

    /// The line that holds `offset`, counted from 1.
    fn line(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    /// Where the line that holds `offset` starts.
    pub fn start_of_line(&self, offset: usize) -> usize {
        self.starts[self.line(offset) - 1]
    }

    /// `text` is the one that this was made from.
    pub fn position(&self, text: &str, offset: usize) -> Position {
        let line = self.line(offset);
        let line_start = self.starts[line - 1];
        let column = self.chars_up_to(text, offset) - self.chars_up_to(text, line_start) + 1;
        Position { line, column }
    }

    /// The other way round. A position past the end of its line, or of the text, is taken to be that end.
    pub fn offset(&self, text: &str, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line.saturating_sub(1)) else {
            return text.len();
        };
        let end = self
            .starts
            .get(position.line.max(1))
            .map_or(text.len(), |next| next - 1);
        let character = text[start..end]
            .char_indices()
            .nth(position.column.saturating_sub(1));
        character.map_or(end, |(at, _)| start + at)
    }

    fn chars_up_to(&self, text: &str, offset: usize) -> usize {
        let offset = offset.min(text.len());
        let stride = offset / STRIDE;
        self.chars_before[stride] + count_chars(&text.as_bytes()[stride * STRIDE..offset])
    }
}

/// How many characters start in `bytes`. In UTF-8, every byte but a `10xxxxxx` starts one.
fn count_chars(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| **byte >> 6 != 0b10).count()
}
