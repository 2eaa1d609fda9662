//! Builds an expression from what the grammar matched.
//!
//! Precedence is settled by the grammar, in the manner of recursive descent: there is one rule for
//! each level, and each is a run of the level below it. From the loosest to the tightest they are
//! `or`, `and`, `not`, comparisons, `to`, `+ -`, `* /`, units, signs, and `.member` or `[index]`.
//!
//! A Pratt parser would nest a long sum as deeply as it has terms, and both building and dropping
//! that tree would overflow the stack. Here a run of one level becomes one node with a list of terms.

use super::{
    Arm, Each, Expr, Form, Parser, Timed,
    parser::Rule,
    parts::{Part, Parts},
    size::nested_too_deeply,
    slips::and_between_steps,
    steps::VERBS,
};
use crate::{
    error::{Checked, Draft, Reported},
    operator::BinOp,
};

/// Each `.member` or `[index]` nests the value before it, and is charged this many levels.
const LEVELS_PER_ACCESS: usize = 4;

impl<'a> Parser<'a> {
    pub(super) fn expr(&mut self, part: Part<'a>) -> Checked<Expr> {
        let part = skip_idle_levels(part);
        let span = self.span(&part);
        let form = match part.as_rule() {
            Rule::number => self.number(&part)?,
            Rule::dice => self.dice(part.as_str(), span)?,
            Rule::duration => self.duration(&part)?,
            Rule::dice_time => self.dice_time(&part)?,
            Rule::flag => Form::Flag(part.as_str().eq_ignore_ascii_case("true")),
            Rule::text => Form::Text(self.unquote(&part)?.trim().into()),
            Rule::name => Form::Name(self.word(&part)?),
            Rule::group => self.inner_expr(part)?.form,
            Rule::list => Form::List(self.inner_exprs(part)?),
            Rule::either => Form::Or(self.inner_exprs(part)?),
            Rule::both => self.both(part)?,
            Rule::negation | Rule::signed => self.prefixed(part)?,
            Rule::comparison => self.comparison(part)?,
            Rule::range => self.range_of_values(part)?,
            Rule::sum | Rule::product => self.math(part)?,
            Rule::timed => self.timed(part)?,
            Rule::branch => self.branch(part)?,
            Rule::each => self.each(part)?,
            Rule::path | Rule::target | Rule::place => self.path(part)?,
            Rule::roll => self.roll(part)?,
            Rule::call | Rule::member => self.name_or_call(part)?,
            _ => return Err(Reported),
        };
        Ok(Expr { form, span })
    }

    fn both(&mut self, part: Part<'a>) -> Checked<Form> {
        let ands = part
            .clone()
            .into_inner()
            .filter(|inner| inner.as_rule() == Rule::and_);
        let ands: Vec<_> = ands.map(|and| self.span(&and)).collect();
        let conditions = self.inner_exprs(part)?;

        // In `hp = 1 and mark wounds`, the second step passes for a number of some unit.
        for (and, next) in ands.into_iter().zip(&conditions[1..]) {
            if let Form::Timed(timed) = &next.form
                && timed
                    .count
                    .name()
                    .is_some_and(|name| VERBS.contains(&name.key.as_str()))
            {
                return self.problems.fail(and_between_steps(and));
            }
        }
        Ok(Form::And(conditions))
    }

    /// The next of `parts`, which the grammar says is an expression.
    pub(super) fn next_expr(&mut self, parts: &mut Parts<'a>) -> Checked<Expr> {
        self.expr(parts.one()?)
    }

    pub(super) fn optional_expr(&mut self, part: Option<Part<'a>>) -> Checked<Option<Expr>> {
        part.map(|part| self.expr(part)).transpose()
    }

    /// The one expression between a pair of brackets.
    pub(super) fn inner_expr(&mut self, part: Part<'a>) -> Checked<Expr> {
        self.next_expr(&mut Parts::of(part))
    }

    fn inner_exprs(&mut self, part: Part<'a>) -> Checked<Vec<Expr>> {
        Parts::of(part).map(|part| self.expr(part)).collect()
    }

    /// A value after any number of `not`s or signs. The nearest applies first.
    fn prefixed(&mut self, part: Part<'a>) -> Checked<Form> {
        let mut parts: Vec<Part> = Parts::of(part).collect();
        let mut value = self.expr(parts.pop().ok_or(Reported)?)?;
        while let Some(prefix) = parts.pop() {
            let span = self.span(&prefix).to(value.span);
            let form = match prefix.as_rule() {
                Rule::not_ => Form::Not(Box::new(value)),
                Rule::minus => Form::Negate(Box::new(value)),
                _ => continue,
            };
            value = Expr { form, span };
        }
        Ok(value.form)
    }

    /// `a < b` and its like, `a in b` or `a not in b`.
    fn comparison(&mut self, part: Part<'a>) -> Checked<Form> {
        let span = self.span(&part);
        let written = part.as_str().trim_end();
        let mut parts = Parts::of(part);
        let left = Box::new(self.next_expr(&mut parts)?);
        let is_negated = parts.take_if(Rule::not_).is_some();
        let operator = parts.one()?;
        let right = Box::new(self.next_expr(&mut parts)?);
        let form = match comparison_op(operator.as_str()) {
            Some(op) => {
                self.warn_if_like_a_count(&left, op, &right, written);
                Form::Compare(op, left, right)
            }
            None => Form::In(left, right),
        };
        if is_negated {
            return Ok(Form::Not(Box::new(Expr { form, span })));
        }
        Ok(form)
    }

    /// `low to high`
    fn range_of_values(&mut self, part: Part<'a>) -> Checked<Form> {
        let mut parts = Parts::of(part);
        let low = self.next_expr(&mut parts)?;
        let high = self.next_expr(&mut parts)?;
        Ok(Form::Range(Box::new(low), Box::new(high)))
    }

    /// A run of `+` and `-`, or of `*` and `/`.
    fn math(&mut self, part: Part<'a>) -> Checked<Form> {
        let mut parts = Parts::of(part);
        let first = self.next_expr(&mut parts)?;
        let mut terms = vec![];
        while let Some(operator) = parts.next() {
            let op = match operator.as_rule() {
                Rule::plus => BinOp::Add,
                Rule::minus => BinOp::Sub,
                Rule::times => BinOp::Mul,
                _ => BinOp::Div,
            };
            terms.push((op, self.next_expr(&mut parts)?));
        }
        Ok(Form::Math(Box::new(first), terms))
    }

    fn timed(&mut self, part: Part<'a>) -> Checked<Form> {
        let mut parts = Parts::of(part);
        Ok(Form::Timed(Box::new(Timed {
            count: self.next_expr(&mut parts)?,
            is_whole: parts.take_if(Rule::whole_).is_some(),
            unit: self.next_word(&mut parts)?,
        })))
    }

    /// `if … then … else …`. Its parts are conditions and values in turn, and then one last value.
    fn branch(&mut self, part: Part<'a>) -> Checked<Form> {
        let mut parts = Parts::of(part);
        let mut arms = vec![];
        loop {
            let first = self.next_expr(&mut parts)?;
            match parts.next() {
                Some(value) => arms.push(Arm {
                    condition: first,
                    then: self.expr(value)?,
                }),
                None => {
                    return Ok(Form::If {
                        arms,
                        otherwise: Box::new(first),
                    });
                }
            }
        }
    }

    /// `VALUE for NAME in SOURCE [where FILTER]`, or `NAME in SOURCE where FILTER`.
    fn each(&mut self, part: Part<'a>) -> Checked<Form> {
        let mut parts = Parts::of(part);
        let first = self.next_expr(&mut parts)?;
        let mut each = if parts.take_if(Rule::for_).is_some() {
            let name = self.next_word(&mut parts)?;
            parts.take_if(Rule::in_);
            Each {
                value: Some(first),
                name,
                source: self.next_expr(&mut parts)?,
                filter: None,
            }
        } else if let Some(each) = first.each() {
            each
        } else {
            let help = "give each one a name first, as in `wound in wounds where wound.level > 1`";
            let draft = Draft::new(first.span, "`where` needs `NAME in …` before it");
            return self.problems.fail(draft.help(help));
        };
        if parts.take_if(Rule::where_).is_some() {
            each.filter = Some(self.next_expr(&mut parts)?);
        }
        Ok(Form::Each(Box::new(each)))
    }

    /// A value, and then any number of `.member`s and `[index]`es.
    fn path(&mut self, part: Part<'a>) -> Checked<Form> {
        let mut parts = Parts::of(part);
        let mut value = self.next_expr(&mut parts)?;
        for (done, access) in parts.enumerate() {
            let span = value.span.to(self.span(&access));
            if done >= self.limits.nesting / LEVELS_PER_ACCESS {
                return self.problems.fail(nested_too_deeply(span, self.limits));
            }
            let owner = Box::new(value);
            let form = match access.as_rule() {
                Rule::index => Form::Index(owner, Box::new(self.inner_expr(access)?)),
                _ => Form::Member(owner, Box::new(self.expr(access)?)),
            };
            value = Expr { form, span };
        }
        Ok(value.form)
    }

    /// `roll NAME DICE`
    fn roll(&mut self, part: Part<'a>) -> Checked<Form> {
        let mut parts = Parts::of(part);
        let name = self.next_word(&mut parts)?;
        let dice = self.next_expr(&mut parts)?;
        Ok(Form::Roll(name, Box::new(dice)))
    }

    fn name_or_call(&mut self, part: Part<'a>) -> Checked<Form> {
        let mut parts = Parts::of(part);
        let name = self.next_word(&mut parts)?;
        match parts.next() {
            Some(arguments) => Ok(Form::Call(name, self.inner_exprs(arguments)?)),
            None => Ok(Form::Name(name)),
        }
    }
}

/// Goes down through the levels of precedence that hold only the level below. Even a lone `1` is
/// matched inside all of them.
fn skip_idle_levels(mut part: Part<'_>) -> Part<'_> {
    while is_level(part.as_rule()) {
        let mut inner = part.clone().into_inner();
        match inner.next() {
            Some(only) if inner.next().is_none() => part = only,
            _ => break,
        }
    }
    part
}

fn is_level(rule: Rule) -> bool {
    matches!(
        rule,
        Rule::each
            | Rule::expr
            | Rule::either
            | Rule::both
            | Rule::negation
            | Rule::comparison
            | Rule::range
            | Rule::sum
            | Rule::product
            | Rule::timed
            | Rule::signed
            | Rule::path
    )
}

pub(super) fn comparison_op(sign: &str) -> Option<BinOp> {
    match sign {
        "==" => Some(BinOp::Eq),
        "!=" | "≠" => Some(BinOp::Ne),
        "<" => Some(BinOp::Lt),
        ">" => Some(BinOp::Gt),
        "<=" | "≤" => Some(BinOp::Le),
        ">=" | "≥" => Some(BinOp::Ge),
        _ => None,
    }
}
