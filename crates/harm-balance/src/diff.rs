//! One scenario under two rulesets: the odds of each, and the rules that differ.

use std::fmt;

use harm_engine::{Difference, Error, Scenario};
use harm_odds::{
    Report, Solving, Unsolved,
    internals::{OnFailure, solve_many},
};
use serde::Serialize;

use crate::figures::{self, Change};

/// What [`diff`] found. As JSON, it is what `harm diff --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// The odds under the first ruleset.
    pub before: Report,
    /// The odds under the second.
    pub after: Report,
    /// Where the rulesets differ.
    pub rules: Vec<Difference>,
}

/// Solves both scenarios, and compares their rulesets. They are usually one text, loaded twice
/// with [`LoadOptions::rules`](harm_engine::LoadOptions::rules). If the options ask for samples, both meet the same dice.
pub fn diff(before: &Scenario, after: &Scenario, solving: &Solving) -> Result<Diff, DiffError> {
    let load = |side: usize| Ok([before, after][side].clone());
    let mut outcomes = solve_many(2, &load, solving, OnFailure::Stop).into_iter();
    // Only an outcome that follows a failure can be missing.
    let mut next = || {
        outcomes
            .next()
            .unwrap_or_else(|| Err(Unsolved::Failed(Error::plain("this was not solved", None))))
    };
    Ok(Diff {
        before: next().map_err(DiffError::Before)?,
        after: next().map_err(DiffError::After)?,
        rules: before.ruleset().differences(after.ruleset()),
    })
}

/// Every mean and chance of either report, before and after, whether or not it moved.
pub fn changes(before: &Report, after: &Report) -> Vec<Change> {
    figures::compare(&figures::all(before), &figures::all(after))
}

/// Which side of a [`diff`] could not be solved, and why.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum DiffError {
    /// The first.
    Before(Unsolved),
    /// The second.
    After(Unsolved),
}

impl From<DiffError> for Unsolved {
    fn from(error: DiffError) -> Self {
        let (DiffError::Before(reason) | DiffError::After(reason)) = error;
        reason
    }
}

impl fmt::Display for DiffError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Before(reason) | Self::After(reason)) = self;
        reason.fmt(f)
    }
}

impl std::error::Error for DiffError {}
