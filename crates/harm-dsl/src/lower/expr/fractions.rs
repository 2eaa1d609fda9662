//! `round_up` and `round_down`: what stands inside is worked out in fractions, and rounded once.
//!
//! The core has only whole numbers, so a fraction is a pair of them. Whatever does not keep a
//! fraction (see [`Expr::has_fraction`]) is a whole number over 1. Only the last step divides.

use super::uniform;
use crate::{
    builtins::Arithmetic,
    declare::Rounding,
    ir::{BinOp, Node},
    lower::{Lowerer, frame::Temp},
    model::{Aggregate, Branch, Expr, ExprKind, Extreme, FunctionCall, Reduction, Term},
    operator::common_factor,
    source::Span,
};

/// `top / bottom`, once `steps` have run. Both are cheap to read.
///
/// A division by zero leaves `bottom` at 0. Every operation either keeps it so or divides by it,
/// so play always stops.
struct Fraction {
    steps: Vec<Node>,
    top: Node,
    bottom: Node,
}

/// Two locals that hold a fraction.
#[derive(Clone, Copy)]
struct Held {
    top: Temp,
    bottom: Temp,
}

impl Held {
    /// Works a fraction out, and keeps it here.
    fn set(self, mut fraction: Fraction) -> Node {
        fraction.steps.push(self.top.set(fraction.top));
        fraction.steps.push(self.bottom.set(fraction.bottom));
        Node::Block(fraction.steps)
    }

    /// What is here once `steps` have run.
    fn after(self, steps: Vec<Node>) -> Fraction {
        Fraction {
            steps,
            top: self.top.get(),
            bottom: self.bottom.get(),
        }
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn rounded(&mut self, rounding: Rounding, inside: &'a Expr, span: Span) -> Node {
        let Fraction { steps, top, bottom } = self.fraction(inside);
        top.op(rounding.division(), bottom, span).after(steps)
    }

    fn fraction(&mut self, expr: &'a Expr) -> Fraction {
        if !expr.has_fraction() {
            return self.whole(expr);
        }
        self.budget.go_down(1);
        let fraction = self.fraction_of_parts(expr);
        self.budget.come_up(1);
        fraction
    }

    fn whole(&mut self, expr: &'a Expr) -> Fraction {
        let value = self.expr(expr);
        self.new_fraction(vec![], value, Node::Const(1))
    }

    fn fraction_of_parts(&mut self, expr: &'a Expr) -> Fraction {
        match &expr.kind {
            ExprKind::Math(first, terms) => self.fraction_of_math(first, terms),
            ExprKind::Negate(inner) => {
                let Fraction { steps, top, bottom } = self.fraction(inner);
                self.new_fraction(steps, top.opposite(expr.span), bottom)
            }
            ExprKind::If(branches, otherwise) => self.fraction_of_conditional(branches, otherwise),
            ExprKind::Pick { cases, word } => self.fraction_at_random(cases, *word),
            ExprKind::Function(call) => self.fraction_of_function(call, expr.span),
            ExprKind::Aggregate(aggregate) => self.fraction_of_aggregate(aggregate),
            _ => self.whole(expr),
        }
    }

    /// Works out both numbers after `steps`. Two that are known now are put in lowest terms.
    fn new_fraction(&mut self, mut steps: Vec<Node>, top: Node, bottom: Node) -> Fraction {
        if let Some((top, bottom)) = top.constant().zip(bottom.constant()) {
            let common = common_factor(top, bottom);
            return Fraction {
                steps,
                top: Node::Const(top / common),
                bottom: Node::Const(bottom / common),
            };
        }
        let top = self.reusable(top, &mut steps);
        let bottom = self.reusable(bottom, &mut steps);
        Fraction { steps, top, bottom }
    }

    fn new_held(&mut self) -> Held {
        Held {
            top: self.temp(),
            bottom: self.temp(),
        }
    }

    fn fraction_of_math(&mut self, first: &'a Expr, terms: &'a [Term]) -> Fraction {
        let mut total = self.fraction(first);
        for term in terms {
            let value = self.fraction(&term.value);
            total = self.combined(total, term.op, value, term.span);
        }
        total
    }

    fn fraction_of_function(&mut self, call: &'a FunctionCall, span: Span) -> Fraction {
        let arithmetic = call.function.arithmetic;
        let mut total = self.fraction(&call.arguments[0]);
        if arithmetic == Arithmetic::Magnitude {
            let top = total.top.magnitude(span);
            return self.new_fraction(total.steps, top, total.bottom.magnitude(span));
        }
        for (op, argument) in arithmetic.operators().zip(&call.arguments[1..]) {
            let value = self.fraction(argument);
            total = self.combined(total, op, value, span);
        }
        total
    }

    /// `left op right`
    fn combined(
        &mut self,
        mut left: Fraction,
        op: BinOp,
        mut right: Fraction,
        span: Span,
    ) -> Fraction {
        // Tops can be compared only over a bottom above 0, and a divisor's bottom must not be 0.
        let compares = matches!(op, BinOp::Min | BinOp::Max);
        if compares {
            left = self.over_a_positive(left, span);
        }
        if compares || op == BinOp::Div {
            right = self.over_a_positive(right, span);
        }

        let mut steps = left.steps;
        steps.extend(right.steps);
        let times = |one, other| times(one, other, span);
        match op {
            BinOp::Mul => {
                let top = times(left.top, right.top);
                self.new_fraction(steps, top, times(left.bottom, right.bottom))
            }
            BinOp::Div => {
                let top = times(left.top, right.bottom);
                self.new_fraction(steps, top, times(left.bottom, right.top))
            }
            _ => {
                // Over the least common bottom, where that is known, so that a long sum stays small.
                let known = left.bottom.constant().zip(right.bottom.constant());
                let common = known.map_or(1, |(one, other)| common_factor(one, other));
                let scale = |bottom: &Node| match bottom.constant() {
                    Some(known) => Node::Const(known / common),
                    None => bottom.clone(),
                };
                let left_top = times(left.top, scale(&right.bottom));
                let right_top = times(right.top, scale(&left.bottom));
                let bottom = times(left.bottom, scale(&right.bottom));
                self.new_fraction(steps, left_top.op(op, right_top, span), bottom)
            }
        }
    }

    /// The same fraction with a bottom above 0. Finding its sign divides by it, and so stops at 0.
    fn over_a_positive(&mut self, fraction: Fraction, span: Span) -> Fraction {
        if fraction.bottom.constant().is_some_and(|bottom| bottom > 0) {
            return fraction;
        }
        let Fraction { steps, top, bottom } = fraction;
        let sign = bottom
            .clone()
            .magnitude(span)
            .op(BinOp::Div, bottom.clone(), span);
        self.new_fraction(
            steps,
            times(top, sign.clone(), span),
            times(bottom, sign, span),
        )
    }

    fn fraction_of_conditional(
        &mut self,
        branches: &'a [Branch<Expr>],
        otherwise: &'a Expr,
    ) -> Fraction {
        let mut arms = vec![];
        for branch in branches {
            arms.push((self.expr(&branch.condition), self.fraction(&branch.then)));
        }
        let otherwise = self.fraction(otherwise);
        self.first_that_holds(arms, otherwise)
    }

    fn fraction_at_random(&mut self, cases: &'a [Expr], word: Span) -> Fraction {
        let picked = self.temp();
        let last = cases.len() - 1;
        let mut arms = vec![];
        for (position, case) in cases[..last].iter().enumerate() {
            arms.push((picked.with(BinOp::Eq, position), self.fraction(case)));
        }
        let otherwise = self.fraction(&cases[last]);
        let mut fraction = self.first_that_holds(arms, otherwise);
        fraction
            .steps
            .insert(0, picked.set(uniform(cases.len(), word)));
        fraction
    }

    /// If it is known which arm that is, its fraction is given as it is, and so stays known.
    fn first_that_holds(
        &mut self,
        written: Vec<(Node, Fraction)>,
        otherwise: Fraction,
    ) -> Fraction {
        let held = self.new_held();
        let mut arms = vec![];
        for (condition, value) in written.into_iter().chain([(Node::TRUE, otherwise)]) {
            match condition.constant() {
                Some(0) => {}
                Some(_) if arms.is_empty() => return value,
                _ => arms.push((condition, held.set(value))),
            }
        }
        held.after(vec![Node::branch(arms, Node::NOTHING)])
    }

    /// The sum, the highest or the lowest of each thing's value; or 0 if there are no things.
    fn fraction_of_aggregate(&mut self, aggregate: &'a Aggregate) -> Fraction {
        let op = match aggregate.reduction {
            Reduction::Extreme(Extreme::Highest) => BinOp::Max,
            Reduction::Extreme(Extreme::Lowest) => BinOp::Min,
            _ => BinOp::Add,
        };
        let span = aggregate.value.span;
        let so_far = self.new_held();
        let is_found = self.temp();

        let gather = self.each(&aggregate.each, |this, _| {
            let mut value = this.fraction(&aggregate.value);
            let mut steps = std::mem::take(&mut value.steps);
            let if_first = Node::Block(vec![
                so_far.top.set(value.top.clone()),
                so_far.bottom.set(value.bottom.clone()),
            ]);
            let next = this.combined(so_far.after(vec![]), op, value, span);
            let if_later = Node::Block(vec![
                so_far.set(next),
                this.put_in_lowest_terms(so_far, span),
            ]);

            steps.push(is_found.get().negated().either(if_first, if_later));
            steps.push(is_found.set(1));
            Node::Block(steps)
        });
        so_far.after(vec![
            so_far.top.set(0),
            so_far.bottom.set(1),
            is_found.set(0),
            gather,
        ])
    }

    /// By Euclid's algorithm.
    fn put_in_lowest_terms(&mut self, held: Held, span: Span) -> Node {
        let common = self.temp();
        let other = self.temp();
        let left_over = self.temp();
        let pass = vec![
            left_over.set(other.get().op(BinOp::Rem, common, span)),
            left_over.get().negated().then(Node::Break),
            other.set(common),
            common.set(left_over),
        ];
        Node::Block(vec![
            common.set(held.bottom),
            other.set(held.top),
            Node::repeat(pass, span),
            held.top.set(held.top.get().op(BinOp::Div, common, span)),
            held.bottom
                .set(held.bottom.get().op(BinOp::Div, common, span)),
        ])
    }
}

fn times(one: Node, other: Node, span: Span) -> Node {
    match (one.constant(), other.constant()) {
        (Some(1), _) => other,
        (_, Some(1)) => one,
        _ => one.op(BinOp::Mul, other, span),
    }
}
