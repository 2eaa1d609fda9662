//! Reads any text as a ruleset, and describes what it accepts.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(rules) = harm_fuzz::ruleset(text) {
        std::hint::black_box((rules.outline(), rules.parts(), rules.rulebook()));
    }
});
