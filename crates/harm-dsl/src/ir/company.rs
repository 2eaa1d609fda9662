//! Going through characters.

use super::{Node, SideId, Span};

/// Runs `body` for each of some characters, in the order added. A `Break` in it ends the turns.
#[derive(Clone, Debug)]
pub struct Turns {
    pub crowd: Crowd,
    /// The local that holds each character.
    pub local: usize,
    pub body: Node,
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
