//! Something can go wrong: its chance, and one way there.
//!
//! The graph that was solved cannot tell the way. Its members are shuffled and its stretches of
//! dice are merged, so its paths are not ones that a player could roll. The way is found afresh, by
//! a breadth-first search over plain states, which makes it a shortest one.

use std::collections::VecDeque;

use harm_dsl::{
    Error, Scenario, Severity,
    ir::{Draft, Piece, StopKind},
};
use harm_engine::machine::{Code, Fault, Machine, Op, Purpose, Site};

use crate::{
    budget::Budget,
    explore::{CodePlace, Crash, Draw, Expander, Model, Parts, States, compile, literal},
    report::percent,
};

/// Of a long way, only this many of the last draws are told.
pub(crate) const MOST_DRAWS: usize = 40;
/// The search for a way is given no more than these, so that an error does not take long to come.
const MOST_BYTES: usize = 400_000_000;
const MOST_WORK: u64 = 3_000_000_000;
/// The memory of one step of the search, besides its draws.
const STEP_BYTES: usize = 100;
/// The memory of one draw, besides its numbers.
const DRAW_BYTES: usize = 64;

/// An op at which play stops short, and the chance that it does.
#[derive(Clone, Copy)]
pub(crate) struct FaultChance {
    pub at: usize,
    pub chance: f64,
}

/// The fault to report: an error before a failed expectation, and then the first in the scenario.
/// Its chance is that of stopping at its place in the source.
pub(crate) fn gravest(code: &Code, faults: &[FaultChance]) -> FaultChance {
    let ops = faults.iter().map(|fault| fault.at);
    let at = ops
        .min_by_key(|at| (is_expectation(code, *at), *at))
        .unwrap_or(0);
    // One place in the source is many ops if it is written out more than once.
    let there = faults
        .iter()
        .filter(|fault| same_place(code.sites[fault.at], code.sites[at]));
    let chance = there.map(|fault| fault.chance).sum();
    FaultChance { at, chance }
}

fn is_expectation(code: &Code, at: usize) -> bool {
    let Op::Stop { stop } = code.ops[at] else {
        return false;
    };
    code.stops[stop as usize].stop.kind == StopKind::Failure
}

fn same_place(a: Site, b: Site) -> bool {
    a.span == b.span && a.line == b.line
}

/// The error for the gravest of the faults that solving found.
pub(crate) fn of_odds(
    scenario: &Scenario,
    solved: &Model<'_>,
    faults: &[FaultChance],
    budget: &mut Budget,
) -> Error {
    let FaultChance { at, chance } = gravest(&solved.code, faults);
    let chance = format!("its chance is {}", percent(chance));
    let with_a_way = budget.lend(MOST_WORK, |share| {
        share.bytes = share.bytes.min(MOST_BYTES);
        let plain = plain_model(scenario, solved, solved.code.sites[at], share)?;
        let Witness { draws, crash } = search(&plain, share, solved.code.sites[at])?;
        Some(explain(
            &plain,
            &crash.machine,
            crash.fault,
            &chance,
            &draws,
        ))
    });
    with_a_way.unwrap_or_else(|| without_a_way(solved, at, &chance))
}

/// A model whose states and draws are those of real play. `None` if it is too large.
fn plain_model<'a>(
    scenario: &'a Scenario,
    solved: &Model<'_>,
    wanted: Site,
    budget: &mut Budget,
) -> Option<Model<'a>> {
    let purpose = Purpose::Solve { counted: false };
    let shortcuts = literal(solved.shortcuts);
    let mut code = compile(scenario, purpose, shortcuts, budget).ok()?;
    // The dice of lines that have nothing to do with the fault may fall any way.
    if let Some(parts) = Parts::of(&code, shortcuts, budget) {
        let is_wanted = |at: usize| same_place(code.sites[at], wanted);
        let mut with_it = parts.each.iter().filter(|part| part.ops().any(is_wanted));
        if let (Some(only), None) = (with_it.next(), with_it.next()) {
            code = parts.code_of(only, &code);
        }
    }
    let choosers = solved.choosers.clone();
    Model::new(scenario, code, choosers, shortcuts, budget).ok()
}

fn without_a_way(solved: &Model<'_>, at: usize, chance: &str) -> Error {
    let site = solved.code.sites[at];
    let severity = if is_expectation(&solved.code, at) {
        Severity::Failure
    } else {
        Severity::Error
    };
    let mut message = format!("this line can fail: {chance}");
    let mut help = String::from("the way there is too long to find; `harm sim` may meet one");
    if let Op::Stop { stop } = solved.code.ops[at] {
        let stop = &solved.code.stops[stop as usize].stop;
        // With no way there, the values in its words are not known.
        let words = stop.text.0.iter().map(|piece| match piece {
            Piece::Text(words) => words,
            Piece::Value(_) => "…",
            Piece::Labelled(..) => "",
        });
        message += &format!(". The reason: {}", words.collect::<String>());
        if stop.kind == StopKind::Refusal {
            help += ". To skip an event that the rules refuse, start its line with `try`";
        }
    }
    Draft::new(site.line.unwrap_or(site.span), message)
        .help(help)
        .severity(severity)
        .into_error(&solved.script.sources)
}

/// A fault, and every draw from the start of play that leads to it.
struct Witness {
    draws: Vec<Draw>,
    crash: Crash,
}

/// How the search first came to a state.
#[derive(Default)]
struct Arrival {
    /// `None` at the start.
    from: Option<u32>,
    draws: Vec<Draw>,
}

impl Arrival {
    fn size(&self) -> usize {
        let size = |draw: &Draw| DRAW_BYTES + size_of_val(&draw.result[..]);
        STEP_BYTES + self.draws.iter().map(size).sum::<usize>()
    }
}

/// A shortest way to a fault at the same place as `wanted`. `None` if the budget runs out first.
fn search(model: &Model<'_>, budget: &Budget, wanted: Site) -> Option<Witness> {
    let mut expander = Expander::<f64>::new(model, budget.clone());
    expander.ways = Some(vec![]);
    let mut states = States::default();
    let (start, _) = states.number(expander.state());
    let mut waiting = VecDeque::from([start]);
    // By state.
    let mut steps = vec![Arrival::default()];
    let mut step_bytes = 0;

    while let Some(from) = waiting.pop_front() {
        let held = states.size() + step_bytes + model.long_lists().size();
        expander.budget.bytes = budget.bytes.checked_sub(held)?;
        expander.expand(states.get(from)).ok()?;
        for (found, way) in (0..).zip(expander.ways.as_mut()?.drain(..)) {
            let state = expander.found.states.get(found);
            let at = CodePlace::of(state).at;
            let step = Arrival {
                from: Some(from),
                draws: way.draws,
            };
            if let Some(crash) = way.crash {
                if same_place(model.code.sites[at], wanted) {
                    let draws = draws_up_to(&step, &steps);
                    return Some(Witness { draws, crash });
                }
            } else if model.code.ops[at] != Op::Halt {
                let (number, is_new) = states.number(state);
                if is_new {
                    step_bytes += step.size();
                    steps.push(step);
                    waiting.push_back(number);
                }
            }
        }
    }
    None
}

/// Every draw from the start of play to the end of `last`.
fn draws_up_to(last: &Arrival, steps: &[Arrival]) -> Vec<Draw> {
    let earlier = |step: &&Arrival| step.from.map(|from| &steps[from as usize]);
    let backwards: Vec<&Arrival> = std::iter::successors(Some(last), earlier).collect();
    backwards
        .iter()
        .rev()
        .flat_map(|step| &step.draws)
        .filter(|draw| !draw.result.is_empty())
        .cloned()
        .collect()
}

/// The machine's fault as an error, with `chance` and the `draws` that led to it.
pub(crate) fn explain(
    model: &Model<'_>,
    machine: &Machine,
    fault: Fault,
    chance: &str,
    draws: &[Draw],
) -> Error {
    let untold = draws.len().saturating_sub(MOST_DRAWS);
    let told: Vec<String> = draws[untold..]
        .iter()
        .map(|draw| describe(model, draw))
        .collect();
    let way = if draws.is_empty() {
        "no roll is needed to get there".into()
    } else if untold > 0 {
        format!("one way there ends with {}", told.join("; "))
    } else {
        format!("one way there: {}", told.join("; "))
    };
    let mut draft = model.spelling(|speller| speller.draft(&model.code, machine, fault));
    let mut in_loop = model
        .script
        .measures
        .iter()
        .filter_map(|measure| measure.each_round.as_ref());
    if let Some(reading) = in_loop.find(|own| Some(own.span) == model.code.sites[machine.at].line) {
        let note = "`each round` reads this before the first pass too. A `given` can leave that out, as in `given rounds > 0`";
        draft = draft.also(reading.span, note);
    }
    draft
        .label(chance)
        .help(format!("{chance}, and {way}"))
        .into_error(&model.script.sources)
}

/// One draw in words, such as "line 4, 1d6 = 5".
fn describe(model: &Model<'_>, draw: &Draw) -> String {
    let code = &model.code;
    let site = code.sites[draw.at];
    let written = model.script.sources.text(site.span);
    // The machine counts options from 0, and people count them from 1.
    let option = || draw.result[0] + 1;
    let what = match code.ops[draw.at] {
        Op::Ask { ask, .. } => {
            let question = &model.program.questions[code.asks[ask as usize].ask.question];
            format!("{} takes option {}", question.name, option())
        }
        Op::Uniform { .. } => format!("{written} takes option {}", option()),
        _ => {
            let name = model.roll_name(draw.at).unwrap_or(written);
            match &draw.result[..] {
                [total] => format!("{name} = {total}"),
                faces => format!("{name} = {faces:?}"),
            }
        }
    };
    match site.line {
        Some(line) => format!("line {}, {what}", model.script.sources.locate(line).line),
        None => what,
    }
}
