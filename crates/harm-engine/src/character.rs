//! A character's state as a plain value, and its way into and out of the machine.

use std::sync::Arc;

use harm_dsl::ir::Program;

use crate::machine::{Machine, SheetAt};

/// Every text's key is at least this large, and few numbers are.
pub(crate) const LEAST_KEY: i64 = 1 << 62;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Character {
    /// The slots, and then each list as its length and its cells.
    pub cells: Vec<i64>,
    pub spellings: Spellings,
}

/// The spelling of each text among some cells, by its key.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Spellings(pub Vec<(i64, Arc<str>)>);

impl Spellings {
    pub fn get(&self, key: i64) -> Option<Arc<str>> {
        self.0
            .iter()
            .find(|(known, _)| *known == key)
            .map(|(_, text)| text.clone())
    }

    /// The steps that an [`update`](Self::update) counts for.
    pub fn effort(&self, cells: &[i64]) -> i64 {
        (cells.len() + cells.len().saturating_mul(self.0.len()) / 8) as i64
    }

    /// Drops the texts that have left `cells`, and adds those that `spell` knows among them.
    pub fn update(&mut self, cells: &[i64], spell: impl Fn(i64) -> Option<Arc<str>>) {
        self.0.retain(|(key, _)| cells.contains(key));
        for &cell in cells.iter().filter(|cell| **cell >= LEAST_KEY) {
            if self.0.iter().all(|(key, _)| *key != cell) {
                let text = spell(cell).map(|text| (cell, text));
                self.0.reserve_exact(text.iter().len());
                self.0.extend(text);
            }
        }
    }
}

impl Character {
    pub fn blank(program: &Program) -> Self {
        Self {
            cells: vec![0; program.slots + program.lists.len()],
            spellings: Spellings::default(),
        }
    }

    /// The cells of each list.
    pub fn lists<'a>(&'a self, program: &Program) -> impl Iterator<Item = &'a [i64]> + use<'a> {
        let mut rest = &self.cells[program.slots..];
        std::iter::from_fn(move || {
            let (length, after) = rest.split_first()?;
            let (cells, after) = after.split_at(*length as usize);
            rest = after;
            Some(cells)
        })
    }

    #[inline]
    pub fn load(&self, program: &Program, at: SheetAt, machine: &mut Machine) {
        machine.memory[at.slots as usize..][..program.slots]
            .copy_from_slice(&self.cells[..program.slots]);
        for (list, cells) in machine.lists[at.lists as usize..]
            .iter_mut()
            .zip(self.lists(program))
        {
            list.clear();
            // Most lists are empty, and copying nothing still costs a call.
            if !cells.is_empty() {
                list.extend_from_slice(cells);
            }
        }
    }

    #[inline]
    pub fn store(&mut self, program: &Program, at: SheetAt, machine: &Machine) {
        let lists = &machine.lists[at.lists as usize..][..program.lists.len()];
        self.cells.truncate(program.slots);
        self.cells
            .copy_from_slice(&machine.memory[at.slots as usize..][..program.slots]);
        self.cells
            .reserve_exact(lists.iter().fold(0, |cells, list| cells + list.len() + 1));
        for list in lists {
            self.cells.push(list.len() as i64);
            if !list.is_empty() {
                self.cells.extend_from_slice(list);
            }
        }
    }
}
