//! What to say when a file cannot be read or written.

use std::{io, path::Path};

use crate::failure::Failure;

pub(super) fn unreadable(path: &Path, why: &str) -> Failure {
    Failure::Unplaced(format!("cannot read `{}`: {why}", path.display()))
}

pub(super) fn unwritable(path: &Path, error: &io::Error) -> Failure {
    let why = plain_reason(error);
    Failure::Unplaced(format!("cannot write `{}`: {why}", path.display()))
}

/// The same words on every system, with no error number.
pub(super) fn plain_reason(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file or folder".into(),
        io::ErrorKind::IsADirectory => "it is a folder".into(),
        io::ErrorKind::AlreadyExists => "it exists already".into(),
        kind => kind.to_string(),
    }
}
