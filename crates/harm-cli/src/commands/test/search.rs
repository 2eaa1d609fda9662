//! Finding the scenarios to test.

use std::path::{Path, PathBuf};

use crate::{failure::Failure, files::scenarios_under, watch};

/// Each of `paths`, with a folder's scenarios in place of the folder.
pub(super) fn scenarios(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut found = vec![];
    for path in paths {
        if path.is_dir() {
            found.extend(some_under(path)?);
        } else {
            found.push(path.clone());
        }
    }
    Ok(found)
}

/// Having none is an error, so that a wrong folder does not pass.
fn some_under(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let name = folder.display();
    let found = scenarios_under(folder);
    watch::note_folder(folder, found.as_deref().unwrap_or_default());

    let found =
        found.map_err(|error| Failure::Unplaced(format!("cannot search `{name}`: {error}")))?;
    if found.is_empty() {
        return Err(Failure::Unplaced(format!(
            "there are no scenarios (`.harm` files) in `{name}`"
        )));
    }
    Ok(found)
}
