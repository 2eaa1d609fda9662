//! The built-in functions. Each is one entry in [`BUILT_INS`].
//!
//! Most new ones will be a [`Function`], whose entry says all that there is to say: what it takes,
//! how it is worked out, and how the rulebook puts it. The other kinds read their arguments in a
//! way of their own, as `count(wound in wounds)` does, so each stage has a case for each of those.

mod function;
mod table;

use std::ops::RangeInclusive;

pub(crate) use function::{Arithmetic, Call, Function, Gives, Takes, Wording};
pub use table::BUILT_INS;

use crate::{
    declare::Rounding,
    error::Draft,
    model::{Extreme, Position},
    source::Span,
};

#[derive(Debug)]
pub struct BuiltIn {
    pub name: &'static str,
    /// An example of how it is written.
    pub usage: &'static str,
    pub about: &'static str,
    /// How many arguments it takes.
    pub(crate) arity: RangeInclusive<usize>,
    pub(crate) kind: Kind,
}

#[derive(Debug)]
pub(crate) enum Kind {
    Function(Function),
    Round(Rounding),
    Pick,
    Dice(DiceKind),
    Successes,
    Aggregate(Aggregation),
    TimeLeft,
    Running,
    Given,
    Has,
    Maximum,
    ValueOf,
    AfterArmour,
    Observed(Observed),
}

/// What an `expect` can ask about the line above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Observed {
    Rolled,
    Asked,
    Offered,
}

impl Observed {
    pub fn misplaced(self, span: Span) -> Draft {
        let name = match self {
            Self::Rolled => "rolled",
            Self::Asked => "asked",
            Self::Offered => "offered",
        };
        Draft::new(span, format!("`{name}` tests what the line above it did")).help(
            "use it in a scenario's `expect`, straight after an event or a wait. At the table, put \
             the two on one line with `;` between",
        )
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum DiceKind {
    /// A count, and the sides or the faces.
    Counted,
    Exploding,
    TensAndUnits,
    /// So many of some dice, as one roll.
    Copies,
}

/// A built-in that goes through several things.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aggregation {
    Count,
    Sum,
    Any,
    All,
    /// With a second argument, it is the sum of that many.
    Extreme(Extreme),
    ItemWith(Extreme),
    At(Position),
}

/// The built-in with this folded name.
pub(crate) fn named(key: &str) -> Option<&'static BuiltIn> {
    BUILT_INS.iter().find(|built_in| built_in.name == key)
}

/// The built-in with this folded name, if it can take this many arguments.
pub(crate) fn taking(key: &str, count: usize) -> Option<&'static BuiltIn> {
    named(key).filter(|built_in| built_in.arity.contains(&count))
}
