//! Errors and warnings: what is wrong, where, and what to do about it.

use std::fmt;

use miette::{Diagnostic, LabeledSpan, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use serde::Serialize;

use crate::{
    source::{Location, Source, Sources, Span},
    text::{printable, shortened, steers},
};

/// Why something could not be loaded or played: one [`Problem`] or several.
///
/// `Display` gives one `file:line:column: message` line for each. For an underlined excerpt,
/// hand each problem to a miette report handler.
#[derive(Clone, Serialize)]
pub struct Error {
    problems: Vec<Problem>,
}

impl Error {
    /// Everything that was found wrong, in the order of the text.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Whether the input was sound, and an `expect`, `refused` or `target` in it did not hold.
    pub fn is_failed_check(&self) -> bool {
        self.problems
            .iter()
            .all(|problem| problem.severity == Severity::Failure)
    }

    #[doc(hidden)]
    pub fn of(problems: Vec<Problem>) -> Self {
        Self { problems }
    }

    /// For a prompt: what was found in the source `from` is in `to`, after that many other lines.
    #[doc(hidden)]
    pub fn moved(mut self, from: &str, to: &str, after: usize) -> Self {
        for problem in &mut self.problems {
            if let Some((at, excerpt)) = problem
                .at
                .as_mut()
                .filter(|at| at.file == from)
                .zip(problem.excerpt.as_mut())
            {
                (at.file, at.line, at.end_line) = (to.into(), at.line + after, at.end_line + after);
                (excerpt.file, excerpt.line) = (to.into(), excerpt.line + after);
            }
        }
        self
    }

    /// An error that has no place in a file.
    #[doc(hidden)]
    pub fn plain(message: impl Into<String>, help: Option<String>) -> Self {
        let (severity, message) = (Severity::Error, message.into());
        Self::of(vec![Problem {
            severity,
            message,
            help,
            at: None,
            label: None,
            related: vec![],
            excerpt: None,
        }])
    }

    /// An error at one byte of a text that is no ruleset or scenario.
    #[doc(hidden)]
    pub fn placed(source: &Source, offset: usize, message: String, help: &str) -> Self {
        let (mut sources, offset) = (
            Sources::default(),
            source.text().floor_char_boundary(offset),
        );
        let span = sources.add(source.clone()).part(offset, offset);
        Draft::new(span, message).help(help).into_error(&sources)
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
    #[serde(skip)]
    excerpt: Option<Excerpt>,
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
        let label = self
            .label
            .as_ref()
            .map(|label| printable(label).into_owned());
        let under = self.excerpt.as_ref()?.under;
        Some(Box::new(std::iter::once(
            LabeledSpan::new_primary_with_span(label, under),
        )))
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn Diagnostic> + '_>> {
        Some(Box::new(
            self.related
                .iter()
                .map(|problem| problem as &dyn Diagnostic),
        ))
    }
}

/// A window on one line. miette cannot draw a very long line, and counts its columns in bytes.
#[derive(Clone, Debug)]
struct Excerpt {
    file: String,
    text: String,
    under: SourceSpan,
    line: usize,
    column: usize,
}

impl Excerpt {
    fn new(sources: &Sources, span: Span, at: &Location) -> Self {
        const REACH: usize = 100;
        let source = sources.of(span);
        let (text, start) = (source.text(), span.start as usize);
        let shown = |c: char| {
            if steers(c) && c != '\t' {
                '\u{fffd}'
            } else {
                c
            }
        };
        let on_line = |c: &char| *c != '\n';
        let head = text.get(source.line_at(start).1..start).unwrap_or_default();
        let cut = head.char_indices().rev().nth(REACH).map(|(at, _)| at);
        let mut window = String::from(if cut.is_some() { "…" } else { "" });
        window.extend(head[cut.unwrap_or(0)..].chars().map(shown));
        let from = window.len();
        let marked = sources
            .text(span)
            .chars()
            .take_while(on_line)
            .take(REACH)
            .count();
        let mut tail = text
            .get(start..)
            .unwrap_or_default()
            .chars()
            .take_while(on_line)
            .map(shown);
        window.extend(tail.by_ref().take(marked));
        let under = (from..window.len()).into();
        window.extend(tail.by_ref().take(REACH));
        // A mark at the very end of the line needs a cell to stand under.
        window.extend(
            tail.next()
                .map(|_| '…')
                .or((window.len() == from).then_some(' ')),
        );
        Self {
            file: printable(&at.file).into(),
            text: window,
            under,
            line: at.line - 1,
            column: at.column - 1,
        }
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, miette::MietteError> {
        let (file, all) = (self.file.clone(), (0..self.text.len()).into());
        Ok(Box::new(MietteSpanContents::new_named(
            file,
            self.text.as_bytes(),
            all,
            self.line,
            self.column,
            1,
        )))
    }
}

/// A [`Problem`] whose place is still a span.
#[derive(Clone, Debug)]
pub struct Draft(Box<Parts>);

#[derive(Clone, Debug)]
struct Parts {
    severity: Severity,
    span: Span,
    message: String,
    label: Option<String>,
    help: Option<String>,
    related: Vec<(Span, String)>,
}

impl Draft {
    /// An error at `span`.
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Parts {
            severity: Severity::Error,
            span,
            message,
            label: None,
            help: None,
            related: vec![],
        }))
    }

    /// An error that says which limit was passed.
    pub fn limit(span: Span, what: &str, name: &str, most: impl fmt::Display) -> Self {
        Self::new(span, format!("{what}: the `{name}` limit is {most}"))
    }

    /// Sets the severity.
    pub fn severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    /// Sets the words under the span.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.0.label = Some(label.into());
        self
    }

    /// Sets the advice.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Adds another place that bears on it.
    pub fn also(mut self, span: Span, note: impl Into<String>) -> Self {
        self.0.related.push((span, note.into()));
        self
    }

    /// The finished problem.
    pub fn resolve(self, sources: &Sources) -> Problem {
        let Parts {
            severity,
            span,
            message,
            label,
            help,
            related,
        } = *self.0;
        let (at, message, help) = (
            sources.locate(span),
            shortened(message),
            help.map(shortened),
        );
        let note = |(span, note)| {
            Draft::new(span, note)
                .severity(Severity::Note)
                .resolve(sources)
        };
        let (excerpt, related) = (
            Some(Excerpt::new(sources, span, &at)),
            related.into_iter().map(note).collect(),
        );
        Problem {
            severity,
            message,
            help,
            at: Some(at),
            label,
            related,
            excerpt,
        }
    }

    /// The finished problem, as an error.
    pub fn into_error(self, sources: &Sources) -> Error {
        Error::of(vec![self.resolve(sources)])
    }
}

/// Proof that a problem has been recorded, so that callers need only give up quietly.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reported;

pub(crate) type Checked<T> = Result<T, Reported>;

/// The problems found so far.
#[derive(Debug, Default)]
pub(crate) struct Problems(Vec<Draft>);

impl Problems {
    /// Past this many, a reader is better served by fixing some and trying again.
    pub(crate) const MOST: usize = 50;

    pub(crate) fn add(&mut self, draft: Draft) -> Reported {
        // A choice or an armour rule is checked at each use, and would repeat itself.
        let same =
            |other: &Draft| other.0.span == draft.0.span && other.0.message == draft.0.message;
        let room = self
            .0
            .iter()
            .filter(|d| d.0.severity == draft.0.severity)
            .count()
            < Self::MOST;
        if room && !self.0.iter().any(same) {
            self.0.push(draft);
        }
        Reported
    }

    pub(crate) fn fail<T>(&mut self, draft: Draft) -> Checked<T> {
        Err(self.add(draft))
    }

    pub(crate) fn warn(&mut self, draft: Draft) {
        self.add(draft.severity(Severity::Warning));
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// Points each problem after the first `count` at one more place.
    pub(crate) fn note_since(&mut self, count: usize, span: Span, note: &str) {
        for draft in self
            .0
            .iter_mut()
            .skip(count)
            .filter(|d| d.0.related.is_empty() && d.0.severity == Severity::Error)
        {
            draft.0.related.push((span, note.into()));
        }
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.errors_since(0)
    }

    pub(crate) fn errors_since(&self, count: usize) -> bool {
        self.0
            .iter()
            .skip(count)
            .any(|draft| draft.0.severity == Severity::Error)
    }

    pub(crate) fn is_full(&self) -> bool {
        self.0.len() >= Self::MOST && self.has_errors()
    }

    /// The warnings, or the errors if there are any.
    pub(crate) fn finish(mut self, sources: &Sources) -> Result<Vec<Problem>, Error> {
        let failed = self.has_errors();
        self.0
            .retain(|draft| !failed || draft.0.severity == Severity::Error);
        self.0.sort_by_key(|draft| draft.0.span);
        let problems = self
            .0
            .into_iter()
            .map(|draft| draft.resolve(sources))
            .collect();
        if failed {
            Err(Error::of(problems))
        } else {
            Ok(problems)
        }
    }
}
