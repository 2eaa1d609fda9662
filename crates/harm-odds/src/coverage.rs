//! The parts of a ruleset that a scenario can reach.

use harm_dsl::{Part, Scenario};
use harm_engine::machine::{Dice, Machine, Op, Pause, Purpose};
use rustc_hash::FxHashSet;

use crate::{
    Method, Solving, Unsolved,
    explore::{Graph, Kind, Model, compile},
    weight::Budget,
};

/// A loop with no count is followed this many times round, if it keeps coming to new states.
const MOST_LAPS: u32 = 1_000;
/// A scenario that cannot be followed to its end is also played this many times.
const TRIALS: usize = 10_000;

/// What [`coverage`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Coverage {
    /// The parts that some roll of the dice leads to, in the order written.
    pub reached: Vec<Part>,
    /// `Sampled` if there were too many ways to follow them all, so that a rare part may be missing.
    pub method: Method,
}

/// The parts of its ruleset that a scenario can reach, by any roll that [`solve`](crate::solve) follows.
/// Each unanswered choice takes its first option. Of the options, only the memory limit matters.
pub fn coverage(scenario: &Scenario, options: &Solving) -> Result<Coverage, Unsolved> {
    let rules = scenario.ruleset();
    let mut budget = Budget::of(options.megabytes);
    let code = compile(scenario, Purpose::Cover, options.shortcuts, &budget)?;
    let model = Model::new(scenario, code, vec![], options.shortcuts, &mut budget)?;
    let mut graph = Graph::<f64>::new(&model);
    let explored = graph.explore(&model, MOST_LAPS, &mut budget);
    let is_whole = explored.is_ok() && graph.nodes_of(Kind::Cut).next().is_none();
    let mut reached = graph.reached;
    if !is_whole {
        add_by_playing(&model, &mut reached);
    }
    Ok(Coverage {
        reached: rules.parts_where(|part| reached.contains(&part)),
        method: if is_whole {
            Method::Exact
        } else {
            Method::Sampled
        },
    })
}

/// Exploring sees the start of a large scenario in full and its end not at all. Playing sees some of both.
fn add_by_playing(model: &Model<'_>, reached: &mut FxHashSet<usize>) {
    let code = &model.code;
    let mut dice = Dice::new(0);
    // All the trials together may take as many steps as one playing.
    let mut steps = i64::try_from(model.program.limits.scenario_steps).unwrap_or(i64::MAX);
    for _ in 0..TRIALS {
        let mut machine = Machine::new(code);
        machine.start(code, 0, steps / 10 - code.ops.len() as i64);
        while let Pause::Driver(op) = machine.run(code, Some(&mut dice)) {
            if let Op::Trace { trace } = op {
                reached.extend(machine.part_reached(code, trace));
            }
            machine.resume(code, 0);
        }
        steps -= steps / 10 - machine.fuel;
        if steps / 10 < code.ops.len() as i64 {
            return;
        }
    }
}
