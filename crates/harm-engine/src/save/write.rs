//! From a game to its save. Every position becomes a name, and every raw number a value.

use std::collections::BTreeMap;

use harm_dsl::{
    Value,
    ir::{ABSENT, CastId, ListField, ListId, Program, ReportedValue, RosterQuery, Type, Variable},
};

use super::{
    format::{
        FORMAT, Saved, SavedAction, SavedCharacter, SavedEntry, SavedLet, SavedSheet, SavedSide,
        SavedWaiting,
    },
    let_types::write_type,
    name_map::NameMap,
    timers::{NamedTimer, entry_timers, sheet_timers, write_time},
};
use crate::{
    action::{Action, Waiting},
    call::Call,
    character::{CharacterId, Holder},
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
    let roster = &state.cast.roster;
    let characters = state
        .character_ids()
        .map(|who| write_character(program, state, who));
    let sides = roster.sides().iter().map(|side| SavedSide {
        name: side.name.clone(),
        gm: side.is_gm,
    });
    let left = (0..state.characters.len()).filter(|id| !roster.has(CastId::at(*id)));
    Saved {
        format: FORMAT,
        ruleset: program.name.clone(),
        settings: write_settings(program),
        notes: BTreeMap::new(),
        dice: state.dice.to_hex(),
        options,
        sides: sides.collect(),
        characters: characters.collect(),
        left: left.collect(),
        shared: program
            .table
            .as_ref()
            .map(|_| write_sheet(program, state, Holder::Table, |_, _| true)),
        rounds: state.globals.rounds(),
        last: write_results(program, state),
        lets: write_lets(program, state),
        waiting: waiting.map(|waiting| write_waiting(program, state, waiting)),
    }
}

fn write_settings(program: &Program) -> NameMap<Value> {
    let mut settings = NameMap::default();
    for setting in program.settings.iter().filter(|setting| setting.is_changed) {
        settings.push(
            setting.name.clone(),
            write_value(program, setting.ty, setting.value, &|_| None),
        );
    }
    settings
}

fn write_character(program: &Program, state: &State, who: CharacterId) -> SavedCharacter {
    let holder = Holder::Character(who);
    let now = write_sheet(program, state, holder, |_, _| true);
    let has_changed = |slot: usize, ty: Type| {
        let mut as_made = state.sheet(Holder::AsMade(who)).cells[slot];
        // That sheet still holds any who have left since.
        if ty == Type::Character {
            as_made = state.cast.roster.answer(RosterQuery::IfPresent, as_made);
        }
        state.sheet(holder).cells[slot] != as_made
    };
    let mut made = write_sheet(program, state, Holder::AsMade(who), has_changed);
    made.lists.retain(|entries| !entries.is_empty());
    SavedCharacter {
        name: state.name_of(holder).into(),
        side: state
            .cast
            .roster
            .side_of(who.in_cast())
            .map(|side| side.name.clone()),
        fields: now.fields,
        lists: now.lists,
        timers: now.timers,
        made: Some(made),
    }
}

/// `is_wanted` says which field slots are written.
fn write_sheet(
    program: &Program,
    state: &State,
    holder: Holder,
    is_wanted: impl Fn(usize, Type) -> bool,
) -> SavedSheet {
    let sheet = state.sheet(holder);
    let whose = holder.whose();
    let spell = |key| {
        sheet
            .spellings
            .get(key)
            .or_else(|| state.cast.roster.spelling(key))
    };

    let mut fields = NameMap::default();
    for (slot, field, member) in program
        .slots_of(whose)
        .filter(|(slot, field, _)| is_wanted(*slot, field.ty))
    {
        fields.push(
            program.slot_name(field, member),
            write_value(program, field.ty, sheet.cells[slot], &spell),
        );
    }
    let mut lists = NameMap::default();
    for ((id, list), cells) in program.lists.iter_enumerated().zip(sheet.lists(program)) {
        if list.whose == whose {
            lists.push(list.name.clone(), write_entries(program, id, cells, &spell));
        }
    }
    SavedSheet {
        fields,
        lists,
        timers: write_timers(program, &sheet_timers(program, whose), &sheet.cells),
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

fn write_results(program: &Program, state: &State) -> NameMap<Value> {
    let spell = |key| state.spelling(key);
    let mut reported = NameMap::default();
    for (ReportedValue { name, ty, .. }, raw) in
        program.results.iter().zip(state.globals.results(program))
    {
        if *raw != ABSENT {
            reported.push(name.clone(), write_value(program, *ty, *raw, &spell));
        }
    }
    reported
}

fn write_lets(program: &Program, state: &State) -> NameMap<SavedLet> {
    let spell = |key| state.spelling(key);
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
            who: state.name_of(Holder::Character(*who)).into(),
            name: call.declaration().name.clone(),
            arguments: write_arguments(program, state, call),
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

fn write_arguments(program: &Program, state: &State, call: &Call) -> NameMap<Value> {
    let spell = |key| {
        call.spelling(key)
            .or_else(|| state.cast.roster.spelling(key))
    };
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
pub(super) fn write_value(program: &Program, ty: Type, raw: i64, spell: Spell) -> Value {
    let value = program.decode(ty, raw, spell);
    match ty {
        Type::Duration | Type::Time | Type::Dice => Value::Text(value.to_string()),
        _ => value,
    }
}
