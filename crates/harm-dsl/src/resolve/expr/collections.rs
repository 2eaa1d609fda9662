//! What can be gone through, and the name that each thing then has.

use super::names::Qualified;
use crate::{
    error::{Checked, Draft},
    model::{Each, Expr, LocalId, Name, Order, Things, ThingsKind, Type},
    resolve::{Resolver, scope::Scope},
    syntax::{self, Form},
};

impl<S: Scope> Resolver<'_, S> {
    pub(in crate::resolve) fn things(&mut self, source: &syntax::Expr) -> Checked<Things> {
        self.frame.collection_at = Some(source.span);
        let (kind, item) = self.things_and_type(source)?;
        Ok(Things {
            kind,
            item,
            span: source.span,
        })
    }

    fn things_and_type(&mut self, source: &syntax::Expr) -> Checked<(ThingsKind, Type)> {
        if self.is_a_company(source) {
            return Ok((
                ThingsKind::Characters(self.company(source)?),
                Type::Character,
            ));
        }
        if let Some(whole) = self.spread_named(source) {
            return Ok((ThingsKind::Parts(whole), self.type_of_items(whole)?));
        }
        if let Some(pool) = self.pool(source)? {
            return Ok((ThingsKind::Faces(pool), Type::Number));
        }
        if let Some(Qualified { name, word, owner }) = self.qualified(source) {
            match name {
                Name::Table(set) => return Ok((ThingsKind::Options(set), Type::Option(set))),
                Name::Field(field) if let Some(set) = self.model().fields[field].family => {
                    let as_on = self.sheet_deciding_members(field, owner, word.span)?;
                    let family = ThingsKind::Family {
                        field,
                        set,
                        owner,
                        as_on,
                    };
                    return Ok((family, Type::Option(set)));
                }
                Name::List(list) => {
                    let sheet = self.sheet_of_list(list, owner, word.span)?;
                    return Ok((ThingsKind::Entries(sheet, list), Type::Entry(list, sheet)));
                }
                _ => {}
            }
        }
        match &source.form {
            Form::Range(low, high) => {
                let low = self.expect(low, Type::Number)?;
                let high = self.expect(high, Type::Number)?;
                Ok((ThingsKind::Range { low, high }, Type::Number))
            }
            Form::List(items) => {
                let (values, ty) = self.alike(items, None)?;
                Ok((ThingsKind::Values(values), ty))
            }
            _ => {
                let value = self.expr(source, None)?;
                match value.ty {
                    Type::Several(set) => Ok((ThingsKind::Taken(set, value), Type::Option(set))),
                    _ => match self.pool_of_value(value, source.span)? {
                        Ok(pool) => Ok((ThingsKind::Faces(pool), Type::Number)),
                        Err(ty) => self.fail(self.not_several_things(source, ty)),
                    },
                }
            }
        }
    }

    fn not_several_things(&self, source: &syntax::Expr, ty: Type) -> Draft {
        let text = self.written(source.span);
        let what = self.model().describe(ty);
        Draft::new(
            source.span,
            format!("`{text}` is {what}, and not several things"),
        )
        .help("name a list, a family, a table, a side or dice, or write a range such as `1 to 3`")
    }

    /// Names each of `things` as `written` says, for its `where` and for whatever `body` resolves.
    pub(in crate::resolve) fn each<T>(
        &mut self,
        written: &syntax::Each,
        things: Things,
        body: impl FnOnce(&mut Self, LocalId) -> Checked<T>,
    ) -> Checked<(Each, T)> {
        self.scoped(|this| {
            let item = this.give_local(&written.name, things.item);
            let filter = this.filter(written);
            let body = body(this, item);
            let each = Each {
                item,
                things,
                filter: filter?,
            };
            Ok((each, body?))
        })
    }

    /// The head of a `for`, and whatever `body` resolves under its name.
    pub(in crate::resolve) fn order<T>(
        &mut self,
        written: &syntax::Each,
        rank: Option<&syntax::Expr>,
        body: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<(Order, T)> {
        let things = self.things(&written.source)?;
        let (each, (rank, body)) = self.each(written, things, |this, _| {
            let rank = rank.map(|rank| this.rank(rank)).transpose();
            let body = body(this);
            Ok((rank?, body?))
        })?;
        Ok((Order { each, rank }, body))
    }

    fn rank(&mut self, written: &syntax::Expr) -> Checked<Expr> {
        let rank = self.plain_value(written)?;
        if rank.ty.is_ordered() {
            return Ok(rank);
        }
        self.convert(rank, Type::Number, written.span)
    }

    /// The `where`, if there is one.
    pub(in crate::resolve) fn filter(&mut self, each: &syntax::Each) -> Checked<Option<Expr>> {
        let mode = self.frame.mode.min(S::MODE_OF_FILTERS);
        self.in_mode(mode, |this| {
            this.expect_if_any(each.filter.as_ref(), Type::Flag)
        })
    }
}
