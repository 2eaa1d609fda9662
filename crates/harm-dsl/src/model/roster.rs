//! Who is in a game, and on which side.
//!
//! Characters are numbered in the order in which they join, and a number is never used again. As a
//! value, a character is that number plus one, so that whatever starts at 0 holds [`NOBODY`].

use std::sync::Arc;

use rustc_hash::FxHashMap;
use typed_index_collections::TiVec;

use super::{CastId, SideId};
use crate::text::key;

/// The `Character` that is no one.
pub const NOBODY: i64 = 0;

#[derive(Clone, Debug, Default)]
pub struct Roster {
    /// All who have ever joined.
    members: TiVec<CastId, RosterEntry>,
    sides: TiVec<SideId, Side>,
    /// Those who are in the game, by the key of their name, since there may be very many.
    character_ids: FxHashMap<i64, CastId>,
    side_ids: FxHashMap<i64, SideId>,
    /// In the order in which they left.
    departed: Vec<CastId>,
}

#[derive(Clone, Debug)]
struct RosterEntry {
    name: Box<str>,
    side: Option<SideId>,
    has_left: bool,
}

#[derive(Clone, Debug)]
pub struct Side {
    pub name: String,
    /// Whether the GM makes its members' choices.
    pub is_gm: bool,
    /// All who have ever joined it, in order.
    members: Vec<CastId>,
}

/// What rules can ask of a roster. Each takes a character or [`NOBODY`], and gives one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RosterQuery {
    /// The character itself, unless it has left.
    IfPresent,
    /// The next in the order added. After nobody comes the first.
    Next,
    /// The next on this side. After nobody comes the first.
    NextOn(SideId),
    /// The first on the character's own side. It is the same for just the members of one side.
    Leader,
    /// The next on the character's own side.
    NextAlly,
}

/// How far a [`Roster`] had come at some moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RosterMark {
    members: usize,
    sides: usize,
    departed: usize,
}

impl CastId {
    /// The character as a value.
    #[inline]
    pub fn raw(self) -> i64 {
        self.position() as i64 + 1
    }

    /// `None` for nobody, and for a number that is no character.
    #[inline]
    pub fn from_raw(raw: i64) -> Option<Self> {
        let position = u32::try_from(raw.checked_sub(1)?).ok()?;
        Some(Self::at(position as usize))
    }
}

impl Roster {
    pub fn character(&self, name: &str) -> Option<CastId> {
        self.character_with_key(key(name))
    }

    pub fn character_with_key(&self, key: i64) -> Option<CastId> {
        self.character_ids.get(&key).copied()
    }

    pub fn side(&self, name: &str) -> Option<SideId> {
        self.side_ids.get(&key(name)).copied()
    }

    pub fn sides(&self) -> &TiVec<SideId, Side> {
        &self.sides
    }

    /// How many are in the game.
    pub fn count(&self) -> usize {
        self.members.len() - self.departed.len()
    }

    /// The number of the next to join.
    pub fn next_id(&self) -> CastId {
        self.members.next_key()
    }

    #[inline]
    pub fn has(&self, who: CastId) -> bool {
        self.members.get(who).is_some_and(|entry| !entry.has_left)
    }

    /// All who are in the game, in the order added.
    pub fn everyone(&self) -> impl Iterator<Item = CastId> + Clone {
        self.members.keys().filter(|who| self.has(*who))
    }

    /// The names of [`everyone`](Self::everyone).
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.everyone().map(|who| self.name(who))
    }

    pub fn members_of(&self, side: SideId) -> impl Iterator<Item = CastId> {
        let members = self.sides[side].members.iter().copied();
        members.filter(|who| self.has(*who))
    }

    /// Whether the side's line has come yet.
    pub fn has_side(&self, side: SideId) -> bool {
        side < self.sides.next_key()
    }

    /// It is empty for a character that has none.
    pub fn name(&self, who: CastId) -> &str {
        &self.members[who].name
    }

    /// The name of a character who is in the game, given as a value.
    pub fn spelling(&self, raw: i64) -> Option<Arc<str>> {
        let who = CastId::from_raw(raw).filter(|who| self.has(*who))?;
        Some(self.name(who).into())
    }

    pub fn side_of(&self, who: CastId) -> Option<&Side> {
        Some(&self.sides[self.members[who].side?])
    }

    pub fn is_played_by_gm(&self, who: CastId) -> bool {
        self.side_of(who).is_some_and(|side| side.is_gm)
    }

    /// Whether someone of this name has left.
    pub fn has_lost(&self, name: &str) -> bool {
        let wanted = key(name);
        self.departed
            .iter()
            .any(|who| key(self.name(*who)) == wanted)
    }

    pub fn answer(&self, query: RosterQuery, of: i64) -> i64 {
        let who = CastId::from_raw(of);
        let own_side = || self.members.get(who?)?.side;
        let found = match query {
            RosterQuery::IfPresent => who.filter(|who| self.has(*who)),
            RosterQuery::Next => {
                let mut later = (of as usize..self.members.len()).map(CastId::at);
                later.find(|who| self.has(*who))
            }
            RosterQuery::NextOn(side) => self.next_on(side, who),
            RosterQuery::Leader => own_side().map_or(who, |side| self.next_on(side, None)),
            RosterQuery::NextAlly => own_side().and_then(|side| self.next_on(side, who)),
        };
        found.map_or(NOBODY, CastId::raw)
    }

    fn next_on(&self, side: SideId, after: Option<CastId>) -> Option<CastId> {
        let members = &self.sides[side].members;
        let later = &members[members.partition_point(|who| Some(*who) <= after)..];
        later.iter().copied().find(|who| self.has(*who))
    }

    pub(super) fn add_side(&mut self, name: &str, is_gm: bool) {
        let id = self.sides.push_and_get_key(Side {
            name: name.into(),
            is_gm,
            members: vec![],
        });
        self.side_ids.insert(key(name), id);
    }

    pub(super) fn join(&mut self, name: &str, side: Option<SideId>) {
        // Doubling would leave a large game with room for as many again.
        if self.members.len() == self.members.capacity() {
            self.members.reserve_exact(1 + self.members.len() / 8);
        }
        let id = self.members.push_and_get_key(RosterEntry {
            name: name.into(),
            side,
            has_left: false,
        });
        self.character_ids.insert(key(name), id);
        if let Some(side) = side {
            self.sides[side].members.push(id);
        }
    }

    /// Uses up a number, as if someone had joined and left. A save keeps no more of them than that.
    pub fn skip_id(&mut self) {
        let id = self.members.push_and_get_key(RosterEntry {
            name: "".into(),
            side: None,
            has_left: true,
        });
        self.departed.push(id);
    }

    pub(super) fn leave(&mut self, leavers: &[CastId]) {
        for &who in leavers {
            self.members[who].has_left = true;
            self.character_ids.remove(&key(&self.members[who].name));
            self.departed.push(who);
        }
    }

    pub(super) fn mark(&self) -> RosterMark {
        RosterMark {
            members: self.members.len(),
            sides: self.sides.len(),
            departed: self.departed.len(),
        }
    }

    /// Those who have joined since `mark` go first, since they may have a leaver's name.
    pub(super) fn rewind(&mut self, mark: RosterMark) {
        for entry in self.members.raw.drain(mark.members..) {
            if !entry.has_left {
                self.character_ids.remove(&key(&entry.name));
            }
            if let Some(side) = entry.side {
                self.sides[side].members.pop();
            }
        }
        for who in self.departed.drain(mark.departed..) {
            if let Some(entry) = self.members.get_mut(who) {
                entry.has_left = false;
                self.character_ids.insert(key(&entry.name), who);
            }
        }
        for side in self.sides.raw.drain(mark.sides..) {
            self.side_ids.remove(&key(&side.name));
        }
    }
}
