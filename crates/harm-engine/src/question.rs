//! What the engine asks its host, and the answers that a waiting event has had.

use harm_dsl::{Owner, Value};
use serde::{Deserialize, Serialize};

use crate::{sheet::Sheet, trace::Step};

/// A roll or a choice that an event is waiting on. Nothing has changed yet.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Question {
    /// The roll's or the choice's name in the ruleset.
    pub name: String,
    /// What it asks.
    pub about: Option<String>,
    /// Whose it is, if it is that of a character with a name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub who: Option<String>,
    /// Whether it is the table's, from a shared rule or window.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shared: bool,
    /// What kind of answer it needs.
    #[serde(flatten)]
    pub asking: Asking,
    /// What has happened so far.
    pub trace: Vec<Step>,
    /// The sheet of whoever is asked, or the shared things, as they would now stand.
    pub sheet: Sheet,
}

/// The two kinds of [`Question`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Asking {
    /// Answer with one of the options.
    #[non_exhaustive]
    Choice {
        /// Whose choice it is.
        owner: Owner,
        /// What is offered now, in order.
        options: Vec<Offer>,
    },
    /// Answer with a list of faces or with what they came to, or let the game
    /// [`roll`](crate::Game::roll).
    #[non_exhaustive]
    Roll {
        /// The dice, such as `2d6`.
        dice: String,
        /// Whether the rules read the dice one by one, so that a total will not do.
        faces_only: bool,
        /// If the total is a count of successes, the face that makes one.
        success_on: Option<i64>,
    },
}

/// One option of a choice.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Offer {
    /// What to answer with.
    pub value: Value,
    /// What it means.
    pub about: Option<String>,
}

/// One answer that a waiting event has had. A save holds it as it is here, so its names may not
/// change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an answer")]
pub(crate) struct Answered {
    /// The question's name.
    pub name: String,
    /// An option, a total, or a list of faces.
    pub value: Value,
    /// Which of the options it was, since two can have one name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<usize>,
    /// Whether the generator rolled it. Replaying it then moves the generator on just as far.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rolled: bool,
}

impl Answered {
    /// A host's own answer to a roll or a choice.
    pub fn with_value(question: &str, value: Value) -> Self {
        Self {
            name: question.into(),
            value,
            position: None,
            rolled: false,
        }
    }

    /// The option at this position among a choice's offers.
    pub fn chosen(question: &str, option: Value, position: usize) -> Self {
        Self {
            position: Some(position),
            ..Self::with_value(question, option)
        }
    }

    /// The faces that the generator has rolled.
    pub fn rolled(question: &str, faces: &[i64]) -> Self {
        let faces = faces.iter().copied().map(Value::Number).collect();
        Self {
            rolled: true,
            ..Self::with_value(question, Value::List(faces))
        }
    }

    /// A roll that the generator is to make. It has no faces yet.
    pub fn left_to_the_dice(question: &str) -> Self {
        Self::rolled(question, &[])
    }

    pub fn is_left_to_the_dice(&self) -> bool {
        self.rolled && self.value == Value::List(vec![])
    }
}
