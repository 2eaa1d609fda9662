//! Copies a game's state into the machine before a run, and back after one that has finished.

use std::sync::Arc;

use harm_dsl::ir::{Program, Texts};

use super::job::Job;
use crate::{runner::Runner, spellings::may_be_key, state::State};

/// Loads the sheets, globals and inputs that the code uses.
pub(super) fn load(program: &Program, runner: &mut Runner, job: &Job, state: &mut State) {
    let sheets = &runner.code.sheets;
    let characters = sheets.iter().map(|place| job.character(place.who));
    state.will_change(characters, runner.globals_used());

    for place in sheets {
        let who = job.character(place.who);
        state.characters[who.0].load(program, *place, &mut runner.machine);
    }
    runner.load_globals(state.globals.values());
    runner.load_inputs(job.inputs);
}

/// Writes back the globals and the sheets, with their spellings. Gives the steps that it counts for.
pub(super) fn store(program: &Program, runner: &Runner, job: &Job, state: &mut State) -> i64 {
    let sheets = &runner.code.sheets;
    // A line can pass a text between sheets and `let`s, so all are looked up before any is dropped.
    let in_play = match job.subject {
        Some(_) => Texts::default(),
        None => texts_in_play(runner, job, state),
    };
    // The ruleset's own texts are noted too, so that a text keeps its first spelling, saved or not.
    let spell = |key| -> Option<Arc<str>> {
        let known = in_play.get(&key).cloned();
        known
            .or_else(|| (job.spell)(key))
            .or_else(|| program.texts.get(&key).cloned())
    };

    let spell_global = |key| {
        job.spelling_on_sheets(sheets, &state.characters, key)
            .or_else(|| spell(key))
    };
    state.globals.set_all(runner.global_values(), spell_global);

    let mut steps = 0;
    for place in sheets {
        let character = &mut state.characters[job.character(place.who).0];
        character.store(program, *place, &runner.machine);
        character.spellings.update(&character.cells, spell);
        steps += character.spellings.update_steps(&character.cells);
    }
    steps
}

/// The spelling of every text that is on a line's sheets, or anywhere in its machine.
fn texts_in_play(runner: &Runner, job: &Job, state: &State) -> Texts {
    let mut texts = Texts::default();
    // The first sheet that has a text spells it, so its spellings go in last.
    for place in runner.code.sheets.iter().rev() {
        texts.extend(state.characters[place.who].spellings.iter());
    }

    let machine = &runner.machine;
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
