//! The ways in which a roll is finished: by the generator, with faces, or with a total.

use harm_dsl::ir::ABSENT;

use super::state::Machine;
use crate::machine::{code::Code, dice::Dice, fault::Fault, throw::Throw};

/// The steps that a die counts for, so that every kind of step takes much the same time.
const DIE_STEPS: usize = 4;
/// The most steps that it counts for to check a total against custom faces.
const MOST_CHECKING_STEPS: usize = 10_000_000;

impl Machine {
    /// A roll, with the numbers that its registers hold now.
    pub fn throw<'a>(&self, code: &'a Code, roll: u32) -> Throw<'a> {
        let here = &code.rolls[roll as usize];
        Throw {
            count: self.get(here.count),
            sides: self.get(here.sides),
            threshold: self.get(here.threshold),
            faces: here.roll.faces.as_deref(),
            explodes: here.roll.explodes,
            result: here.result,
        }
    }

    /// Finishes the roll in hand with the generator's faces.
    pub fn roll(&mut self, code: &Code, roll: u32, dice: &mut Dice) -> Result<(), Fault> {
        self.throw(code, roll).roll(dice, &mut self.faces);
        self.land(code, roll)
    }

    /// Finishes the roll in hand with `self.faces`.
    pub fn land(&mut self, code: &Code, roll: u32) -> Result<(), Fault> {
        let throw = self.throw(code, roll);
        let total = throw.read(&self.faces).ok_or(Fault::Overflow)?;
        if let Some(pool) = code.rolls[roll as usize].pool {
            let pool = &mut self.lists[pool as usize];
            pool.clone_from(&self.faces);
            pool.sort_unstable_by(|a, b| b.cmp(a));
        }
        self.spend(DIE_STEPS * (self.faces.len() + 1));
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
            return self.land(code, roll);
        }
        if let Some(custom) = throw.faces {
            let steps = (custom.len() * throw.count as usize).saturating_pow(2);
            self.spend(steps.min(MOST_CHECKING_STEPS));
        }
        throw.check_total(total).map_err(impossible)?;
        self.resume(code, total);
        Ok(())
    }
}
