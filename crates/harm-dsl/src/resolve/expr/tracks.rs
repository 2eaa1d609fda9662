//! Expressions that name a place on the sheet, and not its value.

use super::names::Qualified;
use crate::{
    error::{Checked, Draft, Reported},
    model::{Expr, FieldId, FieldRef, Meaning, Name, Role, Sheet, Type},
    resolve::{Resolver, scope::Scope},
    source::Span,
    syntax::{self, Form},
};

impl<S: Scope> Resolver<'_, S> {
    /// The stat, track or member that `expr` names, and the character named before it, if any.
    pub(in crate::resolve) fn owned_field(
        &mut self,
        expr: &syntax::Expr,
    ) -> Checked<(FieldRef, Option<Sheet>)> {
        let (base, index) = match &expr.form {
            Form::Index(base, index) => (&**base, Some(&**index)),
            _ => (expr, None),
        };
        let Some(Qualified { name, owner, .. }) = self.qualified(base) else {
            return Err(self.not_on_sheet(base));
        };
        let (field, member) = match (name, index) {
            (Name::Member(field, position), None) => {
                (field, self.member_at(field, position, base.span))
            }
            (Name::Field(field), _) => (field, self.member_by_index(field, index, base.span)?),
            _ => return self.fail(self.not_a_field(name, base.span)),
        };
        let place = FieldRef {
            field,
            member: member.map(Box::new),
            span: expr.span,
        };
        Ok((place, owner))
    }

    /// As [`owned_field`](Self::owned_field), but a name that holds one of a family's members also
    /// stands for that member.
    pub(in crate::resolve) fn owned_place(
        &mut self,
        expr: &syntax::Expr,
    ) -> Checked<(FieldRef, Option<Sheet>)> {
        let (owner, name) = self.owner_and_picker(expr);
        let set = name.name().and_then(|name| self.options_held_by(name));
        let Some(field) = set.and_then(|set| self.model().family_listing(set)) else {
            return self.owned_field(expr);
        };
        let span = expr.span;
        self.mention(span, Meaning::Declared(Name::Field(field)), Role::Uses);
        let member = Some(Box::new(self.expr(name, None)?));
        Ok((
            FieldRef {
                field,
                member,
                span,
            },
            owner,
        ))
    }

    /// As [`owned_place`](Self::owned_place), for something that can be marked.
    pub(in crate::resolve) fn owned_track(
        &mut self,
        expr: &syntax::Expr,
    ) -> Checked<(FieldRef, Option<Sheet>)> {
        let (place, owner) = self.owned_place(expr)?;
        self.check_markable(place.field, expr.span)?;
        Ok((place, owner))
    }

    pub(in crate::resolve) fn check_markable(&mut self, field: FieldId, span: Span) -> Checked<()> {
        let field = &self.model().fields[field];
        if field.ty.is_markable() {
            return Ok(());
        }
        let name = &field.name.text;
        let what = self.model().describe(field.ty);
        let message = format!("`{name}` is {what}, which cannot be marked");
        let help = format!("set it with `{name} = …`, and watch it with `on_change`");
        self.fail(Draft::new(span, message).help(help))
    }

    /// A family needs an index, and nothing else may have one.
    fn member_by_index(
        &mut self,
        field: FieldId,
        index: Option<&syntax::Expr>,
        base: Span,
    ) -> Checked<Option<Expr>> {
        let family = self.model().fields[field].family;
        let draft = match (family, index) {
            (None, None) => return Ok(None),
            (Some(set), Some(index)) => return self.expect(index, Type::Option(set)).map(Some),
            (Some(_), None) => {
                let text = self.written(base);
                Draft::new(base, format!("`{text}` is a family"))
                    .help(format!("say which member, as in `{text}[…]`"))
            }
            (None, Some(_)) => {
                Draft::new(base, format!("`{}` is not a family", self.written(base)))
                    .help("take the square brackets off")
            }
        };
        self.fail(draft)
    }

    fn not_a_field(&self, name: Name, span: Span) -> Draft {
        let text = self.written(span);
        if let Name::List(_) = name {
            return Draft::new(span, format!("`{text}` is a list, not a track"))
                .help("change it with `add`, `remove` and `clear`");
        }
        let message = format!("`{text}` is not on the sheet, so play cannot change it");
        let help =
            "settings, tables and values are only read. Declare it under `tracks` or `stats`";
        Draft::new(span, message).help(help)
    }

    /// `expr` is none of the ruleset's names, or something hides that.
    fn not_on_sheet(&mut self, expr: &syntax::Expr) -> Reported {
        if let Form::Member(base, member) = &expr.form
            && let Some(word) = member.name()
        {
            return match self.owner(base) {
                Ok(_) => self.unknown_track(word),
                Err(reported) => reported,
            };
        }
        let text = self.written(expr.span);
        let draft = match expr.name() {
            Some(word) if let Some(set) = self.options_held_by(word) => {
                let mut families = self.model().fields.iter();
                let help = match families.find(|field| field.family == Some(set)) {
                    Some(family) => {
                        format!("put its family first: write `{}[{text}]`", family.name.text)
                    }
                    None => {
                        format!("name one track. `mark`, `inflict` and `clear` can take `{text}`")
                    }
                };
                Draft::new(expr.span, format!("`{text}` is an option, not a track")).help(help)
            }
            Some(word) if !self.hides_rulesets_name(word) => return self.unknown_track(word),
            Some(word) if self.model().name(&word.key).is_some() => {
                let message =
                    format!("here `{text}` is a parameter or `let`, which hides the track");
                Draft::new(expr.span, message).help("rename one of them")
            }
            _ => Draft::new(expr.span, format!("`{text}` is not a track"))
                .help("name a track, a stat, or a member of a family"),
        };
        self.problems.add(draft)
    }
}
