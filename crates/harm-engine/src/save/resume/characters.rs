//! Fits each saved character to the ruleset's sheet, and adds it to the game.

use harm_dsl::{
    Error,
    ir::{ABSENT, Addition, Program},
};

use super::{
    cells::{CellReader, SavedCells, SlotsByName, slots_by_name},
    changes::report_changes,
    encoder::Encoder,
    misfits::{Misfits, possessive},
};
use crate::{
    character::{Character, CharacterId},
    driver::{Driver, Job, Unfinished},
    options::{PlayOptions, Tracing},
    runner::{Runner, Task},
    save::{damage::damaged, format::SavedCharacter},
    spellings::Spell,
    state::State,
};

/// What all of a save's characters are fitted with.
pub(super) struct CharacterFitter<'a> {
    program: &'a Program,
    slots: SlotsByName,
    /// One for the whole save, so that its characters share a limit on steps.
    driver: Driver<'a>,
    /// Gives each absent field its default, and brings the others into range.
    refit_fields: Runner,
    /// Gives each absent cell of a list its default, and starts or stops the timers.
    refit_lists: Runner,
}

impl<'a> CharacterFitter<'a> {
    pub fn new(program: &'a Program) -> Self {
        let runner = |routine, arguments| {
            let task = Task::Routine { routine, arguments };
            Runner::for_task(program, task, Tracing::Off)
        };
        Self {
            program,
            slots: slots_by_name(program),
            driver: Driver::new(program, PlayOptions::SILENT, &[]),
            refit_fields: runner(program.refit_fields, program.field_slots),
            refit_lists: runner(program.refit_lists, 0),
        }
    }

    pub fn add(
        &mut self,
        saved: &SavedCharacter,
        state: &mut State,
        misfits: &mut Misfits,
    ) -> Result<(), Error> {
        let name = saved.name.trim();
        if state.scope.character(name).is_some() {
            return Err(damaged(&format!("two characters are called `{name}`")));
        }

        let whose = possessive(name);
        let mut encoder = Encoder::new(self.program);
        let mut reader = CellReader {
            program: self.program,
            encoder: &mut encoder,
            misfits,
            whose: &whose,
        };
        let cells = reader.read(saved, &self.slots)?;

        let who = self
            .refit(&cells, &|key| encoder.spelling(key), state)
            .map_err(Unfinished::into_error)?;
        let fitted = &state.characters[who.0];
        report_changes(self.program, &cells, fitted, &whose, misfits);
        state.scope.add(&Addition::Character(name.into()));
        Ok(())
    }

    /// Adds a sheet, and has the ruleset's own code fill in its gaps.
    ///
    /// A field's default may read the lists, and a default in a list may read the fields. So the
    /// gaps in the lists count as 0 while the fields are worked out, and are then filled in turn.
    fn refit(
        &mut self,
        saved: &SavedCells,
        spell: Spell,
        state: &mut State,
    ) -> Result<CharacterId, Unfinished> {
        let with_gaps = &saved.sheet.cells;
        let gap_as_zero = |cell: &i64| if *cell == ABSENT { 0 } else { *cell };
        let without_gaps = with_gaps.iter().map(gap_as_zero).collect();
        let who = state.add_character(Character::from_cells(without_gaps));

        let job = Job::for_character(self.program, who, &saved.fields, spell);
        self.driver.run(&mut self.refit_fields, &job, state)?;

        for (cell, saved) in state.characters[who.0].cells.iter_mut().zip(with_gaps) {
            if *saved == ABSENT {
                *cell = ABSENT;
            }
        }
        self.driver.run(&mut self.refit_lists, &job, state)?;
        Ok(who)
    }
}
