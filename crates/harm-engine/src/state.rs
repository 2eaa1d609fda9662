//! All that play can change in a game, and transactions on it.

use harm_dsl::ir::{Cast, CastId, Program};

use crate::{
    character::{Character, CharacterId},
    globals::Globals,
    machine::Generator,
    undo_log::{LogDepth, OpenLogs, UndoLog},
};

/// A game's sheets, globals and dice.
#[derive(Clone, Debug)]
pub(crate) struct State {
    /// The names of the characters and of the `let`s.
    pub cast: Cast,
    pub characters: Vec<Character>,
    pub globals: Globals,
    pub dice: Generator,
    logs: OpenLogs,
}

impl State {
    /// A state with no characters.
    pub fn new(program: &Program, dice: Generator) -> Self {
        Self {
            cast: Cast::default(),
            characters: vec![],
            globals: Globals::blank(program),
            dice,
            logs: OpenLogs::default(),
        }
    }

    /// Adds a sheet, which has no name until it is in `scope`.
    pub fn add_character(&mut self, character: Character) -> CharacterId {
        let count = self.characters.len();
        // Doubling would leave a large game with room for as many again.
        if count == self.characters.capacity() {
            let more = 1 + count / 8;
            self.characters.reserve_exact(more);
            self.cast.characters.reserve_exact(more);
        }
        self.characters.push(character);
        CharacterId(count)
    }

    pub fn character_ids(&self) -> impl Iterator<Item = CharacterId> + use<> {
        (0..self.characters.len()).map(CharacterId)
    }

    pub fn name_of(&self, who: CharacterId) -> &str {
        &self.cast.characters[CastId::at(who.0)]
    }

    /// Each character's name and sheet.
    pub fn named_characters(&self) -> impl Iterator<Item = (&String, &Character)> {
        self.cast.characters.iter().zip(&self.characters)
    }

    /// Does some work, and takes it all back if it fails.
    pub fn transaction<T, E>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let depth = self.open_log();
        let result = work(self);
        let log = self.close_log(depth);
        if result.is_err() {
            self.restore(&log);
        }
        result
    }

    /// Must be called before these sheets and globals are written, so that it can be undone.
    #[inline]
    pub fn will_change(
        &mut self,
        characters: impl Iterator<Item = CharacterId> + Clone,
        globals: impl Iterator<Item = usize> + Clone,
    ) {
        for log in self.logs.iter_mut() {
            for who in characters.clone() {
                log.keep_character(who, &self.characters);
            }
            for global in globals.clone() {
                log.keep_global(global, &self.globals);
            }
        }
    }

    pub fn open_log(&mut self) -> LogDepth {
        self.logs.open(self.empty_log())
    }

    pub fn close_log(&mut self, depth: LogDepth) -> UndoLog {
        self.logs.close(depth).unwrap_or_else(|| self.empty_log())
    }

    /// Goes back to how things stood when `log` was opened.
    pub fn restore(&mut self, log: &UndoLog) {
        self.cast.rewind(log.cast);
        self.dice = log.dice.clone();
        log.restore_characters(&mut self.characters);
        log.restore_globals(&mut self.globals);
    }

    fn empty_log(&self) -> UndoLog {
        UndoLog::new(
            self.cast.mark(),
            self.dice.clone(),
            &self.characters,
            &self.globals,
        )
    }
}
