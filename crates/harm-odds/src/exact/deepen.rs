//! Explores and solves a scenario, deeper each time, until going deeper would change nothing.
//!
//! A counter with no bound makes endless states. So exploring stops after so many *laps* of the
//! loops that have no count, and the nodes past that are *cuts*. If too much chance comes to a cut,
//! all is done again with three times the laps. That is iterative deepening: the last try costs
//! more than all the earlier ones together. Most scenarios have no cuts, and take one try.

use harm_dsl::{Error, Scenario, ir::Draft};
use harm_engine::machine::Code;

use super::{
    objective::{Cuts, Objective},
    solved::{Solved, is_same_mean},
    too_large::too_large,
};
use crate::{
    budget::{Budget, Spent},
    explore::{Graph, Interrupt, Model},
    options::Solving,
    report::{Report, check_measured},
    unsolved::Unsolved,
    witness::{self, FaultChance},
};

/// A counter with no bound is followed until the chance of going further is below this.
const NEGLIGIBLE: f64 = 1e-16;
/// If going further is too large, a remainder below this is reported, and is not an error.
const TOLERABLE: f64 = 1e-3;
/// If going deeper leaves more than this share of the chance of a cut, it has not helped.
const NO_BETTER: f64 = 0.99;

const FIRST_LAPS: u32 = 128;
/// Each try goes this many times as deep as the one before.
const GROWTH: u32 = 3;
/// Past this many laps, a fault is reported though its chance may yet grow.
const LAPS_FOR_A_FAULT: u32 = 4_096;
/// Past this many laps, best play that going deeper did not change is taken to be the best. If it
/// is still changing one try later, there is taken to be none.
const LAPS_FOR_BEST_PLAY: u32 = 10_000;

/// Some code to solve.
pub(super) struct Problem<'a> {
    scenario: &'a Scenario,
    /// The scenario, with only the measures that the code has outputs for.
    pub measured: &'a Scenario,
    code: Code,
    pub objective: Option<Objective>,
}

impl<'a> Problem<'a> {
    pub fn whole(scenario: &'a Scenario, code: Code) -> Self {
        Self {
            scenario,
            measured: scenario,
            code,
            objective: None,
        }
    }
}

/// Solves for all its measures at once. The memory that it takes of `budget` is given back.
pub(super) fn solve_together(
    problem: Problem<'_>,
    options: &Solving,
    budget: &mut Budget,
) -> Result<Report, Unsolved> {
    budget.lend(u64::MAX, |budget| {
        Deepening::new(problem, options, budget)?.run()
    })
}

struct Deepening<'a> {
    scenario: &'a Scenario,
    options: &'a Solving,
    objective: Option<Objective>,
    model: Model<'a>,
    budget: &'a mut Budget,
    most_laps: u32,
    /// The chance of a cut at the depth before.
    earlier_cut: f64,
    /// Best play's mean at the depth before.
    earlier_mean: Option<f64>,
}

/// What the solution at one depth shows.
enum Verdict {
    /// Going deeper would change nothing.
    Settled,
    /// The answer will do, if going deeper proves too large.
    Tolerable,
    TooShallow,
    /// Play can stop short: at each of these ops, with this chance.
    Faults(Vec<FaultChance>),
}

impl<'a> Deepening<'a> {
    fn new(
        problem: Problem<'a>,
        options: &'a Solving,
        budget: &'a mut Budget,
    ) -> Result<Self, Unsolved> {
        let Problem {
            scenario,
            measured,
            code,
            objective,
        } = problem;
        let choosers = objective.map_or(vec![], |objective| objective.choosers());
        let model = Model::new(measured, code, choosers, options.shortcuts, budget)?;
        Ok(Self {
            scenario,
            options,
            objective,
            model,
            budget,
            most_laps: FIRST_LAPS,
            earlier_cut: f64::INFINITY,
            earlier_mean: None,
        })
    }

    fn run(mut self) -> Result<Report, Unsolved> {
        let mut tolerable = None;
        loop {
            let mut graph = Graph::new(&self.model);
            let solved = match self.explore_and_solve(&mut graph) {
                Ok(solved) => solved,
                Err(Interrupt::Endless(error)) => return Err(Unsolved::Failed(error)),
                Err(Interrupt::Revise(why)) => {
                    drop(graph);
                    self.model.revise(why, self.budget);
                    continue;
                }
                Err(Interrupt::Spent(spent)) => {
                    return tolerable
                        .ok_or_else(|| too_large(&self.model, &graph, self.options, spent));
                }
            };

            match self.judge(&graph, &solved).map_err(Unsolved::Failed)? {
                Verdict::Settled => return self.finish(graph, solved),
                Verdict::Tolerable => tolerable = Some(self.report(&graph, &solved)),
                Verdict::TooShallow => tolerable = None,
                Verdict::Faults(faults) => {
                    // The search for a way to the fault needs their memory.
                    drop(solved);
                    drop(graph);
                    return Err(self.fault_error(&faults));
                }
            }
            self.earlier_mean = solved.best_mean();
            self.most_laps = self.most_laps.saturating_mul(GROWTH);
        }
    }

    fn explore_and_solve(&mut self, graph: &mut Graph<f64>) -> Result<Solved, Interrupt> {
        graph.explore(&self.model, self.most_laps, self.budget)?;
        let solved = self.solve_graph(graph, self.objective)?;

        let cut = solved.chance_of_a_cut(graph);
        let is_put_off = cut > NEGLIGIBLE && cut > NO_BETTER * self.earlier_cut;
        self.earlier_cut = cut;

        // Best play that comes to a cut as often as it did at the depth before is putting things
        // off. It is found again, with cuts that count as no end.
        if is_put_off && let Some(mut objective) = self.objective {
            drop(solved);
            objective.cuts = Cuts::NeverEnd;
            return Ok(self.solve_graph(graph, Some(objective))?);
        }
        Ok(solved)
    }

    fn solve_graph(
        &mut self,
        graph: &Graph<f64>,
        objective: Option<Objective>,
    ) -> Result<Solved, Spent> {
        let horizon = self.options.horizon;
        Solved::of(&self.model, graph, objective, horizon, self.budget)
    }

    fn judge(&self, graph: &Graph<f64>, solved: &Solved) -> Result<Verdict, Error> {
        let cut = solved.chance_of_a_cut(graph);
        let faults = solved.faults(graph);
        if !faults.is_empty() && (cut <= NEGLIGIBLE || self.most_laps > LAPS_FOR_A_FAULT) {
            return Ok(Verdict::Faults(faults));
        }
        check_measured(self.scenario)?;
        if solved.shuns_an_end() {
            return Err(self.no_best_play());
        }

        let is_steady = match (solved.best_mean(), self.earlier_mean) {
            (Some(mean), Some(earlier)) => is_same_mean(mean, earlier),
            _ => false,
        };
        if cut <= NEGLIGIBLE {
            if solved.is_deep_enough() || (is_steady && self.most_laps > LAPS_FOR_BEST_PLAY) {
                return Ok(Verdict::Settled);
            }
            if self.most_laps > GROWTH * LAPS_FOR_BEST_PLAY {
                return Err(self.no_best_play());
            }
        }

        let is_near = cut <= TOLERABLE && (solved.is_deep_enough() || is_steady);
        if is_near && faults.is_empty() && !self.options.fractions {
            Ok(Verdict::Tolerable)
        } else {
            Ok(Verdict::TooShallow)
        }
    }

    fn finish(self, graph: Graph<f64>, solved: Solved) -> Result<Report, Unsolved> {
        let report = self.report(&graph, &solved);
        #[cfg(feature = "fractions")]
        if self.options.fractions {
            drop(graph);
            let fractions = super::fractions::Fractions::new(
                self.model,
                self.options,
                self.most_laps,
                self.budget,
            );
            return fractions.add_to(report, solved.best_play);
        }
        Ok(report)
    }

    fn report(&self, graph: &Graph<f64>, solved: &Solved) -> Report {
        solved.report(&self.model, graph, self.most_laps, self.options.horizon)
    }

    fn fault_error(&mut self, faults: &[FaultChance]) -> Unsolved {
        let error = witness::of_odds(self.scenario, &self.model, faults, self.budget);
        Unsolved::Failed(error)
    }

    fn no_best_play(&self) -> Error {
        let last_loop = self.model.code.last_loop;
        let span = last_loop.map(|last| last.span).unwrap_or_default();
        let message = "there is no best play: the longer that a choice puts off the end of this \
                       loop, the more it gains";
        Draft::new(span, message)
            .help("give the loop a count, as in `repeat 20 until …`, or aim at another measure")
            .into_error(&self.model.script.sources)
    }
}
