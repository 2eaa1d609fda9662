//! Lengths of time, on the real clock or in one of the ruleset's units of story time.

use harm_dsl::{
    Value,
    ir::{ClockId, Program, REAL_TIME},
};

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
