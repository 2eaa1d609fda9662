//! Means as true fractions, by solving again with them in place of floating-point numbers.

use dashu_ratio::RBig;
use harm_dsl::ir::ABSENT;

use super::{
    best::Best,
    flow::{Chain, flow},
    solved::{Objective, Solved, each_ending, last_round},
    too_large,
};
use crate::{
    Report, Solving, Unsolved,
    explore::{Graph, Kind, Model},
    weight::{Budget, Spent, Weight},
};

/// Gives each measure its fraction, unless that would be only of the part that was explored.
pub(super) fn add(
    mut report: Report,
    mut model: Model<'_>,
    best: Option<(Objective, Best)>,
    most_laps: u32,
    options: &Solving,
    bytes: usize,
) -> Result<Report, Unsolved> {
    let mut budget = Budget {
        bytes,
        ..Budget::of(options.megabytes)
    };
    let (mut fractions, explodes) = means(
        &model,
        best.as_ref().map(|(_, best)| best),
        most_laps,
        options,
        &mut budget,
    )?;
    if explodes {
        // A mean that owes anything to where the dice were cut off moves when they are cut off sooner.
        model.negligible = model.negligible.sqrt();
        let mut graph = Graph::new(&model);
        let explored = graph
            .explore(&model, most_laps, &mut budget)
            .map_err(|_| Spent);
        let solved = explored.and_then(|()| {
            budget.beside(graph.size(), |left| {
                Solved::of(
                    &model,
                    &graph,
                    best.map(|(objective, _)| objective),
                    options,
                    left,
                )
            })
        });
        let best = solved
            .map_err(|Spent| too_large(&model, &graph, options))?
            .best;
        drop(graph);
        let (sooner, _) = means(&model, best.as_ref(), most_laps, options, &mut budget)?;
        fractions.iter_mut().enumerate().for_each(|(at, mean)| {
            _ = mean.take_if(|mean| sooner.get(at) != Some(&Some(mean.clone())))
        });
    }
    for (measure, fraction) in report.measures.iter_mut().zip(fractions) {
        measure.fraction = measure
            .mean
            .and(fraction)
            .map(|mean| format!("{}/{}", mean.numerator(), mean.denominator()));
    }
    Ok(report)
}

/// Each mean, and whether any die was cut off. The nodes come out numbered as before, so best play carries over.
fn means(
    model: &Model<'_>,
    best: Option<&Best>,
    most_laps: u32,
    options: &Solving,
    budget: &mut Budget,
) -> Result<(Vec<Option<RBig>>, bool), Unsolved> {
    let (mut graph, policy) = (
        Graph::<RBig>::new(model),
        best.map_or(&[][..], |best| &best.policy),
    );
    let explored = graph.explore(model, most_laps, budget).map_err(|_| Spent);
    let flow = explored.and_then(|()| {
        budget.beside(graph.size(), |left| {
            flow(
                &Chain {
                    graph: &graph,
                    policy,
                },
                last_round(model),
                0,
                left,
            )
        })
    });
    let flow = flow.map_err(|Spent| too_large(model, &graph, options))?;
    let own_rounds = |measure: &harm_dsl::ir::Measure| {
        flow.rounds.as_ref().filter(|_| measure.value.is_rounds())
    };
    let mut means: Vec<RBig> = model
        .script
        .measures
        .iter()
        .map(|measure| own_rounds(measure).map_or(RBig::ZERO, |rounds| rounds.mean.clone()))
        .collect();
    each_ending(model, &graph, |node, outputs| {
        let chance = &flow.visits[node];
        let known = means
            .iter_mut()
            .zip(outputs)
            .filter(|(_, value)| **value != ABSENT);
        known.for_each(|(mean, value)| mean.add(&chance.times(&RBig::whole(*value))));
    });
    let is_whole = !graph
        .kinds
        .iter()
        .zip(&flow.visits)
        .any(|(kind, chance)| *kind == Kind::Cut && !chance.is_zero());
    Ok((
        means
            .into_iter()
            .map(|mean| is_whole.then_some(mean))
            .collect(),
        !graph.remainders.is_empty(),
    ))
}
