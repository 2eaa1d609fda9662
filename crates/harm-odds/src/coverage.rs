//! The parts of a ruleset that a scenario can reach.

use harm_dsl::{Part, Scenario, ir::PartId};
use harm_engine::machine::{Generator, Machine, Op, Pause, Purpose};
use rustc_hash::FxHashSet;

use crate::{
    explore::{Graph, Kind, Model, compile, true_to_the_sheets},
    options::Solving,
    report::Method,
    unsolved::Unsolved,
};

/// A loop with no count is followed this many times round, if it keeps coming to new states.
const MOST_LAPS: u32 = 1_000;
/// A scenario that cannot be followed to its end is also played this many times.
const TRIALS: usize = 10_000;
/// Each of those trials is allowed one in this many of the steps that are left.
const SHARES_OF_STEPS: i64 = 10;

/// What [`coverage`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Coverage {
    /// The parts that some roll of the dice leads to, in the order written.
    pub reached: Vec<Part>,
    /// `Sampled` if there were too many ways to follow, so that a rare part may be missing.
    pub method: Method,
}

/// The parts of its ruleset that a scenario can reach, by any roll that [`solve`](crate::solve)
/// follows. Each unanswered choice takes its first option. Of the options, only the limits and
/// the watcher matter.
pub fn coverage(scenario: &Scenario, options: &Solving) -> Result<Coverage, Unsolved> {
    let mut budget = options.budget();
    let code = compile(scenario, Purpose::Cover, options.shortcuts, &budget)?;
    let model = Model::new(
        scenario,
        code,
        vec![],
        true_to_the_sheets(options.shortcuts),
        &mut budget,
    )?;

    let mut graph = Graph::<f64>::new(&model);
    let explored = graph.explore(&model, MOST_LAPS, &mut budget);
    if budget.is_cancelled() {
        return Err(Unsolved::cancelled());
    }
    let is_whole = explored.is_ok() && graph.nodes_of(Kind::Cut).next().is_none();

    let mut reached = graph.reached;
    let method = if is_whole {
        Method::Exact
    } else {
        add_by_playing(&model, &mut reached);
        Method::Sampled
    };
    let rules = scenario.ruleset();
    Ok(Coverage {
        reached: rules.parts_where(|part| reached.contains(&part)),
        method,
    })
}

/// Exploring sees the start of a large scenario in full, and its end not at all. Playing sees some
/// of both.
fn add_by_playing(model: &Model<'_>, reached: &mut FxHashSet<PartId>) {
    let code = &model.code;
    let code_length = code.ops.len() as i64;
    let mut dice = Generator::new(0);

    // All the trials together may take as many steps as one playing. Each is allowed a share of
    // what is left, so that one that never ends leaves some for the others.
    let mut steps_left = model.most_steps();
    for _ in 0..TRIALS {
        let allowed = steps_left / SHARES_OF_STEPS;
        let mut machine = Machine::new(code);
        machine.start(code, 0, allowed - code_length);
        while let Pause::Driver(op) = machine.run(code, Some(&mut dice)) {
            if let Op::Trace { trace } = op {
                reached.extend(machine.part_reached(code, trace));
            }
            machine.resume(code, 0);
        }

        steps_left -= allowed - machine.fuel;
        if steps_left / SHARES_OF_STEPS < code_length {
            return;
        }
    }
}
