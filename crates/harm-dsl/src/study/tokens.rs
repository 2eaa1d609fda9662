//! Gives each word of a file's own code its sort.
//!
//! Most names have a mention in the model. Those that have none are the ones that go by name alone,
//! such as options and characters, and those in a step that is wrong. They are joined to their symbols here.

use super::{Sort, Study, Token, facts, symbols::Symbols};
use crate::{
    builtins,
    duration::seconds_in,
    ron::{self, TokenKind},
    source::Span,
    syntax::{
        Breaks, Fragment, Lexeme, LexemeKind, Parser, Snippet, VERBS, WORDS_OF_EXPRESSIONS,
        fragments, lexemes,
    },
    text::{CURSOR, fold, is_word},
};

/// Words of the language that a name of the same spelling hides, besides [`Parser::LINE_WORDS`].
const SOFT_KEYWORDS: [&str; 32] = [
    "until", "by", "given", "each", "round", "whole", "roll", "add", "after", "random", "self",
    "nobody", "everyone", "allies", "enemies", "last", "rounds", "forever", "more", "higher",
    "above", "less", "lower", "fewer", "below", "case", "begin", "prefer", "offer", "about", "try",
    "refused",
];

pub(super) struct Tokens<'s, 'a> {
    symbols: &'s mut Symbols<'a>,
    found: Vec<(Span, Sort)>,
    has_met_cursor: bool,
}

impl<'s, 'a> Tokens<'s, 'a> {
    pub fn new(symbols: &'s mut Symbols<'a>) -> Self {
        Self {
            symbols,
            found: vec![],
            has_met_cursor: false,
        }
    }

    /// `breaks` also tells a scenario's lines from a ruleset's steps and expressions.
    pub fn code(&mut self, code: &Snippet, breaks: Breaks) {
        let mut previous = "";
        let mut is_in_target = false;
        for lexeme in lexemes(&code.text, breaks) {
            let range = lexeme.range.clone();
            let span = code.span_of(range.start, range.end);
            if lexeme.starts_clause {
                is_in_target = breaks == Breaks::End && &code.text[range.clone()] == "target";
            } else if is_in_target && !WORDS_OF_EXPRESSIONS.contains(&&code.text[range.clone()]) {
                self.symbols.join_global(span);
            }
            let sort = match lexeme.kind {
                LexemeKind::Word => self.word(code, &lexeme, breaks),
                LexemeKind::Quoted
                    if breaks == Breaks::EndIfComplete && matches!(previous, "note" | "refuse") =>
                {
                    self.sentence(&code.slice(range.start, range.end));
                    None
                }
                LexemeKind::Quoted => {
                    self.symbols.join_by_name(self.symbols.without_quotes(span));
                    Some(Sort::Text)
                }
                LexemeKind::Number => Some(self.sort_written_at(span).unwrap_or(Sort::Number)),
                LexemeKind::Sign => Some(Sort::Sign),
                LexemeKind::Comment => Some(Sort::Comment),
            };
            self.found.extend(sort.map(|sort| (span, sort)));
            previous = &code.text[range];
        }
    }

    /// Words for the table, with code between braces.
    pub fn sentence(&mut self, sentence: &Snippet) {
        let mut rest = sentence.span;
        for fragment in fragments(sentence) {
            if let Fragment::Gap(gap) = fragment {
                self.found.push((
                    Span {
                        end: gap.span.start,
                        ..rest
                    },
                    Sort::Text,
                ));
                self.code(&gap, Breaks::EndIfComplete);
                rest.start = gap.span.end;
            }
        }
        self.found.push((rest, Sort::Text));
    }

    /// A bare word of a ruleset, which is coloured only if it names something.
    pub fn bare_word(&mut self, span: Span) {
        let sort = self
            .sort_written_at(span)
            .or_else(|| self.sort_by_name(span));
        self.found.extend(sort.map(|sort| (span, sort)));
    }

    /// The kinds, numbers and comments around a ruleset's quotes. Not every editor knows RON.
    pub fn ron(&mut self, file: Span) {
        let text = self.symbols.sources.text(file);
        let mut end = 0;
        for token in ron::tokens(text) {
            self.comments(file.part(end, token.start));
            end = token.end;
            let span = file.part(token.start, token.end);
            let written = &text[token.start..token.end];
            let sort = match token.kind {
                TokenKind::Word if written.starts_with(char::is_uppercase) => Sort::Kind,
                TokenKind::Word if written.parse::<bool>().is_ok() => Sort::Keyword,
                TokenKind::Number => Sort::Number,
                _ => continue,
            };
            self.found.push((span, sort));
        }
        self.comments(file.part(end, text.len()));
    }

    fn comments(&mut self, between_tokens: Span) {
        let text = self.symbols.sources.text(between_tokens);
        if let Some(start) = text.find('/') {
            self.found.push((
                between_tokens.part(start, text.trim_end().len()),
                Sort::Comment,
            ));
        }
    }

    fn sort_written_at(&self, span: Span) -> Option<Sort> {
        Some(self.symbols.get(self.symbols.written_at(span)?).sort)
    }

    fn sort_by_name(&mut self, span: Span) -> Option<Sort> {
        let symbol = self.symbols.join_by_name(span)?;
        Some(self.symbols.get(symbol).sort)
    }

    fn word(&mut self, code: &Snippet, word: &Lexeme, breaks: Breaks) -> Option<Sort> {
        let span = code.span_of(word.range.start, word.range.end);
        if let Some(sort) = self.sort_written_at(span) {
            return Some(sort);
        }

        let key = fold(&code.text[word.range.clone()]);
        let key = key.as_str();
        self.has_met_cursor |= key == CURSOR;
        let after = &code.text[word.range.end..];
        let first_words = match breaks {
            Breaks::End => &Parser::LINE_KEYWORDS[..],
            Breaks::EndIfComplete => &VERBS[..],
        };
        let is_a_verb = word.starts_clause
            && first_words.contains(&key)
            && (breaks == Breaks::End || has_more_words(after) || key == "stop");
        if is_a_verb || WORDS_OF_EXPRESSIONS.contains(&key) {
            return Some(Sort::Keyword);
        }
        if let Some(built_in) = builtins::named(key).filter(|_| after.starts_with('(')) {
            self.symbols
                .use_built_in(span, facts::of_built_in(built_in));
            return Some(Sort::BuiltIn);
        }

        if let Some(sort) = self.sort_by_name(span) {
            return Some(sort);
        }
        if SOFT_KEYWORDS.contains(&key) || Parser::LINE_WORDS.contains(&key) {
            return Some(Sort::Keyword);
        }
        match self.symbols.join_global(span) {
            Some(symbol) => Some(self.symbols.get(symbol).sort),
            None => seconds_in(key).map(|_| Sort::Keyword),
        }
    }

    pub fn finish(mut self, study: &mut Study) {
        study.has_cursor_in_code = self.has_met_cursor;
        let sources = self.symbols.sources;
        self.found.sort_by_key(|(span, _)| *span);
        // A key such as the 1 of `slots: { 1: 2 }` is met both as RON and as code.
        self.found
            .dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
        for (span, sort) in self.found {
            let mut start = 0;
            for line in sources.text(span).split('\n') {
                if !line.is_empty() {
                    let at = sources.locate(span.part(start, start + line.len()));
                    study.tokens.push(Token { at, sort });
                }
                start += line.len() + 1;
            }
        }
    }
}

/// A verb has something to act on. In `default: "mark"`, the word is a name.
fn has_more_words(rest: &str) -> bool {
    rest.contains(is_word)
}
