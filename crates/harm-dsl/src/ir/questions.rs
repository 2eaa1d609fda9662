//! What a roll or a choice says about itself.

use std::sync::Arc;

use super::{PoolId, QuestionId, Span, Type};

#[derive(Debug)]
pub struct Roll {
    /// `None` for a scenario's own dice.
    pub question: Option<QuestionId>,
    /// `None` for faces from 1 up to the number of sides.
    pub faces: Option<Arc<[i64]>>,
    pub explodes: bool,
    pub reading: Reading,
    pub span: Span,
}

/// What is made of the dice once they are rolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Sum,
    /// How many dice reach the threshold.
    Successes,
    /// The sum, with the faces left in this pool.
    Faces(PoolId),
    /// The sum of dice that a `let` names. Their faces are left in this pool only if a later step
    /// reads them, which the program's `pools` says.
    Kept(PoolId),
}

#[derive(Debug)]
pub struct Ask {
    pub question: QuestionId,
    pub groups: Vec<OfferGroup>,
    /// The locals that have names where it is asked, in terms of which a choice can be described.
    pub seen: Vec<NamedLocal>,
    pub span: Span,
}

#[derive(Debug)]
pub struct NamedLocal {
    pub name: String,
    pub local: usize,
    pub ty: Type,
}

/// One named option of a choice, or one run of like options.
#[derive(Debug)]
pub struct OfferGroup {
    /// The type of an offer's label.
    pub label: Type,
    /// Whether it is an `Each` whose labels are text, such as the names of entries. The ruleset
    /// cannot list such names, as it can those of options.
    pub free_text: bool,
    pub about: Option<String>,
}
