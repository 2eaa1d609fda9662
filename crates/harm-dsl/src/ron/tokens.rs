//! Cuts text that ron has refused into tokens, reading each wrong character as the one that was meant.
//!
//! What is valid is for [`lexemes`] to say. This file knows only the slips.

use std::ops::Range;

use super::lexemes;
use crate::{
    error::{Draft, Problems},
    source::Span,
    text::{is_blank, is_word},
};

const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '«', '»'];
const SINGLE_QUOTES: [char; 3] = ['\'', '‘', '’'];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    Word,
    Number,
    Text,
    /// Part of dice, a time or a sum, which can only stand inside quotes.
    Loose,
    Open(char),
    Close(char),
    Comma,
    Colon,
}

pub(super) struct Tokens<'a> {
    pub text: &'a str,
    /// That of all the text.
    pub span: Span,
    pub at: usize,
    pub slips: Vec<Draft>,
    /// Whether a quote or comment is left open, so that nothing after it can be trusted.
    pub is_lost: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, span: Span) -> Self {
        Self {
            text,
            span,
            at: lexemes::preamble(text).unwrap_or(0),
            slips: vec![],
            is_lost: false,
        }
    }

    pub fn span_of(&self, range: &Range<usize>) -> Span {
        self.span.part(range.start, range.end)
    }

    /// `wants_colon` says that a name has just been read.
    pub fn next(&mut self, wants_colon: bool) -> Option<(Token, Range<usize>)> {
        loop {
            let start = self.at;
            let (token, length) = self.token(wants_colon)?;
            self.at += length;
            if let Some(token) = token {
                return Some((token, start..self.at));
            }
        }
    }

    fn slip(&mut self, length: usize, message: &str, help: &str) {
        self.slips
            .push(Draft::new(self.span.part(self.at, self.at + length), message).help(help));
    }

    fn lose<T>(&mut self, length: usize, message: &str, help: &str) -> Option<T> {
        self.slip(length, message, help);
        self.is_lost = true;
        None
    }

    fn token(&mut self, wants_colon: bool) -> Option<(Option<Token>, usize)> {
        let rest = &self.text[self.at..];
        let c = rest
            .chars()
            .next()
            .filter(|_| self.slips.len() < Problems::MOST)?;
        let line = || rest.find('\n').unwrap_or(rest.len());
        let size = c.len_utf8();
        let starts_number = rest[size..].starts_with(|c: char| c.is_ascii_digit());
        let mut mend = |token: Option<Token>, length: usize, message: &str, help: &str| {
            self.slip(size, message, help);
            Some((token, length))
        };
        let token = match c {
            _ if lexemes::is_space(c) => return Some((None, size)),
            '/' if rest.starts_with("//") => return Some((None, line())),
            '/' if rest.starts_with("/*") => match lexemes::block_comment(rest) {
                Some(length) => return Some((None, length)),
                None => return self.lose(2, "this comment is never closed", "end it with `*/`"),
            },
            'r' if rest[1..].trim_start_matches('#').starts_with('"') => {
                return self.raw_text(rest);
            }
            '"' => return self.text(rest),
            _ if CURLY_QUOTES.contains(&c) || SINGLE_QUOTES.contains(&c) => {
                return Some(self.wrongly_quoted(rest, c));
            }
            '(' | '[' | '{' => Token::Open(c),
            ')' | ']' | '}' => Token::Close(c),
            ',' => Token::Comma,
            ':' => Token::Colon,
            '#' if rest.starts_with("#![") => {
                let help = "take the line out: a ruleset needs none";
                return mend(
                    None,
                    line(),
                    "this attribute is misspelt, or is not at the top of the file",
                    help,
                );
            }
            '#' => {
                return mend(
                    None,
                    line(),
                    "a comment in a ruleset starts with `//`",
                    "write `//` in place of `#`",
                );
            }
            '`' if rest.starts_with("```") => {
                return mend(
                    None,
                    line(),
                    "this line is not part of the ruleset",
                    "take it out",
                );
            }
            ';' => {
                return mend(
                    Some(Token::Comma),
                    1,
                    "entries are parted by commas",
                    "write `,` in place of `;`",
                );
            }
            '=' if wants_colon => {
                return mend(
                    Some(Token::Colon),
                    1,
                    "a name is followed by `:`, not `=`",
                    "write `:` in its place",
                );
            }
            '−' | '–' | '—' if starts_number => {
                return mend(
                    None,
                    size,
                    "this is a dash, from a word processor",
                    "type a plain `-` in its place",
                );
            }
            '-' | '+' | '.' | '0'..='9' if let Some(length) = lexemes::number(rest) => {
                return Some(with_tail(Token::Number, rest, length));
            }
            '-' | '+' | '0'..='9' if starts_number || c.is_ascii_digit() => {
                return Some(with_tail(Token::Loose, rest, size));
            }
            _ if "+-*/<>=!%−–—×÷≤≥≠".contains(c) => Token::Loose,
            _ if let Some(length) = lexemes::word(rest) => {
                return Some(with_tail(Token::Word, rest, length));
            }
            _ if is_blank(c) => {
                let message = "this is a no-break space, or another special one";
                return mend(None, size, message, "delete it and type a plain space");
            }
            _ => {
                return mend(
                    None,
                    size,
                    &format!("`{c}` does not belong here"),
                    "delete it, or put it inside quotes",
                );
            }
        };
        Some((Some(token), size))
    }

    fn raw_text(&mut self, rest: &str) -> Option<(Option<Token>, usize)> {
        let open = rest.find('"')? + 1;
        let close = format!("\"{}", &rest[1..open - 1]);
        match rest[open..].find(&close) {
            Some(length) => Some((Some(Token::Text), open + length + close.len())),
            None => self.lose(
                open,
                "this text is never closed",
                &format!("add `{close}` at its end"),
            ),
        }
    }

    fn text(&mut self, rest: &str) -> Option<(Option<Token>, usize)> {
        let mut chars = rest.char_indices().skip(1);
        let end = loop {
            match chars.next() {
                Some((at, '"')) => break Some(at + 1),
                Some((_, '\\')) => drop(chars.next()),
                Some(_) => {}
                None => break None,
            }
        };
        // What follows a closing quote is never a word, unless that quote was meant to open some text.
        let is_closed = end
            .is_some_and(|end| !rest[end..].starts_with(|c: char| c.is_alphanumeric() || c == '_'));
        let written = &rest[..end.unwrap_or(rest.len())];
        let line = written.lines().next().unwrap_or_default();
        match line.rfind(CURLY_QUOTES) {
            _ if is_closed => {
                self.slips.extend(lexemes::bad_escape(written).map(|at| {
                    Draft::new(self.span.part(self.at + at, self.at + at + 1), "a `\\` cannot stand alone in text")
                        .help("in a path, write `/`, which works everywhere. For a backslash itself, write `\\\\`")
                }));
                Some((Some(Token::Text), written.len()))
            }
            Some(at) => {
                let length = line.ceil_char_boundary(at + 1);
                self.slips
                    .push(curly(self.span.part(self.at + at, self.at + length)));
                Some((Some(Token::Text), length))
            }
            None if end == Some(line.len()) && !line.contains(": ") => {
                self.at += line.len() - 1;
                let help = "inside quoted text use single quotes, as in `\"note 'It hurts.'\"`, or write `\\\"`";
                self.lose(1, "this quote ends the text too early", help)
            }
            None => self.lose(1, "this text is never closed", "add `\"` at its end"),
        }
    }

    fn wrongly_quoted(&mut self, rest: &str, open: char) -> (Option<Token>, usize) {
        let is_single = SINGLE_QUOTES.contains(&open);
        let closes = |&(at, c): &(usize, char)| match is_single {
            true => {
                SINGLE_QUOTES.contains(&c)
                    && !rest[at + c.len_utf8()..].starts_with(char::is_alphanumeric)
            }
            false => CURLY_QUOTES.contains(&c) || c == '"',
        };
        let (at, close) = rest
            .char_indices()
            .skip(1)
            .find(closes)
            .unwrap_or((0, open));
        let length = at + close.len_utf8();
        let span = self.span.part(self.at, self.at + length);
        self.slips.push(match close {
            _ if is_single => single_quotes(span),
            '"' => curly(span.part(0, open.len_utf8())),
            _ => Draft::new(span, "these are curly quotes, from a word processor")
                .help("type a straight `\"` in place of each"),
        });
        (Some(Token::Text), length)
    }
}

/// `token`, which is `length` bytes of `text`, unless more runs straight on from it, as in `2d6` and `this.size`.
fn with_tail(token: Token, text: &str, length: usize) -> (Option<Token>, usize) {
    match text[length..]
        .find(|c| !is_word(c) && c != '.')
        .unwrap_or(text.len() - length)
    {
        0 => (Some(token), length),
        tail => (Some(Token::Loose), length + tail),
    }
}

fn curly(span: Span) -> Draft {
    Draft::new(span, "this is a curly quote, from a word processor")
        .help("type a straight `\"` in its place")
}

pub(super) fn single_quotes(span: Span) -> Draft {
    Draft::new(span, "text here goes in double quotes")
        .help("type `\"` in place of each single quote")
}
