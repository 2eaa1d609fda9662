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
    errors::{plain_reason, unreadable, unwritable},
    is_stream,
    reading::read_open,
    writing::{Existing, put_in_place},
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
            return Err(Failure::Unplaced(format!(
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

    /// What it holds, if it exists. On Windows, only the lock's own handle can read it.
    pub fn read(&self) -> Result<Option<Source>, Failure> {
        let Some(locked) = &self.locked else {
            return Ok(None);
        };
        match read_open(locked.as_file(), &self.path) {
            Ok(source) => Ok(Some(source)),
            Err(why) => Err(unreadable(&self.path, &why)),
        }
    }

    /// Replaces the file, and keeps the lock. It never replaces a file that it has not locked.
    pub fn write(&mut self, text: &str) -> Result<(), Failure> {
        if self.locked.is_some() {
            // Another program may have replaced or removed it since the last time.
            self.lock()?;
        }
        let existing = match self.locked {
            Some(_) => Existing::Replace,
            None => Existing::Keep,
        };

        // Nobody else has the new file, so this fails only on a file system that has no locks.
        let lock_new = |new: &File| _ = new.try_lock();
        match put_in_place(&self.path, text, existing, lock_new).and_then(Handle::from_file) {
            Ok(new) => {
                self.locked = Some(new);
                Ok(())
            }
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                Err(self.made_by_another())
            }
            Err(error) => Err(unwritable(&self.path, &error)),
        }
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
                Err(error) => return Err(unreadable(&self.path, &plain_reason(&error))),
            };
            if self.locked.as_ref() == Some(&named) {
                return Ok(());
            }

            match named.as_file().try_lock() {
                Ok(()) => self.locked = Some(named),
                Err(TryLockError::WouldBlock) => return Err(self.in_use()),
                // On a file system that has no locks, a save must still work.
                Err(TryLockError::Error(_)) => {
                    self.locked = Some(named);
                    return Ok(());
                }
            }
        }
    }

    fn in_use(&self) -> Failure {
        Failure::advised(
            format!("`{}` is in use by another `harm play`", self.path.display()),
            "leave that one first, or give this one another `--save`",
        )
    }

    fn made_by_another(&self) -> Failure {
        let path = self.path.display();
        Failure::advised(
            format!("`{path}` was made by another program after this sitting began"),
            "start `harm play` again, to go on from it or with another `--save`",
        )
    }
}
