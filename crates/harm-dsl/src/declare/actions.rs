//! Values, events, procedures, moves and choices: what is used by name.

use serde::Deserialize;

use super::{
    Code, Described, Entry, Formula, Many, Name, Named, Parameter, Quoted, Steps, Things,
    mistakes::{Alternative, exactly_one},
};
use crate::{
    error::Draft,
    source::Span,
    syntax::{Band, Expr},
};

#[derive(Debug, Deserialize)]
pub(crate) enum Value {
    Value {
        is: Formula,
        #[serde(default)]
        takes: Named<Described<Parameter>>,
    },
    /// Just the expression.
    #[serde(rename = "<plain>")]
    Plain(Formula),
}

impl Value {
    pub fn formula(&self) -> &Formula {
        match self {
            Self::Value { is: formula, .. } | Self::Plain(formula) => formula,
        }
    }

    pub fn takes(&self) -> &[Entry<Described<Parameter>>] {
        match self {
            Self::Value { takes, .. } => takes,
            Self::Plain(_) => &[],
        }
    }
}

#[derive(Debug, Deserialize)]
pub(crate) struct Event {
    pub then: Option<Steps>,
    #[serde(default)]
    pub takes: Named<Described<Parameter>>,
    #[serde(default)]
    pub refused_if: Guards,
    /// Units of story time, one of each of which goes by.
    #[serde(default)]
    pub passes: Many<Name>,
    /// Units of story time, a new one of each of which then begins.
    #[serde(default)]
    pub begins: Many<Name>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Procedure {
    pub then: Option<Steps>,
    #[serde(default)]
    pub takes: Named<Described<Parameter>>,
    #[serde(default)]
    pub refused_if: Guards,
    pub gives: Option<Formula>,
}

/// Conditions, each with the reason for refusing when it holds.
pub(crate) type Guards = Named<Quoted, Code<Expr>>;

#[derive(Debug, Deserialize)]
#[serde(rename = "<record>")]
pub(crate) struct OutOfPlay {
    pub when: Formula,
    pub because: Quoted,
    #[serde(default)]
    pub except: Many<Name>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Move {
    roll: Option<Described<MoveRoll>>,
    total: Option<Formula>,
    pub plus: Option<Formula>,
    pub results: Named<Steps, Code<Band>>,
}

#[derive(Debug, Deserialize)]
pub(crate) enum MoveRoll {
    /// Dice with a modifier that leaves natural rolls alone.
    Modified {
        dice: Formula,
        by: Formula,
        except_on: Many<Formula>,
    },
    #[serde(rename = "<plain>")]
    Dice(Formula),
}

/// What a move looks up in its results, before any `plus`.
#[derive(Clone, Copy)]
pub(crate) enum Total<'a> {
    /// Dice, which take the move's name.
    Rolled(&'a Described<MoveRoll>),
    Taken(&'a Formula),
}

impl Total<'_> {
    pub fn span(self) -> Span {
        match self {
            Self::Rolled(roll) => roll.span,
            Self::Taken(total) => total.span(),
        }
    }
}

impl Move {
    /// `head` is where the move is.
    pub fn total(&self, head: Span) -> Result<Total<'_>, Draft> {
        let roll = self.roll.as_ref();
        let total = self.total.as_ref();
        let alternatives = [
            Alternative {
                field: "roll",
                given: roll.map(|roll| (roll.head, Total::Rolled(roll))),
            },
            Alternative {
                field: "total",
                given: total.map(|total| (total.head(), Total::Taken(total))),
            },
        ];
        exactly_one(head, alternatives)
    }
}

#[derive(Debug, Deserialize)]
pub(crate) struct Choice {
    pub options: Named<Described<ChoiceOption>>,
    #[serde(default)]
    pub by: Chooser,
    /// How many different offers are taken, if not just one.
    pub choose: Option<Formula>,
    pub otherwise: Option<Steps>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename = "<keyword>")]
pub(crate) enum Chooser {
    #[default]
    Player,
    Gm,
    Chance,
}

#[derive(Debug, Deserialize)]
pub(crate) enum ChoiceOption {
    Option {
        then: Option<Steps>,
        #[serde(rename = "if")]
        condition: Option<Formula>,
        rank: Option<Formula>,
    },
    /// Each of some things is an option.
    Each {
        of: Code<Things>,
        then: Option<Steps>,
        rank: Option<Formula>,
    },
    /// Each set of some members or rows is an option.
    Several {
        of: Code<Things>,
        copies: Option<Formula>,
        #[serde(rename = "if")]
        condition: Option<Formula>,
        rank: Option<Formula>,
        then: Option<Steps>,
    },
    /// Just the steps, for an option that is always offered.
    #[serde(rename = "<plain>", alias = "<wrapped>")]
    Steps(Steps),
}

impl ChoiceOption {
    pub fn steps(&self) -> Option<&Steps> {
        match self {
            Self::Option { then, .. } | Self::Each { then, .. } | Self::Several { then, .. } => {
                then.as_ref()
            }
            Self::Steps(steps) => Some(steps),
        }
    }

    pub fn condition(&self) -> Option<&Formula> {
        match self {
            Self::Option { condition, .. } | Self::Several { condition, .. } => condition.as_ref(),
            Self::Each { .. } | Self::Steps(_) => None,
        }
    }

    pub fn rank(&self) -> Option<&Formula> {
        match self {
            Self::Option { rank, .. } | Self::Each { rank, .. } | Self::Several { rank, .. } => {
                rank.as_ref()
            }
            Self::Steps(_) => None,
        }
    }
}
