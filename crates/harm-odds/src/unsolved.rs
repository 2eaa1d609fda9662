//! The error of solving and sampling.

use std::fmt;

use harm_dsl::Error;

/// Why there is no report.
#[derive(Clone)]
#[non_exhaustive]
pub enum Unsolved {
    /// There are too many states to solve exactly. Sampling may still work.
    TooLarge(Error),
    /// An `expect` can fail, an event can be refused, or something else is wrong.
    Failed(Error),
    /// Whoever was watching said to stop.
    Cancelled(Error),
}

impl Unsolved {
    pub(crate) fn cancelled() -> Self {
        Self::Cancelled(Error::plain(
            "this was cancelled before it had an answer",
            None,
        ))
    }
}

impl From<Unsolved> for Error {
    fn from(unsolved: Unsolved) -> Self {
        let (Unsolved::TooLarge(error) | Unsolved::Failed(error) | Unsolved::Cancelled(error)) =
            unsolved;
        error
    }
}

impl fmt::Display for Unsolved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::TooLarge(error) | Self::Failed(error) | Self::Cancelled(error)) = self;
        error.fmt(f)
    }
}

impl fmt::Debug for Unsolved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Unsolved {}
