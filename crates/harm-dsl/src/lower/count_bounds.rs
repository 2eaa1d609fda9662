//! What the `if` of a `Several` says about how many may be taken, found before any set is tried.
//!
//! The condition is gone through in the order in which it is tested. Each comparison of the set's
//! count with something that does not depend on the set narrows the bounds. `and` narrows them by
//! each part in turn, and `or` keeps the widest that any part allows. A part that says nothing of
//! the count is passed over, which leaves the bounds wider than they need be, but never wrong.

use super::{Lowerer, frame::Temp};
use crate::{
    ir::{BinOp, Node},
    model::{
        Among, Comparison, Expr, ExprKind, LocalId, Needs, Piece, Reduction, Several, ThingsKind,
    },
};

/// The locals that hold the least and the greatest count that a set may have.
#[derive(Clone, Copy)]
pub(super) struct CountBounds {
    pub least: Temp,
    pub most: Temp,
}

impl CountBounds {
    pub fn are_possible(self) -> Node {
        self.least.with(BinOp::Le, self.most)
    }

    fn copy(self, from: CountBounds) -> Node {
        Node::Block(vec![self.least.set(from.least), self.most.set(from.most)])
    }

    fn widen_to(self, other: CountBounds) -> Node {
        Node::Block(vec![
            self.least.update(BinOp::Min, other.least),
            self.most.update(BinOp::Max, other.most),
        ])
    }

    fn rule_out(self) -> Node {
        Node::Block(vec![self.least.set(i64::MAX), self.most.set(-1)])
    }
}

/// One part of the condition.
#[derive(Clone, Copy)]
enum Test<'a> {
    /// An expression, and what it must come to.
    Is(&'a Expr, bool),
    /// `count op limit`
    Count(BinOp, &'a Expr),
}

impl<'a> Lowerer<'a> {
    pub(super) fn new_count_bounds(&mut self) -> CountBounds {
        CountBounds {
            least: self.temp(),
            most: self.temp(),
        }
    }

    /// The steps that narrow `bounds` to the counts at which the option's `if` might hold.
    pub(super) fn narrow_count(&mut self, several: &'a Several, bounds: CountBounds) -> Node {
        let Some(condition) = &several.condition else {
            return Node::NOTHING;
        };
        let mut search = BoundSearch {
            lowerer: self,
            set: several.candidate,
            is_guarded: false,
        };
        search.narrow(Test::Is(condition, true), bounds)
    }

    /// Whether `node` holds an error of its own, or might divide by zero.
    fn may_stop(&self, node: &Node) -> bool {
        node.any(&|node| {
            self.budget.charge(1);
            match node {
                Node::Stop(..) => true,
                Node::Call(routine, _) => self.may_stop(&self.program().routines[*routine].body),
                Node::Math(_, terms) => terms.iter().any(|(op, right, _)| {
                    op.divides() && right.constant().is_none_or(|divisor| divisor == 0)
                }),
                _ => false,
            }
        })
    }
}

struct BoundSearch<'l, 'a> {
    lowerer: &'l mut Lowerer<'a>,
    /// What the condition calls the set.
    set: LocalId,
    /// Whether some test that cannot be made ahead of the search might keep the next from being
    /// reached.
    is_guarded: bool,
}

impl<'a> BoundSearch<'_, 'a> {
    /// The steps that narrow `bounds` to the counts at which `test` might be met.
    fn narrow(&mut self, test: Test<'a>, bounds: CountBounds) -> Node {
        let steps = match test {
            Test::Is(expr, wanted) => self.narrow_by_expr(expr, wanted, bounds),
            Test::Count(op, limit) => self.narrow_by_limit(op, limit, bounds),
        };
        self.is_guarded |= steps.is_none();
        steps.unwrap_or(Node::NOTHING)
    }

    /// `None` if nothing can be told from it.
    fn narrow_by_expr(
        &mut self,
        expr: &'a Expr,
        wanted: bool,
        bounds: CountBounds,
    ) -> Option<Node> {
        if !self.reads_the_set(expr) {
            let holds = self.ahead(expr)?;
            let fails = if wanted { holds.negated() } else { holds };
            return Some(fails.then(bounds.rule_out()));
        }

        let each = |parts: &'a [Expr]| parts.iter().map(|part| Test::Is(part, wanted)).collect();
        match &expr.kind {
            ExprKind::Not(inner) => Some(self.narrow(Test::Is(inner, !wanted), bounds)),
            ExprKind::All(parts) if wanted => Some(self.narrow_by_all(each(parts), bounds)),
            ExprKind::Any(parts) if !wanted => Some(self.narrow_by_all(each(parts), bounds)),
            ExprKind::All(parts) | ExprKind::Any(parts) => {
                Some(self.narrow_by_any(each(parts), bounds))
            }
            ExprKind::Compare(comparison) => self.narrow_by_comparison(comparison, wanted, bounds),
            ExprKind::Among(among) if wanted && self.is_count(&among.value) => {
                Some(self.narrow_by_among(among, bounds))
            }
            _ => None,
        }
    }

    fn narrow_by_comparison(
        &mut self,
        comparison: &'a Comparison,
        wanted: bool,
        bounds: CountBounds,
    ) -> Option<Node> {
        let Comparison { op, left, right } = comparison;
        let op = if wanted { *op } else { op.opposite()? };
        if self.is_count(left) {
            self.narrow_by_limit(op, right, bounds)
        } else if self.is_count(right) {
            self.narrow_by_limit(mirrored(op), left, bounds)
        } else {
            None
        }
    }

    fn narrow_by_among(&mut self, among: &'a Among, bounds: CountBounds) -> Node {
        let tests = among
            .tests
            .iter()
            .map(|test| Test::Count(test.op, &test.right));
        match among.needs {
            Needs::All => self.narrow_by_all(tests.collect(), bounds),
            Needs::Any => self.narrow_by_any(tests.collect(), bounds),
        }
    }

    fn narrow_by_all(&mut self, tests: Vec<Test<'a>>, bounds: CountBounds) -> Node {
        let mut steps = vec![];
        for test in tests {
            steps.push(bounds.are_possible().then(self.narrow(test, bounds)));
        }
        Node::Block(steps)
    }

    /// Leaves the narrowest bounds that take in those of every test.
    fn narrow_by_any(&mut self, tests: Vec<Test<'a>>, bounds: CountBounds) -> Node {
        let before = self.lowerer.new_count_bounds();
        let own = self.lowerer.new_count_bounds();
        let mut steps = vec![before.copy(bounds), bounds.rule_out()];
        for test in tests {
            steps.push(own.copy(before));
            steps.push(self.narrow(test, own));
            steps.push(own.are_possible().then(bounds.widen_to(own)));
            self.is_guarded = true;
        }
        Node::Block(steps)
    }

    /// Narrows the bounds by `count op limit`, if `limit` can be known ahead.
    fn narrow_by_limit(&mut self, op: BinOp, limit: &'a Expr, bounds: CountBounds) -> Option<Node> {
        if op == BinOp::Ne {
            return None;
        }
        // No count is near these ends, and between them adding 1 cannot overflow.
        let limit = self
            .ahead(limit)?
            .with(BinOp::Max, -1)
            .with(BinOp::Min, i32::MAX);
        let mut steps = vec![];
        let limit = self.lowerer.reusable(limit, &mut steps);

        let at_least = |least: Node| bounds.least.update(BinOp::Max, least);
        let at_most = |most: Node| bounds.most.update(BinOp::Min, most);
        let narrow = match op {
            BinOp::Lt => at_most(limit.with(BinOp::Sub, 1)),
            BinOp::Le => at_most(limit),
            BinOp::Gt => at_least(limit.with(BinOp::Add, 1)),
            BinOp::Ge => at_least(limit),
            _ => Node::Block(vec![at_least(limit.clone()), at_most(limit)]),
        };
        Some(narrow.after(steps))
    }

    /// `expr`, if it is the same for every set, and if working it out early cannot stop play that
    /// would have gone on.
    fn ahead(&mut self, expr: &'a Expr) -> Option<Node> {
        if self.reads_the_set(expr) {
            return None;
        }
        let node = self.lowerer.expr(expr);
        let is_risky = self.is_guarded && self.lowerer.may_stop(&node);
        (!is_risky).then_some(node)
    }

    fn is_the_set(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Local(local) if local == self.set)
    }

    fn reads_the_set(&self, expr: &Expr) -> bool {
        Piece::Expr(expr)
            .any(&|piece| matches!(piece, Piece::Expr(inner) if self.is_the_set(inner)))
    }

    /// Whether `expr` adds 1 for each option in the set, as `count(SET)` does.
    fn is_count(&self, expr: &Expr) -> bool {
        let ExprKind::Aggregate(aggregate) = &expr.kind else {
            return false;
        };
        let ThingsKind::Taken(_, set) = &aggregate.each.things.kind else {
            return false;
        };
        aggregate.reduction == Reduction::Total
            && aggregate.each.filter.is_none()
            && aggregate.value.known == Some(1)
            && self.is_the_set(set)
    }
}

/// The comparison that says the same with its sides swapped.
fn mirrored(op: BinOp) -> BinOp {
    match op {
        BinOp::Lt => BinOp::Gt,
        BinOp::Le => BinOp::Ge,
        BinOp::Gt => BinOp::Lt,
        BinOp::Ge => BinOp::Le,
        same => same,
    }
}
