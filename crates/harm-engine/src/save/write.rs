//! From a game to its save. Every position becomes a name, and every raw number a value.

use std::collections::BTreeMap;

use harm_dsl::{
    Value,
    ir::{ABSENT, ListField, ListId, Program, ReportedValue, Type, Variable},
};

use super::{
    format::{FORMAT, Saved, SavedAction, SavedCharacter, SavedEntry, SavedLet, SavedWaiting},
    let_types::write_type,
    name_map::NameMap,
    timers::{NamedTimer, entry_timers, sheet_timers, write_time},
};
use crate::{
    action::{Action, Waiting},
    call::Call,
    character::Character,
    globals::Globals,
    lists::present_rows,
    options::PlayOptions,
    spellings::Spell,
    state::State,
};

pub(super) fn write(
    program: &Program,
    state: &State,
    options: PlayOptions,
    waiting: Option<&Waiting>,
) -> Saved {
    let characters = state
        .named_characters()
        .map(|(name, character)| write_character(program, name, character));
    Saved {
        format: FORMAT,
        ruleset: program.name.clone(),
        notes: BTreeMap::new(),
        dice: state.dice.to_hex(),
        options,
        characters: characters.collect(),
        rounds: state.globals.rounds(),
        last: write_results(program, &state.globals),
        lets: write_lets(program, state),
        waiting: waiting.map(|waiting| write_waiting(program, state, waiting)),
    }
}

fn write_character(program: &Program, name: &str, character: &Character) -> SavedCharacter {
    let spell = |key| character.spellings.get(key);

    let mut fields = NameMap::default();
    for ((field, member), raw) in program.field_members().zip(&character.cells) {
        let value = write_value(program, field.ty, *raw, &spell);
        fields.push(program.slot_name(field, member), value);
    }

    let mut lists = NameMap::default();
    for (list, cells) in program.lists.keys().zip(character.lists(program)) {
        let entries = write_entries(program, list, cells, &spell);
        lists.push(program.lists[list].name.clone(), entries);
    }

    SavedCharacter {
        name: name.into(),
        fields,
        lists,
        timers: write_timers(program, &sheet_timers(program), &character.cells),
    }
}

fn write_entries(program: &Program, id: ListId, cells: &[i64], spell: Spell) -> Vec<SavedEntry> {
    let list = &program.lists[id];
    let timers = entry_timers(program, id);

    let mut entries = vec![];
    for row in present_rows(list, cells) {
        let mut fields = NameMap::default();
        for ListField {
            param: field,
            column,
        } in &list.fields
        {
            let value = write_value(program, field.ty, row[*column], spell);
            fields.push(field.name.clone(), value);
        }
        let timers = write_timers(program, &timers, row);
        entries.push(SavedEntry { fields, timers });
    }
    entries
}

fn write_timers(program: &Program, timers: &[NamedTimer], cells: &[i64]) -> NameMap<String> {
    let mut running = NameMap::default();
    for timer in timers {
        if let Some(left) = timer.write(program, cells[timer.cell]) {
            running.push(timer.name.clone(), left);
        }
    }
    running
}

fn write_results(program: &Program, globals: &Globals) -> NameMap<Value> {
    let spell = |key| globals.spelling(key);
    let mut reported = NameMap::default();
    for (ReportedValue { name, ty, .. }, raw) in
        program.results.iter().zip(globals.results(program))
    {
        if *raw != ABSENT {
            reported.push(name.clone(), write_value(program, *ty, *raw, &spell));
        }
    }
    reported
}

fn write_lets(program: &Program, state: &State) -> NameMap<SavedLet> {
    let spell = |key| state.globals.spelling(key);
    let mut lets = NameMap::default();
    for (Variable { name, ty }, raw) in state.cast.lets.iter().zip(state.globals.lets(program)) {
        let saved = SavedLet {
            ty: write_type(program, *ty),
            value: write_value(program, *ty, *raw, &spell),
        };
        lets.push(name.clone(), saved);
    }
    lets
}

fn write_waiting(program: &Program, state: &State, waiting: &Waiting) -> SavedWaiting {
    let action = match &waiting.action {
        Action::Event { who, call } => SavedAction::Event {
            who: state.name_of(*who).into(),
            name: call.declaration().name.clone(),
            arguments: write_arguments(program, call),
        },
        Action::Wait(time) => SavedAction::Wait(write_time(program, *time)),
        Action::Lines(lines) => SavedAction::Lines(lines.clone()),
    };
    SavedWaiting {
        question: waiting.question.name.clone(),
        action,
        answers: waiting.answers.clone(),
    }
}

fn write_arguments(program: &Program, call: &Call) -> NameMap<Value> {
    let spell = |key| call.spelling(key);
    let mut given = NameMap::default();
    for (param, raw) in call.declaration().params.iter().zip(&call.arguments) {
        if *raw != ABSENT {
            let value = write_value(program, param.ty, *raw, &spell);
            given.push(param.name.clone(), value);
        }
    }
    given
}

/// A duration or dice are kept as their text, so that a save equals itself once written and read.
fn write_value(program: &Program, ty: Type, raw: i64, spell: Spell) -> Value {
    let value = program.decode(ty, raw, spell);
    match ty {
        Type::Duration | Type::Time | Type::Dice => Value::Text(value.to_string()),
        _ => value,
    }
}
