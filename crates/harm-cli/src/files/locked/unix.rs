//! The system's own lock, on the file itself, so that no second file is needed.
//!
//! A lock stays with a file and not with its name. So each new version is locked before it is renamed
//! over the old one, and the name is never free.

use std::{
    fs::{File, TryLockError},
    io::{self, ErrorKind},
    path::Path,
};

use same_file::Handle;

use crate::files::writing::{Existing, put_in_place};

pub struct Lock {
    /// There is none until the file exists.
    locked: Option<Handle>,
}

impl Lock {
    pub fn take(path: &Path) -> io::Result<Self> {
        let mut lock = Self { locked: None };
        lock.follow(path)?;
        Ok(lock)
    }

    pub fn file(&self, _: &Path) -> io::Result<Option<File>> {
        let locked = self.locked.as_ref();
        locked.map(|own| own.as_file().try_clone()).transpose()
    }

    pub fn replace(&mut self, path: &Path, text: &str) -> io::Result<()> {
        if self.locked.is_some() {
            // Another program may have replaced or removed it since the last time.
            self.follow(path)?;
        }
        let existing = match self.locked {
            Some(_) => Existing::Replace,
            None => Existing::Keep,
        };

        // Nobody else has the new file, so this fails only on a file system that has no locks.
        let lock_new = |new: &File| _ = new.try_lock();
        let new = put_in_place(path, text, existing, lock_new)?;
        self.locked = Some(Handle::from_file(new)?);
        Ok(())
    }

    /// Locks whichever file has the name now. Its last holder may replace it between our opening
    /// it and our locking it, so this goes on until the name is seen to lead to the locked file.
    fn follow(&mut self, path: &Path) -> io::Result<()> {
        loop {
            let named = match Handle::from_path(path) {
                Ok(named) => named,
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    self.locked = None;
                    return Ok(());
                }
                Err(error) => return Err(error),
            };
            if self.locked.as_ref() == Some(&named) {
                return Ok(());
            }

            match named.as_file().try_lock() {
                Ok(()) => self.locked = Some(named),
                Err(TryLockError::WouldBlock) => return Err(ErrorKind::WouldBlock.into()),
                // On a file system that has no locks, a save must still work.
                Err(TryLockError::Error(_)) => {
                    self.locked = Some(named);
                    return Ok(());
                }
            }
        }
    }
}
