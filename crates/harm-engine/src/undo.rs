//! A host's `undo`, and recovery from a panic. Both rest on the [undo log](crate::undo_log).

use crate::{
    action::Waiting,
    character::CharacterId,
    game::Game,
    sheet::Sheet,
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

/// What [`undo`] needs to take back some work. Its methods take the game as the work left it.
#[derive(Clone, Debug)]
pub struct Undo {
    log: UndoLog,
}

impl Undo {
    fn new(mut log: UndoLog, game: &Game) -> Self {
        // It may be kept for long, and a `wait` has copied every sheet, changed or not.
        log.characters
            .retain(|who, old| *old != game.state.characters[who.0]);
        Self { log }
    }

    /// Whether the work changed anything but the question that is waiting.
    pub fn has_changes(&self, game: &Game) -> bool {
        self.log.scope != game.state.scope.mark()
            || self.log.dice != game.state.dice
            || !self.log.characters.is_empty()
            || self.log.has_changed_globals(&game.state.globals)
    }

    /// How many characters there were before the work.
    pub fn characters_before(&self) -> usize {
        self.log.character_count
    }

    /// The characters whose sheets now read differently, and then those who are new.
    pub fn changed_characters(&self, game: &Game) -> Vec<CharacterId> {
        let program = game.ruleset().program();
        let mut changed = vec![];
        for (who, old) in &self.log.characters {
            let new = &game.state.characters[who.0];
            if Sheet::of(program, "", old) != Sheet::of(program, "", new) {
                changed.push(*who);
            }
        }
        changed.extend(game.state.character_ids().skip(self.characters_before()));
        changed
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
