//! Reports what the ruleset's own code changed in a saved sheet, as it fitted it.

use harm_dsl::ir::{ABSENT, IDLE, KEY, Program, Whose};

use super::{
    cells::SavedCells,
    misfits::{Misfits, TimerOwner, entry_title},
};
use crate::{
    character::Character,
    lists::key_field,
    save::timers::{NamedTimer, entry_timers, sheet_timers},
};

/// Adds a misfit for each number that was brought into range, and each timer that did not go on.
pub(super) fn report_changes(
    program: &Program,
    saved: &SavedCells,
    fitted: &Character,
    kind: Whose,
    whose: &str,
    misfits: &mut Misfits,
) {
    report_fields(program, &saved.fields, fitted, whose, misfits);
    for timer in sheet_timers(program, kind) {
        if was_reset(&timer, &saved.sheet.cells, &fitted.cells) {
            misfits.add(reset_message(&timer, TimerOwner::Sheet(whose)));
        }
    }
    report_entry_timers(program, &saved.sheet, fitted, whose, misfits);
}

fn report_fields(
    program: &Program,
    saved: &[i64],
    fitted: &Character,
    whose: &str,
    misfits: &mut Misfits,
) {
    for (slot, (field, member)) in program.field_members().enumerate() {
        if saved[slot] == ABSENT || saved[slot] == fitted.cells[slot] {
            continue;
        }
        let name = program.slot_name(field, member);
        let was = program.decode(field.ty, saved[slot], &|_| None);
        let now = program.decode(field.ty, fitted.cells[slot], &|_| None);
        misfits.add(format!(
            "{whose}`{name}` was {was}, which is out of its range, so it is {now}"
        ));
    }
}

fn report_entry_timers(
    program: &Program,
    saved: &Character,
    fitted: &Character,
    whose: &str,
    misfits: &mut Misfits,
) {
    let spell = |key| fitted.spellings.get(key);
    let lists = saved.lists(program).zip(fitted.lists(program));
    for (id, (saved_cells, fitted_cells)) in program.lists.keys().zip(lists) {
        let list = &program.lists[id];
        let timers = entry_timers(program, id);
        let saved_rows = saved_cells.chunks_exact(list.width);
        let fitted_rows = fitted_cells.chunks_exact(list.width);

        for (saved_row, fitted_row) in saved_rows.zip(fitted_rows) {
            for timer in &timers {
                if was_reset(timer, saved_row, fitted_row) {
                    let key = program.decode(key_field(list).ty, fitted_row[KEY], &spell);
                    let title = entry_title(&key.literal(), whose, &list.name);
                    misfits.add(reset_message(timer, TimerOwner::Entry(&title)));
                }
            }
        }
    }
}

/// Whether a timer that was running in the save now stands anywhere else.
fn was_reset(timer: &NamedTimer, saved: &[i64], fitted: &[i64]) -> bool {
    saved[timer.cell] != IDLE && saved[timer.cell] != fitted[timer.cell]
}

fn reset_message(timer: &NamedTimer, owner: TimerOwner) -> String {
    let title = owner.timer_title(&timer.name);
    format!("{title} has stopped or started again, as the rules now say")
}
