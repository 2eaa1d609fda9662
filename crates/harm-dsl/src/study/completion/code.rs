//! Completion in code: a scenario's lines, or what stands between a ruleset's quotes.

use std::ops::Range;

use super::{Completion, Probe};
use crate::{
    study::{Language, Sort, Study, Symbol},
    syntax::{Breaks, Lexeme, LexemeKind, lexemes},
    text::{CURSOR, is_word},
};

/// After one of these comes a name that is being made up.
const NAMING_WORDS: [&str; 6] = ["let", "for", "roll", "character", "side", "case"];
/// A clause that starts with one of these needs a block.
const HEADS: [&str; 4] = ["if", "else", "for", "repeat"];

/// The step, the line or the expression that the cursor is in.
struct Clause<'a> {
    probe: &'a Probe<'a>,
    /// All the code that it is part of.
    code: Range<usize>,
    range: Range<usize>,
    /// Its lexemes before the cursor.
    before: Vec<&'a str>,
    has_block: bool,
}

/// `code` is the part of the file that is code, around the cursor.
pub(super) fn completions(
    probe: &Probe<'_>,
    code: Range<usize>,
    breaks: Breaks,
) -> Vec<Completion> {
    let mut all = lexemes(&probe.text[code.clone()], breaks);
    for lexeme in &mut all {
        lexeme.range = code.start + lexeme.range.start..code.start + lexeme.range.end;
    }
    let Some(position) = all
        .iter()
        .position(|lexeme| lexeme.range.contains(&probe.cursor.start))
    else {
        return vec![];
    };
    match all[position].kind {
        LexemeKind::Word => Clause::around(probe, code, &all, position).completions(),
        // It may be an option, or a name between the braces of a note.
        LexemeKind::Quoted => probe
            .followed_by("")
            .chosen(Sort::is_global)
            .into_iter()
            .map(Completion::of)
            .collect(),
        _ => vec![],
    }
}

impl<'a> Clause<'a> {
    fn around(probe: &'a Probe<'a>, code: Range<usize>, lexemes: &[Lexeme], cursor: usize) -> Self {
        let text = |lexeme: &Lexeme| &probe.text[lexeme.range.clone()];
        let first = lexemes[..=cursor]
            .iter()
            .rposition(|lexeme| lexeme.starts_clause)
            .unwrap_or(0);
        let goes_on =
            |lexeme: &&Lexeme| !lexeme.starts_clause && !matches!(text(lexeme), ";" | "{" | "}");
        let last = cursor + lexemes[cursor + 1..].iter().take_while(goes_on).count();
        Self {
            probe,
            code,
            range: lexemes[first].range.start..lexemes[last].range.end,
            before: lexemes[first..cursor].iter().map(text).collect(),
            has_block: lexemes.get(last + 1).is_some_and(|next| text(next) == "{"),
        }
    }

    fn completions(&self) -> Vec<Completion> {
        let previous = self.before.last().copied();
        let mut names = match previous {
            Some(word) if NAMING_WORDS.contains(&word) => vec![],
            Some(".") => {
                let mut names = self.as_it_might_end().chosen(follows_a_dot);
                names.retain(|symbol| follows_a_dot(symbol.sort));
                names
            }
            None | Some(":" | "try" | "refused" | "do") => {
                self.in_any_way(|sort| matches!(sort, Sort::Event | Sort::Procedure))
            }
            Some(_) => self.in_any_way(is_a_value),
        };

        // It might also be given a value: as the start of a step, or as a parameter.
        let is_followed_by_value = self.probe.text[self.probe.cursor.end..].starts_with('=');
        let mut parameters = vec![];
        match previous {
            _ if is_followed_by_value => {}
            None => names.extend(self.probe.followed_by("=0").chosen(is_a_value)),
            Some(word) if word.ends_with(|c| is_word(c) || ")]'\"".contains(c)) => {
                parameters = self.probe.followed_by("=0").chosen(|sort| {
                    matches!(
                        sort,
                        Sort::Parameter | Sort::Field | Sort::Roll | Sort::Choice
                    )
                });
            }
            Some(_) => {}
        }
        let parameters = parameters
            .into_iter()
            .map(|symbol| Completion::wrapping(symbol, "", "="));
        parameters
            .chain(names.into_iter().map(Completion::of))
            .collect()
    }

    /// The study of the clause as it stands, or failing that of it cut off at the cursor.
    fn as_it_might_end(&self) -> Study {
        let study = self.probe.followed_by("");
        if !study.choices.is_empty() {
            return study;
        }
        let mut closers = vec![];
        for lexeme in &self.before {
            match *lexeme {
                "(" => closers.push(")"),
                "[" => closers.push("]"),
                ")" | "]" => drop(closers.pop()),
                _ => {}
            }
        }
        closers.reverse();
        match self.before.first() {
            Some(first) if HEADS.contains(first) && !self.has_block => closers.push(" {}"),
            Some(&"target") if self.probe.language == Language::Scenario => closers.push(" 0 to 1"),
            _ => {}
        }
        self.probe
            .replacing(self.probe.cursor.end..self.range.end, &closers.concat())
    }

    /// Failing that, the choices are all the names that an expression could use here.
    fn in_any_way(&self, is_likely: impl Fn(Sort) -> bool) -> Vec<Symbol> {
        let mut study = self.as_it_might_end();
        if !study.choices.is_empty()
            || !has_cursor_in_code(&study)
            || self.before.first().is_some_and(|first| *first == "use")
        {
            return study.chosen(is_likely);
        }

        let block = if self.has_block { "" } else { " {}" };
        let as_a_step = (self.range.clone(), format!("if {CURSOR}{block}"));
        let as_an_expression = (self.code.clone(), CURSOR.to_string());
        let ways = match self.probe.language {
            Language::Ruleset => vec![as_a_step, as_an_expression],
            Language::Scenario => vec![as_a_step],
        };
        for (range, text) in ways {
            study = self.probe.replacing(range, &text);
            if !study.choices.is_empty() {
                return study.chosen(is_likely);
            }
        }
        // The declaration itself is not finished, and so nothing in it has been resolved.
        study.symbols.retain(|symbol| symbol.sort.is_global());
        study.symbols
    }
}

/// It might be in plain words instead, or be a name that is being declared.
fn has_cursor_in_code(study: &Study) -> bool {
    let declares_it = study.symbols.iter().any(|symbol| symbol.name == CURSOR);
    study.has_cursor_in_code && !declares_it
}

fn follows_a_dot(sort: Sort) -> bool {
    use Sort::{Column, Event, Field, List, Procedure, Result, Stat, Track, Value};
    matches!(
        sort,
        Stat | Track | List | Value | Column | Field | Result | Event | Procedure
    )
}

fn is_a_value(sort: Sort) -> bool {
    !matches!(
        sort,
        Sort::Event
            | Sort::Procedure
            | Sort::Rule
            | Sort::Armour
            | Sort::Roll
            | Sort::Result
            | Sort::Measure
            | Sort::Field
            | Sort::Column
    )
}
