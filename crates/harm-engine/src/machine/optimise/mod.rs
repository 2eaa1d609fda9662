//! Makes code that will run many times shorter. No pass changes the odds of a result, and only
//! `late_rolls` changes the dice drawn.
//!
//! | Pass | What it does |
//! |---|---|
//! | `prune` | Removes the ops that nothing needs |
//! | `narrow` | Removes the tests and bounds that the `ranges` of registers settle |
//! | `tabulate` | Turns arithmetic on small numbers into a table |
//! | `thread` | Sends a jump past the tests that are settled on its way |
//! | `fuse` | Turns a few dice, and what follows from them alone, into one op |
//! | `late_rolls` | Puts off a roll that may never be read |
//!
//! `passes` runs the first four in order. Fused code can only be run, so a driver asks for that
//! apart. So does a solver for late rolls, for `guards` on what it forgets, and for what is
//! `moot`, which changes no code.

mod fuse;
mod guards;
mod interval;
mod late_rolls;
mod moot;
mod narrow;
mod passes;
mod prune;
mod ranges;
mod splice;
mod tabulate;
mod thread;

pub use guards::FORGOTTEN;
pub use late_rolls::Choices;
pub use moot::Moot;
pub use prune::Keep;
