//! Exact odds: explore every state, pick best play if asked, and see where the chance goes.

mod advice;
mod best;
mod components;
mod flow;
#[cfg(feature = "fractions")]
mod fractions;
mod linear;
mod too_large;

use std::collections::BTreeMap;

use harm_dsl::{
    Error, Owner, Scenario,
    ir::{ABSENT, Type, fold, suggest},
};
use harm_engine::machine::{Machine, Op, Purpose, compile_scenario};

use crate::{
    Gm, Method, Report, Solving, Unsolved,
    explore::{Graph, Interrupt, Kind, Model},
    report::{Tally, check_measured},
    weight::{Budget, Spent, Weight},
    witness,
};
use best::{Best, Goal, VAST};
use flow::{Chain, Flow};
use too_large::too_large;

/// A counter with no bound is followed until the chance of going further is below this.
const NEGLIGIBLE: f64 = 1e-16;
/// If going further is too large, a remainder below this is reported, and is not an error.
const TOLERABLE: f64 = 1e-3;

/// Each measure's exact mean and distribution.
pub fn solve(scenario: &Scenario, options: &Solving) -> Result<Report, Unsolved> {
    let (program, script) = (scenario.ruleset().program(), scenario.script());
    let goal =
        options.goal.as_ref().map(|(name, _)| measure_named(scenario, name)).transpose().map_err(Unsolved::Failed)?;
    // Best play can differ from round to round, so there a count of rounds is part of the state.
    let code = compile_scenario(program, script, Purpose::Solve { counted: goal.is_none() }, options.shortcuts)
        .map_err(Unsolved::Failed)?;
    let choosers = [goal.map(|_| Owner::Player), goal.filter(|_| options.gm != Gm::First).map(|_| Owner::Gm)];
    let model = Model::new(scenario, code, choosers.into_iter().flatten().collect(), options.shortcuts);
    let (mut budget, mut most_laps, mut so_far) = (Budget::of(options.megabytes), 128_u32, None);
    loop {
        let mut graph = Graph::new(&model);
        let solved = graph
            .explore(&model, most_laps, &mut budget)
            .and_then(|()| Ok(Solved::of(&model, &graph, goal, options, &mut budget)?));
        let solved = match solved {
            Ok(solved) => solved,
            Err(Interrupt::Endless(error)) => return Err(Unsolved::Failed(error)),
            Err(Interrupt::Spent) => return so_far.ok_or_else(|| too_large(&model, &graph, options)),
        };
        let ending = |kind| {
            graph
                .kinds
                .iter()
                .zip(&solved.flow.visits)
                .enumerate()
                .filter(move |(_, (own, chance))| **own == kind && **chance > 0.0)
        };
        let faults: Vec<(usize, f64)> =
            ending(Kind::Fault).map(|(node, (_, chance))| (graph.place(node as u32).at, *chance)).collect();
        let cut: f64 = ending(Kind::Cut).map(|(_, (_, chance))| chance).sum();
        if !faults.is_empty() && (cut <= NEGLIGIBLE || most_laps > 1 << 12) {
            return Err(Unsolved::Failed(witness::of_odds(scenario, &model, &faults)));
        }
        check_measured(scenario).map_err(Unsolved::Failed)?;
        if cut <= NEGLIGIBLE {
            let report = solved.report(&model, &graph, cut, options);
            #[cfg(feature = "fractions")]
            if options.fractions {
                return fractions::add(report, model, goal.zip(solved.best), most_laps, options);
            }
            return Ok(report);
        }
        so_far = (cut <= TOLERABLE && faults.is_empty() && !options.fractions)
            .then(|| solved.report(&model, &graph, cut, options));
        most_laps = most_laps.saturating_mul(3);
    }
}

fn measure_named(scenario: &Scenario, name: &str) -> Result<usize, Error> {
    check_measured(scenario)?;
    let squeezed = |name: &str| fold(name).split_whitespace().collect::<String>();
    let measures = &scenario.script().measures;
    match measures.iter().position(|measure| squeezed(&measure.name) == squeezed(name)) {
        Some(at) if matches!(measures[at].ty, Type::Number | Type::Flag | Type::Duration) => Ok(at),
        Some(_) => Err(Error::plain(
            format!("`{name}` is not a number, so it has no mean"),
            Some("measure a comparison of it, with `==`".into()),
        )),
        None => Err(Error::plain(format!("no measure is called `{name}`"), Some(suggest(name, scenario.measures())))),
    }
}

struct Solved {
    #[cfg_attr(not(feature = "fractions"), expect(dead_code))]
    best: Option<Best>,
    advice: Option<Vec<String>>,
    flow: Flow<f64>,
}

/// The `Round` op of the last loop, if its rounds are counted here and not in the state.
fn last_round(model: &Model<'_>) -> Option<usize> {
    let (code, last) = (&model.code, model.code.last_loop?);
    code.ops.iter().position(|op| matches!(op, Op::Round { index, .. } if code.rounds[*index as usize].1 == last.span))
}

/// Calls `visit` with the outputs and the chance of each way that play ends.
fn each_ending<W: Weight>(model: &Model<'_>, graph: &Graph<W>, visits: &[W], mut visit: impl FnMut(u32, &[i64], &W)) {
    let mut machine = Machine::new(&model.code);
    // A loop that can never begin a round has no `Round` op left to count at.
    let is_uncounted = last_round(model).is_none();
    let output = |value: i64| if value == ABSENT && is_uncounted { 0 } else { value };
    for node in (0..graph.len() as u32).filter(|node| graph.kinds[*node as usize] == Kind::End) {
        model.unpack(graph.states.get(node), &mut machine);
        let outputs: Vec<i64> = model.code.outputs.iter().map(|reg| output(machine.memory[*reg as usize])).collect();
        visit(node, &outputs, &visits[node as usize]);
    }
}

impl Solved {
    fn of(
        model: &Model<'_>,
        graph: &Graph<f64>,
        goal: Option<usize>,
        options: &Solving,
        budget: &mut Budget,
    ) -> Result<Self, Spent> {
        let best = goal.map(|measure| {
            let sign = if matches!(options.goal, Some((_, true))) { 1.0 } else { -1.0 };
            let mut at_end = vec![0.0; graph.len()];
            each_ending(model, graph, &at_end.clone(), |node, outputs, _| {
                at_end[node as usize] = if outputs[measure] == ABSENT { 0.0 } else { sign * outputs[measure] as f64 }
            });
            let is_rounds = model.script.measures[measure].value.is_rounds();
            let each_round = last_round(model).filter(|_| is_rounds).map(|op| (op, sign));
            let goal = Goal {
                at_end: &|node| at_end[node as usize],
                each_round,
                endless: if is_rounds { sign * VAST } else { 0.0 },
                gm: options.gm,
            };
            best::best_play(model, graph, &goal, budget)
        });
        let mut best = best.transpose()?;
        let mut follow =
            |policy: &[u32]| flow::flow(&Chain { graph, policy }, last_round(model), options.horizon, budget);
        let flow = follow(best.as_ref().map_or(&[], |best| &best.policy))?;
        let Some(own) = &mut best else { return Ok(Self { best, advice: None, flow }) };
        let advice = Some(advice::advice(model, graph, own, &flow.visits));
        Ok(Self { flow: follow(&own.policy)?, best, advice })
    }

    fn report(&self, model: &Model<'_>, graph: &Graph<f64>, cut: f64, options: &Solving) -> Report {
        let flow = &self.flow;
        let mut tally = Tally {
            outputs: vec![BTreeMap::new(); model.code.outputs.len()],
            never_ends: flow.never_ends,
            counted: None,
        };
        each_ending(model, graph, &flow.visits, |_, outputs, chance| {
            tally
                .outputs
                .iter_mut()
                .zip(outputs)
                .filter(|_| *chance > 0.0)
                .for_each(|(tally, value)| *tally.entry(*value).or_default() += chance);
        });
        if let (Some(rounds), Some(op)) = (&flow.rounds, last_round(model)) {
            let count = graph
                .stages
                .iter()
                .find_map(|stage| stage.round.filter(|(own, _)| *own == op))
                .and_then(|(_, count)| count);
            tally.counted = Some(crate::report::Counted {
                mean: rounds.mean,
                stopped: rounds.stopped.clone(),
                rest: rounds.rest,
                count,
            });
        }
        let exploded: f64 = graph.remainders.iter().map(|(node, chance)| flow.visits[*node as usize] * chance).sum();
        let mut report = Report::of(model, Method::Exact, &tally, options.horizon);
        report.remainder = Some(cut + exploded + if flow.error > 1e-12 { flow.error } else { 0.0 })
            .filter(|remainder| *remainder > 0.0);
        report.best_play.clone_from(&self.advice);
        report
    }
}
