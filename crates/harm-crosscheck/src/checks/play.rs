//! Seeded play, traced and untraced, against the reference with the same dice.

use harm_dsl::{Value, ir::StopKind};
use harm_engine::{Playthrough, machine::Generator};

use super::{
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
        "the untraced measures",
        &untraced.measures,
        &traced.measures,
    )
}

fn compare_sheets(subject: &Subject<'_>, played: &Playthrough, world: &World) -> Checked {
    let program = subject.steps.program;
    for (found, wanted) in played.characters.iter().zip(&world.sheets) {
        // A sheet leaves out what its character does not have.
        let mut fields = found.fields.iter().peekable();
        for ((declared, member), raw) in program.field_members().zip(&wanted.slots) {
            let name = program.slot_name(declared, member);
            match fields.next_if(|field| field.name == name) {
                Some(field) => same(&name, &field.value, &subject.decode(declared.ty, *raw))?,
                None => same(
                    &format!("whether {name} can be left out"),
                    declared.presence.is_some(),
                    true,
                )?,
            }
        }

        for (list, rows) in found.lists.iter().zip(&wanted.lists) {
            let what = format!("the length of {}", list.name);
            same(&what, list.entries.len(), rows.len())?;
        }
    }
    Ok(())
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
        wanted.push(subject.decode(declared.ty, *raw));
    }
    same("the measures", found, wanted)
}
