//! Problems while they are being found: a [`Draft`] is one, and [`Problems`] collects them.
//!
//! Loading goes on after an error, so that a writer sees many at once. Code that finds one adds it
//! to the collection, and returns [`Reported`] if it has no value to give.

use std::fmt;

use super::{Edit, Error, Problem, Severity, excerpt::Excerpt};
use crate::{
    source::{Sources, Span},
    text::{Advice, Slip, shortened},
};

/// A [`Problem`] whose place is still a span. It is boxed, so that a `Result` that holds one is small.
#[derive(Clone, Debug)]
pub struct Draft(Box<Parts>);

#[derive(Clone, Debug)]
struct Parts {
    severity: Severity,
    span: Span,
    message: String,
    label: Option<String>,
    help: Option<Advice>,
    /// Notes, at other places that bear on it.
    related: Vec<Draft>,
}

impl Draft {
    /// An error at `span`.
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self(Box::new(Parts {
            severity: Severity::Error,
            span,
            message: message.into(),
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
    pub fn help(mut self, help: impl Into<Advice>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Adds another place that bears on it.
    pub fn also(mut self, span: Span, note: impl Into<String>) -> Self {
        self.add_note(span, note);
        self
    }

    fn add_note(&mut self, span: Span, note: impl Into<String>) {
        let note = Self::new(span, note).severity(Severity::Note);
        self.0.related.push(note);
    }

    fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    fn repeats(&self, other: &Self) -> bool {
        self.0.span == other.0.span && self.0.message == other.0.message
    }

    /// The finished problem.
    pub fn resolve(self, sources: &Sources) -> Problem {
        let parts = *self.0;
        let at = sources.locate(parts.span);
        let excerpt = Excerpt::new(sources, parts.span, &at);
        let related = parts.related.into_iter().map(|note| note.resolve(sources));
        let slip = parts.help.as_ref().and_then(|help| help.slip.as_ref());
        Problem {
            fix: slip.and_then(|slip| mending(slip, parts.span, sources)),
            severity: parts.severity,
            message: shortened(parts.message),
            help: parts.help.map(|help| shortened(help.words)),
            at: Some(at),
            label: parts.label,
            related: related.collect(),
            excerpt: Some(excerpt),
        }
    }

    /// The finished problem, as an error.
    pub fn into_error(self, sources: &Sources) -> Error {
        Error::of(vec![self.resolve(sources)])
    }
}

/// `span` may hold more than the slip, such as its quotes.
fn mending(slip: &Slip, span: Span, sources: &Sources) -> Option<Edit> {
    let start = sources.text(span).find(&slip.written)?;
    Some(Edit {
        at: sources.locate(span.part(start, start + slip.written.len())),
        text: slip.meant.clone(),
    })
}

/// Proof that a problem has been recorded, so that callers need only give up quietly.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reported;

impl Reported {
    /// For a failure that has no problem to show for it after all.
    pub(crate) fn into_error(self) -> Error {
        Error::plain("this text cannot be read", None)
    }
}

/// A value, unless a problem that has been recorded stands in its way.
pub(crate) type Checked<T> = Result<T, Reported>;

/// Every value, or the failure if there was one. Unlike `collect`, it goes on after a failure, so
/// that all the problems are found.
pub(crate) fn all<T>(checked: impl IntoIterator<Item = Checked<T>>) -> Checked<Vec<T>> {
    let checked = checked.into_iter();
    let mut values = Vec::with_capacity(checked.size_hint().0);
    let mut outcome = Ok(());
    for value in checked {
        match value {
            Ok(value) => values.push(value),
            Err(reported) => outcome = Err(reported),
        }
    }
    outcome.map(|()| values)
}

/// The problems found so far.
#[derive(Debug, Default)]
pub(crate) struct Problems(Vec<Draft>);

impl Problems {
    /// Past this many of one severity, a reader is better served by fixing some and trying again.
    pub(crate) const MOST: usize = 50;

    /// Records a problem, unless it is known already or there are too many.
    pub(crate) fn add(&mut self, draft: Draft) -> Reported {
        // A choice or an armour rule is checked at each use, and would repeat itself.
        let is_known = self.0.iter().any(|other| draft.repeats(other));
        if !is_known && self.count(draft.0.severity) < Self::MOST {
            self.0.push(draft);
        }
        Reported
    }

    pub(crate) fn add_all(&mut self, others: &Self) {
        for draft in &others.0 {
            self.add(draft.clone());
        }
    }

    pub(crate) fn take_warnings(&mut self) -> Self {
        Self(self.0.extract_if(.., |draft| !draft.is_error()).collect())
    }

    fn count(&self, severity: Severity) -> usize {
        let severities = self.0.iter().map(|draft| draft.0.severity);
        severities.filter(|own| *own == severity).count()
    }

    /// Records a problem, and gives up on the value.
    pub(crate) fn fail<T>(&mut self, draft: Draft) -> Checked<T> {
        Err(self.add(draft))
    }

    pub(crate) fn warn(&mut self, draft: Draft) {
        self.add(draft.severity(Severity::Warning));
    }

    /// How many there are, which is the `count` to give later to ask what has been added since.
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// Points each error after the first `count` problems at one more place, if it points at none.
    pub(crate) fn note_since(&mut self, count: usize, span: Span, note: &str) {
        for draft in self.0.iter_mut().skip(count) {
            if draft.is_error() && draft.0.related.is_empty() {
                draft.add_note(span, note);
            }
        }
    }

    pub(crate) fn places_of_errors(&self) -> impl Iterator<Item = Span> {
        self.0
            .iter()
            .filter(|draft| draft.is_error())
            .map(|draft| draft.0.span)
    }

    /// What could stand in place of an editor's cursor.
    pub(crate) fn choices(&self) -> impl Iterator<Item = &String> {
        self.0
            .iter()
            .flat_map(|draft| &draft.0.help)
            .flat_map(|help| &help.choices)
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.errors_since(0)
    }

    /// Whether there is an error after the first `count` problems.
    pub(crate) fn errors_since(&self, count: usize) -> bool {
        self.0.iter().skip(count).any(Draft::is_error)
    }

    /// Whether loading has failed, with so much to report that it may as well stop.
    pub(crate) fn is_full(&self) -> bool {
        self.0.len() >= Self::MOST && self.has_errors()
    }

    /// The warnings, or the errors if there are any, in the order of the text.
    pub(crate) fn finish(mut self, sources: &Sources) -> Result<Vec<Problem>, Error> {
        if self.has_errors() {
            self.0.retain(Draft::is_error);
            return Err(Error::of(self.resolve(sources)));
        }
        Ok(self.resolve(sources))
    }

    fn resolve(mut self, sources: &Sources) -> Vec<Problem> {
        self.0.sort_by_key(|draft| draft.0.span);
        self.0
            .into_iter()
            .map(|draft| draft.resolve(sources))
            .collect()
    }
}
