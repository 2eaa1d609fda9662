//! A line that leaves out a character whom its event needs, as `ana: attack` does. harm asks who
//! is meant, and then plays the line with that name.

use std::io::{self, Write};

use harm_engine::{
    Error, Game, Kind, Scenario,
    internals::{self, fold, spelt},
    printable,
};

use super::attempt::{Attempt, Ending};
use crate::{failure::Failure, show::BOLD};

pub struct MissingCharacter {
    /// The line, less any comment.
    line: String,
    /// How many lines of the input came before it.
    pub lines_before: usize,
    parameter: String,
    about: Option<String>,
    /// Those with whom the rules would not refuse the line; or everyone, if there are none such.
    pub offered: Vec<String>,
    /// What is wrong with the line, for if it is never answered.
    pub error: Error,
}

impl MissingCharacter {
    /// `None` unless that is what `error` says of the line, and there is someone to name.
    pub fn in_line(
        text: &str,
        lines_before: usize,
        error: &Error,
        game: &mut Game,
    ) -> Option<Self> {
        let (clause, _) = Scenario::skim(text);
        let (next_clause, _) = Scenario::skim(text[clause.end..].trim_start_matches([';', ' ']));
        if !next_clause.is_empty() || text[..clause.end].contains('{') {
            return None;
        }

        let message = &error.problems().first()?.message;
        let parameter = game
            .ruleset()
            .outline()
            .events
            .into_iter()
            .find_map(|event| {
                event.parameters.into_iter().find(|parameter| {
                    let lacking =
                        format!("`{}` needs a value for `{}`", event.name, parameter.name);
                    parameter.kind == Kind::Character && fold(message) == fold(&lacking)
                })
            })?;

        let mut missing = Self {
            line: text[..clause.end].into(),
            lines_before,
            parameter: parameter.name,
            about: parameter.about,
            offered: vec![],
            error: error.clone(),
        };
        missing.offered = missing.candidates(game);
        Some(missing).filter(|missing| !missing.offered.is_empty())
    }

    pub fn ask(&self, out: &mut impl Write) -> io::Result<()> {
        let about = self.about.as_deref().unwrap_or_default();
        let line = self.line.trim();
        let heading = format!("? {}: who is it, in `{line}`? {about}", self.parameter);
        writeln!(out, "{BOLD}{}{BOLD:#}", printable(heading.trim_end()))?;
        for (number, name) in (1..).zip(&self.offered) {
            writeln!(out, "  {number}. {}", printable(name))?;
        }
        Ok(())
    }

    /// The whole line, if `typed` is a number in the list or any character's name.
    pub fn answered(&self, typed: &str, game: &Game) -> Option<String> {
        let (clause, _) = Scenario::skim(typed);
        let answer = match typed[clause.clone()].split_once('=') {
            Some((name, answer)) if fold(name) == fold(&self.parameter) => answer,
            _ => &typed[clause],
        };
        let answer = answer.trim().trim_matches(['"', '“', '”']);

        let position = answer
            .parse::<usize>()
            .ok()
            .and_then(|number| number.checked_sub(1));
        if let Some(name) = position.and_then(|position| self.offered.get(position)) {
            return Some(self.with(name));
        }
        let is_name = !answer.is_empty() && game.character(answer).is_ok();
        is_name.then(|| self.with(answer))
    }

    pub fn wrong_answer(typed: &str) -> Failure {
        Failure::advised(
            format!("no character is called `{}`", typed.trim()),
            "type a name or its number; `cancel` gives up the line",
        )
    }

    fn with(&self, name: &str) -> String {
        format!("{} {}={}", self.line, self.parameter, spelt(name))
    }

    /// Tries the line with each character, and takes each try back.
    fn candidates(&self, game: &mut Game) -> Vec<String> {
        let names = game.characters().map(|(_, name)| name);
        let everyone: Vec<String> = names
            .filter(|name| !name.is_empty())
            .map(String::from)
            .collect();

        let mut allowed = everyone.clone();
        allowed.retain(|name| {
            let attempt = Attempt::on(game, |game| game.play(&self.with(name)));
            internals::undo(game, &attempt.undo);
            !matches!(attempt.ending, Ending::Refused(_))
        });
        if allowed.is_empty() {
            everyone
        } else {
            allowed
        }
    }
}
