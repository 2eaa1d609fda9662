//! Going through characters.

use super::{CastId, Node, SideId, Span};

/// Runs `body` for each of some characters, in the order added. A `Break` in it ends the turns.
#[derive(Clone, Debug)]
pub struct Turns {
    pub crowd: Crowd,
    /// The local that holds each character.
    pub local: usize,
    pub body: Node,
    pub span: Span,
}

/// Something that several characters do side by side, with no effect on one another. Only the order
/// of the dice would differ if each did all of it in turn, and a solver can then take them one by one.
#[derive(Clone, Debug)]
pub struct SideBySide {
    /// The steps as they are played.
    pub together: Node,
    pub characters: Vec<CastId>,
    /// The same steps for just the sheet in hand.
    pub alone: Node,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crowd {
    Everyone,
    Side(SideId),
    /// The side of the character in this local, that one included.
    SideOf(usize),
    /// All who have been through [`Node::Enrol`] since the last [`Node::Unenrol`], and perhaps
    /// others. It saves going through a large game to find the few whom an event has touched.
    Enrolled,
}
