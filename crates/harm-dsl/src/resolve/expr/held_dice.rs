//! Dice as a value.
//!
//! Where `Dice` are wanted, dice that are written are held and not rolled. Where a number is wanted,
//! a `Dice` value is rolled, just as written dice would be.

use crate::{
    builtins::DiceKind,
    dice::{Dice, Explosion, Faces, Group, LIMITS_OF_A_VALUE, Sign},
    error::{Checked, Draft},
    model::{Expr, ExprKind, Holding, Piece, Rolled, Term, Type},
    operator::BinOp,
    resolve::{Resolver, frame::Mode, scope::Scope},
    source::Span,
    syntax::{self, Form},
};

/// One term of a sum, and whether it is added or taken away.
pub(super) type Signed = (Sign, Expr);

impl<S: Scope> Resolver<'_, S> {
    /// Whether dice that stand here can be rolled as they are.
    pub(super) fn can_roll_here(&self) -> bool {
        self.frame.mode >= Mode::Rolls && (S::HAS_NAMELESS_CHANCE || self.frame.dice_name.is_some())
    }

    /// Whether `expr` is a sum that has dice written among its terms.
    pub(in crate::resolve) fn is_sum_with_dice(&self, expr: &syntax::Expr) -> bool {
        let terms = signed_terms(expr, Sign::Plus);
        terms
            .iter()
            .any(|(_, term)| self.is_dice(term) && !matches!(term.form, Form::Roll(..)))
    }

    /// `expr` where `Dice` are wanted, if it has a form that means something else there.
    pub(super) fn held(&mut self, expr: &syntax::Expr) -> Option<Checked<Expr>> {
        if let Some(group) = self.notation(expr) {
            return Some(self.held_literal(&[group], 0, expr.span));
        }
        match &expr.form {
            Form::Call(name, arguments) => match self.kind_of_dice(name, arguments)? {
                DiceKind::Counted => {
                    Some(self.held_counted(&arguments[0], &arguments[1], expr.span))
                }
                DiceKind::Exploding => {
                    let mut group = self.notation(&arguments[0])?;
                    let can_explode = matches!(group.faces, Faces::Numbered(2..));
                    group.explosion = Explosion::AddsToTheDie;
                    let is_the_same =
                        can_explode && group.keep.is_none() && group.successes.is_none();
                    is_the_same.then(|| self.held_literal(&[group], 0, expr.span))
                }
                DiceKind::TensAndUnits | DiceKind::Copies => None,
            },
            Form::Math(_, terms) if !is_sum(terms) => None,
            Form::Math(..) | Form::Negate(_) => Some(self.held_sum_as_written(expr)),
            _ => None,
        }
    }

    fn held_literal(&mut self, groups: &[Group<'_>], fixed: i64, span: Span) -> Checked<Expr> {
        match Dice::of(groups, fixed) {
            Some(dice) => Ok(Expr::literal(dice.raw(), Type::Dice, span)),
            None => {
                let message = format!("`{}` is too much to keep as dice", self.written(span));
                self.fail(Draft::new(span, message).help(LIMITS_OF_A_VALUE))
            }
        }
    }

    /// `dice(count, sides)`
    fn held_counted(
        &mut self,
        count: &syntax::Expr,
        sides: &syntax::Expr,
        span: Span,
    ) -> Checked<Expr> {
        if let Form::List(_) = sides.form {
            let draft = Draft::new(span, "dice with listed faces cannot be kept as a value");
            return self
                .fail(draft.help("roll them in a rule. For faces of -1, 0 and 1, write `4dF`"));
        }
        let count = self.expect(count, Type::Number)?;
        let sides = self.sides(&count, sides)?;
        self.check_numbers_of_dice(&count, &sides, span)?;
        if let Some((count, sides)) = count.known.zip(sides.known) {
            return self.held_literal(&[Group::plain(count, Faces::Numbered(sides))], 0, span);
        }
        Ok(holding(Holding::Plain { count, sides }, span))
    }

    fn held_sum_as_written(&mut self, sum: &syntax::Expr) -> Checked<Expr> {
        let terms = signed_terms(sum, Sign::Plus).into_iter();
        let terms = crate::error::all(terms.map(|(sign, term)| {
            let value = self.expr(term, Some(Type::Dice))?;
            Ok((sign, self.plain(value)))
        }))?;
        self.held_sum(terms, sum.span)
    }

    /// The dice and the numbers that are known before play become one value. Other numbers are
    /// added to that in play. Dice that are known only in play cannot be joined to any others.
    pub(super) fn held_sum(&mut self, terms: Vec<Signed>, span: Span) -> Checked<Expr> {
        let mut groups = vec![];
        let mut fixed: i64 = 0;
        let mut unknown_dice = vec![];
        let mut numbers = vec![];
        for (sign, term) in terms {
            match (term.ty, term.known) {
                (Type::Dice, Some(raw)) => {
                    let dice = Dice::from_raw(raw);
                    fixed = fixed.saturating_add(sign.apply(dice.fixed()));
                    groups.extend(dice.groups().map(|group| Group {
                        sign: sign.times(group.sign),
                        ..group
                    }));
                }
                (Type::Number, Some(number)) => fixed = fixed.saturating_add(sign.apply(number)),
                (Type::Dice, None) => unknown_dice.push((sign, term)),
                _ => {
                    let span = term.span;
                    self.check_not_rolled(&term, span)?;
                    numbers.push(Term {
                        op: if sign == Sign::Plus {
                            BinOp::Add
                        } else {
                            BinOp::Sub
                        },
                        value: self.convert(term, Type::Number, span)?,
                        span,
                    });
                }
            }
        }

        let dice = match unknown_dice.pop() {
            None if numbers.is_empty() => return self.held_literal(&groups, fixed, span),
            None => self.held_literal(&groups, 0, span)?,
            Some((Sign::Plus, dice)) if unknown_dice.is_empty() && groups.is_empty() => dice,
            Some((_, dice)) => {
                let text = self.written(dice.span);
                let message = format!("only a number can be added to `{text}` before it is rolled");
                let help = "keep the two apart, roll each of them, and add what they come to";
                return self.fail(Draft::new(span, message).help(help));
            }
        };
        let known = Box::new(Expr::literal(fixed, Type::Number, span));
        let fixed = Expr::new(ExprKind::Math(known, numbers), Type::Number, span);
        Ok(holding(Holding::Plus { dice, fixed }, span))
    }

    /// A scenario's `2 * 1d6` would be rolled at once, and then kept as if it were still to roll.
    fn check_not_rolled(&mut self, number: &Expr, span: Span) -> Checked<()> {
        let rolls_unnamed =
            |piece: Piece<'_>| piece.roll().is_some_and(|roll| roll.question.is_none());
        if !Piece::Expr(number).any(&rolls_unnamed) {
            return Ok(());
        }
        let message = format!("`{}` cannot be kept as dice", self.written(span));
        let help = "a `Dice` value is dice and a fixed part, such as `2d6+3` or `2d20kh1`. To roll \
                    this now and keep the number, name it with `let` first";
        self.fail(Draft::new(span, message).help(help))
    }

    /// Text that spells dice, as a host or a sweep would give them.
    pub(super) fn dice_spelt(&mut self, key: i64, span: Span) -> Checked<Expr> {
        match Dice::read(&self.spelling(key)) {
            Ok(dice) => Ok(Expr::literal(dice.raw(), Type::Dice, span)),
            Err(mistake) => self.fail(mistake.at(span)),
        }
    }

    /// A roll of `value` if it is `Dice`, and otherwise the value itself.
    pub(in crate::resolve) fn rolled_if_dice(&mut self, value: Expr) -> Checked<Expr> {
        let span = value.span;
        self.rolled_at(value, span)
    }

    /// As [`rolled_if_dice`](Self::rolled_if_dice), where `span` is all that is written for `value`.
    pub(super) fn rolled_at(&mut self, value: Expr, span: Span) -> Checked<Expr> {
        if value.ty != Type::Dice {
            return Ok(value);
        }
        let copies = Expr::literal(1, Type::Number, span);
        let roll = self.checked_roll(Rolled::Held { value, copies }, span)?;
        Ok(Expr::new(ExprKind::Roll(roll), Type::Number, span))
    }
}

fn holding(holding: Holding, span: Span) -> Expr {
    Expr::new(ExprKind::Holding(Box::new(holding)), Type::Dice, span)
}

pub(super) fn is_sum(terms: &[(BinOp, syntax::Expr)]) -> bool {
    terms
        .iter()
        .all(|(op, _)| matches!(op, BinOp::Add | BinOp::Sub))
}

pub(super) fn sign_of(op: BinOp) -> Sign {
    if op == BinOp::Sub {
        Sign::Minus
    } else {
        Sign::Plus
    }
}

/// The terms of a sum that has this sign, with its brackets taken off.
fn signed_terms(expr: &syntax::Expr, sign: Sign) -> Vec<(Sign, &syntax::Expr)> {
    match &expr.form {
        Form::Negate(inner) => signed_terms(inner, sign.times(Sign::Minus)),
        Form::Math(first, terms) if is_sum(terms) => {
            let mut all = signed_terms(first, sign);
            for (op, term) in terms {
                all.extend(signed_terms(term, sign.times(sign_of(*op))));
            }
            all
        }
        _ => vec![(sign, expr)],
    }
}
