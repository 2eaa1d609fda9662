//! Each release's use of the Rust API, which the tests compile. `freeze` adds to this list.

// A frozen program cannot be mended to suit a newer lint or layout, a deprecation or a new variant.
#![allow(warnings, clippy::all)]

#[path = "freezer/signatures.rs"]
mod next_release;
#[rustfmt::skip]
#[path = "1/signatures.rs"]
mod release_1;
