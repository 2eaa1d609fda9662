//! Exact odds, best play and sampling for a scenario's measures, and what causes one.
//!
//! ```
//! use harm_engine::{LoadOptions, Scenario, Source};
//!
//! let rules = r#"Ruleset(format: 1, name: "Bruises", tracks: { "hurt": Track(max: 5) },
//!     events: { "hit": Event(takes: { "amount": Number }, then: "mark hurt amount") })"#;
//! let options = LoadOptions::new().rules(Source::new("bruises.ron", rules));
//! let brawl = Source::new("brawl.harm", "hit 1d6 \n measure out = hurt == 5");
//! let scenario = Scenario::load(brawl, &options)?;
//! let report = harm_odds::solve(&scenario, &harm_odds::Solving::new())?;
//! assert!(report.snapshot().contains("out = true: 33.333333%"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate does not know how any rule works. It runs the engine's own code, and supplies every
//! answer to each roll in turn.

mod answer;
mod budget;
mod by_round;
mod coverage;
mod exact;
mod explore;
#[doc(hidden)]
pub mod internals;
mod many;
mod measures;
mod options;
mod play;
mod progress;
mod report;
mod rounds;
mod sampling;
mod threads;
mod unsolved;
mod weight;
mod why;
mod witness;

pub use answer::solve;
pub use coverage::{Coverage, coverage};
pub use options::{Gm, Sampling, Solving};
pub use play::play;
pub use progress::Progress;
pub use report::{Measure, Method, Report, SideBySide, Spread};
pub use sampling::sample;
pub use unsolved::Unsolved;
pub use why::{Cause, Way, Why, why};
