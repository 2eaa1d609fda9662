//! Runs pest over one clause, and words its errors.

use std::ops::Range;

use pest::{Parser as _, error::InputLocation, iterators::Pair};

use super::{Band, Expr, Form, Snippet, Time, Word, steps::VERBS};
use crate::{
    error::{Checked, Draft, Problems, Reported},
    limits::Limits,
    source::Span,
    text::without_a_point,
};

#[derive(pest_derive::Parser)]
#[grammar = "syntax/grammar.pest"]
struct Grammar;

pub(crate) struct Parser<'a> {
    pub snippet: &'a Snippet,
    pub limits: &'a Limits,
    pub problems: &'a mut Problems,
}

pub(super) type Part<'a> = Pair<'a, Rule>;

/// The parts that pest found, less the punctuation.
pub(super) struct Parts<'a>(std::iter::Peekable<std::vec::IntoIter<Part<'a>>>);

impl<'a> Parts<'a> {
    pub fn new(pairs: impl Iterator<Item = Part<'a>>) -> Self {
        use Rule::*;
        let meant = |pair: &Part| {
            !matches!(
                pair.as_rule(),
                EOI | comma
                    | colon
                    | close
                    | close_square
                    | equals
                    | if_
                    | then_
                    | else_
                    | roll_
                    | and_
                    | or_
                    | to_
            )
        };
        Self(
            pairs
                .filter(meant)
                .collect::<Vec<_>>()
                .into_iter()
                .peekable(),
        )
    }

    pub fn of(part: Part<'a>) -> Self {
        Self::new(part.into_inner())
    }

    /// The next part, which the grammar says is there.
    pub fn one(&mut self) -> Checked<Part<'a>> {
        self.0.next().ok_or(Reported)
    }

    pub fn take_if(&mut self, rule: Rule) -> Option<Part<'a>> {
        self.0.next_if(|pair| pair.as_rule() == rule)
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Part<'a>;

    fn next(&mut self) -> Option<Part<'a>> {
        self.0.next()
    }
}

impl<'a> Parser<'a> {
    /// One expression.
    pub fn expression(&mut self) -> Checked<Expr> {
        let part = self.field(Rule::whole_expr, "")?.one()?;
        self.expr(part)
    }

    /// An expression, or `NAME in SOURCE where …`.
    pub fn collection(&mut self) -> Checked<Expr> {
        let part = self
            .field(Rule::whole_each, "`wound in wounds where wound.level > 1`")?
            .one()?;
        self.expr(part)
    }

    pub fn band(&mut self) -> Checked<Band> {
        for (sign, words) in [('+', "or more"), ('-', "or less")] {
            if let Some(end) = self.snippet.text.trim().strip_suffix(sign) {
                let draft = Draft::new(self.snippet.span, "an open range is written in words");
                return self
                    .problems
                    .fail(draft.help(format!("write `{} {words}`", end.trim())));
            }
        }
        let mut parts = self.field(
            Rule::whole_band,
            "`3 to 5`, `6 or more`, `2 or less` or `4`",
        )?;
        let first = parts.one()?;
        let first = self.expr(first)?;
        let upward = parts.next().map(|word| {
            ["more", "higher", "above"].contains(&word.as_str().to_lowercase().as_str())
        });
        Ok(match (first.form, upward) {
            (Form::Range(low, high), None) => Band {
                low: Some(*low),
                high: Some(*high),
            },
            (Form::Math(low, terms), None)
                if matches!(
                    (&low.form, &terms[..]),
                    (
                        Form::Number(_),
                        [(
                            crate::ir::BinOp::Sub,
                            Expr {
                                form: Form::Number(_),
                                ..
                            }
                        )]
                    )
                ) =>
            {
                return self.problems.fail(
                    Draft::new(first.span, "a range is written with `to`").help(format!(
                        "write `{}`",
                        self.snippet
                            .text
                            .replace(' ', "")
                            .replace(['-', '–', '−'], " to ")
                    )),
                );
            }
            (form, upward) => {
                let end = Expr {
                    form,
                    span: first.span,
                };
                Band {
                    low: (upward != Some(false)).then(|| end.clone()),
                    high: (upward != Some(true)).then_some(end),
                }
            }
        })
    }

    pub fn time(&mut self) -> Checked<Time> {
        let mut parts = self.field(Rule::whole_time, "`2h`, `3 days` or `1 scene`")?;
        let time = self.read_time(&mut parts)?;
        match parts.next() {
            Some(extra) => self.problems.fail(
                Draft::new(self.span(&extra), "this is not part of a length of time")
                    .help("take it out"),
            ),
            None => Ok(time),
        }
    }

    pub(super) fn read_time(&mut self, parts: &mut Parts<'a>) -> Checked<Time> {
        let length = self.expr(parts.one()?)?;
        Ok(Time {
            length,
            unit: parts
                .take_if(Rule::name)
                .map(|unit| self.word(&unit))
                .transpose()?,
        })
    }

    /// `setting=value`, given outside any file.
    pub fn setting_change(&mut self) -> Checked<(Word, Expr)> {
        let (text, end) = (self.snippet, self.snippet.text.len());
        let at = text.text.find('=').unwrap_or(end);
        let value = text.slice((at + 1).min(end), end);
        Ok((
            Word::new(&text.text[..at], text.span_of(0, at)),
            Parser {
                snippet: &value,
                limits: self.limits,
                problems: self.problems,
            }
            .expression()?,
        ))
    }

    /// Whether `text` could be written as a name.
    pub fn is_name(text: &str) -> bool {
        Grammar::parse(Rule::whole_name, text).is_ok()
    }

    /// Whether `text` is all one throw of dice, or one length of time.
    pub fn is_dice_or_time(text: &str) -> bool {
        Grammar::parse(Rule::whole_dice_or_time, text).is_ok()
    }

    pub(super) fn starts(&self, rule: Rule, range: Range<usize>) -> bool {
        Grammar::parse(rule, &self.snippet.text[range]).is_ok()
    }

    fn field(&mut self, rule: Rule, usage: &str) -> Checked<Parts<'a>> {
        let all = 0..self.snippet.text.len();
        self.within_limits(all.clone())?;
        self.parse(rule, all, usage)
    }

    /// `usage` shows the right form, for when nothing better can be said.
    pub(super) fn parse(
        &mut self,
        rule: Rule,
        range: Range<usize>,
        usage: &str,
    ) -> Checked<Parts<'a>> {
        let snippet = self.snippet;
        match Grammar::parse(rule, &snippet.text[range.clone()]) {
            Ok(pairs) => Ok(Parts::new(pairs)),
            Err(error) => {
                let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
                let wanted = match error.variant {
                    pest::error::ErrorVariant::ParsingError { positives, .. } => positives,
                    // pest stops by itself when the stack is nearly used up.
                    pest::error::ErrorVariant::CustomError { .. } => {
                        let span = snippet.span_of(range.start, range.end);
                        let what = "this is nested too deeply for the stack that it was given";
                        return self.problems.fail(Draft::limit(
                            span,
                            what,
                            "nesting",
                            self.limits.nesting,
                        ));
                    }
                };
                self.problems
                    .fail(self.explain(range.start + at..range.end, &wanted, usage))
            }
        }
    }

    pub(super) fn range(&self, part: &Part) -> Range<usize> {
        let start = part.as_str().as_ptr() as usize - self.snippet.text.as_ptr() as usize;
        start..start + part.as_str().trim_end().len()
    }

    pub(super) fn span(&self, part: &Part) -> Span {
        let range = self.range(part);
        self.snippet.span_of(range.start, range.end)
    }

    /// A name, or a name in quotes.
    pub(super) fn word(&mut self, part: &Part) -> Checked<Word> {
        let text = if part.as_rule() == Rule::text {
            self.unquote(part)?
        } else {
            part.as_str().into()
        };
        Ok(Word::new(&text, self.span(part)))
    }

    /// `rest` runs from where the grammar got stuck to the end of the clause.
    fn explain(&self, rest: Range<usize>, wanted: &[Rule], usage: &str) -> Draft {
        let text = &self.snippet.text;
        let start = rest.end - text[rest.clone()].trim_start().len();
        let tail = &text[start..rest.end];
        let in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.');
        let length = match tail.chars().next() {
            Some(c) if in_word(c) => tail.find(|c| !in_word(c)).unwrap_or(tail.len()),
            Some('&' | '|' | '=' | '<' | '>') => {
                tail.find(|c| !"&|=<>".contains(c)).unwrap_or(tail.len())
            }
            first => first.map_or(0, char::len_utf8),
        };
        let (token, wants) = (&tail[..length], |rule| wanted.contains(&rule));
        let form = (!usage.is_empty()).then(|| format!("it is written like {usage}"));
        let starts_with_digit = token.starts_with(|c: char| c.is_ascii_digit());
        let earlier = text[..start].trim_end();
        let mut words = earlier.rsplit(char::is_whitespace).map(str::to_lowercase);
        let (previous, is_decimal) = (
            words.next().unwrap_or_default(),
            token.contains('.') && token.parse::<f64>().is_ok(),
        );
        let here = self.snippet.span_of(start, start + length);
        if is_decimal {
            return Draft::new(here, format!("`{token}` is not a whole number"))
                .help(without_a_point(token));
        } else if previous == "roll" && !token.is_empty() {
            return Draft::new(here, "this roll has no name").help(format!(
                "put one before the dice, as in `roll damage {token}`"
            ));
        } else if VERBS.contains(&previous.as_str())
            && words.next().is_some_and(|word| word == "and")
            && let Some(and) = earlier.to_ascii_lowercase().rfind("and ")
        {
            return Draft::new(
                self.snippet.span_of(and, and + 3),
                "`and` joins conditions, not steps",
            )
            .help("write `;` in its place, or start a new line");
        }
        let advice: Option<&str> = match token.to_lowercase().as_str() {
            "x" => Some("to multiply, write `*`"),
            "/" if earlier.ends_with('/') || tail.starts_with("//") => {
                Some("a comment here starts with `#`")
            }
            "=" if wants(Rule::compare) => Some("to compare two things, write `==`"),
            "=>" => Some("write `>=`"),
            "=<" => Some("write `<=`"),
            "&&" | "&" => Some("write `and`"),
            "||" | "|" => Some("write `or`"),
            "!" if earlier.ends_with(|c: char| c.is_ascii_digit()) => {
                Some("for dice that explode, write `exploding(1d6)`")
            }
            "!" => Some("write `not`"),
            "is" | "equals" => Some("to compare two things, write `==`"),
            "%" if usage.is_empty() || !wants(Rule::percent) => Some(
                "harm counts in whole numbers: for 50% of something, write `amount * 50 / 100`",
            ),
            "<" | ">" | "<=" | ">=" | "==" if !wants(Rule::compare) && wants(Rule::and_) => {
                Some("compare two things at a time, and join the comparisons with `and`")
            }

            "then" if !wants(Rule::then_) => Some(
                "steps after `if` go between braces, with no `then`: `if clock > 3 { dead = true }`",
            ),
            "(" if wants(Rule::compare) => {
                Some("a function's `(` comes straight after its name, and multiplying takes `*`")
            }

            _ if starts_with_digit && token.contains(char::is_alphabetic) => {
                Some("dice are written like `2d6`, and times like `30min`, `2h` or `3 days`")
            }
            _ if token.starts_with(['d', 'D'])
                && token[1..].starts_with(|c: char| c.is_ascii_digit()) =>
            {
                Some("for a number of dice that is worked out, write `dice(count, 6)`")
            }
            "" if wants(Rule::close) => Some("a `)` is missing"),
            "" if wants(Rule::close_square) => Some("a `]` is missing"),
            _ if wants(Rule::then_) => {
                Some("an `if` that gives a value is written `if … then … else …`")
            }
            _ if wants(Rule::else_) => Some("an `if` that gives a value needs an `else`"),
            "," if wants(Rule::EOI) && !usage.is_empty() => {
                Some("between two steps write `;`, and between two values just a space")
            }
            _ => None,
        };
        let fallback = if wants(Rule::compare) {
            "an operator such as `+`, `==` or `and` may be missing before it"
        } else {
            "a number, a name or `(` should come here"
        };
        let help = advice
            .map(String::from)
            .or(form)
            .unwrap_or_else(|| fallback.into());
        if !token.is_empty() {
            return Draft::new(here, format!("`{token}` does not fit here")).help(help);
        }
        let before = text[..rest.end].trim_end();
        let last = before.char_indices().next_back().map_or(0, |(at, _)| at);
        let message = if text.trim().is_empty() {
            "this is empty"
        } else {
            "this stops short"
        };
        Draft::new(self.snippet.span_of(last, before.len()), message)
            .label("more should follow")
            .help(help)
    }
}
