//! `--save`: the engine's save, with notes of where its ruleset is and what has been played.

use std::path::{Path, PathBuf};

use harm_engine::{Game, Limits, Save, internals::fold};

use super::{
    record::Record,
    saved_rules::{find_ruleset, load_with_settings},
};
use crate::{
    failure::{Failure, show_problems, warn},
    files::{self, LockedFile, Rules},
};

/// The names of the notes.
const RULESET: &str = "ruleset";
const SETTINGS: &str = "settings";
const LINES: &str = "lines";

/// The file of a game, which no other run can use while this one has it.
pub struct SaveFile {
    file: LockedFile,
    /// As it was given.
    path: PathBuf,
}

impl SaveFile {
    /// The file need not exist yet.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        Ok(Self {
            file: LockedFile::open(path)?,
            path: path.into(),
        })
    }

    /// The game that it holds, if it exists: under the ruleset `given`, or else the one that it
    /// names. Whatever no longer fits is shown.
    pub fn resume(
        &self,
        given: Option<&Path>,
        changes: &Rules,
    ) -> Result<Option<(Game, Record)>, Failure> {
        let Some(text) = self.file.read()? else {
            return Ok(None);
        };
        let save = Save::read(&text)?;
        let source = match given {
            Some(given) => files::ruleset_source(given)?,
            None => find_ruleset(save.note(RULESET), save.ruleset_name(), &self.path)?,
        };
        let loaded = load_with_settings(&source, changes, saved_settings(&save))?;

        let (game, misfits) = Game::resume(&loaded.ruleset, &save)?;
        show_problems(&misfits);
        // The engine has warned of those that it knew of.
        let known = save.settings();
        for (name, value) in loaded.lost_settings {
            if known.get(&name).is_some() {
                continue;
            }
            warn(&format!(
                "the save was played with `{name}={value}`, which these rules do not take"
            ));
        }

        let mut record = Record::new(&loaded.ruleset)?;
        let lines = save.note(LINES).unwrap_or_default().lines();
        record.lines = lines.map(String::from).collect();
        Ok(Some((game, record)))
    }

    pub fn write(&mut self, game: &Game, record: &Record) -> Result<(), Failure> {
        let path = self.file.path();
        // Seen from the file itself, the ruleset is found by whatever link the save is opened.
        let ruleset = record.origin.seen_from(&files::behind_links(path));
        let settings: Vec<String> = record
            .settings
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        let save = game
            .save()
            .with_note(RULESET, &ruleset)
            .with_note(SETTINGS, &settings.join(" "));

        // A file past the limit would never open again, and the sheets matter more than how they
        // came about. So the lines are left out if they do not fit.
        let most = Limits::default().file_size;
        let with_lines = save.clone().with_note(LINES, &record.lines.join("\n"));
        let mut text = format!("{with_lines}\n");
        if text.len() > most {
            text = format!("{save}\n");
        }
        if text.len() > most {
            return Err(Failure::Unplaced(format!(
                "cannot write `{}`: the `file_size` limit is {most} bytes",
                path.display()
            )));
        }
        self.file.write(&text)
    }
}

/// The name and value of each setting that a save's game had changed. Release 1 kept them only in
/// the note, and another program's save has no note.
fn saved_settings(save: &Save) -> Vec<(String, String)> {
    let mut settings = vec![];
    for (name, value) in save.settings().iter() {
        settings.push((name.to_owned(), value.to_string()));
    }
    for written in save.note(SETTINGS).unwrap_or_default().split_whitespace() {
        if let Ok((name, value)) = files::setting(written)
            && settings.iter().all(|(known, _)| fold(known) != fold(&name))
        {
            settings.push((name, value));
        }
    }
    settings
}
