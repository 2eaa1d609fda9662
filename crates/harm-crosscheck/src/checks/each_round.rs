//! A measure's mean after so many rounds, against a walk of the scenario with its last loop cut that short.

use harm_dsl::ir::{ABSENT, BinOp, Node, Script};
use harm_odds::Report;

use super::{
    report::weighted_sum,
    subject::Subject,
    verdict::{Checked, Unmet, near, same},
};
use crate::reference::{self, Odds, Steps};

const MOST_ROUNDS: i64 = 4;
/// The reference cannot tell a chance below this from none.
const SLIGHT: f64 = 1e-8;

/// The reference's odds after 0, 1, 2… rounds, of the measures that are read each round.
pub(super) fn walk_each(subject: &Subject<'_>) -> Checked<Vec<Odds>> {
    let walk = |rounds| {
        let script = cut_short(subject.scenario.script(), rounds);
        reference::walk(&Steps::of_script(subject.steps.program, &script))
            .map_err(|reason| Unmet::from(&reason))
    };
    (0..=MOST_ROUNDS).map(walk).collect()
}

pub(super) fn compare(subject: &Subject<'_>, report: &Report) -> Checked {
    let measures = report
        .measures
        .iter()
        .filter(|measure| !measure.by_round.is_empty());
    for (position, measure) in measures.enumerate() {
        for (round, (mean, walked)) in measure
            .by_round
            .iter()
            .zip(subject.walked_each_round()?)
            .enumerate()
        {
            let mut chances = walked.measures.get(position).cloned().unwrap_or_default();
            chances.remove(&ABSENT);
            let given: f64 = chances.values().sum();
            let what = format!("the mean of {} after round {round}", measure.name);
            if walked.never_ends > SLIGHT {
                same(&what, *mean, None)?;
                continue;
            }
            near(&what, mean.unwrap_or(0.0) * given, weighted_sum(&chances))?;
            near(
                &format!("the `given` of {what}"),
                measure.given_by_round.get(round).copied().unwrap_or(1.0),
                given,
            )?;
        }
    }
    Ok(())
}

/// Play ends once the last loop has made at most so many passes, and is measured as it was read there.
fn cut_short(script: &Script, rounds: i64) -> Script {
    let mut script = script.clone();
    while let Some(statement) = script.statements.last_mut() {
        if let Node::Line(body, ..) = &mut statement.node
            && let Node::Repeat(repeat) = &mut **body
        {
            let count = repeat.count.take().unwrap_or(rounds.into());
            repeat.count = Some(count.with(BinOp::Min, rounds));
            break;
        }
        script.statements.pop();
    }
    script.measures.retain_mut(|measure| {
        measure
            .each_round
            .take()
            .map(|in_loop| measure.value = in_loop)
            .is_some()
    });
    script
}
