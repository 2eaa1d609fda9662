//! A second, plain account of what a checked scenario means.
//!
//! It shares the front end with the product, and nothing after it. It walks the core's tree as it
//! stands, with no compiler, no optimiser and no solver, so a mistake in those is unlikely to be
//! made here too. It is written to be plainly right, and is slow.
//!
//! The scenario is laid out as numbered [`steps`], and the [`interpreter`] takes one step in one
//! [`world`]. [`play`](mod@play) answers each roll with seeded dice. [`tree`] tries every answer,
//! and from those trees [`walk`](mod@walk) finds the odds and [`best`] finds best play.

mod best;
mod halt;
mod interpreter;
mod odds;
mod play;
mod position;
mod roster;
mod steps;
mod tree;
mod walk;
mod world;

pub use best::best_mean;
pub use halt::Halt;
pub use interpreter::A_LINE;
pub use odds::{Chances, Odds};
pub use play::{Played, play};
pub use steps::Steps;
pub use tree::GiveUp;
pub use walk::walk;
pub use world::{Sheet, World};
