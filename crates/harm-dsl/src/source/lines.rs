//! Turns a byte offset into a line and a column.
//!
//! The line is found by binary search. The column counts characters, and counting them from the start
//! of the line would be slow: a whole scenario may be one line, and a trace asks for the place of each
//! step. So a running count is kept at every [`STRIDE`] bytes, and only the bytes since are counted.
//!
//! The line-index crate is not used, because its look-up visits every wide character on the line.

const STRIDE: usize = 128;

#[derive(Debug)]
pub(super) struct Lines {
    /// The offset at which each line starts. The first is 0.
    starts: Vec<usize>,
    /// How many characters come before each multiple of [`STRIDE`] bytes.
    chars_before: Vec<usize>,
}

/// Both count from 1.
pub(super) struct Position {
    pub line: usize,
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
