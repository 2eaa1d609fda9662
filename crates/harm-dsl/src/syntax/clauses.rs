//! Cuts text into clauses and braces, and holds each clause to the limits.
//!
//! pest recurses on nested brackets, so their depth has to be known before it sees them. Cutting
//! first also lets one bad line be reported without losing the others.

use std::ops::Range;

use super::Parser;
use crate::{
    error::{Checked, Draft},
    text::{is_blank, is_word},
};

pub(super) enum Piece {
    /// A clause that is within the limits, or the start of one that is not.
    Clause(Checked<Range<usize>>),
    Open(usize),
    Close(usize),
}

/// What a line break does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Breaks {
    /// It always ends a clause, as in a scenario.
    End,
    /// It ends a clause that is complete, as in a rule's steps.
    EndIfComplete,
}

const DOUBLE_QUOTES: [char; 4] = ['"', '“', '”', '„'];
const SINGLE_QUOTES: [char; 3] = ['\'', '‘', '’'];
/// Every spelling that the grammar has for an operator between two values, by its first or last character.
const OPERATORS: [char; 14] = [
    '+', '-', '−', '–', '*', '×', '/', '÷', '=', '<', '>', '≤', '≥', '≠',
];

/// The length of the quoted text that starts at `at`, if one does; the error is an unclosed one.
fn quoted(text: &str, at: usize, breaks: Breaks) -> Option<Result<usize, usize>> {
    let rest = &text[at..];
    let single = rest.starts_with(SINGLE_QUOTES) && !text[..at].ends_with(is_word);
    if !single && !rest.starts_with(DOUBLE_QUOTES) {
        return None;
    }
    let mut chars = rest.char_indices().skip(1);
    while let Some((i, c)) = chars.next() {
        let end = i + c.len_utf8();
        match c {
            '\n' if breaks == Breaks::End => return Some(Err(i)),
            '\\' if !rest[end..].starts_with('\n') => drop(chars.next()),
            _ if single && SINGLE_QUOTES.contains(&c) && !rest[end..].starts_with(is_word) => {
                return Some(Ok(end));
            }
            _ if !single && DOUBLE_QUOTES.contains(&c) => return Some(Ok(end)),
            _ => {}
        }
    }
    Some(Err(rest.len()))
}

fn continues(before: &str, after: &str) -> bool {
    let last = before
        .rsplit(|c| !is_word(c))
        .next()
        .unwrap_or_default()
        .to_lowercase();
    let after = after.trim_start();
    let next = after
        .split(|c| !is_word(c))
        .next()
        .unwrap_or_default()
        .to_lowercase();
    before.ends_with(OPERATORS)
        || before.ends_with(',')
        || ["and", "or", "not", "then", "else", "where"].contains(&last.as_str())
        || ["and", "or", "then", "else", "where"].contains(&next.as_str())
        || after.starts_with(OPERATORS)
        || after.starts_with("!=")
}

/// The first clause of one line of a scenario, and how many more blocks the line opens than it closes.
pub(crate) fn skim(line: &str) -> (Range<usize>, isize) {
    let (mut first, mut opened, mut at) = (None, 0, 0);
    while let Some(c) = line[at..].chars().next().filter(|c| *c != '#') {
        if matches!(c, '{' | '}' | ';') || is_blank(c) {
            opened += isize::from(c == '{') - isize::from(c == '}');
            at += c.len_utf8();
        } else {
            let end = clause_end(line, at, Breaks::End);
            first.get_or_insert(at..end);
            at = end;
        }
    }
    (first.unwrap_or(0..0), opened)
}

impl Parser<'_> {
    pub(super) fn pieces(&mut self, breaks: Breaks) -> Vec<Piece> {
        let text = self.snippet.text.as_str();
        let (mut pieces, mut at, mut lines) = (vec![], 0, 0);
        while let Some(c) = text[at..]
            .chars()
            .next()
            .filter(|_| !self.problems.is_full())
        {
            match c {
                '{' => pieces.push(Piece::Open(at)),
                '}' => pieces.push(Piece::Close(at)),
                '#' => {
                    at += text[at..].find('\n').unwrap_or(text.len() - at);
                    continue;
                }
                c if c == ';' || is_blank(c) => {}
                _ => {
                    let clause = at..clause_end(text, at, breaks);
                    (at, lines) = (clause.end, lines + 1);
                    if breaks == Breaks::End && lines > self.limits.scenario_length {
                        let span = self.snippet.span_of(clause.start, clause.end);
                        let draft = Draft::limit(
                            span,
                            "this scenario has too many lines",
                            "scenario_length",
                            self.limits.scenario_length,
                        );
                        self.problems
                            .add(draft.help("write what repeats as a `repeat`"));
                        return vec![];
                    }
                    pieces.push(Piece::Clause(
                        self.within_limits(clause.clone()).map(|()| clause),
                    ));
                    continue;
                }
            }
            at += c.len_utf8();
        }
        pieces
    }

    /// Checks the length, nesting and quotes of one clause or expression.
    pub(super) fn within_limits(&mut self, range: Range<usize>) -> Checked<()> {
        let (snippet, limits) = (self.snippet, self.limits);
        let text = &snippet.text[..range.end];
        // Each open bracket remembers the depth outside it. An `if` nests what follows it, and a
        // run of signs nests the value after it. The first sign may be that of a sum, and is free before a bracket.
        let (mut outer, mut depth, mut signs, mut length) = (vec![], 0, 0_usize, 0);
        let (mut at, mut after_else, mut plural) = (range.start, false, None);
        while let Some(c) = text[at..].chars().next() {
            let mut size = c.len_utf8();
            match quoted(text, at, Breaks::EndIfComplete) {
                Some(Ok(whole)) => {
                    size = whole;
                    let is_plural = text[at..at + size]
                        .strip_suffix(SINGLE_QUOTES)
                        .is_some_and(|words| words.ends_with('s'));
                    plural = plural.or(is_plural.then_some(at + size));
                }
                Some(Err(_)) => {
                    let draft =
                        Draft::new(snippet.span_of(at, at + size), "this text is never closed");
                    let help = match plural {
                        Some(_) => {
                            "an apostrophe after a word ends text in single quotes. Put the text in double quotes, which a ruleset writes `\\\"`"
                        }
                        None => "add the closing quote at its end",
                    };
                    let ended = |at: usize| {
                        Draft::new(
                            snippet.span_of(text.floor_char_boundary(at - 1), at),
                            "this apostrophe ends the text too early",
                        )
                    };
                    return self.problems.fail(plural.map_or(draft, ended).help(help));
                }
                // The grammar would take it to open some text, and so see other brackets than are counted here.
                None if SINGLE_QUOTES.contains(&c) => {
                    let draft = Draft::new(
                        snippet.span_of(at, at + size),
                        "this apostrophe stands outside any quotes",
                    );
                    return self.problems.fail(
                        draft.help("put a name that holds one in double quotes, and a space before an opening quote"),
                    );
                }
                None if is_word(c) => {
                    size = text[at..].find(|c| !is_word(c)).unwrap_or(text.len() - at)
                }
                None => {}
            }
            let token = &text[at..at + size];
            let is = |word: &str| token.eq_ignore_ascii_case(word);
            // The grammar goes over a run of spaces many times, so a long one must count.
            length += usize::from(is_blank(c) && text[..at].ends_with(is_blank));
            if !is_blank(c) {
                length += if is_word(c) { token.chars().count() } else { 1 };
                match c {
                    '(' | '[' => {
                        outer.push(depth);
                        depth += std::mem::take(&mut signs).max(1);
                    }
                    ')' | ']' => depth = outer.pop().unwrap_or(depth),
                    ',' => depth = outer.last().map_or(depth, |outside| outside + 1),
                    '-' | '+' | '−' | '–' => signs += 1,
                    _ if is("not") => signs += 1,
                    _ if is("if") => depth += usize::from(!after_else) + std::mem::take(&mut signs),
                    _ => signs = 0,
                }
                after_else = is("else");
            }
            let span = || snippet.span_of(at, at + size);
            if depth + signs > limits.nesting {
                let draft = Draft::limit(
                    span(),
                    "this is nested too deeply",
                    "nesting",
                    limits.nesting,
                );
                return self
                    .problems
                    .fail(draft.help("give parts of it names with `let`"));
            }
            if length > limits.expression_length {
                let draft = Draft::limit(
                    span(),
                    "this is too long",
                    "expression_length",
                    limits.expression_length,
                );
                return self
                    .problems
                    .fail(draft.help("give parts of it names with `let`"));
            }
            at += size;
        }
        Ok(())
    }
}

/// Where the clause that starts at `start` ends, less any space after it.
fn clause_end(text: &str, start: usize, breaks: Breaks) -> usize {
    let (mut at, mut end, mut depth) = (start, start, 0_usize);
    while let Some(c) = text[at..].chars().next() {
        let size = quoted(text, at, breaks).map_or(c.len_utf8(), |(Ok(size) | Err(size))| size);
        match c {
            '{' | '}' | ';' | '#' => break,
            '\n' if breaks == Breaks::End => break,
            '\n' if depth == 0 && !continues(&text[start..end], &text[at..]) => break,
            '\n' => {
                at = text.len() - text[at..].trim_start().len();
                continue;
            }
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += size;
        if !is_blank(c) {
            end = at;
        }
    }
    end
}
