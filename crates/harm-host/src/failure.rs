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
    message: String,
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
            "message": self.message,
            "problems": self.problems,
            "missing_files": self.missing_files,
        });
        json.to_string()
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

    /// Adds a last line to the message.
    pub(crate) fn with_note(mut self, note: Option<String>) -> Self {
        if let Some(note) = note {
            self.message += &format!("\n{note}");
        }
        self
    }

    fn unplaced(kind: Kind, message: String, help: Option<String>) -> Self {
        Self::new(kind, &Error::plain(message, help), &Files::default())
    }

    fn new(kind: Kind, error: &Error, files: &Files) -> Self {
        Self {
            kind,
            message: error.to_string(),
            problems: Box::new(with_offsets(error.problems(), files)),
            missing_files: files.missing(),
        }
    }
}

/// One `file:line:column: message` line for each problem.
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}
