//! `--save`: the engine's save, with notes of where its ruleset is and what has been played.

use std::path::Path;

use harm_engine::{Game, Limits, Ruleset, Save, Source};

use super::record::Record;
use crate::{
    failure::{Failure, show_problems},
    files::{self, Existing, Rules},
    origin::Origin,
};

const RULESET: &str = "ruleset";
const SETTINGS: &str = "settings";
const LINES: &str = "lines";

pub fn write(path: &Path, game: &Game, record: &Record) -> Result<(), Failure> {
    let settings: Vec<String> = record.settings.iter().map(|(name, value)| format!("{name}={value}")).collect();
    let save = game.save().with_note(RULESET, &record.origin.seen_from(path)).with_note(SETTINGS, &settings.join(" "));
    let most = Limits::default().file_size;
    // A file past the limit would never open again, and the sheets matter more than how they came about.
    let texts = [true, false].into_iter().map(|with_lines| match with_lines {
        true => format!("{}\n", save.clone().with_note(LINES, &record.lines.join("\n"))),
        false => format!("{save}\n"),
    });
    let text = texts.into_iter().find(|text| text.len() <= most);
    let too_long =
        || Failure::Plain(format!("cannot write `{}`: the `file_size` limit is {most} bytes", path.display()));
    files::write(path, &text.ok_or_else(too_long)?, Existing::Replace)
}

/// Opens it under `given`, or else under the ruleset that it names. Whatever no longer fits is shown.
pub fn resume(path: &Path, given: Option<&Path>, changes: &Rules) -> Result<(Game, Record), Failure> {
    if path.exists() && !path.is_file() {
        return Err(Failure::Plain(format!("cannot keep a save in `{}`: it is not a file", path.display())));
    }
    let save = Save::read(&files::source(path)?)?;
    let source = match given {
        Some(given) => files::ruleset_source(given)?,
        None => named_source(&save, path)?,
    };
    let load = |saved: &[(String, String)]| -> Result<Ruleset, Failure> {
        let mut rules = changes.clone();
        let is_overridden = |name: &str| changes.settings.changes.iter().any(|(own, _)| own.eq_ignore_ascii_case(name));
        rules.settings.changes.extend(saved.iter().filter(|(name, _)| !is_overridden(name)).cloned());
        Ok(Ruleset::load(source.clone(), &rules.options()?)?)
    };
    let mut ruleset = load(&[])?;
    let (mut kept, mut lost) = (vec![], vec![]);
    for setting in save.note(SETTINGS).unwrap_or_default().split_whitespace() {
        let with_it = [&kept[..], files::setting(setting).ok().as_slice()].concat();
        match load(&with_it) {
            Ok(loaded) => (ruleset, kept) = (loaded, with_it),
            Err(_) => lost.push(setting),
        }
    }
    let (game, misfits) = Game::resume(&ruleset, &save)?;
    show_problems(&misfits);
    for setting in lost {
        crate::failure::warn(&format!("the save was played with `{setting}`, which these rules do not take"));
    }
    let lines = save.note(LINES).unwrap_or_default().lines().map(String::from).collect();
    Ok((game, Record { lines, ..Record::new(&ruleset)? }))
}

fn named_source(save: &Save, path: &Path) -> Result<Source, Failure> {
    // Another program's save has only the game's name.
    let is_its_game = |name: &&str| Ruleset::bundled(name).is_ok_and(|rules| rules.name() == save.ruleset_name());
    let unnamed = || format!("`{}` does not say where the rules of {} are", path.display(), save.ruleset_name());
    let name = save.note(RULESET).or_else(|| Ruleset::bundled_names().find(is_its_game));
    let help = "name them, as in `harm play mine.ron --save FILE`";
    match Origin::named(name.ok_or_else(|| Failure::advised(unnamed(), help))?, path) {
        Origin::File(file) if !file.is_file() => {
            Err(Failure::advised(format!("this save's ruleset is no longer at `{}`", file.display()), help))
        }
        origin => origin.source(),
    }
}
