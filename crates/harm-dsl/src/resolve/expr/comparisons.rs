//! Comparisons, and `in`.

use crate::{
    error::{Checked, Draft, Reported, all},
    model::{
        Among, Comparison, Expr, ExprKind, FieldId, Needs, Presence, SetId, Things, ThingsKind,
        Type,
    },
    operator::BinOp,
    resolve::{Resolver, frame::read_copy, scope::Scope},
    source::Span,
    syntax::{self, Form, Word},
};

/// One side of a comparison, and where it is written.
struct Side {
    value: Expr,
    span: Span,
}

impl<S: Scope> Resolver<'_, S> {
    pub(super) fn compare(
        &mut self,
        op: BinOp,
        left: &syntax::Expr,
        right: &syntax::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let test = self.comparison(op, left, right)?.into_expr(span);
        if !op.tests_equality() {
            return Ok(test);
        }
        Ok(self.allowing_for_no_choice(&[left, right], test, op == BinOp::Ne))
    }

    /// A choice in which nothing was chosen equals nothing. If one of `sides` names such a choice,
    /// the test comes to `otherwise`.
    fn allowing_for_no_choice(&self, sides: &[&syntax::Expr], test: Expr, otherwise: bool) -> Expr {
        let locals = sides
            .iter()
            .filter_map(|side| self.find_local(side.name()?));
        let choices = locals.filter(|local| self.local(*local).presence == Presence::IfChosen);
        let choices: Vec<_> = choices.collect();
        if choices.is_empty() {
            return test;
        }
        let span = test.span;
        let kind = ExprKind::IfChosen {
            choices,
            test: Box::new(test),
            otherwise,
        };
        Expr::new(kind, Type::Flag, span)
    }

    pub(in crate::resolve) fn comparison(
        &mut self,
        op: BinOp,
        left: &syntax::Expr,
        right: &syntax::Expr,
    ) -> Checked<Comparison> {
        let whole = left.span.to(right.span);
        // A bare name may be an option of whatever is on the other side, so that goes first.
        // So may written dice be a value, if that is what they are compared with.
        let may_be_held =
            op.tests_equality() && self.is_sum_with_dice(left) && !self.is_sum_with_dice(right);
        let (left, right) = if may_be_held || self.may_be_option(left) {
            let (right, left) = self.sides_in_turn(op, right, left)?;
            (left, right)
        } else {
            self.sides_in_turn(op, left, right)?
        };
        if !left.ty.is_ordered() && left.ty != Type::Time && !op.tests_equality() {
            let message = format!("{} has no order", self.model().describe(left.ty));
            return self.fail(Draft::new(whole, message).help("compare it with `==` or `!=`"));
        }
        Ok(Comparison { op, left, right })
    }

    /// The first side's type is the hint for the second.
    fn sides_in_turn(
        &mut self,
        op: BinOp,
        first: &syntax::Expr,
        second: &syntax::Expr,
    ) -> Checked<(Expr, Expr)> {
        let Ok(first_value) = self.side(op, first, None) else {
            // A bare name might have been one of the first side's options, and so be right.
            if second.name().is_none() {
                self.expr(second, None)?;
            }
            return Err(Reported);
        };
        let hint = self.model().plain_type(first_value.ty);
        let second = Side {
            value: self.side(op, second, Some(hint))?,
            span: second.span,
        };
        let first = Side {
            value: first_value,
            span: first.span,
        };
        self.comparable(first, second)
    }

    /// Dice have no order, so to be more or less than something they are rolled.
    fn side(&mut self, op: BinOp, written: &syntax::Expr, hint: Option<Type>) -> Checked<Expr> {
        let value = self.expr(written, hint)?;
        if op.tests_equality() {
            return Ok(value);
        }
        self.rolled_at(value, written.span)
    }

    /// Whether `expr` comes down to a bare name that could mean an option, if one were expected.
    fn may_be_option(&mut self, expr: &syntax::Expr) -> bool {
        match &expr.form {
            Form::List(_) => true,
            Form::Name(word) => !matches!(
                self.type_of_name(word),
                Some(
                    Type::Option(_) | Type::Text | Type::Several(_) | Type::Dice | Type::Character
                )
            ),
            Form::If { arms, otherwise } => {
                let mut values = arms.iter().map(|arm| &arm.then).chain([&**otherwise]);
                values.any(|value| self.may_name_option(value))
            }
            Form::Call(name, cases) if name.key == "pick" => {
                cases.iter().any(|case| self.may_name_option(case))
            }
            _ => false,
        }
    }

    /// As [`may_be_option`](Self::may_be_option), where a bare name must be one that some option has.
    fn may_name_option(&mut self, expr: &syntax::Expr) -> bool {
        let is_symbol = |word: &Word| self.model().symbols.contains_key(&word.key);
        expr.name().is_none_or(is_symbol) && self.may_be_option(expr)
    }

    /// Two values as one type, in which equal things are equal numbers.
    fn comparable(&mut self, mut a: Side, mut b: Side) -> Checked<(Expr, Expr)> {
        if a.value.ty == b.value.ty && !matches!(a.value.ty, Type::Pool(_)) {
            return Ok((a.value, b.value));
        }
        a.value = self.plain(a.value);
        b.value = self.plain(b.value);
        let is_only_a_known = a.value.known.is_some() && b.value.known.is_none();
        match (a.value.ty, b.value.ty) {
            (Type::Text, Type::Option(_)) => {
                let (b, a) = self.comparable(b, a)?;
                Ok((a, b))
            }
            // Text that is only known in play may well be none of the options, and is then unequal.
            (ty @ Type::Option(set), Type::Text) if b.value.known.is_none() => {
                let option = ExprKind::OptionOrNone(set, Box::new(b.value));
                Ok((a.value, Expr::new(option, ty, b.span)))
            }
            (Type::Option(a_set), Type::Option(b_set)) if a_set != b_set => {
                self.check_could_be_option(&b.value, b_set, a_set, b.span)?;
                let a = self.convert(a.value, Type::Text, a.span)?;
                let b = self.convert(b.value, Type::Text, b.span)?;
                Ok((a, b))
            }
            (Type::Text, Type::Character) => {
                Ok((self.convert(a.value, Type::Character, a.span)?, b.value))
            }
            (_, Type::Time) => Ok((self.convert(a.value, Type::Time, a.span)?, b.value)),
            (Type::Time, _) => Ok((a.value, self.convert(b.value, Type::Time, b.span)?)),
            // A fixed value is the likelier to be the mistake.
            (_, b_type) if is_only_a_known => Ok((self.convert(a.value, b_type, a.span)?, b.value)),
            (a_type, _) => Ok((a.value, self.convert(b.value, a_type, b.span)?)),
        }
    }

    /// `item in source`
    pub(super) fn membership(
        &mut self,
        item: &syntax::Expr,
        source: &syntax::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let test = match &source.form {
            Form::Range(low, high) => {
                let ends = [(BinOp::Ge, &**low), (BinOp::Le, &**high)];
                self.among(item, ends, Needs::All, span)?
            }
            Form::List(values) => {
                let values = values.iter().map(|value| (BinOp::Eq, value));
                self.among(item, values, Needs::Any, span)?
            }
            _ => {
                let things = self.things(source)?;
                self.membership_of(item, things, span)?
            }
        };
        Ok(self.allowing_for_no_choice(&[item], test, false))
    }

    /// Compares `item`, which is worked out once, with each of some others.
    fn among<'e>(
        &mut self,
        item: &syntax::Expr,
        others: impl IntoIterator<Item = (BinOp, &'e syntax::Expr)>,
        needs: Needs,
        span: Span,
    ) -> Checked<Expr> {
        let value = self.plain_value(item)?;
        let copy = self.copy_local(value.ty, item.span);
        let tests = all(others.into_iter().map(|(op, other)| {
            let own = Side {
                value: read_copy(copy, &value),
                span: item.span,
            };
            let other = Side {
                value: self.expr(other, Some(value.ty))?,
                span: other.span,
            };
            let (left, right) = self.comparable(own, other)?;
            Ok(Comparison { op, left, right })
        }))?;
        let among = Among {
            value,
            copy,
            tests,
            needs,
        };
        Ok(Expr::new(
            ExprKind::Among(Box::new(among)),
            Type::Flag,
            span,
        ))
    }

    fn membership_of(&mut self, item: &syntax::Expr, things: Things, span: Span) -> Checked<Expr> {
        let kind = match things.kind {
            ThingsKind::Entries(sheet, list) => {
                let name = self.expect(item, self.model().plain_type(things.item))?;
                ExprKind::HasEntry(sheet, list, Box::new(name))
            }
            ThingsKind::Taken(set, several) => return self.includes(set, several, item, span),
            ThingsKind::Family { field, set, .. } if self.names_a_member(item, set) => {
                return self.fail(self.always_a_member(item.span, field, things.span));
            }
            ThingsKind::Options(set) | ThingsKind::Family { set, .. } => {
                ExprKind::IsOption(set, Box::new(self.expect(item, Type::Text)?))
            }
            ThingsKind::Faces(_)
            | ThingsKind::Range { .. }
            | ThingsKind::Values(_)
            | ThingsKind::Characters(_)
            | ThingsKind::Parts(_) => {
                let value = self.expect(item, things.item)?;
                ExprKind::IsOneOf(Box::new(value), Box::new(things))
            }
        };
        Ok(Expr::new(kind, Type::Flag, span))
    }

    fn includes(
        &mut self,
        set: SetId,
        several: Expr,
        item: &syntax::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let option = self.one_of_several(set, item)?;
        let base = self.model().sets[set].base();
        let known = several.known.zip(option.known);
        let known = known.map(|(counts, weight)| (counts / weight % base != 0).into());
        let kind = ExprKind::Includes {
            set,
            several: Box::new(several),
            option: Box::new(option),
        };
        Ok(Expr::new(kind, Type::Flag, span).known_as(known))
    }

    /// One option, as a `Several` that holds just that.
    pub(in crate::resolve) fn one_of_several(
        &mut self,
        set: SetId,
        option: &syntax::Expr,
    ) -> Checked<Expr> {
        let one = self.expect(option, Type::Option(set))?;
        self.convert(one, Type::Several(set), option.span)
    }

    fn names_a_member(&mut self, item: &syntax::Expr, set: SetId) -> bool {
        let Some(name) = item.name() else {
            return false;
        };
        if self.type_of_name(name) == Some(Type::Option(set)) {
            return true;
        }
        !self.hides_rulesets_name(name) && self.model().sets[set].position(&name.key).is_some()
    }

    fn always_a_member(&self, item: Span, field: FieldId, source: Span) -> Draft {
        let member = self.written(item);
        let field = &self.model().fields[field];
        let family = &field.name.text;
        let help = match field.ty {
            Type::Flag => format!("to test it, write `{family}[{member}]`"),
            Type::Number => format!("to test its value, write `{family}[{member}] > 0`"),
            _ => format!("to test its value, compare `{family}[{member}]` with something"),
        };
        let message = format!("`{member}` is always a member of `{family}`");
        Draft::new(item.to(source), message).help(help)
    }
}
