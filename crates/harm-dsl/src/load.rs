//! Finding a ruleset's text, and the texts that it extends.

use crate::{
    error::{Checked, Draft, Problems, Reported},
    limits::Limits,
    ron::{self, Item, Merged, Shape},
    source::{Source, Sources, Span},
    text::{advise, fold},
};

/// The only value of `format` that this release reads.
const FORMAT: i64 = 1;

/// How a file starts if a word processor has saved it as rich text.
const RICH_TEXT_MARK: &str = "{\\rtf";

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
    pub(crate) case: Option<String>,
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

    /// Picks one of a scenario's `case` blocks, by its name.
    pub fn case(mut self, name: impl Into<String>) -> Self {
        self.case = Some(name.into());
        self
    }

    /// Uses these limits, in loading and in play.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }
}

/// The name of a bundled ruleset's source ends so.
pub(crate) const BUNDLED: &str = " (bundled)";

/// The bundled ruleset with this name, in any case.
pub(crate) fn bundled(name: &str) -> Option<Source> {
    let wanted = fold(name);
    let (name, text) = harm_rulesets::ALL
        .iter()
        .find(|(known, _)| *known == wanted)?;
    Some(Source::new(format!("{name}.ron{BUNDLED}"), text))
}

/// The name of the empty ruleset under which a scenario is played if it names none.
pub(crate) const NO_RULESET: &str = "no ruleset";

pub(crate) fn no_ruleset() -> Source {
    Source::new(NO_RULESET, r#"Ruleset(format: 1, name: "Dice")"#)
}

pub(crate) fn bundled_names() -> impl Iterator<Item = &'static str> {
    harm_rulesets::ALL.iter().map(|(name, _)| *name)
}

/// The texts read so far, and what was wrong with them.
pub(crate) struct Loading<'a> {
    pub options: &'a LoadOptions<'a>,
    pub sources: Sources,
    pub problems: Problems,
}

impl<'a> Loading<'a> {
    pub fn new(options: &'a LoadOptions<'a>) -> Self {
        Self {
            options,
            sources: Sources::default(),
            problems: Problems::default(),
        }
    }

    /// Takes in a source, unless it is too long or is not plain text. Gives the span of all of it.
    pub fn add(&mut self, source: Source) -> Checked<Span> {
        let size = source.text().len();
        let span = self.sources.add(source);
        // A span's offsets have 32 bits.
        let most = self.options.limits.file_size.min(u32::MAX as usize);
        if size > most {
            let what = format!("this file is {size} bytes long");
            let draft = Draft::limit(span.part(0, 0), &what, "file_size", most);
            return self.problems.fail(draft);
        }
        if self.sources.text(span).starts_with(RICH_TEXT_MARK) {
            let mark = span.part(0, RICH_TEXT_MARK.len());
            let help =
                "save it again as plain text. In TextEdit, choose Format, then Make Plain Text";
            let draft = Draft::new(mark, "this file is saved as rich text");
            return self.problems.fail(draft.help(help));
        }
        Ok(span)
    }

    /// The ruleset that `name`, written at `span`, refers to.
    pub fn find(&mut self, name: &str, span: Span) -> Checked<Source> {
        let is_path = name.contains(['.', '/', '\\']);
        if is_path {
            self.find_file(name, span)
        } else {
            self.find_bundled(name, span)
        }
    }

    fn find_bundled(&mut self, name: &str, span: Span) -> Checked<Source> {
        if let Some(source) = bundled(name) {
            return Ok(source);
        }
        let own = format!("A file of your own is named by its path, in quotes: \"{name}.ron\"");
        let help = advise(name, bundled_names()).and(&own);
        let draft = Draft::new(span, format!("no bundled ruleset is called `{name}`"));
        self.problems.fail(draft.help(help))
    }

    fn find_file(&mut self, path: &str, span: Span) -> Checked<Source> {
        let Some(loader) = self.options.loader else {
            let draft = Draft::new(span, format!("`{path}` cannot be opened here"))
                .help("only bundled rulesets can be reached, because this program gave no loader");
            return self.problems.fail(draft);
        };
        let why = match loader.load(path, self.sources.of(span).name()) {
            Ok(source) => return Ok(source),
            Err(why) => why,
        };
        // In a Windows path such as "rules\new.ron", the `\n` has been read as an escape.
        let help = if path.contains(char::is_control) {
            "in a path, write `/` in place of `\\`: it works everywhere"
        } else {
            "a path starts from the folder of the file that it is written in"
        };
        let draft = Draft::new(span, format!("cannot read `{path}`: {why}"));
        self.problems.fail(draft.help(help))
    }

    /// Reads a ruleset and all that it extends into one tree.
    pub fn tree(&mut self, source: Source) -> Checked<Merged> {
        let known_problems = self.problems.len();
        let mut chain: Vec<Item> = vec![];
        let mut names: Vec<String> = vec![];
        let mut total_size = 0;
        let mut next = Some(source);
        while let Some(source) = next.take() {
            names.push(source.name().into());
            total_size += source.text().len();
            let span = self.add(source)?;
            self.check_total_size(total_size, span)?;
            let text = self.sources.text(span);
            let item = ron::read(text, span, &self.options.limits, &mut self.problems)?;
            check_format(&item).map_err(|draft| self.problems.add(draft))?;
            if let Some(extends) = item.field("extends") {
                next = Some(self.base(extends, &names)?);
            }
            chain.push(item);
        }

        // A house rule that did not merge leaves a tree that is neither file's.
        let has_base = chain.len() > 1;
        let merged = ron::extend(chain, &mut self.problems)?;
        if has_base && self.problems.len() > known_problems {
            return Err(Reported);
        }
        Ok(merged)
    }

    /// `size` is that of a chain of rulesets, the latest of which `span` covers.
    pub fn check_total_size(&mut self, size: usize, span: Span) -> Checked<()> {
        let most = self.options.limits.ruleset_size;
        if size <= most {
            return Ok(());
        }
        let what = format!("this ruleset is {size} bytes long");
        let draft = Draft::limit(span.part(0, 0), &what, "ruleset_size", most);
        self.problems.fail(draft)
    }

    /// The ruleset that an `extends` field names. `chain` has the names of those that led to it.
    pub fn base(&mut self, extends: &Item, chain: &[String]) -> Checked<Source> {
        let span = extends.span;
        let Some(name) = extends.word() else {
            let draft = Draft::new(span, "`extends` names one ruleset")
                .help("write a bundled ruleset's name or a path, in quotes");
            return self.problems.fail(draft);
        };
        let source = self.find(name, span)?;
        if chain.iter().any(|seen| seen == source.name()) {
            let cycle = format!("{} → {}", chain.join(" → "), source.name());
            let message = format!("these rulesets extend each other in a cycle: {cycle}");
            let help = "one of them must stand on its own, or extend a bundled ruleset";
            return self.problems.fail(Draft::new(span, message).help(help));
        }
        let most = self.options.limits.extends_depth;
        if chain.len() >= most {
            let what = "this chain of `extends` is too long";
            let draft = Draft::limit(span, what, "extends_depth", most);
            return self.problems.fail(draft);
        }
        Ok(source)
    }
}

/// Checks that a file is a ruleset in a format that can be read, before anything else is made of it.
fn check_format(file: &Item) -> Result<(), Draft> {
    if !file.is("Ruleset") {
        return Err(Draft::new(file.head(), "this is not a ruleset").help(ron::FORM));
    }
    let Some(format) = file.field("format") else {
        let message = "this ruleset does not say which format it is in";
        let help = format!("add `format: {FORMAT},` as its first line");
        return Err(Draft::new(file.head(), message).help(help));
    };
    match format.shape {
        Shape::Number(FORMAT) => Ok(()),
        Shape::Number(number) if number > FORMAT => {
            let message =
                format!("this ruleset is in format {number}, and this harm reads format {FORMAT}");
            Err(Draft::new(format.span, message).help("use a newer release of harm"))
        }
        _ => {
            let help = format!("write `format: {FORMAT}`");
            Err(Draft::new(format.span, "this is not a format's number").help(help))
        }
    }
}
