//! The texts that came with a request, which stand in for a file system.

use std::sync::Mutex;

use harm_dsl::{Loader, Source};
use rustc_hash::FxHashMap;

use crate::{
    internals::Disk,
    paths::{beside, normalize},
};

#[derive(Debug, Default)]
pub(crate) struct Files {
    texts: FxHashMap<String, String>,
    disk: Option<Disk>,
    /// Paths that were asked for in vain. A host with a disk reads them and calls again.
    missing: Mutex<Vec<String>>,
}

impl Files {
    /// No texts yet, and perhaps a disk for the paths that have none.
    pub fn over(disk: Option<Disk>) -> Self {
        Self {
            disk,
            ..Self::default()
        }
    }

    pub fn has_disk(&self) -> bool {
        self.disk.is_some()
    }
    pub fn add(&mut self, path: &str, text: String) {
        self.texts.insert(normalize(path), text);
    }

    /// The text just as the host gave it.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.texts.get(&normalize(path)).map(String::as_str)
    }

    /// It has the name by which `use` and `extends` would reach it.
    pub fn source(&self, path: &str) -> Option<Source> {
        Some(Source::new(normalize(path), self.text(path)?))
    }

    pub fn sources(&self) -> Vec<Source> {
        self.texts
            .iter()
            .map(|(path, text)| Source::new(path, text))
            .collect()
    }

    /// Notes the path as missing if there is no such file.
    pub fn open(&self, path: &str) -> Result<Source, String> {
        if let Some(text) = self.text(path) {
            return Ok(Source::new(path, text));
        }
        if let Some(read) = self.disk {
            // It keeps the name that the caller gave it, as it does at the command line.
            return read(path, "").map(|found| Source::new(path, found.with_separators()));
        }
        if let Ok(mut missing) = self.missing.lock() {
            missing.push(normalize(path));
        }
        Err("there is no such file".into())
    }

    pub fn missing(&self) -> Vec<String> {
        match self.missing.lock() {
            Ok(missing) => missing.clone(),
            Err(_) => vec![],
        }
    }
}

impl Clone for Files {
    fn clone(&self) -> Self {
        Self {
            texts: self.texts.clone(),
            disk: self.disk,
            missing: Mutex::new(self.missing()),
        }
    }
}

impl Loader for Files {
    fn load(&self, path: &str, from: &str) -> Result<Source, String> {
        let whole = beside(path, from);
        match self.disk {
            // Only the disk can tell where `..` leads from a linked folder.
            Some(read) if self.text(&whole).is_none() => read(path, from),
            _ => self.open(&whole),
        }
    }
}
