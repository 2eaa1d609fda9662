//! Errors and warnings: what is wrong, where, and what to do about it.

mod draft;
mod excerpt;

use std::fmt;

use miette::{Diagnostic, LabeledSpan, SourceCode};
use serde::Serialize;

pub use draft::Draft;
pub(crate) use draft::{Checked, Problems, Reported, all};
use excerpt::Excerpt;

use crate::{source::Location, text::printable};

/// Why something could not be loaded or played: one [`Problem`] or several.
///
/// `Display` gives one `file:line:column: message` line for each. For an underlined excerpt,
/// hand each problem to a miette report handler.
#[derive(Clone, Serialize)]
pub struct Error {
    pub(crate) problems: Vec<Problem>,
}

impl Error {
    /// Everything that was found wrong, in the order of the text.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// What the first problem says, with no place and no help, to quote in another message.
    #[doc(hidden)]
    pub fn first_message(&self) -> String {
        let first = self.problems.first();
        first
            .map(|problem| problem.message.clone())
            .unwrap_or_default()
    }

    /// Whether the input was sound, and an `expect`, `refused` or `target` in it did not hold.
    pub fn is_failed_check(&self) -> bool {
        self.problems
            .iter()
            .all(|problem| problem.severity == Severity::Failure)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (i, problem) in self.problems.iter().enumerate() {
            if i > 0 {
                writeln!(f)?;
            }
            if let Some(at) = &problem.at {
                write!(f, "{}: ", printable(&at.to_string()))?;
            }
            write!(f, "{problem}")?;
            if let Some(help) = &problem.help {
                write!(f, " ({})", printable(help))?;
            }
        }
        Ok(())
    }
}

// `main` prints an error that it returns with `Debug`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// How much a [`Problem`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// The input is wrong, or past a limit.
    Error,
    /// The input is sound, and something that it expects did not hold.
    Failure,
    /// The input works, but is unlikely to be what was meant.
    Warning,
    /// Another place that bears on a problem.
    Note,
}

/// One thing that is wrong. It is a miette diagnostic.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The text at fault.
    pub at: Option<Location>,
    /// A few words to show under that text.
    pub label: Option<String>,
    /// Other places that bear on it.
    pub related: Vec<Problem>,
    /// The edit that its `help` proposes, if that is a "did you mean".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Edit>,
    #[serde(skip)]
    pub(crate) excerpt: Option<Excerpt>,
}

/// A change to a text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Edit {
    /// What to take out.
    pub at: Location,
    /// What to put in its place.
    pub text: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.message))
    }
}

impl std::error::Error for Problem {}

impl Diagnostic for Problem {
    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.severity {
            Severity::Error | Severity::Failure => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            Severity::Note => miette::Severity::Advice,
        })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(printable(self.help.as_ref()?)))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.excerpt.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let underline = self.excerpt.as_ref()?.underline;
        let words = self.label.as_deref().map(printable).map(String::from);
        let label = LabeledSpan::new_primary_with_span(words, underline);
        Some(Box::new(std::iter::once(label)))
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn Diagnostic> + '_>> {
        let notes = self.related.iter().map(|note| note as &dyn Diagnostic);
        Some(Box::new(notes))
    }
}
