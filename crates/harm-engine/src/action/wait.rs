//! Passes time for everyone, as a scenario's `wait` does.
//!
//! This is a discrete-event simulation. Each character is taken straight from one of their
//! deadlines to the next, so a century costs no more than the windows that open in it. A priority
//! queue gives the soonest deadline of all, so windows open, and dice fall, in the order of time.
//!
//! That needs each character's windows to leave every other sheet alone. Where they do not, the
//! ruleset has a routine that takes everyone through each deadline in step.

use std::{cmp::Reverse, collections::BinaryHeap};

use harm_dsl::ir::{REAL_TIME, Whose};

use super::runner_pool::RunnerPool;
use crate::{
    character::{CharacterId, Holder},
    driver::{Driver, Job, Unfinished},
    options::Tracing,
    runner::Task,
    state::State,
    time::Time,
};

/// The time until the next deadline, when no timer is running.
const NEVER: i64 = i64::MAX;

/// A moment at which one character's windows are looked at. They sort by time, and then by who.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Deadline {
    /// From the start of the wait.
    at: i64,
    who: CharacterId,
    /// The time that has passed for this character since their last.
    elapsed: i64,
}

pub(super) fn wait(
    time: Time,
    driver: &mut Driver,
    state: &mut State,
    runners: &mut RunnerPool,
) -> Result<(), Unfinished> {
    let program = driver.program;
    if let Some(&routine) = program.waits_in_step.get(time.clock) {
        let task = Task::Routine {
            routine,
            arguments: 1,
            whose: Whose::Table,
        };
        let runner = runners.get(program, task, driver.tracing());
        driver.run(
            runner,
            &Job::for_task(program, Holder::Table, &[time.length], &|_| None),
            state,
        )?;
        return Ok(());
    }
    driver.trace_wait(time);
    if time.clock == REAL_TIME && time.length > 0 {
        warn_of_standing_timers(driver, state, runners)?;
    }

    let runner = runners.get(program, Task::Elapse(time.clock), driver.tracing());
    let mut deadlines = BinaryHeap::with_capacity(state.characters.len());
    for who in state.character_ids() {
        deadlines.push(Reverse(Deadline {
            at: 0,
            who,
            elapsed: 0,
        }));
    }

    while let Some(Reverse(Deadline { at, who, elapsed })) = deadlines.pop() {
        driver.trace_time_passed(Time { length: at, ..time });
        let inputs = [elapsed];
        let job = Job::for_task(program, Holder::Character(who), &inputs, &|_| None);
        let until_next = driver.run(runner, &job, state)?;

        if at < time.length && until_next != NEVER {
            let next = at.saturating_add(until_next).min(time.length);
            deadlines.push(Reverse(Deadline {
                at: next,
                who,
                elapsed: next - at,
            }));
        }
    }
    Ok(())
}

fn warn_of_standing_timers(
    driver: &mut Driver,
    state: &mut State,
    runners: &mut RunnerPool,
) -> Result<(), Unfinished> {
    let program = driver.program;
    let (Some(routine), Tracing::On) = (program.character.warn_of_standing, driver.tracing())
    else {
        return Ok(());
    };
    let task = Task::Routine {
        routine,
        arguments: 0,
        whose: Whose::Character,
    };
    let runner = runners.get(program, task, Tracing::On);
    for who in state.character_ids() {
        driver.try_out(
            runner,
            &Job::for_task(program, Holder::Character(who), &[], &|_| None),
            state,
        )?;
    }
    Ok(())
}
