//! Why a call has no reply.

use std::fmt;

use harm_dsl::Error;
use harm_odds::Unsolved;
use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::{files::Files, offsets::with_offsets};

/// Why a call has no reply. Nothing has changed.
#[derive(Clone, Debug)]
pub struct Failure {
    kind: Kind,
    error: Error,
    /// A last line for the message.
    note: Option<String>,
    problems: Box<Json>,
    missing_files: Vec<String>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    /// The request has the wrong shape: a fault in the host.
    Request,
    /// A ruleset, scenario, save, name or value is wrong, or past a limit.
    Input,
    FailedCheck,
    TooLarge,
    Cancelled,
}

impl Failure {
    /// The failure as a host should see it: `kind`, `message`, `problems` and `missing_files`.
    pub fn to_json(&self) -> String {
        let json = json!({
            "kind": self.kind,
            "message": self.to_string(),
            "problems": self.problems,
            "missing_files": self.missing_files,
        });
        json.to_string()
    }

    /// Its problems, which can draw their excerpts, and any last line.
    #[doc(hidden)]
    pub fn parts(&self) -> (&Error, Option<&str>) {
        (&self.error, self.note.as_deref())
    }

    pub(crate) fn of(error: &Error, files: &Files) -> Self {
        let kind = if error.is_failed_check() {
            Kind::FailedCheck
        } else {
            Kind::Input
        };
        Self::new(kind, error, files)
    }

    pub(crate) fn unsolved(unsolved: Unsolved, files: &Files) -> Self {
        match unsolved {
            Unsolved::TooLarge(error) => Self::new(Kind::TooLarge, &error, files),
            other => Self::of(&other.into(), files),
        }
    }

    pub(crate) fn cancelled() -> Self {
        Self::unplaced(Kind::Cancelled, "this call was cancelled".into(), None)
    }

    pub(crate) fn request(message: impl Into<String>) -> Self {
        Self::unplaced(Kind::Request, message.into(), None)
    }

    pub(crate) fn request_with_help(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::unplaced(Kind::Request, message.into(), Some(help.into()))
    }

    /// Wrong input that has no place in a file.
    pub(crate) fn input(message: String) -> Self {
        Self::unplaced(Kind::Input, message, None)
    }

    pub(crate) fn with_note(self, note: Option<String>) -> Self {
        Self { note, ..self }
    }

    fn unplaced(kind: Kind, message: String, help: Option<String>) -> Self {
        Self::new(kind, &Error::plain(message, help), &Files::default())
    }

    fn new(kind: Kind, error: &Error, files: &Files) -> Self {
        Self {
            kind,
            error: error.clone(),
            note: None,
            problems: Box::new(with_offsets(error.problems(), files)),
            missing_files: files.missing(),
        }
    }
}

/// One `file:line:column: message` line for each problem.
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.note {
            Some(note) => write!(f, "{}\n{note}", self.error),
            None => self.error.fmt(f),
        }
    }
}

impl std::error::Error for Failure {}
