//! The parts that a scenario can reach.

use harm_dsl::{Part, Scenario};
use harm_odds::{Method, coverage};

use super::{Checked, Unmet, odds::solving, same};
use crate::reference::Odds;

pub(super) fn check(scenario: &Scenario, walked: &Odds) -> Checked {
    let found = coverage(scenario, &solving()).map_err(|error| Unmet::Differs(error.to_string()))?;
    if found.method != Method::Exact {
        return Err(Unmet::TooLarge);
    }
    let names = |parts: Vec<Part>| parts.into_iter().map(|part| part.name).collect::<Vec<_>>();
    let wanted = scenario.ruleset().parts_where(|part| walked.reached.contains(&part));
    same("what is reached", names(found.reached), names(wanted))
}
