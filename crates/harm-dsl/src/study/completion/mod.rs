//! What may be typed at a cursor.
//!
//! Every error about an unknown name already works out which names would have done, for its "did you
//! mean". So the word at the cursor is replaced by one that nothing has, the [`CURSOR`], and the file is
//! studied. Whichever stage trips on that word then lists the choices, and a new construct needs no code here.
//!
//! The text around a cursor is seldom finished. So [`code`] and [`structure`] each have a few ways of
//! finishing it, to try in turn.

mod code;
mod structure;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::{Language, Sort, Study, Symbol, facts};
use crate::{
    builtins::BUILT_INS,
    load::LoadOptions,
    source::{Location, Position, Source, Sources},
    syntax::Breaks,
    text::{CURSOR, fold, is_word},
};

/// What may be typed at one place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Completions {
    /// The word that is there, which any of them would replace. It may be empty.
    pub at: Location,
    /// The likeliest first. They are not narrowed down by what has been typed.
    pub items: Vec<Completion>,
}

/// One thing that may be typed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Completion {
    /// What it is.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// Its name, with whatever must go with it here, as in `max: ` or `amount=`.
    pub text: String,
}

pub fn completions(
    source: &Source,
    language: Language,
    options: &LoadOptions<'_>,
    cursor: Position,
) -> Completions {
    let text = source.text();
    let word = word_around(text, source.offset(cursor));
    let probe = Probe {
        name: source.name(),
        text: &format!("{}{CURSOR}{}", &text[..word.start], &text[word.end..]),
        cursor: word.start..word.start + CURSOR.len(),
        language,
        options,
    };
    let mut items = match language {
        _ if text[word.clone()].starts_with(|c: char| c.is_ascii_digit()) => vec![],
        Language::Ruleset => structure::completions(&probe),
        Language::Scenario => code::completions(&probe, 0..probe.text.len(), Breaks::End),
    };
    items.sort_by_key(|item| rank(item.symbol.sort));
    let mut seen = FxHashSet::default();
    items.retain(|item| item.symbol.name != CURSOR && seen.insert(item.text.clone()));

    let mut sources = Sources::default();
    let whole = sources.add(source.clone());
    let at = sources.locate(whole.part(word.start, word.end));
    Completions { at, items }
}

fn word_around(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].trim_end_matches(is_word).len();
    let end = text.len() - text[offset..].trim_start_matches(is_word).len();
    start..end
}

/// What is nearest to hand comes first, and the language's own words last.
fn rank(sort: Sort) -> u8 {
    match sort {
        Sort::Parameter | Sort::Local | Sort::Variable | Sort::Field | Sort::Kind => 0,
        Sort::Option => 2,
        Sort::Keyword => 3,
        Sort::Roll | Sort::Choice => 4,
        Sort::BuiltIn => 5,
        _ => 1,
    }
}

/// A file with the [`CURSOR`] in it.
struct Probe<'a> {
    name: &'a str,
    text: &'a str,
    /// Where that is.
    cursor: Range<usize>,
    language: Language,
    options: &'a LoadOptions<'a>,
}

impl Probe<'_> {
    /// Studies the file with `text` in place of `range`.
    fn replacing(&self, range: Range<usize>, text: &str) -> Study {
        let mut whole = self.text.to_string();
        whole.replace_range(range, text);
        Study::of(&Source::new(self.name, whole), self.language, self.options)
    }

    /// Studies the file with `text` straight after the cursor.
    fn followed_by(&self, text: &str) -> Study {
        self.replacing(self.cursor.end..self.cursor.end, text)
    }
}

impl Study {
    /// Its choices, each as a symbol of that name: one whose sort `is_likely`, if there is any.
    fn chosen(&self, is_likely: impl Fn(Sort) -> bool) -> Vec<Symbol> {
        let mut by_name: FxHashMap<String, Vec<&Symbol>> = FxHashMap::default();
        for symbol in &self.symbols {
            by_name.entry(fold(&symbol.name)).or_default().push(symbol);
        }
        let symbol_of = |choice: &String| {
            let named = by_name.get(&fold(choice)).map_or(&[][..], Vec::as_slice);
            let likely: Vec<&Symbol> = named
                .iter()
                .copied()
                .filter(|symbol| is_likely(symbol.sort))
                .collect();
            match if likely.is_empty() { named } else { &likely } {
                [] => BUILT_INS
                    .iter()
                    .find(|built_in| built_in.usage == choice)
                    .map_or_else(
                        || facts::bare(choice, Sort::Keyword, None),
                        facts::of_built_in,
                    ),
                [first, others @ ..]
                    if first.sort.is_global() || others.iter().all(|other| other == first) =>
                {
                    Symbol::clone(first)
                }
                // Several events may each have an `amount`, and nothing here says whose this is.
                [first, ..] => facts::bare(&first.name, first.sort, None),
            }
        };
        self.choices.iter().map(symbol_of).collect()
    }
}

impl Completion {
    fn of(symbol: Symbol) -> Self {
        Self::wrapping(symbol, "", "")
    }

    fn wrapping(symbol: Symbol, before: &str, after: &str) -> Self {
        let text = format!("{before}{}{after}", symbol.name);
        Self { symbol, text }
    }
}
