//! Looking through an expression's tree, and building new ones.

use crate::{
    operator::BinOp,
    source::Span,
    syntax::{Arm, Each, Expr, Form, Word},
};

/// An expression that nobody wrote.
pub(super) fn made(form: Form) -> Expr {
    Expr {
        form,
        span: Span::default(),
    }
}

/// A name that nobody wrote, and so has no meaning but its words.
pub(super) fn made_name(words: &str) -> Expr {
    made(Form::Name(Word::new(words, Span::default())))
}

pub(super) fn negated(test: &Expr) -> Expr {
    made(Form::Not(Box::new(test.clone())))
}

/// The expressions directly inside this one. The `b` of `a.b` is no expression, but the arguments
/// of `a.b(…)` are.
pub(super) fn parts(expr: &mut Expr) -> Vec<&mut Expr> {
    match &mut expr.form {
        Form::Number(_)
        | Form::Flag(_)
        | Form::Text(_)
        | Form::Duration(_)
        | Form::Name(_)
        | Form::Dice(_)
        | Form::Entry(_) => vec![],
        Form::Timed(timed) => vec![&mut timed.count],
        Form::Roll(_, inner) | Form::Negate(inner) | Form::Not(inner) => vec![inner],
        Form::List(all) | Form::Call(_, all) | Form::And(all) | Form::Or(all) => {
            all.iter_mut().collect()
        }
        Form::Member(owner, member) => [&mut **owner].into_iter().chain(parts(member)).collect(),
        Form::Index(left, right)
        | Form::Compare(_, left, right)
        | Form::In(left, right)
        | Form::Range(left, right) => vec![left, right],
        Form::Math(first, terms) => {
            let later = terms.iter_mut().map(|(_, term)| term);
            [&mut **first].into_iter().chain(later).collect()
        }
        Form::If { arms, otherwise } => {
            let arms = arms.iter_mut();
            let arms = arms.flat_map(|Arm { condition, then }| [condition, then]);
            arms.chain([&mut **otherwise]).collect()
        }
        Form::Each(each) => {
            let Each {
                value,
                source,
                filter,
                ..
            } = &mut **each;
            [source].into_iter().chain(filter).chain(value).collect()
        }
    }
}

/// Calls `change` on every expression in a tree, the innermost first.
pub(super) fn change_all(expr: &mut Expr, change: &mut dyn FnMut(&mut Expr)) {
    for part in parts(expr) {
        change_all(part, change);
    }
    change(expr);
}

/// Calls `visit` on every expression in a tree, the innermost first.
pub(super) fn visit_all(expr: &Expr, visit: &mut dyn FnMut(&Expr)) {
    change_all(&mut expr.clone(), &mut |part| visit(part));
}

/// Whether this expression passes the test, or any inside it.
pub(super) fn holds_any(expr: &Expr, test: &dyn Fn(&Expr) -> bool) -> bool {
    let mut is_found = false;
    visit_all(expr, &mut |part| is_found = is_found || test(part));
    is_found
}

/// How many expressions a tree is made of, which is roughly how many words it takes to say.
pub(super) fn size(expr: &Expr) -> usize {
    let mut count = 0;
    visit_all(expr, &mut |_| count += 1);
    count
}

/// A division is rounded where it stands, unless it is inside `round_up` or `round_down`. So it
/// cannot be moved there.
pub(super) fn divides(expr: &Expr) -> bool {
    holds_any(expr, &|part| match &part.form {
        Form::Math(_, terms) => terms.iter().any(|(op, _)| *op == BinOp::Div),
        _ => false,
    })
}

/// The name and the arguments of `name(…)`, or of `someone.name(…)`.
pub(super) fn as_call(expr: &Expr) -> Option<(&Word, &[Expr])> {
    match &expr.form {
        Form::Call(name, arguments) => Some((name, arguments)),
        Form::Member(_, member) => as_call(member),
        _ => None,
    }
}
