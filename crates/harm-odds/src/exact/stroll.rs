//! One random way through the [plain states](super::plain), on which each choice is best play's.
//!
//! Each next state is drawn by its true chance. Where several rolls lead to the same one, the way shows the likeliest.

use harm_dsl::Scenario;
use harm_engine::machine::{Generator, Op};

use super::plain::plain_model;
use crate::{
    budget::Budget,
    explore::{CodePlace, Expander},
    options::Solving,
};

/// More than could be shown. It ends a way round a loop that has no end.
const MOST_STATES: usize = 100_000;
/// The whole numbers below this are each an `f64`.
const FINENESS: u64 = 1 << f64::MANTISSA_DIGITS;

/// The result of each roll, pick and choice. `None` if the budget runs out, or the way is too long.
pub(crate) fn stroll(
    scenario: &Scenario,
    options: &Solving,
    seed: u64,
    budget: &mut Budget,
) -> Option<Vec<Vec<i64>>> {
    let (model, choices) = plain_model(scenario, options, budget)?;
    let mut generator = Generator::new(seed);
    let mut expander = Expander::<f64>::new(&model, budget.clone());
    let mut state = expander.state().to_vec();
    let mut results = vec![];

    for _ in 0..MOST_STATES {
        let place = CodePlace::of(&state);
        if place.is_fault || model.code.ops[place.at] == Op::Halt {
            return Some(results);
        }
        expander.ways = Some(vec![]);
        expander.expand(&state).ok()?;
        let next = match model.chooser(place.at) {
            Some(_) => expander.found.after_option(*choices.get(&state)?),
            None => {
                let share = generator.below(FINENESS) as f64 / FINENESS as f64;
                expander.found.at_share(share)?
            }
        };
        let way = expander.ways.take()?.swap_remove(next as usize);
        results.extend(way.draws.into_iter().map(|draw| draw.result));
        state = expander.found.states.get(next).to_vec();
    }
    None
}
