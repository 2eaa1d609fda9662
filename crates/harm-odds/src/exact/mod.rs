//! Exact odds: explore every state, pick best play if asked, and see where the chance goes.

mod advice;
mod best;
mod components;
mod flow;
#[cfg(feature = "fractions")]
mod fractions;
mod linear;
mod solved;
mod too_large;

use harm_dsl::{
    Error, Owner, Scenario,
    ir::{Draft, Type, fold, suggest},
};
use harm_engine::machine::Purpose;

use crate::{
    Gm, Report, Solving, Unsolved,
    explore::{Graph, Interrupt, Kind, Model, compile},
    report::check_measured,
    weight::{Budget, Spent},
    witness,
};
use solved::{Cuts, Objective, Solved, is_same_mean};
use too_large::too_large;

/// A counter with no bound is followed until the chance of going further is below this.
const NEGLIGIBLE: f64 = 1e-16;
/// If going further is too large, a remainder below this is reported, and is not an error.
const TOLERABLE: f64 = 1e-3;
/// Loops with no count are first explored this many times round, and then three times as far, and so on.
const FIRST_LAPS: u32 = 128;
/// Past this many laps, a fault is reported though its chance may yet grow.
const LAPS_FOR_A_FAULT: u32 = 4_096;
/// Past this many laps, best play that going deeper did not change is taken to be the best.
/// If it is still changing at three times as many, there is taken to be none.
const LAPS_FOR_BEST_PLAY: u32 = 10_000;

/// Each measure's exact mean and distribution.
pub fn solve(scenario: &Scenario, options: &Solving) -> Result<Report, Unsolved> {
    let goal = options
        .goal
        .as_ref()
        .map(|(name, _)| measure_named(scenario, name))
        .transpose()
        .map_err(Unsolved::Failed)?;
    let mut budget = Budget::of(options.megabytes);
    // Best play can differ from round to round, so there a count of rounds is part of the state.
    let code = compile(
        scenario,
        Purpose::Solve {
            counted: goal.is_none(),
        },
        options.shortcuts,
        &budget,
    )?;
    let choosers = [
        goal.map(|_| Owner::Player),
        goal.filter(|_| options.gm != Gm::First).map(|_| Owner::Gm),
    ];
    let model = Model::new(
        scenario,
        code,
        choosers.into_iter().flatten().collect(),
        options.shortcuts,
        &mut budget,
    )?;
    let mut most_laps = FIRST_LAPS;
    let mut so_far = None;
    let mut earlier_mean = None;
    let mut earlier_cut = f64::INFINITY;
    loop {
        let mut graph = Graph::new(&model);
        let mut objective = goal.map(|measure| Objective {
            measure,
            cuts: Cuts::End,
        });
        let solved = graph
            .explore(&model, most_laps, &mut budget)
            .and_then(|()| {
                Ok(solve_graph(
                    &model,
                    &graph,
                    &mut objective,
                    &mut earlier_cut,
                    options,
                    &mut budget,
                )?)
            });
        let solved = match solved {
            Ok(solved) => solved,
            Err(Interrupt::Endless(error)) => return Err(Unsolved::Failed(error)),
            Err(Interrupt::Spent) => {
                return so_far.ok_or_else(|| too_large(&model, &graph, options));
            }
        };
        let faults: Vec<(usize, f64)> = solved
            .chances_of(&graph, Kind::Fault)
            .map(|(node, chance)| (graph.place(node).at, chance))
            .collect();
        let cut = solved.cut(&graph);
        if !faults.is_empty() && (cut <= NEGLIGIBLE || most_laps > LAPS_FOR_A_FAULT) {
            drop((solved, graph));
            return Err(Unsolved::Failed(witness::of_odds(
                scenario,
                &model,
                &faults,
                options.megabytes,
            )));
        }
        check_measured(scenario).map_err(Unsolved::Failed)?;
        if solved
            .best
            .as_ref()
            .is_some_and(|best| best.is_exceeded_by(solved.flow.never_ends))
        {
            return Err(Unsolved::Failed(no_best_play(&model)));
        }
        let mean = solved.best.as_ref().map(|best| best.values[0]);
        let is_steady = solved.is_deep_enough
            || mean
                .zip(earlier_mean)
                .is_some_and(|(a, b)| is_same_mean(a, b));
        if cut <= NEGLIGIBLE
            && is_steady
            && (solved.is_deep_enough || most_laps > LAPS_FOR_BEST_PLAY)
        {
            let report = solved.report(&model, &graph, most_laps, options);
            #[cfg(feature = "fractions")]
            if options.fractions {
                drop(graph);
                return fractions::add(
                    report,
                    model,
                    objective.zip(solved.best),
                    most_laps,
                    options,
                    budget.bytes,
                );
            }
            return Ok(report);
        }
        if cut <= NEGLIGIBLE && most_laps > 3 * LAPS_FOR_BEST_PLAY {
            return Err(Unsolved::Failed(no_best_play(&model)));
        }
        so_far = (cut <= TOLERABLE && is_steady && faults.is_empty() && !options.fractions)
            .then(|| solved.report(&model, &graph, most_laps, options));
        earlier_mean = mean;
        most_laps = most_laps.saturating_mul(3);
    }
}

/// If best play comes to a cut as often as it did at the depth before, it is putting things off. It
/// is then found again with cuts that count as no end, and `objective` is left saying so.
fn solve_graph(
    model: &Model<'_>,
    graph: &Graph<f64>,
    objective: &mut Option<Objective>,
    earlier_cut: &mut f64,
    options: &Solving,
    budget: &mut Budget,
) -> Result<Solved, Spent> {
    let mut solve = |objective| {
        budget.beside(graph.size(), |left| {
            Solved::of(model, graph, objective, options, left)
        })
    };
    let solved = solve(*objective)?;
    let cut = solved.cut(graph);
    let is_put_off = cut > 0.99 * std::mem::replace(earlier_cut, cut) && cut > NEGLIGIBLE;
    match objective {
        Some(Objective { cuts, .. }) if is_put_off => *cuts = Cuts::NeverEnd,
        _ => return Ok(solved),
    }
    drop(solved);
    solve(*objective)
}

fn measure_named(scenario: &Scenario, name: &str) -> Result<usize, Error> {
    check_measured(scenario)?;
    let squeezed = |name: &str| fold(name).split_whitespace().collect::<String>();
    let measures = &scenario.script().measures;
    match measures
        .iter()
        .position(|measure| squeezed(&measure.name) == squeezed(name))
    {
        Some(at) if matches!(measures[at].ty, Type::Number | Type::Flag | Type::Duration) => Ok(at),
        Some(_) => Err(Error::plain(
            format!("`{name}` is not a number, so it has no mean"),
            Some("measure a comparison of it, with `==`".into()),
        )),
        None => Err(Error::plain(
            format!("no measure is called `{name}`"),
            Some(suggest(name, scenario.measures())),
        )),
    }
}

fn no_best_play(model: &Model<'_>) -> Error {
    let span = model
        .code
        .last_loop
        .map(|last| last.span)
        .unwrap_or_default();
    Draft::new(span, "there is no best play: the longer that a choice puts off the end of this loop, the more it gains")
        .help("give the loop a count, as in `repeat 20 until …`, or aim at another measure")
        .into_error(&model.script.sources)
}
