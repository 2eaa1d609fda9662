//! What has been played, and under which rules, so that it can be written out as a scenario.

use harm_engine::{Fact, Ruleset, Step, internals::fold, transcript};

use super::lines::keyword;
use crate::{failure::Failure, files::Rules, origin::Origin};

pub const COMMENT: &str = "# ";

/// All that a scenario needs to come to the present sheets.
#[derive(Clone)]
pub struct Record {
    pub origin: Origin,
    /// The name and value of each setting that is not as the ruleset has it.
    pub settings: Vec<(String, String)>,
    /// With every value written out, and every roll and choice answered.
    pub lines: Vec<String>,
}

impl Record {
    /// A record with no lines yet.
    pub fn new(ruleset: &Ruleset) -> Result<Self, Failure> {
        let origin = Origin::of(ruleset)?;
        let settings = changed_settings(ruleset, &origin)?;
        Ok(Self {
            origin,
            settings,
            lines: vec![],
        })
    }

    pub fn has_same_rules(&self, other: &Self) -> bool {
        self.origin == other.origin && self.settings == other.settings
    }

    /// Whether a `let` of this name has been played.
    pub fn has_let(&self, name: &str) -> bool {
        let mut names_in_lets = self.lines.iter().filter_map(|line| {
            let (name, _) = line.strip_prefix("let ")?.split_once('=')?;
            Some(fold(name))
        });
        names_in_lets.any(|own| own == fold(name))
    }

    /// Adds the lines that play these steps again.
    pub fn add(&mut self, steps: &[Step]) {
        let starts = steps.iter().filter(|step| step.starts_line());
        for (start, line) in starts.zip(transcript(steps)) {
            if is_refused_for_several(start) {
                self.lines.push(format!("{COMMENT}{line}"));
            } else {
                self.lines.push(line);
            }
        }
    }
}

/// Such a line is traced as it was typed, with its dice unrolled, so it might not hold under another
/// seed. It changed nothing. It alone is no one character's, and yet starts with names.
fn is_refused_for_several(start: &Step) -> bool {
    matches!(start.fact, Fact::Event { .. })
        && start.who.is_none()
        && keyword(&start.text).is_empty()
}

/// Finds them by loading the ruleset again, with none changed. If it does not load so, all count.
fn changed_settings(ruleset: &Ruleset, origin: &Origin) -> Result<Vec<(String, String)>, Failure> {
    let defaults = match Ruleset::load(origin.source()?, &Rules::default().options()?) {
        Ok(unchanged) => unchanged.outline().settings,
        Err(_) => vec![],
    };

    let mut changed = vec![];
    for (position, setting) in ruleset.outline().settings.into_iter().enumerate() {
        let default = defaults.get(position).map(|default| &default.value);
        if default != Some(&setting.value) {
            changed.push((setting.name, setting.value.to_string()));
        }
    }
    Ok(changed)
}
