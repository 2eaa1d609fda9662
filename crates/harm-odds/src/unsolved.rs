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
}

impl From<Unsolved> for Error {
    fn from(unsolved: Unsolved) -> Self {
        let (Unsolved::TooLarge(error) | Unsolved::Failed(error)) = unsolved;
        error
    }
}

impl fmt::Display for Unsolved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::TooLarge(error) | Self::Failed(error)) = self;
        error.fmt(f)
    }
}

impl fmt::Debug for Unsolved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Unsolved {}
