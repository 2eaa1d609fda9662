//! Makes the record into a scenario, and tries that under the rules as they are on disk now.
//!
//! Those may not be the rules that it was played under. What was played is written all the same,
//! and a line that would stop the scenario is kept as a comment.

use std::path::Path;

use harm_engine::{
    Error, Game, LoadOptions, Outcome, Playthrough, Scenario, Sheet, Source, internals::fold,
};

use super::{
    lines::{is_check, keyword},
    record::{COMMENT, Record},
};
use crate::{failure::Failure, files::Rules};

/// The record as a scenario.
pub struct TriedScenario {
    /// The first is its `use` line.
    pub lines: Vec<String>,
    pub finding: Finding,
}

/// What came of playing it.
#[derive(Clone, Copy, PartialEq)]
pub enum Finding {
    SameSheets,
    OtherSheets,
    RulesDoNotLoad,
}

impl TriedScenario {
    /// The scenario to keep in `file`, for the record that has led to `game`.
    pub fn new(record: &Record, game: &Game, file: &Path) -> Result<Self, Failure> {
        let mut lines = vec![record.origin.use_line(file, &record.settings)];
        lines.extend_from_slice(&record.lines);
        let mut trial = Trial {
            name: &file.to_string_lossy(),
            options: Rules::default().options()?,
            lines,
        };

        let characters: Vec<Sheet> = game
            .characters()
            .map(|(who, _)| game.sheet(who))
            .collect::<Result<_, _>>()?;
        let finding = trial.run(&Sheets {
            characters,
            shared: game.shared(),
        });
        Ok(Self {
            lines: trial.lines,
            finding,
        })
    }

    /// How many lines have been made comments.
    pub fn comment_count(&self) -> usize {
        self.lines
            .iter()
            .filter(|line| line.starts_with(COMMENT))
            .count()
    }
}

/// All that a game or a scenario has come to.
#[derive(Default)]
struct Sheets {
    characters: Vec<Sheet>,
    shared: Option<Sheet>,
}

impl Sheets {
    /// A scenario that names no character has one all the same, where a game has none.
    fn are_matched_by(&self, played: &Self) -> bool {
        let has_same_characters = self.characters.is_empty()
            || comparable(&self.characters) == comparable(&played.characters);
        has_same_characters
            && comparable(self.shared.as_slice()) == comparable(played.shared.as_slice())
    }
}

struct Trial<'a> {
    /// The scenario's file, from which its `use` line finds the ruleset.
    name: &'a str,
    options: LoadOptions<'a>,
    lines: Vec<String>,
}

impl Trial<'_> {
    /// Makes comments of lines until the rest can be played, and compares what they come to.
    fn run(&mut self, wanted: &Sheets) -> Finding {
        let Ok(rules) = self.load(&self.lines[0]) else {
            return Finding::RulesDoNotLoad;
        };
        self.play_each_line(Game::new(rules.ruleset(), 0));
        let sheets = self.play_whole_scenario();

        if wanted.are_matched_by(&sheets) {
            Finding::SameSheets
        } else {
            Finding::OtherSheets
        }
    }

    /// A scenario stops at its first fault. A game goes on, and so finds them all in one pass.
    fn play_each_line(&mut self, mut game: Game) {
        game.set_asking_choices(false);
        for line in &mut self.lines[1..] {
            let is_read_at_end = is_check(line) && keyword(line) != "expect";
            let is_played = !is_read_at_end && !line.starts_with(COMMENT);
            if is_played && !matches!(game.play(line), Ok(Outcome::Done(_))) {
                line.insert_str(0, COMMENT);
            }
        }
    }

    /// What is left to go wrong is read at the end of a scenario, as a measure is. This plays it
    /// until nothing does, and gives its sheets: none, if an error is no line's fault.
    fn play_whole_scenario(&mut self) -> Sheets {
        loop {
            let error = match self.play_once() {
                Ok(sheets) => return sheets,
                Err(error) => error,
            };
            match self.blamed_line(&error) {
                Some(line) if !line.starts_with(COMMENT) => line.insert_str(0, COMMENT),
                _ => return Sheets::default(),
            }
        }
    }

    fn play_once(&self) -> Result<Sheets, Error> {
        let scenario = self.load(&self.lines.join("\n"))?;
        let played = Playthrough::untraced(&scenario, 0);
        match played.error {
            Some(error) => Err(error),
            None => Ok(Sheets {
                characters: played.characters,
                shared: played.shared,
            }),
        }
    }

    /// The first of the scenario's lines that an error points at, other than its `use` line.
    fn blamed_line(&mut self, error: &Error) -> Option<&mut String> {
        let place = error
            .problems()
            .iter()
            .flat_map(|problem| std::iter::once(problem).chain(&problem.related))
            .filter_map(|problem| problem.at.as_ref())
            .find(|place| place.file == self.name && place.line > 1)?;
        self.lines.get_mut(place.line - 1)
    }

    fn load(&self, text: &str) -> Result<Scenario, Error> {
        Scenario::load(Source::new(self.name, text), &self.options)
    }
}

/// A scenario spells each text one way, where the table may have typed both "cut" and "Cut".
fn comparable(sheets: &[Sheet]) -> Option<String> {
    serde_json::to_string(sheets).ok().map(|json| fold(&json))
}
