//! A character's state as a plain value, and its way into and out of the machine.

use harm_dsl::ir::{CastId, Program, Whose};

use crate::{
    machine::{Machine, Seating, SheetAt},
    spellings::Spellings,
};

/// A character in one [`Game`](crate::Game). It stays theirs through saves, and once they have been
/// removed it is never anyone else's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CharacterId(pub(crate) usize);

impl CharacterId {
    #[inline]
    pub(crate) fn in_cast(self) -> CastId {
        CastId::at(self.0)
    }

    #[inline]
    pub(crate) fn of(who: CastId) -> Self {
        Self(who.position())
    }
}

/// Who has a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Holder {
    Character(CharacterId),
    /// A character as they were made. Play never changes that.
    AsMade(CharacterId),
    /// It holds the shared things.
    Table,
}

impl Holder {
    /// Whom the machine has in a seat under this number.
    #[inline]
    pub fn seated_as(number: i64) -> Self {
        let who = CharacterId(number.unsigned_abs() as usize - 1);
        if number > 0 {
            Self::Character(who)
        } else {
            Self::AsMade(who)
        }
    }

    pub fn whose(self) -> Whose {
        Whose::shared_if(self == Self::Table)
    }
}

/// A sheet as the machine has it.
#[derive(Clone, Copy)]
pub(crate) struct InMachine<'m> {
    slots: &'m [i64],
    lists: &'m [Vec<i64>],
}

impl<'m> InMachine<'m> {
    #[inline]
    pub fn in_registers(program: &Program, place: SheetAt, machine: &'m Machine) -> Self {
        Self {
            slots: &machine.memory[place.slots as usize..][..program.slots],
            lists: &machine.lists[place.lists as usize..][..program.lists.len()],
        }
    }

    #[inline]
    pub fn in_seat(
        program: &Program,
        seating: &Seating,
        seat: usize,
        machine: &'m Machine,
    ) -> Self {
        Self {
            slots: &machine.seated_slots(seating, seat)[..program.slots],
            lists: machine.seated_lists(seating, seat),
        }
    }
}

/// One sheet, as raw numbers. The table's is one too.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Character {
    /// The slots, and then each list as its length and its cells. That is one allocation a sheet.
    pub cells: Vec<i64>,
    pub spellings: Spellings,
}

impl Character {
    /// A sheet whose texts are not spelt yet.
    pub fn from_cells(cells: Vec<i64>) -> Self {
        Self {
            cells,
            spellings: Spellings::default(),
        }
    }

    /// A sheet with 0 in every slot, and every list empty.
    pub fn blank(program: &Program) -> Self {
        Self::from_cells(vec![0; program.slots + program.lists.len()])
    }

    /// The cells of each list.
    pub fn lists<'a>(&'a self, program: &Program) -> impl Iterator<Item = &'a [i64]> + use<'a> {
        let mut rest = &self.cells[program.slots..];
        std::iter::from_fn(move || {
            let (length, after_length) = rest.split_first()?;
            let (cells, after_list) = after_length.split_at(*length as usize);
            rest = after_list;
            Some(cells)
        })
    }

    /// Whether any of its lists has an entry.
    pub fn has_entries(&self, program: &Program) -> bool {
        self.cells.len() > program.slots + program.lists.len()
    }

    /// Copies the sheet into the machine.
    #[inline]
    pub fn load(&self, program: &Program, place: SheetAt, machine: &mut Machine) {
        let slots = &mut machine.memory[place.slots as usize..][..program.slots];
        slots.copy_from_slice(&self.cells[..program.slots]);

        let lists = &mut machine.lists[place.lists as usize..];
        for (list, cells) in lists.iter_mut().zip(self.lists(program)) {
            list.clear();
            // Most lists are empty, and copying nothing still costs a call.
            if !cells.is_empty() {
                list.extend_from_slice(cells);
            }
        }
    }

    /// Copies the sheet back from the machine. The caller brings its spellings up to date.
    #[inline]
    pub fn store(&mut self, InMachine { slots, lists }: InMachine<'_>) {
        self.cells.truncate(slots.len());
        self.cells.copy_from_slice(slots);

        let list_cells = lists.iter().map(|list| 1 + list.len()).sum();
        self.cells.reserve_exact(list_cells);
        for list in lists {
            self.cells.push(list.len() as i64);
            if !list.is_empty() {
                self.cells.extend_from_slice(list);
            }
        }
    }
}
