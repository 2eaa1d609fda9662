//! What harm's other crates need from the engine's insides. It changes between releases, so no
//! other program should use it, or [`machine`](crate::machine).

pub use harm_dsl::ir::{fold, spelt, suggest};

pub use crate::{
    numbering::{character_numbered, name_of, number_of},
    playthrough::play_along,
    trace::entry_summary,
    undo::{Undo, undo, undo_keeping_ids, undoable},
};
