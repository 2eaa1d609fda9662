//! Timers in a save: what each is called, and how its time is written.

use harm_dsl::ir::{IDLE, Length, ListId, Program, SPENT, Timer, Whose, WindowId};

use crate::time::Time;

/// What a timer says once its `once` window has opened.
const SPENT_TEXT: &str = "spent";

/// One of the timers of a sheet, or of each entry in a list.
pub(super) struct NamedTimer {
    pub name: String,
    window: WindowId,
    /// Its place among the sheet's slots, or in an entry's row.
    pub cell: usize,
}

/// The timers of a character's sheet itself, or of the table's.
pub(super) fn sheet_timers(program: &Program, whose: Whose) -> Vec<NamedTimer> {
    let mut timers = vec![];
    for (id, window) in program.windows.iter_enumerated() {
        let Timer::Slots { first, set } = window.timer else {
            continue;
        };
        if window.whose != whose {
            continue;
        }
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
            timers.push(NamedTimer {
                name,
                window: id,
                cell,
            });
        }
    }
    timers
}

/// The timers that each entry of a list has.
pub(super) fn entry_timers(program: &Program, wanted: ListId) -> Vec<NamedTimer> {
    let mut timers = vec![];
    for (id, window) in program.windows.iter_enumerated() {
        if let Timer::Column { list, column } = window.timer
            && list == wanted
        {
            timers.push(NamedTimer {
                name: window.name.clone(),
                window: id,
                cell: column,
            });
        }
    }
    timers
}

impl NamedTimer {
    /// What a save says of it, given the value of its cell. Nothing, if it is not running.
    pub fn write(&self, program: &Program, raw: i64) -> Option<String> {
        match program.windows[self.window].time_left(raw) {
            Some(left) => Some(write_length(program, left)),
            None if raw == IDLE => None,
            None => Some(SPENT_TEXT.into()),
        }
    }

    /// The value of its cell, if `text` is a time that its window can count.
    pub fn read(&self, program: &Program, text: &str) -> Option<i64> {
        if text == SPENT_TEXT {
            return Some(SPENT);
        }
        program.windows[self.window].cell_for(read_length(program, text)?)
    }
}

pub(super) fn write_time(program: &Program, time: Time) -> String {
    write_length(program, Length::on(time.clock, time.length))
}

pub(super) fn read_time(program: &Program, text: &str) -> Option<Time> {
    let length = read_length(program, text)?;
    (length != Length::FOREVER).then(|| length.into())
}

/// As `"2h"`, `"3 scene"` or `"1 whole scene"`.
fn write_length(program: &Program, length: Length) -> String {
    let count = length.count;
    match program.unit_of(length.clock) {
        Some(unit) if length.is_whole => format!("{count} whole {unit}"),
        Some(unit) => format!("{count} {unit}"),
        None => length.value(&program.story_time).to_string(),
    }
}

/// `None` unless it is a length of 0 or more, on a clock that the rules have.
fn read_length(program: &Program, text: &str) -> Option<Length> {
    let length = Length::read(&text.into(), &program.story_time)?;
    (length.count >= 0).then_some(length)
}
