//! A second, plain account of what a checked scenario means.
//!
//! It shares the front end with the product, and nothing after it: it walks the core's tree as it
//! stands, with no compiler, no optimiser and no solver. It is written to be plainly right, and is slow.

mod best;
mod interpreter;
mod play;
mod steps;
mod tree;
mod walk;
mod world;

pub use best::best_mean;
pub use interpreter::Halt;
pub use play::{Ending, play};
pub use steps::Steps;
pub use tree::GiveUp;
pub use walk::{Odds, walk};
