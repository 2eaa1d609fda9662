//! Timers in a save: what each is called, and how its time is written.

use harm_dsl::{
    Value,
    ir::{ClockId, DUE, IDLE, ListId, Program, SPENT, Timer},
};

use crate::time::{REAL_TIME, Time};

/// What a timer says once its `once` window has opened.
const SPENT_TEXT: &str = "spent";

/// One of the timers of a sheet, or of each entry in a list.
pub(super) struct NamedTimer {
    pub name: String,
    clock: ClockId,
    /// Its place among the sheet's slots, or in an entry's row.
    pub cell: usize,
}

/// The timers of the sheet itself.
pub(super) fn sheet_timers(program: &Program) -> Vec<NamedTimer> {
    let mut timers = vec![];
    for window in &program.windows {
        let Timer::Slots { first, set } = window.timer else {
            continue;
        };
        let names = match set {
            None => vec![window.name.clone()],
            Some(set) => {
                let members = program.sets[set].names();
                members
                    .map(|member| format!("{}[{member}]", window.name))
                    .collect()
            }
        };
        for (name, cell) in names.into_iter().zip(first..) {
            let clock = window.clock;
            timers.push(NamedTimer { name, clock, cell });
        }
    }
    timers
}

/// The timers that each entry of a list has.
pub(super) fn entry_timers(program: &Program, wanted: ListId) -> Vec<NamedTimer> {
    let mut timers = vec![];
    for window in &program.windows {
        if let Timer::Column { list, column } = window.timer
            && list == wanted
        {
            timers.push(NamedTimer {
                name: window.name.clone(),
                clock: window.clock,
                cell: column,
            });
        }
    }
    timers
}

impl NamedTimer {
    /// What a save says of it, given the value of its cell. Nothing, if it is not running.
    pub fn write(&self, program: &Program, raw: i64) -> Option<String> {
        match raw {
            IDLE => None,
            DUE.. => {
                let left = Time {
                    clock: self.clock,
                    length: raw - DUE,
                };
                Some(write_time(program, left))
            }
            _ => Some(SPENT_TEXT.into()),
        }
    }

    /// The value of its cell, if `text` is a time on its own clock.
    pub fn read(&self, program: &Program, text: &str) -> Option<i64> {
        match read_time(program, text) {
            Some(left) if left.clock == self.clock => left.length.checked_add(DUE),
            _ if text == SPENT_TEXT => Some(SPENT),
            _ => None,
        }
    }
}

/// As `"2h"` or `"3 scene"`.
pub(super) fn write_time(program: &Program, time: Time) -> String {
    match time.unit(program) {
        Some(unit) => format!("{} {unit}", time.length),
        None => time.value().to_string(),
    }
}

/// `None` unless it is a length of 0 or more, on a clock that the rules have.
pub(super) fn read_time(program: &Program, text: &str) -> Option<Time> {
    let time = read_story_time(program, text).or_else(|| read_real_time(text));
    time.filter(|time| time.length >= 0)
}

fn read_story_time(program: &Program, text: &str) -> Option<Time> {
    let (count, unit) = text.split_once(' ')?;
    Some(Time {
        clock: program.clock(unit)?,
        length: count.parse().ok()?,
    })
}

fn read_real_time(text: &str) -> Option<Time> {
    Some(Time {
        clock: REAL_TIME,
        length: Value::from(text).seconds()?,
    })
}
