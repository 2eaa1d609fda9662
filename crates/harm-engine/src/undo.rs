//! Taking changes back, at a cost that goes by what was changed and not by the size of the game.
//!
//! This is an undo log. While one is open, each sheet and global is copied into it before it is
//! first written. Characters and `let`s are only ever added at the end, so a count does for those.
//! Logs nest: a line that fails half way is taken back by its own, inside the one that a host keeps.

use std::{collections::BTreeMap, sync::Arc};

use harm_dsl::ir::ScopeMark;

use crate::{
    CharacterId, Game, Sheet,
    character::Character,
    game::{State, Waiting},
    machine::Dice,
    runners::Runners,
};

/// How to put a [`State`] back as it was.
#[derive(Clone, Debug)]
pub(crate) struct Log {
    scope: ScopeMark,
    character_count: usize,
    global_count: usize,
    dice: Dice,
    sheets: BTreeMap<usize, Character>,
    /// Each with its spelling, if it was a text.
    globals: BTreeMap<usize, (i64, Option<Arc<str>>)>,
}

/// The logs that are open, outermost first.
#[derive(Debug, Default)]
pub(crate) struct OpenLogs(Vec<Log>);

/// A copy of a game is no part of what is being done to the original.
impl Clone for OpenLogs {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl State {
    /// Must be called before these sheets and globals are written.
    #[inline]
    pub fn will_change(
        &mut self,
        sheets: impl Iterator<Item = usize> + Clone,
        globals: impl Iterator<Item = usize> + Clone,
    ) {
        for log in &mut self.logs.0 {
            for who in sheets.clone().filter(|who| *who < log.character_count) {
                log.sheets
                    .entry(who)
                    .or_insert_with(|| self.characters[who].clone());
            }
            for global in globals.clone().filter(|global| *global < log.global_count) {
                let value = self.globals[global];
                log.globals
                    .entry(global)
                    .or_insert_with(|| (value, self.spellings.get(value)));
            }
        }
    }

    /// Does some work, and takes it all back if it fails.
    pub fn transaction<T, E>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let depth = self.open_log();
        let done = work(self);
        let log = self.close_log(depth);
        if done.is_err() {
            self.restore(&log);
        }
        done
    }

    fn empty_log(&self) -> Log {
        Log {
            scope: self.scope.mark(),
            character_count: self.characters.len(),
            global_count: self.globals.len(),
            dice: self.dice.clone(),
            sheets: BTreeMap::new(),
            globals: BTreeMap::new(),
        }
    }

    /// Gives the depth to close it by.
    fn open_log(&mut self) -> usize {
        self.logs.0.push(self.empty_log());
        self.logs.0.len() - 1
    }

    /// Any that a panic has left open inside it are closed too.
    fn close_log(&mut self, depth: usize) -> Log {
        let log = self.logs.0.drain(depth..).next();
        log.unwrap_or_else(|| self.empty_log())
    }

    fn restore(&mut self, log: &Log) {
        self.scope.rewind(log.scope);
        self.dice = log.dice.clone();
        self.characters.truncate(log.character_count);
        for (who, sheet) in &log.sheets {
            self.characters[*who].clone_from(sheet);
        }
        // Every new text is let go before an old one is held again, so that the old spelling comes back.
        for value in self.globals.drain(log.global_count..) {
            self.spellings.release(value);
        }
        for global in log.globals.keys() {
            self.spellings.release(self.globals[*global]);
        }
        for (global, (value, spelling)) in &log.globals {
            self.globals[*global] = *value;
            self.spellings.hold(*value, |_| spelling.clone());
        }
    }
}

/// What [`Game::undo`] needs to take back some work. For `harm-cli` and `harm-host`.
#[derive(Clone, Debug)]
pub struct Undo(Log);

impl Undo {
    /// It may be kept for long, so it drops what the work left as it was: a `wait` copies every sheet.
    fn new(mut log: Log, state: &State) -> Self {
        log.sheets
            .retain(|who, sheet| *sheet != state.characters[*who]);
        Self(log)
    }

    /// Whether `game`, as the work left it, differs from what it was in anything but a question.
    pub fn has_changes(&self, game: &Game) -> bool {
        let log = &self.0;
        let state = &game.state;
        log.scope != state.scope.mark()
            || log.dice.to_hex() != state.dice.to_hex()
            || !log.sheets.is_empty()
            || log
                .globals
                .iter()
                .any(|(global, (value, _))| *value != state.globals[*global])
    }

    /// How many characters there were before the work.
    pub fn characters_before(&self) -> usize {
        self.0.character_count
    }

    /// The characters of `game`, as the work left it, who are new or whose sheets read differently.
    pub fn changed_characters(&self, game: &Game) -> Vec<CharacterId> {
        let now = &game.state.characters;
        let drawn = |character| Sheet::of(game.ruleset.program(), "", character);
        let changed = self
            .0
            .sheets
            .iter()
            .filter(|(who, old)| drawn(old) != drawn(&now[**who]));
        changed
            .map(|(who, _)| *who)
            .chain(self.0.character_count..now.len())
            .map(CharacterId)
            .collect()
    }
}

/// Work in hand. If it is dropped unfinished, as by a panic, the game is put back as it was.
struct Attempt<'a> {
    game: &'a mut Game,
    depth: usize,
    waiting: Option<Waiting>,
    is_finished: bool,
}

impl Drop for Attempt<'_> {
    fn drop(&mut self) {
        if !self.is_finished {
            let log = self.game.state.close_log(self.depth);
            self.game.state.restore(&log);
            self.game.waiting = self.waiting.take();
            // A machine may have stopped anywhere.
            self.game.runners = Runners::default();
        }
    }
}

impl Game {
    /// Does some work on the game, and gives the means to take it back. If the work panics, the
    /// game is left as it was, with any question that was waiting. The work may not itself `undo`.
    #[doc(hidden)]
    pub fn undoable<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Undo) {
        let waiting = self.waiting.clone();
        let depth = self.state.open_log();
        let mut attempt = Attempt {
            game: self,
            depth,
            waiting,
            is_finished: false,
        };
        let done = work(attempt.game);
        attempt.is_finished = true;
        let log = attempt.game.state.close_log(depth);
        (done, Undo::new(log, &attempt.game.state))
    }

    /// Takes back some work, and gives up any question. All later changes must have been taken back first.
    #[doc(hidden)]
    pub fn undo(&mut self, undo: &Undo) {
        self.state.restore(&undo.0);
        self.waiting = None;
    }
}
