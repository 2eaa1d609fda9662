//! From a scenario's code to a graph of states and the chances between them.
//!
//! A state is a place in the code, and the registers and lists that can still matter there. To find
//! what follows one, the engine's machine is set to it and run with every result of each roll in
//! turn.
//!
//! | Modules | Their job |
//! |---|---|
//! | `compile`, `markers` | The code, and what its markers mean here |
//! | `lines`, `parts` | The parts of it that can be solved apart |
//! | `states`, `varint` | Bytes by number, and numbers as bytes |
//! | `stages`, `time_ahead` | Its loops, and how long the rest of play can last |
//! | `columns`, `rows`, `timers`, `forgetting` | What is live and yet cannot matter |
//! | `rounds`, `symmetry`, `shapes` | What a state holds at each op, and which states are as one |
//! | `model`, `passage` | The code with all that is known of it beforehand |
//! | `packing`, `features`, `dice_words` | A state as bytes, and in the game's words |
//! | `outcomes`, `throws`, `crossing`, `outcome_cache` | What can come of a roll, and of the code after it |
//! | `interrupt`, `forks`, `found`, `expand` | The states that follow one state |
//! | `chance_rows`, `graph`, `last_rounds`, `worker`, `explorer` | The whole graph |
//!
//! Each uses only those that are listed before it.

mod chance_rows;
mod columns;
mod compile;
mod crossing;
mod dice_words;
mod expand;
mod explorer;
mod features;
mod forgetting;
mod forks;
mod found;
mod graph;
mod interrupt;
mod last_rounds;
mod lines;
mod markers;
mod model;
mod outcome_cache;
mod outcomes;
mod packing;
mod parts;
mod passage;
mod rounds;
mod rows;
mod shapes;
mod stages;
mod states;
mod symmetry;
mod throws;
mod time_ahead;
mod timers;
mod varint;
mod worker;

pub(crate) use compile::{compile, compile_keeping};
pub(crate) use expand::Expander;
pub(crate) use forgetting::true_to_the_sheets;
pub(crate) use found::{Crash, Draw, Way};
pub(crate) use graph::{Graph, Kind, RunOut};
pub(crate) use interrupt::Interrupt;
pub(crate) use model::{Model, literal};
pub(crate) use packing::CodePlace;
pub(crate) use parts::Parts;
pub(crate) use stages::{Passes, Stage};
pub(crate) use states::{Node, States};
