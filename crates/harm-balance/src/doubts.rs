//! Signs that a test may have passed for the wrong reason: an answer that was never needed, and a
//! wait that left timers standing.

use std::collections::{BTreeMap, BTreeSet};

use harm_dsl::{
    internals::HOW_TO_TIE,
    ir::{Answers, Draft, Node, Span},
};
use harm_engine::{Fact, Playthrough, Problem, Scenario, Severity, Step};

use crate::SEED;

/// One line of a scenario.
struct Line<'a> {
    body: &'a Node,
    /// Empty inside a `repeat` or a `for`, where an answer is there for whichever passes need it.
    answers: &'a [Answers],
    span: Span,
}

/// For a test that is solved, and so goes every way: the answers that no way could need.
pub(crate) fn of_every_way(scenario: &Scenario) -> Vec<Problem> {
    let program = scenario.ruleset().program();
    let mut doubts = vec![];
    for line in lines(scenario) {
        for answers in line.answers {
            if !program.can_ask(line.body, answers.question) {
                doubts.extend(unneeded(scenario, answers, 0));
            }
        }
    }
    as_warnings(scenario, doubts)
}

/// For a test that is played once.
pub(crate) fn of_one_play(scenario: &Scenario) -> Vec<Problem> {
    let lines = lines(scenario);
    let has_answers = lines.iter().any(|line| !line.answers.is_empty());
    if !has_answers
        && scenario
            .ruleset()
            .program()
            .character
            .warn_of_standing
            .is_none()
    {
        return vec![];
    }
    // The play has passed, so it can fail now only for being too long to trace.
    let play = Playthrough::new(scenario, SEED);
    if play.error.is_some() {
        return of_every_way(scenario);
    }

    let start_of = |line: &Line<'_>| {
        let at = scenario.script().sources.locate(line.span);
        (at.line, at.column)
    };
    let lines: BTreeMap<_, _> = lines.iter().map(|line| (start_of(line), line)).collect();
    let mut doubts = vec![];
    let mut standing = BTreeSet::new();
    for (start, steps) in steps_by_line(&play.steps) {
        let Some(line) = lines.get(&start) else {
            continue;
        };
        for answers in line.answers {
            let name = &scenario.ruleset().program().questions[answers.question].name;
            let times = steps.iter().filter(|step| asks(step, name)).count();
            doubts.extend(unneeded(scenario, answers, times));
        }
        for step in steps {
            if let Fact::Standing { window, .. } = &step.fact
                && standing.insert(window)
            {
                let message =
                    format!("this wait passes no story time, so it leaves `{window}` standing");
                doubts.push(Draft::new(line.span, message).help(HOW_TO_TIE));
            }
        }
    }
    as_warnings(scenario, doubts)
}

/// The steps of each line, by the line and column where it starts. A line for several characters
/// starts anew for each, and an answer is needed if any of them needs it.
fn steps_by_line(steps: &[Step]) -> BTreeMap<(usize, usize), Vec<&Step>> {
    let mut by_line: BTreeMap<_, Vec<&Step>> = BTreeMap::new();
    for turn in steps.chunk_by(|_, next| !next.starts_line()) {
        if let Some(at) = &turn[0].at {
            by_line
                .entry((at.line, at.column))
                .or_default()
                .extend(turn);
        }
    }
    by_line
}

fn asks(step: &Step, question: &str) -> bool {
    match &step.fact {
        Fact::Roll {
            name: Some(name), ..
        }
        | Fact::Choice { name, .. } => name == question,
        _ => false,
    }
}

/// A doubt about the first answer that is left over once a question has been asked so many times.
fn unneeded(scenario: &Scenario, answers: &Answers, times: usize) -> Option<Draft> {
    let (_, span) = answers.given.get(times)?;
    let question = &scenario.ruleset().program().questions[answers.question];
    let name = &question.name;
    let verb = if question.owner.is_some() {
        "asked"
    } else {
        "rolled"
    };
    let draft = match times {
        0 => Draft::new(
            *span,
            format!("this answer was never needed: `{name}` was not {verb}"),
        )
        .help(format!(
            "the test may have passed for the wrong reason. If this is meant, take the answer out, \
             and add `expect not {verb}({name})` under the line"
        )),
        _ => {
            let often = if times == 1 {
                "once".into()
            } else {
                format!("{times} times")
            };
            Draft::new(*span, format!("this answer was never needed: `{name}` was {verb} only {often}"))
                .help("the test may have passed for the wrong reason. If this is meant, take the answer out")
        }
    };
    Some(draft)
}

fn as_warnings(scenario: &Scenario, doubts: Vec<Draft>) -> Vec<Problem> {
    let sources = &scenario.script().sources;
    doubts
        .into_iter()
        .map(|doubt| doubt.severity(Severity::Warning).resolve(sources))
        .collect()
}

fn lines(scenario: &Scenario) -> Vec<Line<'_>> {
    fn gather<'a>(node: &'a Node, is_in_a_loop: bool, lines: &mut Vec<Line<'a>>) {
        if let Node::Line(body, answers, span) = node {
            let answers = if is_in_a_loop { &[] } else { &answers[..] };
            lines.push(Line {
                body,
                answers,
                span: *span,
            });
        }
        // Only a `repeat` or a `for` is a line that holds others.
        let is_in_a_loop = is_in_a_loop || matches!(node, Node::Line(..));
        node.children(&mut |child| gather(child, is_in_a_loop, lines));
    }

    let mut lines = vec![];
    for statement in &scenario.script().statements {
        gather(&statement.node, false, &mut lines);
    }
    // `characters 6 goblin` is six lines in one place.
    lines.dedup_by(|next, line| next.span == line.span && !line.answers.is_empty());
    lines
}
