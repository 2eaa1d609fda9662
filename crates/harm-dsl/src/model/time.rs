//! Time: its clocks, and a length of it on any of them.

use super::{ClockId, Expr, Sheet, Type, WindowId};
use crate::{Value, operator::BinOp, text::fold};

/// The clock that counts seconds.
pub const REAL_TIME: ClockId = ClockId::at(0);

/// One of the units in `story_time`. Unit `n` has clock `n + 1`.
#[derive(Clone, Debug)]
pub struct StoryUnit {
    pub name: String,
    pub tie: Tie,
}

/// What `time_per` says of a unit of story time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tie {
    /// Nothing. A wait on the clock warns of the unit's timers.
    Unsaid,
    /// It has nothing to do with the clock.
    Untied,
    /// It is just another name for this much clock time, and its own clock is never used.
    Seconds(i64),
}

/// A `Time` value: a length on the real clock, or in any unit of story time.
///
/// It is held as `count * CODES + code`, where the code is twice the clock, and one more for whole
/// units. No time at all is 0, whatever its clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Length {
    pub clock: ClockId,
    /// Seconds, or a count of the clock's unit.
    pub count: i64,
    /// Whether only units that begin from now on are counted.
    pub is_whole: bool,
}

/// What is made of `Time` values, and read from timers.
#[derive(Debug)]
pub(crate) enum TimeExpr {
    /// So many of one clock's unit.
    Of {
        count: Expr,
        clock: ClockId,
        is_whole: bool,
    },
    /// Either side may be a number. Play stops if two times are in different units.
    Math {
        left: Expr,
        op: BinOp,
        right: Expr,
    },
    /// How many of this clock's unit a time is. Play stops if it is in another.
    CountOn(ClockId, Expr),
    /// What a timer holds, as its window counts it. Play stops if it is not running.
    Left(TimerRef),
    IsRunning(TimerRef),
}

/// One of a window's timers.
#[derive(Debug)]
pub(crate) struct TimerRef {
    pub sheet: Sheet,
    pub window: WindowId,
    /// Its member or its entry, if the window has a timer for each.
    pub instance: Option<Expr>,
}

impl Length {
    pub const CODES: i64 = 2048;
    /// So many units of story time have a code. The clock after theirs is [`FOREVER`](Self::FOREVER)'s.
    pub(crate) const MOST_UNITS: usize = Self::CODES as usize / 2 - 2;
    /// It is longer than any other, and on a clock that never moves.
    pub const FOREVER: Self = Self {
        clock: ClockId::at(Self::MOST_UNITS + 1),
        count: 1 << 51,
        is_whole: false,
    };
    pub const FOREVER_WORD: &str = "forever";

    pub(crate) fn raw_forever() -> i64 {
        Self::FOREVER.count * Self::CODES + Self::code(Self::FOREVER.clock, false)
    }

    pub fn on(clock: ClockId, count: i64) -> Self {
        Self {
            clock,
            count,
            is_whole: false,
        }
    }

    pub fn from_raw(raw: i64) -> Self {
        let code = raw.rem_euclid(Self::CODES);
        Self {
            clock: ClockId::from(code as usize / 2),
            count: raw.div_euclid(Self::CODES),
            is_whole: code % 2 == 1,
        }
    }

    /// `None` on overflow.
    pub fn raw(self) -> Option<i64> {
        if self.count == 0 && !self.is_whole {
            return Some(0);
        }
        let counted = BinOp::Mul.apply(self.count, Self::CODES)?;
        BinOp::Add.apply(counted, Self::code(self.clock, self.is_whole))
    }

    pub(crate) fn code(clock: ClockId, is_whole: bool) -> i64 {
        2 * clock.position() as i64 + i64::from(is_whole)
    }

    /// How many of its unit must end before it is up, if none begins first.
    pub fn ends(self) -> i64 {
        self.count + i64::from(self.is_whole)
    }

    /// A duration, or text such as "2 scenes".
    pub fn value(self, units: &[StoryUnit]) -> Value {
        if self == Self::FOREVER {
            return Self::FOREVER_WORD.into();
        }
        let Some(unit) = unit_of(units, self.clock) else {
            return Value::Duration(self.count);
        };
        let whole = if self.is_whole { "whole " } else { "" };
        let plural = if self.count == 1 { "" } else { "s" };
        Value::Text(format!("{} {whole}{}{plural}", self.count, unit.name))
    }

    /// The length that a host's value spells.
    pub fn read(value: &Value, units: &[StoryUnit]) -> Option<Self> {
        let in_story_time = match value {
            Value::Text(text) if fold(text) == Self::FOREVER_WORD => Some(Self::FOREVER),
            Value::Text(text) => Self::read_story_time(text, units),
            _ => None,
        };
        in_story_time.or_else(|| Some(Self::on(REAL_TIME, value.seconds()?)))
    }

    fn read_story_time(text: &str, units: &[StoryUnit]) -> Option<Self> {
        let (count, unit, is_whole) = match text.split_whitespace().collect::<Vec<_>>()[..] {
            [count, unit] => (count, unit, false),
            [count, whole, unit] if fold(whole) == "whole" => (count, unit, true),
            _ => return None,
        };
        let length = Self::on(clock_among(units, unit)?, count.parse().ok()?);
        Self { is_whole, ..length }.on_its_own_clock(units)
    }

    /// The same length on the real clock, if its unit is tied to that. `None` on overflow.
    pub fn on_its_own_clock(self, units: &[StoryUnit]) -> Option<Self> {
        match unit_of(units, self.clock).map(|unit| unit.tie) {
            Some(Tie::Seconds(each)) => Some(Self::on(REAL_TIME, self.ends().checked_mul(each)?)),
            _ => Some(self),
        }
    }
}

/// The unit of story time that a clock counts, unless it is the real one.
pub fn unit_of(units: &[StoryUnit], clock: ClockId) -> Option<&StoryUnit> {
    units.get(clock.position().checked_sub(1)?)
}

/// The clock of one of these units, named in the singular or the plural.
pub(crate) fn clock_among(units: &[StoryUnit], unit: &str) -> Option<ClockId> {
    let unit = fold(unit);
    let is_unit = |own: &StoryUnit| {
        let ending = unit.strip_prefix(&fold(&own.name));
        matches!(ending, Some("" | "s" | "es"))
    };
    let position = units.iter().position(is_unit)?;
    Some(ClockId::from(position + 1))
}

/// The type of a length on one clock, or on any. On one clock, story time is a plain count.
pub fn length_type(clock: Option<ClockId>) -> Type {
    match clock {
        Some(REAL_TIME) => Type::Duration,
        Some(_) => Type::Number,
        None => Type::Time,
    }
}
