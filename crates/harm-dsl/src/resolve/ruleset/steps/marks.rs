//! `mark`, `inflict` and `clear`.

use crate::{
    error::{Checked, Draft},
    model::{Clear, Cleared, FieldRef, Layer, Mark, Name, Sheet, StepKind, Type, Whose},
    resolve::ruleset::RulesetResolver,
    source::Span,
    syntax,
};

impl RulesetResolver<'_, '_> {
    /// The track or the member that `expr` names, where that cannot be another character's.
    pub(in crate::resolve::ruleset) fn track(&mut self, expr: &syntax::Expr) -> Checked<FieldRef> {
        let (track, owner) = self.owned_track(expr)?;
        if self.sheet_of_field(track.field, owner, expr.span)? != Sheet::InHand {
            let draft = Draft::new(expr.span, "this cannot be another character's track");
            return self.fail(draft.help("mark theirs in some steps, under `then`"));
        }
        Ok(track)
    }

    /// Resolves the armour and the rules of whoever's sheet is marked. They see the names of this
    /// place, but for the entries of the sheet in hand, which they would take for their own.
    pub(in crate::resolve::ruleset) fn on_sheet<T>(
        &mut self,
        sheet: Sheet,
        resolve: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if sheet == Sheet::InHand {
            return resolve(self);
        }
        let mut visible = self.frame.visible.clone();
        visible
            .retain(|local| !matches!(self.local(*local).ty, Some(Type::Entry(_, Sheet::InHand))));
        let whose = std::mem::replace(&mut self.frame.whose, Whose::Character);
        let needs_self = self.frame.needs_self;
        let resolved = self.seeing(visible, resolve);
        self.frame.whose = whose;
        self.frame.needs_self = needs_self;
        resolved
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
        let picked = self.for_track_named(written, |this, track, owner| {
            let sheet = this.sheet_of_field(track.field, owner, track.span)?;
            if sheet != Sheet::InHand && this.frame.marks.is_some() {
                this.edit().marks_cross_sheets = true;
            }
            Ok(StepKind::Mark(Box::new(Mark {
                sheet,
                amount: this.expect_if_any(amount, Type::Number)?,
                armour: this.on_sheet(sheet, |this| armour(this, &track))?,
                marked: this.on_sheet(sheet, |this| this.marked(track))?,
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
        let (_, picker) = self.owner_and_picker(place);
        if self.options_picking_a_track(picker).is_none() {
            let cleared = self.cleared(place);
            return self.clear_step(cleared, amount, place.span);
        }
        let picked = self.for_track_named(place, |this, track, owner| {
            this.clear_step(Ok((Cleared::One(track), owner)), amount, place.span)
        })?;
        Ok(picked.into_step(place.span))
    }

    /// `span` is where the thing that is cleared is written.
    fn clear_step(
        &mut self,
        cleared: Checked<(Cleared, Option<Sheet>)>,
        written_amount: Option<&syntax::Expr>,
        span: Span,
    ) -> Checked<StepKind> {
        let amount = self.expect_if_any(written_amount, Type::Number)?;
        let (cleared, owner) = cleared?;
        let sheet = match cleared {
            Cleared::List(list) => self.sheet_of_list(list, owner, span)?,
            Cleared::Family(field, _) | Cleared::One(FieldRef { field, .. }) => {
                self.sheet_of_field(field, owner, span)?
            }
        };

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
            sheet,
            cleared,
            amount,
            span,
        })))
    }

    /// What is cleared, and the character named before it, if any.
    fn cleared(&mut self, place: &syntax::Expr) -> Checked<(Cleared, Option<Sheet>)> {
        match self
            .qualified(place)
            .map(|qualified| (qualified.name, qualified.owner))
        {
            Some((Name::List(list), owner)) => Ok((Cleared::List(list), owner)),
            Some((Name::Field(field), owner))
                if let Some(set) = self.model().fields[field].family =>
            {
                Ok((Cleared::Family(field, set), owner))
            }
            _ => {
                let (place, owner) = self.owned_place(place)?;
                Ok((Cleared::One(place), owner))
            }
        }
    }
}
