//! Lengths of time, on the real clock or in one of the ruleset's units of story time.

use harm_dsl::{
    Value,
    ir::{ClockId, Length, Program, REAL_TIME},
};

/// A length of time on one clock.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Time {
    pub clock: ClockId,
    /// Seconds, or a count of the clock's unit.
    pub length: i64,
}

impl From<Length> for Time {
    fn from(length: Length) -> Self {
        Self {
            clock: length.clock,
            length: length.ends(),
        }
    }
}

impl Time {
    /// The same length as a count of `unit`, if that is tied to the real clock and goes into it.
    pub fn counted_in(self, unit: ClockId, program: &Program) -> Option<Self> {
        let each = Length::on(unit, 1).on_its_own_clock(&program.story_time)?;
        (each.clock == self.clock && self.length % each.count == 0).then(|| Self {
            clock: unit,
            length: self.length / each.count,
        })
    }

    /// Its unit of story time, unless it is real time.
    pub fn unit(self, program: &Program) -> Option<&str> {
        program.unit_of(self.clock)
    }

    /// Its length as a host sees it: a duration, or a count.
    pub fn value(self) -> Value {
        if self.clock == REAL_TIME {
            Value::Duration(self.length)
        } else {
            Value::Number(self.length)
        }
    }
}
