//! Taking changes back, at a cost that goes by what was changed and not by the size of the game.
//!
//! The method is an undo log, as in a database. While a log is open, each sheet and global is
//! copied into it before it is first written, and undoing copies them back. Characters and `let`s
//! are only ever added at the end, and the roster lists who has left, so counts do for those. The
//! dice are small, and are copied when the log opens.
//!
//! Logs nest, and a write is noted in every one that is open. So a line that fails half way is
//! taken back by its own log, inside the one that a host keeps for `undo`.

use std::{collections::BTreeMap, sync::Arc};

use harm_dsl::ir::CastMark;

use crate::{
    character::{Character, Holder},
    globals::Globals,
    machine::Generator,
};

/// What a game's state was when the log opened, as far as it has been written since.
#[derive(Clone, Debug)]
pub(crate) struct UndoLog {
    pub cast: CastMark,
    pub dice: Generator,
    pub character_count: usize,
    pub sheets: BTreeMap<Holder, Character>,
    global_count: usize,
    globals: BTreeMap<usize, OldGlobal>,
}

#[derive(Clone, Debug)]
struct OldGlobal {
    value: i64,
    /// If it was a text.
    spelling: Option<Arc<str>>,
}

impl UndoLog {
    pub fn new(
        cast: CastMark,
        dice: Generator,
        characters: &[Character],
        globals: &Globals,
    ) -> Self {
        Self {
            cast,
            dice,
            character_count: characters.len(),
            sheets: BTreeMap::new(),
            global_count: globals.values().len(),
            globals: BTreeMap::new(),
        }
    }

    /// Keeps a sheet that is about to be written, unless it is kept already or is new.
    pub fn keep_sheet(&mut self, holder: Holder, sheet: &Character) {
        if !matches!(holder, Holder::Character(who) if who.0 >= self.character_count) {
            self.sheets.entry(holder).or_insert_with(|| sheet.clone());
        }
    }

    /// Keeps a global that is about to be written, unless it is kept already or is new.
    pub fn keep_global(&mut self, global: usize, globals: &Globals) {
        if global < self.global_count {
            let value = globals.values()[global];
            self.globals.entry(global).or_insert_with(|| OldGlobal {
                value,
                spelling: globals.spelling(value),
            });
        }
    }

    pub fn restore_globals(&self, globals: &mut Globals) {
        // Every new text is let go before an old one is held again. Otherwise a text that is in
        // both would keep its new spelling.
        globals.truncate(self.global_count);
        for global in self.globals.keys() {
            globals.set(*global, 0, |_| None);
        }
        for (global, old) in &self.globals {
            globals.set(*global, old.value, |_| old.spelling.clone());
        }
    }

    /// Whether any global that it has kept now has another value.
    pub fn has_changed_globals(&self, globals: &Globals) -> bool {
        self.globals
            .iter()
            .any(|(global, old)| old.value != globals.values()[*global])
    }
}

/// The logs that are open, outermost first.
#[derive(Debug, Default)]
pub(crate) struct OpenLogs(Vec<UndoLog>);

/// Which of the [`OpenLogs`] is meant.
#[derive(Clone, Copy)]
pub(crate) struct LogDepth(usize);

impl OpenLogs {
    pub fn open(&mut self, log: UndoLog) -> LogDepth {
        self.0.push(log);
        LogDepth(self.0.len() - 1)
    }

    /// Closes a log, and any that a panic has left open inside it.
    pub fn close(&mut self, depth: LogDepth) -> Option<UndoLog> {
        self.0.drain(depth.0..).next()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut UndoLog> {
        self.0.iter_mut()
    }
}

/// A copy of a game is no part of what is being done to the original, so it has no log open.
impl Clone for OpenLogs {
    fn clone(&self) -> Self {
        Self::default()
    }
}
