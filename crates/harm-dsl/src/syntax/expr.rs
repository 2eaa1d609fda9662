//! From pest's parts to expressions and arguments.

use super::{
    Call, Each, Expr, Form, Named, Parser,
    parser::{Part, Parts, Rule},
};
use crate::{
    duration::parse_duration,
    error::{Checked, Draft, Reported},
    ir::BinOp,
};

fn dice(text: &str) -> Option<Form> {
    let (count, sides) = text.split_once(['d', 'D'])?;
    Some(Form::Dice {
        count: if count.is_empty() {
            1
        } else {
            count.parse().ok()?
        },
        sides: sides.parse().ok()?,
    })
}

fn too_large(span: crate::source::Span) -> Draft {
    Draft::new(span, "this number is too large").help("a number has at most 18 digits")
}

impl<'a> Parser<'a> {
    pub(super) fn expr(&mut self, mut part: Part<'a>) -> Checked<Expr> {
        use Rule as R;
        // Most levels of precedence hold only the level below.
        while matches!(
            part.as_rule(),
            R::expr
                | R::each
                | R::either
                | R::both
                | R::negation
                | R::comparison
                | R::range
                | R::sum
                | R::product
                | R::signed
                | R::path
        ) {
            let mut inner = part.clone().into_inner();
            match (inner.next(), inner.next()) {
                (Some(only), None) => part = only,
                _ => break,
            }
        }
        let span = self.span(&part);
        let form = match part.as_rule() {
            R::number | R::dice | R::duration | R::flag | R::text | R::name => {
                self.literal(&part)?
            }
            R::dice_time => self.dice_time(&part)?,
            R::group => self.expr(Parts::of(part).one()?)?.form,
            R::either => Form::Or(self.exprs(Parts::of(part))?),
            R::both => Form::And(self.exprs(Parts::of(part))?),
            R::list => Form::List(self.exprs(Parts::of(part))?),
            R::negation | R::signed => self.prefixed(part)?,
            R::comparison | R::range => self.comparison(part)?,
            R::sum | R::product => self.math(part)?,
            R::branch => self.branch(part)?,
            R::each => self.each(part)?,
            R::path | R::target => self.path(part)?,
            R::roll | R::call | R::member => self.applied(part)?,
            _ => return Err(Reported),
        };
        Ok(Expr { form, span })
    }

    fn exprs(&mut self, parts: Parts<'a>) -> Checked<Vec<Expr>> {
        parts.map(|part| self.expr(part)).collect()
    }

    fn boxed(&mut self, parts: &mut Parts<'a>) -> Checked<Box<Expr>> {
        self.expr(parts.one()?).map(Box::new)
    }

    fn literal(&mut self, part: &Part) -> Checked<Form> {
        let (text, span) = (part.as_str(), self.span(part));
        let form = match part.as_rule() {
            Rule::flag => Some(Form::Flag(text.eq_ignore_ascii_case("true"))),
            Rule::text => Some(Form::Text(self.unquote(part)?.trim().into())),
            Rule::name => Some(Form::Name(self.word(part)?)),
            Rule::duration => {
                let help = "a time is a whole number of seconds, with at most 18 digits";
                let unread = || {
                    Draft::new(span, format!("`{text}` cannot be kept as a length of time"))
                        .help(help)
                };
                return parse_duration(text)
                    .map(Form::Duration)
                    .ok_or_else(|| self.problems.add(unread()));
            }
            Rule::dice => dice(text),
            _ => text.parse().ok().map(Form::Number),
        };
        form.ok_or_else(|| self.problems.add(too_large(span)))
    }

    fn dice_time(&mut self, part: &Part) -> Checked<Form> {
        let (text, span) = (part.as_str(), self.span(part));
        let (thrown, unit) = text.split_at(
            text.rfind(|c: char| c.is_ascii_digit())
                .map_or(0, |last| last + 1),
        );
        let unit = parse_duration(&format!(
            "1{}",
            unit.trim_start_matches(|c: char| !c.is_alphabetic())
        ));
        let (form, unit) = dice(thrown)
            .zip(unit)
            .ok_or_else(|| self.problems.add(too_large(span)))?;
        Ok(Form::Math(
            Box::new(Expr { form, span }),
            vec![(
                BinOp::Mul,
                Expr {
                    form: Form::Duration(unit),
                    span,
                },
            )],
        ))
    }

    /// A backslash keeps a quote or another backslash, and starts `\u{…}`. Any other stays as it is.
    pub(super) fn unquote(&mut self, part: &Part) -> Checked<String> {
        let mut chars = part.as_str().chars();
        chars.next();
        chars.next_back();
        let mut text = String::new();
        while let Some(c) = chars.next() {
            let rest = chars.as_str();
            if c == '\\' && rest.starts_with(['"', '\'', '\\', '“', '”', '„', '‘', '’']) {
                text.extend(chars.next());
            } else if let Some(code) = rest.strip_prefix("u{").filter(|_| c == '\\') {
                let read = code.split_once('}').and_then(|(hex, after)| {
                    Some((char::from_u32(u32::from_str_radix(hex, 16).ok()?)?, after))
                });
                let Some((c, after)) = read else {
                    return self.problems.fail(
                        Draft::new(
                            self.span(part),
                            "the `\\u{…}` in this text is not a character",
                        )
                        .help("write `\\\\` for a backslash itself"),
                    );
                };
                text.push(c);
                chars = after.chars();
            } else {
                text.push(c);
            }
        }
        Ok(text)
    }

    fn prefixed(&mut self, part: Part<'a>) -> Checked<Form> {
        let mut parts: Vec<Part> = Parts::of(part).collect();
        let mut value = self.expr(parts.pop().ok_or(Reported)?)?;
        for sign in parts
            .into_iter()
            .rev()
            .filter(|sign| sign.as_rule() != Rule::plus)
        {
            let span = self.span(&sign).to(value.span);
            let wrap = if sign.as_rule() == Rule::not_ {
                Form::Not
            } else {
                Form::Negate
            };
            value = Expr {
                form: wrap(Box::new(value)),
                span,
            };
        }
        Ok(value.form)
    }

    fn comparison(&mut self, part: Part<'a>) -> Checked<Form> {
        let (span, is_range) = (self.span(&part), part.as_rule() == Rule::range);
        let mut parts = Parts::of(part);
        let left = self.boxed(&mut parts)?;
        if is_range {
            return Ok(Form::Range(left, self.boxed(&mut parts)?));
        }
        let negated = parts.take_if(Rule::not_).is_some();
        let operator = parts.one()?;
        let right = self.boxed(&mut parts)?;
        let op = match operator.as_str() {
            "==" => BinOp::Eq,
            "!=" | "≠" => BinOp::Ne,
            "<" => BinOp::Lt,
            ">" => BinOp::Gt,
            "<=" | "≤" => BinOp::Le,
            ">=" | "≥" => BinOp::Ge,
            _ if negated => {
                return Ok(Form::Not(Box::new(Expr {
                    form: Form::In(left, right),
                    span,
                })));
            }
            _ => return Ok(Form::In(left, right)),
        };
        Ok(Form::Compare(op, left, right))
    }

    fn math(&mut self, part: Part<'a>) -> Checked<Form> {
        let mut parts = Parts::of(part);
        let (first, mut terms) = (self.boxed(&mut parts)?, vec![]);
        while let Some(operator) = parts.next() {
            let op = match operator.as_rule() {
                Rule::plus => BinOp::Add,
                Rule::minus => BinOp::Sub,
                Rule::times => BinOp::Mul,
                _ => BinOp::Div,
            };
            terms.push((op, self.expr(parts.one()?)?));
        }
        Ok(Form::Math(first, terms))
    }

    fn branch(&mut self, part: Part<'a>) -> Checked<Form> {
        let mut all = self.exprs(Parts::of(part))?;
        let otherwise = Box::new(all.pop().ok_or(Reported)?);
        let mut all = all.into_iter();
        Ok(Form::If(
            std::iter::from_fn(|| all.next().zip(all.next())).collect(),
            otherwise,
        ))
    }

    fn each(&mut self, part: Part<'a>) -> Checked<Form> {
        let mut parts = Parts::of(part);
        let first = self.expr(parts.one()?)?;
        let mut each = if parts.take_if(Rule::for_).is_some() {
            let name = self.word(&parts.one()?)?;
            parts.take_if(Rule::in_);
            Each {
                value: Some(first),
                name,
                source: self.expr(parts.one()?)?,
                filter: None,
            }
        } else {
            let help = "give each one a name first, as in `wound in wounds where wound.level > 1`";
            first.each().ok_or_else(|| {
                self.problems
                    .add(Draft::new(first.span, "`where` needs `NAME in …` before it").help(help))
            })?
        };
        if parts.take_if(Rule::where_).is_some() {
            each.filter = Some(self.expr(parts.one()?)?);
        }
        Ok(Form::Each(Box::new(each)))
    }

    fn path(&mut self, part: Part<'a>) -> Checked<Form> {
        let mut parts = Parts::of(part);
        let mut value = self.expr(parts.one()?)?;
        for (at, step) in parts.enumerate() {
            let span = value.span.to(self.span(&step));
            if at >= self.limits.nesting / 4 {
                let draft = Draft::limit(
                    span,
                    "this is nested too deeply",
                    "nesting",
                    self.limits.nesting,
                );
                return self
                    .problems
                    .fail(draft.help("give parts of it names with `let`"));
            }
            let form = match step.as_rule() {
                Rule::index => Form::Index(Box::new(value), self.boxed(&mut Parts::of(step))?),
                _ => Form::Member(Box::new(value), Box::new(self.expr(step)?)),
            };
            value = Expr { form, span };
        }
        Ok(value.form)
    }

    /// A name, with the dice or the arguments that follow it.
    fn applied(&mut self, part: Part<'a>) -> Checked<Form> {
        let mut parts = Parts::of(part);
        let name = self.word(&parts.one()?)?;
        Ok(match parts.next() {
            None => Form::Name(name),
            Some(arguments) if arguments.as_rule() == Rule::arguments => {
                Form::Call(name, self.exprs(Parts::of(arguments))?)
            }
            Some(dice) => Form::Roll(name, Box::new(self.expr(dice)?)),
        })
    }

    pub(super) fn call(&mut self, mut parts: Parts<'a>) -> Checked<Call> {
        let who = parts
            .take_if(Rule::who)
            .map(|who| self.word(&Parts::of(who).one()?))
            .transpose()?;
        let name = self.word(&parts.one()?)?;
        let (mut values, mut bare) = (Parts::of(parts.one()?), vec![]);
        while let Some(value) = values.take_if(Rule::bare) {
            if !value.as_str().contains(|c: char| !"+-*/−–×÷<>".contains(c)) {
                let draft = Draft::new(self.span(&value), "a bare value cannot have spaces in it");
                return self
                    .problems
                    .fail(draft.help("take the spaces out, or put the whole value in brackets"));
            }
            let usage = "`name=value`, or as a value with no spaces in it. Put a sum with spaces in brackets";
            let value = self
                .parse(Rule::whole_expr, self.range(&value), usage)?
                .one()?;
            bare.push(self.expr(value)?);
        }
        Ok(Call {
            who,
            name,
            bare,
            named: self.named(values)?,
        })
    }

    pub(super) fn named(&mut self, parts: Parts<'a>) -> Checked<Vec<Named>> {
        let one = |part| {
            let mut parts = Parts::of(part);
            let mut target = Parts::of(parts.one()?);
            let name = self.word(&target.one()?)?;
            let member = target
                .next()
                .map(|index| self.expr(Parts::of(index).one()?))
                .transpose()?;
            Ok(Named {
                name,
                member,
                value: self.expr(parts.one()?)?,
            })
        };
        parts.map(one).collect()
    }
}
