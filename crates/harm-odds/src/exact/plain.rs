//! A scenario as plain states, through which a way can be followed that a player could have rolled.
//!
//! The graph that is solved has none such: its members are shuffled and its dice are merged. So this
//! starts afresh, with code that rolls every die that play would, and finds best play for that.

use harm_dsl::Scenario;
use harm_engine::machine::{Keep, Purpose, Shortcut};
use rustc_hash::FxHashMap;

use super::{
    best::{Best, Layout, Rewards},
    objective::Objective,
};
use crate::{
    budget::Budget,
    explore::{Graph, Kind, Model, compile_keeping, literal},
    options::Solving,
};

/// Best play is found for this many times round a loop with no count.
const MOST_LAPS: u32 = 128;

/// The option that best play takes, by the state in which it is asked.
pub(super) type Choices = FxHashMap<Vec<u8>, usize>;

/// `None` if the budget runs out.
pub(super) fn plain_model<'a>(
    scenario: &'a Scenario,
    options: &Solving,
    budget: &mut Budget,
) -> Option<(Model<'a>, Choices)> {
    let objective = match &options.goal {
        Some(goal) => Some(Objective::new(scenario, goal, options.gm).ok()?),
        None => None,
    };
    let choosers = objective.map_or(vec![], |objective| objective.choosers());
    let shortcuts = literal(options.shortcuts).without(Shortcut::CountedPools);
    let purpose = Purpose::Solve { counted: false };
    let code = compile_keeping(Keep::DiceAndFaults, scenario, purpose, shortcuts, budget).ok()?;
    let model = Model::new(scenario, code, choosers, shortcuts, budget).ok()?;
    let choices = match objective {
        Some(objective) => best_choices(&model, objective, budget)?,
        None => FxHashMap::default(),
    };
    Some((model, choices))
}

fn best_choices(model: &Model<'_>, objective: Objective, budget: &mut Budget) -> Option<Choices> {
    let mut graph = Graph::<f64>::new(model);
    graph.explore(model, MOST_LAPS, budget).ok()?;
    let rewards = Rewards::of(model, &graph, objective);
    let best = Best::find(model, &Layout::of(&graph), objective, &rewards, budget).ok()?;
    let choice = |node| (graph.states.get(node).to_vec(), best.policy[node] as usize);
    Some(graph.nodes_of(Kind::Choice).map(choice).collect())
}
