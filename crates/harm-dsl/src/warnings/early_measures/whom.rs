//! Whose sheet a piece of a scenario is on, as far as that is known before play.

use rustc_hash::FxHashMap;

use crate::{
    ir::{Crowd, Node, Place},
    model::{CastId, Roster, SideId},
};

/// One character, or some who are not known more closely. Each kind lies within the next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Whom {
    One(CastId),
    Side(SideId),
    Anyone,
}

impl Whom {
    pub fn among(crowd: Crowd) -> Self {
        match crowd {
            Crowd::Side(side) => Self::Side(side),
            Crowd::Everyone | Crowd::SideOf(_) | Crowd::Enrolled => Self::Anyone,
        }
    }

    /// Itself, and then each that takes it in.
    pub fn and_wider(self, roster: &Roster) -> impl Iterator<Item = Whom> {
        std::iter::successors(Some(self), |whom| match *whom {
            Self::One(who) => {
                let side = roster.side_of(who).and_then(|side| roster.side(&side.name));
                Some(side.map_or(Self::Anyone, Self::Side))
            }
            Self::Side(_) => Some(Self::Anyone),
            Self::Anyone => None,
        })
    }
}

/// The characters that the loops around a node are going through, by the local that holds each.
#[derive(Default)]
pub(super) struct Loops(FxHashMap<usize, Whom>);

impl Loops {
    pub fn enter(&mut self, node: &Node) {
        match node {
            Node::Turns(turns) => {
                self.0.insert(turns.local, Whom::among(turns.crowd));
            }
            Node::Write(Place::Local(local), value) => {
                let whom = self.held_by(value);
                self.0.insert(*local, whom);
            }
            _ => {}
        }
    }

    /// Whose sheet this node takes up, if it takes one up, and what it runs there.
    pub fn sheet_taken_up<'n>(&self, node: &'n Node) -> Option<(Whom, &'n Node)> {
        match node {
            Node::As(who, inner) => Some((Whom::One(CastId::from(*who)), inner)),
            Node::On(who, inner) => Some((self.held_by(who), inner)),
            _ => None,
        }
    }

    fn held_by(&self, value: &Node) -> Whom {
        match value {
            Node::Read(Place::Local(local)) => self.0.get(local).copied().unwrap_or(Whom::Anyone),
            _ => Whom::Anyone,
        }
    }
}
