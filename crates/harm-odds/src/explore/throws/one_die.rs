//! How one die can fall, once it has been rolled again and has exploded.

use harm_dsl::ir::{Explosion, Group, Reroll};

use super::counting::Totals;
use crate::{
    budget::{Budget, Spent},
    weight::Weight,
};

/// The most memory that one way of falling takes, here and in what is made from it.
const FALL_BYTES: usize = 480;

pub(super) struct OneDie<W> {
    pub falls: Vec<Fall<W>>,
    /// At most this chance lies past where it was cut off, if it explodes.
    pub remainder: f64,
}

/// Some top faces, and then one more face.
pub(super) struct Fall<W> {
    explosions: usize,
    last_face: i64,
    pub chance: W,
}

impl<W> Fall<W> {
    /// What it comes to, as one die or, if each explosion adds a die, as several.
    pub fn values(&self, group: &Group<'_>) -> Vec<i64> {
        let top = group.faces.sides();
        if group.explosion == Explosion::AddsADie {
            let mut values = vec![top; self.explosions];
            values.push(self.last_face);
            return values;
        }
        vec![
            top.saturating_mul(self.explosions as i64)
                .saturating_add(self.last_face),
        ]
    }
}

impl<W: Weight> OneDie<W> {
    /// A die that explodes is cut off once going on is less likely than `negligible`.
    pub fn of(group: &Group<'_>, negligible: f64, budget: &Budget) -> Result<Self, Spent> {
        let sides = group.faces.sides();
        budget.holds((sides as usize).saturating_mul(FALL_BYTES))?;

        let mut falls = vec![];
        let mut remainder = 0.0;
        let mut faces: Vec<(i64, W)> = first_roll(group);
        for explosions in 0.. {
            let mut chance_of_more = None;
            for (face, chance) in faces {
                if group.explodes_on(face) && chance.float() >= negligible {
                    chance_of_more = Some(chance);
                    continue;
                }
                if group.explodes_on(face) {
                    remainder = chance.float();
                }
                falls.push(Fall {
                    explosions,
                    last_face: face,
                    chance,
                });
            }
            let Some(chance) = chance_of_more else {
                break;
            };
            budget.holds((falls.len() + sides as usize).saturating_mul(FALL_BYTES))?;
            let each = chance.times(&W::one_in(sides));
            faces = (1..=sides).map(|face| (face, each.clone())).collect();
        }
        Ok(Self { falls, remainder })
    }

    /// The chance of each number of explosions.
    pub fn runs(&self) -> Totals<W> {
        Totals::gathered(
            self.falls
                .iter()
                .map(|fall| (fall.explosions as i64, fall.chance.clone())),
        )
    }

    /// The chance of each thing that it can add to a total.
    pub fn worths(&self, group: &Group<'_>) -> Totals<W> {
        Totals::gathered(self.falls.iter().map(|fall| {
            let worths = fall
                .values(group)
                .into_iter()
                .map(|value| group.worth(value));
            (worths.fold(0, i64::saturating_add), fall.chance.clone())
        }))
    }
}

/// The face on each side that can stand, with its chance.
fn first_roll<W: Weight>(group: &Group<'_>) -> Vec<(i64, W)> {
    let sides = group.faces.sides();
    let faces = || (0..sides as u64).map(|side| group.faces.on_side(side));
    let each = W::one_in(sides);
    let Some(reroll) = group.reroll else {
        return faces().map(|face| (face, each.clone())).collect();
    };

    let is_rolled_again = |face: &i64| reroll.test().passes(*face);
    let rolled_again = faces().filter(is_rolled_again).count() as i64;
    if let Reroll::Repeatedly(_) = reroll {
        let each = W::one_in(sides - rolled_again);
        let standing = faces().filter(|face| !is_rolled_again(face));
        return standing.map(|face| (face, each.clone())).collect();
    }

    let by_second_roll = W::whole(rolled_again).times(&each).times(&each);
    let with_chance = |face: i64| {
        let mut chance = by_second_roll.clone();
        if !is_rolled_again(&face) {
            chance.add(&each);
        }
        (face, chance)
    };
    faces().map(with_chance).collect()
}
