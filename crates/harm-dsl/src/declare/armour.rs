//! Armour.

use serde::Deserialize;

use super::{At, Code, Formula, Many, Steps, Things};

#[derive(Debug, Deserialize)]
pub(crate) struct Armour {
    #[serde(rename = "<itself>")]
    pub effect: Effect,
    pub protects: At<Many<Code<Things>>>,
    #[serde(rename = "if")]
    pub condition: Option<Formula>,
    pub unless: Option<Formula>,
    pub first: Option<Steps>,
    pub at_least: Option<Formula>,
    pub then: Option<Steps>,
}

/// The kinds of armour. The model has the same ones, with each number and track resolved.
#[derive(Debug, Deserialize)]
pub(crate) enum Effect<Number = Formula, Track = Formula> {
    Subtract {
        amount: Number,
    },
    Divide {
        by: Number,
        #[serde(default)]
        round: Rounding,
    },
    Multiply {
        by: Number,
    },
    Soak {
        with: Track,
    },
    Formula {
        leaves: Number,
    },
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename = "<keyword>")]
pub(crate) enum Rounding {
    #[default]
    Down,
    Up,
}
