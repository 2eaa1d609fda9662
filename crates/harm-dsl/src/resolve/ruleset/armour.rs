//! Armour, resolved at each `inflict` and `after_armour`, where it can read the event's parameters.

use super::{RulesetResolver, definitions::Task, written::Selector};
use crate::{
    declare::{self, Effect, Formula},
    error::{Checked, Draft, all},
    model::{
        AfterArmour, Aftermath, Amount, ArmourId, Expr, ExprKind, FieldId, FieldRef, Layer, Marked,
        Protection, Type,
    },
    resolve::frame::Mode,
    source::Span,
    syntax::{self, Word},
};

impl<'d> RulesetResolver<'_, 'd> {
    fn effect(&mut self, declared: &'d Effect) -> Checked<Effect<Amount, Marked>> {
        Ok(match declared {
            Effect::Subtract { amount } => Effect::Subtract {
                amount: self.amount(amount)?,
            },
            Effect::Divide { by, round } => Effect::Divide {
                by: self.divisor(by)?,
                round: *round,
            },
            Effect::Multiply { by } => Effect::Multiply {
                by: self.amount(by)?,
            },
            Effect::Soak { with } => Effect::Soak {
                with: self.track_to_mark(with)?,
            },
            Effect::Formula { leaves } => Effect::Formula {
                leaves: self.amount(leaves)?,
            },
        })
    }

    /// A number in an effect.
    fn amount(&mut self, written: &'d Formula) -> Checked<Amount> {
        Ok(Amount {
            value: self.formula(written, Type::Number)?,
            span: written.span(),
        })
    }

    /// A number that is wrong as it is written is refused now, and not in play.
    fn divisor(&mut self, written: &'d Formula) -> Checked<Amount> {
        if written.number().is_some_and(|number| number < 1) {
            let draft = Draft::new(written.span(), "armour divides by 1 or more");
            return self.fail(draft.help("for no protection, divide by 1"));
        }
        self.amount(written)
    }

    fn track_to_mark(&mut self, written: &'d Formula) -> Checked<Marked> {
        let track = self.syntax_of(written)?;
        let track = self.track(track)?;
        self.marked(track)
    }

    pub(super) fn after_armour(
        &mut self,
        track: &syntax::Expr,
        amount: &syntax::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let picked = self.for_track_named(track, |this, track, owner| {
            let sheet = this.sheet_of_field(track.field, owner, track.span)?;
            let harm = AfterArmour {
                sheet,
                amount: this.expect(amount, Type::Number)?,
                layers: this.on_sheet(sheet, |this| this.layers(&track))?,
                track,
            };
            let kind = ExprKind::AfterArmour(Box::new(harm));
            Ok(Expr::new(kind, Type::Number, span))
        })?;
        Ok(picked.into_expr())
    }

    /// Each armour that protects a track, in the order written.
    pub(super) fn layers(&mut self, track: &FieldRef) -> Checked<Vec<Layer>> {
        let mut layers = vec![];
        for id in self.model().armour.keys() {
            let mut protected = self.scope.written.armour[id].protects.iter();
            if !protected.any(|selector| selector.field == track.field) {
                continue;
            }
            let counts = self.counts_as_a_use();
            self.edit().armour[id].is_used |= counts;
            self.check_not_under_way(Task::Armour(id), track.span)?;

            let known_problems = self.problems.len();
            layers.push(self.layer(id, track.field, track.span));
            let note = "the armour is used here, and sees the names that this rule has";
            self.problems.note_since(known_problems, track.span, note);
        }
        all(layers)
    }

    /// One armour, as it protects one field. `span` is the use that needs it.
    pub(super) fn layer(&mut self, id: ArmourId, field: FieldId, span: Span) -> Checked<Layer> {
        let written = self.scope.written.armour[id].clone();
        let selectors = written.protects.iter();
        let own = selectors.filter(|selector| selector.field == field);
        let protections = all(own.map(|selector| {
            self.copy_of(Task::Armour(id), span, |this| {
                this.protection(written.declared, selector, span)
            })
        }))?;
        Ok(Layer {
            part: written.part,
            protections,
        })
    }

    fn protection(
        &mut self,
        declared: &'d declare::Armour,
        selector: &Selector,
        span: Span,
    ) -> Checked<Protection> {
        let incoming = self.give_local(&Word::new("incoming", span), Type::Number);
        let members = self.members(selector);
        let unless = self.condition(Mode::Rolls, declared.unless.as_ref());
        let condition = self.condition(Mode::Rolls, declared.condition.as_ref());
        let first = declared.first.as_ref().map(|steps| self.steps(steps));
        let effect = self.effect(&declared.effect);
        let at_least = self.passive_number(declared.at_least.as_ref());
        let then = declared.then.as_ref().map(|then| self.aftermath(then));

        Ok(Protection {
            incoming,
            members: members?,
            condition: condition?,
            unless: unless?,
            first: first.transpose()?,
            effect: effect?,
            at_least: at_least?,
            then: then.transpose()?,
        })
    }

    fn aftermath(&mut self, steps: &'d declare::Steps) -> Checked<Aftermath> {
        self.scoped(|this| {
            Ok(Aftermath {
                incoming: this.give_local(&Word::new("incoming", steps.head), Type::Number),
                stopped: this.give_local(&Word::new("stopped", steps.head), Type::Number),
                steps: this.steps(steps)?,
            })
        })
    }
}
