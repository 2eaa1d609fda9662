//! Who is in the game, and on which side.
//!
//! A character is known by their value, as rules hold it: 1 for the first to join, and so on.

use harm_dsl::ir::{CastChange, Crowd, NOBODY, RosterQuery, SideId};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Roster {
    /// Those who have not left, in the order added.
    present: Vec<Member>,
    ever_joined: i64,
    /// For each side, whether the GM plays it.
    gm_plays: Vec<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Member {
    who: i64,
    side: Option<SideId>,
}

impl Roster {
    pub fn apply(&mut self, change: &CastChange) {
        match change {
            CastChange::Join { side, .. } => {
                self.ever_joined += 1;
                self.present.push(Member {
                    who: self.ever_joined,
                    side: *side,
                });
            }
            CastChange::Leave(leavers) => {
                for leaver in leavers {
                    self.present.retain(|member| member.who != leaver.raw());
                }
            }
            CastChange::Side { is_gm, .. } => self.gm_plays.push(*is_gm),
            CastChange::Let(..) => {}
        }
    }

    /// The latest to join.
    pub fn newest(&self) -> i64 {
        self.ever_joined
    }

    pub fn everyone(&self) -> Vec<i64> {
        self.present.iter().map(|member| member.who).collect()
    }

    pub fn side_of(&self, who: i64) -> Option<SideId> {
        self.present.iter().find(|member| member.who == who)?.side
    }

    pub fn is_played_by_gm(&self, who: i64) -> bool {
        let side = self.side_of(who);
        side.is_some_and(|side| self.gm_plays[side.position()])
    }

    /// `local` gives the value of a local. Everyone counts as enrolled.
    pub fn members_of(
        &self,
        crowd: Crowd,
        local: impl Fn(usize) -> Option<i64>,
    ) -> Option<Vec<i64>> {
        Some(match crowd {
            Crowd::Everyone | Crowd::Enrolled => self.everyone(),
            Crowd::Side(side) => self.on_side(side),
            Crowd::SideOf(holder) => self.with_allies(local(holder)?),
        })
    }

    pub fn answer(&self, query: RosterQuery, of: i64) -> i64 {
        let first_after = |some: Vec<i64>| some.into_iter().find(|who| *who > of);
        let found = match query {
            RosterQuery::IfPresent => self.everyone().contains(&of).then_some(of),
            RosterQuery::Next => first_after(self.everyone()),
            RosterQuery::NextOn(side) => first_after(self.on_side(side)),
            RosterQuery::Leader => self.with_allies(of).first().copied(),
            RosterQuery::NextAlly => first_after(self.with_allies(of)),
        };
        found.unwrap_or(NOBODY)
    }

    fn on_side(&self, side: SideId) -> Vec<i64> {
        let mut members = self.everyone();
        members.retain(|who| self.side_of(*who) == Some(side));
        members
    }

    /// Anyone on no side is a side of one.
    fn with_allies(&self, who: i64) -> Vec<i64> {
        match self.side_of(who) {
            Some(side) => self.on_side(side),
            None => vec![who],
        }
    }
}
