//! Arithmetic on numbers and lengths of time.

use super::{
    Counted,
    held_dice::{is_sum, sign_of},
    with_last,
};
use crate::{
    declare::Rounding,
    dice::Sign,
    error::{Checked, Draft, Reported, all},
    model::{Expr, ExprKind, Term, TimeExpr, Type},
    operator::BinOp,
    resolve::{Resolver, scope::Scope},
    source::Span,
    syntax::{self, Form},
};

impl<S: Scope> Resolver<'_, S> {
    /// A number or a length of time.
    pub(super) fn quantity(&mut self, expr: &syntax::Expr, hint: Option<Type>) -> Checked<Expr> {
        let value = self.expr(expr, hint.filter(|hint| *hint == Type::Duration))?;
        self.as_quantity(value, expr.span)
    }

    fn as_quantity(&mut self, value: Expr, span: Span) -> Checked<Expr> {
        if value.ty == Type::Duration {
            return Ok(value);
        }
        self.convert(value, Type::Number, span)
    }

    /// A term of a sum or a product. It may be `Dice` only if they cannot be rolled here.
    fn term(&mut self, expr: &syntax::Expr, may_stay_dice: bool) -> Checked<Counted> {
        let Counted { value, unit } = self.counted(expr, None)?;
        let value = match value.ty {
            Type::Time => value,
            Type::Dice if may_stay_dice => value,
            _ => self.as_quantity(value, expr.span)?,
        };
        Ok(Counted { value, unit })
    }

    pub(super) fn negate(
        &mut self,
        inner: &syntax::Expr,
        hint: Option<Type>,
        span: Span,
    ) -> Checked<Expr> {
        let inner = self.quantity(inner, hint)?;
        let known = inner.known.and_then(|value| BinOp::Sub.apply(0, value));
        let ty = inner.ty;
        Ok(Expr::new(ExprKind::Negate(Box::new(inner)), ty, span).known_as(known))
    }

    pub(super) fn math(
        &mut self,
        first: &syntax::Expr,
        written: &[(BinOp, syntax::Expr)],
        span: Span,
    ) -> Checked<Counted> {
        // Where nothing can roll it, `weapon + 2` is other dice.
        let may_be_dice = is_sum(written) && !self.can_roll_here();
        let terms = [first]
            .into_iter()
            .chain(written.iter().map(|(_, term)| term));
        let mut terms = all(terms.map(|term| self.term(term, may_be_dice)))?;
        let last = terms.pop().ok_or(Reported)?;
        let (mut values, unit) =
            with_last(terms.into_iter().map(Counted::into_value).collect(), last);

        let has_type = |ty| values.iter().any(|value| value.ty == ty);
        let value = if has_type(Type::Dice) {
            let signs = written.iter().map(|(op, _)| sign_of(*op));
            let signs = [Sign::Plus].into_iter().chain(signs);
            self.held_sum(signs.zip(values).collect(), span)?
        } else if has_type(Type::Time) {
            let mut total = values.remove(0);
            for ((op, term), value) in written.iter().zip(values) {
                self.check_divisor(*op, term)?;
                total = self.step_of_time_math(total, *op, value, first.span.to(term.span))?;
            }
            total
        } else {
            let start = values.remove(0);
            self.plain_math(start, first.span, written, values, span)?
        };
        Ok(Counted { value, unit })
    }

    /// The terms before the first `Time` may be numbers or durations.
    fn step_of_time_math(
        &mut self,
        left: Expr,
        op: BinOp,
        value: Expr,
        span: Span,
    ) -> Checked<Expr> {
        if left.ty == Type::Time || value.ty == Type::Time {
            return self.time_math(left, op, value, span);
        }
        let ty = self.type_of_arithmetic(left.ty, op, value.ty, span)?;
        let terms = vec![Term { op, value, span }];
        Ok(Expr::new(ExprKind::Math(Box::new(left), terms), ty, span))
    }

    /// Arithmetic on numbers and durations. `first` is where `start` is written.
    fn plain_math(
        &mut self,
        start: Expr,
        first: Span,
        written: &[(BinOp, syntax::Expr)],
        values: Vec<Expr>,
        span: Span,
    ) -> Checked<Expr> {
        let mut ty = start.ty;
        let mut known = start.known;
        let mut terms = vec![];
        for ((op, term), value) in written.iter().zip(values) {
            let so_far = first.to(term.span);
            self.check_divisor(*op, term)?;
            ty = self.type_of_arithmetic(ty, *op, value.ty, so_far)?;
            known = known.zip(value.known).and_then(|(a, b)| op.apply(a, b));
            terms.push(Term {
                op: *op,
                value,
                span: so_far,
            });
        }
        Ok(Expr::new(ExprKind::Math(Box::new(start), terms), ty, span).known_as(known))
    }

    /// `right` is what stands to the right of the operator.
    pub(super) fn check_divisor(&mut self, op: BinOp, right: &syntax::Expr) -> Checked<()> {
        if op.divides() && matches!(right.form, Form::Number(0)) {
            let draft = Draft::new(right.span, "nothing can be divided by zero");
            return self.fail(draft.help("divide by 1 or more"));
        }
        Ok(())
    }

    /// The type of `left op right`.
    pub(super) fn type_of_arithmetic(
        &mut self,
        left: Type,
        op: BinOp,
        right: Type,
        span: Span,
    ) -> Checked<Type> {
        use BinOp::{Add, Div, DivUp, Mul, Rem, Sub};
        use Type::{Duration, Number};

        match (left, op, right) {
            (Number, _, Number) | (Duration, Div | DivUp, Duration) => Ok(Number),
            (Duration, Add | Sub | Rem, Duration)
            | (Number, Mul, Duration)
            | (Duration, Mul | Div | DivUp, Number) => Ok(Duration),
            _ => {
                let help = "times add to times, and are multiplied or divided by numbers. Give a \
                            number a unit like this: `amount * 1h`";
                self.fail(Draft::new(span, "this mixes numbers and lengths of time").help(help))
            }
        }
    }

    /// `round_up(inside)` or `round_down(inside)`.
    pub(super) fn rounded(
        &mut self,
        rounding: Rounding,
        inside: &syntax::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let mut value = self.expr(inside, None)?;
        if let ExprKind::Time(time) = &mut value.kind
            && let TimeExpr::Math {
                op: op @ BinOp::Div,
                ..
            } = &mut **time
        {
            *op = rounding.division();
            return Ok(value);
        }
        let inside = self.as_quantity(value, inside.span)?;
        if !inside.has_fraction() {
            let message = "nothing here is divided, so there is nothing to round";
            let help = "a name holds a number that is rounded already. Divide inside the \
                        brackets, as in `round_up(amount / 2)`";
            return self.fail(Draft::new(span, message).help(help));
        }
        let known = inside.known_when_rounded(rounding);
        let ty = inside.ty;
        Ok(Expr::new(ExprKind::Rounded(rounding, Box::new(inside)), ty, span).known_as(known))
    }
}
