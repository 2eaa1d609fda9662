//! A machine's state as bytes, and back.

use std::sync::{MutexGuard, PoisonError};

use harm_engine::machine::{Machine, Shortcut};

use super::{Model, States};

/// Where a state stands in the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub at: usize,
    /// Whether play cannot go on from it. Such a state holds nothing more.
    pub is_fault: bool,
}

#[inline]
fn put(bytes: &mut Vec<u8>, value: i64) {
    let mut rest = (value << 1 ^ value >> 63) as u64;
    while rest >= 0x80 {
        bytes.push(rest as u8 | 0x80);
        rest >>= 7;
    }
    bytes.push(rest as u8);
}

#[inline]
fn take(bytes: &mut std::slice::Iter<'_, u8>) -> i64 {
    let (mut rest, mut shift) = (0, 0);
    for byte in bytes {
        rest |= u64::from(byte & 0x7f) << shift;
        shift += 7;
        if byte & 0x80 == 0 {
            break;
        }
    }
    (rest >> 1) as i64 ^ -((rest & 1) as i64)
}

impl Place {
    pub fn of(state: &[u8]) -> Self {
        let code = take(&mut state.iter());
        Self {
            at: (code ^ code >> 63) as usize,
            is_fault: code < 0,
        }
    }
}

/// A list with this many cells or more is stored once, and a state holds only its number. Steps that go
/// through a list mostly leave it as it was, and would otherwise copy all of it at each entry.
const LONG_LIST: usize = 128;

/// Packs states, and remembers the long lists that it packed last.
pub(super) struct Packer<'a> {
    model: &'a Model<'a>,
    /// The latest state.
    pub bytes: Vec<u8>,
    /// The memory that it has added to the model's long lists.
    pub stored: usize,
    values: Vec<i64>,
    /// By list: its cells when it was last long, and their number.
    last_long: Vec<(Vec<i64>, u32)>,
}

impl<'a> Packer<'a> {
    pub fn new(model: &'a Model<'a>) -> Self {
        Self {
            model,
            bytes: vec![],
            stored: 0,
            values: vec![],
            last_long: vec![(vec![], 0); model.code.widths.len()],
        }
    }

    pub fn pack_fault(&mut self, machine: &Machine) {
        self.bytes.clear();
        put(&mut self.bytes, !(machine.at as i64));
    }

    #[inline]
    pub fn pack(&mut self, machine: &Machine) {
        let Self {
            model,
            bytes,
            values,
            ..
        } = self;
        bytes.clear();
        put(bytes, machine.at as i64);
        let shape = model.shape(machine.at);
        values.clear();
        values.extend(
            shape
                .live
                .regs
                .iter()
                .map(|reg| machine.memory[*reg as usize]),
        );
        shape
            .alike
            .iter()
            .for_each(|run| values[run.clone()].sort_unstable());
        shape
            .caps
            .iter()
            .for_each(|(place, cap)| values[*place] = values[*place].min(*cap));
        values.iter().for_each(|value| put(bytes, *value));
        for list in shape.live.lists.iter().map(|list| *list as usize) {
            let cells = &machine.lists[list];
            if cells.len() >= LONG_LIST && self.model.shortcuts.takes(Shortcut::SharedLists) {
                self.pack_long_list(list, cells);
            } else {
                self.pack_list(list, cells);
            }
        }
    }

    fn pack_list(&mut self, list: usize, cells: &Vec<i64>) {
        self.values.clone_from(cells);
        for column in &self.model.unread[list] {
            self.values
                .iter_mut()
                .skip(*column)
                .step_by(self.model.code.widths[list])
                .for_each(|cell| *cell = 0);
        }
        put(&mut self.bytes, cells.len() as i64);
        self.values
            .iter()
            .for_each(|value| put(&mut self.bytes, *value));
    }

    /// Its number is written negated, where a short list has its length.
    fn pack_long_list(&mut self, list: usize, cells: &Vec<i64>) {
        if self.last_long[list].0 != *cells {
            let start = self.bytes.len();
            self.pack_list(list, cells);
            let (number, is_new) = self.model.long_lists().number(&self.bytes[start..]);
            if is_new {
                self.stored += self.bytes.len() - start;
            }
            self.bytes.truncate(start);
            self.last_long[list].0.clone_from(cells);
            self.last_long[list].1 = number;
        }
        put(&mut self.bytes, !i64::from(self.last_long[list].1));
    }
}

impl Model<'_> {
    pub fn long_lists(&self) -> MutexGuard<'_, States> {
        self.long_lists
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub fn unpack(&self, state: &[u8], machine: &mut Machine) {
        let mut bytes = state.iter();
        machine.at = take(&mut bytes) as usize;
        let live = &self.shape(machine.at).live;
        live.regs
            .iter()
            .for_each(|reg| machine.memory[*reg as usize] = take(&mut bytes));
        for list in &live.lists {
            let cells = &mut machine.lists[*list as usize];
            cells.clear();
            match take(&mut bytes) {
                length @ 0.. => cells.extend((0..length).map(|_| take(&mut bytes))),
                negated => {
                    let long_lists = self.long_lists();
                    let mut stored = long_lists.get(!negated as u32).iter();
                    cells.extend((0..take(&mut stored)).map(|_| take(&mut stored)));
                }
            }
        }
    }
}
