//! One module for each command, with its flags and its help.

pub mod check;
pub mod dice;
pub mod diff;
pub mod doc;
pub mod levers;
pub mod list;
pub mod lsp;
pub mod new;
pub mod odds;
pub mod play;
pub mod run;
pub mod sim;
pub mod sweep;
pub mod test;
pub mod tune;
pub mod why;

use std::sync::LazyLock;

/// A seed that is short enough to read out and type back in.
/// It is drawn once, so that under `--watch` a change in a sample comes from the edit.
pub fn fresh_seed() -> u64 {
    static SEED: LazyLock<u64> = LazyLock::new(|| rand::random_range(0..1_000_000));
    *SEED
}
