//! Expressions: their types, and the operators.

mod aggregates;
mod builtins;
mod cells;
mod collections;
mod convert;
mod dice;
mod names;
mod pools;
mod rounding;
mod sheets;

pub(super) use collections::Over;

use super::{Checker, Typed, all, frame::Presence};
use crate::{
    error::{Checked, Draft},
    ir::{ABSENT, BinOp, Node, Span, Type},
    syntax::{Expr, Form},
};

impl Checker<'_> {
    /// `hint` is the type that would fit, which decides what a bare name means.
    pub(super) fn expr(&mut self, expr: &Expr, hint: Option<Type>) -> Checked<Typed> {
        self.nested(expr.span, |this| this.form(expr, hint))
    }

    pub(super) fn expect(&mut self, expr: &Expr, want: Type) -> Checked<Node> {
        let typed = self.expr(expr, Some(want))?;
        self.convert(typed, want, expr.span)
    }

    /// An expression as a value that can be kept and shown: an entry stands for its name.
    pub(super) fn plain_value(&mut self, expr: &Expr) -> Checked<Typed> {
        let typed = self.expr(expr, None)?;
        self.plain(typed, expr.span)
    }

    fn form(&mut self, expr: &Expr, hint: Option<Type>) -> Checked<Typed> {
        let flag = |node| Typed::new(node, Type::Flag);
        match &expr.form {
            Form::Number(number) => Ok(Typed::new(*number, Type::Number)),
            Form::Flag(on) => Ok(flag(i64::from(*on).into())),
            Form::Duration(seconds) => Ok(Typed::new(*seconds, Type::Duration)),
            Form::Text(text) if text.len() > self.limits.text_length => self.fail(
                Draft::limit(
                    expr.span,
                    "this text is too long",
                    "text_length",
                    self.limits.text_length,
                )
                .help("shorten it"),
            ),
            Form::Text(text) => Ok(Typed::new(self.intern(text), Type::Text)),
            Form::Name(word) => self.name(word, None, hint),
            Form::Dice { .. } => self.sum_of_dice(expr),
            Form::Roll(name, dice) => self.naming_dice(name, |this| this.expr(dice, hint)),
            Form::List(items) => self.several(items, hint, expr.span),
            Form::Call(name, arguments) => self.function_call(expr, name, arguments, None, hint),
            Form::Member(base, member) => self.member(base, member),
            Form::Index(base, index) => self.index(base, index),
            Form::Negate(inner) => {
                let Typed { node, ty } = self.quantity(inner, hint)?;
                Ok(Typed::new(
                    Node::Const(0).op(BinOp::Sub, node, expr.span),
                    ty,
                ))
            }
            Form::Not(inner) => self.expect(inner, Type::Flag).map(Node::negated).map(flag),
            Form::And(parts) => all(parts.iter().map(|part| self.expect(part, Type::Flag)))
                .map(Node::All)
                .map(flag),
            Form::Or(parts) => all(parts.iter().map(|part| self.expect(part, Type::Flag)))
                .map(Node::Any)
                .map(flag),
            Form::Math(first, terms) => self.math(first, terms),
            Form::Compare(op, left, right) => {
                let (a, b) = self.sides(*op, left, right)?;
                let test = a.node.with(*op, b.node);
                Ok(flag(match op {
                    BinOp::Eq | BinOp::Ne => self.if_chosen(&[left, right], test, *op == BinOp::Ne),
                    _ => test,
                }))
            }
            Form::In(item, source) => self
                .contains(item, source)
                .map(|test| flag(self.if_chosen(&[item], test, false))),
            Form::If(arms, otherwise) => self.choose(arms, otherwise, hint),
            Form::Range(..) => self.fail(
                Draft::new(expr.span, "a range is not a value")
                    .help("test against it with `in`, as in `clock in 4 to 5`"),
            ),
            Form::Each(_) => self.fail(
                Draft::new(
                    expr.span,
                    "this goes through several things, and is not one value",
                )
                .help("put it inside `count(…)`, `sum(…)`, `any(…)` or `first(…)`"),
            ),
        }
    }

    /// `test`, unless one of its `sides` names a choice in which nothing was chosen, which equals nothing.
    fn if_chosen(&self, sides: &[&Expr], test: Node, otherwise: bool) -> Node {
        let names = sides.iter().filter_map(|side| self.binding(side.name()?));
        let choices = names.filter(|binding| binding.presence == Presence::IfChosen);
        let unchosen = choices.map(|choice| {
            (
                Node::local(choice.local).with(BinOp::Eq, ABSENT),
                i64::from(otherwise).into(),
            )
        });
        Node::branch(unchosen.collect(), test)
    }

    /// A number or a length of time.
    fn quantity(&mut self, expr: &Expr, hint: Option<Type>) -> Checked<Typed> {
        match self.expr(expr, hint.filter(|hint| *hint == Type::Duration))? {
            typed if typed.ty == Type::Duration => Ok(typed),
            typed => self
                .convert(typed, Type::Number, expr.span)
                .map(|node| Typed::new(node, Type::Number)),
        }
    }

    fn math(&mut self, first: &Expr, terms: &[(BinOp, Expr)]) -> Checked<Typed> {
        if let (
            Form::Number(top),
            [
                (
                    BinOp::Div,
                    Expr {
                        form: Form::Number(bottom),
                        span,
                    },
                ),
                ..,
            ],
        ) = (&first.form, terms)
            && top.checked_rem(*bottom).is_some_and(|left| left != 0)
            && self.script.is_none()
        {
            let draft = Draft::new(
                first.span.to(*span),
                format!("numbers are whole, so {top} / {bottom} is {}", top / bottom),
            );
            self.problems.warn(draft.help(format!(
                "multiply first, as in `amount * {top} / {bottom}`. Armour can do that with `Formula(leaves: …)`"
            )));
        }
        let start = self.quantity(first, None);
        let values = all(terms.iter().map(|(_, term)| self.quantity(term, None)));
        let mut total = start?;
        for ((op, term), value) in terms.iter().zip(values?) {
            total = self.arithmetic(total, *op, value, term, first.span.to(term.span))?;
        }
        Ok(total)
    }

    fn arithmetic(
        &mut self,
        left: Typed,
        op: BinOp,
        right: Typed,
        written: &Expr,
        span: Span,
    ) -> Checked<Typed> {
        let ty = self.arithmetic_type(left.ty, op, right.ty, written, span)?;
        Ok(Typed::new(left.node.op(op, right.node, span), ty))
    }

    /// The type of `left op right`. `written` is the right side.
    fn arithmetic_type(
        &mut self,
        left: Type,
        op: BinOp,
        right: Type,
        written: &Expr,
        span: Span,
    ) -> Checked<Type> {
        let divides = matches!(op, BinOp::Div | BinOp::DivUp | BinOp::Rem);
        if divides && matches!(written.form, Form::Number(0)) {
            return self.fail(
                Draft::new(written.span, "nothing can be divided by zero")
                    .help("divide by 1 or more"),
            );
        }
        let ty = match (left, op, right) {
            (Type::Number, _, Type::Number)
            | (Type::Duration, BinOp::Div | BinOp::DivUp, Type::Duration) => Type::Number,
            (Type::Duration, BinOp::Add | BinOp::Sub | BinOp::Rem, Type::Duration)
            | (Type::Number, BinOp::Mul, _) => Type::Duration,
            (Type::Duration, BinOp::Mul | BinOp::Div | BinOp::DivUp, Type::Number) => {
                Type::Duration
            }
            _ => {
                let help = "times add to times, and are multiplied or divided by numbers. Give a number a unit like this: `amount * 1h`";
                return self
                    .fail(Draft::new(span, "this mixes numbers and lengths of time").help(help));
            }
        };
        Ok(ty)
    }

    /// The two sides of a comparison, as one type.
    pub(super) fn sides(
        &mut self,
        op: BinOp,
        left: &Expr,
        right: &Expr,
    ) -> Checked<(Typed, Typed)> {
        // A bare name may be an option of whatever is on the other side.
        let waits = self.may_be_option(left);
        let (first, second) = if waits { (right, left) } else { (left, right) };
        let a = self.expr(first, None);
        let hint = a.as_ref().ok().map(|a| self.plain_type(a.ty));
        let b = if a.is_err() && second.name().is_some() {
            return a.map(|a| (a.clone(), a));
        } else {
            self.expr(second, hint)
        };
        let (a, b) = (a?, b?);
        let (a, b) = self.comparable(a, first.span, b, second.span)?;
        let ordered = matches!(a.ty, Type::Number | Type::Duration | Type::Option(_));
        if !ordered && !matches!(op, BinOp::Eq | BinOp::Ne) {
            let message = format!("{} has no order", self.program.describe(a.ty));
            return self.fail(
                Draft::new(left.span.to(right.span), message).help("compare it with `==` or `!=`"),
            );
        }
        Ok(if waits { (b, a) } else { (a, b) })
    }

    /// Whether `expr` comes down to a bare name that could mean an option, if one were expected.
    fn may_be_option(&mut self, expr: &Expr) -> bool {
        match &expr.form {
            Form::List(_) => true,
            Form::Name(word) => !matches!(
                self.bound_type(word),
                Some(Type::Option(_) | Type::Text | Type::Several(_))
            ),
            Form::If(arms, otherwise) => arms
                .iter()
                .map(|(_, value)| value)
                .chain([&**otherwise])
                .any(|value| self.is_option_name(value)),
            Form::Call(name, cases) if name.key == "pick" => {
                cases.iter().any(|case| self.is_option_name(case))
            }
            _ => false,
        }
    }

    fn is_option_name(&mut self, expr: &Expr) -> bool {
        expr.name()
            .is_none_or(|word| self.program.symbols.contains_key(&word.key))
            && self.may_be_option(expr)
    }

    fn choose(
        &mut self,
        arms: &[(Expr, Expr)],
        otherwise: &Expr,
        hint: Option<Type>,
    ) -> Checked<Typed> {
        let conditions = all(arms
            .iter()
            .map(|(condition, _)| self.expect(condition, Type::Flag)));
        let values: Vec<&Expr> = arms
            .iter()
            .map(|(_, value)| value)
            .chain([otherwise])
            .collect();
        let (mut values, ty) = self.alike(&values, hint)?;
        let otherwise = values.pop().unwrap_or(Node::NOTHING);
        Ok(Typed::new(
            Node::branch(conditions?.into_iter().zip(values).collect(), otherwise),
            ty,
        ))
    }

    /// Several expressions, any of which might be the value, as one type.
    fn alike(&mut self, exprs: &[&Expr], hint: Option<Type>) -> Checked<(Vec<Node>, Type)> {
        let values = all(exprs.iter().map(|expr| self.expr(expr, hint)))?;
        let first = values.first().map_or(Type::Number, |value| value.ty);
        let is_name = |ty| matches!(self.plain_type(ty), Type::Text | Type::Option(_));
        let ty = match hint {
            _ if values.iter().all(|value| value.ty == first)
                && !matches!(first, Type::Pool(_)) =>
            {
                first
            }
            Some(ty @ (Type::Option(_) | Type::Several(_))) => ty,
            _ if is_name(first) => Type::Text,
            _ => self.plain_type(first),
        };
        let nodes = all(values
            .into_iter()
            .zip(exprs)
            .map(|(value, expr)| self.convert(value, ty, expr.span)))?;
        Ok((nodes, ty))
    }

    fn several(&mut self, items: &[Expr], hint: Option<Type>, span: Span) -> Checked<Typed> {
        let Some(ty @ Type::Several(set)) = hint else {
            return self
                .fail(Draft::new(span, "a list cannot stand here").help("one value is needed"));
        };
        self.charge(items.len().pow(2) / 64);
        let base = self.program.sets[set].base();
        let weights = all(items.iter().map(|item| self.expect(item, ty)))?;
        let copies = |weight: &Node| {
            weights
                .iter()
                .filter(|other| other.constant().is_none() || other.constant() == weight.constant())
                .count()
        };
        if weights.iter().any(|weight| copies(weight) as i64 >= base) {
            return self.fail(Draft::new(
                span,
                format!("this list can hold one option at most {} times", base - 1),
            ));
        }
        Ok(Typed::new(
            weights.into_iter().fold(Node::Const(0), |sum, weight| {
                sum.op(BinOp::Add, weight, span)
            }),
            ty,
        ))
    }
}
