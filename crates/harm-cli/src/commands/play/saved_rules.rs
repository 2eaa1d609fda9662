//! Finds the ruleset that a save was played under, and loads it with the save's settings.

use std::path::Path;

use harm_engine::{Ruleset, Source};

use crate::{
    failure::{Failure, warn},
    files::{self, Rules},
    origin::Origin,
};

const NAME_THE_RULES: &str = "name the rules, as in `harm play mine.ron --save FILE`";

/// A save's ruleset, as it loads today.
pub struct LoadedRules {
    pub ruleset: Ruleset,
    /// The name and value of each of the save's settings that it no longer takes.
    pub lost_settings: Vec<(String, String)>,
}

/// Loads a ruleset with as many of `saved_settings` as it takes. `changes` override them.
pub fn load_with_settings(
    source: &Source,
    changes: &Rules,
    saved_settings: Vec<(String, String)>,
) -> Result<LoadedRules, Failure> {
    let load = |rules: &Rules| -> Result<Ruleset, Failure> {
        Ok(Ruleset::load(source.clone(), &rules.options()?)?)
    };
    let mut rules = changes.clone();
    let mut ruleset = load(&rules)?;
    let mut lost_settings = vec![];

    // They are added one at a time, so that one which no longer fits does not lose the others.
    for (name, value) in saved_settings {
        let mut overrides = changes.settings.changes.iter();
        if overrides.any(|(own, _)| own.eq_ignore_ascii_case(&name)) {
            continue;
        }

        rules.settings.changes.push((name, value));
        match load(&rules) {
            Ok(loaded) => ruleset = loaded,
            Err(_) => lost_settings.extend(rules.settings.changes.pop()),
        }
    }
    Ok(LoadedRules {
        ruleset,
        lost_settings,
    })
}

/// The text of the ruleset for the save at `save_path`. `note` is where the save says that it is.
pub fn find_ruleset(
    note: Option<&str>,
    game_name: &str,
    save_path: &Path,
) -> Result<Source, Failure> {
    // Another program's save has only the game's name.
    let Some(name) = note.or_else(|| bundled_game(game_name)) else {
        let path = save_path.display();
        let message = format!("`{path}` does not say where the rules of {game_name} are");
        return Err(Failure::advised(message, NAME_THE_RULES));
    };

    let from_file = read(&Origin::named(name, &files::behind_links(save_path)));
    // Release 1 wrote the path as it is seen from the link, if the save was kept through one.
    let from_link = read(&Origin::named(name, save_path));
    match (from_file, from_link) {
        (Ok(first), Ok(second)) if first.text() != second.text() => {
            Ok(likelier(game_name, first, second))
        }
        (Ok(source), _) | (_, Ok(source)) => Ok(source),
        (Err(failure), _) => Err(failure),
    }
}

/// The bundled ruleset whose game has this name.
fn bundled_game(game_name: &str) -> Option<&'static str> {
    Ruleset::bundled_names()
        .find(|name| Ruleset::bundled(name).is_ok_and(|rules| rules.name() == game_name))
}

fn read(origin: &Origin) -> Result<Source, Failure> {
    if let Origin::File(file) = origin
        && !file.is_file()
    {
        let message = format!("this save's ruleset is no longer at `{}`", file.display());
        return Err(Failure::advised(message, NAME_THE_RULES));
    }
    origin.source()
}

/// Of two rulesets that the save could mean, the one that has its game's name, or else the first.
fn likelier(game_name: &str, first: Source, second: Source) -> Source {
    if !is_game(&second, game_name) {
        return first;
    }
    if !is_game(&first, game_name) {
        return second;
    }
    warn(&format!(
        "this save opens under `{}`. If you mean `{}`, name it",
        first.name(),
        second.name()
    ));
    first
}

fn is_game(source: &Source, game_name: &str) -> bool {
    let Ok(options) = Rules::default().options() else {
        return false;
    };
    Ruleset::load(source.clone(), &options).is_ok_and(|rules| rules.name() == game_name)
}
