//! What the teller knows at one point among some steps.

use crate::{syntax::Expr, text::fold};

/// How a parameter, a `let` or the item of a loop is told.
#[derive(Clone)]
pub(super) enum Binding {
    /// Players know it, by this name.
    Called(String),
    /// This is said in its place.
    StandsFor(Expr, Moment),
    /// It cannot be told.
    Hidden,
}

/// How many steps that change something have gone before, on the longest way here.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment(usize);

impl Moment {
    pub const START: Self = Self(0);
}

/// A test whose outcome is known, because the steps could not have come here otherwise.
pub(super) struct Fact {
    pub words: String,
    pub holds: bool,
    /// When it was tested, if a change could make it untrue.
    pub true_at: Option<Moment>,
}

#[derive(Default)]
pub(super) struct Scope {
    /// Each with its folded name, the innermost last.
    bindings: Vec<(String, Binding)>,
    facts: Vec<Fact>,
    pub now: Moment,
}

/// Where a block began.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    bindings: usize,
    facts: usize,
}

impl Scope {
    pub fn open(&self) -> Opening {
        Opening {
            bindings: self.bindings.len(),
            facts: self.facts.len(),
        }
    }

    pub fn close(&mut self, opening: Opening) {
        self.bindings.truncate(opening.bindings);
        self.facts.truncate(opening.facts);
    }

    /// Something on a sheet, or some local, may be different from here on.
    pub fn note_a_change(&mut self) {
        self.now.0 += 1;
    }

    pub fn bind(&mut self, name: &str, binding: Binding) {
        self.bindings.push((fold(name), binding));
    }

    pub fn binding(&self, key: &str) -> Option<&Binding> {
        let mut innermost_first = self.bindings.iter().rev();
        let (_, binding) = innermost_first.find(|(own, _)| own == key)?;
        Some(binding)
    }

    /// Has players know a local by the first of `wishes` that stands for nothing else here, or else
    /// by its own name, told apart. Gives that name.
    pub fn call(&mut self, name: &str, wishes: &[String]) -> String {
        let own = [name.to_string(), format!("other {name}")];
        let mut candidates = wishes.iter().chain(&own);
        let called = match candidates.find(|candidate| !self.is_taken(candidate)) {
            Some(free) => free.clone(),
            None => format!("{name} {}", self.bindings.len()),
        };
        self.bind(name, Binding::Called(called.clone()));
        called
    }

    fn is_taken(&self, name: &str) -> bool {
        let key = fold(name);
        self.bindings.iter().any(|(_, binding)| match binding {
            Binding::Called(called) => fold(called) == key,
            Binding::StandsFor(value, _) => value.mentions(&key),
            Binding::Hidden => false,
        })
    }

    pub fn learn(&mut self, fact: Fact) {
        self.facts.push(fact);
    }

    /// Whether the test that has these words holds, if that is known.
    pub fn outcome(&self, words: &str) -> Option<bool> {
        let is_current = |fact: &&Fact| fact.true_at.is_none_or(|then| then == self.now);
        let mut current = self.facts.iter().filter(is_current);
        Some(current.find(|fact| fact.words == words)?.holds)
    }
}
