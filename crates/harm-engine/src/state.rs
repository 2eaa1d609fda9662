//! All that play can change in a game, and transactions on it.

use std::{collections::BTreeMap, sync::Arc};

use harm_dsl::ir::{Cast, CastChange, Program};

use crate::{
    character::{Character, CharacterId, Holder},
    globals::Globals,
    machine::Generator,
    undo_log::{LogDepth, OpenLogs, UndoLog},
};

/// A game's sheets, globals and dice.
#[derive(Clone, Debug)]
pub(crate) struct State {
    /// The names of the characters, the sides and the `let`s.
    pub cast: Cast,
    /// By id. The sheet of one who has left is empty.
    pub characters: Vec<Character>,
    /// Each of those as it was made. Those who were made alike, one after another, share a copy.
    made: Vec<Arc<Character>>,
    pub table: Character,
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
            made: vec![],
            table: Character::blank(program),
            globals: Globals::blank(program),
            dice,
            logs: OpenLogs::default(),
        }
    }

    /// Changes what can be named, and makes room for it. Whoever joins has a blank sheet.
    pub fn change_cast(&mut self, change: &CastChange, program: &Program) {
        match change {
            CastChange::Join { .. } => self.add_sheet(Character::blank(program)),
            CastChange::Let(name, _) if self.cast.variable(name).is_none() => {
                self.globals.add_let()
            }
            CastChange::Leave(leavers) => {
                for who in leavers {
                    *self.edit(Holder::Character(CharacterId::of(*who))) =
                        Character::from_cells(vec![]);
                }
            }
            CastChange::Let(..) | CastChange::Side { .. } => {}
        }
        self.cast.apply(change);
    }

    /// Uses up an id, for one who left before the game was saved.
    pub fn skip_id(&mut self) {
        self.add_sheet(Character::from_cells(vec![]));
        self.cast.roster.skip_id();
    }

    /// Uses up ids until this many have been given out.
    pub fn skip_ids_until(&mut self, count: usize) {
        while self.characters.len() < count {
            self.skip_id();
            self.finish_making();
        }
    }

    fn add_sheet(&mut self, sheet: Character) {
        // Doubling would leave a large game with room for as many again.
        if self.characters.len() == self.characters.capacity() {
            let more = 1 + self.characters.len() / 8;
            self.characters.reserve_exact(more);
            self.made.reserve_exact(more);
        }
        self.characters.push(sheet);
    }

    /// Notes how the first character for whom that is not yet known was made.
    pub fn keep_as_made(&mut self, sheet: &Character) {
        let shared = self.made.last().filter(|last| ***last == *sheet).cloned();
        self.made
            .push(shared.unwrap_or_else(|| Arc::new(sheet.clone())));
    }

    /// The newest character's sheet is complete.
    pub fn finish_making(&mut self) {
        if let Some(newest) = self.characters.last().cloned() {
            self.keep_as_made(&newest);
        }
    }

    /// All who are in the game, in the order added.
    pub fn character_ids(&self) -> impl Iterator<Item = CharacterId> {
        self.cast.roster.everyone().map(CharacterId::of)
    }

    /// The table's is empty.
    pub fn name_of(&self, holder: Holder) -> &str {
        match holder {
            Holder::Character(who) | Holder::AsMade(who) => self.cast.roster.name(who.in_cast()),
            Holder::Table => "",
        }
    }

    #[inline]
    pub fn sheet(&self, holder: Holder) -> &Character {
        match holder {
            Holder::Character(who) => &self.characters[who.0],
            Holder::AsMade(who) => &self.made[who.0],
            Holder::Table => &self.table,
        }
    }

    /// A sheet that is about to be written, noted so that that can be undone.
    #[inline]
    pub fn edit(&mut self, holder: Holder) -> &mut Character {
        let sheet = match holder {
            Holder::Character(who) | Holder::AsMade(who) => &mut self.characters[who.0],
            Holder::Table => &mut self.table,
        };
        for log in self.logs.iter_mut() {
            log.keep_sheet(holder, sheet);
        }
        sheet
    }

    /// The text of a key that some global holds, or the name of a character.
    pub fn spelling(&self, key: i64) -> Option<Arc<str>> {
        self.cast
            .roster
            .spelling(key)
            .or_else(|| self.globals.spelling(key))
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

    /// Must be called before these globals are written, so that it can be undone.
    #[inline]
    pub fn will_change(&mut self, globals: impl Iterator<Item = usize> + Clone) {
        for log in self.logs.iter_mut() {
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
        self.characters.truncate(log.character_count);
        self.made.truncate(log.character_count);
        for (holder, old) in &log.sheets {
            match holder {
                Holder::Character(who) | Holder::AsMade(who) => {
                    self.characters[who.0].clone_from(old)
                }
                Holder::Table => self.table.clone_from(old),
            }
        }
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

/// A game's sheets to read, some of which may stand otherwise than they do in its state.
#[derive(Clone, Copy)]
pub(crate) struct Sheets<'a> {
    pub state: &'a State,
    pub in_place_of: &'a BTreeMap<Holder, Character>,
}

impl<'a> Sheets<'a> {
    #[inline]
    pub fn of(state: &'a State) -> Self {
        static NONE: BTreeMap<Holder, Character> = BTreeMap::new();
        Self {
            state,
            in_place_of: &NONE,
        }
    }

    #[inline]
    pub fn get(self, holder: Holder) -> &'a Character {
        self.in_place_of
            .get(&holder)
            .unwrap_or_else(|| self.state.sheet(holder))
    }
}
