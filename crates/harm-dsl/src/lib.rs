//! Turns the text of rulesets and scenarios into checked programs.
//!
//! This crate knows no dice results, no character's state and no file system: files reach it
//! through a [`Loader`]. Most programs want `harm-engine`, which re-exports everything here.

mod check;
mod diff;
mod duration;
mod error;
mod limits;
mod load;
mod normal;
mod outline;
mod ron;
mod rulebook;
mod ruleset;
mod scenario;
mod source;
mod syntax;
mod text;
mod value;

/// The checked program, as `harm-engine` and `harm-odds` read it. Not for other crates: it
/// changes between releases.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod ir;

pub use diff::Difference;
pub use error::{Error, Problem, Severity};
pub use limits::Limits;
pub use load::{LoadOptions, Loader};
pub use outline::{
    DrawnAs, EventOutline, FieldOutline, Kind, ListOutline, Outline, Owner, Parameter,
    QuestionOutline, SettingOutline, ValueOutline, Written,
};
pub use ruleset::{Part, Ruleset};
pub use scenario::Scenario;
pub use source::{Location, Source};
pub use text::printable;
pub use value::Value;
