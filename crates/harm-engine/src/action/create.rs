//! Adds a character from a host's values, as a scenario's `character` line does.

use std::sync::Arc;

use harm_dsl::{
    Error, Value,
    ir::{ABSENT, Addition, Program, Type, fold, key, suggest},
};

use super::runner_pool::RunnerPool;
use crate::{
    character::{Character, CharacterId},
    driver::{Driver, Job},
    host_input::encode,
    options::{PlayOptions, Tracing},
    runner::Task,
    state::State,
};

/// On an error, nothing has changed.
pub(crate) fn create_character(
    name: &str,
    values: &[(&str, Value)],
    program: &Program,
    options: PlayOptions,
    state: &mut State,
    runners: &mut RunnerPool,
) -> Result<CharacterId, Error> {
    if state.scope.character(name).is_some() {
        return Err(Error::plain(
            format!("there is a character called `{name}` already"),
            Some("give this one another name".into()),
        ));
    }
    let inputs = starting_values(program, values)?;

    // There is no outcome to carry a trace or a question. So the dice are rolled here, and a choice
    // that the host wants to be asked is an error.
    let options = PlayOptions {
        asks_choices: options.asks_choices,
        ..PlayOptions::SILENT
    };
    let mut driver = Driver::new(program, options, &[]);
    let runner = runners.get(program, Task::Create, Tracing::Off);

    let dice = state.dice.clone();
    let who = state.add_character(Character::blank(program));
    let spell = |key| spelling(values, key);
    let job = Job::for_character(program, who, &inputs, &spell);
    if let Err(unfinished) = driver.run(runner, &job, state) {
        state.characters.pop();
        state.dice = dice;
        return Err(unfinished.into_error());
    }
    state.scope.add(&Addition::Character(name.into()));
    Ok(who)
}

/// The raw value that is given for each field slot, or [`ABSENT`].
fn starting_values(program: &Program, values: &[(&str, Value)]) -> Result<Vec<i64>, Error> {
    let mut slots = vec![ABSENT; program.field_slots];
    for (name, value) in values {
        let (slot, ty) = find_slot(program, name)?;
        let raw = encode(program, name, ty, value)?;
        if slots[slot] != ABSENT {
            return Err(Error::plain(
                format!("`{name}` is given twice"),
                Some("keep one".into()),
            ));
        }
        slots[slot] = raw;
    }
    Ok(slots)
}

/// The slot of this name, and its type.
fn find_slot(program: &Program, name: &str) -> Result<(usize, Type), Error> {
    let wanted = fold(name);
    for (slot, (field, member)) in program.field_members().enumerate() {
        if fold(&program.slot_name(field, member)) == wanted {
            return Ok((slot, field.ty));
        }
    }

    let names = program
        .field_members()
        .map(|(field, member)| program.slot_name(field, member));
    Err(Error::plain(
        format!("no stat or track is called `{name}`"),
        Some(suggest(name, names)),
    ))
}

/// The spelling of the text with this key, if it is among the host's values.
fn spelling(values: &[(&str, Value)], wanted: i64) -> Option<Arc<str>> {
    values.iter().find_map(|(_, value)| match value {
        Value::Text(text) if key(text) == wanted => Some(text.trim().into()),
        _ => None,
    })
}
