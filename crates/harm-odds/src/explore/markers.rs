//! What the engine's markers mean to the explorer.
//!
//! Two ways through the code that come to the same state are best followed as one from there on. But
//! packing and looking up a state costs far more than an op, so ways are merged only at some places.
//!
//! | Marker | Meaning |
//! |---|---|
//! | The end of a line | Its temporaries have just died, so merging is likely to pay at the next roll |
//! | The entry to a marked loop | A stage begins, so a state must stand here |
//! | The head of any other loop with no count | A state must stand here, or an endless loop would be followed for ever |
//! | A pass of a marked loop | A round begins. A state stands here, and rounds are counted outside it |

use harm_engine::machine::Op;

/// Whether it is the entry or the head of a loop. Coming to one counts as a lap.
pub(super) fn is_loop_marker(op: Op) -> bool {
    matches!(op, Op::Merge { forced: true })
}

/// Whether every way that comes to this op stops there, as a state.
#[inline]
pub(super) fn always_holds_state(op: Op) -> bool {
    is_loop_marker(op) || matches!(op, Op::Round { .. } | Op::Halt)
}
