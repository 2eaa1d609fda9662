//! Reading a file as text, up to the size limit.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use harm_engine::{Limits, Source};

use super::{
    errors::{plain_reason, unreadable},
    paths::normalize,
};
use crate::{failure::Failure, watch};

/// Reads a file that the user has named.
pub fn source(path: &Path) -> Result<Source, Failure> {
    read(path).map_err(|why| unreadable(path, &why))
}

/// Reads a path that is written in the file `from`, after `use` or `extends`.
pub fn read_beside(path: &str, from: &str) -> Result<Source, String> {
    read_plain_file(&path_beside(path, from))
}

/// The file that such a path stands for.
pub fn path_beside(path: &str, from: &str) -> PathBuf {
    let folder = Path::new(from).parent().unwrap_or(Path::new(""));
    // Windows writes a path with backslashes, and the file may be read anywhere.
    normalize(&folder.join(path.replace('\\', "/")))
}

/// A stranger's ruleset could name a pipe or a device, which might never end.
pub fn read_plain_file(path: &Path) -> Result<Source, String> {
    if path.exists() && !path.is_file() {
        return Err("it is not a file".into());
    }
    read(path)
}

fn read(path: &Path) -> Result<Source, String> {
    watch::note_file(path);
    let file = File::open(path).map_err(|error| plain_reason(&error))?;
    read_open(&file, path)
}

pub(super) fn read_open(file: &File, path: &Path) -> Result<Source, String> {
    let limit = Limits::default().file_size;
    let mut bytes = vec![];
    file.take(limit as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| plain_reason(&error))?;
    if bytes.len() > limit {
        return Err(format!(
            "it is too long: the `file_size` limit is {limit} bytes"
        ));
    }
    decode(&bytes, path)
}

/// Takes UTF-8, or UTF-16 that starts with a byte-order mark. Without one it shows as zero bytes.
fn decode(bytes: &[u8], path: &Path) -> Result<Source, String> {
    let (text, _, had_errors) = encoding_rs::UTF_8.decode(bytes);
    let is_damage = |c| c == '\0' || (had_errors && c == char::REPLACEMENT_CHARACTER);
    let Some(offset) = text.find(is_damage) else {
        return Ok(Source::new(path.to_string_lossy(), text));
    };

    let before = &text[..offset];
    let line = before.matches('\n').count() + 1;
    let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
    Err(format!(
        "at {}:{line}:{column} it is not UTF-8 text. Save it again, with UTF-8 as its encoding",
        path.display()
    ))
}
