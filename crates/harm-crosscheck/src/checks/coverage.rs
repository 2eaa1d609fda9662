//! The parts that a scenario can reach.

use harm_dsl::{Part, Scenario};
use harm_odds::{Method, Unsolved, coverage};

use super::{Checked, Unmet, odds::solving, same};
use crate::reference::Odds;

pub(super) fn check(scenario: &Scenario, walked: &Odds) -> Checked {
    let found = match coverage(scenario, &solving()) {
        Ok(found) if found.method == Method::Exact => found,
        Err(Unsolved::Failed(error)) => return Err(Unmet::Differs(error.to_string())),
        _ => return Err(Unmet::TooLarge),
    };
    let names = |parts: Vec<Part>| parts.into_iter().map(|part| part.name).collect::<Vec<_>>();
    let wanted = scenario
        .ruleset()
        .parts_where(|part| walked.reached.contains(&part));
    same("what is reached", names(found.reached), names(wanted))
}
