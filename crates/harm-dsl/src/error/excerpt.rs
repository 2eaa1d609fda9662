//! The piece of a line that is drawn under a problem's message.
//!
//! miette panics on a very long line, and counts columns in bytes. So it is never given the source.
//! It gets a window on one line, with the line and column already worked out.

use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use crate::{
    source::{Location, Sources, Span},
    text::{printable, steers},
};

/// About how many characters are shown before the underline, under it, and after it.
const REACH: usize = 100;

#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    pub file: String,
    text: String,
    /// The bytes of `text` that are at fault.
    pub underline: SourceSpan,
    /// Counted from 0, as is `column`.
    pub line: usize,
    column: usize,
}

impl Excerpt {
    /// The window around `span`, whose location is `at`.
    pub fn new(sources: &Sources, span: Span, at: &Location) -> Self {
        let source = sources.of(span);
        let start = span.start as usize;
        let line_start = source.line_start(start);
        let before = source.text().get(line_start..start).unwrap_or_default();
        let from_start = source.text().get(start..).unwrap_or_default();

        let mut window = String::new();
        let mut shown_before = before;
        if let Some((cut, _)) = before.char_indices().rev().nth(REACH) {
            window.push('…');
            shown_before = &before[cut..];
        }
        window.extend(shown_before.chars().map(drawn));

        let mut rest_of_line = from_start.chars().take_while(|c| *c != '\n').map(drawn);
        let at_fault = sources.text(span).chars().take_while(|c| *c != '\n');
        let underline_start = window.len();
        window.extend(rest_of_line.by_ref().take(at_fault.take(REACH).count()));
        let underline = underline_start..window.len();

        window.extend(rest_of_line.by_ref().take(REACH));
        if rest_of_line.next().is_some() {
            window.push('…');
        } else if window.len() == underline_start {
            // A mark at the very end of the line needs a cell to stand under.
            window.push(' ');
        }

        Self {
            file: printable(&at.file).into(),
            text: window,
            underline: underline.into(),
            line: at.line - 1,
            column: at.column - 1,
        }
    }
}

/// `c`, unless it could steer a terminal.
fn drawn(c: char) -> char {
    if steers(c) && c != '\t' {
        char::REPLACEMENT_CHARACTER
    } else {
        c
    }
}

impl SourceCode for Excerpt {
    /// Whatever is asked for, the answer is the whole window.
    fn read_span<'a>(
        &'a self,
        _span: &SourceSpan,
        _lines_before: usize,
        _lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let line_count = 1;
        Ok(Box::new(MietteSpanContents::new_named(
            self.file.clone(),
            self.text.as_bytes(),
            (0..self.text.len()).into(),
            self.line,
            self.column,
            line_count,
        )))
    }
}
