//! What the engine's markers mean to the explorer.
//!
//! Two ways through the code that come to the same state are best followed as one from there on.
//! But packing and looking up a state costs far more than an op, so ways are merged only at some
//! places.
//!
//! | Marker | Meaning |
//! |---|---|
//! | `LineEnd` | Temporaries have just died, so merging is likely to pay here or at the next roll |
//! | `LoopEntry` | A stage begins, so a state must stand here |
//! | `OpenEndedPass` | A state must stand here, or an endless loop would be followed for ever |
//! | `Op::Pass` | A round begins. A state stands here, and rounds are counted outside it |

use harm_engine::machine::{Landmark, Op};

/// Whether coming to this op takes play one lap deeper.
#[inline]
pub(super) fn starts_lap(op: Op) -> bool {
    matches!(
        op,
        Op::Landmark(Landmark::LoopEntry | Landmark::OpenEndedPass)
    )
}

pub(super) fn starts_stage(op: Op) -> bool {
    op == Op::Landmark(Landmark::LoopEntry)
}

#[inline]
pub(super) fn ends_line(op: Op) -> bool {
    matches!(op, Op::Landmark(Landmark::LineEnd))
}

/// Whether every way that comes to this op stops there, as a state.
#[inline]
pub(super) fn always_holds_state(op: Op) -> bool {
    starts_lap(op) || matches!(op, Op::Pass { .. } | Op::Halt)
}
