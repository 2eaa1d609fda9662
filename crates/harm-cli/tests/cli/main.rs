//! The `harm` binary, run as a user would run it, on the data in `tests/`, `examples/` and `docs/`.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod as_saved;
mod case_blocks;
mod cases;
mod comparisons;
mod completion;
mod dice;
mod docs;
mod examples;
mod fights;
mod handouts;
mod harness;
mod language;
mod lsp;
mod new;
mod odds;
mod output;
mod pages;
mod paths;
mod play;
mod questions;
mod releases;
mod rulebook;
mod saves;
mod scenario_warnings;
mod scenarios;
mod sittings;
mod slips;
mod solver_limits;
mod systems;
mod terminal;
mod text;
mod tweaks;
mod watch;
