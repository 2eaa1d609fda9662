//! Expressions, steps and scenario lines, from text to a tree. Nothing here knows a ruleset.

mod ast;
mod blocks;
mod clauses;
mod expr;
mod lines;
mod parser;
mod steps;

pub(crate) use ast::*;
pub(crate) use clauses::skim;
pub(crate) use parser::Parser;

use crate::source::Span;

/// Text to be parsed, which knows where each of its bytes was written.
#[derive(Clone, Debug)]
pub(crate) struct Snippet {
    pub text: String,
    pub span: Span,
    /// For text that had escapes: where each byte, and the end, stood in the file.
    offsets: Option<Vec<u32>>,
}

impl Snippet {
    pub fn plain(text: &str, span: Span) -> Self {
        Self {
            text: text.into(),
            span,
            offsets: None,
        }
    }

    /// `text` is what `written` comes to once its escapes are read.
    pub fn escaped(text: String, written: &str, span: Span) -> Self {
        let (mut offsets, mut at) = (Vec::with_capacity(text.len() + 1), 0);
        for c in text.chars() {
            // A `\` at the end of a line stands for nothing, and takes the spaces after it along.
            while let Some(rest) = written.get(at..).and_then(|rest| rest.strip_prefix("\\\n")) {
                at = written.len() - rest.trim_start_matches([' ', '\t', '\n']).len();
            }
            offsets.extend(std::iter::repeat_n(at as u32, c.len_utf8()));
            let rest = written.get(at..).unwrap_or_default();
            at += match rest.as_bytes() {
                [b'\\', b'u', ..] => rest.find('}').map_or(2, |end| end + 1),
                [b'\\', b'x', ..] => 4 * c.len_utf8(),
                [b'\\', ..] => 2,
                _ => c.len_utf8(),
            };
            at = at.min(written.len());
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
        let length = (self.span.end - self.span.start) as usize;
        let place = |at: usize| {
            self.offsets
                .as_ref()
                .map_or(at, |offsets| offsets[at] as usize)
                .min(length)
        };
        self.span.part(place(start), place(end))
    }

    /// The bytes `start..end`, as a snippet of their own.
    pub fn slice(&self, start: usize, end: usize) -> Self {
        let offsets = self
            .offsets
            .as_ref()
            .map(|all| all[start..=end].iter().map(|at| at - all[start]).collect());
        Self {
            text: self.text[start..end].into(),
            span: self.span_of(start, end),
            offsets,
        }
    }
}
