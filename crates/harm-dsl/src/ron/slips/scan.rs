//! Walks the tokens of a refused text, and finds those that are missing or out of place.
//!
//! The scan keeps a stack of open brackets, and judges each token by the innermost bracket and the
//! token before it. Where the meaning of a slip is plain, it is noted and the scan goes on as if the
//! text were right. Any other slip ends the scan, and is returned as an `Err`.
//!
//! A missing bracket is the hard case, because nothing fails to fit until much later. So the scan
//! also follows the indents: a line that is indented no further than an open bracket's own line
//! shows where the writer thought that bracket had ended.

use super::{
    FORM,
    tokens::{Kind, Token, Tokens},
    too_deep,
};
use crate::{error::Draft, limits::Limits, ron::lexemes::Bracket, source::Span};

/// How many spaces a tab counts for in an indent.
const TAB_WIDTH: usize = 4;

/// The slips in `text`, which `span` covers. There may be none that the scan knows.
pub(super) fn slips(text: &str, span: Span, limits: &Limits) -> Vec<Draft> {
    let mut scan = Scan {
        tokens: Tokens::new(text, span),
        open: vec![],
        last: None,
        indent: 0,
        closed_late: None,
    };
    if let Err(last_slip) = scan.run(limits) {
        scan.report(last_slip);
    }
    scan.tokens.slips
}

/// A bracket that has not been closed yet.
#[derive(Clone, Copy)]
pub(super) struct Open {
    pub bracket: Bracket,
    span: Span,
    /// That of the line that it is on.
    indent: usize,
    /// Its last token before the first line that is not indented as a part of it.
    seems_to_end: Option<Span>,
    /// Whether its current entry has had its colon.
    pub has_colon: bool,
    /// Where the current entry's name starts or, after the colon, its value.
    pub part_start: Option<usize>,
}

pub(super) struct Scan<'a> {
    pub tokens: Tokens<'a>,
    /// The innermost bracket is last.
    open: Vec<Open>,
    last: Option<Token>,
    /// That of the current line.
    indent: usize,
    /// The first bracket that seems to have taken the closing one of another.
    closed_late: Option<Open>,
}

impl Scan<'_> {
    fn run(&mut self, limits: &Limits) -> Result<(), Draft> {
        while let Some(token) = self.tokens.next(self.wants_colon()) {
            self.note_indent(token);
            match (self.open.last(), self.last) {
                (Some(&open), Some(last)) => self.take_inside(open, last, token)?,
                _ => self.take_outside(token)?,
            }
            if self.open.len() > limits.nesting {
                return Err(too_deep(self.span_of(token), limits));
            }
        }
        let reached_end = self.tokens.rest().is_empty();
        match self.open.last() {
            Some(&open) if reached_end => Err(never_closed(self.closed_late.unwrap_or(open))),
            _ => Ok(()),
        }
    }

    pub fn span_of(&self, token: Token) -> Span {
        self.tokens.span.part(token.start, token.end)
    }

    /// Notes a slip that the scan can go on from.
    pub fn report(&mut self, slip: Draft) {
        self.tokens.slips.push(slip);
    }

    fn is_after_value(&self) -> bool {
        self.last.is_some_and(|last| {
            matches!(
                last.kind,
                Kind::Word | Kind::Number | Kind::Text | Kind::Close(_)
            )
        })
    }

    fn wants_colon(&self) -> bool {
        self.is_after_value() && self.open.last().is_some_and(|open| !open.has_colon)
    }

    /// The spaces and comments between the last token and `next`.
    fn gap_before(&self, next: Token) -> &str {
        let start = self.last.map_or(0, |last| last.end);
        &self.tokens.text[start..next.start]
    }

    pub fn starts_line(&self, next: Token) -> bool {
        self.gap_before(next).contains('\n')
    }

    fn note_indent(&mut self, token: Token) {
        let Some((_, indent)) = self.gap_before(token).rsplit_once('\n') else {
            return;
        };
        let width = |c| if c == '\t' { TAB_WIDTH } else { 1 };
        self.indent = indent.chars().map(width).sum();

        let last_span = self.last.map(|last| self.span_of(last));
        let Some(open) = self.open.last_mut() else {
            return;
        };
        // A closing bracket lines up with the line that opened it, and an entry is further in.
        let is_outside = match token.kind {
            Kind::Close(_) => self.indent < open.indent,
            _ => self.indent <= open.indent,
        };
        if is_outside && open.seems_to_end.is_none() {
            open.seems_to_end = last_span;
        }
    }

    /// Fails if the indents show that a bracket was missed. That explains a token which does not
    /// fit better than the token itself does.
    fn check_closed(&self, innermost: Open) -> Result<(), Draft> {
        if let Some(open) = self.closed_late {
            return Err(never_closed(open));
        }
        if innermost.seems_to_end.is_some() {
            return Err(never_closed(innermost));
        }
        Ok(())
    }

    /// A token before the ruleset's first bracket, or after its last.
    fn take_outside(&mut self, token: Token) -> Result<(), Draft> {
        let Some(last) = self.last else {
            return match token.kind {
                Kind::Word | Kind::Text | Kind::Open(_) => self.accept(token),
                _ => Err(no_opening(self.span_of(token))),
            };
        };
        match (last.kind, token.kind) {
            (Kind::Word, Kind::Open(Bracket::Round)) => self.accept(token),
            (Kind::Close(_), _) => {
                let draft = Draft::new(self.span_of(token), "the ruleset has ended before this")
                    .help("take it out, or look above for one closing bracket too many");
                Err(draft.also(self.span_of(last), "it ends here"))
            }
            _ => Err(no_opening(self.span_of(last))),
        }
    }

    fn take_inside(&mut self, open: Open, last: Token, token: Token) -> Result<(), Draft> {
        match token.kind {
            Kind::Comma | Kind::Close(_) => self.check_entry_end(open, last, token)?,
            Kind::Colon => self.check_colon(open, last, token)?,
            Kind::Open(Bracket::Round) if last.kind == Kind::Word => {}
            Kind::Loose => return self.missing_quotes(open, token),
            _ if self.is_after_value() => return self.run_together(open, last, token),
            _ => {}
        }
        self.accept(token)
    }

    /// `token` is a comma or a closing bracket, so a whole entry should stand before it.
    fn check_entry_end(&mut self, open: Open, last: Token, token: Token) -> Result<(), Draft> {
        if last.kind == Kind::Colon {
            let draft = Draft::new(self.span_of(last), "there is no value after this `:`");
            self.report(draft.help("write the value, or take the name out"));
        } else if open.bracket == Bracket::Curly && self.wants_colon() {
            self.check_closed(open)?;
            let help = "between `{` and `}` each name has `:` and a value. \
                        A plain list goes between `[` and `]`";
            return Err(Draft::new(self.span_of(last), "this name has no value").help(help));
        } else if token.kind == Kind::Comma && !self.is_after_value() {
            let draft = Draft::new(self.span_of(token), "this comma has nothing before it");
            self.report(draft.help("take it out"));
        }
        Ok(())
    }

    fn check_colon(&mut self, open: Open, last: Token, colon: Token) -> Result<(), Draft> {
        if open.bracket == Bracket::Square {
            self.check_closed(open)?;
            let draft = Draft::new(open.span, "names with values go between curly brackets");
            return Err(draft.help("write `{` in place of this `[`, and `}` in place of its `]`"));
        }
        if !self.wants_colon() {
            let draft = Draft::new(self.span_of(colon), "this `:` is out of place");
            return Err(draft.help("look for a missing comma or a missing `(` before it"));
        }
        if open.bracket == Bracket::Round && last.kind == Kind::Text {
            self.check_closed(open)?;
            let message = "between round brackets, a field's name has no quotes";
            let help = "take the quotes off. \
                        If it is a name of your own, it belongs between `{` and `}`";
            self.report(Draft::new(self.span_of(last), message).help(help));
        }
        Ok(())
    }

    /// Moves past a token that is taken to be in its place. Only a closing bracket can still fail.
    pub fn accept(&mut self, token: Token) -> Result<(), Draft> {
        if let Some(open) = self.open.last_mut() {
            if matches!(token.kind, Kind::Comma | Kind::Colon) {
                open.has_colon = token.kind == Kind::Colon;
                open.part_start = None;
            } else if open.part_start.is_none() {
                open.part_start = Some(token.start);
            }
        }
        match token.kind {
            Kind::Open(bracket) => self.open.push(Open {
                bracket,
                span: self.span_of(token),
                indent: self.indent,
                seems_to_end: None,
                has_colon: false,
                part_start: None,
            }),
            Kind::Close(bracket) => self.close(bracket, token)?,
            _ => {}
        }
        self.last = Some(token);
        Ok(())
    }

    fn close(&mut self, bracket: Bracket, token: Token) -> Result<(), Draft> {
        let Some(open) = self.open.pop() else {
            return Ok(());
        };
        if bracket == open.bracket {
            if self.closed_late.is_none() && self.indent < open.indent {
                self.closed_late = Some(open);
            }
            return Ok(());
        }
        self.check_closed(open)?;
        let span = self.span_of(token);
        let written = bracket.closer();
        if self.starts_line(token) && self.indent > open.indent {
            let message = format!("this `{written}` closes nothing");
            return Err(Draft::new(span, message).help("take it out"));
        }
        let opener = open.bracket.opener();
        let closer = open.bracket.closer();
        let message = format!("this `{written}` does not match the `{opener}` that is open");
        Err(Draft::new(span, message)
            .help(format!("write `{closer}` before it, or in its place"))
            .also(open.span, "it opens here"))
    }
}

fn no_opening(span: Span) -> Draft {
    Draft::new(span, "`Ruleset(` should come before this").help(FORM)
}

fn never_closed(open: Open) -> Draft {
    let opener = open.bracket.opener();
    let closer = open.bracket.closer();
    let draft = Draft::new(open.span, format!("this `{opener}` is never closed"))
        .help(format!("add `{closer}` after its last entry"));
    match open.seems_to_end {
        Some(end) => draft.also(end, "its last entry seems to end here"),
        None => draft,
    }
}
