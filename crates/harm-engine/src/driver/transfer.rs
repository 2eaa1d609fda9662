//! Copies a game's state back from the machine, after a run that has finished.

use std::sync::Arc;

use harm_dsl::ir::{Program, Texts};

use super::Job;
use crate::{
    character::Holder, runner::Runner, seating::Subject, spellings::may_be_key, state::State,
};

/// Writes back the globals and the sheets, with their spellings. Gives the steps that it counts for.
pub(super) fn store(program: &Program, runner: &Runner, job: &Job, state: &mut State) -> i64 {
    // A text can pass between sheets and `let`s, so all are looked up before any is dropped.
    let in_play = texts_in_play(program, runner, job, state);
    // The ruleset's own texts are noted too, so that a text keeps its first spelling, saved or not.
    let spell = |key| -> Option<Arc<str>> {
        let known = in_play.get(&key).cloned();
        known
            .or_else(|| (job.spell)(key))
            .or_else(|| program.texts.get(&key).cloned())
    };

    state.will_change(runner.globals_used());
    state.globals.set_all(runner.global_values(), spell);

    let mut steps = 0;
    for (holder, in_machine) in job
        .subject
        .sheets_in(program, &runner.code, &runner.machine)
    {
        if let Holder::AsMade(_) = holder {
            continue;
        }
        let sheet = state.edit(holder);
        sheet.store(in_machine);
        sheet.spellings.update(&sheet.cells, spell);
        steps += sheet.spellings.update_steps(&sheet.cells);
    }
    steps
}

/// The spelling of every text that is on a run's sheets, or anywhere in a line's machine.
fn texts_in_play(program: &Program, runner: &Runner, job: &Job, state: &State) -> Texts {
    let machine = &runner.machine;
    let mut texts = Texts::default();
    for (holder, _) in job.subject.sheets_in(program, &runner.code, machine) {
        for (key, spelling) in state.sheet(holder).spellings.iter() {
            texts.entry(key).or_insert(spelling);
        }
    }
    if job.subject != Subject::Line {
        return texts;
    }

    for &cell in machine.memory.iter().chain(machine.lists.iter().flatten()) {
        if may_be_key(cell)
            && !texts.contains_key(&cell)
            && let Some(spelling) = (job.spell)(cell).or_else(|| state.globals.spelling(cell))
        {
            texts.insert(cell, spelling);
        }
    }
    texts
}
