//! Runs pest over one clause, and places what it matched in the source.

use std::ops::Range;

use pest::{
    Parser as _,
    error::{ErrorVariant, InputLocation},
};

use super::{
    Snippet,
    parts::{Part, Parts},
    slips,
};
use crate::{
    error::{Checked, Draft, Problems},
    limits::Limits,
    source::Span,
};

#[derive(pest_derive::Parser)]
#[grammar = "syntax/grammar.pest"]
struct Grammar;

/// Reads one snippet, and adds whatever is wrong with it to `problems`.
pub(crate) struct Parser<'a> {
    pub snippet: &'a Snippet,
    pub limits: &'a Limits,
    pub problems: &'a mut Problems,
}

impl<'a> Parser<'a> {
    /// Whether `text` could be written as a name.
    pub fn is_name(text: &str) -> bool {
        Grammar::parse(Rule::whole_name, text).is_ok()
    }

    /// Whether `text` is all one throw of dice, or one length of time.
    pub fn is_dice_or_time(text: &str) -> bool {
        Grammar::parse(Rule::whole_dice_or_time, text).is_ok()
    }

    /// Whether `rule` matches at the start of `range`. Nothing is reported if it does not.
    pub(super) fn starts(&self, rule: Rule, range: &Range<usize>) -> bool {
        Grammar::parse(rule, self.text(range)).is_ok()
    }

    /// Matches `rule` against a range that is known to be within the limits.
    ///
    /// `usage` shows the right form, for when nothing better can be said about an error.
    pub(super) fn parse(
        &mut self,
        rule: Rule,
        range: &Range<usize>,
        usage: Option<&str>,
    ) -> Checked<Parts<'a>> {
        let error = match Grammar::parse(rule, self.text(range)) {
            Ok(pairs) => return Ok(Parts::new(pairs)),
            Err(error) => error,
        };
        let draft = match error.variant {
            ErrorVariant::ParsingError { positives, .. } => {
                let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
                let unread = range.start + at..range.end;
                slips::explain(self.snippet, unread, &positives, usage)
            }
            // pest stops by itself when the stack is nearly used up.
            ErrorVariant::CustomError { .. } => {
                let span = self.snippet.span_of(range.start, range.end);
                let what = "this is nested too deeply for the stack that it was given";
                Draft::limit(span, what, "nesting", self.limits.nesting)
            }
        };
        self.problems.fail(draft)
    }

    pub(super) fn text(&self, range: &Range<usize>) -> &'a str {
        &self.snippet.text[range.clone()]
    }

    /// The bytes of the snippet that `part` matched, less any space at the end.
    ///
    /// pest counts from the start of the clause. But a part is a slice of the snippet's own text, so
    /// its address gives its place in the whole.
    pub(super) fn range(&self, part: &Part) -> Range<usize> {
        let matched = part.as_str();
        let start = matched.as_ptr() as usize - self.snippet.text.as_ptr() as usize;
        start..start + matched.trim_end().len()
    }

    pub(super) fn span(&self, part: &Part) -> Span {
        let range = self.range(part);
        self.snippet.span_of(range.start, range.end)
    }
}
