//! Builds `if`, `repeat` and `for` blocks, and `let`, for steps and scenarios alike.

use std::{iter::Peekable, ops::Range, vec};

use super::{
    Block, Each, Expr, Flow, Form, Parser, Statement, Word,
    clauses::{Breaks, Piece},
    parser::Rule,
};
use crate::{
    error::{Checked, Draft, Reported},
    source::Span,
    text::{is_blank, is_word},
};

type Pieces = Peekable<vec::IntoIter<Piece>>;

/// One clause, cut after its first word.
pub(super) struct Clause {
    pub all: Range<usize>,
    pub keyword: String,
    pub rest: Range<usize>,
    pub span: Span,
}

/// The simple statements of one of the two languages.
pub(super) trait Simple: Sized {
    const BREAKS: Breaks;

    /// Whether the clause is a simple statement even if it starts with a keyword.
    fn claims(parser: &Parser<'_>, clause: &Clause) -> bool;

    fn read(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Self>;
}

impl Parser<'_> {
    /// Every statement that can be read. The others are reported and left out.
    pub(super) fn statements<A: Simple>(&mut self) -> Block<A> {
        let mut pieces = self.pieces(A::BREAKS).into_iter().peekable();
        self.block(&mut pieces, None, 0)
    }

    pub(super) fn clause(&self, all: Range<usize>) -> Clause {
        let text = &self.snippet.text[all.clone()];
        let word = text.find(|c| !is_word(c)).unwrap_or(text.len());
        let rest = all.end - text[word..].trim_start_matches(is_blank).len()..all.end;
        Clause {
            keyword: text[..word].to_lowercase(),
            rest,
            span: self.snippet.span_of(all.start, all.end),
            all,
        }
    }

    fn block<A: Simple>(
        &mut self,
        pieces: &mut Pieces,
        opened: Option<usize>,
        depth: usize,
    ) -> Block<A> {
        let (mut block, snippet) = (vec![], self.snippet);
        let brace = |at: usize| snippet.span_of(at, at + 1);
        while let Some(piece) = pieces.next().filter(|_| !self.problems.is_full()) {
            match piece {
                Piece::Close(_) if opened.is_some() => return block,
                Piece::Close(at) => drop(
                    self.problems.add(
                        Draft::new(brace(at), "this `}` closes nothing")
                            .help("take it out, or add the `{` that it was meant for"),
                    ),
                ),
                Piece::Open(at) => {
                    self.problems.add(
                        Draft::new(brace(at), "this `{` follows no `if`, `else` or `repeat`")
                            .help("only those, and `for` in a rule, take a block"),
                    );
                    skip_block(pieces);
                }
                Piece::Clause(Err(_)) => {
                    if pieces
                        .next_if(|piece| matches!(piece, Piece::Open(_)))
                        .is_some()
                    {
                        skip_block(pieces);
                    }
                }
                Piece::Clause(Ok(range)) => {
                    let clause = self.clause(range);
                    block.extend(
                        self.statement(&clause, pieces, depth)
                            .map(|form| Statement {
                                form,
                                span: clause.span,
                            }),
                    );
                }
            }
        }
        if let Some(at) = opened.filter(|_| !self.problems.is_full()) {
            self.problems.add(
                Draft::new(brace(at), "this `{` is never closed")
                    .help("add `}` after the block's last line"),
            );
        }
        block
    }

    fn statement<A: Simple>(
        &mut self,
        clause: &Clause,
        pieces: &mut Pieces,
        depth: usize,
    ) -> Checked<Flow<A>> {
        match clause.keyword.as_str() {
            _ if A::claims(self, clause) => A::read(self, clause).map(Flow::Simple),
            "let" => self.binding(clause),
            "if" => self.conditional(clause, pieces, depth),
            "else" => {
                let _: Checked<Block<A>> = self
                    .body(Err::<(), _>(Reported), clause, pieces, depth)
                    .map(|(_, body)| body);
                self.problems.fail(
                    Draft::new(clause.span, "this `else` follows no `if`")
                        .help("it comes straight after the `}` of an `if`"),
                )
            }
            "repeat" => {
                let head = self.repeat_head(clause);
                self.body(head, clause, pieces, depth)
                    .map(|((count, until), body)| Flow::Repeat { count, until, body })
            }
            "for" if A::BREAKS != Breaks::End => {
                let head = self.for_head(clause);
                self.body(head, clause, pieces, depth)
                    .map(|(each, body)| Flow::For(Box::new(each), body))
            }
            _ => A::read(self, clause).map(Flow::Simple),
        }
    }

    fn binding<A>(&mut self, clause: &Clause) -> Checked<Flow<A>> {
        let read = self
            .parse(Rule::whole_let, clause.rest.clone(), "`let blow = 2 + 3`")
            .and_then(|mut parts| {
                let name = self.word(&parts.one()?)?;
                Ok(Flow::Let(name, self.expr(parts.one()?)?))
            });
        Ok(read.unwrap_or_else(|_| {
            Flow::BrokenLet(Word::new(
                &self.clause(clause.rest.clone()).keyword,
                clause.span,
            ))
        }))
    }

    fn repeat_head(&mut self, clause: &Clause) -> Checked<(Option<Expr>, Option<Expr>)> {
        let mut parts = self.parse(
            Rule::whole_repeat,
            clause.rest.clone(),
            "`repeat 5 { … }` or `repeat until dead { … }`",
        )?;
        let count = parts
            .take_if(Rule::expr)
            .map(|count| self.expr(count))
            .transpose()?;
        Ok((
            count,
            parts.last().map(|until| self.expr(until)).transpose()?,
        ))
    }

    fn for_head(&mut self, clause: &Clause) -> Checked<Each> {
        let usage = "`for wound in wounds where wound.level > 1 { … }`";
        let part = self
            .parse(Rule::whole_each, clause.rest.clone(), usage)?
            .one()?;
        let head = self.expr(part)?;
        let each = head.each().filter(|each| each.value.is_none());
        each.ok_or_else(|| {
            self.problems.add(
                Draft::new(head.span, "`for` needs `NAME in …`")
                    .help(format!("it is written like {usage}")),
            )
        })
    }

    fn conditional<A: Simple>(
        &mut self,
        first: &Clause,
        pieces: &mut Pieces,
        depth: usize,
    ) -> Checked<Flow<A>> {
        let mut arms = vec![self.arm(first, pieces, depth)];
        let mut otherwise = Ok(vec![]);
        while let Some(Piece::Clause(Ok(range))) = pieces.peek() {
            let next = self.clause(range.clone());
            if next.keyword != "else" {
                break;
            }
            pieces.next();
            let after = self.clause(next.rest.clone());
            if after.keyword == "if" {
                arms.push(self.arm(&after, pieces, depth));
                continue;
            }
            let help = "the steps after `else` go between `{` and `}`";
            let head = if after.all.is_empty() {
                Ok(())
            } else {
                self.problems
                    .fail(Draft::new(after.span, "this does not fit after `else`").help(help))
            };
            otherwise = self.body(head, &next, pieces, depth).map(|(_, body)| body);
            break;
        }
        Ok(Flow::If(
            arms.into_iter().collect::<Checked<_>>()?,
            otherwise?,
        ))
    }

    fn arm<A: Simple>(
        &mut self,
        clause: &Clause,
        pieces: &mut Pieces,
        depth: usize,
    ) -> Checked<(Expr, Block<A>)> {
        let head = self
            .parse(
                Rule::whole_expr,
                clause.rest.clone(),
                "`if clock > 3 { … }`",
            )
            .and_then(|mut parts| self.expr(parts.one()?));
        // With a stand-in condition, slips in the block are still found.
        let has_block = matches!(pieces.peek(), Some(Piece::Open(_)));
        let head = head.or_else(|reported| {
            if has_block {
                Ok(Expr {
                    form: Form::Flag(true),
                    span: clause.span,
                })
            } else {
                Err(reported)
            }
        });
        self.body(head, clause, pieces, depth)
    }

    /// The block that follows a clause. It is read even if the clause's `head` was not.
    fn body<H, A: Simple>(
        &mut self,
        head: Checked<H>,
        clause: &Clause,
        pieces: &mut Pieces,
        depth: usize,
    ) -> Checked<(H, Block<A>)> {
        let Some(Piece::Open(at)) = pieces.next_if(|piece| matches!(piece, Piece::Open(_))) else {
            head?;
            let draft = Draft::new(
                clause.span,
                format!("this `{}` has no block", clause.keyword),
            );
            return self
                .problems
                .fail(draft.help("put what it should do between `{` and `}`"));
        };
        if depth >= self.limits.nesting {
            skip_block(pieces);
            let span = self.snippet.span_of(at, at + 1);
            return self.problems.fail(Draft::limit(
                span,
                "these blocks are nested too deeply",
                "nesting",
                self.limits.nesting,
            ));
        }
        let body = self.block(pieces, Some(at), depth + 1);
        Ok((head?, body))
    }
}

fn skip_block(pieces: &mut Pieces) {
    let mut depth = 1_usize;
    while depth > 0 {
        match pieces.next() {
            Some(Piece::Open(_)) => depth += 1,
            Some(Piece::Close(_)) => depth -= 1,
            Some(Piece::Clause(_)) => {}
            None => return,
        }
    }
}
