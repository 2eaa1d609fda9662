//! Finding the scenarios to test.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::{failure::Failure, files::has_extension};

/// Each of `paths`, with a folder's scenarios in place of the folder.
pub(super) fn scenarios(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut found = vec![];
    for path in paths {
        if path.is_dir() {
            found.extend(scenarios_under(path)?);
        } else {
            found.push(path.clone());
        }
    }
    Ok(found)
}

/// Having none is an error, so that a wrong folder does not pass.
fn scenarios_under(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let name = folder.display();
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();

    let mut found = vec![];
    for entry in entries.filter_entry(|entry| !is_hidden(entry)) {
        let path = entry
            .map_err(|error| Failure::Unplaced(format!("cannot search `{name}`: {error}")))?
            .into_path();
        if has_extension(&path, "harm") && path.is_file() {
            found.push(path);
        }
    }

    if found.is_empty() {
        return Err(Failure::Unplaced(format!(
            "there are no scenarios (`.harm` files) in `{name}`"
        )));
    }
    Ok(found)
}

/// The folder that was named is searched whatever it is called, since it is often `.`.
fn is_hidden(entry: &DirEntry) -> bool {
    entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
}
