//! The texts that a game holds apart from its sheets: in the latest event's results, and in `let`s.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::character::LEAST_KEY;

/// The spelling of each text among the globals, by its key.
///
/// A text keeps its first spelling for as long as any global holds it. The holders are counted, so
/// that changing one global costs the same however many there are.
#[derive(Clone, Debug, Default)]
pub(crate) struct GlobalSpellings(FxHashMap<i64, Text>);

#[derive(Clone, Debug, Default)]
struct Text {
    holders: usize,
    /// A very large number looks like a key, and has none.
    spelling: Option<Arc<str>>,
}

impl GlobalSpellings {
    pub fn get(&self, key: i64) -> Option<Arc<str>> {
        self.0.get(&key)?.spelling.clone()
    }

    /// Sets some globals at once, so that a text can pass from one of them to another.
    pub fn assign(
        &mut self,
        globals: &mut [i64],
        values: impl Iterator<Item = (usize, i64)> + Clone,
        spell: impl Fn(i64) -> Option<Arc<str>>,
    ) {
        for (_, value) in values.clone() {
            self.hold(value, &spell);
        }
        for (global, value) in values {
            self.release(std::mem::replace(&mut globals[global], value));
        }
    }

    /// One more global has this value.
    pub fn hold(&mut self, value: i64, spell: impl FnOnce(i64) -> Option<Arc<str>>) {
        if value >= LEAST_KEY {
            let text = self.0.entry(value).or_default();
            text.holders += 1;
            text.spelling = text.spelling.take().or_else(|| spell(value));
        }
    }

    /// One fewer global has this value.
    pub fn release(&mut self, value: i64) {
        if value >= LEAST_KEY
            && let Some(text) = self.0.get_mut(&value)
        {
            text.holders -= 1;
            if text.holders == 0 {
                self.0.remove(&value);
            }
        }
    }
}
