//! Packed states, numbered in the order that they are met.
//!
//! This is an interner. The bytes of all the states lie end to end, and the hash table holds only
//! their numbers, so a state costs little more than its bytes and needs no allocation of its own.

use std::hash::BuildHasher;

use hashbrown::{HashTable, hash_table::Entry};
use rustc_hash::FxBuildHasher;

/// A state, by its number in a graph.
pub(crate) type Node = u32;

const BLOCK_BYTES: usize = 1 << 18;
/// A number and its control byte, and the number again for while the table grows.
const TABLE_ENTRY_BYTES: usize = 2 * size_of::<u32>() + 1;
/// Clearing takes as long as the table is large, so one with room for more than this is let go.
const MOST_ENTRIES_TO_CLEAR: usize = 1024;

#[derive(Default)]
pub(crate) struct States {
    store: Store,
    numbers: HashTable<u32>,
}

impl States {
    pub fn len(&self) -> usize {
        self.store.ends.len()
    }

    pub fn get(&self, number: u32) -> &[u8] {
        self.store.get(number)
    }

    /// The state's number, and whether it is new.
    #[inline]
    pub fn number(&mut self, state: &[u8]) -> (u32, bool) {
        let Self { store, numbers } = self;
        let hash = |state: &[u8]| FxBuildHasher.hash_one(state);
        let is_same = |known: &u32| store.get(*known) == state;
        let rehash = |known: &u32| hash(store.get(*known));
        match numbers.entry(hash(state), is_same, rehash) {
            Entry::Occupied(known) => (*known.get(), false),
            Entry::Vacant(place) => {
                let number = store.ends.len() as u32;
                place.insert(number);
                store.push(state);
                (number, true)
            }
        }
    }

    pub fn clear(&mut self) {
        if self.numbers.capacity() > MOST_ENTRIES_TO_CLEAR || self.store.blocks.len() > 1 {
            *self = Self::default();
            return;
        }
        if let Some(only_block) = self.store.blocks.first_mut() {
            only_block.clear();
        }
        self.store.ends.clear();
        self.numbers.clear();
    }

    /// About how much memory it takes, in bytes.
    pub fn size(&self) -> usize {
        self.store.size() + self.numbers.capacity() * TABLE_ENTRY_BYTES
    }
}

/// The states' bytes, in blocks. One vector would need its own size again each time that it grew.
#[derive(Default)]
struct Store {
    blocks: Vec<Vec<u8>>,
    /// By state.
    ends: Vec<End>,
    /// The memory of all but the last block.
    full_bytes: usize,
}

/// A state starts where the one before it ends, unless it is the first of its block.
#[derive(Clone, Copy)]
struct End {
    block: u32,
    offset: u32,
}

impl Store {
    #[inline]
    fn get(&self, number: u32) -> &[u8] {
        let end = self.ends[number as usize];
        let mut start = 0;
        if let Some(previous) = (number as usize).checked_sub(1)
            && self.ends[previous].block == end.block
        {
            start = self.ends[previous].offset;
        }
        &self.blocks[end.block as usize][start as usize..end.offset as usize]
    }

    #[inline]
    fn push(&mut self, state: &[u8]) {
        if let Some(last) = self.blocks.last_mut()
            && last.len() + state.len() <= BLOCK_BYTES
        {
            last.extend_from_slice(state);
        } else {
            self.start_block(state);
        }
        let block = self.blocks.len() - 1;
        self.ends.push(End {
            block: block as u32,
            offset: self.blocks[block].len() as u32,
        });
    }

    fn start_block(&mut self, first_state: &[u8]) {
        if let Some(full) = self.blocks.last_mut() {
            full.shrink_to_fit();
            self.full_bytes += full.len();
        }
        self.blocks.push(first_state.to_vec());
    }

    fn size(&self) -> usize {
        let last_block = self.blocks.last().map_or(0, Vec::capacity);
        self.full_bytes + last_block + self.ends.capacity() * size_of::<End>()
    }
}
