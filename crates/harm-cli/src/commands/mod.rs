//! One module for each command, with its flags and its help.

pub mod check;
pub mod dice;
pub mod diff;
pub mod doc;
pub mod levers;
pub mod list;
pub mod new;
pub mod odds;
pub mod play;
pub mod run;
pub mod sim;
pub mod sweep;
pub mod test;
pub mod tune;
pub mod why;

/// A seed that is short enough to read out and type back in.
pub fn fresh_seed() -> u64 {
    rand::random_range(0..1_000_000)
}
