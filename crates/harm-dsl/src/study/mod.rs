//! What an editor can be told of one file, even while that is half typed: where each name is written
//! and what it stands for, how the code is coloured, and the file's headings.
//!
//! | Step | File |
//! |---|---|
//! | Get as much of a model as the text allows | [`recovery`] |
//! | List what the model declares | [`declared`], in words by [`facts`] |
//! | Join each of its mentions to one of those | [`symbols`] |
//! | Go through the file's own code, to colour it and to join the names that have no mention | [`tokens`] |
//!
//! [`completion`] studies a file with a made-up name at the cursor.

mod completion;
mod declared;
mod facts;
mod findings;
mod recovery;
mod ruleset;
mod scenario;
mod symbols;
mod tokens;

use std::path::Path;

pub use completion::{Completion, Completions, completions};
pub use findings::{Heading, Occurrence, Sort, Symbol, Token};

use crate::{
    load::{BUNDLED, LoadOptions, Loading},
    ron::{self, TokenKind},
    source::{Location, Source},
    syntax::Parser,
};

/// What a file is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// That of a `.ron` file.
    Ruleset,
    /// That of a `.harm` file.
    Scenario,
}

impl Language {
    /// Going by its name.
    pub fn of_file(name: &str) -> Self {
        let extension = Path::new(name.trim_end_matches(BUNDLED)).extension();
        match extension {
            Some(extension) if extension.eq_ignore_ascii_case("ron") => Self::Ruleset,
            _ => Self::Scenario,
        }
    }

    /// Whether a text is meant to be in it. Other programs have `.ron` files too.
    pub fn is_that_of(self, source: &Source) -> bool {
        let text = source.text();
        self == Self::Scenario
            || ron::tokens(text).next().is_some_and(|first| {
                first.kind == TokenKind::Word
                    && text[first.start..first.end].eq_ignore_ascii_case("Ruleset")
            })
    }
}

/// Whether code could spell `text` as a name.
pub fn is_a_name(text: &str) -> bool {
    text.trim() == text && Parser::is_name(text)
}

#[derive(Debug, Default)]
pub struct Study {
    /// The file itself, and then each that it uses or extends.
    pub sources: Vec<Source>,
    pub symbols: Vec<Symbol>,
    /// In any of those files. One place may be of several symbols.
    pub occurrences: Vec<Occurrence>,
    /// The file's own code, in order.
    pub tokens: Vec<Token>,
    pub headings: Vec<Heading>,
    /// Where its `use` or `extends` names a ruleset.
    pub base: Option<Location>,
    /// Its `measure` lines.
    pub measures: Vec<Location>,
    /// What could stand in place of the [`CURSOR`](crate::text::CURSOR), if that is in it.
    choices: Vec<String>,
    has_cursor_in_code: bool,
}

impl Study {
    pub fn of(source: &Source, language: Language, options: &LoadOptions<'_>) -> Self {
        let mut loading = Loading::new(options);
        let mut study = Self::default();
        // What was found before anything failed still stands.
        _ = match language {
            _ if !language.is_that_of(source) => Ok(()),
            Language::Ruleset => ruleset::study(source, &mut loading, &mut study),
            Language::Scenario => scenario::study(source, &mut loading, &mut study),
        };
        study.choices.extend(loading.problems.choices().cloned());
        study.sources = loading.sources.iter().cloned().collect();
        study
    }
}
