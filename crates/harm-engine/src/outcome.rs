//! How an event, a wait or a line came out, as a host is told.

use harm_dsl::{
    Ruleset, Value,
    ir::{ABSENT, ResultId, fold},
};

use crate::{named::Named, question::Question, state::State, trace::Step};

/// How an event, a wait or a line came out.
#[derive(Debug)]
pub enum Outcome<'a> {
    /// The event happened.
    Done(Report<'a>),
    /// The rules do not allow it, for this reason.
    Refused(String),
    /// The event waits for [`Game::answer`](crate::Game::answer).
    Asked(Box<Question>),
}

/// What came of something that was done.
#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    pub(crate) ruleset: &'a Ruleset,
    /// The state that holds its results, unless it had no event in it.
    pub(crate) results: Option<&'a State>,
    pub(crate) trace: &'a [Step],
}

impl<'a> Report<'a> {
    /// One result that the event reported.
    pub fn result(&self, name: &str) -> Option<Value> {
        let results = &self.ruleset.program().results;
        // Folding a name allocates, so the exact spelling is tried first.
        let exact = results.position(|own| own.name == name);
        let result = exact.or_else(|| results.position(|own| own.key == fold(name)));
        self.value_of(result?)
    }

    /// Every result that the event reported: for lines with an event in them, what `last` holds. A
    /// wait reports none.
    pub fn results(&self) -> Named {
        let results = self.ruleset.program().results.iter_enumerated();
        results
            .filter_map(|(id, result)| Some((result.name.clone(), self.value_of(id)?)))
            .collect()
    }

    /// Its steps, if the game is [tracing](crate::Game::set_tracing).
    pub fn trace(&self) -> &'a [Step] {
        self.trace
    }

    fn value_of(&self, result: ResultId) -> Option<Value> {
        let program = self.ruleset.program();
        let state = self.results?;
        let raw = state.globals.results(program)[result.position()];
        if raw == ABSENT {
            return None;
        }
        let ty = program.results[result].ty;
        Some(program.decode(ty, raw, &|key| state.spelling(key)))
    }
}
