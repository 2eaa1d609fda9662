//! Every distinct result of a roll, with its chance.
//!
//! The dice of a throw are added one at a time, and equal results are merged after each. That is a
//! convolution, so the work grows with the number of results and not with the ways to reach them.

use std::collections::BTreeMap;

use harm_dsl::ir::DiceResult;
use harm_engine::machine::{Code, Fault, Machine, Op, Throw};

use crate::{
    budget::{Budget, Spent},
    weight::Weight,
};

/// The memory of one finished outcome, besides its numbers.
const OUTCOME_BYTES: usize = 64;
/// The most memory that an outcome of a plain draw takes, its number included.
const PLAIN_OUTCOME_BYTES: usize = 100;
/// The memory of one result while it is in a map, besides its numbers.
const MAP_ENTRY_BYTES: usize = 120;
/// Room is asked for this many maps the size of the one that is being filled.
const MAPS_AT_ONCE: usize = 4;
/// The work of adding one die's result to one earlier result, besides copying and multiplying.
const ADDING_WORK: u64 = 100;

/// The chance of each result so far.
pub(super) type Chances<W> = BTreeMap<Vec<i64>, W>;

pub(super) struct Outcome<W> {
    pub result: Vec<i64>,
    pub chance: W,
}

/// What a set of outcomes is of, which says what each result holds.
#[derive(Clone, Copy)]
pub(super) enum Source {
    /// A pool's faces, or else only the total.
    Roll,
    /// The position of a way out among the stretch's exits, and then its outputs.
    Stretch,
}

pub(super) struct Outcomes<W> {
    pub source: Source,
    /// In order of result.
    pub each: Vec<Outcome<W>>,
    /// At most this chance lies past where an exploding die was cut off.
    pub remainder: f64,
}

impl<W: Weight> Outcomes<W> {
    pub fn new(source: Source, chances: Chances<W>, remainder: f64) -> Self {
        let each = chances
            .into_iter()
            .map(|(result, chance)| Outcome { result, chance });
        Self {
            source,
            each: each.collect(),
            remainder,
        }
    }

    /// `count` numbers from `lowest` up, all as likely.
    pub fn uniform(lowest: i64, count: i64, budget: &Budget) -> Result<Self, Spent> {
        budget.holds((count as usize).saturating_mul(PLAIN_OUTCOME_BYTES))?;
        let outcome = |offset: i64| Outcome {
            result: vec![lowest + offset],
            chance: W::one_in(count),
        };
        Ok(Self {
            source: Source::Roll,
            each: (0..count).map(outcome).collect(),
            remainder: 0.0,
        })
    }

    /// An exploding die is cut off once going on is less likely than `negligible`.
    pub fn of_throw(
        throw: &Throw<'_>,
        negligible: f64,
        budget: &mut Budget,
    ) -> Result<Self, Spent> {
        budget.holds((throw.sides as usize).saturating_mul(MAP_ENTRY_BYTES * MAPS_AT_ONCE))?;
        let die = Self::of_one_die(throw, negligible);
        let no_dice = if keeps_faces(throw) { vec![] } else { vec![0] };
        let mut so_far = Chances::from([(no_dice, W::whole(1))]);
        for dice_left in (1..=throw.count as u64).rev() {
            // No later die has less to do than this one, so a hopeless roll is given up at once.
            let sums = (so_far.len() * die.each.len()) as u64;
            budget.affords(sums.saturating_mul(ADDING_WORK).saturating_mul(dice_left))?;
            so_far = add_die(throw, &so_far, &die.each, budget)?;
        }
        Ok(Self::new(
            Source::Roll,
            so_far,
            die.remainder * throw.count as f64,
        ))
    }

    /// One die, together with all that it explodes into.
    fn of_one_die(throw: &Throw<'_>, negligible: f64) -> Self {
        let mut chances = Chances::new();
        let mut top_faces = vec![];
        // The chance of each face, after these top faces.
        let mut chance = W::one_in(throw.sides);
        loop {
            let goes_on = throw.explodes && chance.float() >= negligible;
            let final_sides = if goes_on {
                throw.sides - 1
            } else {
                throw.sides
            };
            for side in 0..final_sides {
                let faces = [&top_faces[..], &[throw.face(side as u64)]].concat();
                let result = if keeps_faces(throw) {
                    faces
                } else {
                    vec![throw.read(&faces).unwrap_or(i64::MAX)]
                };
                add_chance(&mut chances, result, &chance);
            }
            if !goes_on {
                break;
            }
            top_faces.push(throw.sides);
            chance = chance.times(&W::one_in(throw.sides));
        }
        let remainder = if throw.explodes { chance.float() } else { 0.0 };
        Self::new(Source::Roll, chances, remainder)
    }

    /// About how much memory it takes, in bytes.
    pub fn size(&self) -> usize {
        let size = |outcome: &Outcome<W>| OUTCOME_BYTES + size_of_val(&outcome.result[..]);
        self.each.iter().map(size).sum()
    }
}

pub(super) fn add_chance<W: Weight>(chances: &mut Chances<W>, result: Vec<i64>, chance: &W) {
    chances.entry(result).or_insert_with(W::zero).add(chance);
}

fn keeps_faces(throw: &Throw<'_>) -> bool {
    matches!(throw.result, DiceResult::Faces(_))
}

fn add_die<W: Weight>(
    throw: &Throw<'_>,
    so_far: &Chances<W>,
    die: &[Outcome<W>],
    budget: &mut Budget,
) -> Result<Chances<W>, Spent> {
    let mut next = Chances::new();
    for (before, chance) in so_far {
        let work_for_each = ADDING_WORK + before.len() as u64 + chance.cost();
        budget.spend(die.len() as u64 * work_for_each)?;
        let bytes_for_each = MAP_ENTRY_BYTES + size_of_val(&before[..]);
        budget.holds(next.len() * bytes_for_each * MAPS_AT_ONCE)?;
        for added in die {
            let after = if keeps_faces(throw) {
                let mut faces = [&before[..], &added.result].concat();
                faces.sort_unstable();
                faces
            } else {
                vec![before[0].saturating_add(added.result[0])]
            };
            add_chance(&mut next, after, &chance.times(&added.chance));
        }
    }
    Ok(next)
}

/// Finishes the roll or pick at `at` with one of its results.
#[inline]
pub(super) fn land(
    code: &Code,
    machine: &mut Machine,
    at: usize,
    result: &[i64],
) -> Result<(), Fault> {
    machine.at = at;
    if let Op::Roll { roll, .. } = code.ops[at]
        && code.rolls[roll as usize].pool.is_some()
    {
        machine.faces.clear();
        machine.faces.extend(result);
        return machine.land(code, roll);
    }
    machine.resume(code, result[0]);
    Ok(())
}
