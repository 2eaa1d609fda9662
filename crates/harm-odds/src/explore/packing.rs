//! A machine's state as bytes, and back.
//!
//! Two machines that will behave alike should pack to the same bytes, since that is how equal
//! states are found. So packing leaves out what is dead, sorts alike members, caps `rounds`, and
//! merges the values in a column that nothing tells apart.
//! The bytes are these numbers, each as a [`varint`]:
//!
//! 1. The op. For a fault it is `!op`, which is negative, and nothing follows.
//! 2. Each live register, in order.
//! 3. Each live list: its length and its cells or, if it is long, `!number` among the model's long
//!    lists.

use harm_engine::machine::{Live, Machine, Shortcut};

use super::{
    model::Model,
    shapes::Shape,
    varint::{self, Reader},
};
use crate::budget::{Budget, Spent};

/// A list with this many cells or more is stored once, and a state holds only its number. Steps
/// that go through a list mostly leave it as it was, and would otherwise copy all of it at each
/// entry.
const LONG_LIST: usize = 128;

/// The work of packing and looking up a state, and of each of its bytes and cells.
const STATE_WORK: u64 = 60;
const ITEM_WORK: u64 = 2;
const CELLS_COMPARED_FOR_ONE_READ: usize = 4;
/// A stored list takes one byte more for every so many of its own.
const BYTES_FOR_ONE_OF_OVERHEAD: usize = 8;

/// Where a state stands in the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CodePlace {
    pub at: usize,
    /// Whether play cannot go on from it. Such a state holds nothing more.
    pub is_fault: bool,
}

impl CodePlace {
    pub fn of(state: &[u8]) -> Self {
        let first = Reader::new(state).read();
        let is_fault = first < 0;
        let at = if is_fault { !first } else { first };
        Self {
            at: at as usize,
            is_fault,
        }
    }
}

/// Whether two states hold the same numbers, wherever they stand.
pub(super) fn hold_the_same(a: &[u8], b: &[u8]) -> bool {
    let contents = |state| {
        let mut reader = Reader::new(state);
        reader.read();
        reader.rest()
    };
    contents(a) == contents(b)
}

/// Packs states, and remembers the long lists that it packed last.
pub(super) struct Packer<'a> {
    model: &'a Model<'a>,
    /// The latest state.
    pub bytes: Vec<u8>,
    /// Where its registers are, if each is one byte and in its own place.
    layout: Option<Layout>,
    /// The memory that it has added to the model's long lists.
    stored: usize,
    /// How many cells of lists it has looked at.
    cells_read: usize,
    /// The numbers on their way into `bytes`.
    values: Vec<i64>,
    /// By list. Comparing with this saves packing the list, and waiting for the lock.
    last_long: Vec<LongList>,
}

#[derive(Clone, Copy)]
struct Layout {
    /// The op at which the state stands.
    at: usize,
    first_byte: usize,
}

#[derive(Clone, Default)]
struct LongList {
    cells: Vec<i64>,
    number: u32,
}

impl<'a> Packer<'a> {
    pub fn new(model: &'a Model<'a>) -> Self {
        Self {
            model,
            bytes: vec![],
            layout: None,
            stored: 0,
            cells_read: 0,
            values: vec![],
            last_long: vec![LongList::default(); model.code.widths.len()],
        }
    }

    /// Pays for the latest state, and for looking it up.
    #[inline]
    pub fn pay(&mut self, budget: &mut Budget) -> Result<(), Spent> {
        let stored = std::mem::take(&mut self.stored);
        budget.take(stored + stored / BYTES_FOR_ONE_OF_OVERHEAD)?;
        let items = self.bytes.len() + stored + std::mem::take(&mut self.cells_read);
        budget.spend(STATE_WORK + ITEM_WORK * items as u64)
    }

    pub fn pack_fault(&mut self, machine: &Machine) {
        self.layout = None;
        self.bytes.clear();
        varint::write(&mut self.bytes, !(machine.at as i64));
    }

    #[inline]
    pub fn pack(&mut self, machine: &Machine) {
        let shape = self.model.shape(machine.at);
        self.bytes.clear();
        varint::write(&mut self.bytes, machine.at as i64);

        let values = shape.live.regs.iter().map(|reg| machine.get(*reg));
        self.layout = None;
        if shape.alike.is_empty() && shape.cap.is_none() {
            let first_byte = self.bytes.len();
            varint::write_all(&mut self.bytes, values);
            if self.bytes.len() - first_byte == shape.live.regs.len() {
                self.layout = Some(Layout {
                    at: machine.at,
                    first_byte,
                });
            }
        } else {
            self.values.clear();
            self.values.extend(values);
            self.merge_alike_values(shape);
            self.write_values();
        }

        for &list in &shape.live.lists {
            let cells = machine.list(list);

            if cells.len() >= LONG_LIST && self.model.shortcuts.takes(Shortcut::SharedLists) {
                self.pack_long_list(list as usize, cells);
            } else {
                self.pack_list(list as usize, cells);
            }
        }
    }

    /// Packs a machine that differs from the latest in no more than `changed`.
    #[inline]
    pub fn pack_again(&mut self, machine: &Machine, changed: &Live) {
        if self.patch(machine, changed).is_none() {
            self.pack(machine);
        }
    }

    /// `None` if it takes more than changing some of the latest state's bytes.
    #[inline]
    fn patch(&mut self, machine: &Machine, changed: &Live) -> Option<()> {
        let layout = self
            .layout
            .filter(|layout| layout.at == machine.at && changed.lists.is_empty())?;
        let live = &self.model.shape(machine.at).live;
        for reg in &changed.regs {
            let position = live.regs.binary_search(reg).ok()?;
            self.bytes[layout.first_byte + position] = varint::one_byte(machine.get(*reg))?;
        }
        Some(())
    }

    fn merge_alike_values(&mut self, shape: &Shape) {
        for run in &shape.alike {
            self.values[run.clone()].sort_unstable();
        }
        if let Some(cap) = shape.cap {
            let value = &mut self.values[cap.position];
            *value = cap.most.min(*value);
        }
    }

    #[inline]
    fn write_values(&mut self) {
        varint::write_all(&mut self.bytes, self.values.iter().copied());
    }

    fn pack_list(&mut self, list: usize, cells: &[i64]) {
        cells.clone_into(&mut self.values);
        self.cells_read += cells.len();
        for coarse in &self.model.coarse_columns[list] {
            let width = self.model.code.widths[list];
            for cell in self.values.iter_mut().skip(coarse.column).step_by(width) {
                coarse.simplify(cell);
            }
        }
        varint::write(&mut self.bytes, cells.len() as i64);
        self.write_values();
    }

    fn pack_long_list(&mut self, list: usize, cells: &[i64]) {
        self.cells_read += cells.len() / CELLS_COMPARED_FOR_ONE_READ;
        if self.last_long[list].cells != cells {
            let number = self.store_long_list(list, cells);
            let last = &mut self.last_long[list];
            cells.clone_into(&mut last.cells);
            last.number = number;
        }
        varint::write(&mut self.bytes, !i64::from(self.last_long[list].number));
    }

    /// The list's number among the model's. It is packed after the state so far, and taken off
    /// again.
    fn store_long_list(&mut self, list: usize, cells: &[i64]) -> u32 {
        let start = self.bytes.len();
        self.pack_list(list, cells);
        let packed = &self.bytes[start..];
        let (number, is_new) = self.model.long_lists().number(packed);
        if is_new {
            self.stored += packed.len();
        }
        self.bytes.truncate(start);
        number
    }
}

impl Model<'_> {
    /// Sets the machine to a state that is not a fault. What is dead there is left as it was.
    pub fn unpack(&self, state: &[u8], machine: &mut Machine) {
        let mut reader = Reader::new(state);
        machine.at = reader.read() as usize;
        let live = &self.shape(machine.at).live;
        for &reg in &live.regs {
            machine.set(reg, reader.read());
        }
        for &list in &live.lists {
            let cells = &mut machine.lists[list as usize];
            cells.clear();
            let length_or_number = reader.read();
            if length_or_number >= 0 {
                cells.extend((0..length_or_number).map(|_| reader.read()));
            } else {
                self.unpack_long_list(!length_or_number as u32, cells);
            }
        }
    }

    fn unpack_long_list(&self, number: u32, cells: &mut Vec<i64>) {
        let long_lists = self.long_lists();
        let mut reader = Reader::new(long_lists.get(number));
        let length = reader.read();
        cells.extend((0..length).map(|_| reader.read()));
    }
}
