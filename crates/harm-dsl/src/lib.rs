//! Turns the text of rulesets and scenarios into checked programs.
//!
//! This crate knows no dice results, no character's state and no file system: files reach it
//! through a [`Loader`]. Most programs want `harm-engine`, which re-exports everything here.

// Reading: text to a tree.
mod load;
mod ron;
mod syntax;

// The stages after that, in order, and what they hand on.
mod declare;

mod resolve;

#[allow(missing_docs, reason = "`ir` shares some of it")]
mod model;

mod lower;

// The readers of the model.
mod diff;
mod outline;
mod rulebook;
#[allow(missing_docs, reason = "`internals` shares some of it")]
mod study;
mod warnings;

// What drives the stages.
mod ruleset;
mod scenario;

// What every stage uses.
mod budget;
#[allow(missing_docs, reason = "`internals` shares some of it")]
mod builtins;
#[allow(missing_docs, reason = "`ir` shares some of it")]
mod dice;
mod duration;
mod error;
mod limits;
mod normal;
#[allow(missing_docs, reason = "`ir` shares some of it")]
mod operator;
mod source;
mod text;
mod typed_values;
mod value;

#[doc(hidden)]
#[allow(missing_docs)]
pub mod internals;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod ir;

pub use dice::Dice;
pub use diff::Difference;
pub use error::{Edit, Error, Problem, Severity};
#[doc(hidden)]
pub use internals::Written;
pub use limits::Limits;
pub use load::{LoadOptions, Loader};
pub use model::{DrawnAs, Owner};
pub use outline::{
    EventOutline, FieldOutline, Kind, ListOutline, Outline, Parameter, QuestionOutline,
    SettingOutline, ValueOutline,
};
pub use ruleset::{Part, Ruleset};
pub use scenario::{Case, Scenario};
pub use source::{Location, Position, Source};
pub use text::printable;
pub use value::Value;
