//! Whether a throw can come to what an answer says, and if not, why not.

use std::{collections::BTreeSet, iter};

use harm_dsl::ir::{DiceResult, Explosion, Faces, Group, Sign};

use super::Throw;

/// An example of how to give faces shows no more than this many.
const MOST_EXAMPLE_FACES: usize = 8;
/// Past this many sums tried, it is taken that uneven faces can make a total.
const MOST_SUMS: usize = 1_000_000;
/// The most steps that it counts for to check a total against uneven faces.
const MOST_CHECKING_STEPS: usize = 10_000_000;

/// The least and the most that something can come to. Exploding dice have no most.
#[derive(Clone, Copy)]
struct Ends {
    low: i64,
    high: Option<i64>,
}

impl Throw<'_> {
    /// Why these dice cannot come to `total`, if they cannot.
    pub fn check_total(&self, total: i64) -> Result<(), String> {
        let dice = self.notation();
        if let DiceResult::Faces(_) = self.result {
            return Err(format!(
                "the rules read {dice} die by die, so give each face, as in `{:?}`",
                self.example_faces()
            ));
        }

        let unit = self.successes().map_or("", |_| " successes");
        match self.ends() {
            Ends { low, high: None } if total < low => {
                return Err(format!("{dice} gives {low} or more{unit}"));
            }
            Ends {
                low,
                high: Some(high),
            } if total < low || total > high => {
                return Err(format!("{dice} gives {low} to {high}{unit}"));
            }
            _ => {}
        }

        match self.as_one_sum() {
            Some(group) if has_uneven_faces(&group) && !can_add_up(&group, total) => {
                Err(format!("no faces of {dice} add up to that"))
            }
            Some(group) if !has_uneven_faces(&group) && stops_on_a_top_face(&group, total) => {
                Err(format!("{dice} never stops on a top face"))
            }
            _ => Ok(()),
        }
    }

    /// The steps that [`check_total`](Self::check_total) counts for.
    pub fn steps_to_check_a_total(&self) -> usize {
        let group = self.as_one_sum().filter(has_uneven_faces);
        let faces = group.map_or(0, |group| group.faces.sides().saturating_mul(group.count));
        (faces as usize).saturating_pow(2).min(MOST_CHECKING_STEPS)
    }

    /// Why these dice cannot show `faces`, if they cannot.
    pub fn check_faces(&self, faces: &[i64]) -> Result<(), String> {
        let dice = self.notation();
        // Only plain dice come in several kinds, so any further faces are of the last kind.
        let kinds = self
            .groups()
            .flat_map(|group| iter::repeat_n(group, group.count as usize));
        let further = self.groups().last().into_iter().flat_map(iter::repeat);
        for (face, group) in faces.iter().zip(kinds.chain(further)) {
            match group.faces {
                _ if group.faces.has(*face) => {}
                Faces::Numbered(sides) => {
                    return Err(format!("a die of {dice} shows 1 to {sides}"));
                }
                Faces::Listed(_)
                    if let [tens @ 1..=9, units @ 0..=9] = faces
                        && group.faces.has(tens * 10 + units) =>
                {
                    return Err(format!("give the two as one number, {tens}{units}"));
                }
                Faces::Fudge | Faces::Listed(_) => {
                    return Err(format!("no die of {dice} shows {face}"));
                }
            }
        }
        if self.read(faces, &mut vec![]) == Some(faces.len()) {
            return Ok(());
        }

        let group = self.groups().next();
        if group.is_some_and(|group| group.reroll.is_some()) {
            return Err(format!(
                "{dice} shows each face in the order rolled, with a new one straight after each \
                 that is rolled again"
            ));
        }
        let explodes = |face: &&i64| group.is_some_and(|group| group.explodes_on(**face));
        let wanted = self.count() + faces.iter().filter(explodes).count() as i64;
        let plural = if wanted == 1 { "" } else { "s" };
        let note = match group {
            Some(group) if group.explodes() => ", with one more straight after each top face",
            Some(group) if group.keep.is_some() => ", counting those that are dropped",
            _ => "",
        };
        Err(format!("{dice} shows {wanted} face{plural}{note}"))
    }

    fn example_faces(&self) -> Vec<i64> {
        let faces = self.groups().flat_map(|group| {
            let stands = |face: &i64| {
                group
                    .reroll
                    .is_none_or(|reroll| !reroll.test().passes(*face))
            };
            let mut faces = (0..group.faces.sides() as u64).map(|side| group.faces.on_side(side));
            let face = faces.by_ref().take(MOST_SUMS).find(stands);
            iter::repeat_n(face.unwrap_or(1), group.count as usize)
        });
        faces.take(MOST_EXAMPLE_FACES).collect()
    }

    fn ends(&self) -> Ends {
        let mut sum = Ends {
            low: 0,
            high: Some(0),
        };
        for group in self.groups().filter(|group| group.kept() > 0) {
            let die = ends_of_a_die(&group);
            let all = |one: i64| one.saturating_mul(group.kept());
            sum.low = sum.low.saturating_add(all(die.low));
            sum.high = sum
                .high
                .zip(die.high)
                .map(|(sum, die)| sum.saturating_add(all(die)));
        }
        sum
    }

    /// The kept dice as one plain sum, if they are all of a kind. Dice of several kinds are plain,
    /// and can come to anything between their ends. So can a count of successes.
    fn as_one_sum(&self) -> Option<Group<'_>> {
        let first = self.groups().next()?;
        let are_alike = self.groups().all(|group| group == first);
        let kept = self.groups().map(|group| group.kept()).sum();
        let is_a_sum = first.successes.is_none() && first.sign == Sign::Plus;
        (are_alike && is_a_sum && kept > 0).then_some(Group {
            count: kept,
            keep: None,
            ..first
        })
    }
}

/// The ends of what one die is worth.
fn ends_of_a_die(group: &Group<'_>) -> Ends {
    let Some(test) = group.successes else {
        let (low, high) = group.settled_faces().into_inner();
        return match group.sign {
            Sign::Minus => Ends {
                low: -high,
                high: Some(-low),
            },
            Sign::Plus if group.has_no_top() => Ends {
                // A die that must show its top face comes to at least one more.
                low: low + i64::from(low == high),
                high: None,
            },
            Sign::Plus => Ends {
                low,
                high: Some(high),
            },
        };
    };

    // Whether a die passes, and whether it can be had, change only beside these values.
    let (lowest, highest) = group.faces.range().into_inner();
    let rerolled = group.reroll.map_or(lowest, |reroll| reroll.test().face);
    let edges = [lowest, highest, rerolled, test.face];
    let nearby = edges
        .iter()
        .flat_map(|edge| (-2..=2).map(|step| edge.saturating_add(step)));
    let values: Vec<i64> = match group.faces {
        Faces::Listed(faces) => faces.into(),
        _ if group.explosion == Explosion::AddsADie => {
            nearby.filter(|face| is_last_face(group, *face)).collect()
        }
        _ => nearby.filter(|value| can_come_to(group, *value)).collect(),
    };
    let gains_dice = group.explosion == Explosion::AddsADie && group.has_no_top();
    let can_pass = values.iter().any(|value| test.passes(*value));
    Ends {
        low: values.iter().all(|value| test.passes(*value)).into(),
        high: (!(gains_dice && test.passes(highest))).then_some(can_pass.into()),
    }
}

/// Whether a die that explodes can stop on this face.
fn is_last_face(group: &Group<'_>, face: i64) -> bool {
    let can_fall = group.can_settle_on(face) || (group.has_no_top() && group.faces.has(face));
    can_fall && !group.explodes_on(face)
}

/// Whether one die can come to this, with all that it explodes into.
fn can_come_to(group: &Group<'_>, value: i64) -> bool {
    let sides = group.faces.sides();
    if group.has_no_top() && value >= sides {
        return value % sides != 0;
    }
    group.can_settle_on(value)
}

fn has_uneven_faces(group: &Group<'_>) -> bool {
    let skips_faces = matches!(group.reroll, Some(harm_dsl::ir::Reroll::Repeatedly(_)));
    skips_faces || matches!(group.faces, Faces::Listed(_))
}

/// Each die ends on a face below its top, after any number of top faces. So there is a limit to how
/// far past some top faces their total can be.
fn stops_on_a_top_face(group: &Group<'_>, total: i64) -> bool {
    let sides = group.faces.sides();
    group.explodes() && (total - group.count) % sides > (sides - 2).saturating_mul(group.count)
}

/// Whether the dice can make `total`, found by adding one die at a time to every sum so far.
fn can_add_up(group: &Group<'_>, total: i64) -> bool {
    let (lowest, highest) = group.faces.range().into_inner();
    let values: Vec<i64> = match group.faces {
        Faces::Listed(faces) => faces.into(),
        _ if total > MOST_SUMS as i64 => return true,
        _ => (lowest..=highest.max(total))
            .filter(|value| can_come_to(group, *value))
            .collect(),
    };

    let mut sums = BTreeSet::from([0]);
    let mut tried = 0;
    for _ in 0..group.count {
        tried += sums.len() * values.len();
        if tried > MOST_SUMS {
            return true;
        }
        sums = sums
            .iter()
            .flat_map(|sum| values.iter().map(move |value| sum + value))
            .collect();
    }
    sums.contains(&total)
}
