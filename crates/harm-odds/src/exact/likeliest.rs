//! The likeliest way for the dice to fall, among those that end with a measure true.
//!
//! It searches the [plain states](super::plain) by Dijkstra's method: a way only gets less likely as it
//! goes on, so if the likeliest is always followed first, the first to end as wanted is the answer.

use std::{cmp::Reverse, collections::BinaryHeap};

use harm_dsl::Scenario;
use harm_engine::machine::{Machine, Op};

use super::plain::{Choices, plain_model};
use crate::{
    budget::Budget,
    explore::{CodePlace, Expander, Model, States, Way},
    options::Solving,
};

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
    let (model, choices) = plain_model(scenario, options, budget)?;
    Search::new(&model, choices, budget).run()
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
