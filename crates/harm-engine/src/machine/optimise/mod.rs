//! Makes code that will run many times shorter. No pass changes a result or the dice drawn.
//!
//! | Pass | What it does |
//! |---|---|
//! | `prune` | Removes the ops that nothing needs |
//! | `narrow` | Removes the tests and bounds that the `ranges` of registers settle |
//! | `tabulate` | Turns arithmetic on small numbers into a table |
//! | `thread` | Sends a jump past the tests that are settled on its way |
//! | `fuse` | Turns a few dice, and what follows from them alone, into one op |
//!
//! `passes` runs the first four in order. Fused code can only be run, so a driver asks for that
//! apart.

mod fuse;
mod interval;
mod narrow;
mod passes;
mod prune;
mod ranges;
mod tabulate;
mod thread;

pub use prune::Keep;
