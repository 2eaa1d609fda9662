//! Finds the end of quoted text, for the passes that run ahead of the grammar.
//!
//! This must agree with the grammar's `text`, or those passes would count other brackets than it sees.

use super::clauses::Breaks;
use crate::text::is_word;

const DOUBLE_QUOTES: [char; 4] = ['"', '“', '”', '„'];
pub(super) const SINGLE_QUOTES: [char; 3] = ['\'', '‘', '’'];

pub(super) fn is_quote(c: char) -> bool {
    DOUBLE_QUOTES.contains(&c) || SINGLE_QUOTES.contains(&c)
}

pub(super) struct Quoted {
    /// In bytes, with its quotes.
    pub length: usize,
    pub is_closed: bool,
}

/// The quoted text that starts at byte `start`, if one does.
///
/// A single quote is an apostrophe, and not a quote, where it would open text straight after a word
/// or close it straight before one.
pub(super) fn quoted_at(text: &str, start: usize, breaks: Breaks) -> Option<Quoted> {
    let rest = &text[start..];
    let is_single = rest.starts_with(SINGLE_QUOTES) && !text[..start].ends_with(is_word);
    if !is_single && !rest.starts_with(DOUBLE_QUOTES) {
        return None;
    }
    let mut chars = rest.char_indices().skip(1);
    while let Some((at, c)) = chars.next() {
        if c == '\n' && breaks == Breaks::End {
            return Some(Quoted {
                length: at,
                is_closed: false,
            });
        }
        let end = at + c.len_utf8();
        let closes = if is_single {
            SINGLE_QUOTES.contains(&c) && !rest[end..].starts_with(is_word)
        } else {
            DOUBLE_QUOTES.contains(&c)
        };
        if closes {
            return Some(Quoted {
                length: end,
                is_closed: true,
            });
        }
        if c == '\\' && !rest[end..].starts_with('\n') {
            chars.next();
        }
    }
    Some(Quoted {
        length: rest.len(),
        is_closed: false,
    })
}
