//! Reads a snippet that holds just one thing, as most fields of a ruleset do.

use super::{Band, Expr, Form, Parser, Word, parser::Rule, parts::Parts};
use crate::{
    error::{Checked, Draft},
    operator::BinOp,
};

/// The words after `or` that leave a band open at the top. The grammar's others leave it open below.
const UPWARD_WORDS: [&str; 3] = ["more", "higher", "above"];

impl<'a> Parser<'a> {
    /// One expression.
    pub fn expression(&mut self) -> Checked<Expr> {
        let mut parts = self.parse_whole(Rule::whole_expr, None)?;
        self.next_expr(&mut parts)
    }

    /// An expression, or `NAME in SOURCE where …`.
    pub fn collection(&mut self) -> Checked<Expr> {
        let usage = "`wound in wounds where wound.level > 1`";
        let mut parts = self.parse_whole(Rule::whole_each, Some(usage))?;
        self.next_expr(&mut parts)
    }

    /// `3 to 5`, `6 or more`, `2 or less` or `4`.
    pub fn band(&mut self) -> Checked<Band> {
        self.refuse_trailing_sign()?;
        let usage = "`3 to 5`, `6 or more`, `2 or less` or `4`";
        let mut parts = self.parse_whole(Rule::whole_band, Some(usage))?;
        let first = self.next_expr(&mut parts)?;
        let Some(end_word) = parts.next() else {
            return self.closed_band(first);
        };
        if UPWARD_WORDS.contains(&end_word.as_str().to_lowercase().as_str()) {
            Ok(Band {
                low: Some(first),
                high: None,
            })
        } else {
            Ok(Band {
                low: None,
                high: Some(first),
            })
        }
    }

    /// Rulebooks print `6+` and `2-`.
    fn refuse_trailing_sign(&mut self) -> Checked<()> {
        for (sign, words) in [('+', "or more"), ('-', "or less")] {
            if let Some(end) = self.snippet.text.trim().strip_suffix(sign) {
                let draft = Draft::new(self.snippet.span, "an open range is written in words")
                    .help(format!("write `{} {words}`", end.trim()));
                return self.problems.fail(draft);
            }
        }
        Ok(())
    }

    /// A range, or one value that is both of its ends.
    fn closed_band(&mut self, written: Expr) -> Checked<Band> {
        if is_dashed_range(&written) {
            let unspaced = self.snippet.text.replace(' ', "");
            let mended = unspaced.replace(['-', '–', '−'], " to ");
            let draft = Draft::new(written.span, "a range is written with `to`");
            return self.problems.fail(draft.help(format!("write `{mended}`")));
        }
        Ok(match written.form {
            Form::Range(low, high) => Band {
                low: Some(*low),
                high: Some(*high),
            },
            _ => Band {
                low: Some(written.clone()),
                high: Some(written),
            },
        })
    }

    /// `2h`, `3 days` or `1 scene`.
    pub fn time(&mut self) -> Checked<Expr> {
        let usage = "`2h`, `3 days` or `1 scene`";
        let mut parts = self.parse_whole(Rule::whole_expr, Some(usage))?;
        self.next_expr(&mut parts)
    }

    /// `setting=value`, given outside any file.
    pub fn setting_change(&mut self) -> Checked<(Word, Expr)> {
        let text = self.snippet.text.as_str();
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        let name = Word::new(name, self.snippet.span_of(0, name.len()));
        let value = self.snippet.slice(text.len() - value.len(), text.len());
        let mut parser = Parser {
            snippet: &value,
            limits: self.limits,
            problems: self.problems,
        };
        Ok((name, parser.expression()?))
    }

    fn parse_whole(&mut self, rule: Rule, usage: Option<&str>) -> Checked<Parts<'a>> {
        let all = 0..self.snippet.text.len();
        self.check_size(&all)?;
        self.parse(rule, &all, usage)
    }
}

/// Whether `expr` is like `3-5`, which is a sum to the grammar and a range to its writer.
fn is_dashed_range(expr: &Expr) -> bool {
    let is_number = |expr: &Expr| matches!(expr.form, Form::Number(_));
    let Form::Math(first, terms) = &expr.form else {
        return false;
    };
    is_number(first) && matches!(terms.as_slice(), [(BinOp::Sub, second)] if is_number(second))
}
