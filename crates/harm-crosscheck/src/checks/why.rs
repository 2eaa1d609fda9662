//! The causes of a true-or-false measure, against a walk that looks at it after every change.

use std::collections::BTreeMap;

use harm_dsl::ir::{ABSENT, Node, Program, Summary, Type, key};
use harm_engine::machine::Shortcuts;
use harm_odds::{Cause, Unsolved, internals::WithShortcuts, why};

use super::{
    subject::Subject,
    verdict::{Checked, Unmet, differs, near, same},
};
use crate::reference::{self, A_LINE, Chances, Steps};

pub(super) fn check(subject: &Subject<'_>) -> Checked {
    let program = subject.steps.program;
    let measures = &subject.scenario.script().measures;
    let has_causes = |position: &usize| {
        let measure = &measures[*position];
        measure.ty == Type::Flag && !Summary::of(&measure.value.node, program).has_chance
    };
    for position in (0..measures.len()).filter(has_causes) {
        check_measure(subject, position)?;
    }
    Ok(())
}

fn check_measure(subject: &Subject<'_>, position: usize) -> Checked {
    let asking = subject.scenario.asking_why(position, None);
    let walked = reference::walk(&Steps::of(&asking)).map_err(|reason| Unmet::from(&reason))?;
    if !walked.failures.is_empty() {
        return Ok(());
    }
    let mut wanted = walked.measures.first().cloned().unwrap_or_default();
    wanted.remove(&ABSENT);
    wanted.remove(&0);

    let name = &subject.scenario.script().measures[position].name;
    for shortcuts in [Shortcuts::ALL, Shortcuts::NONE] {
        let found = match why(
            subject.scenario,
            name,
            &subject.solving().shortcuts(shortcuts),
        ) {
            Ok(found) if found.report.remainder.is_none_or(|chance| chance < 1e-10) => found,
            Err(Unsolved::Failed(error)) if !super::report::is_too_unlikely(&error) => {
                return differs("why", error, wanted);
            }
            _ => return Err(Unmet::TooLarge),
        };
        let chances = by_key(
            &found.causes,
            subject.steps.program,
            found.given.unwrap_or(1.0),
        );
        for cause in chances.keys().chain(wanted.keys()) {
            let chance_in = |chances: &Chances| chances.get(cause).copied().unwrap_or(0.0);
            near(
                &format!("a cause of {name}, among {:?}", found.causes),
                chance_in(&chances),
                chance_in(&wanted),
            )?;
        }
        // A search that is not too large finds a way, and playing it must end with the measure true.
        if found
            .causes
            .first()
            .is_some_and(|cause| cause.chance * found.given.unwrap_or(1.0) > 0.01)
        {
            same("whether there is a way", found.way.is_some(), true)?;
        }
    }
    Ok(())
}

/// The chances among all play. The reference does not tell the scenario's lines apart.
fn by_key(causes: &[Cause], program: &Program, given: f64) -> Chances {
    let mut chances = BTreeMap::new();
    for Cause { name, chance, .. } in causes {
        let is_named = |node: &Node| matches!(node, Node::Named(own, _) if **own == **name);
        let is_the_rulesets = name == "something else"
            || program
                .routines
                .iter()
                .any(|routine| routine.body.any(&is_named));
        *chances
            .entry(key(if is_the_rulesets { name } else { A_LINE }))
            .or_default() += chance * given;
    }
    chances
}
