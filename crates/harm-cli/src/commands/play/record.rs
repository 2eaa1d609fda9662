//! What has been played in a sitting.

use harm_engine::{Ruleset, fold};

use crate::{failure::Failure, files::Rules, origin::Origin};

/// All that a scenario needs to come to the present sheets.
#[derive(Clone)]
pub struct Record {
    pub origin: Origin,
    /// Those that are not as the ruleset has them.
    pub settings: Vec<(String, String)>,
    /// With every value written out, and every roll and choice answered.
    pub lines: Vec<String>,
}

impl Record {
    pub fn new(ruleset: &Ruleset) -> Result<Self, Failure> {
        let origin = Origin::of(ruleset)?;
        let usual = Ruleset::load(origin.source()?, &Rules::default().options()?);
        let usual = usual
            .map(|usual| usual.outline().settings)
            .unwrap_or_default();
        let settings = ruleset.outline().settings.into_iter().enumerate();
        let changed = settings.filter(|(at, setting)| {
            usual
                .get(*at)
                .is_none_or(|usual| usual.value != setting.value)
        });
        Ok(Self {
            origin,
            settings: changed
                .map(|(_, setting)| (setting.name, setting.value.to_string()))
                .collect(),
            lines: vec![],
        })
    }
}

/// A line's first word, unless that is a character's name.
pub fn keyword(line: &str) -> String {
    let line = line.trim_start();
    let (word, rest) = line.split_at(
        line.find(|c: char| !c.is_alphanumeric() && c != '_')
            .unwrap_or(line.len()),
    );
    if rest.trim_start().starts_with(':') {
        String::new()
    } else {
        fold(word)
    }
}

/// Whether a line is about the play, and no part of it.
pub fn is_check(line: &str) -> bool {
    ["expect", "measure", "target", "snapshot"].contains(&keyword(line).as_str())
}
