//! Lays out a saved sheet in the cells of the ruleset's sheet, by name. This runs no code, so
//! a cell that needs a default is left [`ABSENT`].

use std::ops::RangeInclusive;

use harm_dsl::{
    Error, Value,
    ir::{
        ABSENT, CellId, IDLE, KEY, LEVEL_CELL, List, ListField, PRESENT, Program, Texts, Type,
        Whose, fold,
    },
};
use rustc_hash::FxHashMap;

use super::{
    encoder::Encoder,
    misfits::{Misfits, TimerOwner, entry_title},
};
use crate::{
    character::Character,
    lists::key_field,
    save::{
        format::{SavedCharacter, SavedEntry, SavedSheet},
        name_map::NameMap,
        timers::{NamedTimer, entry_timers, sheet_timers},
    },
};

/// Each field slot and its type, by its folded name.
pub(super) type SlotsByName = FxHashMap<String, (usize, Type)>;

pub(super) fn slots_by_name(program: &Program, whose: Whose) -> SlotsByName {
    let mut slots = SlotsByName::default();
    for (slot, field, member) in program.slots_of(whose) {
        slots.insert(fold(&program.slot_name(field, member)), (slot, field.ty));
    }
    slots
}

/// The parts of one sheet in a save.
#[derive(Clone, Copy)]
pub(super) struct SavedParts<'s> {
    pub fields: &'s NameMap<Value>,
    pub lists: &'s NameMap<Vec<SavedEntry>>,
    pub timers: &'s NameMap<String>,
}

impl<'s> From<&'s SavedCharacter> for SavedParts<'s> {
    fn from(saved: &'s SavedCharacter) -> Self {
        Self {
            fields: &saved.fields,
            lists: &saved.lists,
            timers: &saved.timers,
        }
    }
}

impl<'s> From<&'s SavedSheet> for SavedParts<'s> {
    fn from(saved: &'s SavedSheet) -> Self {
        Self {
            fields: &saved.fields,
            lists: &saved.lists,
            timers: &saved.timers,
        }
    }
}

/// What a save has for one sheet, in raw form.
pub(super) struct SavedCells {
    /// For each field slot.
    pub fields: Vec<i64>,
    /// The timers and the lists. Its field slots are 0.
    pub sheet: Character,
    pub texts: Texts,
}

impl SavedCells {
    pub fn has_gaps(&self, program: &Program) -> bool {
        let mut slots = program.slots_of(Whose::Character);
        self.sheet.cells.contains(&ABSENT) || slots.any(|(slot, ..)| self.fields[slot] == ABSENT)
    }

    /// The whole sheet, with 0 in each gap.
    pub fn without_gaps(&self) -> Character {
        let cells = self
            .fields
            .iter()
            .chain(&self.sheet.cells[self.fields.len()..]);
        let mut sheet = Character::from_cells(
            cells
                .map(|cell| if *cell == ABSENT { 0 } else { *cell })
                .collect(),
        );
        sheet
            .spellings
            .update(&sheet.cells, |key| self.texts.get(&key).cloned());
        sheet
    }
}

/// Reads one saved sheet.
pub(super) struct CellReader<'a, 'b> {
    pub program: &'a Program,
    pub kind: Whose,
    pub encoder: Encoder<'a>,
    pub misfits: &'b mut Misfits,
    /// The character's [`possessive`](super::misfits::possessive).
    pub whose: &'b str,
}

impl CellReader<'_, '_> {
    pub fn read(mut self, saved: SavedParts<'_>, slots: &SlotsByName) -> Result<SavedCells, Error> {
        let fields = self.fields(saved.fields, slots);

        let mut cells = vec![0; self.program.slots];
        let timers = sheet_timers(self.program, self.kind);
        self.timers(
            saved.timers,
            &timers,
            TimerOwner::Sheet(self.whose),
            &mut cells,
        );
        for list in self.lists(saved.lists)? {
            cells.push(list.len() as i64);
            cells.extend(list);
        }

        let sheet = Character::from_cells(cells);
        Ok(SavedCells {
            fields,
            sheet,
            texts: self.encoder.into_texts(),
        })
    }

    fn fields(&mut self, saved: &NameMap<Value>, slots: &SlotsByName) -> Vec<i64> {
        let mut fields = vec![ABSENT; self.program.field_slots];
        for (name, value) in saved.iter() {
            let was = || format!("{}`{name}` was {}", self.whose, value.literal());
            let Some(&(slot, ty)) = slots.get(&fold(name)) else {
                let misfit = format!("{}, and the rules have no such stat or track", was());
                self.misfits.add(misfit);
                continue;
            };
            let Some(raw) = self.encoder.encode(ty, value) else {
                let misfit = format!("{}, which it cannot be now, so it starts afresh", was());
                self.misfits.add(misfit);
                continue;
            };
            fields[slot] = raw;
        }
        fields
    }

    /// Sets each saved timer in `cells`, which are a sheet's slots or an entry's row.
    fn timers(
        &mut self,
        saved: &NameMap<String>,
        timers: &[NamedTimer],
        owner: TimerOwner,
        cells: &mut [i64],
    ) {
        for (name, left) in saved.iter() {
            let stood = || format!("{} stood at `{left}`", owner.timer_title(name));
            let Some(timer) = timers.iter().find(|timer| fold(&timer.name) == fold(name)) else {
                let misfit = format!("{}, and the rules have no such timer", stood());
                self.misfits.add(misfit);
                continue;
            };
            match timer.read(self.program, left) {
                Some(raw) => cells[timer.cell] = raw,
                None => self.misfits.add(format!(
                    "{}, which is not a time that it keeps, so it starts again",
                    stood()
                )),
            }
        }
    }

    /// The cells of each of the ruleset's lists.
    fn lists(&mut self, saved: &NameMap<Vec<SavedEntry>>) -> Result<Vec<Vec<i64>>, Error> {
        let program = self.program;
        let mut lists = vec![vec![]; program.lists.len()];
        for (name, entries) in saved.iter() {
            self.check_length(name, entries)?;
            let Some(id) = program
                .lists
                .position(|list| list.whose == self.kind && fold(&list.name) == fold(name))
            else {
                for entry in entries {
                    let title = self.title(name, entry);
                    let misfit = format!("{title} is left out: the rules have no such list");
                    self.misfits.add(misfit);
                }
                continue;
            };

            let timers = entry_timers(program, id);
            for entry in entries {
                let title = self.title(name, entry);
                if let Some(mut row) = self.row(&program.lists[id], entry, &title) {
                    self.timers(&entry.timers, &timers, TimerOwner::Entry(&title), &mut row);
                    lists[id.position()].extend(row);
                }
            }
        }
        Ok(lists)
    }

    fn check_length(&self, list: &str, entries: &[SavedEntry]) -> Result<(), Error> {
        let most = self.program.limits.list_length;
        if entries.len() <= most {
            return Ok(());
        }
        let message = format!(
            "{}`{list}` has {} entries: the `list_length` limit is {most}",
            self.whose,
            entries.len()
        );
        Err(Error::plain(message, None))
    }

    /// What a misfit calls an entry.
    fn title(&self, list: &str, entry: &SavedEntry) -> String {
        match entry.fields.iter().next() {
            Some((_, key)) => entry_title(&key.literal(), self.whose, list),
            None => entry_title("an entry", self.whose, list),
        }
    }

    /// An entry's row, with its timers idle. `None` if it has lost its name.
    fn row(&mut self, list: &List, entry: &SavedEntry, title: &str) -> Option<Vec<i64>> {
        let mut row = vec![IDLE; list.width];
        for field in &list.fields {
            row[field.column] = ABSENT;
        }
        row[PRESENT] = 1;
        for (name, value) in entry.fields.iter() {
            self.set_entry_field(list, name, value, title, &mut row);
        }

        if row[KEY] == ABSENT {
            let key = &key_field(list).name;
            let misfit = format!("{title} is left out: it has no `{key}` to go by");
            self.misfits.add(misfit);
            return None;
        }
        if let Some(levels) = level_range(list) {
            let column = list.fields[LEVEL_CELL].column;
            if row[column] == ABSENT {
                let misfit = format!("{title} has no level on this ladder, so it is at the lowest");
                self.misfits.add(misfit);
                row[column] = *levels.start();
            }
        }
        Some(row)
    }

    fn set_entry_field(
        &mut self,
        list: &List,
        name: &str,
        value: &Value,
        title: &str,
        row: &mut [i64],
    ) {
        let had = || format!("{title} had `{name}` {}", value.literal());
        let Some(position) = list.fields.position(|field| field.param.key == fold(name)) else {
            let misfit = format!("{}, and its entries have no such field", had());
            return self.misfits.add(misfit);
        };
        let ListField {
            param: field,
            column,
        } = &list.fields[position];
        let Some(raw) = self.encoder.encode(field.ty, value) else {
            let misfit = format!("{}, which it cannot be now", had());
            return self.misfits.add(misfit);
        };

        let range = field_range(list, position);
        let fitted = raw.max(*range.start()).min(*range.end());
        if fitted != raw {
            let now = self.program.decode(field.ty, fitted, &|_| None);
            let misfit = format!("{}, which is out of its range, so it is {now}", had());
            self.misfits.add(misfit);
        }
        row[*column] = fitted;
    }
}

/// The raw values that the list's field at this position may hold.
fn field_range(list: &List, position: CellId) -> RangeInclusive<i64> {
    if position == LEVEL_CELL
        && let Some(levels) = level_range(list)
    {
        return levels;
    }
    let field = &list.fields[position].param;
    field.bounds.min.unwrap_or(i64::MIN)..=field.bounds.max.unwrap_or(i64::MAX)
}

/// For a ladder, its levels from the bottom to the top.
fn level_range(list: &List) -> Option<RangeInclusive<i64>> {
    let bottom = list.levels.first()?;
    let top = list.levels.last()?;
    Some(bottom.level..=top.level)
}
