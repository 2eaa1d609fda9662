//! Every distinct result of a roll, with its chance.

use std::collections::BTreeMap;

use harm_dsl::ir::Reading;
use harm_engine::machine::Throw;

use crate::weight::{Budget, Spent, Weight};

/// Several results, each a run of numbers.
pub(super) struct Outcomes<W> {
    pub each: Vec<(Vec<i64>, W)>,
    /// At most this chance lies past where an exploding die was cut off.
    pub remainder: f64,
}

impl<W> Outcomes<W> {
    pub fn size(&self) -> usize {
        self.each
            .iter()
            .map(|(result, _)| 64 + result.len() * 8)
            .sum()
    }
}

/// An exploding die stops once going on is less likely than this. Its last top face then stands as
/// it is, so that no chance is lost and the odds of reaching any smaller total are exact.
pub(crate) const NEGLIGIBLE: f64 = 1e-18;

/// About what one result takes in memory, besides its numbers.
const RESULT_BYTES: usize = 120;

/// Each result is a pool's faces, or else only the total.
pub(super) fn of_throw<W: Weight>(
    throw: &Throw<'_>,
    negligible: f64,
    budget: &mut Budget,
) -> Result<Outcomes<W>, Spent> {
    let keeps_faces = matches!(throw.reading, Reading::Faces(_));
    budget.holds((throw.sides as usize).saturating_mul(RESULT_BYTES * 4))?;
    let (die, remainder) = one_die::<W>(throw, keeps_faces, negligible);
    let mut so_far = BTreeMap::from([(if keeps_faces { vec![] } else { vec![0] }, W::whole(1))]);
    for left in (1..=throw.count as u64).rev() {
        // No later die has less to do than this one, so a hopeless roll is given up at once.
        let least = ((so_far.len() * die.len()) as u64)
            .saturating_mul(100)
            .saturating_mul(left);
        budget.affords(least)?;
        let mut next: BTreeMap<Vec<i64>, W> = BTreeMap::new();
        for (before, chance) in &so_far {
            budget.spend(die.len() as u64 * (100 + before.len() as u64 + chance.cost()))?;
            budget.holds(next.len() * (RESULT_BYTES + before.len() * 8) * 4)?;
            for (added, own) in &die {
                let mut after = if keeps_faces {
                    [&before[..], added].concat()
                } else {
                    vec![before[0].saturating_add(added[0])]
                };
                after.sort_unstable();
                next.entry(after)
                    .or_insert_with(W::zero)
                    .add(&chance.times(own));
            }
        }
        so_far = next;
    }
    Ok(Outcomes {
        each: so_far.into_iter().collect(),
        remainder: remainder * throw.count as f64,
    })
}

fn one_die<W: Weight>(
    throw: &Throw<'_>,
    keeps_faces: bool,
    negligible: f64,
) -> (BTreeMap<Vec<i64>, W>, f64) {
    let (mut results, mut tops, mut chance) = (BTreeMap::new(), vec![], W::one_in(throw.sides));
    loop {
        let goes_on = throw.explodes && chance.float() >= negligible;
        for side in 0..throw.sides - i64::from(goes_on) {
            let faces = [&tops[..], &[throw.face(side as u64)]].concat();
            let result = if keeps_faces {
                faces
            } else {
                vec![throw.read(&faces).unwrap_or(i64::MAX)]
            };
            results.entry(result).or_insert_with(W::zero).add(&chance);
        }
        if !goes_on {
            return (results, if throw.explodes { chance.float() } else { 0.0 });
        }
        tops.push(throw.sides);
        chance = chance.times(&W::one_in(throw.sides));
    }
}
