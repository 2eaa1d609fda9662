//! Something can go wrong: its chance, and one way there.

use std::collections::VecDeque;

use harm_dsl::{
    Error, Scenario,
    ir::{Draft, StopKind},
};
use harm_engine::machine::{Code, Fault, Machine, Op, Purpose};

use crate::{
    explore::{Draw, Expander, Model, Place, States, compile, literal},
    report::percent,
    weight::Budget,
};

/// Of a long way, only this many of the last draws are told.
pub(crate) const MOST_DRAWS: usize = 40;
/// The search for a way is given no more than this, so that an error does not take long to come.
const MOST_MEGABYTES: u64 = 400;

/// Of the ops at which play stops short, the one to report: an error before a failed expectation,
/// and then the first in the scenario. With it, the chance of stopping at that place.
pub(crate) fn gravest(code: &Code, faults: &[(usize, f64)]) -> (usize, f64) {
    let is_check = |at: usize| matches!(code.ops[at], Op::Stop { stop } if code.stops[stop as usize].0.kind == StopKind::Failure);
    let at = faults
        .iter()
        .map(|(at, _)| *at)
        .min_by_key(|at| (is_check(*at), *at))
        .unwrap_or(0);
    (
        at,
        faults
            .iter()
            .filter(|(other, _)| same_place(code, *other, code, at))
            .map(|(_, chance)| chance)
            .sum(),
    )
}

fn same_place(code: &Code, at: usize, other_code: &Code, other: usize) -> bool {
    let (own, other) = (code.sites[at], other_code.sites[other]);
    (own.span, own.line) == (other.span, other.line)
}

pub(crate) fn of_odds(
    scenario: &Scenario,
    solved: &Model<'_>,
    faults: &[(usize, f64)],
    megabytes: u64,
) -> Error {
    let (at, chance) = gravest(&solved.code, faults);
    let chance = format!("its chance is {}", percent(chance));
    // The solver's own states are merged and shuffled, so the way is found in plain ones.
    let mut budget = Budget::of(megabytes.min(MOST_MEGABYTES));
    let plain = compile(
        scenario,
        Purpose::Solve { counted: false },
        solved.shortcuts,
        &budget,
    )
    .and_then(|code| {
        Model::new(
            scenario,
            code,
            solved.choosers.clone(),
            literal(solved.shortcuts),
            &mut budget,
        )
    });
    match plain.ok().and_then(|plain| {
        Some((
            search(&plain, budget, |found| {
                same_place(&plain.code, found, &solved.code, at)
            })?,
            plain,
        ))
    }) {
        Some(((draws, fault, machine), plain)) => explain(&plain, &machine, fault, &chance, &draws),
        None => {
            let (site, mut machine) = (solved.code.sites[at], Machine::new(&solved.code));
            machine.at = at;
            let is_check = solved
                .spelling(|speller| speller.stop(&solved.code, &machine))
                .is_some_and(|(kind, _)| kind == StopKind::Failure);
            let draft = Draft::new(
                site.line.unwrap_or(site.span),
                format!("this line can fail: {chance}"),
            )
            .help("the way there is too long to find; `harm sim` may meet one");
            draft
                .severity(if is_check {
                    harm_dsl::Severity::Failure
                } else {
                    harm_dsl::Severity::Error
                })
                .into_error(&solved.script.sources)
        }
    }
}

/// A shortest way to a fault at a wanted op.
fn search(
    model: &Model<'_>,
    budget: Budget,
    wanted: impl Fn(usize) -> bool,
) -> Option<(Vec<Draw>, Fault, Machine)> {
    let mut expander = Expander::<f64>::new(model, budget);
    let mut way_bytes = 0;
    expander.ways = Some(vec![]);
    let (mut states, mut came_from, mut waiting) =
        (States::default(), vec![(0, vec![])], VecDeque::from([0]));
    states.number(expander.state());
    while let Some(node) = waiting.pop_front() {
        expander.budget.bytes = budget
            .less(states.size() + way_bytes + model.long_lists().size())
            .ok()?
            .bytes;
        expander.expand(states.get(node)).ok()?;
        for (found, (draws, fault)) in expander.ways.as_mut()?.drain(..).enumerate() {
            let state = expander.found.get(found as u32);
            let place = Place::of(state);
            if let Some((fault, machine)) = fault.filter(|_| wanted(place.at)) {
                let earlier = std::iter::successors(Some(node), |node| {
                    Some(came_from[*node as usize].0).filter(|_| *node != 0)
                });
                let mut way: Vec<&Vec<Draw>> = [&draws]
                    .into_iter()
                    .chain(earlier.map(|node| &came_from[node as usize].1))
                    .collect();
                way.reverse();
                return Some((way.into_iter().flatten().cloned().collect(), fault, machine));
            }
            if !place.is_fault
                && model.code.ops[place.at] != Op::Halt
                && let (next, true) = states.number(state)
            {
                way_bytes += 100
                    + draws
                        .iter()
                        .map(|draw| 64 + draw.result.len() * 8)
                        .sum::<usize>();
                came_from.push((node, draws));
                waiting.push_back(next);
            }
        }
    }
    None
}

/// The machine's fault as an error, with `chance` and the `draws` that led to it.
pub(crate) fn explain(
    model: &Model<'_>,
    machine: &Machine,
    fault: Fault,
    chance: &str,
    draws: &[Draw],
) -> Error {
    let told: Vec<String> = draws[draws.len().saturating_sub(MOST_DRAWS)..]
        .iter()
        .map(|draw| words(model, draw))
        .collect();
    let way = match draws.len() {
        0 => "no roll is needed to get there".into(),
        count if count > MOST_DRAWS => format!("one way there ends with {}", told.join("; ")),
        _ => format!("one way there: {}", told.join("; ")),
    };
    let draft = model.spelling(|speller| speller.draft(&model.code, machine, fault));
    draft
        .label(chance)
        .help(format!("{chance}, and {way}"))
        .into_error(&model.script.sources)
}

fn words(model: &Model<'_>, Draw { at, result }: &Draw) -> String {
    let (code, sources, site) = (&model.code, &model.script.sources, model.code.sites[*at]);
    let line = site.line.map_or(String::new(), |line| {
        format!("line {}, ", sources.locate(line).line)
    });
    let result = |offset: i64| {
        if let [one] = result[..] {
            (one + offset).to_string()
        } else {
            format!("{result:?}")
        }
    };
    let rolled = code
        .rolls
        .iter()
        .find(|roll| roll.roll.span == site.span)
        .and_then(|roll| roll.roll.question);
    match code.ops[*at] {
        Op::Ask { ask, .. } => format!(
            "{line}{} takes option {}",
            model.program.questions[code.asks[ask as usize].question].name,
            result(1)
        ),
        Op::Uniform { .. } => format!(
            "{line}{} takes option {}",
            sources.text(site.span),
            result(1)
        ),
        _ => format!(
            "{line}{} = {}",
            rolled.map_or(sources.text(site.span), |question| &model.program.questions
                [question]
                .name),
            result(0)
        ),
    }
}
