//! The chances of each node's edges, with each distinct row of them stored once.
//!
//! An attack has the same chances in every state that agrees on its target, though it leads to
//! other states. So a large graph has few distinct rows, and an edge costs little more than its
//! target.

use std::hash::Hasher;

use hashbrown::{HashTable, hash_table::Entry};
use rustc_hash::FxHasher;

use crate::{budget::make_room, weight::Weight};

/// A row and its control byte, and the row again for while the table grows.
const TABLE_ENTRY_BYTES: usize = 2 * size_of::<Row>() + 1;
/// What a true fraction holds on the heap.
const FRACTION_BYTES: usize = 64;

#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    start: u32,
    pub len: u32,
}

pub(super) struct ChanceRows<W> {
    /// The rows, end to end.
    chances: Vec<W>,
    rows: HashTable<Row>,
}

impl<W: Weight> ChanceRows<W> {
    pub fn new() -> Self {
        Self {
            chances: vec![],
            rows: HashTable::new(),
        }
    }

    #[inline]
    pub fn get(&self, row: Row) -> &[W] {
        row.of(&self.chances)
    }

    #[inline]
    pub fn find(&self, wanted: &[W]) -> Option<Row> {
        let is_same = |row: &Row| self.get(*row) == wanted;
        self.rows.find(hash(wanted), is_same).copied()
    }

    pub fn find_or_add(&mut self, wanted: &[W]) -> Row {
        let Self { chances, rows } = self;
        let is_same = |row: &Row| row.of(chances) == wanted;
        match rows.entry(hash(wanted), is_same, |row| hash(row.of(chances))) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(place) => {
                let row = Row {
                    start: chances.len() as u32,
                    len: wanted.len() as u32,
                };
                place.insert(row);
                make_room(chances, wanted.len());
                chances.extend_from_slice(wanted);
                row
            }
        }
    }

    /// About how much memory it takes, in bytes.
    pub fn size(&self) -> usize {
        let on_the_heap = if W::IS_EXACT { FRACTION_BYTES } else { 0 };
        self.chances.capacity() * (size_of::<W>() + on_the_heap)
            + self.rows.capacity() * TABLE_ENTRY_BYTES
    }
}

impl Row {
    #[inline]
    fn of<W>(self, chances: &[W]) -> &[W] {
        &chances[self.start as usize..][..self.len as usize]
    }
}

#[inline]
fn hash<W: Weight>(chances: &[W]) -> u64 {
    let mut hasher = FxHasher::default();
    for chance in chances {
        // A float's low bits are often all 0, and those are the ones that this hasher mixes best.
        hasher.write_u64(chance.float().to_bits().swap_bytes());
    }
    hasher.finish()
}
