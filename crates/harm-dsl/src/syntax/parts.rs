//! A way to take what pest has matched one part at a time, in the order of the grammar's rule.

use std::{iter::Peekable, vec};

use pest::iterators::Pair;

use super::parser::Rule;
use crate::error::{Checked, Reported};

/// The text that one rule matched.
pub(super) type Part<'a> = Pair<'a, Rule>;

/// The parts that pest found, less the punctuation.
pub(super) struct Parts<'a>(Peekable<vec::IntoIter<Part<'a>>>);

impl<'a> Parts<'a> {
    pub fn new(pairs: impl Iterator<Item = Part<'a>>) -> Self {
        let parts: Vec<Part> = pairs
            .filter(|pair| !is_punctuation(pair.as_rule()))
            .collect();
        Self(parts.into_iter().peekable())
    }

    /// The parts inside `part`.
    pub fn of(part: Part<'a>) -> Self {
        Self::new(part.into_inner())
    }

    /// The next part, which the grammar says is there.
    pub fn one(&mut self) -> Checked<Part<'a>> {
        self.0.next().ok_or(Reported)
    }

    /// The next part, if `rule` matched it.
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

/// These have rules of their own so that pest can say which was wanted. They add nothing to a tree.
fn is_punctuation(rule: Rule) -> bool {
    matches!(
        rule,
        Rule::EOI
            | Rule::comma
            | Rule::colon
            | Rule::close
            | Rule::close_square
            | Rule::equals
            | Rule::if_
            | Rule::then_
            | Rule::else_
            | Rule::roll_
            | Rule::and_
            | Rule::or_
            | Rule::to_
    )
}
