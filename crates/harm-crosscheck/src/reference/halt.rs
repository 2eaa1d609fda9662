//! The ways in which working out a node can stop before it has a value.

use harm_dsl::{
    Owner,
    ir::{Span, StopKind},
};

/// Why a node gave no value.
#[derive(Clone, Debug)]
pub enum Halt {
    Break,
    Continue,
    Failed(Failure),
    /// Nothing said which way to go.
    Undecided(Fork),
    /// The front end wrote a node that has no meaning, such as a read of a row that is not there.
    Meaningless(String),
}

impl Halt {
    /// For a node that uses something which is not there.
    pub fn missing(what: &str, number: i64) -> Self {
        Self::Meaningless(format!("it uses {what}, number {number}"))
    }
}

/// Something that the rules do not settle. Its ways are counted from 0.
#[derive(Clone, Copy, Debug)]
pub enum Fork {
    /// Each way has an equal chance.
    Chance {
        ways: u64,
    },
    Choice {
        owner: Owner,
        options: u64,
    },
}

/// Where play stopped short.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Failure {
    pub kind: StopKind,
    pub span: Span,
    /// The scenario's line that was being played.
    pub line: Option<Span>,
}
