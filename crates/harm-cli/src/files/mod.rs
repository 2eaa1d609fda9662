//! Reading rulesets and scenarios from disk, and writing files whole or not at all.

mod locked;
mod streams;
mod writing;

use std::{
    fs::File,
    io::{self, Read},
    path::{Component, Path, PathBuf},
};

use harm_engine::{Limits, LoadOptions, Ruleset, Scenario, Source};

use crate::failure::{Failure, show_problems};
pub use locked::LockedFile;
pub use streams::is_stream;
pub use writing::{Existing, behind_links, write};

/// The flags of every command that reads a scenario.
#[derive(clap::Args, Clone, Default)]
pub struct Rules {
    #[command(flatten)]
    pub settings: Settings,
    /// Use this ruleset, a file or a bundled name, in place of the scenario's own
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,
    /// Changes to the scenario's `character` lines.
    #[arg(skip)]
    pub stats: Vec<(String, String)>,
}

#[derive(clap::Args, Clone, Default)]
pub struct Settings {
    /// Change one of the ruleset's settings
    #[arg(long = "set", value_name = "SETTING=VALUE", value_parser = setting)]
    pub changes: Vec<(String, String)>,
}

pub fn setting(text: &str) -> Result<(String, String), String> {
    text.split_once('=')
        .map(|(name, value)| (name.into(), value.into()))
        .ok_or_else(|| "write the setting's name, `=` and its value".into())
}

impl Rules {
    pub fn options(&self) -> Result<LoadOptions<'static>, Failure> {
        let options = self.settings.changes.iter().fold(
            LoadOptions::new().loader(&beside),
            |options, (name, value)| options.set(name, value),
        );
        let options = self.stats.iter().fold(options, |options, (name, value)| {
            options.set_stat(name, value)
        });
        Ok(self
            .rules
            .as_deref()
            .map(ruleset_source)
            .transpose()?
            .into_iter()
            .fold(options, LoadOptions::rules))
    }

    /// Loads a scenario, and shows its own warnings. Its ruleset's are for when that is itself checked.
    pub fn scenario(&self, path: &Path) -> Result<Scenario, Failure> {
        let scenario = self.scenario_quietly(path)?;
        show_problems(scenario.warnings());
        Ok(scenario)
    }

    /// Loads a scenario, and leaves its warnings to the caller.
    pub fn scenario_quietly(&self, path: &Path) -> Result<Scenario, Failure> {
        if has_extension(path, "ron") {
            return Err(Failure::Plain(format!(
                "`{}` is a ruleset, and this needs a scenario (a `.harm` file) that uses it",
                path.display()
            )));
        }
        Ok(Scenario::load(source(path)?, &self.options()?)?)
    }

    /// `name` is a path, or a bundled ruleset's name.
    pub fn ruleset(&self, name: &Path) -> Result<Ruleset, Failure> {
        Ok(Ruleset::load(ruleset_source(name)?, &self.options()?)?)
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub fn ruleset_source(name: &Path) -> Result<Source, Failure> {
    match name.to_str() {
        Some(word) if !word.contains(['.', '/', '\\']) && !name.is_file() => {
            Ok(Ruleset::bundled_source(word)?)
        }
        _ => source(name),
    }
}

pub fn source(path: &Path) -> Result<Source, Failure> {
    read(path).map_err(|why| unreadable(path, &why))
}

fn unreadable(path: &Path, why: &str) -> Failure {
    Failure::Plain(format!("cannot read `{}`: {why}", path.display()))
}

/// Loads a path that is written in the file `from`.
fn beside(path: &str, from: &str) -> Result<Source, String> {
    // Windows writes a path with backslashes, and the file may be read anywhere.
    let path = path.replace('\\', "/");
    let path = tidy(&Path::new(from).parent().unwrap_or(Path::new("")).join(path));
    // A stranger's ruleset could name a pipe or a device, which might never end.
    if path.exists() && !path.is_file() {
        return Err("it is not a file".into());
    }
    read(&path)
}

/// Drops `.` and `folder/..`, so that one file has one name however it is reached.
fn tidy(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut tidy, part| {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() && !tidy.is_symlink() => {
                drop(tidy.pop())
            }
            part => tidy.push(part),
        }
        tidy
    })
}

fn read(path: &Path) -> Result<Source, String> {
    read_open(&File::open(path).map_err(|error| plainly(&error))?, path)
}

fn read_open(file: &File, path: &Path) -> Result<Source, String> {
    let (most, mut bytes) = (Limits::default().file_size, vec![]);
    file.take(most as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| plainly(&error))?;
    if bytes.len() > most {
        return Err(format!(
            "it is too long: the `file_size` limit is {most} bytes"
        ));
    }
    let (text, _, damaged) = encoding_rs::UTF_8.decode(&bytes);
    match text.find(|c| c == '\0' || damaged && c == char::REPLACEMENT_CHARACTER) {
        Some(at) => {
            let (line, column) = (
                text[..at].split('\n').count(),
                text[..at].chars().rev().take_while(|c| *c != '\n').count() + 1,
            );
            Err(format!(
                "at {}:{line}:{column} it is not UTF-8 text. Save it again, with UTF-8 as its encoding",
                path.display()
            ))
        }
        None => Ok(Source::new(path.to_string_lossy(), text)),
    }
}

fn plainly(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file or folder".into(),
        io::ErrorKind::IsADirectory => "it is a folder".into(),
        io::ErrorKind::AlreadyExists => "it exists already".into(),
        kind => kind.to_string(),
    }
}
