//! Writing a file whole or not at all.

use std::{
    fs::{self, File, Permissions},
    io::{self, Write},
    path::Path,
};

use tempfile::NamedTempFile;

use super::{
    errors::unwritable,
    paths::{behind_links, folder_of},
    streams,
};
use crate::{failure::Failure, signals, watch};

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
    watch::note_own_write(path);
    written.map_err(|error| unwritable(path, &error))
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
        // The links go round in a loop.
        return Err(io::ErrorKind::NotFound.into());
    }
    let permissions = target.metadata().ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(Permissions::readonly) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }

    let folder = folder_of(&target);
    // Ctrl-C would end the program with no chance to remove the temporary file.
    signals::deferred(|| {
        let new = write_temporary(folder, text, permissions)?;
        prepare(new.as_file());
        let file = rename(new, &target, existing)?;

        // Until the folder is synced, a power cut can undo the rename. Some systems cannot sync
        // one, and since the file is in place by now, that is no failure to write it.
        _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(file)
    })
}

fn write_temporary(
    folder: &Path,
    text: &str,
    permissions: Option<Permissions>,
) -> io::Result<NamedTempFile> {
    // Opened as any new file is, since a temporary one would be readable only by its owner.
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        new.as_file().set_permissions(permissions)?;
    }
    new.write_all(text.as_bytes())?;
    new.as_file().sync_all()?;
    Ok(new)
}

fn rename(mut new: NamedTempFile, target: &Path, existing: Existing) -> io::Result<File> {
    match existing {
        Existing::Keep => Ok(new.persist_noclobber(target)?),
        Existing::Replace => {
            // On Windows, `persist` cannot replace a file that another program has open.
            fs::rename(new.path(), target)?;
            new.disable_cleanup(true);
            Ok(new.into_file())
        }
    }
}
