//! Named texts, and places in them.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};

/// The text of a ruleset or scenario, with the name that errors call it by.
#[derive(Clone, Debug)]
pub struct Source(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    name: Arc<str>,
    text: String,
    /// Each of the [`SEPARATORS`] that was written, by the offset of the `\n` that stands for it in `text`.
    separators: Vec<(usize, char)>,
    /// As an editor counts lines, so a separator starts none.
    line_starts: Vec<usize>,
    /// The characters before each [`STRIDE`] bytes, so that a column on a very long line is quick to find.
    chars_before: Vec<usize>,
}

const STRIDE: usize = 128;

/// Unicode's line and paragraph separators, which some word processors write for a line end.
const SEPARATORS: [char; 2] = ['\u{2028}', '\u{2029}'];

fn chars_in(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| **byte & 0xc0 != 0x80).count()
}

impl Source {
    /// A source called `name`, usually its path. A leading byte-order mark is dropped, and every
    /// kind of line end becomes `\n`. U+2028 and U+2029 end a line of a ruleset or a scenario too,
    /// but a [`Location`] counts each as one more character on its line, as editors do.
    pub fn new(name: impl AsRef<str>, text: impl AsRef<str>) -> Self {
        let text = text.as_ref();
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let written = text.replace("\r\n", "\n").replace('\r', "\n");
        let mut text = String::with_capacity(written.len());
        let mut separators = vec![];
        let mut line_starts = vec![0];
        for line in written.split_inclusive('\n') {
            for piece in line.split_inclusive(SEPARATORS) {
                let words = piece.strip_suffix(SEPARATORS).unwrap_or(piece);
                text.push_str(words);
                if let Some(separator) = piece[words.len()..].chars().next() {
                    separators.push((text.len(), separator));
                    text.push('\n');
                }
            }
            if line.ends_with('\n') {
                line_starts.push(text.len());
            }
        }
        let counts = text.as_bytes().chunks(STRIDE).map(chars_in).chain([0]);
        let chars_before = counts
            .scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count)))
            .collect();
        Self(Arc::new(Inner {
            name: name.as_ref().into(),
            text,
            separators,
            line_starts,
            chars_before,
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

    /// Its text with U+2028 and U+2029 as they were written, for a save, in which they end no line.
    #[doc(hidden)]
    pub fn with_separators(&self) -> String {
        let mut written = String::with_capacity(self.text().len());
        let mut from = 0;
        for &(at, separator) in &self.0.separators {
            written.push_str(&self.text()[from..at]);
            written.push(separator);
            from = at + 1;
        }
        written + &self.text()[from..]
    }

    /// The number (from 0) of the line that holds `offset`, and where that line starts.
    pub(crate) fn line_at(&self, offset: usize) -> (usize, usize) {
        let line = self.0.line_starts.partition_point(|&start| start <= offset) - 1;
        (line, self.0.line_starts[line])
    }

    fn position(&self, offset: usize) -> (usize, usize) {
        let (line, start) = self.line_at(offset);
        let chars_before = |at: usize| {
            let at = at.min(self.text().len());
            self.0.chars_before[at / STRIDE]
                + chars_in(&self.text().as_bytes()[at - at % STRIDE..at])
        };
        (line + 1, chars_before(offset) - chars_before(start) + 1)
    }
}

/// A stretch of a source. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// A range of bytes in one of a program's [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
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
        if from.holds(self) {
            to.part(
                (self.start - from.start) as usize,
                (self.end - from.start) as usize,
            )
        } else {
            self
        }
    }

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
        let (line, column) = source.position(span.start as usize);
        let (end_line, end_column) = source.position(span.end as usize);
        Location {
            file: source.name().into(),
            line,
            column,
            end_line,
            end_column,
        }
    }
}
