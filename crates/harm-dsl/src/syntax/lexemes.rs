//! Cuts code into words, numbers, quoted texts, signs and comments, for an editor to colour.
//! Unlike the grammar, it takes any text at all.

use std::ops::Range;

use super::{Parser, clauses::Breaks, quotes::quoted_at};
use crate::text::{is_blank, is_word};

/// The words that join or start the parts of an expression.
pub(crate) const WORDS_OF_EXPRESSIONS: [&str; 12] = [
    "and", "or", "not", "if", "then", "else", "true", "false", "for", "in", "where", "to",
];

#[derive(Clone, Debug)]
pub(crate) struct Lexeme {
    pub kind: LexemeKind,
    pub range: Range<usize>,
    /// Whether a step or a line could start with it.
    pub starts_clause: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LexemeKind {
    Word,
    /// A number, dice, or a length of time with no space in it.
    Number,
    /// With its quotes.
    Quoted,
    /// Any other one character.
    Sign,
    Comment,
}

pub(crate) fn lexemes(text: &str, breaks: Breaks) -> Vec<Lexeme> {
    let mut lexemes = vec![];
    let mut starts_clause = true;
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let (kind, length) = lexeme_at(text, at, first, breaks);
        if !is_blank(first) {
            let range = at..at + length;
            lexemes.push(Lexeme {
                kind,
                range,
                starts_clause,
            });
            starts_clause = false;
        }
        starts_clause |= matches!(first, '\n' | ';' | '{' | '}');
        at += length;
    }
    lexemes
}

fn lexeme_at(text: &str, at: usize, first: char, breaks: Breaks) -> (LexemeKind, usize) {
    let rest = &text[at..];
    if let Some(quoted) = quoted_at(text, at, breaks) {
        return (LexemeKind::Quoted, quoted.length);
    }
    if first == '#' {
        return (LexemeKind::Comment, rest.find('\n').unwrap_or(rest.len()));
    }
    if !is_word(first) {
        return (LexemeKind::Sign, first.len_utf8());
    }

    let word = &rest[..length_of_word(rest)];
    let is_countless_dice =
        word.starts_with(['d', 'D']) && Parser::is_dice_or_time(&rest[..length_of_number(rest)]);
    if first.is_ascii_digit() || is_countless_dice {
        (LexemeKind::Number, length_of_number(rest))
    } else {
        (LexemeKind::Word, word.len())
    }
}

fn length_of_word(text: &str) -> usize {
    text.find(|c| !is_word(c)).unwrap_or(text.len())
}

/// Dice may have signs in them, as in `4d6!ro<2`. The grammar is asked how far those go.
fn length_of_number(text: &str) -> usize {
    const LONGEST_DICE: usize = 40;

    let is_part = |c: &char| is_word(*c) || "!%<>=.≤≥".contains(*c);
    let mut longest = length_of_word(text);
    for (at, c) in text
        .char_indices()
        .take_while(|(_, c)| is_part(c))
        .take(LONGEST_DICE)
    {
        let end = at + c.len_utf8();
        if end > longest && !text[end..].starts_with('=') && Parser::is_dice_or_time(&text[..end]) {
            longest = end;
        }
    }
    longest
}
