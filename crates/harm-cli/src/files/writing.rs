//! Writing a file whole or not at all.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::{plainly, streams};
use crate::{failure::Failure, signals};

/// As many as Linux follows before it takes them for a loop.
const MOST_LINKS: usize = 40;

/// Whether [`write`] may replace a file.
#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    Replace,
    Keep,
}

/// Puts `text` in the file at `path`, or adds it to the [stream](streams) that is there.
pub fn write(path: &Path, text: &str, existing: Existing) -> Result<(), Failure> {
    let written = if streams::is_stream(path) {
        streams::append(path, text)
    } else {
        put_in_place(path, text, existing, |_| {}).map(drop)
    };
    written.map_err(|error| unwritable(path, &error))
}

pub(super) fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::Plain(format!(
        "cannot write `{}`: {}",
        path.display(),
        plainly(error)
    ))
}

/// Writes beside the file and then renames, so that no reader ever sees half of it. `prepare` is
/// given the new file before any other program can find it, and it comes back still open.
pub(super) fn put_in_place(
    path: &Path,
    text: &str,
    existing: Existing,
    prepare: impl FnOnce(&File),
) -> io::Result<File> {
    let target = behind_links(path);
    if target.is_symlink() {
        return Err(io::ErrorKind::NotFound.into());
    }
    let permissions = target.metadata().ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let folder = folder_of(&target);
    // Ctrl-C would end the program with no chance to remove the temporary file.
    signals::deferred(|| {
        // Opened as any new file is, since a temporary one would be readable only by its owner.
        let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Some(permissions) = permissions {
            new.as_file().set_permissions(permissions)?;
        }
        new.write_all(text.as_bytes())?;
        new.as_file().sync_all()?;
        prepare(new.as_file());
        let file = match existing {
            Existing::Keep => new.persist_noclobber(&target)?,
            Existing::Replace => {
                // On Windows, `persist` cannot replace a file that is open, as a locked one is.
                fs::rename(new.path(), &target)?;
                new.disable_cleanup(true);
                new.into_file()
            }
        };
        // Until the folder is synced, a power cut can undo the rename. Some systems cannot sync
        // one, and since the file is in place by now, that is no failure to write it.
        _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(file)
    })
}

/// The file that `path` stands for, which need not exist yet.
pub fn behind_links(path: &Path) -> PathBuf {
    links_from(path).last().unwrap_or_else(|| path.into())
}

/// `path`, and then each path that a symbolic link leads on to.
pub(super) fn links_from(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.into()), next).take(1 + MOST_LINKS)
}

pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
