//! Packed states, numbered in the order that they are met.
//!
//! This is an interner. The bytes of all the states lie end to end, and a hash table holds only
//! their numbers, so a state costs little more than its bytes and needs no allocation of its own.

use std::hash::BuildHasher;

use hashbrown::{HashTable, hash_table::Entry};
use rustc_hash::FxBuildHasher;

/// A state, by its number in a graph.
pub(crate) type Node = u32;

const BLOCK_BYTES: usize = 1 << 18;
/// An entry and its control byte, and half as much again for while the table grows.
const TABLE_ENTRY_BYTES: usize = 14;
/// Clearing takes as long as the table is large, so one with room for more than this is let go.
const MOST_ENTRIES_TO_CLEAR: usize = 1024;

/// A state's bytes, with their hash.
#[derive(Clone, Copy)]
pub(crate) struct Hashed<'a> {
    pub bytes: &'a [u8],
    pub hash: u32,
}

impl<'a> From<&'a [u8]> for Hashed<'a> {
    #[inline]
    fn from(bytes: &'a [u8]) -> Self {
        let hash = FxBuildHasher.hash_one(bytes) as u32;
        Self { bytes, hash }
    }
}

#[derive(Default)]
pub(crate) struct States {
    store: Store,
    index: Index,
}

impl States {
    pub fn len(&self) -> usize {
        self.store.len()
    }

    #[inline]
    pub fn get(&self, number: u32) -> &[u8] {
        self.store.get(number)
    }

    /// The state's number, and whether it is new.
    #[inline]
    pub fn number<'a>(&mut self, state: impl Into<Hashed<'a>>) -> (u32, bool) {
        self.index.number(&mut self.store, state.into())
    }

    pub fn clear(&mut self) {
        if self.index.0.capacity() > MOST_ENTRIES_TO_CLEAR || self.store.blocks.len() > 1 {
            *self = Self::default();
            return;
        }
        if let Some(only_block) = self.store.blocks.first_mut() {
            only_block.clear();
        }
        self.store.ends.clear();
        self.index.0.clear();
    }

    /// About how much memory it takes, in bytes.
    pub fn size(&self) -> usize {
        self.store.size() + self.index.size()
    }
}

/// Finds some of a store's states by their bytes.
#[derive(Clone, Default)]
pub(super) struct Index(HashTable<Known>);

/// With the hash at hand, the table can grow without reading any state.
#[derive(Clone, Copy)]
struct Known {
    number: u32,
    hash: u32,
}

/// The table uses both ends of a 64-bit hash.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << u32::BITS | u64::from(hash)
}

impl Index {
    #[inline]
    pub fn find(&self, store: &Store, state: Hashed<'_>) -> Option<u32> {
        let is_same = |known: &Known| store.get(known.number) == state.bytes;
        let known = self.0.find(widen(state.hash), is_same)?;
        Some(known.number)
    }

    /// The state's number, and whether it is new. If it is, it is added to the store.
    #[inline]
    pub fn number(&mut self, store: &mut Store, state: Hashed<'_>) -> (u32, bool) {
        let Hashed { bytes, hash } = state;
        let is_same = |known: &Known| known.hash == hash && store.get(known.number) == bytes;
        match self
            .0
            .entry(widen(hash), is_same, |known| widen(known.hash))
        {
            Entry::Occupied(known) => (known.get().number, false),
            Entry::Vacant(place) => {
                let number = store.len() as u32;
                place.insert(Known { number, hash });
                store.push(bytes);
                (number, true)
            }
        }
    }

    pub fn size(&self) -> usize {
        self.0.capacity() * TABLE_ENTRY_BYTES
    }
}

/// States' bytes by number, in blocks. One vector would need its own size again each time that it
/// grew.
#[derive(Default)]
pub(crate) struct Store {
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
    fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, number: u32) -> &[u8] {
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

    pub fn size(&self) -> usize {
        let last_block = self.blocks.last().map_or(0, Vec::capacity);
        self.full_bytes + last_block + self.ends.capacity() * size_of::<End>()
    }
}
