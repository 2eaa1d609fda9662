//! Every distinct pool that some dice can leave.
//!
//! The dice are added one at a time. A pool is kept sorted, so that rolls which differ only in their
//! order are merged, and dice that can no longer be among the kept ones are dropped at once.

use harm_dsl::ir::Group;

use super::one_die::OneDie;
use crate::{
    budget::{Budget, Spent},
    explore::outcomes::{Chances, add_chance},
    weight::Weight,
};

/// The memory of one pool while it is in a map, besides its numbers.
const MAP_ENTRY_BYTES: usize = 120;
/// Room is asked for this many maps the size of the one that is being filled.
const MAPS_AT_ONCE: usize = 4;
/// The work of joining two pools, besides copying and multiplying.
const JOINING_WORK: u64 = 100;

pub(super) fn no_dice<W: Weight>() -> Chances<W> {
    Chances::from([(vec![], W::whole(1))])
}

/// The values of a group's kept dice, from the lowest up.
pub(super) fn kept_dice<W: Weight>(
    group: &Group<'_>,
    die: &OneDie<W>,
    budget: &mut Budget,
) -> Result<Chances<W>, Spent> {
    let mut one = Chances::new();
    for fall in &die.falls {
        let values = fall
            .values(group)
            .into_iter()
            .map(|value| group.sign.apply(value));
        add_chance(&mut one, values.collect(), &fall.chance);
    }

    let mut pools = no_dice();
    for dice_left in (1..=group.count as u64).rev() {
        // No later die has less to do than this one, so a hopeless roll is given up at once.
        let pairs = (pools.len() * one.len()) as u64;
        budget.affords(pairs.saturating_mul(JOINING_WORK).saturating_mul(dice_left))?;
        pools = joined(&pools, &one, budget, |pool| {
            let kept = group.kept_places(pool.len());
            pool.truncate(kept.end);
            pool.drain(..kept.start);
        })?;
    }
    Ok(pools)
}

/// Each pool of some dice, beside each pool of some others.
pub(super) fn together<W: Weight>(
    some: &Chances<W>,
    others: &Chances<W>,
    budget: &mut Budget,
) -> Result<Chances<W>, Spent> {
    joined(some, others, budget, |_| {})
}

fn joined<W: Weight>(
    some: &Chances<W>,
    others: &Chances<W>,
    budget: &mut Budget,
    trim: impl Fn(&mut Vec<i64>),
) -> Result<Chances<W>, Spent> {
    let mut joined = Chances::new();
    for (pool, chance) in some {
        let work_for_each = JOINING_WORK + pool.len() as u64 + chance.cost();
        budget.spend(others.len() as u64 * work_for_each)?;
        for (other, other_chance) in others {
            let bytes_for_each = MAP_ENTRY_BYTES + size_of_val(&pool[..]) + size_of_val(&other[..]);
            budget.holds(joined.len() * bytes_for_each * MAPS_AT_ONCE)?;

            let mut both = [&pool[..], &other[..]].concat();
            both.sort_unstable();
            trim(&mut both);
            add_chance(&mut joined, both, &chance.times(other_chance));
        }
    }
    Ok(joined)
}
