//! Units of time, and arithmetic on `Time` values.
//!
//! A unit belongs to the number before it, as in `time_left(mending) + 2 rounds`. But where all that
//! comes before it is plain numbers it belongs to the whole, as in `depth + 2 rounds`. So a sum or an
//! `if` that ends in a unit is first resolved as a [`Counted`], with that unit still to be applied.

use crate::{
    duration::seconds_in,
    error::{Checked, Draft},
    model::{ClockId, Expr, ExprKind, Length, REAL_TIME, Term, Tie, TimeExpr, Type},
    operator::BinOp,
    resolve::{Resolver, scope::Scope},
    source::Span,
    syntax::{self, Form, Timed, Word},
    text::{advise, nearest},
};

const WORDS_AFTER_A_VALUE: [&str; 12] = [
    "and",
    "or",
    "in",
    "to",
    "for",
    "where",
    "then",
    "else",
    "by",
    "until",
    "given",
    "each round",
];

const UNITS_OF_CLOCK_TIME: [&str; 7] = [
    "seconds", "minutes", "hours", "days", "weeks", "months", "years",
];

#[derive(Clone, Copy)]
pub(in crate::resolve) enum Unit {
    /// A unit of clock time, or one of story time that is tied to the clock.
    Seconds {
        each: i64,
        tied: Option<ClockId>,
    },
    Story {
        clock: ClockId,
        is_whole: bool,
    },
}

/// A value; or a number, and the unit that is written after it.
pub(in crate::resolve) struct Counted {
    pub value: Expr,
    pub unit: Option<Unit>,
}

impl From<Expr> for Counted {
    fn from(value: Expr) -> Self {
        Self { value, unit: None }
    }
}

impl Counted {
    pub fn into_value(self) -> Expr {
        let count = self.value;
        let span = count.span;
        match self.unit {
            None => count,
            Some(Unit::Story { clock, is_whole }) => time_of(count, clock, is_whole),
            Some(Unit::Seconds { each, .. }) => {
                let known = count.known.and_then(|count| BinOp::Mul.apply(count, each));
                let each = Term {
                    op: BinOp::Mul,
                    value: Expr::literal(each, Type::Duration, span),
                    span,
                };
                let product = ExprKind::Math(Box::new(count), vec![each]);
                Expr::new(product, Type::Duration, span).known_as(known)
            }
        }
    }
}

pub(super) fn time_expr(time: TimeExpr, ty: Type, span: Span) -> Expr {
    Expr::new(ExprKind::Time(Box::new(time)), ty, span)
}

/// So many of a clock's unit, as a `Time`.
pub(super) fn time_of(count: Expr, clock: ClockId, is_whole: bool) -> Expr {
    let span = count.span;
    let known = count.known.and_then(|count| {
        Length {
            clock,
            count,
            is_whole,
        }
        .raw()
    });
    time_expr(
        TimeExpr::Of {
            count,
            clock,
            is_whole,
        },
        Type::Time,
        span,
    )
    .known_as(known)
}

impl<S: Scope> Resolver<'_, S> {
    /// As [`expr`](Self::expr), with any unit at the end left to the caller.
    pub(in crate::resolve) fn counted(
        &mut self,
        expr: &syntax::Expr,
        hint: Option<Type>,
    ) -> Checked<Counted> {
        let span = expr.span;
        self.nested(span, |this| match &expr.form {
            Form::Timed(timed) => this.timed(timed, span),
            Form::Math(first, terms) if hint != Some(Type::Dice) => this.math(first, terms, span),
            Form::If { arms, otherwise } => this.conditional(arms, otherwise, hint, span),
            _ => this.form(expr, hint).map(Counted::from),
        })
    }

    pub(super) fn timed(&mut self, timed: &Timed, span: Span) -> Checked<Counted> {
        let unit = self.unit(timed)?;
        let count = self.expect(&timed.count, Type::Number)?;
        Ok(Counted {
            value: Expr { span, ..count },
            unit: Some(unit),
        })
    }

    fn unit(&mut self, Timed { unit, is_whole, .. }: &Timed) -> Checked<Unit> {
        // Any word that follows a value is read as its unit.
        self.offer(unit, |_| WORDS_AFTER_A_VALUE.into());
        let (each, tied) = match seconds_in(&unit.key) {
            Some(each) => (each, None),
            None => {
                let clock = self.clock_named(unit)?;
                let Tie::Seconds(each) = self.model().tie(clock) else {
                    let is_whole = *is_whole;
                    return Ok(Unit::Story { clock, is_whole });
                };
                (each, Some(clock))
            }
        };
        if *is_whole {
            let message = format!("`{}` is clock time, which is always whole", unit.text);
            return self.fail(Draft::new(unit.span, message).help("take `whole` out"));
        }
        Ok(Unit::Seconds { each, tied })
    }

    pub(in crate::resolve) fn clock_named(&mut self, unit: &Word) -> Checked<ClockId> {
        if let Some(clock) = self.model().clock(&unit.key) {
            return Ok(clock);
        }

        let text = &unit.text;
        let story_time = self
            .model()
            .story_time
            .iter()
            .map(|unit| unit.name.as_str());
        let units: Vec<&str> = UNITS_OF_CLOCK_TIME.into_iter().chain(story_time).collect();
        let has_a_meaning = self.hides_rulesets_name(unit) || self.is_rulesets_name(unit);
        if has_a_meaning && nearest(text, &units).is_none() {
            let help = "an operator such as `+`, `==` or `and` may be missing before it";
            return self
                .fail(Draft::new(unit.span, format!("`{text}` does not fit here")).help(help));
        }
        let help = advise(text, units).and(&format!(
            "To count time of your own, list it in the ruleset: `story_time: [\"{}\"]`",
            unit.key.trim_end_matches('s')
        ));
        let message = format!("`{text}` is not a unit of time here");
        self.fail(Draft::new(unit.span, message).help(help))
    }

    /// A length as seconds or a count, with the clock that it is on; or else as a `Time`.
    pub(in crate::resolve) fn on_a_clock(
        &mut self,
        length: Counted,
        span: Span,
    ) -> Checked<(Expr, Option<ClockId>)> {
        if let Some(Unit::Story {
            clock,
            is_whole: false,
        }) = length.unit
        {
            return Ok((length.value, Some(clock)));
        }
        match length.into_value() {
            time if time.ty == Type::Time => Ok((time, None)),
            other => Ok((self.convert(other, Type::Duration, span)?, Some(REAL_TIME))),
        }
    }

    /// A unit of story time that begins, which clock time cannot do.
    pub(in crate::resolve) fn clock_that_begins(&mut self, unit: &Word) -> Checked<ClockId> {
        let is_clock_time = seconds_in(&unit.key).is_some();
        let clock = if is_clock_time {
            REAL_TIME
        } else {
            self.clock_named(unit)?
        };
        if let Tie::Seconds(_) = self.model().tie(clock) {
            let message = format!("`{}` is clock time, which has no beginnings", unit.text);
            let help =
                "only a unit of story time that `time_per` does not tie to the clock can begin";
            return self.fail(Draft::new(unit.span, message).help(help));
        }
        Ok(clock)
    }

    /// `left op right`, where one of them is a `Time`.
    pub(super) fn time_math(
        &mut self,
        left: Expr,
        op: BinOp,
        right: Expr,
        span: Span,
    ) -> Checked<Expr> {
        let [left, right] = [left, right].map(|side| match side.ty {
            Type::Duration => time_of(side, REAL_TIME, false),
            _ => side,
        });
        let like_duration = |ty| if ty == Type::Time { Type::Duration } else { ty };
        let ty = match self.type_of_arithmetic(
            like_duration(left.ty),
            op,
            like_duration(right.ty),
            span,
        )? {
            Type::Duration => Type::Time,
            number => number,
        };
        Ok(time_expr(TimeExpr::Math { left, op, right }, ty, span))
    }

    /// A `Time` as seconds or as a count, for something that counts on one clock.
    pub(in crate::resolve) fn count_on(
        &mut self,
        clock: ClockId,
        time: Expr,
        ty: Type,
    ) -> Checked<Expr> {
        let span = time.span;
        let Some(raw) = time.known else {
            return Ok(time_expr(TimeExpr::CountOn(clock, time), ty, span));
        };
        let length = Length::from_raw(raw);
        if raw == 0 || length.clock == clock {
            return Ok(Expr::literal(length.ends(), ty, span));
        }
        let own = self.show(Type::Time, Length::code(clock, false) + 2 * Length::CODES);
        let message = format!(
            "`{}` is not in the unit that this counts",
            self.written(span)
        );
        self.fail(Draft::new(span, message).help(format!("write it like `{own}`")))
    }
}
