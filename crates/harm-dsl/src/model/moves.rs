//! A move, as it is made at one place, and the bands that moves and tables look a total up in.

use super::{Expr, LocalId, PartId, Steps, Type};
use crate::{source::Span, syntax::Word};

#[derive(Debug)]
pub(crate) struct Move {
    pub name: Word,
    pub total: Total,
    pub plus: Option<Plus>,
    /// The move's own name, which stands for its total.
    pub outcome: LocalId,
    pub outcome_type: Type,
    pub results: Vec<MoveResult>,
}

#[derive(Debug)]
pub(crate) enum Total {
    Plain(Expr),
    Modified(Box<ModifiedRoll>),
}

impl Total {
    pub fn ty(&self) -> Type {
        match self {
            Self::Plain(total) => total.ty,
            Self::Modified(_) => Type::Number,
        }
    }
}

/// Dice with a modifier that neither changes a natural roll, nor carries another roll to one or
/// past it.
#[derive(Debug)]
pub(crate) struct ModifiedRoll {
    pub dice: Expr,
    pub modifier: Expr,
    pub naturals: Vec<i64>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Plus {
    pub value: Expr,
    /// The field that holds it, which is blamed if the sum overflows.
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct MoveResult {
    pub band: Band,
    pub part: PartId,
    pub steps: Steps,
}

/// The totals from `low` to `high`. An end that is `None` is open.
#[derive(Debug)]
pub(crate) struct Band {
    pub low: Option<Expr>,
    pub high: Option<Expr>,
    pub span: Span,
}

impl Band {
    pub fn ends(&self) -> impl Iterator<Item = &Expr> {
        self.low.iter().chain(&self.high)
    }
}
