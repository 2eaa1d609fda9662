//! `wait` and `begin`, which are for everyone.

use super::ScenarioResolver;
use crate::{
    error::{Checked, Draft},
    model::{CastId, LineKind, Passage, Type, Wait},
    syntax::{self, Named},
};

impl ScenarioResolver<'_, '_> {
    pub(super) fn wait(&mut self, length: &syntax::Expr, answers: &[Named]) -> Checked<LineKind> {
        let passage = self.passage(length);
        self.for_everyone(passage, answers)
    }

    fn passage(&mut self, written: &syntax::Expr) -> Checked<Passage> {
        let span = written.span;
        let counted = self.counted(written, Some(Type::Duration))?;
        let (length, clock) = self.on_a_clock(counted, span)?;
        let length = self.check_not_negative(length, span, Wait::LENGTH)?;
        Ok(match clock {
            Some(clock) => Passage::On(clock, length),
            None => Passage::OnAnyClock(length),
        })
    }

    /// Whether a line that has the form of an event is `begin UNIT`. An event of that name hides it.
    pub(super) fn is_a_beginning(&self, call: &syntax::Call) -> bool {
        let model = self.model();
        let is_unhidden = call.name.key == "begin" && model.event("begin").is_none();
        is_unhidden && call.who.is_empty() && !model.story_time.is_empty()
    }

    pub(super) fn begin(&mut self, call: &syntax::Call) -> Checked<LineKind> {
        let clock = match &call.bare[..] {
            [unit] if let Some(unit) = unit.name() => self.clock_that_begins(unit),
            _ => {
                let example = &self.model().story_time[0].name;
                let draft = Draft::new(call.name.span, "`begin` takes one unit of story time");
                self.fail(draft.help(format!("it is written like `begin {example}`")))
            }
        };
        self.for_everyone(clock.map(Passage::Beginning), &call.named)
    }

    fn for_everyone(&mut self, passage: Checked<Passage>, answers: &[Named]) -> Checked<LineKind> {
        let answers = self.answers(answers);
        let scope = &mut self.scope;
        let roster = &scope.cast.roster;
        scope.needs_default |= scope.may_add_default && roster.next_id() == CastId::at(0);
        let default = scope.needs_default.then(|| roster.next_id());
        Ok(LineKind::Wait(Box::new(Wait {
            passage: passage?,
            characters: roster.everyone().chain(default).collect(),
            answers: answers?,
        })))
    }
}
