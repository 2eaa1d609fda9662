//! Text to be parsed, which knows where each of its bytes was written.
//!
//! An expression inside a RON string is parsed after its escapes have been read, and an error in it
//! must still point into the file. One `\u{e9}` is six bytes there and two here, so text that had
//! escapes carries a table from the one kind of offset to the other.

use crate::source::Span;

/// A piece of text, and its place in a source.
#[derive(Clone, Debug)]
pub(crate) struct Snippet {
    pub text: String,
    /// Where it was written, less any quotes.
    pub span: Span,
    /// For text that had escapes: where each byte, and the end, stood within `span`.
    offsets: Option<Vec<u32>>,
}

impl Snippet {
    /// Text that is just as it was written.
    pub fn plain(text: &str, span: Span) -> Self {
        Self {
            text: text.into(),
            span,
            offsets: None,
        }
    }

    /// `text` is what `written` comes to once its escapes are read.
    ///
    /// ron does not say which escape gave which character. So the two are walked side by side: each
    /// character of `text` came from the next character or the next escape of `written`.
    pub fn escaped(text: String, written: &str, span: Span) -> Self {
        let mut offsets = Vec::with_capacity(text.len() + 1);
        let mut rest = written;
        for c in text.chars() {
            rest = skip_line_continuations(rest);
            let offset = (written.len() - rest.len()) as u32;
            offsets.extend(std::iter::repeat_n(offset, c.len_utf8()));
            rest = rest.get(written_length(c, rest)..).unwrap_or_default();
        }
        offsets.push(written.len() as u32);
        Self {
            text,
            span,
            offsets: Some(offsets),
        }
    }

    /// Where the bytes `start..end` of the text were written.
    pub fn span_of(&self, start: usize, end: usize) -> Span {
        self.span.part(self.offset_of(start), self.offset_of(end))
    }

    /// The result is kept within the span, because made-up text can be longer than what it stands for.
    fn offset_of(&self, at: usize) -> usize {
        let offset = match &self.offsets {
            Some(offsets) => offsets[at] as usize,
            None => at,
        };
        offset.min((self.span.end - self.span.start) as usize)
    }

    /// The bytes `start..end`, as a snippet of their own.
    pub fn slice(&self, start: usize, end: usize) -> Self {
        let offsets = self.offsets.as_ref().map(|all| {
            let first = all[start];
            all[start..=end].iter().map(|at| at - first).collect()
        });
        Self {
            text: self.text[start..end].into(),
            span: self.span_of(start, end),
            offsets,
        }
    }
}

/// A `\` at the end of a line stands for nothing, and takes the spaces after it along.
fn skip_line_continuations(mut written: &str) -> &str {
    while let Some(rest) = written.strip_prefix("\\\n") {
        written = rest.trim_start_matches([' ', '\t', '\n']);
    }
    written
}

/// How many bytes at the start of `written` stand for `c`.
fn written_length(c: char, written: &str) -> usize {
    match written.as_bytes() {
        [b'\\', b'u', ..] => written.find('}').map_or(written.len(), |brace| brace + 1),
        // There is one such escape for each byte of the character.
        [b'\\', b'x', ..] => r"\x00".len() * c.len_utf8(),
        [b'\\', ..] => r"\n".len(),
        _ => c.len_utf8(),
    }
}
