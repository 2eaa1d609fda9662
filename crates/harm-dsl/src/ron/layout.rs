//! Finds where each value stands in a text that ron has accepted.
//!
//! ron reports neither the place of a value nor the word before a bracket, and both are needed. A
//! cursor therefore goes through the text once more. It steps over brackets, commas and colons by
//! itself, and has ron measure everything between them. It checks nothing, as the text is valid.

use std::ops::Range;

use super::lexemes::{self, Bracket};

/// A value, and the bytes that it takes up.
pub(super) struct Node {
    pub range: Range<usize>,
    pub form: NodeForm,
}

pub(super) enum NodeForm {
    /// A bare word, which may be `true` or `false`.
    Word,
    /// A number, a range, or anything in quotes.
    Literal,
    Group(Group),
}

/// A pair of brackets. What they hold is either all `values` or all `pairs`.
pub(super) struct Group {
    /// The word before round brackets.
    pub kind: Option<Range<usize>>,
    pub bracket: Bracket,
    pub values: Vec<Node>,
    pub pairs: Vec<Pair>,
}

/// `key: value`
pub(super) struct Pair {
    pub key: Node,
    pub value: Node,
}

/// The layout of `text`. This recurses, so ron must already have held the text to a depth.
pub(super) fn of(text: &str) -> Option<Node> {
    Cursor { text, at: 0 }.node()
}

struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

impl Cursor<'_> {
    fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    /// Moves past any spaces and comments, and gives the character after them.
    fn peek(&mut self) -> Option<char> {
        self.at += lexemes::trivia(self.rest())?;
        self.rest().chars().next()
    }

    /// Moves past `mark` if it comes next, and says whether it did.
    fn take(&mut self, mark: char) -> bool {
        let is_next = self.peek() == Some(mark);
        if is_next {
            self.at += mark.len_utf8();
        }
        is_next
    }

    fn advance(&mut self, length: usize) -> Range<usize> {
        let start = self.at;
        self.at += length;
        start..self.at
    }

    fn node(&mut self) -> Option<Node> {
        if let Some(bracket) = Bracket::opened_by(self.peek()?) {
            return self.group(None, bracket);
        }
        let Some(length) = lexemes::word(self.rest()) else {
            return Some(Node {
                range: self.advance(lexemes::literal(self.rest())?),
                form: NodeForm::Literal,
            });
        };
        let word = self.advance(length);
        if self.peek() == Some('(') {
            return self.group(Some(word), Bracket::Round);
        }
        Some(Node {
            range: word,
            form: NodeForm::Word,
        })
    }

    /// The cursor is at the opening bracket.
    fn group(&mut self, kind: Option<Range<usize>>, bracket: Bracket) -> Option<Node> {
        let start = kind.as_ref().map_or(self.at, |kind| kind.start);
        let mut group = Group {
            kind,
            bracket,
            values: vec![],
            pairs: vec![],
        };
        self.take(bracket.opener());
        while !self.take(bracket.closer()) {
            let first = self.node()?;
            if self.take(':') {
                let value = self.node()?;
                group.pairs.push(Pair { key: first, value });
            } else {
                group.values.push(first);
            }
            self.take(',');
        }
        Some(Node {
            range: start..self.at,
            form: NodeForm::Group(group),
        })
    }
}
