//! From the core to register code.
//!
//! Code is made in three stages:
//!
//! 1. **Write.** One walk over the core emits ops. Every call is written out in place, and the walk
//!    carries `facts`: which registers hold a constant or a copy. Arithmetic on constants is done
//!    on the spot, and a branch that they rule out is never written. So the code for a line is
//!    specialised to that line's arguments, settings and answers. The [`Purpose`] decides which
//!    traces and markers are written.
//! 2. **Optimise**, if the code will run often enough to repay it. See `machine::optimise`.
//! 3. **Fuse**, if a driver only wants to run it with dice.
//!
//! A sheet's slots are registers wherever it is known whose they are. Where that is known only in
//! play there are two ways on: `unrolled` writes the code apart for each character that it might
//! be, and `seated` has the machine find the sheet.
//!
//! This module is the first stage. `entry` has the two ways in, and `compiler` has the state of the
//! walk. `registers`, `emit` and `jumps` write single ops. Each other module compiles one group of
//! the core's constructs, and they call each other as the constructs nest.

mod causes;
mod characters;
mod compiler;
mod conditions;
mod emit;
mod entry;
mod events;
mod facts;
mod jumps;
mod loops;
mod passing;
mod places;
mod purpose;
mod questions;
mod readings;
mod registers;
mod repeat;
mod seated;
mod sheets;
mod touched;
mod traces;
mod unrolled;
mod values;

pub use entry::{DRIVERS_COUNT, compile_node, compile_scenario};
pub use purpose::Purpose;
