//! Expressions, in a ruleset or in a scenario.

mod aggregates;
mod collections;
mod counted_pools;
mod dice;
mod fractions;
mod held_dice;
mod names;
mod options;
mod picks;
mod sheets;
mod spreads;
pub(super) mod time;

pub(super) use collections::RowOrder;

use super::Lowerer;
use crate::{
    builtins::Call,
    ir::{BinOp, DiceResult, Node},
    model::{
        Among, Branch, Comparison, Definition, Expr, ExprKind, FunctionCall, LocalId, Needs, Term,
        Things, Type,
    },
    source::Span,
};

impl<'a> Lowerer<'a> {
    pub(super) fn expr(&mut self, expr: &'a Expr) -> Node {
        if is_written(expr) {
            self.nested(expr.span, |this| this.uncounted_expr(expr))
        } else {
            self.uncounted_expr(expr)
        }
    }

    pub(super) fn exprs(&mut self, exprs: &'a [Expr]) -> Vec<Node> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    pub(super) fn expr_or(&mut self, expr: Option<&'a Expr>, default: i64) -> Node {
        expr.map_or(Node::Const(default), |expr| self.expr(expr))
    }

    /// A condition, which holds if there is none.
    pub(super) fn test(&mut self, condition: Option<&'a Expr>) -> Node {
        self.expr_or(condition, 1)
    }

    /// An expression that does not count as a level of its own.
    pub(super) fn uncounted_expr(&mut self, expr: &'a Expr) -> Node {
        if let Some(known) = expr.known {
            return Node::Const(known);
        }
        let mut worked_out = self.frame.worked_out.iter();
        if let Some((_, kept)) = worked_out.find(|(own, _)| std::ptr::eq(*own, expr)) {
            return kept.get();
        }
        let span = expr.span;
        match &expr.kind {
            ExprKind::Literal(value) => Node::Const(*value),
            ExprKind::Setting(setting) => Node::Const(self.model.settings[*setting].value),
            ExprKind::Local(local) => self.read_local(*local, span),
            ExprKind::IsGiven(local) => self.temp_of(*local).is_given(),
            ExprKind::Part(part) => self.read_part(part, span),
            ExprKind::IsPartGiven(part) => self.is_part_given(part),
            ExprKind::Variable(variable) => self.place_of_variable(*variable).read(),
            ExprKind::Rounds => names::rounds(),
            ExprKind::LastResult(result) => self.last_result(*result, span),

            ExprKind::Myself => Node::Who,
            ExprKind::Naming(named, value) => {
                let steps = self.name_characters(named);
                self.uncounted_expr(value).after(steps)
            }
            ExprKind::Field(sheet, place) => self.read_field(*sheet, place),
            ExprKind::Share(share) => self.share(share, span),
            ExprKind::Squeezed(track) => self.squeezed(track),
            ExprKind::Cell(entry, cell) => self.read_cell(entry, *cell),
            ExprKind::Entry(sheet, list, name) => self.entry(*sheet, *list, name, span),
            ExprKind::HasEntry(sheet, list, name) => self.has_entry(*sheet, *list, name),

            ExprKind::Defined(sheet, definition, arguments) => {
                self.use_definition(*sheet, *definition, arguments, span)
            }
            ExprKind::CellByOption(cell) => self.cell_by_option(cell),
            ExprKind::Do(sheet, action, arguments) => {
                self.do_action(*sheet, *action, arguments, span)
            }
            ExprKind::AfterArmour(harm) => self.after_armour(harm),

            ExprKind::Lookup(option, table) => self.look_up(option, table),
            ExprKind::OptionNamed(set, name) => self.option_named(*set, name, span),
            ExprKind::OptionOrNone(set, name) => self.position_of_name(*set, name),
            ExprKind::IsOption(set, name) => self.is_option(*set, name),
            ExprKind::Several(options) => self.several(options, span),
            ExprKind::Holding(holding) => self.holding(holding, span),
            ExprKind::Time(time) => self.time(time, expr.ty, span),
            ExprKind::Includes {
                set,
                several,
                option,
            } => self.includes(*set, several, option),

            ExprKind::Negate(inner) => self.negate(inner, span),
            ExprKind::Math(first, terms) => self.math(first, terms),
            ExprKind::Rounded(rounding, inside) => self.rounded(*rounding, inside, span),
            ExprKind::Function(call) => self.function(call, span),

            ExprKind::Not(inner) => self.not(inner),
            ExprKind::All(parts) => self.connective(parts, Needs::All),
            ExprKind::Any(parts) => self.connective(parts, Needs::Any),
            ExprKind::Compare(comparison) => self.comparison(comparison),
            ExprKind::Among(among) => self.among(among),
            ExprKind::IsOneOf(value, things) => self.is_one_of(value, things),
            ExprKind::IfChosen {
                choices,
                test,
                otherwise,
            } => self.if_chosen(choices, test, *otherwise),
            ExprKind::If(branches, otherwise) => self.conditional(branches, otherwise),

            ExprKind::Pick { cases, word } => self.pick(cases, *word),
            ExprKind::PickAmong(pick) => self.pick_among(pick, span),
            ExprKind::RandomOption(set) => self.random_option(*set, span),
            ExprKind::RandomMember(sheet, field) => self.random_member(*sheet, *field, span),
            ExprKind::Roll(roll) => self.roll(roll, DiceResult::Total),
            ExprKind::KeptDice(roll, pool) => self.roll(roll, DiceResult::FacesIfRead(*pool)),
            ExprKind::Successes { pool, threshold } => self.successes(pool, threshold),
            ExprKind::BestDice {
                extreme,
                pool,
                count,
            } => self.best_dice(*extreme, pool, count),
            ExprKind::Die { pool, place } => self.die(pool, place, span),

            ExprKind::Aggregate(aggregate) => self.aggregate(aggregate),
            ExprKind::WholeFamily(sheet, field, scan) => self.scan(*sheet, *field, *scan),
            ExprKind::BestFew(few) => self.best_few(few),
        }
    }

    fn negate(&mut self, inner: &'a Expr, span: Span) -> Node {
        self.expr(inner).opposite(span)
    }

    fn math(&mut self, first: &'a Expr, terms: &'a [Term]) -> Node {
        let mut total = self.expr(first);
        for term in terms {
            total = total.op(term.op, self.expr(&term.value), term.span);
        }
        total
    }

    fn function(&mut self, written: &'a FunctionCall, span: Span) -> Node {
        let arguments = self.exprs(&written.arguments);
        let first_type = written
            .arguments
            .first()
            .map_or(Type::Number, |first| first.ty);
        let option_count = self.model.option_count(first_type);

        let mut new_local = || self.temp().0;
        let mut call = Call::new(arguments, option_count, &mut new_local);
        call.span = span;
        call.name = written.name;
        written.function.lowered(call)
    }

    fn not(&mut self, inner: &'a Expr) -> Node {
        self.expr(inner).negated()
    }

    fn connective(&mut self, parts: &'a [Expr], needs: Needs) -> Node {
        joined(self.exprs(parts), needs)
    }

    fn comparison(&mut self, comparison: &'a Comparison) -> Node {
        let left = self.expr(&comparison.left);
        let right = self.expr(&comparison.right);
        let Expr { ty, span, .. } = comparison.left;
        self.compared(left, comparison.op, right, ty, span)
    }

    fn among(&mut self, among: &'a Among) -> Node {
        // The tests have a known value written into them.
        let mut steps = vec![];
        if among.value.known.is_none() {
            let value = self.expr(&among.value);
            steps.push(self.temp_for(among.copy).set(value));
        }
        let tests = among.tests.iter().map(|test| self.comparison(test));
        joined(tests.collect(), among.needs).after(steps)
    }

    fn if_chosen(&mut self, choices: &[LocalId], test: &'a Expr, otherwise: bool) -> Node {
        let test = self.expr(test);
        let outcome = Node::Const(otherwise.into());
        let unchosen = |choice: &LocalId| (self.temp_of(*choice).is_absent(), outcome.clone());
        Node::branch(choices.iter().map(unchosen).collect(), test)
    }

    fn conditional(&mut self, branches: &'a [Branch<Expr>], otherwise: &'a Expr) -> Node {
        let mut arms = vec![];
        for branch in branches {
            arms.push((self.expr(&branch.condition), self.expr(&branch.then)));
        }
        Node::branch(arms, self.expr(otherwise))
    }

    fn pick(&mut self, cases: &'a [Expr], word: Span) -> Node {
        let cases = self.exprs(cases);
        self.one_at_random(cases, word)
    }

    pub(super) fn one_at_random(&mut self, cases: Vec<Node>, span: Span) -> Node {
        let picked = self.temp();
        let pick = picked.set(uniform(cases.len(), span));
        Node::Block(vec![pick, picked.get().select(cases)])
    }

    fn is_one_of(&mut self, value: &'a Expr, things: &'a Things) -> Node {
        let mut steps = vec![];
        let value = self.expr(value);
        let value = self.reusable(value, &mut steps);
        let is_found = self.temp();
        steps.push(is_found.set(0));
        steps.push(self.each_of(things, |_, item| {
            item.with(BinOp::Eq, value).then(is_found.set(1))
        }));
        is_found.get().after(steps)
    }
}

fn joined(tests: Vec<Node>, needs: Needs) -> Node {
    match needs {
        Needs::All => Node::All(tests),
        Needs::Any => Node::Any(tests),
    }
}

/// A number at random, from 0 up to and not including `count`.
pub(super) fn uniform(count: impl Into<Node>, span: Span) -> Node {
    Node::Uniform(Box::new(count.into()), span)
}

/// Whether it is a level that a designer can see. The limit on nesting counts only those, and not
/// what resolving has put around them.
fn is_written(expr: &Expr) -> bool {
    !matches!(
        expr.kind,
        ExprKind::Cell(..)
            | ExprKind::Lookup(..)
            | ExprKind::OptionNamed(..)
            | ExprKind::OptionOrNone(..)
            | ExprKind::IfChosen { .. }
            | ExprKind::Defined(_, Definition::Row(_), _)
    )
}
