//! What a path names, and where its symbolic links lead.

use std::path::{Component, Path, PathBuf};

/// As many as Linux follows before it takes them for a loop.
const MOST_LINKS: usize = 40;

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Whether a ruleset's name is a path, and not a bundled ruleset's name.
pub fn looks_like_path(name: &str) -> bool {
    name.contains(['.', '/', '\\'])
}

/// The folder that holds `file`, which is `.` for a bare name.
pub fn folder_of(file: &Path) -> &Path {
    match file.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// The file that `path` stands for, which need not exist yet.
pub fn behind_links(path: &Path) -> PathBuf {
    links_from(path).last().unwrap_or_else(|| path.into())
}

/// `path`, and then each path that a symbolic link leads on to.
pub(super) fn links_from(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.into()), follow).take(1 + MOST_LINKS)
}

/// Drops `.` and `folder/..`, so that one file has one name however it is reached.
///
/// `link/..` stays, since it is the folder above wherever the link leads. Only the disk can tell
/// that, so a library that works on the text alone would name the wrong file.
pub(super) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() && !normal.is_symlink() => {
                normal.pop();
            }
            part => normal.push(part),
        }
    }
    normal
}
