//! Dice, and the ways of reading them.

use std::sync::Arc;

use super::super::{Checker, Job, Typed, all, frame::Mode};
use crate::{
    error::{Checked, Draft, Reported},
    ir::{BinOp, Node, Question, Reading, Roll, Span, Type},
    syntax::{Expr, Form, Word},
};

/// Dice that have not been told how they are read.
struct Dice {
    count: Node,
    sides: Node,
    roll: Roll,
}

impl Dice {
    fn read(self, reading: Reading, threshold: Node) -> Node {
        let (count, sides, threshold) = (
            Box::new(self.count),
            Box::new(self.sides),
            Box::new(threshold),
        );
        Node::Roll {
            roll: Arc::new(Roll {
                reading,
                ..self.roll
            }),
            count,
            sides,
            threshold,
        }
    }
}

impl Checker<'_> {
    /// Checks something whose dice take this name.
    pub(in crate::check) fn naming_dice<T>(
        &mut self,
        name: &Word,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        if self.script.is_some() {
            return self.fail(
                Draft::new(name.span, "only a ruleset names its rolls")
                    .help("in a scenario, write just the dice"),
            );
        }
        let outer = self.frame.roll.replace(name.clone());
        let checked = check(self);
        self.frame.roll = outer;
        checked
    }

    pub(in crate::check) fn is_dice(&self, expr: &Expr) -> bool {
        match &expr.form {
            Form::Dice { .. } => true,
            Form::Roll(_, inner) => self.is_dice(inner),
            Form::Call(word, arguments) => {
                matches!(
                    (word.key.as_str(), arguments.len()),
                    ("dice", 2) | ("exploding", 1) | ("tens_and_units", 0)
                ) && self.is_built_in(word)
            }
            _ => false,
        }
    }

    fn dice(&mut self, expr: &Expr) -> Checked<Dice> {
        let (count, sides, faces): (Node, Node, Option<Arc<[i64]>>) = match &expr.form {
            Form::Roll(name, inner) => return self.naming_dice(name, |this| this.dice(inner)),
            Form::Dice { count, sides } => ((*count).into(), (*sides).into(), None),
            Form::Call(_, arguments) if self.is_dice(expr) => match &arguments[..] {
                [inner] => return self.exploding(inner, expr.span),
                [
                    count,
                    Expr {
                        form: Form::List(faces),
                        ..
                    },
                ] => (
                    self.expect(count, Type::Number)?,
                    faces.len().into(),
                    Some(self.faces(faces)?),
                ),
                [count, sides] => (
                    self.expect(count, Type::Number)?,
                    self.expect(sides, Type::Number)?,
                    None,
                ),
                _ => (
                    1.into(),
                    36.into(),
                    Some(
                        (1..=6)
                            .flat_map(|tens| (1..=6).map(move |units| tens * 10 + units))
                            .collect(),
                    ),
                ),
            },
            _ => {
                return self.fail(
                    Draft::new(expr.span, "this should be dice")
                        .help("write them like `2d6` or `dice(pool, 8)`"),
                );
            }
        };
        if let Some(count) = count
            .constant()
            .filter(|count| *count > self.limits.dice as i64)
        {
            return self.fail(Draft::limit(
                expr.span,
                &format!("this rolls {count} dice"),
                "dice",
                self.limits.dice,
            ));
        }
        if sides.constant().is_some_and(|sides| sides < 1) {
            return self.fail(
                Draft::new(expr.span, "a die needs at least one side")
                    .help("for no dice at all, write `0`"),
            );
        }
        let question = self.roll_question(expr.span)?;
        Ok(Dice {
            count,
            sides,
            roll: Roll {
                question,
                faces,
                explodes: false,
                reading: Reading::Sum,
                span: expr.span,
            },
        })
    }

    fn exploding(&mut self, inner: &Expr, span: Span) -> Checked<Dice> {
        let mut dice = self.dice(inner)?;
        if dice.roll.faces.is_some() || dice.sides.constant() == Some(1) {
            return self.fail(
                Draft::new(span, "these dice cannot explode")
                    .help("a die that explodes is numbered from 1, with at least two sides"),
            );
        }
        (dice.roll.explodes, dice.roll.span) = (true, span);
        Ok(dice)
    }

    fn faces(&mut self, faces: &[Expr]) -> Checked<Arc<[i64]>> {
        let face = |face: &Expr| match self.expect(face, Type::Number)?.constant() {
            Some(number) if number.abs() <= 1_000_000 => Ok(number),
            _ => self.fail(
                Draft::new(
                    face.span,
                    "a face is a fixed number, within a million of zero",
                )
                .help("write the faces like `[-1, 0, 1]`"),
            ),
        };
        all(faces.iter().map(face)).map(Arc::from)
    }

    pub(super) fn cannot_roll(&mut self, span: Span) -> Reported {
        let help = match self.under_way.last() {
            Some((Some(Job::Column(..)), _)) => {
                "a column of dice names its roll, as in `Number(roll: \"damage_roll\")`"
            }
            Some((Some(Job::Setting(_)), _)) => {
                "make the number of dice or their sides a setting, and in a rule write `roll NAME dice(count, sides)`"
            }
            Some((Some(Job::Start(_)), _)) => {
                "roll it where the character is made, as in `character strength=3d6`"
            }
            _ => {
                "values, ranges and conditions only read the sheet. Roll in a rule's steps, or in a procedure that `gives` the result"
            }
        };
        self.problems
            .add(Draft::new(span, "dice cannot be rolled here").help(help))
    }

    fn roll_question(&mut self, span: Span) -> Checked<Option<usize>> {
        if self.frame.mode < Mode::Rolls {
            return Err(self.cannot_roll(span));
        }
        let Some(name) = self.frame.roll.clone() else {
            let help = format!(
                "write `roll NAME {}`, so that players and tests can say what it came to",
                self.written(span)
            );
            return if self.script.is_some() {
                Ok(None)
            } else {
                self.fail(Draft::new(span, "this roll has no name").help(help))
            };
        };
        self.question(Question {
            name: name.text,
            about: None,
            owner: None,
            names: vec![],
            several: None,
            span: name.span,
        })
        .map(Some)
    }

    /// Lists a roll or a choice, once however often it is asked.
    pub(in crate::check) fn question(&mut self, question: Question) -> Checked<usize> {
        let Some(at) = self.program.question(&question.name) else {
            self.edit().questions.push(question);
            return Ok(self.program.questions.len() - 1);
        };
        let known = &self.program.questions[at];
        if known.owner.is_some() != question.owner.is_some() {
            let draft = Draft::new(
                question.span,
                format!("`{}` names both a roll and a choice", question.name),
            )
            .help("rename one");
            return self.fail(draft.also(known.span, "here is the other"));
        }
        self.charge(known.names.len() * question.names.len() / 256);
        let names = &mut self.edit().questions[at].names;
        let new: Vec<_> = question
            .names
            .into_iter()
            .filter(|name| !names.contains(name))
            .collect();
        names.extend(new);
        Ok(at)
    }

    pub(super) fn uniform(&mut self, count: Node, word: &Word) -> Checked<Node> {
        if self.script.is_none() || self.frame.mode < Mode::Rolls {
            let help = "a ruleset names all its chance: roll dice, and look the result up in a table with `ranges`";
            return self.fail(
                Draft::new(
                    word.span,
                    format!("`{}` can only be used on a scenario's lines", word.text),
                )
                .help(help),
            );
        }
        Ok(Node::Uniform(Box::new(count), word.span))
    }

    pub(super) fn sum_of_dice(&mut self, expr: &Expr) -> Checked<Typed> {
        Ok(Typed::new(
            self.dice(expr)?.read(Reading::Sum, Node::NOTHING),
            Type::Number,
        ))
    }

    pub(in crate::check) fn new_pool(&mut self, is_read: bool) -> usize {
        if self.script.is_none() {
            self.edit().pools.push(is_read);
        }
        self.pools += 1;
        self.pools - 1
    }

    /// Dice that a `let` names: their sum, with their faces kept in case a later step reads them.
    /// They take the place of an earlier roll's, if `pool` is given.
    pub(in crate::check) fn kept_dice(
        &mut self,
        expr: &Expr,
        pool: Option<usize>,
    ) -> Checked<Typed> {
        let (dice, pool) = (
            self.dice(expr)?,
            pool.unwrap_or_else(|| self.new_pool(false)),
        );
        Ok(Typed::new(
            dice.read(Reading::Kept(pool), Node::NOTHING),
            Type::Pool(pool),
        ))
    }

    /// The pool that `expr` is, and the step that rolls it, if it is dice or a `let` of dice.
    pub(super) fn pool(&mut self, expr: &Expr) -> Checked<Option<(Node, usize)>> {
        if self.is_dice(expr) {
            let (dice, pool) = (self.dice(expr)?, self.new_pool(true));
            return Ok(Some((dice.read(Reading::Faces(pool), Node::NOTHING), pool)));
        }
        let Some(Type::Pool(pool)) = expr.name().and_then(|word| self.local_named(word)?.ty) else {
            return Ok(None);
        };
        self.edit().pools[pool] = true;
        Ok(Some((Node::NOTHING, pool)))
    }

    pub(super) fn need_pool(&mut self, expr: &Expr, help: &str) -> Checked<(Node, usize)> {
        match self.pool(expr)? {
            Some(pool) => Ok(pool),
            None => {
                let ty = self.expr(expr, None)?.ty;
                Err(self.cannot_be_read(expr, ty, help))
            }
        }
    }

    pub(super) fn cannot_be_read(&mut self, expr: &Expr, ty: Type, help: &str) -> Reported {
        let message = format!(
            "`{}` is {}, which cannot be read like this",
            self.written(expr.span),
            self.program.describe(ty)
        );
        self.problems.add(Draft::new(expr.span, message).help(help))
    }

    pub(super) fn successes(&mut self, dice: &Expr, threshold: &Expr) -> Checked<Typed> {
        let threshold = self.expect(threshold, Type::Number)?;
        if self.is_dice(dice) {
            return Ok(Typed::new(
                self.dice(dice)?.read(Reading::Successes, threshold),
                Type::Number,
            ));
        }
        let (_, pool) =
            self.need_pool(dice, "`successes` takes dice, or in a rule a `let` of dice")?;
        let node = self.once(threshold, |this, least| {
            this.add_faces(pool, dice.span, |_, face| face.with(BinOp::Ge, least))
        })?;
        Ok(Typed::new(node, Type::Number))
    }
}
