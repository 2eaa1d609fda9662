//! Names the real cause of a RON syntax error, which ron often reports one step too late.

use ::ron::error::{Error as RonError, Position, SpannedError};

use crate::{error::Draft, limits::Limits, source::Span};

pub(super) fn too_deep(span: Span, limits: &Limits) -> Draft {
    Draft::limit(span, "these brackets are nested too deeply", "nesting", limits.nesting)
}

pub(super) fn single_quotes(span: Span) -> Draft {
    Draft::new(span, "text here goes in double quotes").help("write `\"like this\"`")
}

pub(super) fn not_whole(written: &str, span: Span) -> Draft {
    if written.contains("..") {
        return Draft::new(span, "a range is written with `to`").help("write it in quotes, as in `\"1 to 3\"`");
    }
    if written.contains('.') {
        let help = "harm counts in whole numbers. For one and a half times something, write `\"amount * 3 / 2\"`";
        return Draft::new(span, format!("`{written}` is not a whole number")).help(help);
    }
    Draft::new(span, "this number is too large").help("a number has at most 18 digits")
}

/// `span` is that of `text`, the part of the file that ron was reading.
pub(super) fn explain(error: &SpannedError, text: &str, span: Span, limits: &Limits) -> Draft {
    let at = offset(text, error.span.end);
    let here = span.part(at, at + text[at..].chars().next().map_or(0, char::len_utf8));
    if error.code == RonError::ExceededRecursionLimit {
        return too_deep(here, limits);
    }
    Scan { text, span, open: vec![], last: None }.first_slip(limits).unwrap_or_else(|| match error.code {
        RonError::InvalidEscape(_) => Draft::new(here, "a `\\` in text starts an escape, and this is not one")
            .help("write `\\\\` for a backslash itself. In a path, `/` works everywhere"),
        RonError::UnclosedBlockComment => Draft::new(here, "a comment that starts with `/*` is never closed").help("end it with `*/`"),
        RonError::Eof => Draft::new(here, "there is no ruleset here").help("`harm new` writes one to start from"),
        _ => Draft::new(here, "this cannot be read")
            .help("a ruleset is made of `name: value,` between round brackets, `\"name\": value,` between curly ones and `value,` between square ones"),
    })
}

fn offset(text: &str, position: Position) -> usize {
    let start: usize = text.split_inclusive('\n').take(position.line.saturating_sub(1)).map(str::len).sum();
    text[start..].char_indices().nth(position.col.saturating_sub(1)).map_or(text.len(), |(at, _)| start + at)
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Word,
    Number,
    Text,
    Open(char),
    Close(char),
    Comma,
    Colon,
}

/// Walks the tokens of text that ron has refused, to find the first that is out of place.
struct Scan<'a> {
    text: &'a str,
    span: Span,
    /// Each open bracket, and whether its current entry has had its colon.
    open: Vec<(char, Span, bool)>,
    last: Option<(Token, Span)>,
}

impl Scan<'_> {
    fn first_slip(mut self, limits: &Limits) -> Option<Draft> {
        let mut at = 0;
        while let Some(c) = self.text[at..].chars().next() {
            let rest = &self.text[at..];
            let word = rest.find(|c: char| !c.is_alphanumeric() && !"_.".contains(c)).unwrap_or(rest.len());
            let (token, length) = match c {
                ' ' | '\t' | '\r' | '\n' => (None, 1),
                '/' if rest.starts_with("//") => (None, rest.find('\n').unwrap_or(rest.len())),
                '/' if rest.starts_with("/*") => (None, rest.find("*/")? + 2),
                'r' if rest.starts_with("r#\"") => (Some(Token::Text), rest[3..].find("\"#")? + 5),
                '"' => match quoted_length(rest) {
                    Some(length) => (Some(Token::Text), length),
                    None => return Some(self.open_text(self.span.part(at, at + 1))),
                },
                '(' | '[' | '{' => (Some(Token::Open(c)), 1),
                ')' | ']' | '}' => (Some(Token::Close(c)), 1),
                ',' => (Some(Token::Comma), 1),
                ':' => (Some(Token::Colon), 1),
                '-' | '+' if rest[1..].starts_with(|c: char| c.is_ascii_digit()) && !self.after_value() => (None, 1),
                '0'..='9' if !rest[..word].contains(char::is_alphabetic) => (Some(Token::Number), word),
                '0'..='9' => return Some(self.unquoted(self.span.part(at, at + word))),
                c if c.is_alphabetic() || c == '_' => (Some(Token::Word), word),
                c => return Some(self.stray(c, self.span.part(at, at + c.len_utf8()))),
            };
            if let Some(token) = token {
                let span = self.span.part(at, at + length);
                if let Some(slip) = self.misplaced(token, span) {
                    return Some(slip);
                }
                if self.open.len() > limits.nesting {
                    return Some(too_deep(span, limits));
                }
                self.last = Some((token, span));
            }
            at += length;
        }
        let (bracket, span, _) = self.open.pop()?;
        Some(
            Draft::new(span, format!("this `{bracket}` is never closed"))
                .help(format!("add `{}` after its last entry", closer(bracket))),
        )
    }

    fn written(&self, span: Span) -> &str {
        &self.text[(span.start - self.span.start) as usize..(span.end - self.span.start) as usize]
    }

    fn after_value(&self) -> bool {
        matches!(self.last, Some((Token::Word | Token::Number | Token::Text | Token::Close(_), _)))
    }

    fn misplaced(&mut self, token: Token, span: Span) -> Option<Draft> {
        let (last, before) = self.last.unwrap_or((Token::Open(' '), span));
        let (bracket, opened, has_colon) = self.open.last().copied().unwrap_or((' ', span, false));
        let draft = |message: &str, help: &str| Some(Draft::new(span, message).help(help));
        match token {
            _ if self.open.is_empty() && matches!(last, Token::Close(_)) => {
                let help = "look for one closing bracket too many above, or move this inside the last `)`";
                return Some(
                    Draft::new(span, "the ruleset has ended before this").help(help).also(before, "it ends here"),
                );
            }
            Token::Comma | Token::Close(_) if last == Token::Colon => {
                return Some(
                    Draft::new(before, "there is no value after this `:`")
                        .help("write the value, or take the name out"),
                );
            }
            Token::Comma | Token::Close(_) if bracket == '{' && !has_colon && self.after_value() => {
                let help = "between `{` and `}` each name has `:` and a value. A plain list goes between `[` and `]`";
                return Some(Draft::new(before, "this name has no value").help(help));
            }
            Token::Comma if !self.after_value() => return draft("this comma has nothing before it", "take it out"),
            Token::Close(c) if c != closer(bracket) => {
                let help = format!("close that with `{}` first", closer(bracket));
                return Some(
                    Draft::new(span, format!("this `{c}` does not match the `{bracket}` that is open"))
                        .help(help)
                        .also(opened, "it opens here"),
                );
            }
            Token::Close(_) => drop(self.open.pop()),
            Token::Colon if bracket == '[' => {
                return draft("a list between `[` and `]` holds no names", "names with values go between `{` and `}`");
            }
            Token::Colon if bracket == '(' && last == Token::Text && !has_colon => {
                let help = "between `(` and `)` write the name without quotes. If this is one of your own names, a `)` is missing above, or these brackets should be `{` and `}`";
                return Some(
                    Draft::new(before, "a name in quotes cannot stand between round brackets")
                        .help(help)
                        .also(opened, "they open here"),
                );
            }
            Token::Colon if has_colon || !self.after_value() => {
                return draft("this `:` is out of place", "look for a missing comma or a missing `(` before it");
            }
            Token::Comma | Token::Colon => self.open.last_mut()?.2 = token == Token::Colon,
            Token::Open('(') if last == Token::Word => self.open.push(('(', span, false)),
            _ if self.after_value() => {
                return Some(self.run_together(last, before, token, span, bracket == '{' && !has_colon));
            }
            Token::Open(c) => self.open.push((c, span, false)),
            Token::Word | Token::Number | Token::Text => {}
        }
        None
    }

    /// Two values with nothing between them.
    fn run_together(&self, last: Token, before: Span, token: Token, span: Span, is_key: bool) -> Draft {
        let between = self.written(Span { start: before.end, end: span.start, ..span });
        let names_a_field = self.text[(span.end - self.span.start) as usize..].trim_start().starts_with(':');
        if last == Token::Text && between.is_empty() {
            let written = self.written(before);
            if written.contains(['“', '”'])
                || written.contains('\n')
                    && written.lines().next().is_some_and(|line| line.trim_end().ends_with([',', '{', '(']))
            {
                return self.open_text(before);
            }
            let help = "inside quoted text use single quotes, as in `\"note 'It hurts.'\"`, or write `\\\"`";
            return Draft::new(before.part(written.len() - 1, written.len()), "this quote ends the text too early")
                .help(help);
        }
        let starts_entry = self.open.last().is_some_and(|open| open.0 == '(' && !open.2);
        if is_key || (last == Token::Word && starts_entry && !between.contains('\n')) {
            return Draft::new(before, "a `:` is missing after this name").help("write the name, `:`, then its value");
        }
        if last == Token::Word && matches!(token, Token::Open(_)) && !between.contains('\n') {
            let kind = self.written(before);
            return Draft::new(span, format!("`{kind}` takes round brackets")).help(format!("write `{kind}(…)`"));
        }
        if matches!(last, Token::Word | Token::Number)
            && token != Token::Text
            && !between.contains('\n')
            && !names_a_field
        {
            return self.unquoted(before.to(span));
        }
        let length = self.written(before).len();
        let end = if matches!(last, Token::Text) { before.part(length - 1, length) } else { before };
        Draft::new(end, "a comma is missing after this").label("put `,` after it").help("every entry ends with a comma")
    }

    fn open_text(&self, from: Span) -> Draft {
        let rest = &self.text[(from.start - self.span.start) as usize..];
        match rest.lines().next().and_then(|line| line.find(['“', '”'])) {
            Some(at) => self.stray('”', from.part(at, at + '”'.len_utf8())),
            None => Draft::new(from.part(0, 1), "this text is never closed").help("add `\"` at its end"),
        }
    }

    fn unquoted(&self, span: Span) -> Draft {
        let help = "text, dice, times and sums go in quotes, as in `\"2d6\"`, `\"3 days\"` or `\"armor + 1\"`";
        Draft::new(span, "this needs quotes around it").help(help)
    }

    fn stray(&self, c: char, span: Span) -> Draft {
        let draft = |message: &str, help: &str| Draft::new(span, message).help(help);
        match c {
            '“' | '”' | '„' | '‘' | '’' | '«' | '»' => {
                draft("this is a curly quote, from a word processor", "type a straight `\"` in its place")
            }
            '−' | '–' | '—' => draft("this is a dash, from a word processor", "type a plain `-` in its place"),
            '\'' => single_quotes(span),
            '#' => draft("a comment in a ruleset starts with `//`", "write `//` in place of `#`"),
            ';' => draft("entries are parted by commas", "write `,` in place of `;`"),
            '=' if self.open.last().is_some_and(|open| !open.2) => {
                draft("a name is followed by `:`, not `=`", "write `:` in its place")
            }
            '+' | '-' | '*' | '/' | '<' | '>' | '=' | '!' | '%' => {
                self.unquoted(self.last.filter(|_| self.after_value()).map_or(span, |(_, before)| before.to(span)))
            }
            c if c.is_whitespace() => {
                draft("this is a no-break space, or another special one", "delete it and type a plain space")
            }
            c => draft(&format!("`{}` does not belong here", c.escape_debug()), "delete it, or put it inside quotes"),
        }
    }
}

fn closer(bracket: char) -> char {
    match bracket {
        '[' => ']',
        '{' => '}',
        _ => ')',
    }
}

fn quoted_length(text: &str) -> Option<usize> {
    let mut escaped = false;
    let end = text.char_indices().skip(1).find(|&(_, c)| {
        let ends = c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        ends
    });
    end.map(|(at, _)| at + 1)
}
