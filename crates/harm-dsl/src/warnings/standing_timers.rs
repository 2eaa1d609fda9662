//! Warns of a wait on the clock, in a scenario that measures, where the ruleset also has timers that
//! count story time.
//!
//! A play warns of the timers that are in fact left standing, in its trace. But odds have no trace,
//! and would be wrong without a word.

use crate::{
    error::{Draft, Problems},
    model::{Line, LineKind, Model, Passage, REAL_TIME, ScenarioModel, Window},
    source::Span,
    text::listed,
};

pub(super) fn warn(model: &Model, scenario: &ScenarioModel, problems: &mut Problems) {
    let may_stand = |window: &&Window| !model.clocks_left_standing(window).is_empty();
    let standing: Vec<&Window> = model.windows.iter().filter(may_stand).collect();
    if scenario.measures.is_empty() || standing.is_empty() {
        return;
    }
    let Some(wait) = first_clock_wait(scenario.lines.iter().map(|top| &top.line)) else {
        return;
    };

    let names = listed(standing.iter().map(|window| &window.name.text), "or");
    let message =
        format!("this wait passes no story time, so it leaves any timer of {names} standing");
    problems.warn(Draft::new(wait, message).help(crate::internals::HOW_TO_TIE));
}

fn first_clock_wait<'a>(lines: impl IntoIterator<Item = &'a Line>) -> Option<Span> {
    let mut lines = lines.into_iter();
    lines.find_map(|line| clock_wait_in(&line.kind, line.span))
}

fn clock_wait_in(kind: &LineKind, span: Span) -> Option<Span> {
    match kind {
        LineKind::Wait(wait) => matches!(wait.passage, Passage::On(REAL_TIME, _)).then_some(span),
        LineKind::Naming(_, kind) => clock_wait_in(kind, span),
        LineKind::Observed(observed) => first_clock_wait([&observed.line]),
        LineKind::Repeat(repeat) => first_clock_wait(repeat.body.as_slice()),
        LineKind::For(_, body) => first_clock_wait(body.as_slice()),
        LineKind::If(branches, otherwise) => {
            let mut blocks = branches
                .iter()
                .map(|branch| &branch.value.then)
                .chain([otherwise]);
            blocks.find_map(|block| first_clock_wait(block.as_slice()))
        }
        _ => None,
    }
}
