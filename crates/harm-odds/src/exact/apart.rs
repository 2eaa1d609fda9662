//! Solves apart what need not be solved together.
//!
//! A report gives each measure's odds alone, and never how two go together. So a scenario can be
//! solved piece by piece, and the reports joined. There are two kinds of piece:
//!
//! - Each measure that rolls dice of its own. The state at the end of play holds every measure, so
//!   ten that each roll a d20 would make 20¹⁰ states.
//! - Each [part](Parts) of the code that has nothing to do with the rest.
//!
//! Neither is done for best play. That is found anew in each solving, and two ways of playing that
//! tie need not give the other measures the same odds.

use harm_dsl::{Scenario, ir::Summary};
use harm_engine::machine::{Code, Purpose, Shortcut};

use super::{
    costs::work,
    deepen::{Problem, solve_together},
    objective::Objective,
    too_large::too_many_pieces,
};
use crate::{
    budget::Budget,
    explore::{Parts, compile},
    options::Solving,
    report::{Measure, Report},
    unsolved::Unsolved,
};

/// Each measure's exact mean and distribution.
pub(crate) fn solve(
    scenario: &Scenario,
    options: &Solving,
    budget: &mut Budget,
) -> Result<Report, Unsolved> {
    let mut solver = Solver { options, budget };
    let solved = match &options.goal {
        Some(goal) => {
            let objective = Objective::new(scenario, goal, options.gm).map_err(Unsolved::Failed)?;
            solver.for_best_play(scenario, objective)
        }
        None => solver.by_measures(scenario),
    };
    // What was cut short may have fallen back on a rougher answer, which nobody wants now.
    if budget.is_cancelled() {
        return Err(Unsolved::cancelled());
    }
    solved
}

struct Solver<'a> {
    options: &'a Solving,
    /// One for all the pieces.
    budget: &'a mut Budget,
}

/// A report of some of a scenario's measures.
struct Piece {
    /// Their positions in the scenario.
    measures: Vec<usize>,
    report: Report,
}

impl Solver<'_> {
    fn for_best_play(
        &mut self,
        scenario: &Scenario,
        objective: Objective,
    ) -> Result<Report, Unsolved> {
        // Best play can differ from round to round, so the round is part of the state.
        let code = self.compile(scenario, Purpose::Solve { counted: false })?;
        let mut problem = Problem::whole(scenario, code);
        problem.objective = Some(objective);
        solve_together(problem, self.options, self.budget)
    }

    fn compile(&mut self, scenario: &Scenario, purpose: Purpose) -> Result<Code, Unsolved> {
        let code = compile(scenario, purpose, self.options.shortcuts, self.budget)?;
        self.spend(scenario, work::compiling(code.effort))?;
        Ok(code)
    }

    fn spend(&mut self, scenario: &Scenario, work: u64) -> Result<(), Unsolved> {
        let paid = self.budget.spend(work);
        paid.map_err(|spent| too_many_pieces(scenario, self.options, spent))
    }

    fn as_a_whole(&mut self, scenario: &Scenario, code: Code) -> Result<Report, Unsolved> {
        solve_together(Problem::whole(scenario, code), self.options, self.budget)
    }

    fn by_measures(&mut self, scenario: &Scenario) -> Result<Report, Unsolved> {
        let later = later_rolling_measures(scenario);
        if later.is_empty() || !self.options.shortcuts.takes(Shortcut::MeasuresApart) {
            return self.by_parts(scenario);
        }
        let all = 0..scenario.script().measures.len();
        let the_rest = all.filter(|position| !later.contains(position)).collect();
        let groups = std::iter::once(the_rest).chain(later.iter().map(|position| vec![*position]));

        let mut pieces = vec![];
        for measures in groups {
            let own = scenario.measuring_only(|position| measures.contains(&position));
            match self.by_parts(&own) {
                Ok(report) => pieces.push(Piece { measures, report }),
                // The chance that a measure stops play depends on those that are read before it.
                Err(failed @ Unsolved::Failed(_)) => {
                    return unless_too_large(self.by_parts(scenario), failed);
                }
                Err(unsolved) => return Err(unsolved),
            }
        }
        Ok(join(pieces))
    }

    fn by_parts(&mut self, scenario: &Scenario) -> Result<Report, Unsolved> {
        let code = self.compile(scenario, Purpose::Solve { counted: true })?;
        let Some(parts) = Parts::of(&code, self.options.shortcuts, self.budget) else {
            return self.as_a_whole(scenario, code);
        };

        let mut pieces = vec![];
        let mut failure: Option<Unsolved> = None;
        for part in &parts.each {
            self.spend(
                scenario,
                work::cutting_out_a_part(code.ops.len(), code.image.len()),
            )?;
            let measured = scenario.measuring_only(|position| part.measures.contains(&position));
            let mut problem = Problem::whole(scenario, parts.code_of(part, &code));
            problem.measured = &measured;
            let solved = self.budget.lend(u64::MAX, |budget| {
                budget.bytes = budget.bytes.saturating_sub(code.bytes());
                solve_together(problem, self.options, budget)
            });

            // If play can stop short in two parts, or go on for ever in one, then each part's odds
            // depend on the others.
            match (solved, failure.take()) {
                (Ok(report), earlier) if report.never_ends.is_none() => {
                    pieces.push(Piece {
                        measures: part.measures.clone(),
                        report,
                    });
                    failure = earlier;
                }
                (Ok(_), _) => return self.as_a_whole(scenario, code),
                (Err(failed @ Unsolved::Failed(_)), None) => failure = Some(failed),
                (Err(Unsolved::Failed(_)), Some(first)) => {
                    let whole = self.as_a_whole(scenario, code);
                    return unless_too_large(whole, first);
                }
                (Err(unsolved), earlier) => return Err(earlier.unwrap_or(unsolved)),
            }
        }
        failure.map_or_else(|| Ok(join(pieces)), Err)
    }
}

/// What went wrong in a piece is better than no word of what is wrong.
fn unless_too_large(
    whole: Result<Report, Unsolved>,
    in_a_piece: Unsolved,
) -> Result<Report, Unsolved> {
    match whole {
        Err(Unsolved::TooLarge(_)) => Err(in_a_piece),
        whole => whole,
    }
}

/// The positions of the measures that roll, but for the first of them.
fn later_rolling_measures(scenario: &Scenario) -> Vec<usize> {
    let program = scenario.ruleset().program();
    let measures = scenario.script().measures.iter().enumerate();
    let rolling =
        measures.filter(|(_, measure)| Summary::of(&measure.value.node, program).has_chance);
    rolling.map(|(position, _)| position).skip(1).collect()
}

/// There is at least one piece, and they agree on how long play lasts.
fn join(mut pieces: Vec<Piece>) -> Report {
    let mut measures: Vec<(usize, Measure)> = vec![];
    for piece in &mut pieces {
        measures.extend(
            piece
                .measures
                .iter()
                .copied()
                .zip(piece.report.measures.drain(..)),
        );
    }
    measures.sort_by_key(|(position, _)| *position);
    let remainder = pieces
        .iter()
        .filter_map(|piece| piece.report.remainder)
        .reduce(f64::max);

    let mut report = pieces.swap_remove(0).report;
    report.measures = measures.into_iter().map(|(_, measure)| measure).collect();
    report.remainder = remainder;
    report
}
