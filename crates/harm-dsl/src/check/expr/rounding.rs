//! `round_up` and `round_down`: what stands inside is worked out in fractions, and rounded once.
//!
//! The core has only whole numbers, so a fraction is a pair of them. Sums, products, `if`, `min`,
//! `max`, `clamp`, `abs`, and `sum`, `highest` and `lowest` of a value keep the pair. Anything else
//! is a whole number over 1. Only the last step divides.

use super::super::{Checker, Typed, all};
use crate::{
    error::{Checked, Draft, Reported},
    ir::{BinOp, Node, Span, Type},
    syntax::{Each, Expr, Form},
};

/// `top / bottom`, once `steps` have run. Both are cheap to read.
///
/// A division by zero leaves `bottom` at 0. Every operation either keeps it so or divides by it,
/// so play always stops.
struct Fraction {
    steps: Vec<Node>,
    top: Node,
    bottom: Node,
    ty: Type,
}

impl Checker<'_> {
    /// `division` is the one that rounds the right way.
    pub(super) fn rounded(&mut self, inside: &Expr, division: BinOp, span: Span) -> Checked<Typed> {
        if !self.divides(inside) {
            self.quantity(inside, None)?;
            let help = "a name holds a number that is rounded already. Divide inside the brackets, as in `round_up(amount / 2)`";
            return self.fail(
                Draft::new(
                    span,
                    "nothing here is divided, so there is nothing to round",
                )
                .help(help),
            );
        }
        let Fraction {
            steps,
            top,
            bottom,
            ty,
        } = self.fraction(inside)?;
        Ok(Typed::new(top.op(division, bottom, span).after(steps), ty))
    }

    /// Whether a division stands where its fraction would be kept.
    fn divides(&self, expr: &Expr) -> bool {
        match &expr.form {
            Form::Math(first, terms) => {
                self.divides(first)
                    || terms
                        .iter()
                        .any(|(op, term)| *op == BinOp::Div || self.divides(term))
            }
            Form::Negate(inner) | Form::Roll(_, inner) => self.divides(inner),
            Form::If(arms, otherwise) => {
                arms.iter().any(|(_, value)| self.divides(value)) || self.divides(otherwise)
            }
            Form::Call(name, arguments) if self.is_built_in(name) => {
                match (name.key.as_str(), &arguments[..]) {
                    ("min" | "max", [_, _, ..])
                    | ("clamp", [_, _, _])
                    | ("abs", [_])
                    | ("pick", _) => arguments.iter().any(|argument| self.divides(argument)),
                    (
                        "sum" | "highest" | "lowest",
                        [
                            Expr {
                                form: Form::Each(each),
                                ..
                            },
                        ],
                    ) => each.value.as_ref().is_some_and(|value| self.divides(value)),
                    _ => false,
                }
            }
            _ => false,
        }
    }

    fn fraction(&mut self, expr: &Expr) -> Checked<Fraction> {
        if self.divides(expr) {
            return self.nested(expr.span, |this| this.fraction_of_parts(expr));
        }
        let Typed { node, ty } = self.quantity(expr, None)?;
        Ok(self.fraction_from(vec![], node, 1.into(), ty))
    }

    fn fraction_of_parts(&mut self, expr: &Expr) -> Checked<Fraction> {
        let span = expr.span;
        match &expr.form {
            Form::Math(first, terms) => {
                let start = self.fraction(first);
                let values = all(terms.iter().map(|(_, term)| self.fraction(term)));
                let mut total = start?;
                for ((op, term), value) in terms.iter().zip(values?) {
                    let span = first.span.to(term.span);
                    total.ty = self.arithmetic_type(total.ty, *op, value.ty, term, span)?;
                    total = self.combined(total, *op, value, span);
                }
                Ok(total)
            }
            Form::Negate(inner) => {
                let Fraction {
                    steps,
                    top,
                    bottom,
                    ty,
                } = self.fraction(inner)?;
                Ok(self.fraction_from(steps, Node::Const(0).op(BinOp::Sub, top, span), bottom, ty))
            }
            Form::Roll(name, inner) => self.naming_dice(name, |this| this.fraction(inner)),
            Form::If(arms, otherwise) => {
                let conditions = all(arms
                    .iter()
                    .map(|(condition, _)| self.expect(condition, Type::Flag)));
                let values =
                    self.like_fractions(arms.iter().map(|(_, value)| value).chain([&**otherwise]));
                self.one_fraction_of(conditions?, values?)
            }
            Form::Call(name, arguments) => match (name.key.as_str(), &arguments[..]) {
                (
                    "sum",
                    [
                        Expr {
                            form: Form::Each(each),
                            ..
                        },
                    ],
                ) => self.fraction_over(each, BinOp::Add),
                (
                    "highest",
                    [
                        Expr {
                            form: Form::Each(each),
                            ..
                        },
                    ],
                ) => self.fraction_over(each, BinOp::Max),
                (
                    "lowest",
                    [
                        Expr {
                            form: Form::Each(each),
                            ..
                        },
                    ],
                ) => self.fraction_over(each, BinOp::Min),
                ("min", _) => self.extreme_fraction(arguments, BinOp::Min, BinOp::Min, span),
                ("max", _) => self.extreme_fraction(arguments, BinOp::Max, BinOp::Max, span),
                ("clamp", _) => self.extreme_fraction(arguments, BinOp::Max, BinOp::Min, span),
                ("abs", [inner]) => {
                    let Fraction {
                        steps,
                        top,
                        bottom,
                        ty,
                    } = self.fraction(inner)?;
                    Ok(self.fraction_from(steps, size(top, span), size(bottom, span), ty))
                }
                ("pick", cases) => {
                    let picked = self.temp();
                    let pick = Node::set(picked, self.uniform(cases.len().into(), name)?);
                    let conditions = (0..cases.len() - 1)
                        .map(|at| Node::local(picked).with(BinOp::Eq, at))
                        .collect();
                    let values = self.like_fractions(cases.iter())?;
                    let mut fraction = self.one_fraction_of(conditions, values)?;
                    fraction.steps.insert(0, pick);
                    Ok(fraction)
                }
                _ => Err(Reported),
            },
            _ => Err(Reported),
        }
    }

    /// Works out both numbers after `steps`. Two that are known now are put in lowest terms.
    fn fraction_from(
        &mut self,
        mut steps: Vec<Node>,
        top: Node,
        bottom: Node,
        ty: Type,
    ) -> Fraction {
        if let (Some(top), Some(bottom)) = (top.constant(), bottom.constant()) {
            let common = common_factor(top, bottom);
            return Fraction {
                steps,
                top: (top / common).into(),
                bottom: (bottom / common).into(),
                ty,
            };
        }
        let mut keep = |value: Node| {
            if value.constant().is_some() {
                return value;
            }
            let local = self.temp();
            steps.push(Node::set(local, value));
            Node::local(local)
        };
        let top = keep(top);
        let bottom = keep(bottom);
        Fraction {
            steps,
            top,
            bottom,
            ty,
        }
    }

    /// `left op right`, which takes the type of `left`.
    fn combined(
        &mut self,
        mut left: Fraction,
        op: BinOp,
        mut right: Fraction,
        span: Span,
    ) -> Fraction {
        let orders = matches!(op, BinOp::Min | BinOp::Max);
        if orders {
            left = self.over_a_positive(left, span);
        }
        if orders || op == BinOp::Div {
            right = self.over_a_positive(right, span);
        }
        let (top, bottom) = match op {
            BinOp::Mul => (
                times(left.top, right.top, span),
                times(left.bottom, right.bottom, span),
            ),
            BinOp::Div => (
                times(left.top, right.bottom, span),
                times(left.bottom, right.top, span),
            ),
            _ => {
                // Over the least common bottom, where that is known, so that a long sum stays small.
                let known = left.bottom.constant().zip(right.bottom.constant());
                let common = known.map_or(1, |(a, b)| common_factor(a, b));
                let scale = |bottom: &Node| {
                    bottom
                        .constant()
                        .map_or(bottom.clone(), |known| (known / common).into())
                };
                let left_top = times(left.top, scale(&right.bottom), span);
                let right_top = times(right.top, scale(&left.bottom), span);
                (
                    left_top.op(op, right_top, span),
                    times(left.bottom, scale(&right.bottom), span),
                )
            }
        };
        left.steps.extend(right.steps);
        self.fraction_from(left.steps, top, bottom, left.ty)
    }

    /// The same fraction with a bottom above 0. Finding its sign divides by it, and so stops at 0.
    fn over_a_positive(&mut self, fraction: Fraction, span: Span) -> Fraction {
        if fraction.bottom.constant().is_some_and(|bottom| bottom > 0) {
            return fraction;
        }
        let Fraction {
            steps,
            top,
            bottom,
            ty,
        } = fraction;
        let sign = size(bottom.clone(), span).op(BinOp::Div, bottom.clone(), span);
        self.fraction_from(
            steps,
            times(top, sign.clone(), span),
            times(bottom, sign, span),
            ty,
        )
    }

    /// Values that must be all numbers, or all lengths of time.
    fn like_fractions<'e>(
        &mut self,
        exprs: impl Iterator<Item = &'e Expr> + Clone,
    ) -> Checked<Vec<Fraction>> {
        let values = all(exprs.clone().map(|expr| self.fraction(expr)))?;
        for (value, expr) in values.iter().zip(exprs) {
            self.convert(Typed::new(Node::NOTHING, value.ty), values[0].ty, expr.span)?;
        }
        Ok(values)
    }

    /// The first two arguments combined by `op`, and then each of the others by `later`.
    fn extreme_fraction(
        &mut self,
        arguments: &[Expr],
        mut op: BinOp,
        later: BinOp,
        span: Span,
    ) -> Checked<Fraction> {
        let mut values = self.like_fractions(arguments.iter())?.into_iter();
        let mut extreme = values.next().ok_or(Reported)?;
        for value in values {
            extreme = self.combined(extreme, op, value, span);
            op = later;
        }
        Ok(extreme)
    }

    /// The value of the first condition that holds. There is one more value, for when none does.
    fn one_fraction_of(
        &mut self,
        conditions: Vec<Node>,
        values: Vec<Fraction>,
    ) -> Checked<Fraction> {
        let ty = values.first().ok_or(Reported)?.ty;
        let top = self.temp();
        let bottom = self.temp();
        let mut arms = vec![];
        for (condition, mut value) in conditions.into_iter().chain([1.into()]).zip(values) {
            match condition.constant() {
                Some(0) => continue,
                Some(_) if arms.is_empty() => return Ok(value),
                _ => {}
            }
            value
                .steps
                .extend([Node::set(top, value.top), Node::set(bottom, value.bottom)]);
            arms.push((condition, Node::Block(value.steps)));
        }
        let steps = vec![Node::branch(arms, Node::NOTHING)];
        Ok(Fraction {
            steps,
            top: Node::local(top),
            bottom: Node::local(bottom),
            ty,
        })
    }

    /// Each one's value, combined by `op`; or 0 if there are none.
    fn fraction_over(&mut self, each: &Each, op: BinOp) -> Checked<Fraction> {
        let written = each.value.as_ref().ok_or(Reported)?;
        let span = written.span;
        let top = self.temp();
        let bottom = self.temp();
        let found = self.temp();
        let so_far = |ty| Fraction {
            steps: vec![],
            top: Node::local(top),
            bottom: Node::local(bottom),
            ty,
        };
        let mut ty = Type::Number;
        let over = self.over(&each.source)?;
        let gather = self.for_each_in(each, over, |this, _| {
            let mut value = this.fraction(written)?;
            ty = value.ty;
            let is_first = Node::local(found).negated();
            let start = vec![
                Node::set(top, value.top.clone()),
                Node::set(bottom, value.bottom.clone()),
            ];
            let mut steps = std::mem::take(&mut value.steps);
            let mut next = this.combined(so_far(ty), op, value, span);
            next.steps
                .extend([Node::set(top, next.top), Node::set(bottom, next.bottom)]);
            next.steps.push(this.reduce_fraction(top, bottom, span));
            steps.extend([
                is_first.either(Node::Block(start), Node::Block(next.steps)),
                Node::set(found, 1.into()),
            ]);
            Ok(Node::Block(steps))
        })?;
        let steps = vec![
            Node::set(top, 0.into()),
            Node::set(bottom, 1.into()),
            Node::set(found, 0.into()),
            gather,
        ];
        Ok(Fraction {
            steps,
            ..so_far(ty)
        })
    }

    /// Puts the fraction in these two locals in lowest terms, by Euclid's algorithm.
    fn reduce_fraction(&mut self, top: usize, bottom: usize, span: Span) -> Node {
        let common = self.temp();
        let other = self.temp();
        let left_over = self.temp();
        let pass = Node::Block(vec![
            Node::set(
                left_over,
                Node::local(other).op(BinOp::Rem, Node::local(common), span),
            ),
            Node::local(left_over).negated().then(Node::Break),
            Node::set(other, Node::local(common)),
            Node::set(common, Node::local(left_over)),
        ]);
        Node::Block(vec![
            Node::set(common, Node::local(bottom)),
            Node::set(other, Node::local(top)),
            Node::Loop(Box::new(pass), span),
            Node::set(
                top,
                Node::local(top).op(BinOp::Div, Node::local(common), span),
            ),
            Node::set(
                bottom,
                Node::local(bottom).op(BinOp::Div, Node::local(common), span),
            ),
        ])
    }
}

fn times(a: Node, b: Node, span: Span) -> Node {
    match (a.constant(), b.constant()) {
        (Some(1), _) => b,
        (_, Some(1)) => a,
        _ => a.op(BinOp::Mul, b, span),
    }
}

/// `number`, which is cheap to read, without its sign.
fn size(number: Node, span: Span) -> Node {
    Node::Const(0)
        .op(BinOp::Sub, number.clone(), span)
        .with(BinOp::Max, number)
}

/// The greatest common divisor, or 1 if both are 0.
fn common_factor(a: i64, b: i64) -> i64 {
    if b == 0 {
        a.abs().max(1)
    } else {
        common_factor(b, a % b)
    }
}
