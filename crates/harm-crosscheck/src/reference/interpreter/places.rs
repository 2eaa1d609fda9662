//! Reads and writes the places where values are kept.

use harm_dsl::ir::{ABSENT, KEY, ListRef, Node, PRESENT, Place, ROUNDS, ResultId, Storage};

use super::{DONE, Interpreter, NOT_FOUND, Outcome};
use crate::reference::{
    halt::Halt,
    world::{Locals, Row},
};

/// Where a place's value is kept, once its member or row is known.
enum Address {
    Local(usize),
    Global(usize),
    Result(ResultId),
    Slot(usize),
    Cell(Cell),
}

struct Cell {
    list: ListRef,
    row: i64,
    column: usize,
}

impl<'a> Interpreter<'a> {
    pub(super) fn read(&mut self, place: &'a Place) -> Outcome {
        let or_absent = |value: Option<&i64>| value.copied().unwrap_or(ABSENT);
        match self.address(place)? {
            Address::Local(local) => {
                self.locals()[local].ok_or_else(|| Halt::missing("an unset local", local as i64))
            }
            Address::Global(ROUNDS) => Ok(self.rounds),
            Address::Global(global) => Ok(or_absent(self.world.globals.get(&global))),
            Address::Result(result) => Ok(or_absent(self.results.get(&result))),
            Address::Slot(slot) => self.slot(slot).copied(),
            Address::Cell(cell) => self.cell(cell).copied(),
        }
    }

    /// The place's member or row is worked out before the value is.
    pub(super) fn write(&mut self, place: &'a Place, value: &'a Node) -> Outcome {
        let address = self.address(place)?;
        let value = self.value(value)?;
        match address {
            Address::Local(local) => self.locals()[local] = Some(value),
            Address::Global(global) => {
                self.world.globals.insert(global, value);
            }
            Address::Result(result) => {
                self.results.insert(result, value);
            }
            Address::Slot(slot) => *self.slot(slot)? = value,
            Address::Cell(cell) => *self.cell(cell)? = value,
        }
        Ok(DONE)
    }

    /// The first row that is present and has this key.
    pub(super) fn find_row(&mut self, list: ListRef, key: &'a Node) -> Outcome {
        let key = self.value(key)?;
        let mut rows = self.list(list)?.iter();
        let found = rows.position(|row| row[KEY] == key && row[PRESENT] != 0);
        Ok(found.map_or(NOT_FOUND, |row| row as i64))
    }

    fn slot(&mut self, slot: usize) -> Outcome<&mut i64> {
        Ok(&mut self.sheet_with(Storage::Slot(slot))?.slots[slot])
    }

    pub(super) fn list(&mut self, list: ListRef) -> Outcome<&mut Vec<Row>> {
        Ok(match list {
            ListRef::Sheet(id) => &mut self.sheet_with(Storage::List(id))?.lists[id.position()],
            ListRef::Pool(pool) => self.world.pools.entry(pool).or_default(),
            ListRef::Given | ListRef::Offers => self.scratch.entry(list).or_default(),
        })
    }

    /// Those of the routine in hand, or else the scenario's.
    pub(super) fn locals(&mut self) -> &mut Locals {
        self.frames.last_mut().unwrap_or(&mut self.world.locals)
    }

    fn cell(&mut self, Cell { list, row, column }: Cell) -> Outcome<&mut i64> {
        match self.list(list)?.get_mut(row as usize) {
            Some(cells) => Ok(&mut cells[column]),
            None => Err(Halt::missing("a list's row", row)),
        }
    }

    fn address(&mut self, place: &'a Place) -> Outcome<Address> {
        match place {
            Place::Local(local) => Ok(Address::Local(*local)),
            Place::Global(global) => Ok(Address::Global(*global)),
            Place::Result(result) => Ok(Address::Result(*result)),
            Place::Input(input) => Err(Halt::missing("a host's input", *input as i64)),
            Place::Slot(slot) => Ok(Address::Slot(*slot)),
            Place::Member { first, len, index } => {
                let member = self.value(index)?;
                if !(0..*len as i64).contains(&member) {
                    return Err(Halt::missing("a family's member", member));
                }
                Ok(Address::Slot(first + member as usize))
            }
            Place::Cell { list, row, column } => Ok(Address::Cell(Cell {
                list: *list,
                row: self.value(row)?,
                column: *column,
            })),
        }
    }
}
