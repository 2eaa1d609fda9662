//! A host's `undo`, and recovery from a panic. Both rest on the [undo log](crate::undo_log).

use crate::{
    action::Waiting,
    character::{CharacterId, Holder},
    game::Game,
    sheet::Sheet,
    state::Sheets,
    undo_log::{LogDepth, UndoLog},
};

/// Does some work on the game, and gives the means to take it back. If the work panics, the game
/// is left as it was, with any question that was waiting. The work may not itself [`undo`].
pub fn undoable<T>(game: &mut Game, work: impl FnOnce(&mut Game) -> T) -> (T, Undo) {
    let mut guard = PanicGuard {
        waiting: game.waiting.clone(),
        depth: game.state.open_log(),
        game,
        is_finished: false,
    };
    let result = work(guard.game);
    guard.is_finished = true;

    let log = guard.game.state.close_log(guard.depth);
    (result, Undo::new(log, guard.game))
}

/// Takes back some work, and gives up any question. All later changes must have been taken back
/// first.
pub fn undo(game: &mut Game, undo: &Undo) {
    game.state.restore(&undo.log);
    game.cancel();
}

/// As [`undo`], for a host that holds ids: that of a character whom the work added is used up, as if
/// they had left, and does not go to the next who joins.
pub fn undo_keeping_ids(game: &mut Game, work: &Undo) {
    let given_out = game.state.characters.len();
    undo(game, work);
    game.state.skip_ids_until(given_out);
}

/// What [`undo`] needs to take back some work. Its methods take the game as the work left it.
#[derive(Clone, Debug)]
pub struct Undo {
    log: UndoLog,
}

impl Undo {
    fn new(mut log: UndoLog, game: &Game) -> Self {
        // It may be kept for long, and a `wait` has copied every sheet, changed or not.
        log.sheets
            .retain(|holder, old| old != game.state.sheet(*holder));
        Self { log }
    }

    /// Whether the work changed anything but the question that is waiting.
    pub fn has_changes(&self, game: &Game) -> bool {
        self.log.cast != game.state.cast.mark()
            || self.log.dice != game.state.dice
            || !self.log.sheets.is_empty()
            || self.log.has_changed_globals(&game.state.globals)
    }

    /// How many characters had ever joined before the work.
    pub fn characters_before(&self) -> usize {
        self.log.character_count
    }

    /// Whether this character joined in the work.
    pub fn has_added(&self, who: CharacterId) -> bool {
        who.0 >= self.log.character_count
    }

    /// Whether anyone who was in the game before the work has left.
    pub fn has_removed_any(&self, game: &Game) -> bool {
        self.removed_characters(game).next().is_some()
    }

    /// Those who were in the game before the work and have left, in the order added.
    pub fn removed_characters(&self, game: &Game) -> impl Iterator<Item = CharacterId> {
        self.written_characters()
            .filter(|who| !game.state.cast.roster.has(who.in_cast()))
    }

    /// The characters whose sheets were written and now read differently, and then those who are new.
    pub fn changed_characters(&self, game: &Game) -> Vec<CharacterId> {
        let is_present = |who: &CharacterId| game.state.cast.roster.has(who.in_cast());
        let written = self.written_characters().filter(is_present);
        // One who has left reads as nobody in the old sheets too, so these cannot be compared.
        let has_removed_any = self.has_removed_any(game);
        let changed = written
            .filter(|who| has_removed_any || self.reads_differently(game, Holder::Character(*who)));
        let added = (self.log.character_count..game.state.characters.len()).map(CharacterId);
        changed.chain(added.filter(is_present)).collect()
    }

    /// Whether the shared things now read differently.
    pub fn has_changed_table(&self, game: &Game) -> bool {
        self.log.sheets.contains_key(&Holder::Table)
            && (self.has_removed_any(game) || self.reads_differently(game, Holder::Table))
    }

    fn written_characters(&self) -> impl Iterator<Item = CharacterId> {
        self.log.sheets.keys().filter_map(|holder| match holder {
            Holder::Character(who) => Some(*who),
            Holder::AsMade(_) | Holder::Table => None,
        })
    }

    fn reads_differently(&self, game: &Game, holder: Holder) -> bool {
        let program = game.ruleset().program();
        let now = Sheets::of(&game.state);
        let before = Sheets {
            in_place_of: &self.log.sheets,
            ..now
        };
        Sheet::of(program, before, holder) != Sheet::of(program, now, holder)
    }
}

/// Puts the game back as it was, if it is dropped before the work is finished.
struct PanicGuard<'a> {
    game: &'a mut Game,
    depth: LogDepth,
    waiting: Option<Waiting>,
    is_finished: bool,
}

impl Drop for PanicGuard<'_> {
    fn drop(&mut self) {
        if self.is_finished {
            return;
        }
        let log = self.game.state.close_log(self.depth);
        self.game.state.restore(&log);
        self.game.waiting = self.waiting.take();
        self.game.discard_machines();
    }
}
