//! Where a valid piece of RON ends, for going through a text that ron has refused as a whole.
//!
//! ron has no tokenizer to borrow, so it is handed one piece at a time and asked how much it took.
//! Only comments and words are measured here, because ron cannot be stopped at the end of one.

use ::ron::{
    Deserializer,
    error::{Error as RonError, Position, SpannedError},
};
use serde::de::{Deserialize, IgnoredAny};

use crate::text::is_word;

/// The byte that ron's line and column stand for.
pub(super) fn offset(text: &str, position: Position) -> usize {
    let start: usize = text
        .split_inclusive('\n')
        .take(position.line.saturating_sub(1))
        .map(str::len)
        .sum();
    text[start..]
        .char_indices()
        .nth(position.col.saturating_sub(1))
        .map_or(text.len(), |(at, _)| start + at)
}

/// The length of the spaces, comments and `#![…]` attributes before a text's value, if all are valid.
pub(super) fn preamble(text: &str) -> Option<usize> {
    Deserializer::from_str(text)
        .ok()
        .map(|reader| text.len() - reader.remainder().len())
}

pub(super) fn is_space(c: char) -> bool {
    preamble(c.encode_utf8(&mut [0; 4])) == Some(c.len_utf8())
}

/// The length of the `/* … */` that `text` starts with, if it is closed. Such comments nest.
pub(super) fn block_comment(text: &str) -> Option<usize> {
    let mut depth = 1;
    let mut at = 2;
    while depth > 0 {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => depth += 1,
            b"*/" => depth -= 1,
            _ => {
                at += 1;
                continue;
            }
        }
        at += 2;
    }
    Some(at)
}

/// The length of the word that `text` starts with, if any. After `r#`, one may hold `.`, `+` and `-`.
pub(super) fn word(text: &str) -> Option<usize> {
    if let Some(raw) = text.strip_prefix("r#") {
        let length = raw
            .find(|c| !is_word(c) && !".+-".contains(c))
            .unwrap_or(raw.len());
        return (length > 0).then_some(2 + length);
    }
    let starts_word = text.starts_with(|c| c == '_' || pest::unicode::XID_START(c));
    starts_word.then(|| text.find(|c| !is_word(c)).unwrap_or(text.len()))
}

/// The length of the number that `text` starts with, if any. `text` starts with a digit, a sign or a point.
pub(super) fn number(text: &str) -> Option<usize> {
    let mut reader = Deserializer::from_str(text).ok()?;
    IgnoredAny::deserialize(&mut reader).ok()?;
    Some(text.len() - reader.remainder().len())
}

/// Whether `written` has the form of a whole number, with more digits than ron can keep.
pub(super) fn is_too_large(written: &str) -> bool {
    let is_out_of_bounds = |error: SpannedError| error.code == RonError::IntegerOutOfBounds;
    ::ron::from_str::<i64>(written).is_err_and(is_out_of_bounds)
}

/// Where the first `\` that starts no escape stands in `quoted`, a text with both its quotes.
pub(super) fn bad_escape(quoted: &str) -> Option<usize> {
    let error = ::ron::from_str::<String>(quoted).err()?;
    quoted[..offset(quoted, error.span.end)].rfind('\\')
}
