//! What moves, choices and armour have in common: each is resolved afresh wherever it is used, and
//! sees the names of that place.

use super::{RulesetResolver, definitions::Task};
use crate::{
    budget::LEVELS_OF_A_DECLARATION,
    error::{Checked, Draft, Reported},
    model::{ChoiceId, LocalId, Meaning, MoveId, Role, Step, StepKind, Type, Unused},
    resolve::{
        frame::{Frame, Mode},
        scope::Scope,
    },
    source::Span,
    syntax::Word,
    text::{Advice, advise},
};

/// The steps that one more copy costs, besides those of what is in it.
const COST_OF_A_COPY: usize = 16;

impl RulesetResolver<'_, '_> {
    /// Resolves one copy. `span` is the use that needs it.
    pub(super) fn copy_of<T>(
        &mut self,
        task: Task,
        span: Span,
        resolve: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        self.check_not_under_way(task, span)?;
        self.budget.charge(COST_OF_A_COPY);

        self.scope.under_way.push(task);
        self.budget.go_down(LEVELS_OF_A_DECLARATION);
        let resolved = self.in_declaration(resolve);
        self.budget.come_up(LEVELS_OF_A_DECLARATION);
        self.scope.under_way.pop();
        resolved
    }

    /// Resolves a move, a choice, armour or a rule, among the names of the place that uses it.
    pub(super) fn in_declaration<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        self.frame.depth.declarations += 1;
        let resolved = self.scoped(resolve);
        self.frame.depth.declarations -= 1;
        resolved
    }

    /// From here on, the name of a move or a choice stands for its outcome. It has no type if the
    /// move or the choice was wrong.
    pub(super) fn name_outcome(&mut self, outcome: LocalId, ty: Option<Type>) {
        self.index.locals[outcome].ty = ty;
        self.frame.visible.push(outcome);
    }

    /// A use by something that is itself unused does not count.
    pub(super) fn counts_as_a_use(&self) -> bool {
        !self.frame.is_lenient
    }

    pub(super) fn move_named(&mut self, name: &Word) -> Checked<MoveId> {
        let model = self.model();
        let Some(id) = model.move_named(&name.key) else {
            let help = if model.choice_named(&name.key).is_some() {
                "it is a choice: write `ask`".into()
            } else if model.moves.is_empty() {
                "declare it under `moves`".into()
            } else {
                advise(&name.text, model.moves.iter().map(|own| &own.name.text))
            };
            return Err(self.no_such("move", name, help));
        };
        let counts = self.counts_as_a_use();
        self.edit().moves[id].is_used |= counts;
        self.mention(name.span, Meaning::Move(id), Role::Uses);
        Ok(id)
    }

    pub(super) fn choice_named(&mut self, name: &Word) -> Checked<ChoiceId> {
        let model = self.model();
        let Some(id) = model.choice_named(&name.key) else {
            let help = if model.move_named(&name.key).is_some() {
                "it is a move: write `make`".into()
            } else if model.choices.is_empty() {
                "declare it under `choices`".into()
            } else {
                advise(&name.text, model.choices.iter().map(|own| &own.name.text))
            };
            return Err(self.no_such("choice", name, help));
        };
        let counts = self.counts_as_a_use();
        self.edit().choices[id].is_used |= counts;
        self.mention(name.span, Meaning::Choice(id), Role::Uses);
        Ok(id)
    }

    /// Reports that no declaration of some kind has this name, unless a broken one might.
    pub(super) fn no_such(&mut self, kind: &str, name: &Word, help: Advice) -> Reported {
        if self.scope.may_be_broken(name) {
            return Reported;
        }
        let message = format!("no {kind} is called `{}`", name.text);
        self.report(Draft::new(name.span, message).help(help))
    }

    /// Resolves each one that nothing uses, to find what mistakes it can. An unknown name is passed
    /// over, since it might belong to the event that would use it.
    pub(super) fn try_unused_templates(&mut self) {
        for id in self.model().moves.keys() {
            if let Some(name) = self.model().moves[id].name_if_unused() {
                self.try_alone(|this| {
                    let made = this.make(Ok(id), &name)?;
                    Ok(unused_step(made, name.span))
                });
            }
        }
        for id in self.model().choices.keys() {
            if let Some(name) = self.model().choices[id].name_if_unused() {
                self.try_alone(|this| {
                    let asked = this.ask(Ok(id), &name, Ok(None))?;
                    Ok(unused_step(asked, name.span))
                });
            }
        }
        for id in self.model().armour.keys() {
            if let Some(name) = self.model().armour[id].name_if_unused() {
                let field = self.scope.written.armour[id].protects[0].field;
                self.try_alone(|this| this.layer(id, field, name.span).map(Unused::Armour));
            }
        }
    }

    fn try_alone(&mut self, resolve: impl FnOnce(&mut Self) -> Checked<Unused>) {
        self.frame = Frame::new(Mode::Acts);
        self.frame.is_lenient = true;
        if let Ok(unused) = resolve(self) {
            self.edit().unused.push(unused);
        }
    }
}

fn unused_step(kind: StepKind, span: Span) -> Unused {
    Unused::Step(Step { kind, span })
}
