//! Means as true fractions.
//!
//! Every chance of a die is a fraction, and the solver only adds, multiplies and divides. So it is
//! run again with fractions in place of floating-point numbers. Exploring numbers the nodes as it
//! did before, and best play's policy carries over.
//!
//! A fraction claims to be the very mean, so none is given that owes anything to a cut. Exploding
//! dice are always cut off somewhere, and yet many means do not depend on where, such as the chance
//! of reaching 8. To tell those apart, the dice are cut off sooner, and a mean is kept only if it
//! has not moved.

use dashu_ratio::RBig;
use harm_dsl::ir::ABSENT;
use harm_engine::machine::DRIVERS_COUNT;

use super::{
    chain::Chain,
    endings::{Ending, endings},
    flow::Flow,
    objective::Objective,
    solved::{BestPlay, Solved},
    too_large::too_large,
};
use crate::{
    budget::Budget,
    explore::{Graph, Interrupt, Kind, Model},
    options::Solving,
    report::Report,
    unsolved::Unsolved,
    weight::Weight,
};

pub(super) struct Fractions<'a> {
    model: Model<'a>,
    options: &'a Solving,
    most_laps: u32,
    budget: &'a mut Budget,
}

struct Means {
    /// For each measure, its mean, if that is known exactly.
    of_measures: Vec<Option<RBig>>,
    were_dice_cut_off: bool,
}

impl<'a> Fractions<'a> {
    pub fn new(
        model: Model<'a>,
        options: &'a Solving,
        most_laps: u32,
        budget: &'a mut Budget,
    ) -> Self {
        Self {
            model,
            options,
            most_laps,
            budget,
        }
    }

    /// Gives a fraction to each of the report's measures that can have one.
    pub fn add_to(
        mut self,
        mut report: Report,
        best_play: Option<BestPlay>,
    ) -> Result<Report, Unsolved> {
        let mut means = self.means(best_play.as_ref())?;
        if means.were_dice_cut_off {
            let objective = best_play.map(|play| play.objective);
            let sooner = self.means_with_dice_cut_off_sooner(objective)?;
            for (mean, other) in means.of_measures.iter_mut().zip(sooner.of_measures) {
                if *mean != other {
                    *mean = None;
                }
            }
        }

        for (measure, mean) in report.measures.iter_mut().zip(means.of_measures) {
            if measure.mean.is_some()
                && let Some(mean) = mean
            {
                measure.fraction = Some(format!("{}/{}", mean.numerator(), mean.denominator()));
            }
        }
        Ok(report)
    }

    /// That makes another graph, so best play has to be found again.
    fn means_with_dice_cut_off_sooner(
        &mut self,
        objective: Option<Objective>,
    ) -> Result<Means, Unsolved> {
        self.model.negligible = self.model.negligible.sqrt();
        let graph = self.explore::<f64>()?;
        let horizon = self.options.horizon;
        let best_play = Solved::of(&self.model, &graph, objective, horizon, self.budget)
            .map_err(|spent| too_large(&self.model, &graph, self.options, spent))?
            .best_play;
        drop(graph);
        self.means(best_play.as_ref())
    }

    fn means(&mut self, best_play: Option<&BestPlay>) -> Result<Means, Unsolved> {
        let graph = self.explore::<RBig>()?;
        let chain = Chain {
            graph: &graph,
            policy: best_play.map(|play| &play.best.policy),
        };
        // Only the means are wanted, so no round is followed for its own sake.
        let horizon = 0;
        let push = |left: &mut Budget| Flow::through(&self.model, chain, horizon, left);
        let flow = self
            .budget
            .beside(graph.size(), push)
            .map_err(|spent| too_large(&self.model, &graph, self.options, spent))?;

        let mut cuts = graph.nodes_of(Kind::Cut);
        let is_whole = cuts.all(|node| flow.visits[node].is_zero());
        let means = self.explored_means(&graph, &flow).into_iter();
        Ok(Means {
            of_measures: means.map(|mean| is_whole.then_some(mean)).collect(),
            were_dice_cut_off: !graph.remainders.is_empty(),
        })
    }

    fn explore<W: Weight>(&mut self) -> Result<Graph<W>, Unsolved> {
        let mut graph = Graph::new(&self.model);
        match graph.explore(&self.model, self.most_laps, self.budget) {
            Ok(()) => Ok(graph),
            Err(Interrupt::Spent(spent)) => {
                Err(too_large(&self.model, &graph, self.options, spent))
            }
            Err(Interrupt::Endless(error)) => Err(Unsolved::Failed(error)),
            Err(Interrupt::Revise(why)) => {
                drop(graph);
                self.model.revise(why, self.budget);
                self.explore()
            }
        }
    }

    /// Each measure's mean, with 0 for whatever was not explored.
    fn explored_means(&self, graph: &Graph<RBig>, flow: &Flow<RBig>) -> Vec<RBig> {
        let mut means = vec![];
        for (position, measure) in self.model.script.measures.iter().enumerate() {
            means.push(match &flow.rounds {
                _ if let Some(rounds) = flow.given_rounds.get(&position) => rounds.mean.clone(),
                Some(rounds) if measure.value.is_rounds() => rounds.mean.clone(),
                _ => RBig::ZERO,
            });
        }

        let mut given = vec![RBig::ZERO; means.len()];
        for Ending { node, outputs } in endings(&self.model, graph) {
            for (position, value) in outputs.into_iter().take(means.len()).enumerate() {
                let is_counted_apart =
                    value == DRIVERS_COUNT && flow.given_rounds.contains_key(&position);
                if value != ABSENT && !is_counted_apart {
                    means[position] += &flow.visits[node] * RBig::from(value);
                }
                if value != ABSENT {
                    given[position] += &flow.visits[node];
                }
            }
        }

        for ((mean, given), measure) in means.iter_mut().zip(given).zip(&self.model.script.measures)
        {
            if measure.is_conditional() && !given.is_zero() {
                *mean /= given;
            }
        }
        means
    }
}
