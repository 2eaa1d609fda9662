//! Finding a ruleset's text, and the texts that it extends.

use crate::{
    error::{Checked, Draft, Problems},
    limits::Limits,
    ron::{self, Item, Merged, Shape},
    source::{Source, Sources, Span},
    text::{fold, sentence, suggest},
};

/// Fetches the rulesets that `use "path.ron"` and `extends: "path.ron"` name.
///
/// A closure `|path, from| …` is a loader.
pub trait Loader {
    /// The ruleset at `path`, as written in the source called `from`, or why it cannot be had.
    /// One file should always come back under one name, so that a cycle is seen as such.
    fn load(&self, path: &str, from: &str) -> Result<Source, String>;
}

impl<F: Fn(&str, &str) -> Result<Source, String>> Loader for F {
    fn load(&self, path: &str, from: &str) -> Result<Source, String> {
        self(path, from)
    }
}

/// How to load a ruleset or a scenario. By default only bundled rulesets can be reached.
#[derive(Clone, Default)]
pub struct LoadOptions<'a> {
    pub(crate) loader: Option<&'a dyn Loader>,
    pub(crate) settings: Vec<(String, String)>,
    pub(crate) stats: Vec<(String, String)>,
    pub(crate) rules: Option<Source>,
    pub(crate) limits: Limits,
}

impl<'a> LoadOptions<'a> {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Fetches paths with `loader`.
    pub fn loader(mut self, loader: &'a dyn Loader) -> Self {
        self.loader = Some(loader);
        self
    }

    /// Changes a setting, over any `use` line. `value` is spelt as in a scenario: `3`, `true`, `2h`.
    pub fn set(mut self, setting: impl Into<String>, value: impl ToString) -> Self {
        self.settings.push((setting.into(), value.to_string()));
        self
    }

    /// Changes a stat or a starting value on a scenario's `character` lines: on all of them, or on
    /// one if `stat` is written `name.stat`.
    pub fn set_stat(mut self, stat: impl Into<String>, value: impl ToString) -> Self {
        self.stats.push((stat.into(), value.to_string()));
        self
    }

    /// Plays a scenario under this ruleset, in place of the one that it names.
    pub fn rules(mut self, ruleset: Source) -> Self {
        self.rules = Some(ruleset);
        self
    }

    /// Uses these limits, in loading and in play.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }
}

pub(crate) fn bundled(name: &str) -> Option<Source> {
    let (name, text) = harm_rulesets::ALL
        .iter()
        .find(|(known, _)| *known == fold(name))?;
    Some(Source::new(format!("{name}.ron (bundled)"), text))
}

pub(crate) fn bundled_names() -> impl Iterator<Item = &'static str> {
    harm_rulesets::ALL.iter().map(|(name, _)| *name)
}

/// The texts read so far, and what was wrong with them.
pub(crate) struct Reading<'a> {
    pub options: &'a LoadOptions<'a>,
    pub sources: Sources,
    pub problems: Problems,
}

impl<'a> Reading<'a> {
    pub fn new(options: &'a LoadOptions<'a>) -> Self {
        Self {
            options,
            sources: Sources::default(),
            problems: Problems::default(),
        }
    }

    pub fn add(&mut self, source: Source) -> Checked<Span> {
        let (size, most) = (
            source.text().len(),
            self.options.limits.file_size.min(u32::MAX as usize),
        );
        let span = self.sources.add(source);
        if size > most {
            let what = format!("this file is {size} bytes long");
            return self
                .problems
                .fail(Draft::limit(span.part(0, 0), &what, "file_size", most));
        }
        if self.sources.text(span).starts_with("{\\rtf") {
            let help =
                "save it again as plain text. In TextEdit, choose Format, then Make Plain Text";
            return self
                .problems
                .fail(Draft::new(span.part(0, 5), "this file is saved as rich text").help(help));
        }
        Ok(span)
    }

    /// The ruleset that `name`, written at `span`, refers to.
    pub fn find(&mut self, name: &str, span: Span) -> Checked<Source> {
        if !name.contains(['.', '/', '\\']) {
            let Some(source) = bundled(name) else {
                let help = format!(
                    "{} A file of your own is named by its path, in quotes: \"{name}.ron\"",
                    sentence(suggest(name, bundled_names()))
                );
                return self.problems.fail(
                    Draft::new(span, format!("no bundled ruleset is called `{name}`")).help(help),
                );
            };
            return Ok(source);
        }
        let Some(loader) = self.options.loader else {
            let draft = Draft::new(span, format!("`{name}` cannot be opened here"));
            return self.problems.fail(draft.help(
                "only bundled rulesets can be reached, because this program gave no loader",
            ));
        };
        loader
            .load(name, self.sources.of(span).name())
            .map_err(|why| {
                let help = match name.contains(char::is_control) {
                    true => "in a path, write `/` in place of `\\`: it works everywhere",
                    false => "a path starts from the folder of the file that it is written in",
                };
                self.problems
                    .add(Draft::new(span, format!("cannot read `{name}`: {why}")).help(help))
            })
    }

    /// Reads a ruleset and all that it extends into one tree.
    pub fn tree(&mut self, source: Source) -> Checked<Merged> {
        let mut chain: Vec<Item> = vec![];
        let mut names: Vec<String> = vec![];
        let (mut next, mut size) = (Some(source), 0);
        while let Some(source) = next.take() {
            names.push(source.name().into());
            let span = self.add(source.clone())?;
            size += source.text().len();
            if size > self.options.limits.ruleset_size {
                let what = format!("this ruleset is {size} bytes long");
                return self.problems.fail(Draft::limit(
                    span.part(0, 0),
                    &what,
                    "ruleset_size",
                    self.options.limits.ruleset_size,
                ));
            }
            let item = ron::read(
                source.text(),
                span,
                &self.options.limits,
                &mut self.problems,
            )?;
            self.check_format(&item)?;
            if let Some(base) = item.field("extends") {
                next = Some(self.base(base, &names)?);
            }
            chain.push(item);
        }
        ron::extend(chain, &mut self.problems)
    }

    fn base(&mut self, base: &Item, chain: &[String]) -> Checked<Source> {
        let Some(name) = base.word() else {
            let help = "write a bundled ruleset's name or a path, in quotes";
            return self
                .problems
                .fail(Draft::new(base.span, "`extends` names one ruleset").help(help));
        };
        let source = self.find(name, base.span)?;
        if chain.iter().any(|seen| seen == source.name()) {
            let circle = format!("{} → {}", chain.join(" → "), source.name());
            let draft = Draft::new(
                base.span,
                format!("these rulesets extend each other in a cycle: {circle}"),
            );
            return self.problems.fail(
                draft.help("one of them must stand on its own, or extend a bundled ruleset"),
            );
        }
        let most = self.options.limits.extends_depth;
        if chain.len() >= most {
            return self.problems.fail(Draft::limit(
                base.span,
                "this chain of `extends` is too long",
                "extends_depth",
                most,
            ));
        }
        Ok(source)
    }

    fn check_format(&mut self, item: &Item) -> Checked<()> {
        let draft = match (&item.shape, item.field("format")) {
            (Shape::Record(..), Some(format)) if item.is("Ruleset") => match format.shape {
                Shape::Number(1) => return Ok(()),
                Shape::Number(newer @ 2..) => Draft::new(
                    format.span,
                    format!("this ruleset is in format {newer}, and this harm reads format 1"),
                )
                .help("use a newer release of harm"),
                _ => Draft::new(format.span, "this is not a format's number")
                    .help("write `format: 1`"),
            },
            _ if item.is("Ruleset") => Draft::new(
                item.head(),
                "this ruleset does not say which format it is in",
            )
            .help("add `format: 1,` as its first line"),
            _ => Draft::new(item.head(), "this is not a ruleset").help(ron::FORM),
        };
        self.problems.fail(draft)
    }
}
