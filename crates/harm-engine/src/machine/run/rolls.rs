//! The ways in which a roll is finished: by the generator, with faces, or with a total.

use harm_dsl::ir::ABSENT;

use super::state::Machine;
use crate::machine::{code::Code, fault::Fault, generator::Generator, throw::Throw};

/// The steps that a die counts for, so that every kind of step takes much the same time.
const DIE_STEPS: usize = 4;

impl Machine {
    /// A roll, with the numbers that its registers hold now.
    #[inline]
    pub fn throw<'a>(&self, code: &'a Code, roll: u32) -> Throw<'a> {
        let here = &code.rolls[roll as usize];
        let numbers = here.numbers.map(|reg| self.get(reg));
        Throw::new(&here.roll, numbers, here.result)
    }

    /// Finishes the roll in hand with the generator's faces.
    pub fn roll(&mut self, code: &Code, roll: u32, dice: &mut Generator) -> Result<(), Fault> {
        let throw = self.throw(code, roll);
        throw.roll(dice, &mut self.faces);
        self.land(code, roll, &throw)
    }

    /// Finishes the roll in hand with `self.faces`.
    #[inline]
    fn land(&mut self, code: &Code, roll: u32, throw: &Throw<'_>) -> Result<(), Fault> {
        let total = throw.total(&self.faces, &mut self.dice);
        let total = total.ok_or(Fault::Overflow)?;
        if let Some(pool) = code.rolls[roll as usize].pool {
            throw.read(&self.faces, &mut self.dice);
            let kept = self.dice.iter().filter(|die| die.worth.is_some());
            let pool = &mut self.lists[pool as usize];
            pool.clear();
            pool.extend(kept.map(|die| die.value));
            pool.sort_unstable_by(|a, b| b.cmp(a));
        }
        self.spend(DIE_STEPS * (self.faces.len() + 1));
        self.resume(code, total);
        Ok(())
    }

    /// Finishes a roll that is read die by die, given the values of its kept dice from the lowest up.
    pub fn land_values(&mut self, code: &Code, roll: u32, values: &[i64]) -> Result<(), Fault> {
        let successes = self.throw(code, roll).successes();
        let worth = |value: i64| successes.map_or(value, |test| test.passes(value).into());
        let mut worths = values.iter().copied().map(worth);
        let total = worths
            .try_fold(0, i64::checked_add)
            .ok_or(Fault::Overflow)?;
        if let Some(pool) = code.rolls[roll as usize].pool {
            let pool = &mut self.lists[pool as usize];
            pool.clear();
            pool.extend(values.iter().rev());
        }
        self.spend(DIE_STEPS * (values.len() + 1));
        self.resume(code, total);
        Ok(())
    }

    /// Finishes the roll in hand with a total or, if that is absent, with these faces. It is a
    /// fault if the dice could not have fallen so.
    pub fn give(&mut self, code: &Code, roll: u32, total: i64, faces: &[i64]) -> Result<(), Fault> {
        let throw = self.throw(code, roll);
        let impossible = |_why| Fault::Impossible(total);
        self.faces.clear();
        if total == ABSENT {
            self.faces.extend(faces);
            throw.check_faces(faces).map_err(impossible)?;
            return self.land(code, roll, &throw);
        }
        self.spend(throw.steps_to_check_a_total());
        throw.check_total(total).map_err(impossible)?;
        self.resume(code, total);
        Ok(())
    }
}
