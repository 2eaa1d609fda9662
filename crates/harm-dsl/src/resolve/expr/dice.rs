//! Dice, and the ways of reading them.

use std::sync::Arc;

use crate::{
    builtins::{self, DiceKind, Kind},
    error::{Checked, Draft, Reported, all},
    model::{Definition, Dice, Expr, ExprKind, Faces, Pool, PoolId, Type},
    resolve::{Resolver, frame::Mode, scope::Scope},
    source::Span,
    syntax::{self, Form, Word},
};

/// A listed face lies within this much of zero.
const LARGEST_FACE: i64 = 1_000_000;

impl<S: Scope> Resolver<'_, S> {
    /// Resolves something whose dice take this name.
    pub(in crate::resolve) fn naming_dice<T>(
        &mut self,
        name: &Word,
        resolve: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        S::allow_naming_dice(self, name)?;
        let outer = self.frame.dice_name.replace(name.clone());
        let resolved = resolve(self);
        self.frame.dice_name = outer;
        resolved
    }

    /// Whether `expr` is dice and nothing more.
    pub(in crate::resolve) fn is_dice(&self, expr: &syntax::Expr) -> bool {
        match &expr.form {
            Form::Dice { .. } => true,
            Form::Roll(_, inner) => self.is_dice(inner),
            Form::Call(name, arguments) => self.kind_of_dice(name, arguments).is_some(),
            _ => false,
        }
    }

    fn kind_of_dice(&self, name: &Word, arguments: &[syntax::Expr]) -> Option<DiceKind> {
        match builtins::taking(&name.key, arguments.len())?.kind {
            Kind::Dice(kind) if self.is_left_to_built_ins(name) => Some(kind),
            _ => None,
        }
    }

    fn dice(&mut self, expr: &syntax::Expr) -> Checked<Box<Dice>> {
        let span = expr.span;
        let number = |number: i64| Expr::literal(number, Type::Number, span);
        match &expr.form {
            Form::Roll(name, inner) => self.naming_dice(name, |this| this.dice(inner)),
            Form::Dice { count, sides } => {
                self.checked_dice(number(*count), Faces::Numbered(number(*sides)), span)
            }
            Form::Call(name, arguments) if let Some(kind) = self.kind_of_dice(name, arguments) => {
                match kind {
                    DiceKind::Counted => {
                        let count = self.expect(&arguments[0], Type::Number)?;
                        let faces = self.faces(&arguments[1])?;
                        self.checked_dice(count, faces, span)
                    }
                    DiceKind::Exploding => self.exploding(&arguments[0], span),
                    DiceKind::TensAndUnits => self.checked_dice(number(1), tens_and_units(), span),
                }
            }
            _ => {
                let draft = Draft::new(span, "this should be dice");
                self.fail(draft.help("write them like `2d6` or `dice(pool, 8)`"))
            }
        }
    }

    fn checked_dice(&mut self, count: Expr, faces: Faces, span: Span) -> Checked<Box<Dice>> {
        let most = self.model().limits.dice;
        if let Some(count) = count.known.filter(|count| *count > most as i64) {
            let what = format!("this rolls {count} dice");
            return self.fail(Draft::limit(span, &what, "dice", most));
        }
        let sides = match &faces {
            Faces::Numbered(sides) => sides.known,
            Faces::Listed(faces) => Some(faces.len() as i64),
        };
        if sides.is_some_and(|sides| sides < 1) {
            let draft = Draft::new(span, "a die needs at least one side");
            return self.fail(draft.help("for no dice at all, write `0`"));
        }
        if self.frame.mode < Mode::Rolls {
            return Err(self.cannot_roll(span));
        }
        Ok(Box::new(Dice {
            count,
            faces,
            explodes: false,
            question: S::question_for_dice(self, span)?,
            span,
        }))
    }

    /// A number of sides, or a list of faces.
    fn faces(&mut self, written: &syntax::Expr) -> Checked<Faces> {
        let Form::List(faces) = &written.form else {
            return self.expect(written, Type::Number).map(Faces::Numbered);
        };
        let faces = all(faces.iter().map(|face| self.face(face)))?;
        Ok(Faces::Listed(faces.into()))
    }

    fn face(&mut self, face: &syntax::Expr) -> Checked<i64> {
        match self.expect(face, Type::Number)?.known {
            Some(number) if number.abs() <= LARGEST_FACE => Ok(number),
            _ => {
                let message = "a face is a fixed number, within a million of zero";
                self.fail(Draft::new(face.span, message).help("write the faces like `[-1, 0, 1]`"))
            }
        }
    }

    fn exploding(&mut self, inner: &syntax::Expr, span: Span) -> Checked<Box<Dice>> {
        let mut dice = self.dice(inner)?;
        if !matches!(&dice.faces, Faces::Numbered(sides) if sides.known != Some(1)) {
            let help = "a die that explodes is numbered from 1, with at least two sides";
            return self.fail(Draft::new(span, "these dice cannot explode").help(help));
        }
        dice.explodes = true;
        dice.span = span;
        Ok(dice)
    }

    pub(super) fn cannot_roll(&mut self, span: Span) -> Reported {
        let help = match self.frame.definition {
            Some(Definition::Column(..)) => {
                "a column of dice names its roll, as in `Number(roll: \"damage_roll\")`"
            }
            Some(Definition::Setting(_)) => {
                "make the number of dice or their sides a setting, and in a rule write `roll NAME \
                 dice(count, sides)`"
            }
            Some(Definition::Start(_)) => {
                "roll it where the character is made, as in `character strength=3d6`"
            }
            _ => {
                "values, ranges and conditions only read the sheet. Roll in a rule's steps, or in \
                 a procedure that `gives` the result"
            }
        };
        let draft = Draft::new(span, "dice cannot be rolled here");
        self.problems.add(draft.help(help))
    }

    /// Checks that `pick` or `random` may stand here.
    pub(super) fn allow_nameless_chance(&mut self, word: &Word) -> Checked<()> {
        if S::HAS_NAMELESS_CHANCE && self.frame.mode >= Mode::Rolls {
            return Ok(());
        }
        let message = format!("`{}` can only be used on a scenario's lines", word.text);
        let help = "a ruleset names all its chance: roll dice, and look the result up in a table \
                    with `ranges`";
        self.fail(Draft::new(word.span, message).help(help))
    }

    pub(super) fn sum_of_dice(&mut self, expr: &syntax::Expr) -> Checked<Expr> {
        let dice = self.dice(expr)?;
        Ok(Expr::new(ExprKind::Dice(dice), Type::Number, expr.span))
    }

    /// Dice that a `let` names: their sum, with their faces kept in case a later step reads them.
    /// They take the place of an earlier roll's, if `pool` is given.
    pub(in crate::resolve) fn kept_dice(
        &mut self,
        expr: &syntax::Expr,
        pool: Option<PoolId>,
    ) -> Checked<Expr> {
        let dice = self.dice(expr)?;
        let pool = pool.unwrap_or_else(|| self.pools.push_and_get_key(false));
        let kind = ExprKind::KeptDice(dice, pool);
        Ok(Expr::new(kind, Type::Pool(pool), expr.span))
    }

    /// The faces of `expr`, if it is dice or a `let` of dice.
    pub(super) fn pool(&mut self, expr: &syntax::Expr) -> Checked<Option<Pool>> {
        if self.is_dice(expr) {
            return Ok(Some(Pool::Rolled(self.dice(expr)?)));
        }
        let local = expr.name().and_then(|word| self.use_local(word));
        let Some(Type::Pool(pool)) = local.and_then(|local| self.local(local).ty) else {
            return Ok(None);
        };
        self.pools[pool] = true;
        Ok(Some(Pool::Kept {
            pool,
            name: expr.span,
        }))
    }

    pub(super) fn require_pool(&mut self, expr: &syntax::Expr, help: &str) -> Checked<Pool> {
        if let Some(pool) = self.pool(expr)? {
            return Ok(pool);
        }
        let ty = self.expr(expr, None)?.ty;
        Err(self.cannot_be_read(expr.span, ty, help))
    }

    pub(super) fn successes(
        &mut self,
        dice: &syntax::Expr,
        threshold: &syntax::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let threshold = self.expect(threshold, Type::Number)?;
        let help = "`successes` takes dice, or in a rule a `let` of dice";
        let pool = self.require_pool(dice, help)?;
        let kind = ExprKind::Successes {
            pool: Box::new(pool),
            threshold: Box::new(threshold),
        };
        Ok(Expr::new(kind, Type::Number, span))
    }

    /// `dice[place]`. The place is blamed if there is no such die.
    pub(super) fn die(&mut self, dice: &syntax::Expr, place: &syntax::Expr) -> Checked<Expr> {
        let help = "square brackets come after a family, a table, a list or a roll";
        let pool = self.require_pool(dice, help)?;
        let number = self.expect(place, Type::Number)?;
        let kind = ExprKind::Die {
            pool: Box::new(pool),
            place: Box::new(number),
        };
        Ok(Expr::new(kind, Type::Number, place.span))
    }
}

/// 11 to 16, 21 to 26, and so on up to 66.
fn tens_and_units() -> Faces {
    let faces = (1..=6).flat_map(|tens| (1..=6).map(move |units| tens * 10 + units));
    Faces::Listed(faces.collect::<Arc<[i64]>>())
}
