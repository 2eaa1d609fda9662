//! Fits each saved character to the ruleset's sheet, by name.

use harm_dsl::{
    Error, Value,
    ir::{self, ABSENT, Addition, DUE, IDLE, KEY, PRESENT, Program, Type, fold},
};
use rustc_hash::FxHashMap;

use super::{
    damaged,
    format::{Names, SPENT, SavedCharacter, SavedEntry},
    resume::{Encoder, Misfits, time},
    write::{TimerAt, timers_of},
};
use crate::{
    character::Character,
    game::{Manner, State},
    runners::{Runner, Task},
    sitting::Sitting,
};

pub(super) struct Fitter<'a> {
    program: &'a Program,
    misfits: &'a mut Misfits,
    /// Each field slot and its type, by its folded name.
    slots: FxHashMap<String, (usize, Type)>,
    /// One for the whole save, so that all its characters share a limit on steps.
    sitting: Sitting<'a>,
    fields: Runner,
    lists: Runner,
}

impl<'a> Fitter<'a> {
    pub fn new(program: &'a Program, misfits: &'a mut Misfits) -> Self {
        let runner =
            |routine, arguments| Runner::shared(program, Task::Routine(routine, arguments), false);
        let slots = program.field_members().enumerate();
        Self {
            program,
            misfits,
            slots: slots
                .map(|(slot, (field, at))| (fold(&program.slot_name(field, at)), (slot, field.ty)))
                .collect(),
            sitting: Sitting::new(program, Manner::SILENT, false, &[]),
            fields: runner(program.refit_fields, program.field_slots),
            lists: runner(program.refit_lists, 0),
        }
    }

    pub fn add(&mut self, saved: &SavedCharacter, state: &mut State) -> Result<(), Error> {
        let (program, name) = (self.program, saved.name.trim());
        if state.scope.character(name).is_some() {
            return Err(damaged(format!("two characters are called `{name}`")));
        }
        let whose = if name.is_empty() {
            String::new()
        } else {
            format!("{name}'s ")
        };
        let mut encoder = Encoder::new(program);
        let mut given = vec![ABSENT; program.field_slots];
        for (field, value) in &saved.fields.0 {
            let was = || format!("{whose}`{field}` was {}", value.literal());
            match self
                .slots
                .get(&fold(field))
                .map(|&(slot, ty)| (slot, encoder.encode(ty, value)))
            {
                Some((slot, Some(raw))) => given[slot] = raw,
                Some((_, None)) => self.misfits.add(format!(
                    "{}, which it cannot be now, so it starts afresh",
                    was()
                )),
                None => self.misfits.add(format!(
                    "{}, and the rules have no such stat or track",
                    was()
                )),
            }
        }
        let mut cells = vec![0; program.slots];
        self.timers(
            &saved.timers,
            &timers_of(program, None),
            &mut cells,
            &|name| format!("{whose}timer `{name}`"),
        );
        for rows in self.rows(&saved.lists, &mut encoder, &whose)? {
            cells.push(rows.len() as i64);
            cells.extend(rows);
        }
        // A field's default may read the lists, and a list's the fields, so the gaps in the lists
        // are 0 until the fields are known.
        let (who, read) = (
            state.characters.len(),
            Character {
                cells,
                ..Character::default()
            },
        );
        let filled = read
            .cells
            .iter()
            .map(|cell| if *cell == ABSENT { 0 } else { *cell })
            .collect();
        state.push(Character {
            cells: filled,
            ..Character::default()
        });
        let mut run = |runner: &mut Runner, state: &mut State| {
            let ran =
                self.sitting
                    .run(runner, state, Some(who), &given, &program.sources, &|key| {
                        encoder.spell(key)
                    });
            ran.map_err(|halt| halt.into_error())
        };
        run(&mut self.fields, state)?;
        let gaps = state.characters[who]
            .cells
            .iter_mut()
            .zip(&read.cells)
            .filter(|(_, read)| **read == ABSENT);
        gaps.for_each(|(cell, _)| *cell = ABSENT);
        run(&mut self.lists, state)?;
        self.report_changes(&given, &read, &state.characters[who], &whose);
        state.scope.add(&Addition::Character(name.into()));
        Ok(())
    }

    /// Reports the numbers that were brought into range, and the timers that stopped.
    fn report_changes(&mut self, given: &[i64], read: &Character, now: &Character, whose: &str) {
        let program = self.program;
        for (((field, member), was), now) in program.field_members().zip(given).zip(&now.cells) {
            if *was != ABSENT && was != now {
                let (name, [was, now]) = (
                    program.slot_name(field, member),
                    [was, now].map(|raw| self.shown(field.ty, *raw)),
                );
                self.misfits.add(format!(
                    "{whose}`{name}` was {was}, which is out of its range, so it is {now}"
                ));
            }
        }
        let mut stopped =
            |timers: &[TimerAt], was: &[i64], now: &[i64], called: &dyn Fn(&str) -> String| {
                for timer in timers
                    .iter()
                    .filter(|it| was[it.at] != IDLE && was[it.at] != now[it.at])
                {
                    self.misfits.add(format!(
                        "{} has stopped or started again, as the rules now say",
                        called(&timer.name)
                    ));
                }
            };
        stopped(
            &timers_of(program, None),
            &read.cells,
            &now.cells,
            &|name| format!("{whose}timer `{name}`"),
        );
        for (at, (was, cells)) in read.lists(program).zip(now.lists(program)).enumerate() {
            let (timers, list) = (timers_of(program, Some(at)), &program.lists[at]);
            for (was, row) in was
                .chunks_exact(list.width)
                .zip(cells.chunks_exact(list.width))
            {
                let entry = || {
                    program
                        .decode(list.fields[0].0.ty, row[KEY], &|key| now.spellings.get(key))
                        .literal()
                };
                stopped(&timers, was, row, &|name| {
                    format!(
                        "the timer `{name}` of {} in {whose}`{}`",
                        entry(),
                        list.name
                    )
                });
            }
        }
    }

    fn shown(&self, ty: Type, raw: i64) -> Value {
        self.program.decode(ty, raw, &|_| None)
    }

    fn timers(
        &mut self,
        saved: &Names<String>,
        timers: &[TimerAt],
        cells: &mut [i64],
        called: &dyn Fn(&str) -> String,
    ) {
        for (name, left) in &saved.0 {
            let raw = |clock: usize| match time(self.program, left) {
                Some((own, length)) if own == clock => length.checked_add(DUE),
                _ => (left == SPENT).then_some(ir::SPENT),
            };
            let was = || format!("{} stood at `{left}`", called(name));
            match timers
                .iter()
                .find(|timer| fold(&timer.name) == fold(name))
                .map(|it| (it.at, raw(it.clock)))
            {
                Some((at, Some(raw))) => cells[at] = raw,
                Some(_) => self.misfits.add(format!(
                    "{}, which is not a time that it keeps, so it starts again",
                    was()
                )),
                None => self
                    .misfits
                    .add(format!("{}, and the rules have no such timer", was())),
            }
        }
    }

    /// The cells of each of the ruleset's lists.
    fn rows(
        &mut self,
        saved: &Names<Vec<SavedEntry>>,
        encoder: &mut Encoder<'_>,
        whose: &str,
    ) -> Result<Vec<Vec<i64>>, Error> {
        let (program, most) = (self.program, self.program.limits.list_length);
        let mut lists = vec![vec![]; program.lists.len()];
        for (name, entries) in &saved.0 {
            if entries.len() > most {
                let message = format!(
                    "{whose}`{name}` has {} entries: the `list_length` limit is {most}",
                    entries.len()
                );
                return Err(Error::plain(message, None));
            }
            let list = program
                .lists
                .iter()
                .position(|list| fold(&list.name) == fold(name));
            let timers = timers_of(program, list);
            for entry in entries {
                let called = entry
                    .fields
                    .0
                    .first()
                    .map_or("an entry".into(), |(_, value)| value.literal());
                let it = format!("{called} in {whose}`{name}`");
                match list {
                    Some(list) => lists[list].extend(
                        self.row(list, entry, &timers, encoder, &it)
                            .unwrap_or_default(),
                    ),
                    None => self
                        .misfits
                        .add(format!("{it} is left out: the rules have no such list")),
                }
            }
        }
        Ok(lists)
    }

    /// A cell is absent where it is to take its default.
    fn row(
        &mut self,
        list: usize,
        entry: &SavedEntry,
        timers: &[TimerAt],
        encoder: &mut Encoder<'_>,
        it: &str,
    ) -> Option<Vec<i64>> {
        let list = &self.program.lists[list];
        let ladder = list
            .levels
            .first()
            .zip(list.levels.last())
            .map(|((bottom, _), (top, _))| (*bottom, *top));
        let mut row = vec![IDLE; list.width];
        list.fields
            .iter()
            .for_each(|(_, column)| row[*column] = ABSENT);
        row[PRESENT] = 1;
        for (name, value) in &entry.fields.0 {
            let had = || format!("{it} had `{name}` {}", value.literal());
            let Some(at) = list
                .fields
                .iter()
                .position(|(field, _)| fold(&field.name) == fold(name))
            else {
                self.misfits
                    .add(format!("{}, and its entries have no such field", had()));
                continue;
            };
            let (field, column) = &list.fields[at];
            let Some(raw) = encoder.encode(field.ty, value) else {
                self.misfits
                    .add(format!("{}, which it cannot be now", had()));
                continue;
            };
            let own = (
                field.bounds.min.unwrap_or(i64::MIN),
                field.bounds.max.unwrap_or(i64::MAX),
            );
            let (least, most) = ladder.filter(|_| at == 1).unwrap_or(own);
            row[*column] = raw.max(least).min(most);
            if row[*column] != raw {
                let now = self.shown(field.ty, row[*column]);
                self.misfits.add(format!(
                    "{}, which is out of its range, so it is {now}",
                    had()
                ));
            }
        }
        if row[KEY] == ABSENT {
            self.misfits.add(format!(
                "{it} is left out: it has no `{}` to go by",
                list.fields[0].0.name
            ));
            return None;
        }
        if let Some((bottom, _)) = ladder.filter(|_| row[list.fields[1].1] == ABSENT) {
            self.misfits.add(format!(
                "{it} has no level on this ladder, so it is at the lowest"
            ));
            row[list.fields[1].1] = bottom;
        }
        self.timers(&entry.timers, timers, &mut row, &|name| {
            format!("the timer `{name}` of {it}")
        });
        Some(row)
    }
}
