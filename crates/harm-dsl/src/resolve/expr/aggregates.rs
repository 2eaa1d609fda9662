//! One value from several things: `count`, `sum`, `any`, `all`, `highest`, `first` and the like.

use crate::{
    builtins::Aggregation,
    error::Checked,
    model::{
        Aggregate, BestFew, Comparison, Expr, ExprKind, Extreme, FieldId, LocalId, Name, PartRef,
        Parts, Reduction, Scan, SetId, Sheet, Things, ThingsKind, Type,
    },
    operator::BinOp,
    resolve::{Resolver, scope::Scope},
    source::Span,
    syntax::{self, Form, Word},
};

/// A family that is being gone through.
#[derive(Clone, Copy)]
struct Family {
    field: FieldId,
    set: SetId,
    owner: Option<Sheet>,
}

/// What holds a value for each of some options that are being gone through.
#[derive(Clone, Copy)]
enum Holder {
    Family(Family),
    Parameter(LocalId),
}

impl Aggregation {
    /// Whether the value for each thing is a test of it.
    fn tests(self) -> bool {
        matches!(self, Self::Count | Self::Any | Self::All | Self::At(_))
    }
}

/// `things` alone, as if it were `ITEM in things` with a name that nothing can spell.
pub(super) fn unnamed(things: &syntax::Expr) -> syntax::Each {
    syntax::Each {
        value: None,
        name: Word::new("", things.span),
        source: things.clone(),
        filter: None,
    }
}

impl<S: Scope> Resolver<'_, S> {
    pub(super) fn aggregate(
        &mut self,
        name: &'static str,
        aggregation: Aggregation,
        argument: &syntax::Expr,
    ) -> Checked<Expr> {
        let span = argument.span;
        let mut written = argument.each().unwrap_or_else(|| unnamed(argument));
        let things = self.things(&written.source)?;
        let holder = self.holder_of(&things);

        // With no use for the name, `any(part in hurt)` means `any(hurt)`.
        let uses_name = written.value.is_some() || written.filter.is_some();
        if let Some(Holder::Family(family)) = holder
            && !uses_name
            && !self.model().may_be_absent(family.field)
            && let Some((scan, ty)) = self.of_whole_family(aggregation, family)
        {
            let sheet = self.sheet_of_field(family.field, family.owner, span)?;
            let kind = ExprKind::WholeFamily(sheet, family.field, scan);
            return Ok(Expr::new(kind, ty, span));
        }
        // `all(wound in wounds where wound.treated)` asks whether every wound is treated.
        if aggregation == Aggregation::All && written.value.is_none() {
            written.value = written.filter.take();
        }

        let item_type = things.item;
        let (each, value) = self.each(&written, things, |this, item| match &written.value {
            Some(value) => this.written_value(aggregation, value),
            None if !aggregation.tests() => {
                let value = this.own_value(item, holder, span)?;
                this.as_comparable_value(aggregation, this.plain(value), span)
            }
            None if holder.is_some() && !uses_name => {
                Ok(is_marked(this.own_value(item, holder, span)?))
            }
            None => Ok(Expr::literal(1, Type::Flag, span)),
        })?;

        let (reduction, ty) = match aggregation {
            Aggregation::Count => (Reduction::Total, Type::Number),
            Aggregation::Sum => (Reduction::Total, value.ty),
            Aggregation::Any => (Reduction::Any, Type::Flag),
            Aggregation::All => (Reduction::All, Type::Flag),
            Aggregation::Extreme(extreme) => (Reduction::Extreme(extreme), value.ty),
            Aggregation::ItemWith(extreme) => (Reduction::ItemWith(extreme), item_type),
            Aggregation::At(position) => match written.value {
                Some(_) => (Reduction::Value(position), value.ty),
                None => (Reduction::Item(position), item_type),
            },
        };
        let aggregate = Aggregate {
            name,
            reduction,
            each,
            value,
            span,
        };
        Ok(Expr::new(
            ExprKind::Aggregate(Box::new(aggregate)),
            ty,
            span,
        ))
    }

    /// The aggregates of a family's own values that need no name for each member.
    fn of_whole_family(&self, aggregation: Aggregation, family: Family) -> Option<(Scan, Type)> {
        use Extreme::{Highest, Lowest};
        let member = Type::Option(family.set);
        Some(match (aggregation, self.model().fields[family.field].ty) {
            (Aggregation::Count, Type::Flag) => (Scan::Sum, Type::Number),
            (Aggregation::Any, Type::Flag) => (Scan::Highest, Type::Flag),
            (Aggregation::All, Type::Flag) => (Scan::Lowest, Type::Flag),
            (Aggregation::Sum, Type::Number) => (Scan::Sum, Type::Number),
            (Aggregation::Extreme(Highest), Type::Number) => (Scan::Highest, Type::Number),
            (Aggregation::Extreme(Lowest), Type::Number) => (Scan::Lowest, Type::Number),
            (Aggregation::ItemWith(Highest), Type::Number) => (Scan::WithHighest, member),
            (Aggregation::ItemWith(Lowest), Type::Number) => (Scan::WithLowest, member),
            _ => return None,
        })
    }

    /// The `VALUE` of `VALUE for ITEM in …`.
    fn written_value(&mut self, aggregation: Aggregation, written: &syntax::Expr) -> Checked<Expr> {
        let value = self.plain_value(written)?;
        match aggregation {
            Aggregation::At(_) => Ok(value),
            _ if aggregation.tests() => self.convert(value, Type::Flag, written.span),
            _ => self.as_comparable_value(aggregation, value, written.span),
        }
    }

    /// A value that is added up, or is compared with the others.
    fn as_comparable_value(
        &mut self,
        aggregation: Aggregation,
        value: Expr,
        span: Span,
    ) -> Checked<Expr> {
        match value.ty {
            Type::Duration => Ok(value),
            Type::Option(_) if aggregation != Aggregation::Sum => Ok(value),
            _ => self.convert(value, Type::Number, span),
        }
    }

    fn holder_of(&self, things: &Things) -> Option<Holder> {
        match things.kind {
            ThingsKind::Family {
                field, set, owner, ..
            } => Some(Holder::Family(Family { field, set, owner })),
            ThingsKind::Parts(whole) => {
                matches!(self.index.spreads[&whole].over, Parts::Options(_))
                    .then_some(Holder::Parameter(whole))
            }
            _ => None,
        }
    }

    /// What a thing is worth where no value is written: what is held for it, or else itself.
    fn own_value(&mut self, item: LocalId, holder: Option<Holder>, span: Span) -> Checked<Expr> {
        let item = self.read_local(item, span)?;
        match holder {
            Some(Holder::Family(family)) => {
                self.read_field(family.owner, family.field, Some(item), span)
            }
            Some(Holder::Parameter(whole)) => self.read_part(PartRef { whole, index: item }, span),
            None => Ok(item),
        }
    }

    /// `highest(things, count)` or `lowest(things, count)`.
    pub(super) fn sum_of_best(
        &mut self,
        extreme: Extreme,
        things: &syntax::Expr,
        count: &syntax::Expr,
        span: Span,
    ) -> Checked<Expr> {
        if let Some(each) = things.each() {
            return self.best_few(extreme, &each, count, span);
        }
        let is_family = match self.qualified(things).map(|qualified| qualified.name) {
            Some(Name::Field(field)) => self.model().fields[field].family.is_some(),
            _ => false,
        };
        if is_family
            || self.spread_named(things).is_some()
            || matches!(things.form, Form::List(_) | Form::Range(..))
        {
            return self.best_few(extreme, &unnamed(things), count, span);
        }
        let help = "with a count it takes dice or a family, as in `highest(4d6, 3)`. For the \
                    larger of two numbers write `max(a, b)`";
        self.frame.collection_at = Some(things.span);
        let pool = self.require_pool(things, help)?;
        let count = self.expect(count, Type::Number)?;
        let kind = ExprKind::BestDice {
            extreme,
            pool: Box::new(pool),
            count: Box::new(count),
        };
        Ok(Expr::new(kind, Type::Number, span))
    }

    fn best_few(
        &mut self,
        extreme: Extreme,
        written: &syntax::Each,
        count: &syntax::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let source = written.source.span;
        let things = self.things(&written.source)?;
        let holder = self.holder_of(&things);
        let gathered = self.each(written, things, |this, item| {
            let value = match &written.value {
                Some(value) => this.quantity(value, None)?,
                None => this.own_value(item, holder, source)?,
            };
            this.as_comparable_value(Aggregation::Sum, value, source)
        });
        let count = self.expect(count, Type::Number)?;
        let (each, value) = gathered?;
        let ty = value.ty;
        let few = BestFew {
            extreme,
            each,
            value,
            count,
        };
        Ok(Expr::new(ExprKind::BestFew(Box::new(few)), ty, span))
    }
}

fn is_marked(member: Expr) -> Expr {
    let span = member.span;
    let test = Comparison {
        op: BinOp::Ne,
        right: Expr::literal(0, member.ty, span),
        left: member,
    };
    test.into_expr(span)
}
