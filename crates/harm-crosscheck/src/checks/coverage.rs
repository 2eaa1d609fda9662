//! The parts of its ruleset that a scenario can reach, against those that the walk goes through.

use harm_dsl::Part;
use harm_odds::{Method, Unsolved, coverage};

use super::{
    subject::Subject,
    verdict::{Checked, Unmet, same},
};

pub(super) fn check(subject: &Subject<'_>) -> Checked {
    let walked = subject.walked()?;
    let found = match coverage(subject.scenario, &subject.solving()) {
        Ok(found) if found.method == Method::Exact => found.reached,
        Err(Unsolved::Failed(error)) => return Err(error.into()),
        _ => return Err(Unmet::TooLarge),
    };

    let rules = subject.scenario.ruleset();
    let wanted = rules.parts_where(|part| walked.reached.contains(&part));
    same("what is reached", names(found), names(wanted))
}

fn names(parts: Vec<Part>) -> Vec<String> {
    parts.into_iter().map(|part| part.name).collect()
}
