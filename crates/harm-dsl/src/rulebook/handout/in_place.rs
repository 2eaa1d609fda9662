//! Tells a short procedure where it is used, so that players need not look it up.

use super::{Teller, actions::has_a_step, scope::Binding, told::Told};
use crate::{
    declare::{Described, Entry, Parameter},
    model::{StepKind, Trigger},
    syntax::Call,
    text::fold,
};

/// A procedure that comes to no more lines than this is told in place of its name.
const MOST_LINES_IN_PLACE: usize = 4;
/// Procedures are told in place only so deep, and only until so many steps have been told. A chain
/// of them could otherwise double the work at each link.
const DEEPEST_IN_PLACE: usize = 2;
const MOST_STEPS_TOLD: usize = 10_000;

impl Teller<'_> {
    /// The steps of a short procedure, to stand in place of `do`.
    pub(super) fn in_place(&mut self, call: &Call) -> Option<Vec<Told>> {
        let mut procedures = self.book.ruleset.procedures.iter();
        let procedure = &procedures
            .find(|own| fold(own.name()) == call.name.key)?
            .value;
        if !self.is_only_steps(call)
            || self.procedures_deep == DEEPEST_IN_PLACE
            || self.steps_told > MOST_STEPS_TOLD
        {
            return None;
        }

        let before = self.progress();
        self.procedures_deep += 1;
        let told = self.in_a_block(|teller| {
            teller.bind_arguments(call, &procedure.takes)?;
            let told = teller.steps(procedure.then.as_ref());
            let is_whole = teller.omissions == before.omissions;
            (is_whole && Told::lines(&told) <= MOST_LINES_IN_PLACE).then_some(told)
        });
        self.procedures_deep -= 1;
        if told.is_none() {
            self.go_back_to(before);
        }
        told
    }

    /// Whether a call does just what its procedure's steps would, if they were written in its place.
    fn is_only_steps(&self, call: &Call) -> bool {
        let model = self.book.model;
        let Some(id) = model.action(&call.name.key) else {
            return false;
        };
        let Some(body) = &model.actions[id].body else {
            return false;
        };
        let is_watched = model.rules.iter().any(|rule| match &rule.trigger {
            Trigger::After(actions) => actions.contains(&id),
            _ => rule.is_during(id),
        });
        // A mark belongs to its own procedure: armour reads the names there, and `during` asks whose it is.
        let is_its_own = |step: &StepKind| matches!(step, StepKind::Stop | StepKind::Mark(_));
        call.who.is_empty()
            && body.guards.is_empty()
            && body.gives.is_none()
            && !is_watched
            && !has_a_step(body, is_its_own)
    }

    fn bind_arguments(&mut self, call: &Call, takes: &[Entry<Described<Parameter>>]) -> Option<()> {
        let call = self.plain_call(call)?;
        for (position, parameter) in takes.iter().enumerate() {
            let mut named = call.named.iter();
            let named = named.find(|own| own.name.key == fold(parameter.name()));
            let value = named.map(|own| &own.value).or(call.bare.get(position))?;
            if parameter.value.optional
                || parameter.value.takes_several()
                || self.book.is_chancy(value)
            {
                return None;
            }
            let binding = Binding::StandsFor(value.clone(), self.scope.now);
            self.scope.bind(parameter.name(), binding);
        }
        Some(())
    }
}
