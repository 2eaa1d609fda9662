//! The best tree that can be made of a file that is half typed. Only an editor's help rests on it.
//!
//! Commas are ignored. A bracket that is left open is taken to end at the first thing that cannot
//! be inside it: the closer of an outer bracket, or a key of the wrong kind, such as a quoted name
//! between round brackets. An entry with no value is left out.

use super::{
    Bracket, Entry, Item, Shape, Token, TokenKind,
    read::{literal, read},
    slips::Tokens,
};
use crate::{error::Problems, limits::Limits, source::Span, syntax::Snippet};

/// The tree of `text`, which `span` covers. If the text is valid, it is just what [`read`] gives.
pub(crate) fn salvage(text: &str, span: Span, limits: &Limits) -> Option<Item> {
    if let Ok(item) = read(text, span, limits, &mut Problems::default()) {
        return Some(item);
    }
    let mut reader = Reader {
        text,
        span,
        limits,
        tokens: &Vec::from_iter(tokens(text)),
        open: vec![],
        end: 0,
    };
    reader.item()
}

/// All the tokens of `text`, less its comments.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut tokens = Tokens::new(text, Span::default());
    std::iter::from_fn(move || {
        tokens.slips.clear();
        tokens.next(false).or_else(|| {
            let start = tokens.at;
            tokens.at += '"'.len_utf8() + length_of_unclosed(tokens.rest().strip_prefix('"')?);
            Some(Token {
                kind: TokenKind::Text,
                start,
                end: tokens.at,
            })
        })
    })
}

/// How much of what follows an opening quote was meant to be in it. That ends at a bracket which it
/// did not open, or else at the last comma or line end before the next quote.
fn length_of_unclosed(rest: &str) -> usize {
    let mut depth = 0_usize;
    for (at, c) in rest.char_indices() {
        if c == '"' {
            return rest[..at].rfind([',', '\n']).unwrap_or(at);
        } else if Bracket::opened_by(c).is_some() {
            depth += 1;
        } else if Bracket::closed_by(c).is_some() {
            match depth.checked_sub(1) {
                Some(outer) => depth = outer,
                None => return at,
            }
        }
    }
    rest.len()
}

struct Reader<'a> {
    text: &'a str,
    /// That of all of `text`.
    span: Span,
    limits: &'a Limits,
    /// Those that are yet to be read.
    tokens: &'a [Token],
    /// The brackets around the next token.
    open: Vec<Bracket>,
    /// Where the latest token ended.
    end: usize,
}

/// What stands between a pair of brackets.
#[derive(Default)]
struct Contents {
    values: Vec<Item>,
    entries: Vec<Entry>,
}

impl Reader<'_> {
    fn kind_ahead(&self, distance: usize) -> Option<TokenKind> {
        self.tokens.get(distance).map(|token| token.kind)
    }

    fn is_at_a_key(&self) -> bool {
        self.kind_ahead(1) == Some(TokenKind::Colon) && self.is_at_a_value()
    }

    fn is_at_a_value(&self) -> bool {
        use TokenKind::{Loose, Number, Open, Text, Word};
        matches!(
            self.kind_ahead(0),
            Some(Word | Number | Text | Loose | Open(_))
        )
    }

    fn take(&mut self) -> Option<Token> {
        let token = *self.tokens.split_off_first()?;
        self.end = token.end;
        Some(token)
    }

    /// A word, or what stands between the quotes of some text.
    fn words(&self, token: Token) -> Snippet {
        let written = &self.text[token.start..token.end];
        let span = self.span.part(token.start, token.end);
        let Some(unclosed) = written
            .strip_prefix('"')
            .filter(|rest| !rest.ends_with('"'))
        else {
            return match literal(written, span) {
                Ok(Shape::Text(snippet)) => snippet,
                _ => Snippet::plain(written, span),
            };
        };
        Snippet::plain(unclosed, span.part(1, written.len()))
    }

    /// It takes at least one token.
    fn item(&mut self) -> Option<Item> {
        let token = self.take()?;
        let written = &self.text[token.start..token.end];
        let shape = match token.kind {
            TokenKind::Word if self.kind_ahead(0) == Some(TokenKind::Open(Bracket::Round)) => {
                self.take();
                self.group(Some(self.words(token)), Bracket::Round)?
            }
            TokenKind::Word => written
                .parse()
                .map_or_else(|_| Shape::Word(self.words(token)), Shape::Flag),
            TokenKind::Number => Shape::Number(written.parse().ok()?),
            TokenKind::Text => Shape::Text(self.words(token)),
            TokenKind::Open(bracket) => self.group(None, bracket)?,
            _ => return None,
        };
        let span = self.span.part(token.start, self.end);
        Some(Item { shape, span })
    }

    /// The opening bracket has been taken.
    fn group(&mut self, kind: Option<Snippet>, bracket: Bracket) -> Option<Shape> {
        if self.open.len() >= self.limits.nesting {
            return None;
        }
        self.open.push(bracket);
        let Contents {
            mut values,
            entries,
        } = self.contents(bracket);
        self.open.pop();

        Some(match (bracket, kind) {
            (Bracket::Square, _) => Shape::List(values),
            (Bracket::Curly, _) => Shape::Map(entries),
            (Bracket::Round, Some(kind)) if entries.is_empty() && values.len() == 1 => {
                Shape::Wrapped(kind, Box::new(values.pop()?))
            }
            (Bracket::Round, kind) => Shape::Record(kind, entries),
        })
    }

    fn contents(&mut self, bracket: Bracket) -> Contents {
        let mut contents = Contents::default();
        while let Some(kind) = self.kind_ahead(0) {
            match kind {
                TokenKind::Close(closed) if closed == bracket => {
                    self.take();
                    break;
                }
                TokenKind::Close(closed) if self.open.contains(&closed) => break,
                _ if self.is_at_a_key() && !fits(kind, bracket) && self.open.len() > 1 => break,
                _ if self.is_at_a_key() => self.entry(&mut contents.entries),
                _ => contents.values.extend(self.item()),
            }
        }
        contents.values.truncate(self.limits.list_length);
        contents
    }

    fn entry(&mut self, entries: &mut Vec<Entry>) {
        let key = self.take().map(|token| self.words(token));
        let _colon = self.take();
        if self.is_at_a_value()
            && !self.is_at_a_key()
            && let (Some(key), Some(value)) = (key, self.item())
            && entries.len() < self.limits.list_length
            && entries.iter().all(|other| other.key.text != key.text)
        {
            entries.push(Entry { key, value });
        }
    }
}

/// Whether a key of this kind belongs between these brackets.
fn fits(key: TokenKind, bracket: Bracket) -> bool {
    match bracket {
        Bracket::Round => key == TokenKind::Word,
        Bracket::Curly => key != TokenKind::Word,
        Bracket::Square => false,
    }
}
