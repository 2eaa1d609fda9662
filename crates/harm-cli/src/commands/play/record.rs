//! The sitting as a scenario.

use std::path::Path;

use harm_engine::{Game, Playthrough, Ruleset, Scenario, Sheet, Source, fold};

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
        let usual = usual.map(|usual| usual.outline().settings).unwrap_or_default();
        let settings = ruleset.outline().settings.into_iter().enumerate();
        let changed = settings.filter(|(at, setting)| usual.get(*at).is_none_or(|usual| usual.value != setting.value));
        Ok(Self {
            origin,
            settings: changed.map(|(_, setting)| (setting.name, setting.value.to_string())).collect(),
            lines: vec![],
        })
    }

    /// The text to keep in `file`. It is played first, since the rules may have changed under a
    /// save. A line that only checks is left as a comment if it does not hold there.
    pub fn scenario(&self, game: &Game, file: &Path) -> Result<String, Failure> {
        let mut lines = [vec![self.origin.use_line(file, &self.settings)], self.lines.clone()].concat();
        let (name, options) = (file.to_string_lossy(), Rules::default().options()?);
        let sheets: Vec<Sheet> = game.characters().map(|(who, _)| game.sheet(who)).collect::<Result<_, _>>()?;
        loop {
            let text = lines.join("\n") + "\n";
            let played =
                Scenario::load(Source::new(&name, &text), &options).map(|scenario| Playthrough::untraced(&scenario, 0));
            let error = match played {
                Ok(Playthrough { error: Some(error), .. }) | Err(error) => error,
                Ok(played) if compared(&played.characters) == compared(&sheets) || sheets.is_empty() => {
                    return Ok(text);
                }
                Ok(_) => break,
            };
            let places = error.problems().iter().filter_map(|problem| problem.at.as_ref()).filter(|at| at.file == name);
            let mut is_mended = false;
            for at in places {
                if let Some(line) = lines.get_mut(at.line - 1).filter(|line| is_check(line) || keyword(line) == "let") {
                    line.insert_str(0, "# ");
                    is_mended = true;
                }
            }
            if !is_mended {
                break;
            }
        }
        Err(Failure::advised(
            "no scenario can replay this sitting".into(),
            "its ruleset has changed since it began, or its save does not hold the lines that were played",
        ))
    }
}

/// A scenario spells each text one way, where the table may have typed both "cut" and "Cut".
fn compared(sheets: &[Sheet]) -> Option<String> {
    serde_json::to_string(sheets).ok().map(|json| fold(&json))
}

/// A line's first word, unless that is a character's name.
pub fn keyword(line: &str) -> String {
    let line = line.trim_start();
    let (word, rest) = line.split_at(line.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(line.len()));
    if rest.trim_start().starts_with(':') { String::new() } else { fold(word) }
}

/// Whether a line is about the play, and no part of it.
pub fn is_check(line: &str) -> bool {
    ["expect", "measure", "target", "snapshot"].contains(&keyword(line).as_str())
}
