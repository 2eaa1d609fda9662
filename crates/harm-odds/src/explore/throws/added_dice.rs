//! The best few of a pool in which each top face adds a die, as in `highest(exploding(5d10), 2)`.
//!
//! Each die that is first thrown ends as a run of top faces and then one lower face, and how long
//! the run is says nothing of that face. So the pool is some number of top faces, and apart from
//! them as many ordinary dice as were thrown, each with one side fewer. Only the first needs a case
//! for each number; the second is counted as any pool is.

use harm_dsl::ir::{Explosion, Faces, Group, Keep, Selection};

use super::{
    counting::{Totals, of_kept_dice},
    one_die::OneDie,
};
use crate::{
    budget::{Budget, Spent},
    weight::Weight,
};

/// None of the group's dice may be rolled again, since then a run would bear on its last face.
pub(super) fn of_best<W: Weight>(
    group: &Group<'_>,
    keep: Keep,
    die: &OneDie<W>,
    budget: &mut Budget,
) -> Result<Totals<W>, Spent> {
    let top = group.faces.sides();
    let tops = Totals::of_no_dice().plus_each(&die.runs(), group.count, budget)?;
    let most_tops = match keep.selection {
        Selection::KeepLowest => keep.count.saturating_sub(group.count),
        _ => keep.count,
    };
    let kept_tops = tops
        .each()
        .iter()
        .map(|(tops, chance)| (most_tops.clamp(0, *tops), chance.clone()));

    let mut lower = Group {
        faces: Faces::Numbered(top - 1),
        explosion: Explosion::Never,
        ..*group
    };
    let lower_die = OneDie::of(&lower, 0.0, budget)?;
    let mut totals = vec![];
    for (tops, chance) in Totals::gathered(kept_tops).each() {
        let count = keep.count.saturating_sub(*tops);
        lower.keep = Some(Keep { count, ..keep });
        let of_tops = Totals::gathered([(tops.saturating_mul(top), chance.clone())]);
        let together = of_kept_dice(&lower, &lower_die, budget)?.plus(&of_tops, budget)?;
        totals.extend_from_slice(together.each());
    }
    Ok(Totals::gathered(totals))
}
