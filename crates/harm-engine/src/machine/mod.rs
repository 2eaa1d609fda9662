//! The one interpreter: a compiler from the core to register code, and the machine that runs it.
//!
//! The machine stops at each roll and choice, and whoever drives it supplies the answer: play from
//! a generator or the host, sampling from a generator, exact analysis with every answer in turn.

mod code;
mod compile;
mod dice;
mod fault;
mod live;
mod optimise;
mod run;
mod shortcuts;

pub use code::{Code, Grid, LastLoop, ListId, Op, Reg, Says, SheetAt, Site};
pub use compile::{Purpose, compile_node, compile_scenario};
pub use dice::{Dice, Throw};
pub use fault::{Fault, Speller};
pub use live::{Live, liveness};
pub use run::{Machine, Pause};
pub use shortcuts::{Shortcut, Shortcuts};
