//! The one interpreter: a compiler from the core to register code, and the machine that runs it.
//!
//! The machine stops at each roll, choice and marker, and whoever drives it decides how it goes on.
//! A driver may answer from a generator, ask its host, or try every answer in turn.
//!
//! Each module uses only those in the rows above its own:
//!
//! | Modules | Their job |
//! |---|---|
//! | `op`, `generator`, `fault`, `shortcuts`, `time_bound` | The plain types |
//! | `code`, `throw` | A compiled program, and one roll |
//! | `run` | Running code |
//! | `liveness`, `breakpoints`, `print` | Looking into it |
//! | `stretch`, `speller` | Ops that read no state, and numbers as words |
//! | `optimise`, `diagnose` | Shorter code, and faults as errors |
//! | `compile` | From the core to code |

mod breakpoints;
mod code;
mod compile;
mod diagnose;
mod fault;
mod generator;
mod liveness;
mod op;
mod optimise;
mod print;
mod run;
mod shortcuts;
mod speller;
mod stretch;
mod throw;
mod time_bound;

pub use breakpoints::Breakpoints;
pub use code::{
    AskAt, Code, Grid, InHand, LastLoop, Reading, Readings, Says, Seating, SheetAt, Site, Storage,
};
pub use compile::{DRIVERS_COUNT, Purpose, compile_node, compile_scenario};
pub use fault::Fault;
pub use generator::Generator;
pub use liveness::{Live, Liveness, liveness};
pub use op::{Comparison, Landmark, ListReg, Op, Reg, Test};
pub use optimise::{Choices, FORGOTTEN, Keep, Moot};
pub use run::{Machine, Pause, Seats};
pub use shortcuts::{Shortcut, Shortcuts};
pub use speller::Speller;
pub use stretch::Stretch;
pub use throw::{FallenDie, Throw};
pub use time_bound::TimeBound;
