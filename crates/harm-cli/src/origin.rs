//! Where a ruleset came from, so that a file written now can name it later.

use std::path::{Path, PathBuf};

use harm_engine::{Ruleset, Source, Value};

use crate::{failure::Failure, files};

#[derive(Clone, PartialEq)]
pub enum Origin {
    Bundled(String),
    /// From the root, through no link.
    File(PathBuf),
}

impl Origin {
    pub fn of(ruleset: &Ruleset) -> Result<Self, Failure> {
        let name = ruleset.source_name();
        let is_source = |bundled: &&str| {
            Ruleset::bundled_source(bundled).is_ok_and(|source| source.name() == name)
        };
        match Ruleset::bundled_names().find(is_source) {
            Some(bundled) => Ok(Self::Bundled(bundled.into())),
            None => {
                let lost = |error| Failure::Plain(format!("cannot find `{name}`: {error}"));
                let file = Path::new(name).file_name().unwrap_or_default();
                Ok(Self::File(
                    folder_of(Path::new(name)).map_err(lost)?.join(file),
                ))
            }
        }
    }

    /// What `name` means where it is written in `file`.
    pub fn named(name: &str, file: &Path) -> Self {
        match name.contains(['.', '/', '\\']) {
            true => Self::File(file.with_file_name("").join(name)),
            false => Self::Bundled(name.into()),
        }
    }

    pub fn source(&self) -> Result<Source, Failure> {
        match self {
            Self::Bundled(name) => Ok(Ruleset::bundled_source(name)?),
            Self::File(path) => files::source(path),
        }
    }

    /// Its name as `file` would write it. A path is relative, so that the two can move together.
    pub fn seen_from(&self, file: &Path) -> String {
        match self {
            Self::Bundled(name) => name.clone(),
            Self::File(path) => {
                let relative = folder_of(file)
                    .ok()
                    .and_then(|folder| pathdiff::diff_paths(path, folder));
                let path = relative
                    .as_ref()
                    .unwrap_or(path)
                    .to_string_lossy()
                    .replace(std::path::MAIN_SEPARATOR, "/");
                if path.contains(['.', '/']) {
                    path
                } else {
                    format!("./{path}")
                }
            }
        }
    }

    /// The first line of a scenario that is kept in `file`.
    pub fn use_line(&self, file: &Path, settings: &[(String, String)]) -> String {
        let name = self.seen_from(file);
        let name = if matches!(self, Self::File(_)) {
            Value::Text(name).literal()
        } else {
            name
        };
        settings
            .iter()
            .fold(format!("use {name}"), |line, (setting, value)| {
                format!("{line} {setting}={value}")
            })
    }
}

fn folder_of(file: &Path) -> std::io::Result<PathBuf> {
    Path::new(".")
        .join(file.parent().unwrap_or(Path::new("")))
        .canonicalize()
}
