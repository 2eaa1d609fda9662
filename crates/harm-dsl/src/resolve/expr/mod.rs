//! Expressions, in a ruleset or in a scenario.
//!
//! Many functions here take a `hint`: the type that would fit, if that is known. It only decides
//! what a bare name means, so that `light` can be an option of whichever set is wanted, and whether
//! dice are rolled or held.

mod aggregates;
mod arguments;
mod arithmetic;
mod built_ins;
mod calls;
mod characters;
mod collections;
mod comparisons;
mod conversions;
mod dice;
mod held_dice;
mod members;
mod names;
mod picked_tracks;
mod presence;
mod ranges;
mod spreads;
mod time;
mod timers;
mod tracks;
mod unknown;

pub(super) use arguments::Callee;
pub(super) use time::{Counted, Unit};

use super::{Resolver, expr::characters::after_naming, scope::Scope};
use crate::{
    error::{Checked, Draft, Reported, all},
    model::{Branch, Expr, ExprKind, Type, live_branches},
    operator::BinOp,
    source::Span,
    syntax::{self, Form},
};

impl<S: Scope> Resolver<'_, S> {
    pub(super) fn expr(&mut self, expr: &syntax::Expr, hint: Option<Type>) -> Checked<Expr> {
        self.nested(expr.span, |this| this.form(expr, hint))
    }

    /// An expression that must be of this type, or be able to stand for it.
    pub(super) fn expect(&mut self, expr: &syntax::Expr, wanted: Type) -> Checked<Expr> {
        let value = self.expr(expr, Some(wanted))?;
        self.convert(value, wanted, expr.span)
    }

    pub(super) fn expect_if_any(
        &mut self,
        expr: Option<&syntax::Expr>,
        wanted: Type,
    ) -> Checked<Option<Expr>> {
        expr.map(|expr| self.expect(expr, wanted)).transpose()
    }

    pub(super) fn expect_each(
        &mut self,
        exprs: &[syntax::Expr],
        wanted: Type,
    ) -> Checked<Vec<Expr>> {
        all(exprs.iter().map(|expr| self.expect(expr, wanted)))
    }

    /// An expression as a value that can be kept and shown: an entry stands for its name.
    pub(super) fn plain_value(&mut self, expr: &syntax::Expr) -> Checked<Expr> {
        let value = self.expr(expr, None)?;
        Ok(self.plain(value))
    }

    fn form(&mut self, expr: &syntax::Expr, hint: Option<Type>) -> Checked<Expr> {
        self.with_named_characters(|this| this.bare_form(expr, hint), after_naming)
    }

    fn bare_form(&mut self, expr: &syntax::Expr, hint: Option<Type>) -> Checked<Expr> {
        let span = expr.span;
        if hint == Some(Type::Dice)
            && let Some(dice) = self.held(expr)
        {
            return dice;
        }
        match &expr.form {
            Form::Number(number) => Ok(Expr::literal(*number, Type::Number, span)),
            Form::Flag(flag) => Ok(Expr::literal((*flag).into(), Type::Flag, span)),
            Form::Duration(seconds) => Ok(Expr::literal(*seconds, Type::Duration, span)),
            Form::Timed(timed) => self.timed(timed, span).map(Counted::into_value),
            Form::Text(text) => self.text(text, span),
            Form::Name(_) if self.is_dice(expr) => self.sum_of_dice(expr),
            Form::Name(word) => self.name(word, None, hint),
            Form::Dice(notation) => match &notation.as_comparison {
                Some((_, comparison)) if !self.is_dice(expr) => self.form(comparison, hint),
                _ => self.sum_of_dice(expr),
            },
            Form::Roll(name, dice) => self.naming_dice(name, |this| {
                let value = this.expr(dice, hint.filter(|hint| *hint != Type::Dice))?;
                this.rolled_at(value, dice.span)
            }),
            Form::List(items) => self.several(items, hint, span),
            Form::Call(..) => self.call(expr, None, hint),
            Form::Member(base, member) => self.member(base, member, span),
            Form::Index(base, index) => self.index(base, index, span),
            Form::Negate(inner) => self.negate(inner, hint, span),
            Form::Math(first, terms) => self.math(first, terms, span).map(Counted::into_value),
            Form::Not(inner) => self.not(inner, span),
            Form::And(parts) => self.connective(parts, ExprKind::All, span),
            Form::Or(parts) => self.connective(parts, ExprKind::Any, span),
            Form::Compare(op, left, right) => self.compare(*op, left, right, span),
            Form::In(item, source) => self.membership(item, source, span),
            Form::If { arms, otherwise } => self
                .conditional(arms, otherwise, hint, span)
                .map(Counted::into_value),
            Form::Range(..) => self.fail(range_is_no_value(span)),
            Form::Entry(_) => self.fail(entry_is_no_value(span)),
            Form::Each(_) => self.fail(each_is_no_value(span)),
        }
    }

    pub(super) fn text(&mut self, text: &str, span: Span) -> Checked<Expr> {
        let most = self.model().limits.text_length;
        if text.len() > most {
            let draft = Draft::limit(span, "this text is too long", "text_length", most);
            return self.fail(draft.help("shorten it"));
        }
        Ok(Expr::literal(self.intern(text), Type::Text, span))
    }

    fn not(&mut self, inner: &syntax::Expr, span: Span) -> Checked<Expr> {
        let inner = self.expect(inner, Type::Flag)?;
        let known = inner.known.map(|flag| (flag == 0).into());
        Ok(Expr::new(ExprKind::Not(Box::new(inner)), Type::Flag, span).known_as(known))
    }

    /// `and` or `or`.
    fn connective(
        &mut self,
        parts: &[syntax::Expr],
        join: fn(Vec<Expr>) -> ExprKind,
        span: Span,
    ) -> Checked<Expr> {
        let parts = self.expect_each(parts, Type::Flag)?;
        Ok(Expr::new(join(parts), Type::Flag, span))
    }

    fn conditional(
        &mut self,
        arms: &[syntax::Arm<syntax::Expr>],
        otherwise: &syntax::Expr,
        hint: Option<Type>,
        span: Span,
    ) -> Checked<Counted> {
        let conditions = all(arms
            .iter()
            .map(|arm| self.expect(&arm.condition, Type::Flag)));
        let values = all(arms.iter().map(|arm| self.expr(&arm.then, hint)));
        let last = self.counted(otherwise, hint);
        let (values, unit) = with_last(values?, last?);

        let spans = arms.iter().map(|arm| arm.then.span).chain([otherwise.span]);
        let (mut values, ty) = self.made_alike(values, spans, hint)?;
        let otherwise = values.pop().ok_or(Reported)?;

        let mut branches = vec![];
        for (condition, then) in conditions?.into_iter().zip(values) {
            branches.push(Branch { condition, then });
        }
        let (undecided, last) = live_branches(&branches, &otherwise);
        let known = last.known.filter(|_| undecided.is_empty());
        let value =
            Expr::new(ExprKind::If(branches, Box::new(otherwise)), ty, span).known_as(known);
        Ok(Counted { value, unit })
    }

    /// Several expressions, any of which might be the value, brought to one type.
    fn alike<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e syntax::Expr>,
        hint: Option<Type>,
    ) -> Checked<(Vec<Expr>, Type)> {
        let exprs: Vec<&syntax::Expr> = exprs.into_iter().collect();
        let values = all(exprs.iter().map(|expr| self.expr(expr, hint)))?;
        self.made_alike(values, exprs.iter().map(|expr| expr.span), hint)
    }

    /// `spans` are where the values are written.
    fn made_alike(
        &mut self,
        values: Vec<Expr>,
        spans: impl Iterator<Item = Span>,
        hint: Option<Type>,
    ) -> Checked<(Vec<Expr>, Type)> {
        let ty = self.common_type(&values, hint);
        let pairs = values.into_iter().zip(spans);
        let values = all(pairs.map(|(value, span)| self.convert(value, ty, span)))?;
        Ok((values, ty))
    }

    fn common_type(&self, values: &[Expr], hint: Option<Type>) -> Type {
        let first = values.first().map_or(Type::Number, |value| value.ty);
        let are_alike = values.iter().all(|value| value.ty == first);
        if are_alike && !matches!(first, Type::Pool(_)) {
            return first;
        }
        if values.iter().any(|value| value.ty == Type::Time) {
            return Type::Time;
        }
        if values.iter().any(|value| value.ty == Type::Dice) {
            let are_rolled = hint != Some(Type::Dice) && self.can_roll_here();
            return if are_rolled { Type::Number } else { Type::Dice };
        }
        match (hint, self.model().plain_type(first)) {
            (Some(options @ (Type::Option(_) | Type::Several(_))), _) => options,
            // Options of different sets have only their names in common.
            (_, Type::Option(_)) => Type::Text,
            (_, plain) => plain,
        }
    }

    /// `[a, b]`, which is a value only where several options are wanted.
    fn several(&mut self, items: &[syntax::Expr], hint: Option<Type>, span: Span) -> Checked<Expr> {
        let Some(ty @ Type::Several(set)) = hint else {
            let draft = Draft::new(span, "a list cannot stand here");
            return self.fail(draft.help("one value is needed"));
        };
        self.budget.charge(items.len().pow(2) / 64);
        let options = self.expect_each(items, ty)?;

        // An option that is known only in play might be any of them.
        let most_copies = self.model().sets[set].base() - 1;
        let copies_of = |option: &Expr| {
            let may_be_it = |other: &&Expr| other.known.is_none() || other.known == option.known;
            options.iter().filter(may_be_it).count() as i64
        };
        if options.iter().any(|option| copies_of(option) > most_copies) {
            let message = format!("this list can hold one option at most {most_copies} times");
            return self.fail(Draft::new(span, message));
        }

        let add = |sum, option: &Expr| BinOp::Add.apply(sum, option.known?);
        let known = options.iter().try_fold(0, add);
        Ok(Expr::new(ExprKind::Several(options), ty, span).known_as(known))
    }
}

/// Some values and then one more. Its unit is left for the whole if the others are plain numbers.
fn with_last(mut values: Vec<Expr>, last: Counted) -> (Vec<Expr>, Option<Unit>) {
    let is_number = |value: &Expr| matches!(value.ty, Type::Number | Type::Pool(_));
    let unit = last.unit.filter(|_| values.iter().all(is_number));
    values.push(match unit {
        Some(_) => last.value,
        None => last.into_value(),
    });
    (values, unit)
}

fn range_is_no_value(span: Span) -> Draft {
    Draft::new(span, "a range is not a value")
        .help("test against it with `in`, as in `clock in 4 to 5`")
}

fn each_is_no_value(span: Span) -> Draft {
    let message = "this goes through several things, and is not one value";
    Draft::new(span, message).help("put it inside `count(…)`, `sum(…)`, `any(…)` or `first(…)`")
}

fn entry_is_no_value(span: Span) -> Draft {
    Draft::new(span, "only an entry of a list is written like this").help("give one value")
}
