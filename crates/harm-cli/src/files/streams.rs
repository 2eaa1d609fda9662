//! Paths that can only be added to: devices, pipes, and files that the shell has opened for us.
//!
//! After `>> log`, `/dev/stdout` is a link to the plain file `log`. To replace that would erase it.

use std::{
    fs::File,
    io::{self, Write},
    path::Path,
};

use super::paths::{folder_of, links_from};

/// Whether `path` must be added to, and never replaced.
pub fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file())
        || standard_stream(path).is_some()
        || links_from(path).any(|link| is_descriptor(&link))
}

pub(super) fn append(path: &Path, text: &str) -> io::Result<()> {
    // Standard output that is opened again by name has a position of its own, so whatever is
    // printed later would overwrite this text.
    let mut stream = match standard_stream(path) {
        Some(stream) => stream,
        None => File::options().append(true).open(path)?,
    };
    stream.write_all(text.as_bytes())
}

/// Whether it is one such as `/dev/fd/3`, which Linux keeps as `/proc/PID/fd/3`.
fn is_descriptor(path: &Path) -> bool {
    let Ok(folder) = folder_of(path).canonicalize() else {
        return false;
    };
    folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
}

/// Standard output or standard error, if `path` is where it goes.
#[cfg(unix)]
fn standard_stream(path: &Path) -> Option<File> {
    use std::os::{fd::AsFd, unix::fs::MetadataExt};

    let wanted = path.metadata().ok()?;
    let is_wanted = |stream: &File| {
        stream
            .metadata()
            .is_ok_and(|own| own.dev() == wanted.dev() && own.ino() == wanted.ino())
    };
    let streams = [
        io::stdout().as_fd().try_clone_to_owned(),
        io::stderr().as_fd().try_clone_to_owned(),
    ];
    streams
        .into_iter()
        .flatten()
        .map(File::from)
        .find(is_wanted)
}

#[cfg(not(unix))]
fn standard_stream(_: &Path) -> Option<File> {
    None
}
