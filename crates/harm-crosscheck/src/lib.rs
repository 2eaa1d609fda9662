//! Writes small rulesets and scenarios, and checks that every way of playing and solving them
//! agrees.
//!
//! A [`Case`] is written from the files in `grammar/`. Each [`Check`] sets one part of the product
//! against another, or against a reference that walks every roll. [`examine`] makes them all, and
//! [`Disagreement::shrunk`] cuts a case that fails down to what matters.

mod case;
mod checks;
mod examine;
mod generator;
mod grammar;
mod reference;
mod shrink;

pub use case::Case;
pub use checks::Check;
pub use examine::{Disagreement, examine};
