//! The totals of some dice, found without listing their rolls.

use harm_dsl::ir::Group;
use rustc_hash::FxHashMap;

use super::one_die::OneDie;
use crate::{
    budget::{Budget, Spent},
    explore::outcomes::Chances,
    weight::Weight,
};

/// The most memory that one total takes, from its map until it is an outcome.
const TOTAL_BYTES: usize = 480;
/// The work of adding to one total, besides multiplying.
const ADDING_WORK: u64 = 8;

/// The chance of each total, from the lowest up.
pub(super) struct Totals<W>(Vec<(i64, W)>);

/// Totals while they are being added up.
struct Tally<W>(FxHashMap<i64, W>);

impl<W: Weight> Tally<W> {
    fn new() -> Self {
        Self(FxHashMap::default())
    }

    fn add(&mut self, total: i64, chance: &W) {
        self.0.entry(total).or_insert_with(W::zero).add(chance);
    }

    /// Adds each of `totals` with `more` on top, where there is this chance of that much more.
    fn add_all(
        &mut self,
        totals: &Totals<W>,
        more: i64,
        chance: &W,
        budget: &mut Budget,
    ) -> Result<(), Spent> {
        let Some((_, sample)) = totals.0.first() else {
            return Ok(());
        };
        let work_for_each = ADDING_WORK + sample.cost() + chance.cost();
        budget.spend(totals.0.len() as u64 * work_for_each)?;
        budget.holds((self.0.len() + totals.0.len()) * TOTAL_BYTES)?;
        for (total, own_chance) in &totals.0 {
            self.add(total.saturating_add(more), &own_chance.times(chance));
        }
        Ok(())
    }

    fn finish(self) -> Totals<W> {
        let mut totals: Vec<(i64, W)> = self.0.into_iter().collect();
        totals.sort_unstable_by_key(|(total, _)| *total);
        Totals(totals)
    }
}

impl<W: Weight> Totals<W> {
    pub fn of_no_dice() -> Self {
        Self(vec![(0, W::whole(1))])
    }

    pub fn gathered(totals: impl IntoIterator<Item = (i64, W)>) -> Self {
        let mut tally = Tally::new();
        for (total, chance) in totals {
            tally.add(total, &chance);
        }
        tally.finish()
    }

    pub fn of_pools(group: &Group<'_>, pools: Chances<W>) -> Self {
        Self::gathered(pools.into_iter().map(|(pool, chance)| {
            let worths = pool.iter().map(|value| group.worth(*value));
            (worths.fold(0, i64::saturating_add), chance)
        }))
    }

    pub fn each(&self) -> &[(i64, W)] {
        &self.0
    }

    /// Their convolution: each of these totals with each of the others.
    pub fn plus(&self, others: &Self, budget: &mut Budget) -> Result<Self, Spent> {
        let mut tally = Tally::new();
        for (more, chance) in &others.0 {
            tally.add_all(self, *more, chance, budget)?;
        }
        Ok(tally.finish())
    }

    /// These totals with `count` dice more.
    pub fn plus_each(mut self, die: &Self, count: i64, budget: &mut Budget) -> Result<Self, Spent> {
        for dice_left in (1..=count as u64).rev() {
            // No later die has less to do than this one, so a hopeless roll is given up at once.
            let sums = (self.0.len() * die.0.len()) as u64;
            budget.affords(sums.saturating_mul(ADDING_WORK).saturating_mul(dice_left))?;
            self = self.plus(die, budget)?;
        }
        Ok(self)
    }
}

/// The totals of a group that keeps only its highest dice, or its lowest.
///
/// The die's values are taken from the best down, and each time the question is how many of the
/// dice that are still unplaced show that value. Given that none of them shows a better one, that
/// number is binomial. A state is how many dice have been placed and their total, and once enough
/// have been placed the rest do not matter. This is dynamic programming over the faces, so the
/// work is a polynomial in the numbers of dice and of faces.
pub(super) fn of_kept_dice<W: Weight>(
    group: &Group<'_>,
    die: &OneDie<W>,
    budget: &mut Budget,
) -> Result<Totals<W>, Spent> {
    let count = group.count as usize;
    let kept = group.kept() as usize;
    if kept == 0 {
        return Ok(Totals::of_no_dice());
    }

    let mut finished = Tally::new();
    // By the number of dice placed.
    let mut unfinished = vec![Totals::of_no_dice()];
    for value in values_best_first(group, die) {
        let worth = group.worth(value.value);
        let mut next: Vec<Tally<W>> = (0..kept).map(|_| Tally::new()).collect();
        let mut showing = Binomial::of_no_dice(kept);

        for placed in (0..count).rev() {
            showing.add_die(&value, budget)?;
            let Some(totals) = unfinished.get(placed) else {
                continue;
            };
            let wanted = kept - placed;
            for (shown, chance) in showing.fewer_than(wanted) {
                let more = worth.saturating_mul(shown as i64);
                next[placed + shown].add_all(totals, more, chance, budget)?;
            }
            let more = worth.saturating_mul(wanted as i64);
            finished.add_all(totals, more, &showing.at_least(wanted), budget)?;
            budget.holds(next.iter().map(|tally| tally.0.len() * TOTAL_BYTES).sum())?;
        }
        unfinished = next.into_iter().map(Tally::finish).collect();
    }
    Ok(finished.finish())
}

/// One value of a die, given that it shows nothing better.
struct NextValue<W> {
    value: i64,
    chance: W,
    chance_of_worse: W,
}

fn values_best_first<W: Weight>(group: &Group<'_>, die: &OneDie<W>) -> Vec<NextValue<W>> {
    let falls = die.falls.iter();
    let values = falls.map(|fall| (fall.values(group)[0], fall.chance.clone()));
    let mut worst_first = Totals::gathered(values).0;
    if group
        .keep
        .is_some_and(|keep| !keep.selection.keeps_the_highest())
    {
        worst_first.reverse();
    }

    let mut values = vec![];
    let mut no_better = W::zero();
    for (value, chance) in worst_first {
        let worse = no_better.clone();
        no_better.add(&chance);
        values.push(NextValue {
            value,
            chance: chance.over(&no_better),
            chance_of_worse: worse.over(&no_better),
        });
    }
    values.reverse();
    values
}

/// The chance that 0, 1, 2… of some dice show a value. The last is of that many or more. It is built
/// as Pascal's triangle is, because a binomial coefficient of many dice is too large for a float.
struct Binomial<W>(Vec<W>);

impl<W: Weight> Binomial<W> {
    fn of_no_dice(most: usize) -> Self {
        let mut chances = vec![W::zero(); most + 1];
        chances[0] = W::whole(1);
        Self(chances)
    }

    fn add_die(&mut self, value: &NextValue<W>, budget: &mut Budget) -> Result<(), Spent> {
        for shown in (0..self.0.len() - 1).rev() {
            let one_more = self.0[shown].times(&value.chance);
            budget.spend(ADDING_WORK + one_more.cost())?;
            self.0[shown + 1].add(&one_more);
            self.0[shown] = self.0[shown].times(&value.chance_of_worse);
        }
        Ok(())
    }

    /// Each number below `count` that can come up, with its chance.
    fn fewer_than(&self, count: usize) -> impl Iterator<Item = (usize, &W)> {
        let chances = self.0[..count].iter().enumerate();
        chances.filter(|(_, chance)| !chance.is_zero())
    }

    fn at_least(&self, count: usize) -> W {
        let mut sum = W::zero();
        for chance in &self.0[count..] {
            sum.add(chance);
        }
        sum
    }
}
