//! Sides, as a host sees them.

use harm_dsl::ir::{Roster, SideId};
use serde::{Deserialize, Serialize};

use crate::character::CharacterId;

/// Who makes the choices of a side's characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PlayedBy {
    /// Each choice is whoever's the ruleset says.
    Players,
    /// Every choice that is asked of them is the game master's.
    Gm,
}

/// Some characters who are each other's allies. Anyone on no side is a side of one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Side {
    /// Its name, which stands for its characters on a line.
    pub name: String,
    /// Who makes their choices.
    pub played_by: PlayedBy,
    /// Its characters, in the order added.
    pub members: Vec<CharacterId>,
}

impl Side {
    pub(crate) fn of(roster: &Roster, id: SideId) -> Self {
        let side = &roster.sides()[id];
        Self {
            name: side.name.clone(),
            played_by: if side.is_gm {
                PlayedBy::Gm
            } else {
                PlayedBy::Players
            },
            members: roster.members_of(id).map(CharacterId::of).collect(),
        }
    }
}
