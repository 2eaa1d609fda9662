//! A case that has loaded, with what its checks share.

use std::cell::OnceCell;

use harm_dsl::{
    Scenario, Value,
    ir::{Summary, Type},
};
use harm_odds::Solving;

use super::verdict::{Checked, Unmet, unless_it_panics};
use crate::{
    case::Case,
    reference::{self, GiveUp, Odds, Steps},
};

/// Enough for nearly every case, and little time lost on the rest.
const MEGABYTES: u64 = 2;
/// Code that is written apart for each character needs more.
const MEGABYTES_IF_UNROLLED: u64 = 6;
/// How many rounds of a loop a report tells one by one.
pub const HORIZON: i64 = 100;

pub struct Subject<'a> {
    pub(super) case: &'a Case,
    pub(super) scenario: &'a Scenario,
    /// The scenario as the reference plays it.
    pub(super) steps: Steps<'a>,
    pub(super) seed: u64,
    walked: OnceCell<Result<Odds, GiveUp>>,
    walked_each_round: OnceCell<Option<Vec<Odds>>>,
}

impl<'a> Subject<'a> {
    /// The case's scenario, or why it does not load.
    pub fn load(case: &Case) -> Result<Scenario, String> {
        unless_it_panics(|| case.load())?.map_err(|error| error.to_string())
    }

    pub fn new(case: &'a Case, scenario: &'a Scenario) -> Self {
        Self {
            case,
            scenario,
            steps: Steps::of(scenario),
            seed: case.seed,
            walked: OnceCell::new(),
            walked_each_round: OnceCell::new(),
        }
    }

    /// The reference's odds. The walk is slow, so it is made once, and only if a check needs it.
    pub(super) fn walked(&self) -> Checked<&Odds> {
        let walked = self.walked.get_or_init(|| reference::walk(&self.steps));
        walked.as_ref().map_err(Unmet::from)
    }

    /// The same, after each of the last loop's first few rounds.
    pub(super) fn walked_each_round(&self) -> Checked<&[Odds]> {
        let walked = self
            .walked_each_round
            .get_or_init(|| super::each_round::walk_each(self).ok());
        walked.as_deref().ok_or(Unmet::TooLarge)
    }

    /// Whether any line goes through characters, or learns only in play whose sheet it needs. A
    /// sample's code is then either unrolled or seated.
    pub(super) fn needs_roster(&self) -> bool {
        let script = self.scenario.script();
        let measures = script.measures.iter().map(|measure| &measure.value);
        let mut statements = script.statements.iter().chain(measures);
        statements.any(|statement| Summary::of(&statement.node, self.steps.program).needs_roster)
    }

    /// The options that every solve starts from.
    pub(super) fn solving(&self) -> Solving {
        Solving::new().memory_limit(if self.needs_roster() {
            MEGABYTES_IF_UNROLLED
        } else {
            MEGABYTES
        })
    }

    /// One of the reference's raw values, as the product would show it.
    pub(super) fn decode(&self, ty: Type, raw: i64) -> Value {
        let script = self.scenario.script();
        let program = self.scenario.ruleset().program();
        program.decode(ty, raw, &|key| script.spelling(key))
    }
}
