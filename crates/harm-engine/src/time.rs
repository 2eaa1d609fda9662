//! Lengths of time, on the real clock or in one of the ruleset's units of story time.

use harm_dsl::{
    Value,
    ir::{ClockId, Program},
};

/// The clock that counts seconds. Each unit of story time has a clock of its own after this one.
pub(crate) const REAL_TIME: ClockId = 0;

/// A length of time on one clock.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Time {
    pub clock: ClockId,
    /// Seconds, or a count of the clock's unit.
    pub length: i64,
}

impl Time {
    /// Its unit of story time, unless it is real time.
    pub fn unit(self, program: &Program) -> Option<&str> {
        let unit = self.clock.checked_sub(1)?;
        Some(&program.story_time[unit])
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
