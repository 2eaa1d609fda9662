//! Decides what is missing where two values have nothing between them: a colon, a comma, or the
//! quotes that would make them one value.

use super::{
    fraction, is_too_large,
    scan::{Open, Scan},
    tokens::{Kind, Token},
    too_large,
};
use crate::{error::Draft, ron::lexemes::Bracket, source::Span, syntax::Parser, text::is_word};

/// The fields that take any words, so that `2nd` in one is no attempt at a number.
const PROSE_FIELDS: [&str; 6] = ["name", "about", "credit", "ruling", "because", "extends"];

impl Scan<'_> {
    /// `last` ends one value, and `token` starts another.
    pub(super) fn run_together(
        &mut self,
        open: Open,
        last: Token,
        token: Token,
    ) -> Result<(), Draft> {
        let text = self.tokens.text;
        let on_one_line = !self.starts_line(token);
        let starts_entry = text[token.end..].trim_start().starts_with(':');
        let follows_word = last.kind == Kind::Word;
        let follows_name = match open.bracket {
            Bracket::Curly => !open.has_colon,
            Bracket::Round => !open.has_colon && follows_word,
            Bracket::Square => false,
        };

        // { light armour: 1 }
        if open.bracket == Bracket::Curly
            && follows_name
            && follows_word
            && token.kind == Kind::Word
        {
            return self.missing_quotes(open, token);
        }
        // max 6
        if follows_name && !starts_entry {
            return self.missing_colon(last, token);
        }
        // OneOf["a", "b"]
        if follows_word && on_one_line && matches!(token.kind, Kind::Open(_)) {
            let kind = &text[last.start..last.end];
            let message = format!("`{kind}` takes round brackets");
            let help = format!("write `{kind}(…)`");
            return Err(Draft::new(self.span_of(token), message).help(help));
        }
        // lasts: 3 days
        if is_bare(last) && is_bare(token) && on_one_line && !starts_entry {
            return self.missing_quotes(open, token);
        }
        self.missing_comma(last, token)
    }

    fn missing_colon(&mut self, name: Token, next: Token) -> Result<(), Draft> {
        let draft = Draft::new(self.span_of(name), "a `:` is missing after this name");
        self.report(draft.help("put `:` before its value"));
        let kind = Kind::Colon;
        self.accept(Token { kind, ..name })?;
        self.accept(next)
    }

    fn missing_comma(&mut self, last: Token, next: Token) -> Result<(), Draft> {
        // Quoted text may be long, so only its closing quote is underlined.
        let start = if is_bare(last) {
            last.start
        } else {
            self.tokens.text.floor_char_boundary(last.end - 1)
        };
        let span = self.span_of(Token { start, ..last });
        let draft = Draft::new(span, "a comma is missing after this")
            .label("put `,` after it")
            .help("every entry ends with a comma");
        self.report(draft);
        let kind = Kind::Comma;
        self.accept(Token { kind, ..last })?;
        self.accept(next)
    }

    /// Takes all of the name or value that `token` is in as one that lacks its quotes.
    pub(super) fn missing_quotes(&mut self, open: Open, token: Token) -> Result<(), Draft> {
        let text = self.tokens.text;
        let start = open.part_start.unwrap_or(token.start);
        let end = token.start + unquoted_length(&text[token.start..], open);
        let written = text[start..end.max(token.end)].trim_end();
        // It counts as a word, since the slips of quoted names do not apply to it.
        let whole = Token {
            kind: Kind::Word,
            start,
            end: start + written.len(),
        };

        let span = self.span_of(whole);
        let may_be_number = open.has_colon && !ends_in_prose_field(&text[..start]);
        let slip = if is_percentage(written) {
            fraction(written, span)
        } else if may_be_number && is_malformed_number(written) {
            malformed_number(written, span)
        } else {
            needs_quotes(written, span)
        };
        self.report(slip);
        self.tokens.at = whole.end;
        self.accept(whole)
    }
}

fn is_bare(token: Token) -> bool {
    matches!(token.kind, Kind::Word | Kind::Number)
}

/// How much of `text` belongs to the name or value that it starts in. That ends with its line, or
/// at a comma, colon or closing bracket that belongs to `open`.
fn unquoted_length(text: &str, open: Open) -> usize {
    let mut depth = 0_usize;
    for (at, c) in text.char_indices() {
        match c {
            '\n' => return at,
            '/' if text[at..].starts_with("//") => return at,
            ',' | ')' | ']' | '}' if depth == 0 => return at,
            ':' if depth == 0 && !open.has_colon => return at,
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

/// Whether the last word of `text` is one of the [`PROSE_FIELDS`].
fn ends_in_prose_field(text: &str) -> bool {
    let last_word = text.rsplit(|c| !is_word(c)).find(|word| !word.is_empty());
    last_word.is_some_and(|word| PROSE_FIELDS.contains(&word))
}

fn is_percentage(written: &str) -> bool {
    written
        .strip_suffix('%')
        .is_some_and(|number| number.parse::<f64>().is_ok())
}

/// Whether `written` is one word that starts as a number does, and would mean nothing in quotes either.
fn is_malformed_number(written: &str) -> bool {
    let unsigned = written.strip_prefix(['-', '+']).unwrap_or(written);
    unsigned.starts_with(|c: char| c.is_ascii_digit())
        && unsigned.chars().all(|c| is_word(c) || c == '.')
        && !Parser::is_dice_or_time(unsigned)
}

fn malformed_number(written: &str, span: Span) -> Draft {
    if is_too_large(written) {
        return too_large(span);
    }
    Draft::new(span, format!("`{written}` is not a number"))
        .help("write a whole one, in plain digits")
}

fn needs_quotes(written: &str, span: Span) -> Draft {
    let draft = Draft::new(span, "this needs quotes around it");
    if written.contains(['"', '\n']) {
        draft.help("put one `\"` at each end, and none inside")
    } else {
        draft.help(format!("write `\"{written}\"`"))
    }
}
