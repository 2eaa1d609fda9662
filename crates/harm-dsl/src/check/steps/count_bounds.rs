//! What the `if` of a `Several` says about how many may be taken, found before any set is tried.

use super::super::Checker;
use crate::{
    error::Checked,
    ir::{BinOp, Node, Type},
    syntax::{Expr, Form, Word},
};

/// The locals that hold the least and the greatest count that a set may have.
#[derive(Clone, Copy)]
pub(super) struct CountBounds {
    pub least: usize,
    pub most: usize,
}

impl CountBounds {
    pub fn new(checker: &mut Checker) -> Self {
        Self {
            least: checker.temp(),
            most: checker.temp(),
        }
    }

    /// The steps that narrow them to the counts at which `condition` might hold of the set called `name`.
    pub fn narrow(self, checker: &mut Checker, condition: &Expr, name: &Word) -> Checked<Node> {
        BoundSearch {
            name,
            is_guarded: false,
        }
        .narrow(checker, condition, true, self)
    }

    pub fn are_possible(self) -> Node {
        Node::local(self.least).with(BinOp::Le, Node::local(self.most))
    }

    fn copy(self, from: CountBounds) -> Node {
        Node::Block(vec![
            Node::set(self.least, Node::local(from.least)),
            Node::set(self.most, Node::local(from.most)),
        ])
    }

    fn rule_out(self) -> Node {
        Node::Block(vec![
            Node::set(self.least, i64::MAX.into()),
            Node::set(self.most, (-1).into()),
        ])
    }
}

/// Goes through a condition in the order in which it is tested, looking for bounds on a set's count.
struct BoundSearch<'a> {
    /// What the condition calls the set.
    name: &'a Word,
    /// Whether some test that cannot be made ahead of the search might keep the next from being reached.
    is_guarded: bool,
}

impl BoundSearch<'_> {
    /// The steps that narrow `bounds` to the counts at which `test` might come to `wanted`.
    fn narrow(
        &mut self,
        checker: &mut Checker,
        test: &Expr,
        wanted: bool,
        bounds: CountBounds,
    ) -> Checked<Node> {
        let steps = match &test.form {
            _ if !test.mentions(&self.name.key) => {
                self.ahead(checker, test, Type::Flag)?.map(|holds| {
                    let fails = if wanted { holds.negated() } else { holds };
                    fails.then(bounds.rule_out())
                })
            }
            Form::Not(inner) => Some(self.narrow(checker, inner, !wanted, bounds)?),
            Form::And(parts) if wanted => Some(self.narrow_by_all(checker, parts, wanted, bounds)?),
            Form::Or(parts) if !wanted => Some(self.narrow_by_all(checker, parts, wanted, bounds)?),
            Form::And(parts) | Form::Or(parts) => {
                Some(self.narrow_by_any(checker, parts, wanted, bounds)?)
            }
            Form::Compare(op, left, right) => {
                let op = if wanted { *op } else { opposite(*op) };
                match (self.is_count(checker, left), self.is_count(checker, right)) {
                    (true, _) => self.compared(checker, op, right, bounds)?,
                    (_, true) => self.compared(checker, mirrored(op), left, bounds)?,
                    _ => None,
                }
            }
            Form::In(count, among) if wanted && self.is_count(checker, count) => {
                let compare = |op, to: &Expr| Expr {
                    form: Form::Compare(op, count.clone(), Box::new(to.clone())),
                    span: test.span,
                };
                match &among.form {
                    Form::Range(low, high) => {
                        let ends = [compare(BinOp::Ge, low), compare(BinOp::Le, high)];
                        Some(self.narrow_by_all(checker, &ends, true, bounds)?)
                    }
                    Form::List(counts) => {
                        let cases: Vec<Expr> = counts
                            .iter()
                            .map(|count| compare(BinOp::Eq, count))
                            .collect();
                        Some(self.narrow_by_any(checker, &cases, true, bounds)?)
                    }
                    _ => None,
                }
            }
            _ => None,
        };
        self.is_guarded |= steps.is_none();
        Ok(steps.unwrap_or(Node::NOTHING))
    }

    fn narrow_by_all(
        &mut self,
        checker: &mut Checker,
        parts: &[Expr],
        wanted: bool,
        bounds: CountBounds,
    ) -> Checked<Node> {
        let mut steps = vec![];
        for part in parts {
            steps.push(
                bounds
                    .are_possible()
                    .then(self.narrow(checker, part, wanted, bounds)?),
            );
        }
        Ok(Node::Block(steps))
    }

    /// Leaves the narrowest bounds that take in those of every part.
    fn narrow_by_any(
        &mut self,
        checker: &mut Checker,
        parts: &[Expr],
        wanted: bool,
        bounds: CountBounds,
    ) -> Checked<Node> {
        let before = CountBounds::new(checker);
        let own = CountBounds::new(checker);
        let mut steps = vec![before.copy(bounds), bounds.rule_out()];
        for part in parts {
            let widen = Node::Block(vec![
                Node::update(bounds.least, BinOp::Min, Node::local(own.least)),
                Node::update(bounds.most, BinOp::Max, Node::local(own.most)),
            ]);
            steps.extend([
                own.copy(before),
                self.narrow(checker, part, wanted, own)?,
                own.are_possible().then(widen),
            ]);
            self.is_guarded = true;
        }
        Ok(Node::Block(steps))
    }

    /// Narrows the bounds by `count op limit`, if `limit` can be known ahead.
    fn compared(
        &self,
        checker: &mut Checker,
        op: BinOp,
        limit: &Expr,
        bounds: CountBounds,
    ) -> Checked<Option<Node>> {
        let Some(limit) = self
            .ahead(checker, limit, Type::Number)?
            .filter(|_| op != BinOp::Ne)
        else {
            return Ok(None);
        };
        // No count is near these ends, and between them adding 1 cannot overflow.
        let limit = limit.with(BinOp::Max, -1).with(BinOp::Min, i32::MAX);
        let steps = checker.once(limit, |_, limit| {
            let at_least = |least: Node| Node::update(bounds.least, BinOp::Max, least);
            let at_most = |most: Node| Node::update(bounds.most, BinOp::Min, most);
            Ok(match op {
                BinOp::Lt => at_most(limit.with(BinOp::Sub, 1)),
                BinOp::Le => at_most(limit),
                BinOp::Gt => at_least(limit.with(BinOp::Add, 1)),
                BinOp::Ge => at_least(limit),
                _ => Node::Block(vec![at_least(limit.clone()), at_most(limit)]),
            })
        })?;
        Ok(Some(steps))
    }

    /// `expr`, if it is the same for every set, and working it out early cannot stop play that would have gone on.
    fn ahead(&self, checker: &mut Checker, expr: &Expr, ty: Type) -> Checked<Option<Node>> {
        if expr.mentions(&self.name.key) {
            return Ok(None);
        }
        let node = checker.expect(expr, ty)?;
        Ok(Some(node).filter(|node| !self.is_guarded || !may_stop(checker, node)))
    }

    /// Whether `expr` is `count(SET)`, or `count(one in SET)`.
    fn is_count(&self, checker: &Checker, expr: &Expr) -> bool {
        let Form::Call(function, arguments) = &expr.form else {
            return false;
        };
        let counted = match &arguments[..] {
            [
                Expr {
                    form: Form::In(_, source),
                    ..
                },
            ] => source,
            [source] => source,
            _ => return false,
        };
        function.key == "count"
            && checker.is_built_in(function)
            && counted.name().is_some_and(|word| word.key == self.name.key)
    }
}

/// Whether `node` holds an error of its own, or might divide by zero.
fn may_stop(checker: &Checker, node: &Node) -> bool {
    checker.charge(1);
    let mut stops = match node {
        Node::Stop(..) => true,
        Node::Call(routine, _) => may_stop(checker, &checker.program.routines[*routine].body),
        Node::Math(_, terms) => terms.iter().any(|(op, by, _)| {
            matches!(op, BinOp::Div | BinOp::DivUp | BinOp::Rem)
                && by.constant().is_none_or(|by| by == 0)
        }),
        _ => false,
    };
    node.children(&mut |child| stops = stops || may_stop(checker, child));
    stops
}

/// The comparison that holds just when `op` does not.
fn opposite(op: BinOp) -> BinOp {
    match op {
        BinOp::Lt => BinOp::Ge,
        BinOp::Le => BinOp::Gt,
        BinOp::Gt => BinOp::Le,
        BinOp::Ge => BinOp::Lt,
        BinOp::Eq => BinOp::Ne,
        _ => BinOp::Eq,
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
