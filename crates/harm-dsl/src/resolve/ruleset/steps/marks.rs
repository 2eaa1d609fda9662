//! `mark`, `inflict` and `clear`.

use crate::{
    error::{Checked, Draft},
    model::{Clear, Cleared, Expr, FieldRef, Mark, Name, StepKind, Type},
    resolve::ruleset::RulesetResolver,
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
        let (track, amount) = self.track_and_amount(track, amount)?;
        Ok(StepKind::Mark(Box::new(Mark {
            amount,
            armour: None,
            marked: self.marked(track)?,
        })))
    }

    pub(super) fn inflict(
        &mut self,
        track: &syntax::Expr,
        amount: Option<&syntax::Expr>,
    ) -> Checked<StepKind> {
        let (track, amount) = self.track_and_amount(track, amount)?;
        Ok(StepKind::Mark(Box::new(Mark {
            amount,
            armour: Some(self.layers(&track)?),
            marked: self.marked(track)?,
        })))
    }

    fn track_and_amount(
        &mut self,
        track: &syntax::Expr,
        amount: Option<&syntax::Expr>,
    ) -> Checked<(FieldRef, Option<Expr>)> {
        let track = self.track(track);
        let amount = self.expect_if_any(amount, Type::Number);
        Ok((track?, amount?))
    }

    pub(super) fn clear(
        &mut self,
        place: &syntax::Expr,
        written_amount: Option<&syntax::Expr>,
    ) -> Checked<StepKind> {
        let amount = self.expect_if_any(written_amount, Type::Number)?;
        let cleared = self.cleared(place)?;

        if let Some(written) = written_amount {
            match cleared {
                Cleared::List(_) => {
                    let draft = Draft::new(written.span, "`clear` empties a whole list");
                    return self.fail(draft.help("to take out some entries, use `remove`"));
                }
                Cleared::Family(field, _) | Cleared::One(FieldRef { field, .. }) => {
                    self.check_markable(field, place.span)?;
                }
            }
        }
        Ok(StepKind::Clear(Box::new(Clear {
            cleared,
            amount,
            span: place.span,
        })))
    }

    fn cleared(&mut self, place: &syntax::Expr) -> Checked<Cleared> {
        match self.qualified(place).map(|qualified| qualified.name) {
            Some(Name::List(list)) => Ok(Cleared::List(list)),
            Some(Name::Field(field)) if let Some(set) = self.model().fields[field].family => {
                Ok(Cleared::Family(field, set))
            }
            _ => {
                let (place, _) = self.owned_field(place)?;
                Ok(Cleared::One(place))
            }
        }
    }
}
