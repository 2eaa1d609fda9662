//! The explanation of play: facts for programs, and words for the table.
//!
//! Traced code pauses at each trace op. The [`Recorder`] copies out the numbers that the op names,
//! and after the run it has them made into [`Step`]s, by the module for their kind.

mod choices;
mod points;
mod recorder;
mod rolls;
mod step;
mod waits;
mod words;

pub(crate) use recorder::{ReachedParts, Recorder};
pub use step::{Fact, Step, transcript};
pub use words::entry_summary;
