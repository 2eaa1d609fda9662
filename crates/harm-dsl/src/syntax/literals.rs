//! Reads the smallest parts of an expression: numbers, times, quoted text and names.

use super::{
    Expr, Form, Parser, Timed, Word,
    parser::Rule,
    parts::{Part, Parts},
    quotes::is_quote,
};
use crate::{
    duration::parse_duration,
    error::{Checked, Draft},
    source::Span,
};

impl Parser<'_> {
    pub(super) fn number(&mut self, part: &Part) -> Checked<Form> {
        let span = self.span(part);
        self.digits(part.as_str(), span).map(Form::Number)
    }

    /// The grammar has seen that these are digits, so only their number can be wrong.
    pub(super) fn digits(&mut self, digits: &str, span: Span) -> Checked<i64> {
        let number = digits.parse();
        number.map_err(|_| self.problems.add(too_large(span)))
    }

    pub(super) fn duration(&mut self, part: &Part) -> Checked<Form> {
        let written = part.as_str();
        let Some(seconds) = parse_duration(written) else {
            let message = format!("`{written}` cannot be kept as a length of time");
            let help = "a time is a whole number of seconds, with at most 18 digits";
            let draft = Draft::new(self.span(part), message).help(help);
            return self.problems.fail(draft);
        };
        self.warn_if_like_dice(written, seconds, self.span(part));
        // With a space, the unit may be meant for more than this number, as in `amount + 1 hours`.
        if let Some((count, unit)) = written.split_once(' ')
            && let Ok(count) = count.parse()
            && unit.chars().all(char::is_alphabetic)
        {
            return Ok(timed(Form::Number(count), unit, self.span(part)));
        }
        Ok(Form::Duration(seconds))
    }

    /// `1d6 hours`
    pub(super) fn dice_time(&mut self, part: &Part) -> Checked<Form> {
        let written = part.as_str();
        let span = self.span(part);
        let dice = written.trim_end_matches(|c: char| !c.is_ascii_digit());
        let unit = written[dice.len()..].trim_start_matches(|c: char| !c.is_alphabetic());
        Ok(timed(self.dice(dice, span)?, unit, span))
    }

    /// A backslash keeps a quote or another backslash, and starts `\u{…}`. Any other stays as it is.
    pub(super) fn unquote(&mut self, part: &Part) -> Checked<String> {
        let mut text = String::new();
        let mut chars = inside_quotes(part.as_str()).chars();
        while let Some(c) = chars.next() {
            let rest = chars.as_str();
            if c == '\\' && rest.starts_with(|next| next == '\\' || is_quote(next)) {
                text.extend(chars.next());
            } else if c == '\\'
                && let Some(code) = rest.strip_prefix("u{")
            {
                let Some((escaped, after)) = split_code_point(code) else {
                    let message = "the `\\u{…}` in this text is not a character";
                    let help = "write `\\\\` for a backslash itself";
                    let draft = Draft::new(self.span(part), message).help(help);
                    return self.problems.fail(draft);
                };
                text.push(escaped);
                chars = after.chars();
            } else {
                text.push(c);
            }
        }
        Ok(text)
    }

    /// A name, or a name in quotes.
    pub(super) fn word(&mut self, part: &Part) -> Checked<Word> {
        let span = self.span(part);
        if part.as_rule() == Rule::text {
            Ok(Word::new(&self.unquote(part)?, span))
        } else {
            Ok(Word::new(part.as_str(), span))
        }
    }

    /// The next of `parts`, which the grammar says is a name.
    pub(super) fn next_word(&mut self, parts: &mut Parts) -> Checked<Word> {
        self.word(&parts.one()?)
    }

    pub(super) fn optional_word(&mut self, part: Option<Part>) -> Checked<Option<Word>> {
        part.map(|part| self.word(&part)).transpose()
    }
}

fn timed(count: Form, unit: &str, span: Span) -> Form {
    Form::Timed(Box::new(Timed {
        count: Expr { form: count, span },
        unit: Word::new(unit, span),
        is_whole: false,
    }))
}

/// `quoted` less its first and last characters.
pub(super) fn inside_quotes(quoted: &str) -> &str {
    let mut chars = quoted.chars();
    chars.next();
    chars.next_back();
    chars.as_str()
}

/// The character that a text such as `e9}…` starts with, and what follows the brace.
fn split_code_point(text: &str) -> Option<(char, &str)> {
    let (hex, after) = text.split_once('}')?;
    let code = u32::from_str_radix(hex, 16).ok()?;
    Some((char::from_u32(code)?, after))
}

fn too_large(span: Span) -> Draft {
    Draft::new(span, "this number is too large").help("a number has at most 18 digits")
}
