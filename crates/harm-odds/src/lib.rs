//! Exact odds, best play and sampling for a scenario's measures.
//!
//! ```
//! use harm_engine::{LoadOptions, Scenario, Source};
//!
//! let text = "use fortuna \n character clock=5 \n harm 1 \n measure dead";
//! let scenario = Scenario::load(Source::new("miracle.harm", text), &LoadOptions::new())?;
//! let report = harm_odds::solve(&scenario, &harm_odds::Solving::new())?;
//! assert!(report.snapshot().contains("dead = true: 91.666667%"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate does not know how any rule works. It runs the engine's own code, and supplies every
//! answer to each roll in turn.

mod exact;
mod explore;
mod options;
mod report;
mod sampling;
mod threads;
mod weight;
mod witness;

pub use exact::solve;
pub use options::{Gm, Sampling, Solving, Unsolved};
#[doc(hidden)]
pub use report::percent;
pub use report::{Measure, Method, Report};
pub use sampling::sample;
