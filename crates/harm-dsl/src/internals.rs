//! What harm's other crates need from this one's insides. It changes between releases, so no other
//! program should use it, or [`ir`](crate::ir).
//!
//! The methods here belong to public types, and so are each hidden from the documentation.

use std::{ops::Range, sync::Arc};

pub use crate::{
    builtins::{BUILT_INS, BuiltIn},
    declare::Written,
    rulebook::handout::page as handout,
    scenario::{CastLine, Variants, Variation},
    study::{
        Completion, Completions, Heading, Language, Occurrence, Sort, Study, Symbol, Token,
        completions, is_a_name,
    },
    typed_values::{values_are_typed, with_typed_values},
};
use crate::{
    duration::{parse_duration, spoken_duration},
    error::{Draft, Edit, Error, Problem, Severity},
    ir::{Cast, PartId, Program, Script, Tells},
    load::BUNDLED,
    ruleset::{Part, Ruleset},
    scenario::{self, Scenario},
    source::{Location, Source, Sources},
    syntax::{self, Parser},
    value::{Value, joined},
};

/// The advice for a wait on the clock that leaves timers of story time standing.
pub const HOW_TO_TIE: &str = "in the ruleset, say how long the unit takes, as in `time_per: { \
    \"round\": \"6s\" }`; or that it has nothing to do with the clock, as in `time_per: { \"scene\": \
    Untied }`";

#[doc(hidden)]
impl Ruleset {
    pub fn program(&self) -> &Program {
        &self.stages().lowered.program
    }

    /// Its declarations as they were written, with any house rules laid over their base.
    pub fn written(&self) -> Written {
        self.stages().model.declarations.written()
    }

    /// Some of its [`parts`](Self::parts).
    pub fn parts_where(&self, keep: impl Fn(PartId) -> bool) -> Vec<Part> {
        self.listed_parts(keep)
    }
}

#[doc(hidden)]
impl Scenario {
    pub fn script(&self) -> &Script {
        &self.script
    }

    /// What its snapshot file's name has in place of `harm`. Each case has a file of its own.
    pub fn snapshot_extension(&self) -> String {
        match self.case() {
            Some(case) => format!("{}.snapshot", scenario::case_key(case)),
            None => "snapshot".into(),
        }
    }

    /// The same play with just the measures at some positions, and no targets.
    pub fn measuring_only(&self, keep: impl Fn(usize) -> bool) -> Self {
        let mut script = Script::clone(&self.script);
        let measures = script.measures.into_iter().enumerate();
        script.measures = measures
            .filter(|(position, _)| keep(*position))
            .map(|(_, measure)| measure)
            .collect();
        script.targets.clear();

        let mut scenario = self.clone();
        scenario.script = Arc::new(script);
        scenario
    }

    /// Just its first so many statements, with no measures.
    pub fn cut_short(&self, statements: usize) -> Self {
        let mut scenario = self.measuring_only(|_| false);
        Arc::make_mut(&mut scenario.script)
            .statements
            .truncate(statements);
        scenario
    }

    /// The same play, whose last measure is the one at `position`, telling its cause in place of true.
    /// Before that is only the measure at `aim`, if any. Neither is read each round.
    pub fn asking_why(&self, position: usize, aim: Option<usize>) -> Self {
        let mut asked = self.script.measures[position].clone();
        asked.tells = Tells::Cause;
        let mut script = Script::clone(&self.measuring_only(|own| Some(own) == aim).script);
        script.measures.push(asked);
        for measure in &mut script.measures {
            measure.each_round = None;
        }
        let mut scenario = self.clone();
        scenario.script = Arc::new(script);
        scenario
    }

    /// A failed check at its `snapshot` line.
    pub fn failed_snapshot(&self, message: &str, help: &str) -> Error {
        Draft::new(self.script.snapshot.unwrap_or_default(), message)
            .help(help)
            .severity(Severity::Failure)
            .into_error(&self.script.sources)
    }

    /// For a prompt: where a line's first clause is, and how many more blocks it opens than it
    /// closes.
    pub fn skim(line: &str) -> (Range<usize>, isize) {
        syntax::skim(line)
    }

    /// For a prompt: the words that start a line.
    pub fn keywords() -> &'static [&'static str] {
        &Parser::LINE_KEYWORDS
    }
}

#[doc(hidden)]
impl Error {
    /// An error made of these problems.
    pub fn of(problems: Vec<Problem>) -> Self {
        Self { problems }
    }

    /// For a prompt: what was found in the source `from` is in `to`, after that many other lines.
    pub fn moved(mut self, from: &str, to: &str, after: usize) -> Self {
        for problem in &mut self.problems {
            if let Some(at) = &mut problem.at
                && let Some(excerpt) = &mut problem.excerpt
                && at.file == from
            {
                at.file = to.into();
                at.line += after;
                at.end_line += after;
                problem.fix = None;
                excerpt.file = to.into();
                excerpt.line += after;
            }
        }
        self
    }

    /// An error that has no place in a file.
    pub fn plain(message: impl Into<String>, help: Option<String>) -> Self {
        Self::of(vec![Problem {
            severity: Severity::Error,
            message: message.into(),
            help,
            at: None,
            label: None,
            related: vec![],
            fix: None,
            excerpt: None,
        }])
    }

    /// An error at one byte of a text that is no ruleset or scenario.
    pub fn placed(source: &Source, offset: usize, message: String, help: &str) -> Self {
        let offset = source.text().floor_char_boundary(offset);
        let mut sources = Sources::default();
        let span = sources.add(source.clone()).part(offset, offset);
        Draft::new(span, message).help(help).into_error(&sources)
    }
}

#[doc(hidden)]
impl Edit {
    pub fn new(at: Location, text: String) -> Self {
        Self { at, text }
    }
}

#[doc(hidden)]
impl Value {
    /// The value as it is said aloud: `1 hour 30 minutes`, `yes`.
    pub fn spoken(&self) -> String {
        match self {
            Self::Flag(true) => "yes".into(),
            Self::Flag(false) => "no".into(),
            Self::Duration(seconds) => spoken_duration(*seconds),
            Self::List(items) if items.is_empty() => "none".into(),
            Self::List(items) => joined(items, Self::spoken),
            other => other.to_string(),
        }
    }

    /// The seconds in a duration, or in text that spells one.
    pub fn seconds(&self) -> Option<i64> {
        match self {
            Self::Duration(seconds) => Some(*seconds),
            Self::Text(text) => match text.trim().strip_prefix('-') {
                Some(length) => parse_duration(length).map(|seconds| -seconds),
                None => parse_duration(text),
            },
            _ => None,
        }
    }
}

#[doc(hidden)]
impl Source {
    /// The place before its first character.
    pub fn start(&self) -> Location {
        let mut sources = Sources::default();
        let whole = sources.add(self.clone());
        sources.locate(whole.part(0, 0))
    }

    /// Whether it is one of the bundled rulesets, and so no file of the user's.
    pub fn is_bundled(&self) -> bool {
        self.name().ends_with(BUNDLED)
    }

    /// Its text with U+2028 and U+2029 as they were written, for a save, in which they end no line.
    pub fn with_separators(&self) -> String {
        self.text_as_written()
    }
}

impl Script {
    /// More lines for a game that is under way. `cast` is left as it was.
    pub fn lines(ruleset: &Ruleset, cast: &mut Cast, source: Source) -> Result<Script, Error> {
        scenario::more_lines(ruleset, cast, source)
    }

    /// One expression about the first character, as the script's only measure.
    pub fn reading(ruleset: &Ruleset, source: Source) -> Result<Script, Error> {
        scenario::reading(ruleset, source)
    }
}
