//! Names the real causes of a RON syntax error, which ron reports alone and often one step too late.

use std::ops::Range;

use ::ron::error::{Error as RonError, SpannedError};

use super::{
    lexemes,
    tokens::{Token, Tokens},
};
use crate::{
    error::Draft,
    limits::Limits,
    source::Span,
    syntax::Parser,
    text::{is_word, without_a_point},
};

pub(crate) const FORM: &str =
    "a ruleset starts `Ruleset(format: 1, name: \"My game\",` and ends with `)`";

pub(super) fn too_deep(span: Span, limits: &Limits) -> Draft {
    Draft::limit(
        span,
        "these brackets are nested too deeply",
        "nesting",
        limits.nesting,
    )
}

pub(super) fn not_whole(written: &str, span: Span) -> Draft {
    if written.contains("..") {
        return Draft::new(span, "a range is written with `to`")
            .help("write it in quotes, as in `\"1 to 3\"`");
    }
    if !lexemes::is_too_large(written) && written.contains(|c: char| c == '.' || c.is_alphabetic())
    {
        return Draft::new(span, format!("`{written}` is not a whole number"))
            .help(without_a_point(written));
    }
    Draft::new(span, "this number is too large").help("a number has at most 18 digits")
}

/// At least one slip. `span` is that of `text`, the part of the file that ron was reading.
pub(super) fn explain(error: &SpannedError, text: &str, span: Span, limits: &Limits) -> Vec<Draft> {
    let at = lexemes::offset(text, error.span.end);
    let here = span.part(at, text.ceil_char_boundary(at + 1));
    if error.code == RonError::ExceededRecursionLimit {
        return vec![too_deep(here, limits)];
    }
    let tokens = Tokens::new(text, span);
    let slips = Scan {
        tokens,
        open: vec![],
        last: None,
        indent: 0,
        closed_late: None,
    }
    .slips(limits);
    if !slips.is_empty() {
        return slips;
    }
    vec![match error.code {
        RonError::InvalidEscape(_) => Draft::new(here, "the `\\` before this cannot stand alone in text")
            .help("in a path, write `/`, which works everywhere. For a backslash itself, write `\\\\`"),
        RonError::UnclosedBlockComment => {
            Draft::new(here, "a comment that starts with `/*` is never closed").help("end it with `*/`")
        }
        RonError::Eof => Draft::new(span.part(0, 0), "there is no ruleset here").help("`harm new` writes one to start from"),
        _ => Draft::new(here, "this cannot be read").help(
            "a ruleset is made of `name: value,` between round brackets, `\"name\": value,` between curly ones and `value,` between square ones",
        ),
    }]
}

/// A bracket that has not been closed yet.
#[derive(Clone, Copy)]
struct Open {
    bracket: char,
    span: Span,
    /// That of the line that it is on.
    indent: usize,
    /// Its last token before the first line that is not indented as a part of it.
    seems_to_end: Option<Span>,
    /// Whether its current entry has had its colon, and where that entry's name or value starts.
    has_colon: bool,
    value: Option<usize>,
}

/// Walks the tokens, going on past each slip whose meaning is plain.
struct Scan<'a> {
    tokens: Tokens<'a>,
    open: Vec<Open>,
    last: Option<(Token, Range<usize>)>,
    indent: usize,
    /// The first bracket that seems to have taken the closing one of another.
    closed_late: Option<Open>,
}

impl Scan<'_> {
    fn slips(mut self, limits: &Limits) -> Vec<Draft> {
        let last = loop {
            let wants_colon =
                self.after_value() && self.open.last().is_some_and(|open| !open.has_colon);
            let Some((token, range)) = self.tokens.next(wants_colon) else {
                let is_over = !self.tokens.is_lost && self.tokens.at == self.tokens.text.len();
                break self
                    .open
                    .last()
                    .filter(|_| is_over)
                    .map(|open| never_closed(self.closed_late.unwrap_or(*open)));
            };
            self.note_indent(token, &range);
            let span = self.tokens.span_of(&range);
            match self.take(token, range) {
                Err(slip) => break Some(slip),
                Ok(()) if self.open.len() > limits.nesting => break Some(too_deep(span, limits)),
                Ok(()) => {}
            }
        };
        self.tokens.slips.into_iter().chain(last).collect()
    }

    fn after_value(&self) -> bool {
        matches!(
            self.last,
            Some((
                Token::Word | Token::Number | Token::Text | Token::Close(_),
                _
            ))
        )
    }

    fn between(&self, next: &Range<usize>) -> &str {
        &self.tokens.text[self.last.as_ref().map_or(0, |(_, last)| last.end)..next.start]
    }

    fn note_indent(&mut self, token: Token, range: &Range<usize>) {
        let Some((_, indent)) = self.between(range).rsplit_once('\n') else {
            return;
        };
        self.indent = indent.chars().map(|c| if c == '\t' { 4 } else { 1 }).sum();
        if let (Some(open), Some((_, last))) = (self.open.last_mut(), &self.last)
            && self.indent < open.indent + usize::from(!matches!(token, Token::Close(_)))
        {
            open.seems_to_end.get_or_insert(self.tokens.span_of(last));
        }
    }

    fn slip(&mut self, range: &Range<usize>, message: &str, help: &str) {
        self.tokens
            .slips
            .push(Draft::new(self.tokens.span_of(range), message).help(help));
    }

    /// A bracket is missed long before anything fails to fit, and only the indents say where.
    fn unclosed(&self) -> Option<Draft> {
        self.closed_late
            .or(self
                .open
                .last()
                .copied()
                .filter(|open| open.seems_to_end.is_some()))
            .map(never_closed)
    }

    /// The error is a slip after which nothing more can be made out.
    fn take(&mut self, token: Token, range: Range<usize>) -> Result<(), Draft> {
        let (last, before) = self.last.clone().unwrap_or((Token::Comma, range.clone()));
        let Some(&open) = self.open.last() else {
            return self.take_outside(token, range);
        };
        let span = self.tokens.span_of(&range);
        match token {
            Token::Comma | Token::Close(_) if last == Token::Colon => {
                self.slip(
                    &before,
                    "there is no value after this `:`",
                    "write the value, or take the name out",
                );
            }
            Token::Comma | Token::Close(_)
                if open.bracket == '{' && !open.has_colon && self.after_value() =>
            {
                let help = "between `{` and `}` each name has `:` and a value. A plain list goes between `[` and `]`";
                let draft =
                    Draft::new(self.tokens.span_of(&before), "this name has no value").help(help);
                return Err(self.unclosed().unwrap_or(draft));
            }
            Token::Comma if !self.after_value() => {
                self.slip(&range, "this comma has nothing before it", "take it out")
            }
            Token::Colon if open.bracket == '[' => {
                let draft = Draft::new(open.span, "names with values go between curly brackets")
                    .help("write `{` in place of this `[`, and `}` in place of its `]`");
                return Err(self.unclosed().unwrap_or(draft));
            }
            Token::Colon if open.has_colon || !self.after_value() => {
                let help = "look for a missing comma or a missing `(` before it";
                return Err(Draft::new(span, "this `:` is out of place").help(help));
            }
            Token::Colon if open.bracket == '(' && last == Token::Text => {
                self.unclosed().map_or(Ok(()), Err)?;
                let help = "take the quotes off. If it is a name of your own, it belongs between `{` and `}`";
                self.slip(
                    &before,
                    "between round brackets, a field's name has no quotes",
                    help,
                );
            }
            Token::Comma | Token::Colon | Token::Close(_) => {}
            Token::Open('(') if last == Token::Word => {}
            _ if token == Token::Loose || self.after_value() => {
                return self.run_together(open, token, range);
            }
            _ => {}
        }
        self.pass(token, range)
    }

    fn take_outside(&mut self, token: Token, range: Range<usize>) -> Result<(), Draft> {
        let span = self.tokens.span_of(&range);
        match (self.last.clone(), token) {
            (None, Token::Word | Token::Text | Token::Open(_))
            | (Some((Token::Word, _)), Token::Open('(')) => self.pass(token, range),
            (Some((Token::Close(_), before)), _) => {
                Err(Draft::new(span, "the ruleset has ended before this")
                    .help("take it out, or look above for one closing bracket too many")
                    .also(self.tokens.span_of(&before), "it ends here"))
            }
            (last, _) => {
                let first = last.map_or(span, |(_, first)| self.tokens.span_of(&first));
                Err(Draft::new(first, "`Ruleset(` should come before this").help(FORM))
            }
        }
    }

    /// Moves past a token that is taken to be in its place.
    fn pass(&mut self, token: Token, range: Range<usize>) -> Result<(), Draft> {
        let span = self.tokens.span_of(&range);
        if let Some(open) = self.open.last_mut() {
            match token {
                Token::Comma | Token::Colon => {
                    (open.has_colon, open.value) = (token == Token::Colon, None)
                }
                _ => _ = open.value.get_or_insert(range.start),
            }
        }
        match (token, self.open.last().copied()) {
            (Token::Open(bracket), _) => {
                let indent = self.indent;
                self.open.push(Open {
                    bracket,
                    span,
                    indent,
                    seems_to_end: None,
                    has_colon: false,
                    value: None,
                });
            }
            (Token::Close(c), Some(open)) if c == closer(open.bracket) => {
                self.open.pop();
                self.closed_late = self
                    .closed_late
                    .or((self.indent < open.indent).then_some(open));
            }
            (Token::Close(c), Some(open)) => {
                let starts_line = self.between(&range).contains('\n');
                return Err(self.unclosed().unwrap_or_else(|| {
                    match starts_line && self.indent > open.indent {
                        true => Draft::new(span, format!("this `{c}` closes nothing"))
                            .help("take it out"),
                        false => Draft::new(
                            span,
                            format!(
                                "this `{c}` does not match the `{}` that is open",
                                open.bracket
                            ),
                        )
                        .help(format!(
                            "write `{}` before it, or in its place",
                            closer(open.bracket)
                        ))
                        .also(open.span, "it opens here"),
                    }
                }));
            }
            _ => {}
        }
        self.last = Some((token, range));
        Ok(())
    }

    /// Two values with nothing between them, or what can be no value.
    fn run_together(&mut self, open: Open, token: Token, range: Range<usize>) -> Result<(), Draft> {
        let (text, same_line) = (self.tokens.text, !self.between(&range).contains('\n'));
        let (last, before) = self.last.clone().unwrap_or((Token::Comma, range.clone()));
        let is_name = text[range.end..].trim_start().starts_with(':');
        let is_bare = matches!(last, Token::Word | Token::Number);
        let needs_colon =
            !open.has_colon && (open.bracket == '{' || open.bracket == '(' && last == Token::Word);
        let missing = match token {
            Token::Word | Token::Loose
                if last == Token::Word && open.bracket == '{' && !open.has_colon =>
            {
                None
            }
            Token::Loose => None,
            _ if needs_colon && !is_name => Some(Token::Colon),
            Token::Open(_) if last == Token::Word && same_line => {
                let kind = &text[before];
                let draft = Draft::new(
                    self.tokens.span_of(&range),
                    format!("`{kind}` takes round brackets"),
                );
                return Err(draft.help(format!("write `{kind}(…)`")));
            }
            Token::Word | Token::Number if is_bare && same_line && !is_name => None,
            _ => Some(Token::Comma),
        };
        match missing {
            None => return self.unquoted(open, range),
            Some(Token::Colon) => self.slip(
                &before,
                "a `:` is missing after this name",
                "put `:` before its value",
            ),
            Some(_) => {
                let end = if is_bare {
                    before.start
                } else {
                    text.floor_char_boundary(before.end - 1)
                }..before.end;
                let draft = Draft::new(self.tokens.span_of(&end), "a comma is missing after this");
                self.tokens.slips.push(
                    draft
                        .label("put `,` after it")
                        .help("every entry ends with a comma"),
                );
            }
        }
        self.pass(missing.unwrap_or(Token::Comma), before)?;
        self.pass(token, range)
    }

    /// Takes all of the name or value that `part` is in as one that lacks its quotes.
    fn unquoted(&mut self, open: Open, part: Range<usize>) -> Result<(), Draft> {
        let (text, start, mut depth) = (self.tokens.text, open.value.unwrap_or(part.start), 0);
        let ends = |&(at, c): &(usize, char)| {
            depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
            let ends_entry = c == ',' || c == ':' && !open.has_colon;
            depth < 0
                || depth == 0 && ends_entry
                || c == '\n'
                || text[part.start + at..].starts_with("//")
        };
        let end = text[part.start..]
            .char_indices()
            .find(ends)
            .map_or(text.len(), |(at, _)| part.start + at);
        let written = text[start..end.max(part.end)].trim_end();
        let (message, help) = match written
            .strip_suffix('%')
            .filter(|number| number.parse::<f64>().is_ok())
        {
            Some(_) => (
                format!("`{written}` is not a whole number"),
                without_a_point(written),
            ),
            None if open.has_colon && !self.holds_prose(start) && is_malformed_number(written) => {
                match lexemes::is_too_large(written) {
                    true => (
                        "this number is too large".into(),
                        "a number has at most 18 digits".into(),
                    ),
                    false => (
                        format!("`{written}` is not a number"),
                        "write a whole one, in plain digits".into(),
                    ),
                }
            }
            None if written.contains(['"', '\n']) => (
                "this needs quotes around it".into(),
                "put one `\"` at each end, and none inside".into(),
            ),
            None => (
                "this needs quotes around it".into(),
                format!("write `\"{written}\"`"),
            ),
        };
        self.tokens.at = start + written.len();
        self.slip(&(start..self.tokens.at), &message, &help);
        // A word, since the slips of quoted names do not apply to it.
        self.pass(Token::Word, start..self.tokens.at)
    }

    /// Whether the value at `start` is that of a field which takes any words.
    fn holds_prose(&self, start: usize) -> bool {
        let before = self.tokens.text[..start].trim_end_matches(|c| !is_word(c));
        let field = before.rsplit(|c| !is_word(c)).next().unwrap_or_default();
        ["name", "about", "credit", "ruling", "because", "extends"].contains(&field)
    }
}

/// Whether `written` is one word that starts as a number does, and would mean nothing in quotes either.
fn is_malformed_number(written: &str) -> bool {
    let unsigned = written.strip_prefix(['-', '+']).unwrap_or(written);
    unsigned.starts_with(|c: char| c.is_ascii_digit())
        && unsigned.chars().all(|c| is_word(c) || c == '.')
        && !Parser::is_dice_or_time(unsigned)
}

fn never_closed(open: Open) -> Draft {
    let draft = Draft::new(
        open.span,
        format!("this `{}` is never closed", open.bracket),
    )
    .help(format!(
        "add `{}` after its last entry",
        closer(open.bracket)
    ));
    open.seems_to_end.into_iter().fold(draft, |draft, end| {
        draft.also(end, "its last entry seems to end here")
    })
}

fn closer(bracket: char) -> char {
    match bracket {
        '[' => ']',
        '{' => '}',
        _ => ')',
    }
}
