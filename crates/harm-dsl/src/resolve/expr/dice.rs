//! Dice that are rolled, and the ways of reading them.

use std::sync::Arc;

use crate::{
    builtins::{self, DiceKind, Kind},
    dice::{Explosion, Faces, Group, Mistake, ONLY_NUMBERED_DICE_EXPLODE, read_group},
    error::{Checked, Draft, Reported, all},
    model::{
        Definition, Die, Expr, ExprKind, Pool, PoolId, Roll, Rolled, Style, Type, WrittenDice,
    },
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
            Form::Roll(_, inner) => self.is_dice(inner),
            Form::Call(name, arguments) => self.kind_of_dice(name, arguments).is_some(),
            _ => self.notation(expr).is_some(),
        }
    }

    /// The dice that `expr` spells, unless a name hides that spelling.
    pub(super) fn notation(&self, expr: &syntax::Expr) -> Option<Group<'static>> {
        match &expr.form {
            Form::Dice(notation) => match &notation.as_comparison {
                Some((name, _)) if self.has_a_meaning(name) => None,
                _ => Some(notation.group),
            },
            Form::Name(word) => self.read_as_dice(word)?.ok(),
            _ => None,
        }
    }

    /// What comes of reading a name such as `d20kh` as dice, if it starts as dice do and has no
    /// other meaning.
    pub(super) fn read_as_dice(&self, word: &Word) -> Option<Result<Group<'static>, Mistake>> {
        let die = word.key.strip_prefix('d')?;
        let is_numbered = die.starts_with(|c: char| c.is_ascii_digit());
        // Where unknown names are passed over, this might be one of them.
        if !(is_numbered || die.starts_with('f'))
            || self.frame.is_lenient
            || self.has_a_meaning(word)
        {
            return None;
        }
        Some(read_group(&word.text)).filter(|read| is_numbered || read.is_ok())
    }

    pub(in crate::resolve) fn has_a_meaning(&self, word: &Word) -> bool {
        self.hides_rulesets_name(word) || self.is_rulesets_name(word)
    }

    pub(super) fn kind_of_dice(&self, name: &Word, arguments: &[syntax::Expr]) -> Option<DiceKind> {
        match builtins::taking(&name.key, arguments.len())?.kind {
            Kind::Dice(kind) if self.is_left_to_built_ins(name) => Some(kind),
            _ => None,
        }
    }

    fn roll(&mut self, expr: &syntax::Expr) -> Checked<Box<Roll>> {
        if let Form::Roll(name, inner) = &expr.form {
            return self.naming_dice(name, |this| this.roll(inner));
        }
        let span = expr.span;
        let dice = match &expr.form {
            Form::Call(name, arguments) if let Some(kind) = self.kind_of_dice(name, arguments) => {
                match kind {
                    DiceKind::Counted => self.counted_dice(&arguments[0], &arguments[1])?,
                    DiceKind::Exploding => return self.exploding(&arguments[0], span),
                    DiceKind::TensAndUnits => Rolled::Written(tens_and_units(span)),
                    DiceKind::Copies => self.copies(&arguments[0], &arguments[1])?,
                }
            }
            _ if let Some(group) = self.notation(expr) => Rolled::Written(as_written(group, span)),
            _ => {
                let draft = Draft::new(span, "this should be dice");
                return self.fail(draft.help("write them like `2d6` or `dice(pool, 8)`"));
            }
        };
        self.checked_roll(dice, span)
    }

    pub(super) fn checked_roll(&mut self, dice: Rolled, span: Span) -> Checked<Box<Roll>> {
        if let Rolled::Written(WrittenDice { count, sides, .. }) = &dice {
            self.check_numbers_of_dice(count, sides, span)?;
        }
        if self.frame.mode < Mode::Rolls {
            return Err(self.cannot_roll(span));
        }
        Ok(Box::new(Roll {
            dice,
            question: S::question_for_dice(self, span)?,
            span,
        }))
    }

    pub(super) fn check_numbers_of_dice(
        &mut self,
        count: &Expr,
        sides: &Expr,
        span: Span,
    ) -> Checked<()> {
        let most = self.model().limits.dice;
        if let Some(count) = count.known.filter(|count| *count > most as i64) {
            let what = format!("this rolls {count} dice");
            return self.fail(Draft::limit(span, &what, "dice", most));
        }
        if sides.known.is_some_and(|sides| sides < 1) {
            let draft = Draft::new(span, "a die needs at least one side");
            return self.fail(draft.help("for no dice at all, write `0`"));
        }
        Ok(())
    }

    /// `dice(count, sides)`, or `dice(count, [faces])`.
    fn counted_dice(&mut self, count: &syntax::Expr, faces: &syntax::Expr) -> Checked<Rolled> {
        let count = self.expect(count, Type::Number)?;
        let dice = match &faces.form {
            Form::List(listed) => {
                let listed = all(listed.iter().map(|face| self.face(face)))?;
                listed_dice(count, listed.into(), faces.span)
            }
            _ => {
                let sides = self.sides(&count, faces)?;
                WrittenDice::plain(count, sides, Die::Numbered)
            }
        };
        Ok(Rolled::Written(dice))
    }

    pub(super) fn sides(&mut self, count: &Expr, written: &syntax::Expr) -> Checked<Expr> {
        let sides = self.expr(written, Some(Type::Number))?;
        let has_modifiers = self
            .notation(written)
            .is_some_and(|group| !group.is_plain() || group.faces == Faces::Fudge);
        if sides.ty != Type::Dice && !has_modifiers {
            return self.convert(sides, Type::Number, written.span);
        }
        let dice = self.written(written.span);
        let message = format!("`dice` takes a number of sides, and `{dice}` is dice");
        let count = self.written(count.span);
        let help = format!("to roll so many of them, write `copies({count}, {dice})`");
        self.fail(Draft::new(written.span, message).help(help))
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

    /// Copies of one die are written dice like any other, so that a solver can count their faces.
    fn copies(&mut self, copies: &syntax::Expr, dice: &syntax::Expr) -> Checked<Rolled> {
        let copies = self.expect(copies, Type::Number);
        match self.notation(dice) {
            Some(group) if group.count == 1 && group.keep.is_none() => {
                Ok(Rolled::Written(WrittenDice {
                    count: copies?,
                    ..as_written(group, dice.span)
                }))
            }
            _ => Ok(Rolled::Held {
                value: self.expect(dice, Type::Dice)?,
                copies: copies?,
            }),
        }
    }

    fn exploding(&mut self, inner: &syntax::Expr, span: Span) -> Checked<Box<Roll>> {
        let mut roll = self.roll(inner)?;
        let help = match &mut roll.dice {
            Rolled::Written(WrittenDice { style, sides, .. }) => match style {
                Style {
                    die: Die::Fudge | Die::Listed(_),
                    ..
                } => ONLY_NUMBERED_DICE_EXPLODE,
                _ if sides.known == Some(1) => ONLY_NUMBERED_DICE_EXPLODE,
                Style {
                    selection: Some(_), ..
                }
                | Style {
                    explosion: Explosion::AddsToTheDie,
                    ..
                } => "take `exploding` off, and write `!` after the dice, as in `6d10!kh3`",
                _ => {
                    style.explosion = Explosion::AddsADie;
                    roll.span = span;
                    return Ok(roll);
                }
            },
            Rolled::Held { .. } => {
                "a `Dice` value says for itself whether it explodes, as in `1d8!`"
            }
        };
        self.fail(Draft::new(span, "these dice cannot explode").help(help))
    }

    pub(super) fn cannot_roll(&mut self, span: Span) -> Reported {
        let help = match self.frame.definition {
            _ if self.frame.is_in_words => {
                "words only show values. Roll in a step before this one, and name the result \
                 with `let`"
            }
            Some(Definition::Column(..)) => {
                "make the column `Dice`, for a rule to roll; or have it roll each time that it is \
                 read, with `Number(roll: \"damage_roll\")`"
            }
            Some(Definition::Setting(_)) => {
                "a setting can hold dice and a fixed part, such as `2d4 + 1`, for a rule to roll"
            }
            Some(Definition::Start(_)) => {
                "roll it where the character is made, as in `character strength=3d6`. To keep dice \
                 for a rule to roll, make this `Dice`"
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
        self.fail(Draft::new(word.span, message).help(super::unknown::BY_CHANCE))
    }

    pub(super) fn sum_of_dice(&mut self, expr: &syntax::Expr) -> Checked<Expr> {
        let roll = self.roll(expr)?;
        Ok(Expr::new(ExprKind::Roll(roll), Type::Number, expr.span))
    }

    /// If `value` is a roll and nothing more, its faces are kept in case a later step reads them.
    /// They take the place of an earlier roll's, if `pool` is given.
    pub(in crate::resolve) fn keeping_faces(&mut self, value: Expr, pool: Option<PoolId>) -> Expr {
        let span = value.span;
        match value.kind {
            ExprKind::Roll(roll) => {
                let pool = pool.unwrap_or_else(|| self.pools.push_and_get_key(false));
                Expr::new(ExprKind::KeptDice(roll, pool), Type::Pool(pool), span)
            }
            // A copy of a roll is only its sum, since the dice themselves may be rolled again.
            _ if matches!(value.ty, Type::Pool(_)) => value.typed_as(Type::Number),
            _ => value,
        }
    }

    /// The faces of `expr`, if it is dice or a `let` of dice.
    pub(super) fn pool(&mut self, expr: &syntax::Expr) -> Checked<Option<Pool>> {
        if self.is_dice(expr) {
            return Ok(Some(Pool::Rolled(self.roll(expr)?)));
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

    /// The faces of a `Dice` value, or of a roll of one. Any other value has only its type to give.
    pub(super) fn pool_of_value(&mut self, value: Expr, span: Span) -> Checked<Result<Pool, Type>> {
        let value = self.rolled_at(value, span)?;
        Ok(match value.kind {
            ExprKind::Roll(roll) => Ok(Pool::Rolled(roll)),
            _ => Err(value.ty),
        })
    }

    pub(super) fn require_pool(&mut self, expr: &syntax::Expr, help: &str) -> Checked<Pool> {
        if let Some(pool) = self.pool(expr)? {
            return Ok(pool);
        }
        let value = self.expr(expr, None)?;
        let pool = self.pool_of_value(value, expr.span)?;
        pool.map_err(|ty| self.cannot_be_read(expr.span, ty, help))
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

fn as_written(group: Group<'_>, span: Span) -> WrittenDice {
    let number = |number: i64| Expr::literal(number, Type::Number, span);
    let die = match group.faces {
        Faces::Numbered(_) => Die::Numbered,
        Faces::Fudge => Die::Fudge,
        Faces::Listed(faces) => Die::Listed(faces.into()),
    };
    WrittenDice {
        count: number(group.count),
        sides: number(group.faces.sides()),
        style: Style {
            die,
            reroll: group.reroll,
            explosion: group.explosion,
            selection: group.keep.map(|keep| keep.selection),
            successes: group.successes.map(|test| test.comparison),
        },
        keep: group.keep.map_or(0, |keep| keep.count),
        threshold: group.successes.map_or(0, |test| test.face),
    }
}

fn listed_dice(count: Expr, faces: Arc<[i64]>, span: Span) -> WrittenDice {
    let sides = Expr::literal(faces.len() as i64, Type::Number, span);
    WrittenDice::plain(count, sides, Die::Listed(faces))
}

/// 11 to 16, 21 to 26, and so on up to 66.
fn tens_and_units(span: Span) -> WrittenDice {
    let faces = (1..=6).flat_map(|tens| (1..=6).map(move |units| tens * 10 + units));
    listed_dice(Expr::literal(1, Type::Number, span), faces.collect(), span)
}
