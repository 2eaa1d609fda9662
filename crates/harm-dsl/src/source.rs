//! Named texts, and places in them.

mod lines;

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};

use lines::Lines;
pub use lines::Position;

/// The text of a ruleset or scenario, with the name that errors call it by.
#[derive(Clone, Debug)]
pub struct Source(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    name: Arc<str>,
    text: String,
    /// Each of the [`SEPARATORS`] that was written, in order.
    separators: Vec<Separator>,
    lines: Lines,
}

/// Unicode's line and paragraph separators, which some word processors write for a line end.
const SEPARATORS: [char; 2] = ['\u{2028}', '\u{2029}'];

const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Debug)]
struct Separator {
    /// The offset of the `\n` that stands for it in the source's text.
    at: usize,
    written: char,
}

impl Source {
    /// A source called `name`, usually its path. A leading byte-order mark is dropped, and every
    /// kind of line end becomes `\n`. U+2028 and U+2029 end a line of a ruleset or a scenario too,
    /// but a [`Location`] counts each as one more character on its line, as editors do.
    pub fn new(name: impl AsRef<str>, text: impl AsRef<str>) -> Self {
        let text = text.as_ref();
        let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
        let written = text.replace("\r\n", "\n").replace('\r', "\n");

        let mut text = String::with_capacity(written.len());
        let mut separators = vec![];
        let mut line_starts = vec![0];
        for c in written.chars() {
            if SEPARATORS.contains(&c) {
                let at = text.len();
                separators.push(Separator { at, written: c });
                text.push('\n');
            } else {
                text.push(c);
            }
            if c == '\n' {
                line_starts.push(text.len());
            }
        }
        Self(Arc::new(Inner {
            name: name.as_ref().into(),
            lines: Lines::new(&text, line_starts),
            text,
            separators,
        }))
    }

    /// The name that it was given.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// Its text with U+2028 and U+2029 as they were written.
    pub(crate) fn text_as_written(&self) -> String {
        let mut written = String::with_capacity(self.text().len());
        let mut from = 0;
        for separator in &self.0.separators {
            written.push_str(&self.text()[from..separator.at]);
            written.push(separator.written);
            from = separator.at + 1;
        }
        written + &self.text()[from..]
    }

    /// The byte of its [`text`](Self::text) at which a position is.
    #[doc(hidden)]
    pub fn offset(&self, position: Position) -> usize {
        self.0.lines.offset(self.text(), position)
    }

    /// The other way round.
    #[doc(hidden)]
    pub fn position(&self, offset: usize) -> Position {
        self.0.lines.position(self.text(), offset)
    }

    /// Where the line that holds `offset` starts.
    pub(crate) fn line_start(&self, offset: usize) -> usize {
        self.0.lines.start_of_line(offset)
    }
}

/// A stretch of a source. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// The source's name.
    pub file: String,
    /// The line that it starts on.
    pub line: usize,
    /// The column that it starts at.
    pub column: usize,
    /// The line that it ends on.
    pub end_line: usize,
    /// The column just after its end.
    pub end_column: usize,
}

impl Location {
    /// Where it starts.
    pub fn start(&self) -> Position {
        Position {
            line: self.line,
            column: self.column,
        }
    }

    /// Where it ends.
    pub fn end(&self) -> Position {
        Position {
            line: self.end_line,
            column: self.end_column,
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// A range of bytes in one of a program's [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
pub struct Span {
    /// The position of its source among them.
    pub(crate) source: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// Whether `other` lies within it.
    pub fn holds(self, other: Span) -> bool {
        self.source == other.source && self.start <= other.start && other.end <= self.end
    }

    /// The same stretch of `to`, if it lies within `from`, which has the same text.
    pub fn moved(self, from: Span, to: Span) -> Span {
        if !from.holds(self) {
            return self;
        }
        let start = self.start - from.start;
        let end = self.end - from.start;
        to.part(start as usize, end as usize)
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn to(self, last: Span) -> Span {
        Span {
            end: last.end.max(self.start),
            ..self
        }
    }

    /// The bytes `start..end` of this span.
    pub(crate) fn part(self, start: usize, end: usize) -> Span {
        Span {
            source: self.source,
            start: self.start + start as u32,
            end: self.start + end as u32,
        }
    }
}

/// Every source that a program's spans point into.
#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Source>);

impl Sources {
    /// In the order that they were read.
    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.0.iter()
    }
    /// Adds a source, and gives the span of all of it.
    pub(crate) fn add(&mut self, source: Source) -> Span {
        let end = u32::try_from(source.text().len()).unwrap_or(u32::MAX);
        self.0.push(source);
        Span {
            source: self.0.len() as u32 - 1,
            start: 0,
            end,
        }
    }

    /// The source that `span` is in.
    pub(crate) fn of(&self, span: Span) -> &Source {
        &self.0[span.source as usize]
    }

    /// The text under `span`.
    pub fn text(&self, span: Span) -> &str {
        self.of(span)
            .text()
            .get(span.start as usize..span.end as usize)
            .unwrap_or_default()
    }

    /// Where `span` is, as people count.
    pub fn locate(&self, span: Span) -> Location {
        let source = self.of(span);
        let lines = &source.0.lines;
        let start = lines.position(source.text(), span.start as usize);
        let end = lines.position(source.text(), span.end as usize);
        Location {
            file: source.name().into(),
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
        }
    }
}
