//! What the engine asks its host, and the answers that a waiting event has had.

use harm_dsl::{Owner, Value};
use serde::{Deserialize, Serialize};

use crate::{Sheet, Step};

/// A roll or a choice that an event is waiting on. Nothing has changed yet.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Question {
    /// The roll's or the choice's name in the ruleset.
    pub name: String,
    /// What it asks.
    pub about: Option<String>,
    /// What kind of answer it needs.
    #[serde(flatten)]
    pub asking: Asking,
    /// What has happened so far.
    pub trace: Vec<Step>,
    /// The character's sheet as it would now stand.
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
    /// Answer with a list of faces or with what they came to, or let the game [`roll`](crate::Game::roll).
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

/// One answer that a waiting event has had.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an answer")]
pub(crate) struct Answered {
    pub name: String,
    pub value: Value,
    /// Which of the options it was, since two can have one name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<usize>,
    /// Whether the generator rolled it. Replaying it then moves the generator on just as far.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rolled: bool,
}
