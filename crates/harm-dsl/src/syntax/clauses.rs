//! Cuts text into clauses and braces.
//!
//! A clause is one statement, or the head of a block. Cutting comes before parsing, so that one bad
//! line can be reported without losing the others, and each can be held to the limits by itself.

use std::ops::Range;

use super::{Parser, quotes::quoted_at};
use crate::{
    error::{Checked, Draft},
    source::Span,
    text::{is_blank, is_word},
};

/// Every spelling that the grammar has for an operator between two values, by its first or last character.
const OPERATORS: [char; 14] = [
    '+', '-', '−', '–', '*', '×', '/', '÷', '=', '<', '>', '≤', '≥', '≠',
];

/// The words that have more of the same clause on both sides.
const JOINING_WORDS: [&str; 5] = ["and", "or", "then", "else", "where"];

pub(super) enum Piece {
    /// A clause, unless it is past a limit or has a quote left open.
    Clause(Checked<Range<usize>>),
    /// A `{` at this byte.
    Open(usize),
    /// A `}` at this byte.
    Close(usize),
}

/// What a line break does.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Breaks {
    /// It always ends a clause, as in a scenario.
    End,
    /// It ends a clause that is complete, as in a rule's steps.
    EndIfComplete,
}

/// A clause, cut after its first word.
pub(super) struct Clause {
    pub all: Range<usize>,
    /// The first word, in lower case. It is empty if the clause starts with anything else.
    pub keyword: String,
    /// What follows that word and any spaces.
    pub rest: Range<usize>,
    pub span: Span,
}

impl Parser<'_> {
    /// The snippet's clauses and braces, less its comments.
    pub(super) fn pieces(&mut self, breaks: Breaks) -> Vec<Piece> {
        let text = self.snippet.text.as_str();
        let mut pieces = vec![];
        let mut clauses = 0;
        let mut at = 0;
        while !self.problems.is_full()
            && let Some(c) = text[at..].chars().next()
        {
            let mut end = at + c.len_utf8();
            match c {
                '{' => pieces.push(Piece::Open(at)),
                '}' => pieces.push(Piece::Close(at)),
                '#' => {
                    end = text[at..]
                        .find('\n')
                        .map_or(text.len(), |length| at + length)
                }
                _ if c == ';' || is_blank(c) => {}
                _ => {
                    end = clause_end(text, at, breaks);
                    clauses += 1;
                    if breaks == Breaks::End && clauses > self.limits.scenario_length {
                        self.report_too_many_lines(self.snippet.span_of(at, end));
                        return vec![];
                    }
                    let checked = self.check_size(&(at..end));
                    pieces.push(Piece::Clause(checked.and(Ok(at..end))));
                }
            }
            at = end;
        }
        pieces
    }

    fn report_too_many_lines(&mut self, span: Span) {
        let what = "this scenario has too many lines";
        let draft = Draft::limit(span, what, "scenario_length", self.limits.scenario_length)
            .help("write what repeats as a `repeat`");
        self.problems.add(draft);
    }

    pub(super) fn clause(&self, all: &Range<usize>) -> Clause {
        let text = self.text(all);
        let keyword = first_word(text);
        let rest = text[keyword.len()..].trim_start_matches(is_blank);
        Clause {
            all: all.clone(),
            keyword: keyword.to_lowercase(),
            rest: all.end - rest.len()..all.end,
            span: self.snippet.span_of(all.start, all.end),
        }
    }
}

/// The first clause of one line of a scenario, and how many more blocks the line opens than it closes.
pub(crate) fn skim(line: &str) -> (Range<usize>, isize) {
    let mut first_clause = None;
    let mut opened = 0;
    let mut at = 0;
    while let Some(c) = line[at..].chars().next() {
        let mut end = at + c.len_utf8();
        match c {
            '#' => break,
            '{' => opened += 1,
            '}' => opened -= 1,
            _ if c == ';' || is_blank(c) => {}
            _ => {
                end = clause_end(line, at, Breaks::End);
                first_clause.get_or_insert(at..end);
            }
        }
        at = end;
    }
    (first_clause.unwrap_or(0..0), opened)
}

/// Where the clause that starts at `start` ends, less any space after it.
fn clause_end(text: &str, start: usize, breaks: Breaks) -> usize {
    let mut at = start;
    let mut end = start;
    let mut open_brackets = 0_usize;
    while let Some(c) = text[at..].chars().next() {
        match c {
            '{' | '}' | ';' | '#' => break,
            '\n' if breaks == Breaks::End => break,
            '\n' => {
                let next_line = text[at..].trim_start();
                if open_brackets == 0 && !continues(&text[start..end], next_line) {
                    break;
                }
                at = text.len() - next_line.len();
                continue;
            }
            '(' | '[' => open_brackets += 1,
            ')' | ']' => open_brackets = open_brackets.saturating_sub(1),
            _ => {}
        }
        at += quoted_at(text, at, breaks).map_or(c.len_utf8(), |quoted| quoted.length);
        if !is_blank(c) {
            end = at;
        }
    }
    end
}

/// Whether a clause goes on over a line break: it does if the text before the break cannot end a
/// clause, or the text after it cannot start one.
fn continues(before: &str, after: &str) -> bool {
    let last = last_word(before).to_lowercase();
    let cannot_end = before.ends_with(OPERATORS)
        || before.ends_with(',')
        || last == "not"
        || JOINING_WORDS.contains(&last.as_str());

    let next = first_word(after).to_lowercase();
    let cannot_start = after.starts_with(OPERATORS)
        || after.starts_with("!=")
        || JOINING_WORDS.contains(&next.as_str());

    cannot_end || cannot_start
}

fn first_word(text: &str) -> &str {
    text.split(|c| !is_word(c)).next().unwrap_or_default()
}

fn last_word(text: &str) -> &str {
    text.rsplit(|c| !is_word(c)).next().unwrap_or_default()
}
