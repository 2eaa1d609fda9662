//! What a game holds apart from its sheets: `rounds`, the latest event's results, and the `let`s.

use std::sync::Arc;

use harm_dsl::ir::{ABSENT, Program, ROUNDS};
use rustc_hash::FxHashMap;

use crate::spellings::may_be_key;

/// The results follow `rounds`, and the `let`s follow the results.
const FIRST_RESULT: usize = ROUNDS + 1;

/// The globals' raw values, and the spellings of the texts among them.
///
/// A text keeps its first spelling for as long as any global holds it. Spellings are
/// reference-counted, so that changing one global costs the same however many there are.
#[derive(Clone, Debug)]
pub(crate) struct Globals {
    values: Vec<i64>,
    texts: HeldTexts,
}

impl Globals {
    /// As a game starts: no rounds, no results and no `let`s.
    pub fn blank(program: &Program) -> Self {
        let results = vec![ABSENT; program.results.len()];
        Self::new(0, &results, &[], |_| None)
    }

    pub fn new(
        rounds: i64,
        results: &[i64],
        lets: &[i64],
        spell: impl Fn(i64) -> Option<Arc<str>>,
    ) -> Self {
        let values = [&[rounds], results, lets].concat();
        let mut texts = HeldTexts::default();
        for value in &values {
            texts.hold(*value, &spell);
        }
        Self { values, texts }
    }

    /// All of them, by the numbers that code knows them by.
    pub fn values(&self) -> &[i64] {
        &self.values
    }

    pub fn rounds(&self) -> i64 {
        self.values[ROUNDS]
    }

    /// Each of the ruleset's results, or [`ABSENT`] if the latest event did not report it.
    pub fn results(&self, program: &Program) -> &[i64] {
        &self.values[FIRST_RESULT..][..program.results.len()]
    }

    /// Each `let`, in the order of the game's scope.
    pub fn lets(&self, program: &Program) -> &[i64] {
        &self.values[FIRST_RESULT + program.results.len()..]
    }

    pub fn spelling(&self, key: i64) -> Option<Arc<str>> {
        self.texts.0.get(&key)?.spelling.clone()
    }

    /// Makes room for one more `let`.
    pub fn add_let(&mut self) {
        self.values.push(0);
    }

    /// Drops all but the first `count` globals.
    pub fn truncate(&mut self, count: usize) {
        for value in self.values.drain(count..) {
            self.texts.release(value);
        }
    }

    /// Sets one global.
    pub fn set(&mut self, global: usize, value: i64, spell: impl Fn(i64) -> Option<Arc<str>>) {
        self.set_all(std::iter::once((global, value)), spell);
    }

    /// Sets some globals at once, so that a text can pass from one of them to another.
    pub fn set_all(
        &mut self,
        changes: impl Iterator<Item = (usize, i64)> + Clone,
        spell: impl Fn(i64) -> Option<Arc<str>>,
    ) {
        for (_, value) in changes.clone() {
            self.texts.hold(value, &spell);
        }
        for (global, value) in changes {
            let old = std::mem::replace(&mut self.values[global], value);
            self.texts.release(old);
        }
    }

    /// Sets some globals that are never texts, which is quicker.
    #[inline]
    pub fn set_numbers(&mut self, changes: impl Iterator<Item = (usize, i64)>) {
        for (global, value) in changes {
            self.values[global] = value;
        }
    }
}

/// The texts that some global holds, by their keys.
#[derive(Clone, Debug, Default)]
struct HeldTexts(FxHashMap<i64, HeldText>);

#[derive(Clone, Debug, Default)]
struct HeldText {
    holders: usize,
    /// A very large number looks like a key, and has none.
    spelling: Option<Arc<str>>,
}

impl HeldTexts {
    /// One more global has this value.
    fn hold(&mut self, value: i64, spell: impl Fn(i64) -> Option<Arc<str>>) {
        if may_be_key(value) {
            let text = self.0.entry(value).or_default();
            text.holders += 1;
            if text.spelling.is_none() {
                text.spelling = spell(value);
            }
        }
    }

    /// One fewer global has this value.
    fn release(&mut self, value: i64) {
        if may_be_key(value)
            && let Some(text) = self.0.get_mut(&value)
        {
            text.holders -= 1;
            if text.holders == 0 {
                self.0.remove(&value);
            }
        }
    }
}
