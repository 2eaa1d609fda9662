//! States packed into bytes, and numbered in the order that they are met.

use std::hash::BuildHasher;

use harm_engine::machine::Machine;
use hashbrown::{HashTable, hash_table::Entry};
use rustc_hash::FxBuildHasher;

use super::Model;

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
        Self { at: (code ^ code >> 63) as usize, is_fault: code < 0 }
    }
}

impl Model<'_> {
    /// Appends the machine's state to `bytes`. `values` is only room to work in.
    #[inline]
    pub fn pack(&self, machine: &Machine, is_fault: bool, values: &mut Vec<i64>, bytes: &mut Vec<u8>) {
        if is_fault {
            return put(bytes, !(machine.at as i64));
        }
        put(bytes, machine.at as i64);
        let shape = self.shape(machine.at);
        values.clear();
        values.extend(shape.live.regs.iter().map(|reg| machine.memory[*reg as usize]));
        shape.alike.iter().for_each(|run| values[run.clone()].sort_unstable());
        shape.caps.iter().for_each(|(place, cap)| values[*place] = values[*place].min(*cap));
        values.iter().for_each(|value| put(bytes, *value));
        for list in shape.live.lists.iter().map(|list| *list as usize) {
            values.clone_from(&machine.lists[list]);
            for column in &self.unread[list] {
                values.iter_mut().skip(*column).step_by(self.code.widths[list]).for_each(|cell| *cell = 0);
            }
            put(bytes, values.len() as i64);
            values.iter().for_each(|value| put(bytes, *value));
        }
    }

    pub fn unpack(&self, state: &[u8], machine: &mut Machine) {
        let mut bytes = state.iter();
        machine.at = take(&mut bytes) as usize;
        let live = &self.shape(machine.at).live;
        live.regs.iter().for_each(|reg| machine.memory[*reg as usize] = take(&mut bytes));
        for list in &live.lists {
            let (list, length) = (&mut machine.lists[*list as usize], take(&mut bytes));
            list.clear();
            list.extend((0..length).map(|_| take(&mut bytes)));
        }
    }
}

#[derive(Default)]
pub(crate) struct States {
    bytes: Vec<u8>,
    ends: Vec<usize>,
    numbers: HashTable<u32>,
}

impl States {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, number: u32) -> &[u8] {
        stored(&self.bytes, &self.ends, number)
    }

    /// The state's number, and whether it is new.
    #[inline]
    pub fn number(&mut self, state: &[u8]) -> (u32, bool) {
        let Self { bytes, ends, numbers } = self;
        let hash = |state: &[u8]| FxBuildHasher.hash_one(state);
        match numbers.entry(
            hash(state),
            |known| stored(bytes, ends, *known) == state,
            |known| hash(stored(bytes, ends, *known)),
        ) {
            Entry::Occupied(known) => (*known.get(), false),
            Entry::Vacant(place) => {
                place.insert(ends.len() as u32);
                bytes.extend_from_slice(state);
                ends.push(bytes.len());
                (ends.len() as u32 - 1, true)
            }
        }
    }

    pub fn clear(&mut self) {
        // Clearing takes as long as the table is large, so one that grew is let go.
        if self.numbers.capacity() > 1024 {
            *self = Self::default();
        }
        self.bytes.clear();
        self.ends.clear();
        self.numbers.clear();
    }

    pub fn size(&self) -> usize {
        self.bytes.len() + self.ends.len() * 8 + self.numbers.capacity() * 6
    }
}

#[inline]
fn stored<'a>(bytes: &'a [u8], ends: &[usize], number: u32) -> &'a [u8] {
    &bytes[(number as usize).checked_sub(1).map_or(0, |before| ends[before])..ends[number as usize]]
}
