//! Names the real causes of a RON syntax error, which ron reports alone and often one step too late.
//!
//! Nothing here decides whether a file is valid: it runs only after ron has refused one. [`tokens`]
//! finds the wrong characters, and [`scan`] finds the tokens that are missing or out of place. Both
//! go on past a slip whose meaning is plain, so that a writer sees all of them at once.

mod quotes;
mod run_together;
mod scan;
mod tokens;

use ::ron::error::{Error as RonError, SpannedError};

pub(super) use tokens::Tokens;
pub(crate) use tokens::{Kind as TokenKind, Token};

use super::lexemes;
use crate::{error::Draft, limits::Limits, source::Span, text::without_a_point};

/// Advice for a text that does not start as a ruleset does.
pub(crate) const FORM: &str =
    "a ruleset starts `Ruleset(format: 1, name: \"My game\",` and ends with `)`";

const BACKSLASH_HELP: &str =
    "in a path, write `/`, which works everywhere. For a backslash itself, write `\\\\`";

/// At least one slip for the `error` that ron found in `text`, which `span` covers.
pub(super) fn explain(error: &SpannedError, text: &str, span: Span, limits: &Limits) -> Vec<Draft> {
    let at = lexemes::offset(text, error.span.end);
    let here = span.part(at, text.ceil_char_boundary(at + 1));
    if error.code == RonError::ExceededRecursionLimit {
        return vec![too_deep(here, limits)];
    }
    let slips = scan::slips(text, span, limits);
    if !slips.is_empty() {
        return slips;
    }
    let reworded = match error.code {
        RonError::InvalidEscape(_) => {
            Draft::new(here, "the `\\` before this cannot stand alone in text").help(BACKSLASH_HELP)
        }
        RonError::UnclosedBlockComment => {
            Draft::new(here, "a comment that starts with `/*` is never closed")
                .help("end it with `*/`")
        }
        RonError::Eof => Draft::new(span.part(0, 0), "there is no ruleset here")
            .help("`harm new` writes one to start from"),
        _ => unreadable(here),
    };
    vec![reworded]
}

/// For when no cause can be named.
pub(super) fn unreadable(span: Span) -> Draft {
    let help = "a ruleset is made of `name: value,` between round brackets, \
                `\"name\": value,` between curly ones and `value,` between square ones";
    Draft::new(span, "this cannot be read").help(help)
}

pub(super) fn too_deep(span: Span, limits: &Limits) -> Draft {
    let what = "these brackets are nested too deeply";
    Draft::limit(span, what, "nesting", limits.nesting)
}

pub(super) fn single_quotes(span: Span) -> Draft {
    Draft::new(span, "text here goes in double quotes")
        .help("type `\"` in place of each single quote")
}

/// For what ron reads as a number or a range, and a ruleset cannot keep.
pub(super) fn not_whole(written: &str, span: Span) -> Draft {
    if written.contains("..") {
        return Draft::new(span, "a range is written with `to`")
            .help("write it in quotes, as in `\"1 to 3\"`");
    }
    let looks_decimal = written.contains(|c: char| c == '.' || c.is_alphabetic());
    if looks_decimal && !is_too_large(written) {
        return fraction(written, span);
    }
    too_large(span)
}

/// For a decimal or a percentage.
fn fraction(written: &str, span: Span) -> Draft {
    Draft::new(span, format!("`{written}` is not a whole number")).help(without_a_point(written))
}

fn too_large(span: Span) -> Draft {
    Draft::new(span, "this number is too large").help("a number has at most 18 digits")
}

/// Whether `written` has the form of a whole number, with more digits than ron can keep.
fn is_too_large(written: &str) -> bool {
    ::ron::from_str::<i64>(written).is_err_and(|error| error.code == RonError::IntegerOutOfBounds)
}
