//! The likeliest way for the dice to fall, among those that end with a measure true.
//!
//! The graph that was solved cannot tell. Its members are shuffled and its dice are merged, so its
//! paths are not ones that a player could roll. So this searches afresh over plain states, in code
//! that rolls every die that play would. It is Dijkstra's method: a way only gets less likely as it
//! goes on, so if the likeliest is always followed first, the first to end as wanted is the answer.

use std::{cmp::Reverse, collections::BinaryHeap};

use harm_dsl::Scenario;
use harm_engine::machine::{Keep, Machine, Op, Purpose, Shortcut};
use rustc_hash::FxHashMap;

use super::{
    best::{Best, Layout, Rewards},
    objective::Objective,
};
use crate::{
    budget::Budget,
    explore::{CodePlace, Expander, Graph, Kind, Model, States, Way, compile_keeping, literal},
    options::Solving,
};

/// Best play is found anew for the plain states, this many times round a loop with no count.
const MOST_LAPS: u32 = 128;
/// The memory and the work of noting one way to a state, besides its draws.
const ARRIVAL_BYTES: usize = 100;
const DRAW_BYTES: usize = 64;
const ARRIVAL_WORK: u64 = 300;

pub(crate) struct Likeliest {
    /// Of each roll, pick and choice, from the start.
    pub results: Vec<Vec<i64>>,
    pub chance: f64,
}

/// The way is to an end at which the scenario's last measure has a cause. `None` if the budget runs out first.
pub(crate) fn likeliest_way(
    scenario: &Scenario,
    options: &Solving,
    budget: &mut Budget,
) -> Option<Likeliest> {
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
    Search::new(&model, choices, budget).run()
}

/// The option that best play takes, by the state in which it is asked.
type Choices = FxHashMap<Vec<u8>, usize>;

fn best_choices(model: &Model<'_>, objective: Objective, budget: &mut Budget) -> Option<Choices> {
    let mut graph = Graph::<f64>::new(model);
    graph.explore(model, MOST_LAPS, budget).ok()?;
    let rewards = Rewards::of(model, &graph, objective);
    let best = Best::find(model, &Layout::of(&graph), objective, &rewards, budget).ok()?;
    let choice = |node| (graph.states.get(node).to_vec(), best.policy[node] as usize);
    Some(graph.nodes_of(Kind::Choice).map(choice).collect())
}

/// The likeliest way to a state that has been found so far.
struct Arrival {
    /// `None` at the start.
    from: Option<u32>,
    /// Its draws are those since `from`, and its chance is that from the start.
    way: Way,
}

struct Search<'a> {
    model: &'a Model<'a>,
    choices: Choices,
    expander: Expander<'a, f64>,
    states: States,
    /// By state.
    arrivals: Vec<Arrival>,
    /// The states to go on from, with their chances. A chance's bits are in the same order as itself.
    waiting: BinaryHeap<(u64, Reverse<u32>)>,
}

impl<'a> Search<'a> {
    fn new(model: &'a Model<'a>, choices: Choices, budget: &Budget) -> Self {
        let mut expander = Expander::new(model, budget.clone());
        expander.ways = Some(vec![]);
        let mut states = States::default();
        let (start, _) = states.number(expander.state());
        let way = Way {
            draws: vec![],
            chance: 1.0,
            crash: None,
        };
        Self {
            model,
            choices,
            expander,
            states,
            waiting: BinaryHeap::from([(way.chance.to_bits(), Reverse(start))]),
            arrivals: vec![Arrival { from: None, way }],
        }
    }

    fn run(mut self) -> Option<Likeliest> {
        let mut machine = Machine::new(&self.model.code);
        let wanted = self.model.code.outputs[self.model.script.measures.len() - 1];
        while let Some((chance, Reverse(state))) = self.waiting.pop() {
            let has_likelier_way = chance != self.arrivals[state as usize].way.chance.to_bits();
            let place = CodePlace::of(self.states.get(state));
            if has_likelier_way || place.is_fault {
                continue;
            }
            if self.model.code.ops[place.at] != Op::Halt {
                self.go_on_from(state)?;
                continue;
            }
            self.model.unpack(self.states.get(state), &mut machine);
            if machine.get(wanted) > 0 {
                return Some(self.way_to(state));
            }
        }
        None
    }

    fn go_on_from(&mut self, from: u32) -> Option<()> {
        let state = self.states.get(from);
        let option = self.choices.get(state).copied();
        let is_choice = self.model.chooser(CodePlace::of(state).at).is_some();
        self.expander.expand(state).ok()?;
        let taken = option.map(|option| self.expander.found.after_option(option));

        let ways = self.expander.ways.replace(vec![])?;
        for (found, mut way) in (0..).zip(ways) {
            if is_choice && taken != Some(found) {
                continue;
            }
            way.chance *= self.arrivals[from as usize].way.chance;
            self.arrive(
                found,
                Arrival {
                    from: Some(from),
                    way,
                },
            )?;
        }
        Some(())
    }

    /// `found` is the state's number among those that the expander has just found.
    fn arrive(&mut self, found: u32, arrival: Arrival) -> Option<()> {
        let state = self.expander.found.states.get(found);
        let (number, is_new) = self.states.number(state);
        let bytes = ARRIVAL_BYTES + state.len() + DRAW_BYTES * arrival.way.draws.len();
        let chance = arrival.way.chance;
        self.expander.budget.spend(ARRIVAL_WORK).ok()?;
        if is_new {
            self.expander.budget.take(bytes).ok()?;
            self.arrivals.push(arrival);
        } else if self.arrivals[number as usize]
            .way
            .is_less_likely_than(chance)
        {
            self.arrivals[number as usize] = arrival;
        } else {
            return Some(());
        }
        self.waiting.push((chance.to_bits(), Reverse(number)));
        Some(())
    }

    fn way_to(&self, state: u32) -> Likeliest {
        let last = &self.arrivals[state as usize];
        let earlier = |arrival: &&Arrival| arrival.from.map(|from| &self.arrivals[from as usize]);
        let backwards: Vec<&Arrival> = std::iter::successors(Some(last), earlier).collect();
        let draws = backwards
            .iter()
            .rev()
            .flat_map(|arrival| &arrival.way.draws);
        Likeliest {
            results: draws.map(|draw| draw.result.clone()).collect(),
            chance: last.way.chance,
        }
    }
}
