//! Dice that are rolled, before they are read in any particular way; and dice that are held.

use std::sync::Arc;

use super::{Expr, PoolId, QuestionId};
use crate::{
    dice::{Comparison, Explosion, FaceTest, Faces, Group, Keep, Reroll, Selection, Sign},
    source::Span,
};

#[derive(Debug)]
pub(crate) struct Roll {
    pub dice: Rolled,
    /// `None` for a scenario's own dice.
    pub question: Option<QuestionId>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Rolled {
    Written(WrittenDice),
    /// So many copies of the dice of a `Dice` value, and its fixed part once.
    Held {
        value: Expr,
        copies: Expr,
    },
}

#[derive(Debug)]
pub(crate) struct WrittenDice {
    pub count: Expr,
    pub sides: Expr,
    pub style: Style,
    /// The number that goes with the style's selection, or 0.
    pub keep: i64,
    /// The face that goes with the style's test of success, or 0.
    pub threshold: i64,
}

/// All of a group of dice but the numbers that may be worked out in play.
#[derive(Clone, Debug)]
pub struct Style {
    pub die: Die,
    pub reroll: Option<Reroll>,
    pub explosion: Explosion,
    pub selection: Option<Selection>,
    pub successes: Option<Comparison>,
}

#[derive(Clone, Debug)]
pub enum Die {
    Numbered,
    Fudge,
    Listed(Arc<[i64]>),
}

/// The numbers of a roll that may be worked out in play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RollNumbers<T> {
    /// How many dice; or for held dice, how many copies of them.
    pub count: T,
    /// The sides of each die; or for held dice, their value.
    pub sides: T,
    /// The face that a test of success compares with.
    pub threshold: T,
    /// How many dice a selection keeps or drops.
    pub keep: T,
}

/// A `Dice` value that is put together in play. Play stops if it is too much to hold.
#[derive(Debug)]
pub(crate) enum Holding {
    Plain {
        count: Expr,
        sides: Expr,
    },
    /// Other dice, with more added to their fixed part.
    Plus {
        dice: Expr,
        fixed: Expr,
    },
}

/// Dice whose faces are read one by one.
#[derive(Debug)]
pub(crate) enum Pool {
    Rolled(Box<Roll>),
    /// The dice that a `let` has kept.
    Kept {
        pool: PoolId,
        /// Where the `let` is named.
        name: Span,
    },
}

impl WrittenDice {
    pub fn plain(count: Expr, sides: Expr, die: Die) -> Self {
        let style = Style {
            die,
            reroll: None,
            explosion: Explosion::Never,
            selection: None,
            successes: None,
        };
        Self {
            count,
            sides,
            style,
            keep: 0,
            threshold: 0,
        }
    }
}

impl Style {
    /// Whether the dice are numbered, and are just added up.
    pub fn is_plain(&self) -> bool {
        matches!(self.die, Die::Numbered) && self.group(RollNumbers::default()).is_plain()
    }

    #[inline]
    pub fn group(&self, numbers: RollNumbers<i64>) -> Group<'_> {
        let faces = match &self.die {
            Die::Numbered => Faces::Numbered(numbers.sides),
            Die::Fudge => Faces::Fudge,
            Die::Listed(faces) => Faces::Listed(faces),
        };
        Group {
            count: numbers.count,
            faces,
            reroll: self.reroll,
            explosion: self.explosion,
            keep: self.selection.map(|selection| Keep {
                selection,
                count: numbers.keep,
            }),
            successes: self.successes.map(|comparison| FaceTest {
                comparison,
                face: numbers.threshold,
            }),
            sign: Sign::Plus,
        }
    }
}

impl<T> RollNumbers<T> {
    /// Each number in turn, in the order in which they are worked out.
    #[inline]
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> RollNumbers<U> {
        RollNumbers {
            count: change(self.count),
            sides: change(self.sides),
            threshold: change(self.threshold),
            keep: change(self.keep),
        }
    }

    pub fn as_ref(&self) -> RollNumbers<&T> {
        RollNumbers::from_array([&self.count, &self.sides, &self.threshold, &self.keep])
    }

    pub fn into_array(self) -> [T; 4] {
        [self.count, self.sides, self.threshold, self.keep]
    }

    pub fn from_array([count, sides, threshold, keep]: [T; 4]) -> Self {
        Self {
            count,
            sides,
            threshold,
            keep,
        }
    }
}
