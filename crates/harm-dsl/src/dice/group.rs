//! Some dice of one kind, and what is done with them.

use std::{fmt, ops::RangeInclusive};

const FUDGE_FACES: [i64; 3] = [-1, 0, 1];

/// What `4d6rr1kh3` says. Each die is rolled again, then explodes, and is then kept or counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group<'a> {
    pub count: i64,
    pub faces: Faces<'a>,
    pub reroll: Option<Reroll>,
    pub explosion: Explosion,
    pub keep: Option<Keep>,
    /// If set, the result is how many dice pass this test, and not their sum.
    pub successes: Option<FaceTest>,
    pub sign: Sign,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Faces<'a> {
    /// From 1 up to this.
    Numbered(i64),
    Fudge,
    Listed(&'a [i64]),
}

/// Which first rolls do not stand. The extra rolls of a die that explodes always stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reroll {
    Once(FaceTest),
    Repeatedly(FaceTest),
}

/// What becomes of the extra roll that a top face earns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Explosion {
    Never,
    /// `3d6!`
    AddsToTheDie,
    /// `exploding(3d6)`
    AddsADie,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keep {
    pub selection: Selection,
    pub count: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    KeepHighest,
    KeepLowest,
    DropHighest,
    DropLowest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FaceTest {
    pub comparison: Comparison,
    pub face: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    AtMost,
    Equal,
    AtLeast,
}

/// Whether the dice are added or taken away, as the `1d4` of `1d20-1d4` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Plus,
    Minus,
}

impl<'a> Group<'a> {
    /// Dice that are just added up.
    pub fn plain(count: i64, faces: Faces<'a>) -> Self {
        Self {
            count,
            faces,
            reroll: None,
            explosion: Explosion::Never,
            keep: None,
            successes: None,
            sign: Sign::Plus,
        }
    }

    /// Whether each face that falls is one die, and is added up as it is.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.reroll.is_none()
            && self.explosion == Explosion::Never
            && self.keep.is_none()
            && self.successes.is_none()
    }

    pub fn explodes(&self) -> bool {
        self.explosion != Explosion::Never
    }

    #[inline]
    pub fn explodes_on(&self, face: i64) -> bool {
        self.explodes() && face == self.faces.sides()
    }

    /// How many of the dice count towards the result.
    pub fn kept(&self) -> i64 {
        let Some(Keep { selection, count }) = self.keep else {
            return self.count;
        };
        let named = count.clamp(0, self.count.max(0));
        match selection {
            Selection::KeepHighest | Selection::KeepLowest => named,
            Selection::DropHighest | Selection::DropLowest => self.count - named,
        }
    }

    /// The places of the dice that are kept, when `rolled` of them stand from lowest to highest.
    pub fn kept_places(&self, rolled: usize) -> std::ops::Range<usize> {
        let kept = rolled.min(self.kept() as usize);
        match self.keep {
            None => 0..rolled,
            Some(keep) if keep.selection.keeps_the_highest() => rolled - kept..rolled,
            Some(_) => 0..kept,
        }
    }

    /// What a die of this value adds to the result, if it is kept.
    #[inline]
    pub fn worth(&self, value: i64) -> i64 {
        match self.successes {
            Some(test) => test.passes(value).into(),
            None => self.sign.apply(value),
        }
    }

    /// The least and the greatest face on which a die's first roll can settle.
    pub fn settled_faces(&self) -> RangeInclusive<i64> {
        let (low, high) = self.faces.range().into_inner();
        let Some(Reroll::Repeatedly(FaceTest { comparison, face })) = self.reroll else {
            return low..=high;
        };
        match comparison {
            Comparison::AtMost => low.max(face.saturating_add(1))..=high,
            Comparison::AtLeast => low..=high.min(face.saturating_sub(1)),
            Comparison::Equal => low + i64::from(face == low)..=high - i64::from(face == high),
        }
    }

    /// Whether a die's first roll can settle on this face.
    pub fn can_settle_on(&self, face: i64) -> bool {
        let is_ruled_out =
            matches!(self.reroll, Some(Reroll::Repeatedly(test)) if test.passes(face));
        self.faces.has(face) && !is_ruled_out
    }

    /// Whether a die can come to more than its top face.
    pub fn has_no_top(&self) -> bool {
        self.explodes() && self.can_settle_on(self.faces.sides())
    }
}

impl Faces<'_> {
    #[inline]
    pub fn sides(&self) -> i64 {
        match self {
            Self::Numbered(sides) => *sides,
            Self::Fudge => FUDGE_FACES.len() as i64,
            Self::Listed(faces) => faces.len() as i64,
        }
    }

    /// The face on a side, counting from 0.
    #[inline]
    pub fn on_side(&self, side: u64) -> i64 {
        match self {
            Self::Numbered(_) => side as i64 + 1,
            Self::Fudge => FUDGE_FACES[side as usize],
            Self::Listed(faces) => faces[side as usize],
        }
    }

    /// From the lowest face to the highest.
    pub fn range(&self) -> RangeInclusive<i64> {
        match self {
            Self::Numbered(sides) => 1..=*sides,
            Self::Fudge => -1..=1,
            Self::Listed(faces) => {
                let lowest = faces.iter().copied().fold(i64::MAX, i64::min);
                lowest..=faces.iter().copied().fold(i64::MIN, i64::max)
            }
        }
    }

    pub fn has(&self, face: i64) -> bool {
        match self {
            Self::Listed(faces) => faces.contains(&face),
            Self::Numbered(_) | Self::Fudge => self.range().contains(&face),
        }
    }
}

impl Reroll {
    pub fn test(self) -> FaceTest {
        let (Self::Once(test) | Self::Repeatedly(test)) = self;
        test
    }

    /// Whether a die that shows `face` is rolled again, if it has been so many times already.
    #[inline]
    pub fn applies(self, face: i64, times_so_far: usize) -> bool {
        match self {
            Self::Once(test) => times_so_far == 0 && test.passes(face),
            Self::Repeatedly(test) => test.passes(face),
        }
    }
}

impl Selection {
    pub const EACH: [Self; 4] = [
        Self::KeepHighest,
        Self::KeepLowest,
        Self::DropHighest,
        Self::DropLowest,
    ];

    pub fn keeps_the_highest(self) -> bool {
        matches!(self, Self::KeepHighest | Self::DropLowest)
    }

    pub(super) fn letters(self) -> &'static str {
        match self {
            Self::KeepHighest => "kh",
            Self::KeepLowest => "kl",
            Self::DropHighest => "dh",
            Self::DropLowest => "dl",
        }
    }
}

impl FaceTest {
    #[inline]
    pub fn passes(self, value: i64) -> bool {
        match self.comparison {
            Comparison::AtMost => value <= self.face,
            Comparison::Equal => value == self.face,
            Comparison::AtLeast => value >= self.face,
        }
    }
}

impl Comparison {
    pub const EACH: [Self; 3] = [Self::AtMost, Self::Equal, Self::AtLeast];

    pub fn sign(self) -> &'static str {
        match self {
            Self::AtMost => "<=",
            Self::Equal => "=",
            Self::AtLeast => ">=",
        }
    }
}

impl Sign {
    pub(crate) fn times(self, other: Self) -> Self {
        if self == other {
            Self::Plus
        } else {
            Self::Minus
        }
    }

    #[inline]
    pub fn apply(self, number: i64) -> i64 {
        match self {
            Self::Plus => number,
            Self::Minus => -number,
        }
    }
}

/// As a player would name these dice, without their sign.
impl fmt::Display for Group<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.explosion == Explosion::AddsADie {
            f.write_str("exploding ")?;
        }
        match self.faces {
            Faces::Numbered(sides) => write!(f, "{}d{sides}", self.count)?,
            Faces::Fudge => write!(f, "{}dF", self.count)?,
            Faces::Listed(faces @ [11, .., 66]) if faces.len() == 36 => {
                f.write_str("tens and units")?;
            }
            Faces::Listed(faces) => write!(f, "{} dice of {faces:?}", self.count)?,
        }

        if let Some(reroll) = self.reroll {
            f.write_str(match reroll {
                Reroll::Once(_) => "ro",
                Reroll::Repeatedly(_) => "rr",
            })?;
            let FaceTest { comparison, face } = reroll.test();
            match comparison {
                Comparison::Equal => write!(f, "{face}")?,
                _ => write!(f, "{}{face}", comparison.sign())?,
            }
        }
        if self.explosion == Explosion::AddsToTheDie {
            f.write_str("!")?;
        }
        if let Some(Keep { selection, count }) = self.keep {
            write!(f, "{}{count}", selection.letters())?;
        }
        if let Some(FaceTest { comparison, face }) = self.successes {
            write!(f, "cs{}{face}", comparison.sign())?;
        }
        Ok(())
    }
}
