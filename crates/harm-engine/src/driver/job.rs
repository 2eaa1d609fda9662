//! What one run of the machine is about: whose sheets, which inputs, and what things are called.

use std::sync::Arc;

use harm_dsl::ir::{Program, Scope, Sources};

use crate::{
    character::{Character, CharacterId},
    globals::Globals,
    machine::{Code, SheetAt},
    spellings::Spell,
};

/// What the driver needs for one run, besides the code and the game's state.
pub(crate) struct Job<'a> {
    /// Whom a task's code is run for. A line has none, since its code numbers the characters as
    /// the game does.
    pub subject: Option<CharacterId>,
    pub inputs: &'a [i64],
    /// What the code's spans point into.
    pub sources: &'a Sources,
    /// The texts that come in with the code or its inputs.
    pub spell: Spell<'a>,
    /// The name of a character that a line is making, which is not in scope yet.
    pub new_name: Option<&'a str>,
}

impl<'a> Job<'a> {
    /// For a task, which is the ruleset's own code.
    pub fn for_character(
        program: &'a Program,
        who: CharacterId,
        inputs: &'a [i64],
        spell: Spell<'a>,
    ) -> Self {
        Self {
            subject: Some(who),
            inputs,
            sources: &program.sources,
            spell,
            new_name: None,
        }
    }

    /// The character that the code knows by this number.
    pub(super) fn character(&self, number: usize) -> CharacterId {
        self.subject.unwrap_or(CharacterId(number))
    }

    /// The spelling of a text on the first of these sheets that has it.
    pub(super) fn spelling_on_sheets(
        &self,
        sheets: &[SheetAt],
        characters: &[Character],
        key: i64,
    ) -> Option<Arc<str>> {
        sheets.iter().find_map(|place| {
            let who = self.character(place.who);
            characters[who.0].spellings.get(key)
        })
    }
}

/// The game as it stood before a run, seen as that run's code numbers it.
pub(super) struct GameView<'a> {
    pub job: &'a Job<'a>,
    pub code: &'a Code,
    pub scope: &'a Scope,
    pub characters: &'a [Character],
    pub globals: &'a Globals,
}

impl<'a> GameView<'a> {
    pub fn character(&self, number: usize) -> &'a Character {
        &self.characters[self.job.character(number).0]
    }

    /// Empty for a character that has no name.
    pub fn name(&self, number: usize) -> &'a str {
        let who = self.job.character(number);
        match self.scope.characters.get(who.0) {
            Some(name) => name,
            None => self.job.new_name.unwrap_or_default(),
        }
    }

    /// The spelling of any text that the run can come across, but for the ruleset's own.
    pub fn spelling(&self, key: i64) -> Option<Arc<str>> {
        self.job
            .spelling_on_sheets(&self.code.sheets, self.characters, key)
            .or_else(|| (self.job.spell)(key))
            .or_else(|| self.globals.spelling(key))
    }
}
