//! Fits each saved sheet to the ruleset's, and puts it in the game.

use harm_dsl::{
    Error,
    ir::{ABSENT, Program, Whose},
};

use super::{
    cells::{CellReader, SavedCells, SavedParts, SlotsByName, slots_by_name},
    changes::report_changes,
    encoder::Encoder,
    misfits::{Misfits, possessive},
};
use crate::{
    action::RunnerPool,
    character::{Character, CharacterId, Holder},
    driver::{Driver, Job, Unfinished},
    options::{PlayOptions, Tracing},
    runner::Task,
    save::format::{Saved, SavedSheet},
    state::State,
};

/// One sheet's range or default may read another sheet. So all are first put in as they were saved,
/// and only then is each fitted.
pub(super) fn fit_all(
    program: &Program,
    saved: &Saved,
    state: &mut State,
    misfits: &mut Misfits,
) -> Result<(), Error> {
    let mut fitter = SheetFitter::new(program);
    let nothing_shared = SavedSheet::default();
    let table = (
        Holder::Table,
        SavedParts::from(saved.shared.as_ref().unwrap_or(&nothing_shared)),
    );
    let characters = state
        .character_ids()
        .map(Holder::Character)
        .zip(saved.characters.iter().map(SavedParts::from));
    let sheets: Vec<(Holder, SavedParts)> = [table].into_iter().chain(characters).collect();

    let mut read = vec![];
    for (holder, parts) in sheets {
        let cells = fitter.read(holder, parts, state, misfits)?;
        *state.edit(holder) = cells.without_gaps();
        read.push((holder, cells));
    }
    for (holder, cells) in &read {
        if *holder == Holder::Table && program.table.is_none() {
            continue;
        }
        fitter
            .refit(*holder, cells, state)
            .map_err(Unfinished::into_error)?;
        report_changes(
            program,
            cells,
            state.sheet(*holder),
            holder.whose(),
            &whose(*holder, state),
            misfits,
        );
    }

    let mut characters = saved.characters.iter();
    for who in (0..state.characters.len()).map(CharacterId) {
        let saved = state
            .cast
            .roster
            .has(who.in_cast())
            .then(|| characters.next())
            .flatten();
        let made = match saved {
            Some(saved) => fitter.as_made(who, saved.made.as_ref(), state)?,
            None => Character::from_cells(vec![]),
        };
        state.keep_as_made(&made);
    }
    Ok(())
}

fn whose(holder: Holder, state: &State) -> String {
    match holder {
        Holder::Table => "the shared ".into(),
        _ => possessive(state.name_of(holder)),
    }
}

/// What all of a save's sheets are fitted with.
struct SheetFitter<'a> {
    program: &'a Program,
    own_slots: SlotsByName,
    shared_slots: SlotsByName,
    /// One for the whole save, so that its characters share a limit on steps.
    driver: Driver<'a>,
    runners: RunnerPool,
}

impl<'a> SheetFitter<'a> {
    fn new(program: &'a Program) -> Self {
        Self {
            program,
            own_slots: slots_by_name(program, Whose::Character),
            shared_slots: slots_by_name(program, Whose::Table),
            driver: Driver::new(program, PlayOptions::SILENT, &[]),
            runners: RunnerPool::default(),
        }
    }

    fn read(
        &self,
        holder: Holder,
        saved: SavedParts<'_>,
        state: &State,
        misfits: &mut Misfits,
    ) -> Result<SavedCells, Error> {
        let reader = CellReader {
            program: self.program,
            kind: holder.whose(),
            encoder: Encoder::new(self.program, &state.cast.roster),
            misfits,
            whose: &whose(holder, state),
        };
        reader.read(
            saved,
            if holder == Holder::Table {
                &self.shared_slots
            } else {
                &self.own_slots
            },
        )
    }

    /// Has the ruleset's own code fill in a sheet's gaps, bring its numbers into range, and start or
    /// stop its timers.
    ///
    /// A field's default may read the lists, and a default in a list may read the fields. So the gaps in
    /// the lists count as 0 while the fields are worked out, and are then filled in turn.
    fn refit(
        &mut self,
        holder: Holder,
        saved: &SavedCells,
        state: &mut State,
    ) -> Result<(), Unfinished> {
        let program = self.program;
        let whose = holder.whose();
        let routines = program.routines_for(whose);
        let spell = |key| saved.texts.get(&key).cloned();
        let job = Job::for_task(program, holder, &saved.fields, &spell);

        let fields = Task::filling(program, routines.refit_fields, whose);
        self.driver
            .run(self.runners.get(program, fields, Tracing::Off), &job, state)?;
        for (cell, saved) in state.edit(holder).cells.iter_mut().zip(&saved.sheet.cells) {
            if *saved == ABSENT {
                *cell = ABSENT;
            }
        }
        let lists = Task::Routine {
            routine: routines.refit_lists,
            arguments: 0,
            whose,
        };
        self.driver
            .run(self.runners.get(program, lists, Tracing::Off), &job, state)?;
        Ok(())
    }

    /// The sheet that a character was made with. What no longer fits in it has mostly been told of
    /// already, for the sheet as it stands.
    fn as_made(
        &mut self,
        who: CharacterId,
        saved: Option<&SavedSheet>,
        state: &mut State,
    ) -> Result<Character, Error> {
        let program = self.program;
        let holder = Holder::Character(who);
        let nothing = SavedSheet::default();
        let mut cells = self.read(
            holder,
            saved.unwrap_or(&nothing).into(),
            state,
            &mut Misfits::default(),
        )?;
        let now = state.sheet(holder).clone();
        for (slot, field, _) in program.slots_of(Whose::Character) {
            if cells.fields[slot] == ABSENT && (saved.is_some() || field.is_stat) {
                cells.fields[slot] = now.cells[slot];
            }
        }
        cells.texts.extend(now.spellings.iter());

        // A range that rests on another sheet may be narrower now than it will be at a `reset`.
        let is_between_characters = !program.settling_slots.is_empty();
        if is_between_characters && !cells.has_gaps(program) {
            return Ok(cells.without_gaps());
        }
        let dice = state.dice.clone();
        *state.edit(holder) = cells.without_gaps();
        let is_fitted = self.refit(holder, &cells, state).is_ok();
        state.dice = dice;
        let made = std::mem::replace(state.edit(holder), now.clone());
        Ok(if is_fitted { made } else { now })
    }
}
