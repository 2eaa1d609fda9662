//! The flags `--set` and `--rules`, and loading rulesets and scenarios as they say.

use std::path::{Path, PathBuf};

use harm_engine::{LoadOptions, Ruleset, Scenario, Source};

use super::{
    paths::{has_extension, looks_like_path},
    reading::{read_beside, source},
};
use crate::failure::{Failure, show_problems};

/// The flags of every command that reads a scenario.
#[derive(clap::Args, Clone, Default)]
pub struct Rules {
    #[command(flatten)]
    pub settings: Settings,
    /// Use this ruleset, a file or a bundled name, in place of the scenario's own
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,
    /// Take just this one of the scenario's cases
    #[arg(long, value_name = "NAME")]
    pub case: Option<String>,
}

#[derive(clap::Args, Clone, Default)]
pub struct Settings {
    /// Change one of the ruleset's settings
    #[arg(long = "set", value_name = "SETTING=VALUE", value_parser = setting)]
    pub changes: Vec<(String, String)>,
}

/// Splits `SETTING=VALUE`.
pub fn setting(text: &str) -> Result<(String, String), String> {
    match text.split_once('=') {
        Some((name, value)) => Ok((name.into(), value.into())),
        None => Err("write the setting's name, `=` and its value".into()),
    }
}

impl Rules {
    pub fn options(&self) -> Result<LoadOptions<'static>, Failure> {
        let mut options = LoadOptions::new().loader(&read_beside);
        for (name, value) in &self.settings.changes {
            options = options.set(name, value);
        }
        if let Some(name) = &self.rules {
            options = options.rules(ruleset_source(name)?);
        }
        if let Some(name) = &self.case {
            options = options.case(name);
        }
        Ok(options)
    }

    /// Loads a scenario, and shows its own warnings. Its ruleset's are left for `harm check`.
    pub fn scenario(&self, path: &Path) -> Result<Scenario, Failure> {
        let scenario = self.scenario_quietly(path)?;
        show_problems(scenario.warnings());
        Ok(scenario)
    }

    /// Loads a scenario, and leaves its warnings to the caller.
    pub fn scenario_quietly(&self, path: &Path) -> Result<Scenario, Failure> {
        Ok(Scenario::load(scenario_source(path)?, &self.options()?)?)
    }

    /// `name` is a path, or a bundled ruleset's name.
    pub fn ruleset(&self, name: &Path) -> Result<Ruleset, Failure> {
        Ok(Ruleset::load(ruleset_source(name)?, &self.options()?)?)
    }
}

pub fn scenario_source(path: &Path) -> Result<Source, Failure> {
    if has_extension(path, "ron") {
        return Err(Failure::Unplaced(format!(
            "`{}` is a ruleset, and this needs a scenario (a `.harm` file) that uses it",
            path.display()
        )));
    }
    source(path)
}

/// A bare word is a bundled ruleset's name, unless there is a file of that name.
pub fn ruleset_source(name: &Path) -> Result<Source, Failure> {
    match name.to_str() {
        Some(word) if !looks_like_path(word) && !name.is_file() => {
            Ok(Ruleset::bundled_source(word)?)
        }
        _ => source(name),
    }
}
