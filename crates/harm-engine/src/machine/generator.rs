//! The seeded generator.

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

/// The generator's state is four words.
const WORDS: usize = 4;
const WORD_BYTES: usize = 8;
const WORD_DIGITS: usize = 16;

/// Faces are drawn from the generator's raw output, and not through `rand`'s ranges, whose method
/// has changed between versions. A seed must give the same dice in every release.
#[derive(Clone, Debug, PartialEq)]
pub struct Generator(Xoshiro256PlusPlus);

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// Its state, as a save keeps it: four words of 16 digits.
    pub fn to_hex(&self) -> String {
        // serde is the only way to the generator's words.
        let state = serde_json::to_value(&self.0).unwrap_or_default();
        let words = state["s"].as_array().into_iter().flatten();
        words
            .filter_map(serde_json::Value::as_u64)
            .map(|word| format!("{word:016x}"))
            .collect()
    }

    /// `None` unless [`to_hex`](Self::to_hex) could have written these digits.
    pub fn from_hex(digits: &str) -> Option<Self> {
        if digits.len() != WORDS * WORD_DIGITS {
            return None;
        }
        let mut seed = [0; WORDS * WORD_BYTES];
        for (at, bytes) in seed.chunks_exact_mut(WORD_BYTES).enumerate() {
            let word = digits.get(at * WORD_DIGITS..(at + 1) * WORD_DIGITS)?;
            let word = u64::from_str_radix(word, 16).ok()?;
            bytes.copy_from_slice(&word.to_le_bytes());
        }
        // The generator is never in the state of all zeros.
        if seed.iter().all(|byte| *byte == 0) {
            return None;
        }
        Some(Self(Xoshiro256PlusPlus::from_seed(seed)))
    }

    /// A number from 0 up to, and not including, `count`, by Lemire's method.
    ///
    /// The high word of a random word times `count` is the number. A few products would make some
    /// numbers likelier than others: those whose low word is below 2^64 mod `count`. They are drawn
    /// again. That remainder is less than `count`, so the division is hardly ever needed.
    #[inline]
    pub fn below(&mut self, count: u64) -> u64 {
        loop {
            let product = u128::from(self.0.next_u64()) * u128::from(count);
            let low = product as u64;
            if low >= count || low >= count.wrapping_neg() % count.max(1) {
                return (product >> 64) as u64;
            }
        }
    }
}
