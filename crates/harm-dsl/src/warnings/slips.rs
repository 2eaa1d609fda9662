//! Warns of small things that do not mean what they look as if they mean.

use crate::{
    error::{Draft, Problems},
    model::{Expr, ExprKind, Model, Piece, StepKind},
    operator::BinOp,
};

pub(super) fn warn(model: &Model, problems: &mut Problems) {
    model.pieces(&mut |piece| visit(piece, Division::Whole, problems));

    for choice in model.declarations.ruleset.choices.iter() {
        if let Some(about) = choice.value.written_about()
            && about.text.contains('{')
        {
            let message = "a choice's `about` is shown as written, so `{…}` is not filled in";
            let help = "tell the table first, with a step before the `ask`: `note 'You face \
                        {amount}.'`";
            problems.warn(Draft::new(about.span, message).help(help));
        }
    }
}

/// What a `/` does at some place.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Division {
    Whole,
    /// It stands in `round_up` or `round_down`, and keeps its fraction.
    Exact,
}

fn visit(piece: Piece<'_>, division: Division, problems: &mut Problems) {
    let mut inner = Division::Whole;
    match piece {
        Piece::Expr(expr) => {
            let keeps_fraction = division == Division::Exact && expr.has_fraction();
            if keeps_fraction || matches!(expr.kind, ExprKind::Rounded(..)) {
                inner = Division::Exact;
            } else {
                warn_of_written_fraction(expr, problems);
            }
        }
        Piece::Step(step) => match &step.kind {
            StepKind::Mark(mark) => {
                warn_of_negative(
                    mark.amount.as_ref(),
                    "to take marks off, use `clear`",
                    problems,
                );
            }
            StepKind::Clear(clear) => {
                warn_of_negative(
                    clear.amount.as_ref(),
                    "to put marks on, use `mark`",
                    problems,
                );
            }
            _ => {}
        },
        Piece::Things(_) => {}
    }
    piece.children(&mut |child| visit(child, inner, problems));
}

/// `1 / 2 * amount` is 0, whatever the amount.
fn warn_of_written_fraction(expr: &Expr, problems: &mut Problems) {
    if let ExprKind::Math(first, terms) = &expr.kind
        && let Some(term) = terms.first().filter(|term| term.op == BinOp::Div)
        && let Some(top) = first.written_number()
        && let Some(bottom) = term.value.written_number()
        && top.checked_rem(bottom).is_some_and(|left| left != 0)
    {
        let message = format!("numbers are whole, so {top} / {bottom} is {}", top / bottom);
        let help = format!(
            "multiply first, as in `amount * {top} / {bottom}`. Armour can do that with \
             `Formula(leaves: …)`"
        );
        problems.warn(Draft::new(term.span, message).help(help));
    }
}

fn warn_of_negative(amount: Option<&Expr>, alternative: &str, problems: &mut Problems) {
    if let Some(amount) = amount
        && let ExprKind::Negate(size) = &amount.kind
        && size.written_number().is_some()
    {
        let draft = Draft::new(amount.span, "an amount below 0 does nothing");
        problems.warn(draft.help(format!("take the sign off; or, {alternative}")));
    }
}
