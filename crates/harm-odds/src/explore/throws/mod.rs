//! Every distinct result of a throw of dice, with its chance.
//!
//! Where only a total is wanted it is found by [`counting`], whose work grows with the number of
//! totals. Where the rules read the dice one by one, the results are found by [`listing`].

mod added_dice;
mod counting;
mod listing;
mod one_die;

use harm_dsl::ir::{DiceResult, Explosion};
use harm_engine::machine::{Shortcut, Throw};

use super::{
    model::Model,
    outcomes::{Chances, Outcomes, Source, add_chance},
};
use crate::{
    budget::{Budget, Spent},
    weight::Weight,
};
use counting::Totals;
use one_die::OneDie;

/// The groups of a throw are independent, so each is solved alone and then joined to the rest.
pub(super) fn outcomes_of<W: Weight>(
    throw: &Throw<'_>,
    model: &Model<'_>,
    budget: &mut Budget,
) -> Result<Outcomes<W>, Spent> {
    let reads_faces = matches!(throw.result, DiceResult::Faces(_));
    let mut remainder = 0.0;
    let mut pools = listing::no_dice();
    let mut totals = Totals::of_no_dice();

    for group in throw.groups() {
        let die = OneDie::of(&group, model.negligible, budget)?;
        remainder += die.remainder * group.count as f64;
        if reads_faces {
            let own = listing::kept_dice(&group, &die, budget)?;
            pools = listing::together(&pools, &own, budget)?;
        } else if group.keep.is_none() {
            totals = totals.plus_each(&die.worths(&group), group.count, budget)?;
        } else if let (Some(keep), Explosion::AddsADie) = (group.keep, group.explosion) {
            totals = totals.plus(&added_dice::of_best(&group, keep, &die, budget)?, budget)?;
        } else if model.shortcuts.takes(Shortcut::CountedPools) {
            totals = totals.plus(&counting::of_kept_dice(&group, &die, budget)?, budget)?;
        } else {
            let own = listing::kept_dice(&group, &die, budget)?;
            totals = totals.plus(&Totals::of_pools(&group, own), budget)?;
        }
    }

    if reads_faces {
        return Ok(Outcomes::new(Source::Roll, pools, remainder));
    }
    let mut chances = Chances::new();
    for (total, chance) in totals.each() {
        add_chance(&mut chances, vec![*total], chance);
    }
    Ok(Outcomes::new(Source::Roll, chances, remainder))
}
