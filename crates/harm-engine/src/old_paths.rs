//! Parts of [`internals`] at the crate's root, or as methods, for the crates that still use them so.

pub use crate::internals::{Undo, fold, spelt, suggest};
use crate::{game::Game, internals, named::Named};

impl Game {
    #[doc(hidden)]
    pub fn undoable<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Undo) {
        internals::undoable(self, work)
    }

    #[doc(hidden)]
    pub fn undo(&mut self, undo: &Undo) {
        internals::undo(self, undo);
    }
}

impl Named {
    #[doc(hidden)]
    pub fn summary(&self) -> String {
        internals::entry_summary(self)
    }
}
