//! `write`: the sitting as a scenario, tried under the rules as they are on disk now.
//!
//! Those may not be the rules that it was played under. What was played is written all the same,
//! and a line that would stop the scenario is kept as a comment.

use std::path::Path;

use harm_engine::{Game, LoadOptions, Outcome, Playthrough, Scenario, Sheet, Source, fold};

use super::record::{Record, is_check, keyword};
use crate::{failure::Failure, files::Rules};

const COMMENT: &str = "# ";

pub struct Replay {
    /// The first is its `use` line.
    lines: Vec<String>,
    pub fit: Fit,
}

/// What comes of playing it.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    SameSheets,
    OtherSheets,
    RulesDoNotLoad,
}

impl Replay {
    /// The scenario to keep in `file`, for the sitting that has led to `game`.
    pub fn of(record: &Record, game: &Game, file: &Path) -> Result<Self, Failure> {
        let mut lines = vec![record.origin.use_line(file, &record.settings)];
        lines.extend_from_slice(&record.lines);
        let mut trial = Trial {
            name: &file.to_string_lossy(),
            options: Rules::default().options()?,
            lines,
        };
        let sheets: Vec<Sheet> = game
            .characters()
            .map(|(who, _)| game.sheet(who))
            .collect::<Result<_, _>>()?;
        let fit = match trial.play() {
            Some(replayed) if sheets.is_empty() || compared(&replayed) == compared(&sheets) => {
                Fit::SameSheets
            }
            Some(_) => Fit::OtherSheets,
            None => Fit::RulesDoNotLoad,
        };
        Ok(Self {
            lines: trial.lines,
            fit,
        })
    }

    pub fn lines(&self) -> &[String] {
        &self.lines
    }

    /// How many lines have been made comments.
    pub fn comments(&self) -> usize {
        self.lines
            .iter()
            .filter(|line| line.starts_with(COMMENT))
            .count()
    }
}

struct Trial<'a> {
    name: &'a str,
    options: LoadOptions<'a>,
    lines: Vec<String>,
}

impl Trial<'_> {
    /// Makes comments of lines until the rest can be played, and gives the sheets that they come to.
    fn play(&mut self) -> Option<Vec<Sheet>> {
        self.play_each_line()?;
        // What is left to go wrong is read at the end of a scenario, as a measure is.
        loop {
            let scenario =
                Scenario::load(Source::new(self.name, self.lines.join("\n")), &self.options);
            let error = match scenario.map(|scenario| Playthrough::untraced(&scenario, 0)) {
                Ok(Playthrough {
                    error: Some(error), ..
                })
                | Err(error) => error,
                Ok(played) => return Some(played.characters),
            };
            let problems = error
                .problems()
                .iter()
                .flat_map(|problem| std::iter::once(problem).chain(&problem.related));
            let mut places = problems.filter_map(|problem| problem.at.as_ref());
            let blamed = places.find(|at| at.file == self.name && at.line > 1);
            match blamed.and_then(|at| self.lines.get_mut(at.line - 1)) {
                Some(line) if !line.starts_with(COMMENT) => line.insert_str(0, COMMENT),
                _ => return Some(vec![]),
            }
        }
    }

    /// A scenario stops at its first fault. A game goes on, and so finds them all in one pass.
    fn play_each_line(&mut self) -> Option<()> {
        let (use_line, lines) = self.lines.split_first_mut()?;
        let scenario = Scenario::load(Source::new(self.name, use_line), &self.options).ok()?;
        let mut game = Game::new(scenario.ruleset(), 0);
        game.set_asking_choices(false);
        for line in lines {
            let is_read_at_end = is_check(line) && keyword(line) != "expect";
            if !is_read_at_end && !matches!(game.play(line), Ok(Outcome::Done(_))) {
                line.insert_str(0, COMMENT);
            }
        }
        Some(())
    }
}

/// A scenario spells each text one way, where the table may have typed both "cut" and "Cut".
fn compared(sheets: &[Sheet]) -> Option<String> {
    serde_json::to_string(sheets).ok().map(|json| fold(&json))
}
