//! Cuts text that ron has refused into tokens, reading each wrong character as the one that was meant.
//!
//! What is valid is for [`lexemes`] to say. This file knows only the slips.

use super::quotes::is_wrong_quote;
use crate::{
    error::{Draft, Problems},
    ron::lexemes::{self, Bracket},
    source::Span,
    text::{is_blank, is_word},
};

/// What a word processor makes of a minus sign.
const DASHES: [char; 3] = ['−', '–', '—'];

/// The signs that a sum or a condition may hold.
const OPERATORS: &str = "+-*/<>=!%−–—×÷≤≥≠";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Word,
    Number,
    Text,
    /// Part of dice, a time or a sum, which can only stand inside quotes.
    Loose,
    Open(Bracket),
    Close(Bracket),
    Comma,
    Colon,
}

#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
}

/// What stands at the cursor. Each number is a length in bytes.
pub(super) enum Found {
    Token(Kind, usize),
    /// A space, a comment, or a slip that is best passed over.
    Skipped(usize),
    /// A quote or a comment that is left open, so that nothing after it can be trusted.
    Unclosed,
}

/// A cursor over the text, and the slips found so far.
pub(in crate::ron) struct Tokens<'a> {
    pub text: &'a str,
    /// That of all the text.
    pub span: Span,
    pub at: usize,
    pub slips: Vec<Draft>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, span: Span) -> Self {
        Self {
            text,
            span,
            at: lexemes::trivia(text).unwrap_or(0),
            slips: vec![],
        }
    }

    /// The next token, unless the text has ended or no more can be made of it. `wants_colon` says
    /// that a name has just been read.
    pub fn next(&mut self, wants_colon: bool) -> Option<Token> {
        while self.slips.len() < Problems::MOST {
            let start = self.at;
            let first = self.rest().chars().next()?;
            match self.find(first, wants_colon) {
                Found::Token(kind, length) => {
                    self.at += length;
                    let end = self.at;
                    return Some(Token { kind, start, end });
                }
                Found::Skipped(length) => self.at += length,
                Found::Unclosed => break,
            }
        }
        None
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The bytes `start..end`, counted from the cursor.
    pub fn span_ahead(&self, start: usize, end: usize) -> Span {
        self.span.part(self.at + start, self.at + end)
    }

    /// Reports the `length` bytes at the cursor.
    pub fn slip(&mut self, length: usize, message: &str, help: &str) {
        let span = self.span_ahead(0, length);
        self.slips.push(Draft::new(span, message).help(help));
    }

    /// `first` is the character at the cursor.
    fn find(&mut self, first: char, wants_colon: bool) -> Found {
        let rest = self.rest();
        if lexemes::is_space(first) {
            return Found::Skipped(first.len_utf8());
        }
        if let Some(kind) = punctuation(first) {
            return Found::Token(kind, 1);
        }
        match first {
            '/' if rest.starts_with("//") => self.rest_of_line(),
            '/' if rest.starts_with("/*") => self.block_comment(),
            'r' if rest[1..].trim_start_matches('#').starts_with('"') => self.raw_text(),
            '"' => self.quoted_text(),
            _ if is_wrong_quote(first) => self.wrongly_quoted(first),
            '#' => self.hash_line(),
            '`' if rest.starts_with("```") => {
                self.slip(1, "this line is not part of the ruleset", "take it out");
                self.rest_of_line()
            }
            ';' => {
                let help = "write `,` in place of `;`";
                self.slip(1, "entries are parted by commas", help);
                Found::Token(Kind::Comma, 1)
            }
            '=' if wants_colon => {
                let help = "write `:` in its place";
                self.slip(1, "a name is followed by `:`, not `=`", help);
                Found::Token(Kind::Colon, 1)
            }
            _ => self.unquoted(first),
        }
    }

    fn rest_of_line(&self) -> Found {
        let rest = self.rest();
        Found::Skipped(rest.find('\n').unwrap_or(rest.len()))
    }

    fn block_comment(&mut self) -> Found {
        if let Some(length) = block_comment_length(self.rest()) {
            return Found::Skipped(length);
        }
        let help = "end it with `*/`";
        self.slip("/*".len(), "this comment is never closed", help);
        Found::Unclosed
    }

    fn hash_line(&mut self) -> Found {
        if self.rest().starts_with("#![") {
            let message = "this attribute is misspelt, or is not at the top of the file";
            self.slip(1, message, "take the line out: a ruleset needs none");
        } else {
            let message = "a comment in a ruleset starts with `//`";
            self.slip(1, message, "write `//` in place of `#`");
        }
        self.rest_of_line()
    }

    /// A number, a word, an operator, or a character that has no use outside quotes.
    fn unquoted(&mut self, first: char) -> Found {
        let rest = self.rest();
        let size = first.len_utf8();
        let digit_follows = rest[size..].starts_with(|c: char| c.is_ascii_digit());
        if DASHES.contains(&first) && digit_follows {
            let message = "this is a dash, from a word processor";
            self.slip(size, message, "type a plain `-` in its place");
            return Found::Skipped(size);
        }
        if matches!(first, '-' | '+' | '.' | '0'..='9')
            && let Some(length) = lexemes::literal(rest)
        {
            return with_tail(Kind::Number, rest, length);
        }
        if first.is_ascii_digit() || (matches!(first, '-' | '+') && digit_follows) {
            return with_tail(Kind::Loose, rest, size);
        }
        if OPERATORS.contains(first) {
            return Found::Token(Kind::Loose, size);
        }
        if let Some(length) = word_length(rest) {
            return with_tail(Kind::Word, rest, length);
        }
        if is_blank(first) {
            let message = "this is a no-break space, or another special one";
            self.slip(size, message, "delete it and type a plain space");
        } else {
            let message = format!("`{first}` does not belong here");
            self.slip(size, &message, "delete it, or put it inside quotes");
        }
        Found::Skipped(size)
    }
}

fn punctuation(c: char) -> Option<Kind> {
    match c {
        ',' => Some(Kind::Comma),
        ':' => Some(Kind::Colon),
        _ => Bracket::opened_by(c)
            .map(Kind::Open)
            .or(Bracket::closed_by(c).map(Kind::Close)),
    }
}

/// The length of the `/* … */` that `text` starts with, if it is closed. Such comments nest.
///
/// ron cannot be asked, because it reads on past the comment and fails at any slip just after it.
fn block_comment_length(text: &str) -> Option<usize> {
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

/// The length of the word that `text` starts with. ron refuses a word that runs into an operator or
/// a quote, so it is not shown those. After `r#`, some operators are part of the word.
fn word_length(text: &str) -> Option<usize> {
    if text.starts_with("r#") {
        return lexemes::word(text);
    }
    let end = text.find(|c: char| c.is_ascii() && !is_word(c));
    lexemes::word(&text[..end.unwrap_or(text.len())])
}

/// The first `length` bytes of `text` as a token of this kind, unless more runs straight on from
/// them, as in `2d6` and `this.size`.
fn with_tail(kind: Kind, text: &str, length: usize) -> Found {
    let after = &text[length..];
    let tail = after.find(|c| !is_word(c) && c != '.');
    match tail.unwrap_or(after.len()) {
        0 => Found::Token(kind, length),
        tail => Found::Token(Kind::Loose, length + tail),
    }
}
