//! The scope that lines are checked in.
//!
//! A line can name what an earlier one added, so checking adds to the scope. A game that is under
//! way lends its own, since a copy for each line would cost more the longer play went on.

use std::ops::{Deref, DerefMut};

use crate::ir::{Scope, ScopeMark};

pub(in crate::check) enum Names<'a> {
    Own(Scope),
    Lent(&'a mut Scope),
}

impl Default for Names<'_> {
    fn default() -> Self {
        Self::Own(Scope::default())
    }
}

impl Deref for Names<'_> {
    type Target = Scope;

    fn deref(&self) -> &Scope {
        match self {
            Self::Own(scope) => scope,
            Self::Lent(scope) => scope,
        }
    }
}

impl DerefMut for Names<'_> {
    fn deref_mut(&mut self) -> &mut Scope {
        match self {
            Self::Own(scope) => scope,
            Self::Lent(scope) => scope,
        }
    }
}

/// Gives a scope back as it was lent, however the checking ends.
pub(super) struct Loan<'a> {
    scope: &'a mut Scope,
    mark: ScopeMark,
}

impl<'a> Loan<'a> {
    pub fn of(scope: &'a mut Scope) -> Self {
        Self {
            mark: scope.mark(),
            scope,
        }
    }

    pub fn names(&mut self) -> Names<'_> {
        Names::Lent(self.scope)
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.scope.rewind(self.mark);
    }
}
