//! A file that one `harm` at a time may keep up to date.
//!
//! Each system has a `Lock` that ends with the process, however that ends. Its errors are of the kind
//! `WouldBlock` if another has the lock, and `AlreadyExists` if a file has appeared that was never read.

#[cfg_attr(not(windows), path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod lock;

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
};

use harm_engine::Source;

use super::{
    errors::{plain_reason, unreadable, unwritable},
    is_stream,
    reading::read_open,
};
use crate::failure::Failure;
use lock::Lock;

pub struct LockedFile {
    path: PathBuf,
    lock: Lock,
}

impl LockedFile {
    /// Locks the file, which need not exist yet.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        if is_stream(path) {
            return Err(Failure::Unplaced(format!(
                "cannot keep a save in `{}`: it is not a file of its own",
                path.display()
            )));
        }
        let lock = Lock::take(path).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => in_use(path),
            _ => unreadable(path, &plain_reason(&error)),
        })?;
        Ok(Self {
            path: path.into(),
            lock,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What it holds, if it exists.
    pub fn read(&self) -> Result<Option<Source>, Failure> {
        let source = match self.lock.file(&self.path) {
            Ok(None) => return Ok(None),
            Ok(Some(file)) => read_open(&file, &self.path),
            Err(error) => Err(plain_reason(&error)),
        };
        source.map(Some).map_err(|why| unreadable(&self.path, &why))
    }

    /// Replaces the file, and keeps the lock. It never replaces a file that it has not locked.
    pub fn write(&mut self, text: &str) -> Result<(), Failure> {
        let path = &self.path;
        self.lock
            .replace(path, text)
            .map_err(|error| match error.kind() {
                ErrorKind::WouldBlock => in_use(path),
                ErrorKind::AlreadyExists => made_by_another(path),
                _ => unwritable(path, &error),
            })
    }
}

fn in_use(path: &Path) -> Failure {
    Failure::advised(
        format!("`{}` is in use by another `harm play`", path.display()),
        "leave that one first, or give this one another `--save`",
    )
}

fn made_by_another(path: &Path) -> Failure {
    let path = path.display();
    Failure::advised(
        format!("`{path}` was made by another program after this sitting began"),
        "start `harm play` again, to go on from it or with another `--save`",
    )
}
