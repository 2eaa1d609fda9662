//! One throw of dice: how it is rolled and read, and what it can come to.

use std::collections::BTreeSet;

use harm_dsl::ir::DiceResult;

use super::dice::Dice;

/// An example of how to give faces shows no more than this many.
const MOST_EXAMPLE_FACES: i64 = 8;
/// Past this many sums tried, it is taken that custom faces can make a total.
const MOST_SUMS: usize = 1_000_000;

/// One roll, with its numbers known.
#[derive(Clone, Copy, Debug)]
pub struct Throw<'a> {
    pub count: i64,
    pub sides: i64,
    /// The least face that is a success.
    pub threshold: i64,
    /// `None` for 1 up to the number of sides.
    pub faces: Option<&'a [i64]>,
    pub explodes: bool,
    pub result: DiceResult,
}

impl Throw<'_> {
    /// The face on a side, counting from 0.
    pub fn face(&self, side: u64) -> i64 {
        match self.faces {
            Some(faces) => faces[side as usize],
            None => side as i64 + 1,
        }
    }

    fn explodes_on(&self, face: i64) -> bool {
        self.explodes && face == self.sides
    }

    /// A die that explodes is followed by the die that it adds.
    pub fn roll(&self, dice: &mut Dice, faces: &mut Vec<i64>) {
        faces.clear();
        let mut left = self.count;
        while left > 0 {
            let face = self.face(dice.below(self.sides as u64));
            faces.push(face);
            if !self.explodes_on(face) {
                left -= 1;
            }
        }
    }

    /// What one die adds to the result.
    pub fn worth(&self, face: i64) -> i64 {
        if self.result == DiceResult::Successes {
            (face >= self.threshold).into()
        } else {
            face
        }
    }

    /// The result of these faces. `None` on overflow.
    pub fn read(&self, faces: &[i64]) -> Option<i64> {
        faces
            .iter()
            .try_fold(0_i64, |sum, face| sum.checked_add(self.worth(*face)))
    }

    /// As a player would name these dice.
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

    fn lowest_face(&self) -> i64 {
        self.faces
            .map_or(1, |faces| faces.iter().copied().fold(i64::MAX, i64::min))
    }

    fn highest_face(&self) -> i64 {
        self.faces.map_or(self.sides, |faces| {
            faces.iter().copied().fold(i64::MIN, i64::max)
        })
    }

    /// Why these dice cannot come to `total`, if they cannot.
    pub fn check_total(&self, total: i64) -> Result<(), String> {
        let dice = self.notation();
        if let DiceResult::Faces(_) = self.result {
            let shown = self.count.min(MOST_EXAMPLE_FACES) as usize;
            let example = vec![self.face(0).to_string(); shown].join(", ");
            return Err(format!(
                "the rules read {dice} die by die, so give each face, as in `[{example}]`"
            ));
        }

        // These are the ends if no die explodes.
        let best_die = self.worth(self.highest_face());
        let low = self.worth(self.lowest_face()).saturating_mul(self.count);
        let high = best_die.saturating_mul(self.count);
        let is_sum = self.result == DiceResult::Sum;
        let unit = if self.result == DiceResult::Successes {
            " successes"
        } else {
            ""
        };

        if self.explodes && self.count > 0 {
            let has_no_top = best_die > 0;
            if has_no_top && total < low {
                return Err(format!("{dice} gives {low} or more{unit}"));
            }
            // Each die ends on a face below its top, after any number of top faces.
            if is_sum && (total - low) % self.sides > high - self.count - low {
                return Err(format!("{dice} never stops on a top face"));
            }
            if has_no_top {
                return Ok(());
            }
        }
        if total < low || total > high {
            return Err(format!("{dice} gives {low} to {high}{unit}"));
        }
        if is_sum
            && let Some(faces) = self.faces
            && !can_add_up(faces, self.count, total)
        {
            return Err(format!("no faces of {dice} add up to that"));
        }
        Ok(())
    }

    /// Why these dice cannot show `faces`, if they cannot.
    pub fn check_faces(&self, faces: &[i64]) -> Result<(), String> {
        let dice = self.notation();
        for face in faces {
            match self.faces {
                Some(own) if !own.contains(face) => {
                    return Err(format!("no die of {dice} shows {face}"));
                }
                None if !(1..=self.sides).contains(face) => {
                    return Err(format!("a die of {dice} shows 1 to {}", self.sides));
                }
                _ => {}
            }
        }

        let explosions = faces.iter().filter(|face| self.explodes_on(**face)).count();
        let wanted = self.count + explosions as i64;
        if faces.len() as i64 == wanted {
            return Ok(());
        }
        let plural = if wanted == 1 { "" } else { "s" };
        let note = if self.explodes {
            ", with one more for each top face"
        } else {
            ""
        };
        Err(format!("{dice} shows {wanted} face{plural}{note}"))
    }
}

/// Whether `count` of `faces` can make `total`.
fn can_add_up(faces: &[i64], count: i64, total: i64) -> bool {
    let mut sums = BTreeSet::from([0]);
    let mut tried = 0;
    for _ in 0..count {
        tried += sums.len() * faces.len();
        if tried > MOST_SUMS {
            return true;
        }
        sums = sums
            .iter()
            .flat_map(|sum| faces.iter().map(move |face| sum + face))
            .collect();
    }
    sums.contains(&total)
}
