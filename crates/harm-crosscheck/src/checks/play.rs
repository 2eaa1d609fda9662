//! Seeded play, traced and untraced, against the reference with the same dice.

use harm_dsl::ir::ABSENT;
use harm_dsl::{
    Value,
    ir::{StopKind, Whose},
};
use harm_engine::{Playthrough, Sheet, machine::Generator};

use super::{
    ranges,
    subject::Subject,
    verdict::{Checked, Unmet, differs, ran_out_of_steps, same},
};
use crate::reference::{self, Halt, Played, World};

pub(super) fn check(subject: &Subject<'_>) -> Checked {
    let wanted = reference::play(&subject.steps, Generator::new(subject.seed));
    if let Played::TooLong = wanted {
        return Err(Unmet::TooLarge);
    }
    let traced = Playthrough::new(subject.scenario, subject.seed);
    if traced.error.as_ref().is_some_and(ran_out_of_steps) {
        return Err(Unmet::TooLarge);
    }

    let untraced = Playthrough::untraced(subject.scenario, subject.seed);
    compare_untraced(&untraced, &traced)?;

    match (wanted, &traced.error) {
        (Played::Ended { world, .. }, None) => {
            compare_sheets(subject, &traced, &world)?;
            compare_measures(subject, &traced, &world)
        }
        (Played::Halted(Halt::Failed(failure)), Some(error)) => {
            let is_check = failure.kind == StopKind::Failure;
            same("whether a check failed", error.is_failed_check(), is_check)
        }
        (Played::Halted(halt), error) => differs("the error", error, halt),
        (_, error) => differs("the error", error, "none"),
    }
}

fn compare_untraced(untraced: &Playthrough, traced: &Playthrough) -> Checked {
    let error_of = |played: &Playthrough| played.error.as_ref().map(ToString::to_string);
    same("the untraced error", error_of(untraced), error_of(traced))?;
    same(
        "the untraced sheets",
        &untraced.characters,
        &traced.characters,
    )?;
    same(
        "the untraced shared things",
        &untraced.shared,
        &traced.shared,
    )?;
    same(
        "the untraced measures",
        &untraced.measures,
        &traced.measures,
    )
}

fn compare_sheets(subject: &Subject<'_>, played: &Playthrough, world: &World) -> Checked {
    let roster = &subject.scenario.script().roster;
    let count = played.characters.len();
    same("the number of characters", count, world.sheets.len())?;
    for (found, (who, wanted)) in played.characters.iter().zip(&world.sheets) {
        let side = world.roster.side_of(*who);
        let side = side.map(|side| &roster.sides()[side].name);
        same("the side", found.side.as_ref(), side)?;
        compare_sheet(subject, Whose::Character, found, wanted)?;
    }
    match &played.shared {
        Some(shared) => compare_sheet(subject, Whose::Table, shared, &world.table),
        None => same(
            "whether anything is shared",
            false,
            subject.steps.program.table.is_some(),
        ),
    }
}

fn compare_sheet(
    subject: &Subject<'_>,
    whose: Whose,
    found: &Sheet,
    wanted: &reference::Sheet,
) -> Checked {
    let program = subject.steps.program;
    // A sheet leaves out what its character does not have.
    let mut fields = found.fields.iter().peekable();
    for (slot, declared, member) in program.slots_of(whose) {
        let name = program.slot_name(declared, member);
        let value = subject.decode(declared.ty, wanted.slots[slot]);
        match fields.next_if(|field| field.name == name) {
            Some(field) => same(&name, &field.value, &value)?,
            None => same(
                &format!("whether {name} can be left out"),
                declared.presence.is_some(),
                true,
            )?,
        }
    }

    let lists = program.lists.iter().zip(&wanted.lists);
    let own_lists = lists.filter(|(declared, _)| declared.whose == whose);
    for (list, (declared, rows)) in found.lists.iter().zip(own_lists) {
        let what = format!("the length of {}", list.name);
        same(&what, list.entries.len(), rows.len())?;
        for (entry, row) in list.entries.iter().zip(rows) {
            for ((name, value), field) in entry.iter().zip(&declared.fields) {
                let cell = subject.decode(field.param.ty, row[field.column]);
                same(&format!("an entry's {name}"), value, &cell)?;
            }
        }
    }
    ranges::check(found)
}

fn compare_measures(subject: &Subject<'_>, played: &Playthrough, world: &World) -> Checked {
    let found: Vec<Value> = played
        .measures
        .iter()
        .map(|(_, value)| value.clone())
        .collect();

    let mut wanted = vec![];
    let declarations = &subject.scenario.script().measures;
    for (declared, raw) in declarations.iter().zip(&world.measured) {
        if *raw != ABSENT || !declared.is_conditional() {
            wanted.push(subject.decode(declared.ty, *raw));
        }
    }
    same("the measures", found, wanted)
}
