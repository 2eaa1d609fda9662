//! What harm's other crates need from this one's insides. It changes between releases, so no other
//! program should use it, or [`ir`](crate::ir).
//!
//! The methods here belong to public types, and so are each hidden from the documentation.

use std::ops::Range;

pub use crate::{
    builtins::{BUILT_INS, BuiltIn},
    declare::Written,
};
use crate::{
    error::{Draft, Error, Severity},
    ir::{Cast, PartId, Program, Script},
    ruleset::{Part, Ruleset},
    scenario::{self, Scenario},
    source::Source,
    syntax::{self, Parser},
};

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
