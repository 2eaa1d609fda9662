//! What code is compiled for.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// Play that explains itself, and whose sheet is right at every stop.
    Explain,
    /// Play with no trace, of code that runs once.
    Once,
    /// Play with no trace, of code that is kept.
    Often,
    /// Many plays of a scenario, of which only the measures matter.
    Sample,
    /// A driver tries every answer in turn, and only the measures matter. The end of each line is
    /// marked. So is each outermost loop that has no count and, with `counted`, each with a fixed
    /// one.
    Solve { counted: bool },
    /// As `Solve` with `counted` off, but what matters is the parts of the ruleset that are
    /// reached.
    Cover,
}

impl Purpose {
    /// Whether the ends of lines and the passes of loops are marked for the driver.
    pub(super) fn is_marked(self) -> bool {
        matches!(self, Self::Solve { .. } | Self::Cover)
    }
}
