//! The words behind the texts on a sheet.
//!
//! The machine holds a text as its key, a hash that is the same for "Cut" and "cut". To show the
//! text again, whatever holds the key keeps its spelling too. The first spelling stands for as
//! long as the key is held.

use std::sync::Arc;

/// Gives the spelling of a text's key, if it knows one.
pub(crate) type Spell<'a> = &'a dyn Fn(i64) -> Option<Arc<str>>;

/// Whether a cell may hold a text. Every key is this large, and few numbers are.
pub(crate) fn may_be_key(cell: i64) -> bool {
    const LEAST_KEY: i64 = 1 << 62;
    cell >= LEAST_KEY
}

/// The spelling of each text among one sheet's cells, by its key. A sheet has few texts, and a
/// game may have many sheets, so this is a list with no room to spare.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Spellings(Vec<(i64, Arc<str>)>);

impl Spellings {
    pub fn get(&self, key: i64) -> Option<Arc<str>> {
        let (_, spelling) = self.0.iter().find(|(known, _)| *known == key)?;
        Some(spelling.clone())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each key, with its spelling.
    pub fn iter(&self) -> impl Iterator<Item = (i64, Arc<str>)> {
        self.0.iter().cloned()
    }

    /// Drops the texts that have left `cells`, and adds those that `spell` knows among them.
    pub fn update(&mut self, cells: &[i64], spell: impl Fn(i64) -> Option<Arc<str>>) {
        self.0.retain(|(key, _)| cells.contains(key));
        for &cell in cells {
            if may_be_key(cell)
                && !self.has(cell)
                && let Some(spelling) = spell(cell)
            {
                self.0.reserve_exact(1);
                self.0.push((cell, spelling));
            }
        }
    }

    /// The steps that an [`update`](Self::update) counts for, against the limit on steps.
    pub fn update_steps(&self, cells: &[i64]) -> i64 {
        const COMPARISONS_IN_A_STEP: usize = 8;

        let comparisons = cells.len().saturating_mul(self.0.len());
        (cells.len() + comparisons / COMPARISONS_IN_A_STEP) as i64
    }

    fn has(&self, key: i64) -> bool {
        self.0.iter().any(|(known, _)| *known == key)
    }
}
