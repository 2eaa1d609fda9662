//! One file as an editor has it, and the answers that need nothing but its study.

use std::cell::OnceCell;

use harm_dsl::{
    Limits, LoadOptions, Loader, Location, Position, Source,
    internals::{Occurrence, Study, completions},
};

use crate::{Completions, Heading, Language, Token};

/// A ruleset or a scenario as it stands at one moment. Make a new one after each edit.
pub struct Document<'a> {
    pub(crate) source: Source,
    pub(crate) language: Language,
    pub(crate) loader: &'a dyn Loader,
    pub(crate) limits: Limits,
    study: OnceCell<Study>,
}

impl<'a> Document<'a> {
    /// It is a ruleset if its name ends in `.ron`, and otherwise a scenario. `loader` fetches what
    /// it uses or extends, and should give a file's unsaved text where there is one.
    pub fn new(source: Source, loader: &'a dyn Loader) -> Self {
        Self {
            language: Language::of_file(source.name()),
            source,
            loader,
            limits: Limits::default(),
            study: OnceCell::new(),
        }
    }

    /// Takes it to be in this language, whatever its name.
    pub fn language(self, language: Language) -> Self {
        Self {
            language,
            study: OnceCell::new(),
            ..self
        }
    }

    /// Uses these limits.
    pub fn limits(self, limits: Limits) -> Self {
        Self {
            limits,
            study: OnceCell::new(),
            ..self
        }
    }

    /// What may be typed at a cursor.
    pub fn completions(&self, cursor: Position) -> Completions {
        completions(&self.source, self.language, &self.options(), cursor)
    }

    /// Where the name at a cursor is declared. An option may be listed in several places, and a
    /// name that the language gives is declared in none.
    pub fn definitions(&self, cursor: Position) -> Vec<Location> {
        let study = self.study();
        if study
            .base
            .as_ref()
            .is_some_and(|base| touches(base, cursor))
        {
            return Vec::from_iter(study.sources.get(1).map(Source::start));
        }

        let symbols: Vec<usize> = self.occurrences_at(cursor).map(|own| own.symbol).collect();
        let declares_one = |own: &&Occurrence| own.is_declaration && symbols.contains(&own.symbol);
        let mut places: Vec<Location> = study
            .occurrences
            .iter()
            .filter(declares_one)
            .map(|own| own.at.clone())
            .collect();
        places.sort();
        places.dedup();
        places
    }

    /// Where its `use` or `extends` names a ruleset.
    pub fn base(&self) -> Option<&Location> {
        self.study().base.as_ref()
    }

    /// A ruleset's sections with their declarations, or a scenario's characters, `let`s, measures and cases.
    pub fn outline(&self) -> &[Heading] {
        &self.study().headings
    }

    /// Its code, in stretches of one colour. A ruleset's plain words, field names and brackets have none.
    pub fn tokens(&self) -> &[Token] {
        &self.study().tokens
    }

    pub(crate) fn options(&self) -> LoadOptions<'a> {
        LoadOptions::new()
            .loader(self.loader)
            .limits(self.limits.clone())
    }

    pub(crate) fn study(&self) -> &Study {
        self.study
            .get_or_init(|| Study::of(&self.source, self.language, &self.options()))
    }

    /// Another file, or this one with another text, that is read in the same way.
    pub(crate) fn sibling<'b>(&self, source: Source, loader: &'b dyn Loader) -> Document<'b> {
        let is_this_one = source.name() == self.source.name();
        let sibling = Document::new(source, loader).limits(self.limits.clone());
        if is_this_one {
            sibling.language(self.language)
        } else {
            sibling
        }
    }

    pub(crate) fn occurrences_at(&self, cursor: Position) -> impl Iterator<Item = &Occurrence> {
        let is_there =
            move |own: &&Occurrence| touches(&own.at, cursor) && own.at.file == self.source.name();
        self.study().occurrences.iter().filter(is_there)
    }

    /// What is written at a place in this file.
    pub(crate) fn text_at(&self, at: &Location) -> &str {
        &self.source.text()[self.source.offset(at.start())..self.source.offset(at.end())]
    }
}

/// A cursor just after a word is still on it.
pub(crate) fn touches(at: &Location, cursor: Position) -> bool {
    (at.start()..=at.end()).contains(&cursor)
}
