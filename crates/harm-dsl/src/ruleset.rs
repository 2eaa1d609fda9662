//! A checked ruleset.

use std::sync::Arc;

use serde::Serialize;

use crate::{
    Error, LoadOptions, Location, Outline, Problem, Source, Written, check,
    error::{Checked, Reported},
    ir::Program,
    load::{self, Reading},
    ron::{Item, Merged},
    syntax::{Expr, Parser, Snippet, Word},
    text::suggest,
};

/// A harm system, checked and ready to play. Clones share it, and it can cross threads.
#[derive(Clone)]
pub struct Ruleset(Arc<Loaded>);

struct Loaded {
    program: Program,
    tree: Item,
    warnings: Vec<Problem>,
}

/// A rule, window, armour, event, option, result or table row: something that play can reach.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Part {
    /// Which of those it is.
    pub kind: &'static str,
    /// Its name, after that of whatever holds it.
    pub name: String,
    /// Where it is written.
    pub at: Location,
}

impl Ruleset {
    /// The names of the bundled rulesets.
    pub fn bundled_names() -> impl Iterator<Item = &'static str> {
        load::bundled_names()
    }

    /// The text of a bundled ruleset, to show or to [`load`](Self::load) with other settings.
    pub fn bundled_source(name: &str) -> Result<Source, Error> {
        load::bundled(name).ok_or_else(|| {
            Error::plain(
                format!("no bundled ruleset is called `{name}`"),
                Some(suggest(name, load::bundled_names())),
            )
        })
    }

    /// A bundled ruleset, with its own settings.
    pub fn bundled(name: &str) -> Result<Self, Error> {
        Self::load(Self::bundled_source(name)?, &LoadOptions::new())
    }

    /// Reads and checks a ruleset.
    pub fn load(source: Source, options: &LoadOptions<'_>) -> Result<Self, Error> {
        let mut reading = Reading::new(options);
        let checked = reading.checked(source, vec![]);
        Self::finish(reading, checked)
    }

    pub(crate) fn finish(
        reading: Reading<'_>,
        checked: Checked<(Program, Item)>,
    ) -> Result<Self, Error> {
        let warnings = reading.problems.finish(&reading.sources)?;
        let (program, tree) =
            checked.map_err(|_| Error::plain("this text cannot be read", None))?;
        Ok(Self(Arc::new(Loaded {
            program,
            tree,
            warnings,
        })))
    }

    /// The game's name.
    pub fn name(&self) -> &str {
        &self.0.program.name
    }

    /// The name of the [`Source`] that it was loaded from.
    pub fn source_name(&self) -> &str {
        &self.0.program.origin
    }

    /// What works but is unlikely to be meant: names never used, and gaps or overlaps in ranges.
    pub fn warnings(&self) -> &[Problem] {
        &self.0.warnings
    }

    /// Its settings, sheet, values, events and questions, from which a user interface can be built.
    pub fn outline(&self) -> Outline {
        Outline::of(&self.0.program)
    }

    /// Its declarations as they were written, with any house rules laid over their base.
    #[doc(hidden)]
    pub fn written(&self) -> Written {
        Written::of(&self.0.tree)
    }

    /// Its rules as a page of Markdown, in words that a player could follow.
    pub fn rulebook(&self) -> String {
        crate::rulebook::write(&self.0.program, &self.0.tree)
    }

    /// Everything in it that play can reach, in the order written.
    pub fn parts(&self) -> Vec<Part> {
        self.parts_where(|_| true)
    }

    #[doc(hidden)]
    pub fn parts_where(&self, keep: impl Fn(usize) -> bool) -> Vec<Part> {
        let program = self.program();
        let mut parts: Vec<_> = program
            .parts
            .iter()
            .enumerate()
            .filter(|(at, _)| keep(*at))
            .map(|(_, part)| part)
            .collect();
        parts.sort_by_key(|part| part.span);
        parts
            .into_iter()
            .map(|part| Part {
                kind: part.kind,
                name: part.name.clone(),
                at: program.sources.locate(part.span),
            })
            .collect()
    }

    #[doc(hidden)]
    pub fn program(&self) -> &Program {
        &self.0.program
    }
}

impl std::fmt::Debug for Ruleset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Ruleset").field(&self.name()).finish()
    }
}

impl Reading<'_> {
    /// `changes` come from a `use` line. The options' own are laid over them.
    pub(crate) fn checked(
        &mut self,
        source: Source,
        mut changes: Vec<(Word, Expr)>,
    ) -> Checked<(Program, Item)> {
        let limits = &self.options.limits;
        for (name, value) in &self.options.settings {
            let text = format!("{name}={value}");
            let snippet = Snippet::plain(&text, self.add(Source::new("changed setting", &text))?);
            changes.push(
                Parser {
                    snippet: &snippet,
                    limits,
                    problems: &mut self.problems,
                }
                .setting_change()?,
            );
        }
        let known = self.problems.len();
        let origin = source.name().into();
        let Merged { tree, extras } = self.tree(source)?;
        // A house rule that did not merge leaves a tree that is neither file's.
        if self.problems.len() > known && tree.field("extends").is_some() {
            return Err(Reported);
        }
        let program = check::ruleset(
            &tree,
            &extras,
            &changes,
            &self.sources,
            limits,
            &mut self.problems,
        );
        if self.problems.errors_since(known) {
            Err(Reported)
        } else {
            Ok((Program { origin, ..program }, tree))
        }
    }
}
