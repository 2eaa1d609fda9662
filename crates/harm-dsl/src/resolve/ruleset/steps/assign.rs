//! `=`, `+=` and `-=`: on a local, an entry's field, a stat or a track.

use crate::{
    error::{Checked, Draft},
    model::{Assignment, Change, LocalId, Meaning, Place, Role, StepKind, Type},
    operator::BinOp,
    resolve::ruleset::RulesetResolver,
    source::Span,
    syntax::{self, Form},
};

impl RulesetResolver<'_, '_> {
    pub(super) fn assignment(
        &mut self,
        target: &syntax::Expr,
        op: Option<BinOp>,
        value: &syntax::Expr,
        span: Span,
    ) -> Checked<StepKind> {
        let (place, ty) = self.place(target)?;
        let change = match (op, ty) {
            (None, Type::Pool(pool)) => {
                let value = self.expect(value, Type::Number)?;
                Change::To(self.keeping_faces(value, Some(pool)))
            }
            (None, _) => Change::To(self.expect(value, ty)?),
            (Some(op), Type::Number | Type::Pool(_)) => {
                Change::By(op, self.expect(value, Type::Number)?)
            }
            (Some(op), Type::Duration) => Change::By(op, self.expect(value, ty)?),
            (Some(op), Type::Several(set)) => {
                let option = self.one_of_several(set, value)?;
                Change::Membership { op, set, option }
            }
            (Some(_), _) => return self.fail(self.cannot_be_added_to(target.span, ty, span)),
        };
        Ok(StepKind::Assign(Box::new(Assignment { place, change })))
    }

    /// What stands to the left of the `=`, and its type.
    fn place(&mut self, target: &syntax::Expr) -> Checked<(Place, Type)> {
        if let Some(local) = target.name().and_then(|word| self.find_local(word)) {
            let read = self.expr(target, None)?;
            let ty = read.ty;
            if self.local(local).is_read_only() {
                return self.fail(self.only_for_reading(local, ty, target.span));
            }
            self.check_holds_no_entries(local, target.span)?;
            self.mention(target.span, Meaning::Local(local), Role::Changes);
            return Ok((Place::Local { local, read }, ty));
        }

        if let Form::Member(entry, member) = &target.form
            && self.character_in(entry).is_none()
        {
            let entry = self.expr(entry, None)?;
            if let Type::Entry(list, _) = entry.ty
                && let Some(name) = member.name()
            {
                let cell = self.cell_named(list, name)?;
                let ty = self.model().lists[list].cells[cell].ty;
                return Ok((Place::Cell { list, entry, cell }, ty));
            }
        }

        let (place, owner) = self.owned_field(target)?;
        let sheet = self.sheet_of_field(place.field, owner, target.span)?;
        let ty = self.model().fields[place.field].ty;
        Ok((Place::Field(sheet, place), ty))
    }

    fn cannot_be_added_to(&self, target: Span, ty: Type, span: Span) -> Draft {
        let target = self.written(target);
        let what = self.model().describe(ty);
        let help = if ty.is_markable() {
            "set it with `=`, or move it with `mark` and `clear`"
        } else {
            "set it with `=`"
        };
        Draft::new(
            span,
            format!("`{target}` is {what}, which cannot be added to"),
        )
        .help(help)
    }

    fn only_for_reading(&self, local: LocalId, ty: Type, span: Span) -> Draft {
        let name = &self.local(local).name.text;
        let help = match self.family_with_members(ty) {
            Some(family) => {
                format!("it only names a member. To change that member, write `{family}[{name}]`")
            }
            None => format!(
                "changing it would not change the sheet. For a copy that can be changed, write \
                 `let {name} = {name}` first"
            ),
        };
        Draft::new(span, format!("`{name}` can only be read here")).help(help)
    }
}
