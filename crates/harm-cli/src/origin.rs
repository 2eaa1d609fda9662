//! Where a ruleset came from, so that a file written now can name it later.

use std::{
    io,
    path::{MAIN_SEPARATOR, Path, PathBuf},
};

use harm_engine::{Ruleset, Source, Value};

use crate::{failure::Failure, files};

#[derive(Clone, PartialEq)]
pub enum Origin {
    /// A bundled ruleset's name.
    Bundled(String),
    /// A path from the root, through no link to a folder.
    File(PathBuf),
}

impl Origin {
    pub fn of(ruleset: &Ruleset) -> Result<Self, Failure> {
        let source_name = ruleset.source_name();
        if let Some(name) = bundled_name(source_name) {
            return Ok(Self::Bundled(name.into()));
        }

        let path = Path::new(source_name);
        let folder = real_folder_of(path)
            .map_err(|error| Failure::Unplaced(format!("cannot find `{source_name}`: {error}")))?;
        let file_name = path.file_name().unwrap_or_default();
        Ok(Self::File(folder.join(file_name)))
    }

    /// What `name` means where it is written in `file`.
    pub fn named(name: &str, file: &Path) -> Self {
        if files::looks_like_path(name) {
            Self::File(file.with_file_name("").join(name))
        } else {
            Self::Bundled(name.into())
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
        let path = match self {
            Self::Bundled(name) => return name.clone(),
            Self::File(path) => relative_path(path, file).unwrap_or_else(|| path.clone()),
        };
        let written = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
        if written.contains(['.', '/']) {
            written
        } else {
            // A bare word would be taken for a bundled ruleset's name.
            format!("./{written}")
        }
    }

    /// The first line of a scenario that is kept in `file`.
    pub fn use_line(&self, file: &Path, settings: &[(String, String)]) -> String {
        let mut line = match self {
            Self::Bundled(name) => format!("use {name}"),
            Self::File(_) => format!("use {}", Value::Text(self.seen_from(file)).literal()),
        };
        for (setting, value) in settings {
            line += &format!(" {setting}={value}");
        }
        line
    }
}

/// The name of the bundled ruleset whose source is called this, if there is one.
pub fn bundled_name(source_name: &str) -> Option<&'static str> {
    Ruleset::bundled_names()
        .find(|name| Ruleset::bundled_source(name).is_ok_and(|source| source.name() == source_name))
}

/// The way to `path` from the folder that holds `file`.
fn relative_path(path: &Path, file: &Path) -> Option<PathBuf> {
    pathdiff::diff_paths(path, real_folder_of(file).ok()?)
}

fn real_folder_of(file: &Path) -> io::Result<PathBuf> {
    files::folder_of(file).canonicalize()
}
