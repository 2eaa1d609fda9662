//! The seeded generator, and what a throw of dice can come to.

use std::collections::BTreeSet;

use harm_dsl::ir::Reading;
use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

/// Faces are drawn from the generator's raw output, and not through `rand`'s ranges, whose method
/// has changed between versions. A seed must give the same dice in every release.
#[derive(Clone, Debug, PartialEq)]
pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// Its state, as a save keeps it: four words of 16 digits.
    pub fn to_hex(&self) -> String {
        // serde is the only way to the generator's words.
        let state = serde_json::to_value(&self.0).unwrap_or_default();
        let words = state["s"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(serde_json::Value::as_u64);
        words.map(|word| format!("{word:016x}")).collect()
    }

    pub fn from_hex(digits: &str) -> Option<Self> {
        let mut seed = [0; 32];
        for (at, word) in seed.chunks_exact_mut(8).enumerate() {
            word.copy_from_slice(
                &u64::from_str_radix(digits.get(at * 16..at * 16 + 16)?, 16)
                    .ok()?
                    .to_le_bytes(),
            );
        }
        (digits.len() == 64 && seed != [0; 32]).then(|| Self(Xoshiro256PlusPlus::from_seed(seed)))
    }

    /// A number from 0 up to, and not including, `count`, by Lemire's unbiased method.
    #[inline]
    pub fn below(&mut self, count: u64) -> u64 {
        loop {
            let wide = u128::from(self.0.next_u64()) * u128::from(count);
            if wide as u64 >= count || wide as u64 >= count.wrapping_neg() % count.max(1) {
                return (wide >> 64) as u64;
            }
        }
    }
}

/// One roll, with its numbers known.
#[derive(Clone, Copy, Debug)]
pub struct Throw<'a> {
    pub count: i64,
    pub sides: i64,
    pub threshold: i64,
    /// `None` for 1 up to the number of sides.
    pub faces: Option<&'a [i64]>,
    pub explodes: bool,
    pub reading: Reading,
}

impl Throw<'_> {
    /// The face on a side, counting from 0.
    pub fn face(&self, side: u64) -> i64 {
        self.faces
            .map_or(side as i64 + 1, |faces| faces[side as usize])
    }

    /// A die that explodes is followed by the die that it adds.
    pub fn roll(&self, dice: &mut Dice, faces: &mut Vec<i64>) {
        faces.clear();
        let mut left = self.count;
        while left > 0 {
            let face = self.face(dice.below(self.sides as u64));
            faces.push(face);
            left -= i64::from(!(self.explodes && face == self.sides));
        }
    }

    /// What one die adds to the result.
    pub fn worth(&self, face: i64) -> i64 {
        if self.reading == Reading::Successes {
            (face >= self.threshold).into()
        } else {
            face
        }
    }

    /// `None` on overflow.
    pub fn read(&self, faces: &[i64]) -> Option<i64> {
        faces
            .iter()
            .try_fold(0_i64, |sum, face| sum.checked_add(self.worth(*face)))
    }

    pub fn notation(&self) -> String {
        let dice = match self.faces {
            None => format!("{}d{}", self.count, self.sides),
            Some([11, .., 66]) if self.sides == 36 => "tens and units".into(),
            Some(faces) => format!("{} dice of {faces:?}", self.count),
        };
        if self.explodes {
            format!("exploding {dice}")
        } else {
            dice
        }
    }

    /// The least and the most that one die adds, before it explodes.
    fn worths(&self) -> (i64, i64) {
        let ends = self.faces.map_or((1, self.sides), |faces| {
            faces
                .iter()
                .fold((i64::MAX, i64::MIN), |(low, high), face| {
                    (low.min(*face), high.max(*face))
                })
        });
        (self.worth(ends.0), self.worth(ends.1))
    }

    /// Why these dice cannot come to `total`, if they cannot.
    pub fn check_total(&self, total: i64) -> Result<(), String> {
        let (dice, (least, most)) = (self.notation(), self.worths());
        let (low, high) = (
            least.saturating_mul(self.count),
            most.saturating_mul(self.count),
        );
        let unit = if self.reading == Reading::Successes {
            " successes"
        } else {
            ""
        };
        match self.reading {
            Reading::Faces(_) => Err(format!(
                "the rules read {dice} die by die, so give each face, as in `[{}]`",
                vec![self.face(0).to_string(); self.count.min(8) as usize].join(", ")
            )),
            _ if self.explodes && self.count > 0 && most > 0 && total < low => {
                Err(format!("{dice} gives {low} or more{unit}"))
            }
            // Each die ends on a face below its top, after any number of top faces.
            Reading::Sum
                if self.explodes
                    && self.count > 0
                    && (total - low) % self.sides > high - self.count - low =>
            {
                Err(format!("{dice} never stops on a top face"))
            }
            _ if self.explodes && self.count > 0 && most > 0 => Ok(()),
            _ if total < low || total > high => Err(format!("{dice} gives {low} to {high}{unit}")),
            Reading::Sum
                if self
                    .faces
                    .is_some_and(|faces| !adds_up(faces, self.count, total)) =>
            {
                Err(format!("no faces of {dice} add up to that"))
            }
            _ => Ok(()),
        }
    }

    /// Why these dice cannot show `faces`, if they cannot.
    pub fn check_faces(&self, faces: &[i64]) -> Result<(), String> {
        let dice = self.notation();
        let is_face = |face: &i64| {
            self.faces
                .map_or((1..=self.sides).contains(face), |own| own.contains(face))
        };
        if let Some(face) = faces.iter().find(|face| !is_face(face)) {
            return Err(self
                .faces
                .map_or(format!("a die of {dice} shows 1 to {}", self.sides), |_| {
                    format!("no die of {dice} shows {face}")
                }));
        }
        let wanted = self.count
            + faces
                .iter()
                .filter(|face| self.explodes && **face == self.sides)
                .count() as i64;
        let note = if self.explodes {
            ", with one more for each top face"
        } else {
            ""
        };
        if faces.len() as i64 == wanted {
            Ok(())
        } else {
            Err(format!(
                "{dice} shows {wanted} face{}{note}",
                if wanted == 1 { "" } else { "s" }
            ))
        }
    }
}

/// Whether `count` of `faces` can make `total`. Past a million sums tried, it is taken that they can.
fn adds_up(faces: &[i64], count: i64, total: i64) -> bool {
    let (mut sums, mut tried) = (BTreeSet::from([0]), 0);
    for _ in 0..count {
        tried += sums.len() * faces.len();
        if tried > 1_000_000 {
            return true;
        }
        sums = sums
            .iter()
            .flat_map(|sum| faces.iter().map(move |face| sum + face))
            .collect();
    }
    sums.contains(&total)
}
