//! Reads dice, and warns of the spellings that mean something else at many tables.

use super::{Expr, Form, Notation, Parser, Word};
use crate::{
    dice::{Faces, read_group},
    duration::{parse_duration, spoken_duration},
    error::{Checked, Draft},
    operator::BinOp,
    source::Span,
};

impl Parser<'_> {
    pub(super) fn dice(&mut self, written: &str, span: Span) -> Checked<Form> {
        let group = match read_group(written) {
            Ok(group) => group,
            Err(mistake) => return self.problems.fail(mistake.at(span)),
        };
        if group.faces == Faces::Numbered(66) {
            let help = format!(
                "for two d6 read as 11 to 66, write `tens_and_units()`; for 66 sides, write \
                 `dice({}, 66)`",
                group.count
            );
            let message = format!("in `{written}`, a die has 66 sides");
            self.problems.warn(Draft::new(span, message).help(help));
        }
        Ok(Form::Dice(Box::new(Notation {
            group,
            as_comparison: as_comparison(written, span),
        })))
    }

    /// `1d6h` is a day and six hours.
    pub(super) fn warn_if_like_dice(&mut self, written: &str, seconds: i64, span: Span) {
        let dice = written.trim_end_matches(char::is_alphabetic);
        let unit = &written[dice.len()..];
        let (Ok(_), Some(one)) = (read_group(dice), parse_duration(&format!("1{unit}"))) else {
            return;
        };
        let message = format!(
            "`{written}` is {}, and rolls nothing",
            spoken_duration(seconds)
        );
        let help = format!(
            "to roll, put a space in: `{dice} {unit}`. For the fixed time, write `{}{unit}`",
            seconds / one
        );
        self.problems.warn(Draft::new(span, message).help(help));
    }

    /// `5d10>=8` compares the sum, where many dice rollers would count successes.
    pub(super) fn warn_if_like_a_count(
        &mut self,
        left: &Expr,
        op: BinOp,
        right: &Expr,
        written: &str,
    ) {
        let dice = match &left.form {
            Form::Roll(_, dice) => dice,
            _ => left,
        };
        let (Form::Dice(notation), Form::Number(number)) = (&dice.form, &right.form) else {
            return;
        };
        let (sign, face) = match op {
            BinOp::Ge => (">=", *number),
            BinOp::Gt => (">=", number.saturating_add(1)),
            BinOp::Le => ("<=", *number),
            BinOp::Lt => ("<=", number - 1),
            _ => return,
        };
        let group = notation.group;
        let is_a_pool = group.count > 1 && group.keep.is_none() && group.successes.is_none();
        let is_a_face = group.faces.has(*number) && face >= 0;
        let last_word = written
            .rsplit(char::is_whitespace)
            .next()
            .unwrap_or_default();
        let is_unspaced = last_word.contains(['d', 'D']);
        if !is_a_pool || !is_a_face || !is_unspaced {
            return;
        }

        let message = format!("`{last_word}` compares the sum of the dice");
        let help = format!(
            "to count the dice that show so much, write `{group}cs{sign}{face}`; to compare the \
             sum, write `{group} {sign} {face}`"
        );
        let span = dice.span.to(right.span);
        self.problems.warn(Draft::new(span, message).help(help));
    }
}

/// What `d6ro<=2` would be if `d6ro` were a name, with that name.
fn as_comparison(written: &str, span: Span) -> Option<(Word, Expr)> {
    let at = written.find(['<', '>', '≤', '≥'])?;
    let (name, test) = written.split_at(at);
    let digits = test.trim_start_matches(|c: char| !c.is_ascii_digit());
    let number = digits.parse().ok().filter(|_| Parser::is_name(name))?;
    let op = super::expr::comparison_op(&test[..test.len() - digits.len()])?;

    let word = Word::new(name, span);
    let side = |form| Box::new(Expr { form, span });
    let form = Form::Compare(
        op,
        side(Form::Name(word.clone())),
        side(Form::Number(number)),
    );
    Some((word, Expr { form, span }))
}
