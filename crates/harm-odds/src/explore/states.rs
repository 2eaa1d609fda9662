//! Packed states, numbered in the order that they are met.

use std::hash::BuildHasher;

use hashbrown::{HashTable, hash_table::Entry};
use rustc_hash::FxBuildHasher;

#[derive(Default)]
pub(crate) struct States {
    store: Store,
    numbers: HashTable<u32>,
}

/// The states' bytes, in blocks. One vector would need its own size again each time that it grew.
#[derive(Default)]
struct Store {
    blocks: Vec<Vec<u8>>,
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

const BLOCK: usize = 1 << 18;

impl Store {
    #[inline]
    fn get(&self, number: u32) -> &[u8] {
        let end = self.ends[number as usize];
        let before = (number as usize)
            .checked_sub(1)
            .map(|before| self.ends[before]);
        let start = before
            .filter(|before| before.block == end.block)
            .map_or(0, |before| before.offset);
        &self.blocks[end.block as usize][start as usize..end.offset as usize]
    }

    #[inline]
    fn push(&mut self, state: &[u8]) {
        match self.blocks.last_mut() {
            Some(last) if last.len() + state.len() <= BLOCK => last.extend_from_slice(state),
            last => {
                if let Some(full) = last {
                    full.shrink_to_fit();
                    self.full_bytes += full.len();
                }
                self.blocks.push(state.to_vec());
            }
        }
        let block = self.blocks.len() - 1;
        self.ends.push(End {
            block: block as u32,
            offset: self.blocks[block].len() as u32,
        });
    }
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
        match numbers.entry(
            hash(state),
            |known| store.get(*known) == state,
            |known| hash(store.get(*known)),
        ) {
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
        // Clearing takes as long as the table is large, so one that grew is let go.
        if self.numbers.capacity() > 1024 || self.store.blocks.len() > 1 {
            *self = Self::default();
        }
        self.store.blocks.iter_mut().for_each(Vec::clear);
        self.store.ends.clear();
        self.numbers.clear();
    }

    pub fn size(&self) -> usize {
        let Store {
            blocks,
            ends,
            full_bytes,
        } = &self.store;
        // The table is in memory twice while it grows.
        full_bytes
            + blocks.last().map_or(0, Vec::capacity)
            + ends.capacity() * 8
            + self.numbers.capacity() * 9
    }
}
