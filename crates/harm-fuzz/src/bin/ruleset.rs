//! Reads any text as a ruleset, and describes what it accepts.

#![no_main]

use std::hint::black_box;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(rules) = harm_fuzz::ruleset(text) {
        black_box(rules.outline());
        black_box(rules.parts());
        black_box(rules.rulebook());
        black_box(rules.handout().markdown());
    }
});
