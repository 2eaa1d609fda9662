//! Why a call has no reply.

use std::fmt;

use harm_dsl::Error;
use serde_json::{Value as Json, json};

use crate::files::Files;

/// Why a call has no reply. Nothing has changed.
#[derive(Clone, Debug)]
pub struct Failure {
    kind: &'static str,
    message: String,
    problems: Vec<Json>,
    missing_files: Vec<String>,
}

impl Failure {
    /// It as a host should see it: `kind`, `message`, `problems` and `missing_files`.
    pub fn to_json(&self) -> String {
        let Self {
            kind,
            message,
            problems,
            missing_files,
        } = self;
        json!({ "kind": kind, "message": message, "problems": problems, "missing_files": missing_files }).to_string()
    }

    pub(crate) fn request(message: String, help: Option<String>) -> Self {
        Self {
            kind: "request",
            ..Self::of(&Error::plain(message, help), &Files::default())
        }
    }

    pub(crate) fn of(error: &Error, files: &Files) -> Self {
        Self {
            kind: if error.is_failed_check() {
                "failed_check"
            } else {
                "input"
            },
            message: error.to_string(),
            problems: files.located(error.problems()),
            missing_files: files.missing(),
        }
    }

    pub(crate) fn too_large(self) -> Self {
        Self {
            kind: "too_large",
            ..self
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
