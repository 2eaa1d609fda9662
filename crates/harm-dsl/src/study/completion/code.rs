//! Completion in code: a scenario's lines, or what stands between a ruleset's quotes.

use std::ops::Range;

use super::{Completion, Probe};
use crate::{
    study::{Language, Sort, Study, Symbol, facts},
    syntax::{Breaks, Lexeme, LexemeKind, lexemes},
    text::{CURSOR, is_word},
};

/// After one of these comes a name that is being made up.
const NAMING_WORDS: [&str; 6] = ["let", "for", "roll", "character", "side", "case"];
/// A clause that starts with one of these needs a block.
const HEADS: [&str; 4] = ["if", "else", "for", "repeat"];
/// Each of these words has a place only in a clause that starts with the other.
const WORDS_OF_ONE_CLAUSE: [(&str, &str); 4] = [
    ("until", "repeat"),
    ("by", "for"),
    ("given", "measure"),
    ("each round", "measure"),
];
/// These start a line only outside every block but a `case`.
const TOP_LEVEL_WORDS: [&str; 9] = [
    "use",
    "character",
    "characters",
    "side",
    "gm",
    "leave",
    "measure",
    "target",
    "snapshot",
];

/// The step, the line or the expression that the cursor is in.
struct Clause<'a> {
    probe: &'a Probe<'a>,
    /// All the code that it is part of.
    code: Range<usize>,
    range: Range<usize>,
    /// Its lexemes before the cursor.
    before: Vec<&'a str>,
    has_block: bool,
    /// The first word of the clause whose block it is in.
    enclosing: Option<&'a str>,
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

        let mut open_blocks = vec![];
        let mut head = "";
        for lexeme in &lexemes[..first] {
            match text(lexeme) {
                "{" => open_blocks.push(head),
                "}" => drop(open_blocks.pop()),
                word if lexeme.starts_clause => head = word,
                _ => {}
            }
        }
        Self {
            probe,
            code,
            range: lexemes[first].range.start..lexemes[last].range.end,
            before: lexemes[first..cursor].iter().map(text).collect(),
            has_block: lexemes.get(last + 1).is_some_and(|next| text(next) == "{"),
            enclosing: open_blocks.pop(),
        }
    }

    fn completions(&self) -> Vec<Completion> {
        let parameters = self.parameters();
        let mut names = self.names(!parameters.is_empty());
        names.retain(|symbol| symbol.sort != Sort::Keyword || self.has_a_place_for(&symbol.name));
        let parameters = parameters
            .into_iter()
            .map(|symbol| Completion::wrapping(symbol, "", "="));
        parameters
            .chain(names.into_iter().map(Completion::of))
            .collect()
    }

    fn starts_with(&self, words: &[&str]) -> bool {
        self.before
            .first()
            .is_some_and(|first| words.contains(first))
    }

    fn is_given_a_value(&self) -> bool {
        self.probe.text[self.probe.cursor.end..].starts_with('=')
    }

    /// The names that could be followed by `=` and a value.
    fn parameters(&self) -> Vec<Symbol> {
        let follows_a_value = self
            .before
            .last()
            .is_some_and(|last| last.ends_with(|c| is_word(c) || ")]'\"".contains(c)));
        if !follows_a_value || self.is_given_a_value() || self.starts_with(&["reset", "begin"]) {
            return vec![];
        }
        self.probe.followed_by("=0").chosen(|sort| {
            matches!(
                sort,
                Sort::Parameter | Sort::Field | Sort::Roll | Sort::Choice
            )
        })
    }

    fn names(&self, is_among_parameters: bool) -> Vec<Symbol> {
        let is_an_action = |sort| matches!(sort, Sort::Event | Sort::Procedure);
        let keywords = |words: &[&str]| {
            words
                .iter()
                .map(|word| facts::bare(word, Sort::Keyword, None))
                .collect()
        };
        let is_a_scenario = self.probe.language == Language::Scenario;
        match self.before[..] {
            [] if is_a_scenario && matches!(self.enclosing, Some("side" | "gm")) => {
                keywords(&["character", "characters"])
            }
            ["gm"] if is_a_scenario => keywords(&["side"]),
            [.., "for", _] if !self.starts_with(&["restart"]) => keywords(&["in"]),
            [.., last] if NAMING_WORDS.contains(&last) && !self.is_given_a_value() => vec![],
            [.., "."] => {
                let mut names = self.as_it_might_end().chosen(follows_a_dot);
                names.extend(self.probe.followed_by("=0").chosen(follows_a_dot));
                names.retain(|symbol| follows_a_dot(symbol.sort));
                names
            }
            // A step may start with a name that it changes.
            [] => [
                self.in_any_way(is_an_action),
                self.probe.followed_by("=0").chosen(is_a_value),
            ]
            .concat(),
            [.., ":" | "try" | "refused" | "do"] => self.in_any_way(is_an_action),
            _ if is_among_parameters || self.starts_with(&["use", "target"]) => {
                self.as_it_might_end().chosen(is_a_value)
            }
            _ => self.in_any_way(is_a_value),
        }
    }

    fn has_a_place_for(&self, keyword: &str) -> bool {
        if let Some((_, head)) = WORDS_OF_ONE_CLAUSE
            .iter()
            .find(|(word, _)| *word == keyword)
        {
            return self.starts_with(&[head]);
        }
        let is_in_side = matches!(self.enclosing, Some("side" | "gm"));
        let starts_a_top_line = matches!(self.before[..], [] | ["gm"])
            && (is_in_side || matches!(self.enclosing, None | Some("case")));
        starts_a_top_line || !TOP_LEVEL_WORDS.contains(&keyword)
    }

    /// The study of the clause as it stands, or failing that of it cut off at the cursor.
    fn as_it_might_end(&self) -> Study {
        let study = self.probe.followed_by("");
        if !study.choices.is_empty() {
            return study;
        }
        let mut ending = vec![];
        for lexeme in &self.before {
            match *lexeme {
                "(" => ending.push(")"),
                "[" => ending.push("]"),
                ")" | "]" => drop(ending.pop()),
                _ => {}
            }
        }
        ending.reverse();
        if self.starts_with(&HEADS) && !self.has_block {
            ending.push(" {}");
        } else if self.before == ["target"] {
            ending.push(" 0 to 1");
        } else if self.starts_with(&["character", "characters", "set"]) && ending == ["]"] {
            ending.push("=0");
        }
        self.probe
            .replacing(self.probe.cursor.end..self.range.end, &ending.concat())
    }

    /// Failing that, the choices are all the names that an expression could use here.
    fn in_any_way(&self, is_likely: impl Fn(Sort) -> bool) -> Vec<Symbol> {
        let mut study = self.as_it_might_end();
        if !study.choices.is_empty() || !has_cursor_in_code(&study) {
            return study.chosen(is_likely);
        }

        let block = if self.has_block { "" } else { " {}" };
        study = self
            .probe
            .replacing(self.range.clone(), &format!("if {CURSOR}{block}"));
        if study.choices.is_empty() && self.probe.language == Language::Ruleset {
            study = self.probe.replacing(self.code.clone(), CURSOR);
        }
        if !study.choices.is_empty() {
            return study.chosen(is_likely);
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
    use Sort::{Armour, Column, Event, Field, Measure, Procedure, Result, Roll, Rule};
    !matches!(
        sort,
        Event | Procedure | Rule | Armour | Roll | Result | Measure | Field | Column
    )
}
