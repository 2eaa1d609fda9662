//! A choice, as it is asked at one place.

use super::{Each, Expr, LocalId, PartId, QuestionId, SetId, Steps, Type};
use crate::{source::Span, syntax::Word};

#[derive(Debug)]
pub(crate) struct Choice {
    pub question: QuestionId,
    /// Where its name is declared.
    pub span: Span,
    /// The `if` of the `ask`.
    pub condition: Option<Expr>,
    /// How many different offers are taken, if it has `choose`.
    pub count: Option<Expr>,
    pub options: Vec<ChoiceOption>,
    /// What is done if nothing is offered.
    pub otherwise: Option<Steps>,
    /// The choice's own name, which stands for what was chosen in the steps after it.
    pub outcome: LocalId,
    pub outcome_type: Type,
    /// The locals that have names where it is asked.
    pub seen: Vec<LocalId>,
}

/// One entry of a choice's `options`. It may offer several things.
#[derive(Debug)]
pub(crate) struct ChoiceOption {
    pub name: Word,
    pub about: Option<String>,
    pub part: PartId,
    pub offers: Offers,
    /// The type by which each of its offers is named.
    pub label: Type,
    pub rank: Option<Expr>,
    /// What its steps call the offer that was taken.
    pub taken: Option<LocalId>,
    pub steps: Option<Steps>,
}

#[derive(Debug)]
pub(crate) enum Offers {
    /// The option itself, by the key of its name.
    Itself {
        key: i64,
        condition: Option<Expr>,
    },
    Each(Each),
    Several(Several),
}

/// Every way of taking up to `copies` of each of some options.
#[derive(Debug)]
pub(crate) struct Several {
    pub set: SetId,
    /// What `filter` and `copies` call each option.
    pub member: LocalId,
    pub filter: Option<Expr>,
    pub copies: Option<Expr>,
    /// What `condition` and the rank call each way of taking them.
    pub candidate: LocalId,
    pub condition: Option<Expr>,
}
