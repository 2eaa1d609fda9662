//! A file that one `harm` at a time may keep up to date.
//!
//! The lock is the system's own, on the file itself. So it needs no second file, and it ends with
//! the process, however that ends. A lock stays with a file and not with its name, so each new
//! version is locked before it is renamed over the old one, and the name is never free.

use std::{
    fs::{File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use harm_engine::Source;
use same_file::Handle;

use super::{
    is_stream, plainly, read_open, unreadable,
    writing::{Existing, put_in_place, unwritable},
};
use crate::failure::Failure;

pub struct LockedFile {
    path: PathBuf,
    /// There is none until the file exists.
    locked: Option<Handle>,
}

impl LockedFile {
    /// Locks the file, if there is one yet.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        if is_stream(path) {
            return Err(Failure::Plain(format!(
                "cannot keep a save in `{}`: it is not a file of its own",
                path.display()
            )));
        }
        let mut file = Self {
            path: path.into(),
            locked: None,
        };
        file.lock()?;
        Ok(file)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What it held when it was opened, if it existed. On Windows, only the lock's own handle can read it.
    pub fn read(&self) -> Result<Option<Source>, Failure> {
        let read = self
            .locked
            .as_ref()
            .map(|locked| read_open(locked.as_file(), &self.path));
        read.transpose().map_err(|why| unreadable(&self.path, &why))
    }

    pub fn write(&mut self, text: &str) -> Result<(), Failure> {
        if self.locked.is_some() {
            self.lock()?;
        }
        let existing = if self.locked.is_some() {
            Existing::Replace
        } else {
            Existing::Keep
        };
        // Nobody else has the new file, so this fails only on a file system that has no locks.
        match put_in_place(&self.path, text, existing, |new| _ = new.try_lock())
            .and_then(Handle::from_file)
        {
            Ok(new) => self.locked = Some(new),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                let message = format!(
                    "`{}` was made by another program after this sitting began",
                    self.path.display()
                );
                return Err(Failure::advised(
                    message,
                    "start `harm play` again, to go on from it or with another `--save`",
                ));
            }
            Err(error) => return Err(unwritable(&self.path, &error)),
        }
        Ok(())
    }

    /// Locks whichever file has the name now. Its last holder may replace it between our opening
    /// it and our locking it, so this goes on until the name is seen to lead to the locked file.
    fn lock(&mut self) -> Result<(), Failure> {
        loop {
            let named = match Handle::from_path(&self.path) {
                Ok(named) => named,
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    self.locked = None;
                    return Ok(());
                }
                Err(error) => return Err(unreadable(&self.path, &plainly(&error))),
            };
            if self.locked.as_ref() == Some(&named) {
                return Ok(());
            }
            match File::try_lock(named.as_file()) {
                Ok(()) => self.locked = Some(named),
                Err(TryLockError::WouldBlock) => {
                    let message =
                        format!("`{}` is in use by another `harm play`", self.path.display());
                    return Err(Failure::advised(
                        message,
                        "leave that one first, or give this one another `--save`",
                    ));
                }
                // On a file system that has no locks, a save must still work.
                Err(TryLockError::Error(_)) => {
                    self.locked = Some(named);
                    return Ok(());
                }
            }
        }
    }
}
