//! Why exploring stops before it is done.

use harm_dsl::Error;

use super::forgetting::Revision;
use crate::budget::Spent;

pub(crate) enum Interrupt {
    Spent(Spent),
    /// One way through takes too many steps.
    Endless(Error),
    Revise(Revision),
}

impl From<Spent> for Interrupt {
    fn from(spent: Spent) -> Self {
        Self::Spent(spent)
    }
}
