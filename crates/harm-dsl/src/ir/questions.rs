//! The parts of a roll or a choice that are fixed when the ruleset is loaded.

use super::{PoolId, QuestionId, Span, Style, Type};

/// The kind of dice that a `Node::Roll` throws. Their count and size are nodes beside it.
#[derive(Debug)]
pub struct Roll {
    /// `None` for a scenario's own dice.
    pub question: Option<QuestionId>,
    /// `None` for held dice, whose value says all that a style would.
    pub style: Option<Style>,
    pub result: DiceResult,
    pub span: Span,
}

/// What is made of the dice once they are rolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiceResult {
    /// Their sum, or their successes.
    Total,
    /// The total, with the value of each die that is kept left in this pool.
    Faces(PoolId),
    /// Dice that a `let` names. This is `Faces` if the program's `pools` says that a later step
    /// reads them one by one, and otherwise `Total`.
    FacesIfRead(PoolId),
}

/// One place where a choice is asked.
#[derive(Debug)]
pub struct Ask {
    pub question: QuestionId,
    pub groups: Vec<OfferGroup>,
    /// The parameters and `let`s in scope here. Advice on best play is worded in terms of them.
    pub seen: Vec<NamedLocal>,
    pub span: Span,
}

/// A local, with the name that the ruleset gave it.
#[derive(Debug)]
pub struct NamedLocal {
    pub name: String,
    pub local: usize,
    pub ty: Type,
}

/// One named option of a choice, or one run of like options.
#[derive(Debug)]
pub struct OfferGroup {
    pub name: String,
    /// The type of what an answer says to pick one of these offers: a name, or a number.
    pub label: Type,
    /// Whether it is an `Each` whose labels are text, such as the names of entries. The ruleset
    /// cannot list such names, as it can those of options.
    pub free_text: bool,
    pub about: Option<String>,
}
