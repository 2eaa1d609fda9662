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
//! | `Reading` | A state stands here, which holds the measures that are read each round |
//! | `Review` | The rest of the line reads many sheets, so a [passage](super::passage) ends here |
//! | `Op::Pass` | A round begins. A state stands here, and rounds are counted outside it |

use harm_engine::machine::{Code, Landmark, Op};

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

#[inline]
pub(super) fn is_review(op: Op) -> bool {
    matches!(op, Op::Landmark(Landmark::Review))
}

/// Whether every way that comes to this op stops there, as a state.
#[inline]
pub(super) fn always_holds_state(op: Op) -> bool {
    starts_lap(op)
        || matches!(
            op,
            Op::Pass { .. } | Op::Landmark(Landmark::Reading) | Op::Halt
        )
}

/// Whether time passes in the line after this marker, with no roll first. Going through the timers
/// takes so long that ways are better merged before it.
pub(super) fn comes_before_a_wait(code: &Code, marker: usize) -> bool {
    let rest = &code.ops[marker + 1..];
    let Some(length) = rest.iter().position(|op| op.is_marker()) else {
        return false;
    };
    let is_loop = |op: &Op| matches!(op, Op::Again { .. });
    let first_loop_or_roll = rest[..length]
        .iter()
        .find(|op| is_loop(op) || op.is_chance());
    let end_of_line = code.sites[marker + 1 + length];
    first_loop_or_roll.is_some_and(is_loop) && code.time_in_lines.contains_key(&end_of_line.span)
}
