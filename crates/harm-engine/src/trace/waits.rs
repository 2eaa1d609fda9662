//! The steps that tell of time passing.

use harm_dsl::ir::{ClockId, Part, Program};

use super::{
    step::{Fact, Step},
    words::spaced,
};
use crate::time::Time;

/// A wait begins. The text is its line in a scenario.
pub(super) fn wait_begins(program: &Program, length: Time) -> Step {
    let unit = length.unit(program);
    let written = match unit {
        Some(unit) => counted(length.length, unit),
        None => length.value().to_string(),
    };
    let fact = Fact::Wait {
        length: length.value(),
        unit: unit.map(String::from),
    };
    Step::new(fact, format!("wait {written}"))
}

/// The wait has come this far.
pub(super) fn time_passed(program: &Program, elapsed: Time) -> Step {
    let unit = elapsed.unit(program);
    let spoken = match unit {
        Some(unit) => counted(elapsed.length, unit),
        None => elapsed.value().spoken(),
    };
    let fact = Fact::Time {
        elapsed: elapsed.value(),
        unit: unit.map(String::from),
    };
    Step::new(fact, format!("After {}:", spaced(&spoken)))
}

/// The text is its line in a scenario.
pub(super) fn unit_begins(program: &Program, clock: ClockId) -> Option<Step> {
    let unit = program.unit_of(clock)?;
    let fact = Fact::Begin { unit: unit.into() };
    Some(Step::new(fact, format!("begin {unit}")))
}

/// `None` if the wait leaves none of the window's timers standing.
pub(super) fn left_standing(window: &Part, timers: i64) -> Option<Step> {
    let name = &window.name;
    let which = match timers {
        0 => return None,
        1 => format!("the timer of `{name}` stands"),
        _ => format!("{timers} timers of `{name}` stand"),
    };
    let text = format!("Warning: {which} still, since story time does not pass on the clock");
    let window = name.clone();
    Some(Step::new(Fact::Standing { window, timers }, text))
}

fn counted(count: i64, unit: &str) -> String {
    match count {
        1 => format!("1 {unit}"),
        _ => format!("{count} {unit}s"),
    }
}
