//! `mark`, `inflict` and `clear`.

use crate::{
    error::{Checked, Draft},
    model::{Clear, Cleared, FieldRef, Layer, Mark, Name, StepKind, Type},
    resolve::ruleset::RulesetResolver,
    source::Span,
    syntax,
};

impl RulesetResolver<'_, '_> {
    /// The track or the member that `expr` names.
    pub(in crate::resolve::ruleset) fn track(&mut self, expr: &syntax::Expr) -> Checked<FieldRef> {
        let (track, _) = self.owned_track(expr)?;
        Ok(track)
    }

    pub(super) fn mark(
        &mut self,
        track: &syntax::Expr,
        amount: Option<&syntax::Expr>,
    ) -> Checked<StepKind> {
        self.mark_through(track, amount, |_, _| Ok(None))
    }

    pub(super) fn inflict(
        &mut self,
        track: &syntax::Expr,
        amount: Option<&syntax::Expr>,
    ) -> Checked<StepKind> {
        self.mark_through(track, amount, |this, track| this.layers(track).map(Some))
    }

    /// `armour` gives what stands in the way of a track.
    fn mark_through(
        &mut self,
        written: &syntax::Expr,
        amount: Option<&syntax::Expr>,
        armour: fn(&mut Self, &FieldRef) -> Checked<Option<Vec<Layer>>>,
    ) -> Checked<StepKind> {
        let picked = self.for_track_named(written, |this, track, _| {
            Ok(StepKind::Mark(Box::new(Mark {
                amount: this.expect_if_any(amount, Type::Number)?,
                armour: armour(this, &track)?,
                marked: this.marked(track)?,
            })))
        });
        if picked.is_err() {
            // The amount may have a mistake of its own.
            self.expect_if_any(amount, Type::Number)?;
        }
        Ok(picked?.into_step(written.span))
    }

    pub(super) fn clear(
        &mut self,
        place: &syntax::Expr,
        amount: Option<&syntax::Expr>,
    ) -> Checked<StepKind> {
        if self.options_picking_a_track(place).is_none() {
            let cleared = self.cleared(place);
            return self.clear_step(cleared, amount, place.span);
        }
        let picked = self.for_track_named(place, |this, track, _| {
            this.clear_step(Ok(Cleared::One(track)), amount, place.span)
        })?;
        Ok(picked.into_step(place.span))
    }

    /// `span` is where the thing that is cleared is written.
    fn clear_step(
        &mut self,
        cleared: Checked<Cleared>,
        written_amount: Option<&syntax::Expr>,
        span: Span,
    ) -> Checked<StepKind> {
        let amount = self.expect_if_any(written_amount, Type::Number)?;
        let cleared = cleared?;

        if let Some(written) = written_amount {
            match cleared {
                Cleared::List(_) => {
                    let draft = Draft::new(written.span, "`clear` empties a whole list");
                    return self.fail(draft.help("to take out some entries, use `remove`"));
                }
                Cleared::Family(field, _) | Cleared::One(FieldRef { field, .. }) => {
                    self.check_markable(field, span)?;
                }
            }
        }
        Ok(StepKind::Clear(Box::new(Clear {
            cleared,
            amount,
            span,
        })))
    }

    fn cleared(&mut self, place: &syntax::Expr) -> Checked<Cleared> {
        match self.qualified(place).map(|qualified| qualified.name) {
            Some(Name::List(list)) => Ok(Cleared::List(list)),
            Some(Name::Field(field)) if let Some(set) = self.model().fields[field].family => {
                Ok(Cleared::Family(field, set))
            }
            _ => {
                let (place, _) = self.owned_place(place)?;
                Ok(Cleared::One(place))
            }
        }
    }
}
