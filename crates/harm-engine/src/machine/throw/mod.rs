//! One throw of dice: how it is rolled and read.
//!
//! A throw's *faces* are all that fell, in the order rolled: for each die, any faces that were rolled
//! again, then the one that stood, and then any that it exploded into.

mod answers;

use std::{iter, ops::Range};

use harm_dsl::{
    Dice,
    ir::{Comparison, DiceResult, Explosion, FaceTest, Group, Roll, RollNumbers, Sign},
};

use super::generator::Generator;

/// One roll, with its numbers known.
#[derive(Clone, Copy, Debug)]
pub struct Throw<'a> {
    dice: Thrown<'a>,
    pub result: DiceResult,
}

#[derive(Clone, Copy, Debug)]
enum Thrown<'a> {
    Written(Group<'a>),
    Held { dice: Dice, copies: i64 },
}

/// One die, as it has fallen.
#[derive(Clone, Debug)]
pub struct FallenDie {
    /// The faces that add up to it.
    pub faces: Range<usize>,
    /// Their sum, which is below 0 for a die that is taken away.
    pub value: i64,
    /// What it adds to the total, or `None` if it is dropped.
    pub worth: Option<i64>,
}

impl<'a> Throw<'a> {
    #[inline]
    pub fn new(roll: &'a Roll, numbers: RollNumbers<i64>, result: DiceResult) -> Self {
        let dice = match &roll.style {
            Some(style) => Thrown::Written(style.group(numbers)),
            None => Thrown::Held {
                dice: Dice::from_raw(numbers.sides),
                copies: numbers.count,
            },
        };
        Self { dice, result }
    }

    /// Copies of held dice are just more of them, unless each copy keeps its own best.
    #[inline]
    pub fn groups(&self) -> impl Iterator<Item = Group<'a>> + use<'a> {
        let (written, held, copies) = match self.dice {
            Thrown::Written(group) => (Some(group), None, 0),
            Thrown::Held { dice, copies } => (None, Some(dice), copies),
        };
        let copied = move |group: Group<'a>| match group.keep {
            Some(_) if group.count > 0 => iter::repeat_n(group, copies.max(0) as usize),
            _ => {
                let count = group.count.saturating_mul(copies);
                iter::repeat_n(Group { count, ..group }, 1)
            }
        };
        let held = held.into_iter().flat_map(Dice::groups).flat_map(copied);
        written.into_iter().chain(held)
    }

    /// How many dice there are, before any is rolled again or explodes.
    pub fn count(&self) -> i64 {
        match self.dice {
            Thrown::Written(group) => group.count,
            Thrown::Held { dice, copies } => {
                let each: i64 = dice.groups().map(|group| group.count).sum();
                each.saturating_mul(copies)
            }
        }
    }

    /// Whether there can be such dice, where a roll has at most `most_dice`.
    pub fn can_be_rolled(&self, most_dice: i64) -> bool {
        let is_sound = match self.dice {
            // A die of one side would explode for ever.
            Thrown::Written(group) => group.faces.sides() > i64::from(group.explodes()),
            Thrown::Held { copies, .. } => copies >= 0,
        };
        is_sound && (0..=most_dice).contains(&self.count())
    }

    /// Whether it is of a `Dice` value that is only a fixed part.
    pub fn is_only_fixed(&self) -> bool {
        matches!(self.dice, Thrown::Held { dice, .. } if dice.groups().next().is_none())
    }

    /// What a `Dice` value adds once its dice have been read. It is no part of the total.
    pub fn fixed(&self) -> i64 {
        match self.dice {
            Thrown::Written(_) => 0,
            Thrown::Held { dice, .. } => dice.fixed(),
        }
    }

    /// The test that a die must pass, if the total is a count of successes.
    pub fn successes(&self) -> Option<FaceTest> {
        self.groups().next()?.successes
    }

    /// The least face that is a success, if that is how successes are counted.
    pub fn success_on(&self) -> Option<i64> {
        let test = self.successes()?;
        (test.comparison == Comparison::AtLeast).then_some(test.face)
    }

    /// Its sides, if it is one ordinary die that is read as its face.
    pub fn one_plain_die(&self) -> Option<i64> {
        let group = self.groups().next()?;
        let is_ordinary =
            group == Group::plain(1, harm_dsl::ir::Faces::Numbered(group.faces.sides()));
        let is_alone = self.count() == 1 && self.result == DiceResult::Total;
        (is_ordinary && is_alone).then_some(group.faces.sides())
    }

    #[inline]
    pub fn roll(&self, generator: &mut Generator, faces: &mut Vec<i64>) {
        faces.clear();
        match &self.dice {
            Thrown::Written(group) => roll_group(group, generator, faces),
            Thrown::Held { .. } => self
                .groups()
                .for_each(|group| roll_group(&group, generator, faces)),
        }
    }

    /// The total of these faces, or `None` on overflow. `dice` is room to work in.
    #[inline]
    pub fn total(&self, faces: &[i64], dice: &mut Vec<FallenDie>) -> Option<i64> {
        if let Thrown::Written(group) = &self.dice
            && group.keep.is_none()
            && group.reroll.is_none()
            && group.explosion != Explosion::AddsToTheDie
        {
            return checked_sum(faces.iter().map(|face| group.worth(*face)));
        }
        self.read(faces, dice)?;
        checked_sum(dice.iter().filter_map(|die| die.worth))
    }

    /// Tells the dice apart, and puts them in `dice` in the order rolled. Gives how many faces they
    /// take, or `None` if there are too few or a die overflows.
    pub fn read(&self, faces: &[i64], dice: &mut Vec<FallenDie>) -> Option<usize> {
        dice.clear();
        let mut next = 0;
        for group in self.groups() {
            let first = dice.len();
            for _ in 0..group.count {
                next = read_die(&group, faces, next, dice)?;
            }
            drop_unkept(&group, &mut dice[first..]);
        }
        Some(next)
    }

    /// As a player would name these dice. A host is told apart of a [`success_on`](Self::success_on).
    pub fn notation(&self) -> String {
        let successes = self.successes().filter(|_| self.success_on().is_none());
        let mut words = String::new();
        for group in self.groups() {
            match group.sign {
                Sign::Minus => words.push('-'),
                Sign::Plus if !words.is_empty() => words.push('+'),
                Sign::Plus => {}
            }
            words += &Group { successes, ..group }.to_string();
        }
        if words.is_empty() {
            "no dice".into()
        } else {
            words
        }
    }
}

#[inline]
fn roll_group(group: &Group<'_>, generator: &mut Generator, faces: &mut Vec<i64>) {
    let sides = group.faces.sides() as u64;
    let mut roll_once = || {
        let face = group.faces.on_side(generator.below(sides));
        faces.push(face);
        face
    };
    for _ in 0..group.count {
        let mut face = roll_once();
        let mut times = 0;
        while group
            .reroll
            .is_some_and(|reroll| reroll.applies(face, times))
        {
            face = roll_once();
            times += 1;
        }
        while group.explodes_on(face) {
            face = roll_once();
        }
    }
}

/// Reads the die whose faces start at `start`, and gives where the next one's do.
fn read_die(
    group: &Group<'_>,
    faces: &[i64],
    start: usize,
    dice: &mut Vec<FallenDie>,
) -> Option<usize> {
    let mut first = start;
    while let Some(reroll) = group.reroll
        && reroll.applies(*faces.get(first)?, first - start)
    {
        first += 1;
    }
    let mut last = first;
    while group.explodes_on(*faces.get(last)?) {
        last += 1;
    }

    let mut add = |own: Range<usize>| {
        let sum = checked_sum(faces[own.clone()].iter().copied())?;
        dice.push(FallenDie {
            faces: own,
            value: group.sign.apply(sum),
            worth: Some(group.worth(sum)),
        });
        Some(())
    };
    if group.explosion == Explosion::AddsADie {
        (first..=last).try_for_each(|at| add(at..at + 1))?;
    } else {
        add(first..last + 1)?;
    }
    Some(last + 1)
}

fn drop_unkept(group: &Group<'_>, dice: &mut [FallenDie]) {
    if group.keep.is_none() {
        return;
    }
    let kept = group.kept_places(dice.len());
    dice.sort_unstable_by_key(|die| (die.value, die.faces.start));
    for (place, die) in dice.iter_mut().enumerate() {
        if !kept.contains(&place) {
            die.worth = None;
        }
    }
    dice.sort_unstable_by_key(|die| die.faces.start);
}

#[inline]
fn checked_sum(mut numbers: impl Iterator<Item = i64>) -> Option<i64> {
    numbers.try_fold(0, i64::checked_add)
}
