//! A hidden file beside the save, which only one process can have open, and which Windows deletes as it closes.
//!
//! The save itself cannot be held open: not every drive lets an open file be replaced, or lets it keep its
//! identity when it is renamed. A lock on it would also stop other programs from reading it.

use std::{
    fs::File,
    io::{self, ErrorKind},
    os::windows::fs::OpenOptionsExt,
    path::Path,
};

use crate::files::{
    behind_links,
    writing::{Existing, put_in_place},
};

const FILE_ATTRIBUTE_HIDDEN: u32 = 0x2;
const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
const SHARE_WITH_NOBODY: u32 = 0;
const ERROR_SHARING_VIOLATION: i32 = 32;

pub struct Lock {
    /// There is none in a folder that takes no new file. A save there can still be read, and never replaced.
    _held: Option<File>,
    existing: Existing,
}

impl Lock {
    pub fn take(path: &Path) -> io::Result<Self> {
        let opened = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .share_mode(SHARE_WITH_NOBODY)
            .attributes(FILE_ATTRIBUTE_HIDDEN)
            .custom_flags(FILE_FLAG_DELETE_ON_CLOSE)
            .open(behind_links(path).with_added_extension("harm-lock"));
        if let Err(error) = &opened
            && error.raw_os_error() == Some(ERROR_SHARING_VIOLATION)
        {
            return Err(ErrorKind::WouldBlock.into());
        }
        Ok(Self {
            _held: opened.ok(),
            existing: if path.try_exists()? {
                Existing::Replace
            } else {
                Existing::Keep
            },
        })
    }

    pub fn file(&self, path: &Path) -> io::Result<Option<File>> {
        match self.existing {
            Existing::Replace => File::open(path).map(Some),
            Existing::Keep => Ok(None),
        }
    }

    pub fn replace(&mut self, path: &Path, text: &str) -> io::Result<()> {
        put_in_place(path, text, self.existing, |_| {})?;
        self.existing = Existing::Replace;
        Ok(())
    }
}
