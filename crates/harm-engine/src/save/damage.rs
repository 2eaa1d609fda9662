//! The errors for a save that no ruleset could open.

use harm_dsl::{Error, Source};

const HELP: &str = "mend it by hand, or go back to an earlier copy";

pub(super) fn damaged(why: &str) -> Error {
    Error::plain(message(why), Some(HELP.into()))
}

/// For damage at this byte of the save's text.
pub(super) fn damaged_at(source: &Source, offset: usize, why: &str) -> Error {
    Error::placed(source, offset, message(why), HELP)
}

fn message(why: &str) -> String {
    format!("this save is damaged: {why}")
}
