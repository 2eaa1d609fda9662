//! What harm's other crates need of this one's insides. It may change in any release.

use harm_engine::machine::Shortcuts;

use crate::options::{Sampling, Solving};
pub use crate::{
    many::{OnFailure, solve_many},
    measures::{measure_with_a_mean, measuring_just},
    report::{Row, distance_from, percent, round_number_from},
};

/// Lets the generated tests switch off ways of saving work, to show that no answer changes.
pub trait WithShortcuts {
    /// Takes only these shortcuts.
    fn shortcuts(self, shortcuts: Shortcuts) -> Self;
}

impl WithShortcuts for Solving {
    fn shortcuts(mut self, shortcuts: Shortcuts) -> Self {
        self.shortcuts = shortcuts;
        self
    }
}

impl WithShortcuts for Sampling<'_> {
    fn shortcuts(self, shortcuts: Shortcuts) -> Self {
        Self { shortcuts, ..self }
    }
}
