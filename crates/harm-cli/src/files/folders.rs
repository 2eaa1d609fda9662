//! Searching a folder.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::has_extension;

/// In order of their names.
pub fn scenarios_under(folder: &Path) -> walkdir::Result<Vec<PathBuf>> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let mut found = vec![];
    for entry in entries.filter_entry(|entry| !is_hidden(entry)) {
        let path = entry?.into_path();
        if has_extension(&path, "harm") && path.is_file() {
            found.push(path);
        }
    }
    Ok(found)
}

/// The folder that was named is searched whatever it is called, since it is often `.`.
pub fn is_hidden(entry: &DirEntry) -> bool {
    entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
}
