//! `--save`: the engine's save, with notes of where its ruleset is and what has been played.

use std::path::Path;

use harm_engine::{Game, Limits, Ruleset, Save, Source};

use super::record::Record;
use crate::{
    failure::{Failure, show_problems, warn},
    files::{self, LockedFile, Rules},
    origin::Origin,
};

const RULESET: &str = "ruleset";
const SETTINGS: &str = "settings";
const LINES: &str = "lines";

const NAME_THEM: &str = "name the rules, as in `harm play mine.ron --save FILE`";

pub fn write(file: &mut LockedFile, game: &Game, record: &Record) -> Result<(), Failure> {
    let path = file.path();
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
    let most = Limits::default().file_size;
    // A file past the limit would never open again, and the sheets matter more than how they came about.
    let texts = [true, false]
        .into_iter()
        .map(|with_lines| match with_lines {
            true => format!(
                "{}\n",
                save.clone().with_note(LINES, &record.lines.join("\n"))
            ),
            false => format!("{save}\n"),
        });
    let text = texts.into_iter().find(|text| text.len() <= most);
    let too_long = || {
        Failure::Plain(format!(
            "cannot write `{}`: the `file_size` limit is {most} bytes",
            path.display()
        ))
    };
    let text = text.ok_or_else(too_long)?;
    file.write(&text)
}

/// Opens it under `given`, or else under the ruleset that it names. Whatever no longer fits is shown.
pub fn resume(
    text: &Source,
    path: &Path,
    given: Option<&Path>,
    changes: &Rules,
) -> Result<(Game, Record), Failure> {
    let save = Save::read(text)?;
    let source = match given {
        Some(given) => files::ruleset_source(given)?,
        None => named_source(&save, path)?,
    };
    let load = |saved: &[(String, String)]| -> Result<Ruleset, Failure> {
        let mut rules = changes.clone();
        let is_overridden = |name: &str| {
            changes
                .settings
                .changes
                .iter()
                .any(|(own, _)| own.eq_ignore_ascii_case(name))
        };
        rules.settings.changes.extend(
            saved
                .iter()
                .filter(|(name, _)| !is_overridden(name))
                .cloned(),
        );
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
        warn(&format!(
            "the save was played with `{setting}`, which these rules do not take"
        ));
    }
    let lines = save
        .note(LINES)
        .unwrap_or_default()
        .lines()
        .map(String::from)
        .collect();
    Ok((
        game,
        Record {
            lines,
            ..Record::new(&ruleset)?
        },
    ))
}

fn named_source(save: &Save, path: &Path) -> Result<Source, Failure> {
    // Another program's save has only the game's name.
    let is_its_game =
        |name: &&str| Ruleset::bundled(name).is_ok_and(|rules| rules.name() == save.ruleset_name());
    let unnamed = || {
        format!(
            "`{}` does not say where the rules of {} are",
            path.display(),
            save.ruleset_name()
        )
    };
    let name = save
        .note(RULESET)
        .or_else(|| Ruleset::bundled_names().find(is_its_game));
    let name = name.ok_or_else(|| Failure::advised(unnamed(), NAME_THEM))?;
    let from_file = Origin::named(name, &files::behind_links(path));
    // Release 1 wrote the path as it is seen from the link, if the save was kept through one.
    let from_link = Origin::named(name, path);
    match (stored(&from_file), stored(&from_link)) {
        (Ok(own), Ok(other)) if own.text() != other.text() => Ok(likelier(save, own, other)),
        (Ok(source), _) | (_, Ok(source)) => Ok(source),
        (Err(failure), _) => Err(failure),
    }
}

fn stored(origin: &Origin) -> Result<Source, Failure> {
    match origin {
        Origin::File(file) if !file.is_file() => Err(Failure::advised(
            format!("this save's ruleset is no longer at `{}`", file.display()),
            NAME_THEM,
        )),
        origin => origin.source(),
    }
}

/// Of two rulesets that the save could mean, the one that has its game's name, or else the first.
fn likelier(save: &Save, first: Source, second: Source) -> Source {
    let is_its_game = |source: &Source| {
        let rules = Rules::default()
            .options()
            .map(|options| Ruleset::load(source.clone(), &options));
        matches!(rules, Ok(Ok(rules)) if rules.name() == save.ruleset_name())
    };
    if !is_its_game(&second) {
        return first;
    }
    if !is_its_game(&first) {
        return second;
    }
    warn(&format!(
        "this save opens under `{}`. If you mean `{}`, name it",
        first.name(),
        second.name()
    ));
    first
}
