//! Dice, before they are read in any particular way.

use std::sync::Arc;

use super::{Expr, PoolId, QuestionId};
use crate::source::Span;

#[derive(Debug)]
pub(crate) struct Dice {
    pub count: Expr,
    pub faces: Faces,
    pub explodes: bool,
    /// `None` for a scenario's own dice.
    pub question: Option<QuestionId>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Faces {
    /// From 1 up to this.
    Numbered(Expr),
    Listed(Arc<[i64]>),
}

/// Dice whose faces are read one by one.
#[derive(Debug)]
pub(crate) enum Pool {
    Rolled(Box<Dice>),
    /// The dice that a `let` has kept.
    Kept {
        pool: PoolId,
        /// Where the `let` is named.
        name: Span,
    },
}
