//! The short way through an event that is not traced, and that needs no answer and meets no fault.
//!
//! It runs the same code on the same machine as [`Sitting`](crate::sitting::Sitting) does, and only
//! leaves out the bookkeeping. Anything else that happens is undone, and played again the long way.

use harm_dsl::ir::{Program, Storage, Type};

use crate::{
    Call,
    game::{Manner, State},
    machine::{Op, Pause},
    runners::Runner,
};

/// An event's code for calls that leave out certain arguments, with what it cannot touch.
#[derive(Debug)]
pub(crate) struct Plain {
    pub absent: u64,
    runner: Runner,
    writes_text_slots: bool,
    writes_text_lists: bool,
    reports_text: bool,
}

impl Plain {
    pub fn new(program: &Program, call: &Call) -> Self {
        let writes = &program.routines[call.described().routine].summary.writes;
        let mut slots = program
            .field_members()
            .enumerate()
            .filter(|(_, (field, _))| field.ty == Type::Text);
        let has_text = |list: usize| {
            program.lists[list]
                .fields
                .iter()
                .any(|(field, _)| field.ty == Type::Text)
        };
        Self {
            absent: call.absent,
            runner: Runner::without(program, call.event, call.absent),
            writes_text_slots: slots.any(|(slot, _)| writes.contains(&Storage::Slot(slot))),
            writes_text_lists: (0..program.lists.len())
                .any(|at| has_text(at) && writes.contains(&Storage::List(at))),
            reports_text: program.results.iter().any(|(_, ty)| *ty == Type::Text),
        }
    }

    /// Whether it is done. If not, nothing has changed.
    #[inline]
    pub fn apply(
        &mut self,
        program: &Program,
        state: &mut State,
        who: usize,
        call: &Call,
        manner: Manner,
    ) -> bool {
        state.will_change(
            std::iter::once(who),
            self.runner.code.globals.iter().map(|(global, _)| *global),
        );
        let (code, machine, character) = (
            &*self.runner.code,
            &mut self.runner.machine,
            &mut state.characters[who],
        );
        let (sheet, dice) = (code.sheets.first(), state.dice.clone());
        sheet
            .iter()
            .for_each(|at| character.load(program, **at, machine));
        code.inputs
            .iter()
            .for_each(|(input, reg)| machine.memory[*reg as usize] = call.arguments[*input]);
        machine.start(
            code,
            0,
            i64::try_from(program.limits.scenario_steps).unwrap_or(i64::MAX)
                - code.ops.len() as i64,
        );
        loop {
            match machine.run(code, Some(&mut state.dice)) {
                Pause::Halt if machine.fuel >= 0 => break,
                Pause::Driver(Op::Ask { .. }) if !manner.asks_choices => machine.resume(code, 0),
                _ => {
                    state.dice = dice;
                    return false;
                }
            }
        }
        // An event reads no global, and sets every result.
        let results = code
            .globals
            .iter()
            .map(|(global, reg)| (*global, machine.memory[*reg as usize]));
        let spell = |key| call.spell(key).or_else(|| program.texts.get(&key).cloned());
        if self.reports_text {
            state.spellings.assign(&mut state.globals, results, |key| {
                character.spellings.get(key).or_else(|| spell(key))
            });
        } else {
            for (global, value) in results {
                state.globals[global] = value;
            }
        }
        let Some(at) = sheet else { return true };
        character.store(program, *at, machine);
        let has_rows = || character.cells.len() > program.slots + program.lists.len();
        if self.writes_text_slots
            || self.writes_text_lists && (has_rows() || !character.spellings.0.is_empty())
        {
            character.spellings.update(&character.cells, spell);
        }
        true
    }
}
