//! Holds a clause to the `nesting` and `expression_length` limits, before the grammar sees it.
//!
//! pest recurses on nested brackets, and so does everything that later walks the tree. The depth is
//! therefore counted first, in one pass over the tokens that does not recurse. Brackets inside quotes
//! do not count, so this pass is also the one that finds a quote left open.

use std::ops::Range;

use super::{
    Parser,
    clauses::Breaks,
    quotes::{SINGLE_QUOTES, quoted_at},
};
use crate::{
    error::{Checked, Draft},
    limits::Limits,
    source::Span,
    text::{is_blank, is_word},
};

const SPLIT_IT_UP: &str = "give parts of it names with `let`";

pub(super) fn nested_too_deeply(span: Span, limits: &Limits) -> Draft {
    Draft::limit(span, "this is nested too deeply", "nesting", limits.nesting).help(SPLIT_IT_UP)
}

fn too_long(span: Span, limits: &Limits) -> Draft {
    let most = limits.expression_length;
    Draft::limit(span, "this is too long", "expression_length", most).help(SPLIT_IT_UP)
}

impl Parser<'_> {
    /// Checks the length, nesting and quotes of one clause or expression.
    pub(super) fn check_size(&mut self, range: &Range<usize>) -> Checked<()> {
        self.measure(range).map_err(|slip| self.problems.add(slip))
    }

    fn measure(&self, range: &Range<usize>) -> Result<(), Draft> {
        let text = &self.snippet.text[..range.end];
        let mut nesting = Nesting::default();
        let mut length = 0;
        // The end of the first text such as `'the guards'`, whose writer may have meant it to go on.
        let mut possessive_end = None;
        let mut at = range.start;
        while let Some(first) = text[at..].chars().next() {
            let token = self.token_at(text, at, first, possessive_end)?;
            let end = at + token.len();
            if possessive_end.is_none() && ends_like_possessive(token) {
                possessive_end = Some(end);
            }
            if !is_blank(first) {
                nesting.count(first, token);
                length += if is_word(first) {
                    token.chars().count()
                } else {
                    1
                };
            } else if text[..at].ends_with(is_blank) {
                // The grammar goes over a run of spaces many times, so a long one must count.
                length += 1;
            }
            if nesting.depth() > self.limits.nesting {
                let span = self.snippet.span_of(at, end);
                return Err(nested_too_deeply(span, self.limits));
            }
            if length > self.limits.expression_length {
                return Err(too_long(self.snippet.span_of(at, end), self.limits));
            }
            at = end;
        }
        Ok(())
    }

    /// The quoted text, word or single character at byte `at`, where `first` stands.
    fn token_at<'t>(
        &self,
        text: &'t str,
        at: usize,
        first: char,
        possessive_end: Option<usize>,
    ) -> Result<&'t str, Draft> {
        let rest = &text[at..];
        let length = match quoted_at(text, at, Breaks::EndIfComplete) {
            Some(quoted) if quoted.is_closed => quoted.length,
            Some(_) => {
                return Err(match possessive_end {
                    Some(end) => ended_early(self.char_span(text.floor_char_boundary(end - 1))),
                    None => never_closed(self.char_span(at)),
                });
            }
            // The grammar would take it to open some text, and so see other brackets than are counted here.
            None if SINGLE_QUOTES.contains(&first) => {
                return Err(stray_apostrophe(self.char_span(at)));
            }
            None if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            None => first.len_utf8(),
        };
        Ok(&rest[..length])
    }

    fn char_span(&self, at: usize) -> Span {
        let end = self.snippet.text.ceil_char_boundary(at + 1);
        self.snippet.span_of(at, end)
    }
}

/// How deep the tree is at the token in hand. Three things nest what follows them: a bracket, an
/// `if`, and a sign or a `not`.
#[derive(Default)]
struct Nesting {
    /// The levels from brackets and `if`s.
    levels: usize,
    /// What `levels` was outside each open bracket.
    outside: Vec<usize>,
    /// The signs and `not`s that are still waiting for their value.
    prefixes: usize,
    is_after_else: bool,
}

impl Nesting {
    fn depth(&self) -> usize {
        self.levels + self.prefixes
    }

    /// `first` is the first character of `token`.
    fn count(&mut self, first: char, token: &str) {
        let is = |word: &str| token.eq_ignore_ascii_case(word);
        match first {
            '(' | '[' => {
                self.outside.push(self.levels);
                // The first sign may be that of a sum, so it shares the bracket's level.
                self.levels += self.prefixes.max(1);
                self.prefixes = 0;
            }
            ')' | ']' => {
                if let Some(outside) = self.outside.pop() {
                    self.levels = outside;
                }
            }
            // A comma ends every `if` since the bracket.
            ',' => {
                if let Some(outside) = self.outside.last() {
                    self.levels = outside + 1;
                }
            }
            '-' | '+' | '−' | '–' => self.prefixes += 1,
            _ if is("not") => self.prefixes += 1,
            _ if is("if") => {
                // `else if` adds an arm to the same node.
                if !self.is_after_else {
                    self.levels += 1;
                }
                self.levels += self.prefixes;
                self.prefixes = 0;
            }
            _ => self.prefixes = 0,
        }
        self.is_after_else = is("else");
    }
}

fn ends_like_possessive(token: &str) -> bool {
    token
        .strip_suffix(SINGLE_QUOTES)
        .is_some_and(|words| words.ends_with('s'))
}

fn never_closed(quote: Span) -> Draft {
    Draft::new(quote, "this text is never closed").help("add the closing quote at its end")
}

fn ended_early(apostrophe: Span) -> Draft {
    let help = "an apostrophe after a word ends text in single quotes. \
                Put the text in double quotes, which a ruleset writes `\\\"`";
    Draft::new(apostrophe, "this apostrophe ends the text too early").help(help)
}

fn stray_apostrophe(apostrophe: Span) -> Draft {
    let help = "put a name that holds one in double quotes, and a space before an opening quote";
    Draft::new(apostrophe, "this apostrophe stands outside any quotes").help(help)
}
