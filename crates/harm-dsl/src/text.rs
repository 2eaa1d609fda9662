//! How names and text are compared and shown.

mod advice;

use std::borrow::Cow;

pub use advice::{Advice, listed, suggest};
pub(crate) use advice::{CURSOR, Slip, advise, nearest, without_a_point};

use crate::normal::normal_form;

/// The grammar's `WHITESPACE`: any space, a zero-width space or a byte-order mark.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')
}

/// The grammar's `word_char`. Whatever looks at text ahead of the grammar must agree with it on this.
pub(crate) fn is_word(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphanumeric() || c == '_'
    } else {
        pest::unicode::XID_CONTINUE(c)
    }
}

/// The form in which names compare: no case, no outer spaces, one Unicode spelling.
pub fn fold(text: &str) -> String {
    let text = text.trim_matches(is_blank);
    if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        normal_form(text)
    }
}

/// The number that stands for a text in a sheet: FNV-1a of its folded form.
///
/// A hash needs no shared table, so a sheet stays a plain value. Empty text is 0, which is what a
/// fresh slot holds. Any other key is even and at least 2^62, clear of the numbers in real use,
/// and one more than it marks an option as against a list entry of the same name.
pub fn key(text: &str) -> i64 {
    const LEAST_KEY: i64 = 1 << 62;
    const OPTION_BIT: i64 = 1;

    let folded = fold(text);
    if folded.is_empty() {
        return 0;
    }
    let positive = (fnv1a(&folded) >> 1) as i64;
    (positive | LEAST_KEY) & !OPTION_BIT
}

fn fnv1a(text: &str) -> u64 {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01b3;

    let mut hash = OFFSET_BASIS;
    for byte in text.bytes() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(PRIME);
    }
    hash
}

/// `text` with its control characters spelt out, so that it cannot steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.chars().any(steers) {
        return Cow::Borrowed(text);
    }
    let mut spelt = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) {
            spelt.extend(c.escape_default());
        } else {
            spelt.push(c);
        }
    }
    Cow::Owned(spelt)
}

/// Whether showing `c` could move a terminal's cursor, reorder the text around it, or spoil a file.
pub(crate) fn steers(c: char) -> bool {
    let ends_line = matches!(c, '\u{2028}' | '\u{2029}');
    let sets_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_noncharacter = matches!(c, '\u{fffe}' | '\u{ffff}');
    c.is_control() || ends_line || sets_direction || is_noncharacter
}

/// A message that quotes a very long text, less its middle.
pub(crate) fn shortened(mut text: String) -> String {
    const LONGEST: usize = 3_000;
    const KEPT_AT_EACH_END: usize = 1_000;

    if text.len() > LONGEST {
        let start = text.floor_char_boundary(KEPT_AT_EACH_END);
        let end = text.floor_char_boundary(text.len() - KEPT_AT_EACH_END);
        text.replace_range(start..end, "…");
    }
    text
}

/// Prose from a file, with each line break and the indent after it as one space.
pub(crate) fn reflow(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}
