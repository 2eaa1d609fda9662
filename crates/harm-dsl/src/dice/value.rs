//! Dice as a value, held in one number like any other.
//!
//! The fixed part is the number's low 16 bits, with its sign, so adding to the number adds to the
//! fixed part, and a plain number is its own value. The dice are the bits above, in one of two
//! layouts: one group with all its notation, or a sum of up to three plain groups. Saves hold dice
//! as text, so the layouts may change.

use std::{fmt, str::FromStr};

use super::{
    Comparison, Explosion, FaceTest, Faces, Group, Keep, Mistake, Reroll, Selection, Sign,
    read_group,
};
use crate::error::Error;

/// What lowering needs to know in order to build a value in play.
pub(crate) mod packing {
    /// One more than the span of the fixed part, which is what the lowest bit of the dice is worth.
    pub const FIXED_SPAN: i64 = 1 << 16;
    pub const LARGEST_FIXED: i64 = 30_000;
    /// What one die, and one side of each, add to a lone plain group.
    pub const ONE_DIE: i64 = FIXED_SPAN << super::LAYOUT_BITS;
    pub const ONE_SIDE: i64 = ONE_DIE << super::LARGE_BITS;
    /// The most dice in a lone group, and the most sides.
    pub const MOST: i64 = 1_000;
}

pub(crate) const LIMITS_OF_A_VALUE: &str = "a `Dice` value is one kind of die, up to `1000d1000`, \
    or a sum of two or three kinds of plain dice, each up to `100d100`. Its fixed part lies within \
    30,000 of zero";

const LAYOUT_BITS: u32 = 1;
const LONE: i64 = 0;
const SUM: i64 = 1;

const FLAG_BITS: u32 = 1;
const KIND_BITS: u32 = 3;
const SMALL_BITS: u32 = 7;
const LARGE_BITS: u32 = 10;
const MOST_GROUPS: usize = 3;
/// The most dice in each group of a sum, and the most sides.
const MOST_IN_A_SUM: i64 = 100;

/// Dice and a fixed part that are not yet rolled, such as `1d8+3`. It is made by parsing that text.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Dice(i64);

#[doc(hidden)]
impl Dice {
    pub fn from_raw(raw: i64) -> Self {
        Self(raw)
    }

    pub fn raw(self) -> i64 {
        self.0
    }

    pub fn fixed(self) -> i64 {
        (self.0 as i16).into()
    }

    pub fn groups<'a>(self) -> impl Iterator<Item = Group<'a>> {
        let mut bits = Bits::of((self.0 - self.fixed()) / packing::FIXED_SPAN);
        let groups: [Option<Group<'a>>; MOST_GROUPS] = if bits.number == 0 {
            [None; MOST_GROUPS]
        } else if bits.take(LAYOUT_BITS) == LONE {
            [Some(bits.take_lone_group()), None, None]
        } else {
            std::array::from_fn(|_| Some(bits.take_term()).filter(|group| group.count > 0))
        };
        groups.into_iter().flatten()
    }
}

impl Dice {
    /// What they come to if each die shows its best face, and none explodes.
    #[cold]
    pub(crate) fn most(self) -> i64 {
        let most_of = |group: Group<'_>| {
            let worths = group.settled_faces().map(|face| group.worth(face));
            group.kept() * worths.max().unwrap_or(0)
        };
        self.groups().map(most_of).sum::<i64>() + self.fixed()
    }

    /// `None` if that is past the [limits](LIMITS_OF_A_VALUE).
    pub(crate) fn of(groups: &[Group<'_>], fixed: i64) -> Option<Self> {
        let mut bits = Bits::of(0);
        match merged(groups)?[..] {
            [] => {}
            [group] if group.sign == Sign::Plus => {
                bits.put(LONE, LAYOUT_BITS)?;
                bits.put_lone_group(&group)?;
            }
            ref terms if terms.len() <= MOST_GROUPS => {
                bits.put(SUM, LAYOUT_BITS)?;
                for term in terms.iter().filter(|term| term.count > 0) {
                    bits.put_term(term)?;
                }
            }
            _ => return None,
        }
        let fits = (-packing::LARGEST_FIXED..=packing::LARGEST_FIXED).contains(&fixed);
        fits.then(|| Self(bits.number * packing::FIXED_SPAN + fixed))
    }

    pub(crate) fn read(text: &str) -> Result<Self, Mistake> {
        let too_much = || Mistake::new(format!("`{text}` is too much to keep"), LIMITS_OF_A_VALUE);
        let spelt = text.replace(['−', '–'], "-");
        let spelt = spelt.trim();

        // Each sign starts a term, and the first term may have none.
        let mut starts: Vec<usize> = spelt.match_indices(['+', '-']).map(|(at, _)| at).collect();
        if starts.first() != Some(&0) {
            starts.insert(0, 0);
        }
        let ends = starts.iter().skip(1).copied().chain([spelt.len()]);

        let mut groups = vec![];
        let mut fixed: i64 = 0;
        for (start, end) in starts.iter().zip(ends) {
            let term = &spelt[*start..end];
            let (sign, term) = match term.strip_prefix('-') {
                Some(term) => (Sign::Minus, term.trim()),
                None => (Sign::Plus, term.trim_start_matches('+').trim()),
            };
            match term.parse::<i64>() {
                Ok(number) => fixed = fixed.checked_add(sign.apply(number)).ok_or_else(too_much)?,
                Err(_) => groups.push(Group {
                    sign,
                    ..read_group(term)?
                }),
            }
        }
        Self::of(&groups, fixed).ok_or_else(too_much)
    }
}

/// `1d6+1d6` is `2d6`.
fn merged<'a>(groups: &[Group<'a>]) -> Option<Vec<Group<'a>>> {
    let mut merged: Vec<Group<'a>> = vec![];
    for group in groups {
        let is_alike = |other: &&mut Group<'a>| {
            let count = group.count;
            group.keep.is_none() && *group == Group { count, ..**other }
        };
        match merged.iter_mut().find(is_alike) {
            Some(alike) => alike.count = alike.count.checked_add(group.count)?,
            None => merged.push(*group),
        }
    }
    Some(merged)
}

/// Small numbers side by side in one, from its low end. Each `put` has a `take` that mirrors it,
/// and gives `None` if its number does not fit.
struct Bits {
    number: i64,
    used: u32,
}

impl Bits {
    fn of(number: i64) -> Self {
        Self { number, used: 0 }
    }

    fn put(&mut self, value: i64, width: u32) -> Option<()> {
        (0..1 << width).contains(&value).then(|| {
            self.number |= value << self.used;
            self.used += width;
        })
    }

    fn take(&mut self, width: u32) -> i64 {
        let value = (self.number >> self.used) & ((1 << width) - 1);
        self.used += width;
        value
    }

    /// No die has 0 sides, so that stands for Fudge dice.
    fn put_dice(&mut self, group: &Group<'_>, most: i64, width: u32) -> Option<()> {
        let sides = match group.faces {
            Faces::Numbered(sides) => sides,
            Faces::Fudge => 0,
            Faces::Listed(_) => return None,
        };
        if group.count > most || sides > most {
            return None;
        }
        self.put(group.count, width)?;
        self.put(sides, width)
    }

    fn take_dice(&mut self, width: u32) -> Group<'static> {
        let count = self.take(width);
        let faces = match self.take(width) {
            0 => Faces::Fudge,
            sides => Faces::Numbered(sides),
        };
        Group::plain(count, faces)
    }

    fn put_term(&mut self, group: &Group<'_>) -> Option<()> {
        if !group.is_plain() {
            return None;
        }
        self.put_dice(group, MOST_IN_A_SUM, SMALL_BITS)?;
        self.put((group.sign == Sign::Minus).into(), FLAG_BITS)
    }

    fn take_term(&mut self) -> Group<'static> {
        let mut group = self.take_dice(SMALL_BITS);
        if self.take(FLAG_BITS) == 1 {
            group.sign = Sign::Minus;
        }
        group
    }

    fn put_lone_group(&mut self, group: &Group<'_>) -> Option<()> {
        self.put_dice(group, packing::MOST, LARGE_BITS)?;
        self.put(group.explodes().into(), FLAG_BITS)?;
        self.put_reroll(group.reroll)?;
        self.put_ending(group)
    }

    fn take_lone_group(&mut self) -> Group<'static> {
        let mut group = self.take_dice(LARGE_BITS);
        if self.take(FLAG_BITS) == 1 {
            group.explosion = Explosion::AddsToTheDie;
        }
        group.reroll = self.take_reroll();
        self.take_ending(&mut group);
        group
    }

    /// Its kind is 0 for none, 1 to 3 for `ro` with each comparison, and 4 to 6 for `rr`.
    fn put_reroll(&mut self, reroll: Option<Reroll>) -> Option<()> {
        let (kind, face) = match reroll {
            None => (0, 0),
            Some(Reroll::Once(test)) => (1 + test.comparison as i64, test.face),
            Some(Reroll::Repeatedly(test)) => (4 + test.comparison as i64, test.face),
        };
        self.put(kind, KIND_BITS)?;
        self.put(face, SMALL_BITS)
    }

    fn take_reroll(&mut self) -> Option<Reroll> {
        let kind = self.take(KIND_BITS) as usize;
        let face = self.take(SMALL_BITS);
        let test = |position: usize| FaceTest {
            comparison: Comparison::EACH[position],
            face,
        };
        match kind {
            1..=3 => Some(Reroll::Once(test(kind - 1))),
            4..=6 => Some(Reroll::Repeatedly(test(kind - 4))),
            _ => None,
        }
    }

    /// Its kind is 0 for none, 1 to 4 for each selection, and 5 to 7 for `cs` with each comparison.
    fn put_ending(&mut self, group: &Group<'_>) -> Option<()> {
        let (kind, number) = match (group.keep, group.successes) {
            (None, None) => (0, 0),
            (Some(keep), None) => (1 + keep.selection as i64, keep.count),
            (None, Some(test)) => (5 + test.comparison as i64, test.face),
            (Some(_), Some(_)) => return None,
        };
        self.put(kind, KIND_BITS)?;
        self.put(number, LARGE_BITS)
    }

    fn take_ending(&mut self, group: &mut Group<'_>) {
        let kind = self.take(KIND_BITS) as usize;
        let number = self.take(LARGE_BITS);
        match kind {
            0 => {}
            1..=4 => {
                group.keep = Some(Keep {
                    selection: Selection::EACH[kind - 1],
                    count: number,
                });
            }
            _ => {
                group.successes = Some(FaceTest {
                    comparison: Comparison::EACH[kind - 5],
                    face: number,
                });
            }
        }
    }
}

impl FromStr for Dice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::read(text).map_err(|mistake| Error::plain(mistake.message, Some(mistake.help)))
    }
}

/// As a scenario would spell it, with no spaces.
impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut has_dice = false;
        for group in self.groups() {
            match group.sign {
                Sign::Minus => f.write_str("-")?,
                Sign::Plus if has_dice => f.write_str("+")?,
                Sign::Plus => {}
            }
            write!(f, "{group}")?;
            has_dice = true;
        }
        match self.fixed() {
            fixed if !has_dice => write!(f, "{fixed}"),
            0 => Ok(()),
            fixed => write!(f, "{fixed:+}"),
        }
    }
}

impl fmt::Debug for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
