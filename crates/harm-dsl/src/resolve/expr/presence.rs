//! Stats, tracks and members that only some characters have.

use crate::{
    error::Checked,
    model::{Argument, Definition, Expr, ExprKind, FieldId, LocalId, SetId, Sheet, Type},
    resolve::{Resolver, scope::Scope},
    source::Span,
    syntax,
};

impl<S: Scope> Resolver<'_, S> {
    /// `has(track)`
    pub(super) fn has(&mut self, written: &syntax::Expr) -> Checked<Expr> {
        let span = written.span;
        let (place, owner) = self.owned_place(written)?;
        if !self.model().may_be_absent(place.field) {
            return Ok(Expr::literal(1, Type::Flag, span));
        }
        let definition = Definition::Presence(place.field);
        self.use_definition(definition, vec![place.into_member_argument()], owner, span)
    }

    /// The sheet that decides which of a family's members there are, unless all have them all.
    pub(super) fn sheet_deciding_members(
        &mut self,
        field: FieldId,
        owner: Option<Sheet>,
        span: Span,
    ) -> Checked<Option<Sheet>> {
        if !self.model().may_be_absent(field) {
            return Ok(None);
        }
        S::require(self, Definition::Presence(field), span)?;
        self.sheet_of_field(field, owner, span).map(Some)
    }

    /// A `where` that also leaves out a member which the character in hand does not have.
    pub(in crate::resolve) fn only_if_present(
        &mut self,
        family: Option<FieldId>,
        member: LocalId,
        filter: Option<Expr>,
        span: Span,
    ) -> Checked<Option<Expr>> {
        let Some(field) = family.filter(|field| self.model().may_be_absent(*field)) else {
            return Ok(filter);
        };
        let member = Argument::Given(self.read_local(member, span)?);
        let mut tests =
            vec![self.use_definition(Definition::Presence(field), vec![member], None, span)?];
        tests.extend(filter);
        Ok(Some(Expr::new(ExprKind::All(tests), Type::Flag, span)))
    }

    /// `random`. Among a family's members, it is one that the character has.
    pub(super) fn random_option(&mut self, set: SetId, span: Span) -> Checked<Expr> {
        let mut kind = ExprKind::RandomOption(set);
        if let Some(field) = self.model().family_listing(set)
            && let Some(sheet) = self.sheet_deciding_members(field, None, span)?
        {
            kind = ExprKind::RandomMember(sheet, field);
        }
        Ok(Expr::new(kind, Type::Option(set), span))
    }
}
