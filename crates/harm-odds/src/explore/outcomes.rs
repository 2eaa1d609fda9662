//! Every distinct result of a roll or a passage, with its chance.

use std::{collections::BTreeMap, sync::Arc};

use harm_engine::machine::{Code, Fault, Machine, Op};

use super::passage::Passage;
use crate::{
    budget::{Budget, Spent},
    weight::Weight,
};

/// The memory of one finished outcome, besides its numbers.
const OUTCOME_BYTES: usize = 64;
/// The most memory that an outcome of a plain draw takes, its number included.
const PLAIN_OUTCOME_BYTES: usize = 100;

/// The chance of each result so far.
pub(super) type Chances<W> = BTreeMap<Vec<i64>, W>;

pub(super) struct Outcome<W> {
    pub result: Vec<i64>,
    pub chance: W,
}

/// What a set of outcomes is of, which says what each result holds.
pub(super) enum Source {
    /// The values of a pool's kept dice from the lowest up, or else only the total.
    Roll,
    /// What the passage saves of the machine where it is left.
    Passage(Arc<Passage>),
}

impl Source {
    /// Gives the roll at which the machine stands, or the passage from there, one of its results.
    #[inline]
    pub fn take(&self, code: &Code, machine: &mut Machine, result: &[i64]) -> Result<(), Fault> {
        match (self, code.ops[machine.at]) {
            (Self::Passage(passage), _) => _ = passage.restore(machine, result),
            (Self::Roll, Op::Roll { roll, .. }) if code.rolls[roll as usize].pool.is_some() => {
                return machine.land_values(code, roll, result);
            }
            (Self::Roll, _) => machine.resume(code, result[0]),
        }
        Ok(())
    }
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

    /// About how much memory it takes, in bytes.
    pub fn size(&self) -> usize {
        let size = |outcome: &Outcome<W>| OUTCOME_BYTES + size_of_val(&outcome.result[..]);
        self.each.iter().map(size).sum()
    }
}

pub(super) fn add_chance<W: Weight>(chances: &mut Chances<W>, result: Vec<i64>, chance: &W) {
    chances.entry(result).or_insert_with(W::zero).add(chance);
}
