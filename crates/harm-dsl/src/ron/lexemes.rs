//! Asks ron where the piece of RON at the start of a text ends.
//!
//! ron has no tokenizer to borrow. So it is started at the piece, told to read one thing, and asked
//! how much text is left. What counts as a space, a word or a number is then always ron's decision.

use ::ron::{Deserializer, error::Position};
use serde::de::{Deserialize, Deserializer as _, IgnoredAny};

/// The three kinds of bracket.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Bracket {
    Round,
    Square,
    Curly,
}

impl Bracket {
    const ALL: [Self; 3] = [Self::Round, Self::Square, Self::Curly];

    pub fn opened_by(c: char) -> Option<Self> {
        Self::ALL.into_iter().find(|bracket| bracket.opener() == c)
    }

    pub fn closed_by(c: char) -> Option<Self> {
        Self::ALL.into_iter().find(|bracket| bracket.closer() == c)
    }

    pub fn opener(self) -> char {
        match self {
            Self::Round => '(',
            Self::Square => '[',
            Self::Curly => '{',
        }
    }

    pub fn closer(self) -> char {
        match self {
            Self::Round => ')',
            Self::Square => ']',
            Self::Curly => '}',
        }
    }
}

/// The length of the spaces, comments and `#![…]` attributes that `text` starts with, if all are
/// valid. ron skips these as soon as it is given a text.
pub(super) fn trivia(text: &str) -> Option<usize> {
    let reader = Deserializer::from_str(text).ok()?;
    Some(text.len() - reader.remainder().len())
}

pub(super) fn is_space(c: char) -> bool {
    trivia(c.encode_utf8(&mut [0; 4])) == Some(c.len_utf8())
}

/// The length of the word that `text` starts with, with any `r#` before it.
///
/// There is none if the letters start a literal, as in `r"…"`, or run on into `.`, `+` or `-`.
pub(super) fn word(text: &str) -> Option<usize> {
    let mut reader = Deserializer::from_str(text).ok()?;
    reader.deserialize_identifier(IgnoredAny).ok()?;
    Some(text.len() - reader.remainder().len())
}

/// The length of the number, range or quoted text that `text` starts with, if it is valid.
pub(super) fn literal(text: &str) -> Option<usize> {
    let mut reader = Deserializer::from_str(text).ok()?;
    IgnoredAny::deserialize(&mut reader).ok()?;
    Some(text.len() - reader.remainder().len())
}

/// The byte of `text` that ron's line and column stand for. Both count from 1, and a column is a
/// character.
pub(super) fn offset(text: &str, position: Position) -> usize {
    let lines_before = position.line.saturating_sub(1);
    let chars_before = position.col.saturating_sub(1);
    let line_start: usize = text
        .split_inclusive('\n')
        .take(lines_before)
        .map(str::len)
        .sum();
    match text[line_start..].char_indices().nth(chars_before) {
        Some((at, _)) => line_start + at,
        None => text.len(),
    }
}
