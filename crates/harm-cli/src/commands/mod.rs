//! One module for each command, with its flags and its help.

pub mod check;
pub mod list;
pub mod run;
pub mod test;

/// A seed that is short enough to read out and type back in.
fn fresh_seed() -> u64 {
    rand::random_range(0..1_000_000)
}
