//! The tokens that are quoted text, and the slips in them: the wrong quotes, too few or too many.

use super::{
    BACKSLASH_HELP, single_quotes,
    tokens::{Found, Kind, Tokens},
};
use crate::{error::Draft, ron::lexemes, source::Span};

const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '«', '»'];
const SINGLE_QUOTES: [char; 3] = ['\'', '‘', '’'];

/// Whether a writer might open text with `c`, though RON does not.
pub(super) fn is_wrong_quote(c: char) -> bool {
    CURLY_QUOTES.contains(&c) || SINGLE_QUOTES.contains(&c)
}

impl Tokens<'_> {
    /// The cursor is at the `r` of `r#"…"#`.
    pub(super) fn raw_text(&mut self) -> Found {
        let rest = self.rest();
        let hashes = rest[1..].bytes().take_while(|byte| *byte == b'#').count();
        let opener_length = "r\"".len() + hashes;
        let closer = format!("\"{}", "#".repeat(hashes));
        if let Some(length) = rest[opener_length..].find(&closer) {
            return Found::Token(Kind::Text, opener_length + length + closer.len());
        }
        let help = format!("add `{closer}` at its end");
        self.slip(opener_length, "this text is never closed", &help);
        Found::Unclosed
    }

    /// The cursor is at a straight `"`.
    pub(super) fn quoted_text(&mut self) -> Found {
        let rest = self.rest();
        let end = text_end(rest);
        // What follows a closing quote is never a word, unless that quote was meant to open some text.
        if let Some(end) = end
            && !rest[end..].starts_with(|c: char| c.is_alphanumeric() || c == '_')
        {
            self.check_escapes(&rest[..end]);
            return Found::Token(Kind::Text, end);
        }

        // The text has no end of its own, and its first line is the best guide to why.
        let written = &rest[..end.unwrap_or(rest.len())];
        let line = written.lines().next().unwrap_or_default();
        if let Some(quote) = line.rfind(CURLY_QUOTES) {
            let after = line.ceil_char_boundary(quote + 1);
            self.slips.push(curly_quote(self.span_ahead(quote, after)));
            return Found::Token(Kind::Text, after);
        }
        let runs_into_next_field = line.contains(": ");
        if end == Some(line.len()) && !runs_into_next_field {
            let span = self.span_ahead(line.len() - 1, line.len());
            let help = "inside quoted text use single quotes, as in `\"note 'It hurts.'\"`, \
                        or write `\\\"`";
            let draft = Draft::new(span, "this quote ends the text too early");
            self.slips.push(draft.help(help));
        } else {
            self.slip(1, "this text is never closed", "add `\"` at its end");
        }
        Found::Unclosed
    }

    /// Reports the first `\` that starts no escape in `quoted`, the text at the cursor.
    fn check_escapes(&mut self, quoted: &str) {
        let Err(error) = ::ron::from_str::<String>(quoted) else {
            return;
        };
        let stopped = lexemes::offset(quoted, error.span.end);
        if let Some(backslash) = quoted[..stopped].rfind('\\') {
            let span = self.span_ahead(backslash, backslash + 1);
            let draft = Draft::new(span, "a `\\` cannot stand alone in text");
            self.slips.push(draft.help(BACKSLASH_HELP));
        }
    }

    /// The cursor is at `opener`, a single or a curly quote. If nothing closes it, it is the whole token.
    pub(super) fn wrongly_quoted(&mut self, opener: char) -> Found {
        let rest = self.rest();
        let is_single = SINGLE_QUOTES.contains(&opener);
        let closes = |&(at, c): &(usize, char)| {
            if is_single {
                let is_apostrophe = rest[at + c.len_utf8()..].starts_with(char::is_alphanumeric);
                SINGLE_QUOTES.contains(&c) && !is_apostrophe
            } else {
                CURLY_QUOTES.contains(&c) || c == '"'
            }
        };
        let found = rest.char_indices().skip(1).find(closes);
        let (at, closer) = found.unwrap_or((0, opener));
        let length = at + closer.len_utf8();

        let span = self.span_ahead(0, length);
        let slip = if is_single {
            single_quotes(span)
        } else if closer == '"' {
            curly_quote(span.part(0, opener.len_utf8()))
        } else {
            Draft::new(span, "these are curly quotes, from a word processor")
                .help("type a straight `\"` in place of each")
        };
        self.slips.push(slip);
        Found::Token(Kind::Text, length)
    }
}

/// The byte after the `"` that closes the one at the start of `text`. Unlike ron, this goes on past
/// a bad escape.
fn text_end(text: &str) -> Option<usize> {
    let mut chars = text.char_indices().skip(1);
    while let Some((at, c)) = chars.next() {
        if c == '"' {
            return Some(at + 1);
        }
        if c == '\\' {
            chars.next();
        }
    }
    None
}

fn curly_quote(span: Span) -> Draft {
    Draft::new(span, "this is a curly quote, from a word processor")
        .help("type a straight `\"` in its place")
}
