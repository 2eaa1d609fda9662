//! Builds `if`, `repeat` and `for` blocks, and `let`, for steps and scenarios alike.
//!
//! A statement that cannot be read is reported and left out, and reading goes on. A block is read
//! even if its head was not, so that its own slips are found and its braces stay in step.

use std::{iter::Peekable, marker::PhantomData, vec};

use super::{
    Arm, Block, Case, Each, Expr, Flow, Form, Named, Parser, Statement, Word,
    ast::Side,
    clauses::{Breaks, Clause, Piece},
    lines::optional_name,
    parser::Rule,
    parts::Parts,
};
use crate::{
    error::{Checked, Draft, Reported},
    source::Span,
};

/// The simple statements of one of the two languages.
pub(super) trait Simple: Sized {
    const BREAKS: Breaks;

    /// Whether `for` always starts a block. If not, one with no block is a name like any other.
    const RESERVES_FOR: bool;
    /// Makes the statement for a `side` with a block, if the language has one.
    const AS_SIDE: Option<fn(Side<Self>) -> Self> = None;

    /// Makes the statement for a `case` with a block, if the language has one. Any other `case` is a
    /// name.
    const AS_CASE: Option<fn(Case<Self>) -> Self> = None;

    /// Reads the clause if it has a form in which its first word is a name, even if that word is
    /// also a keyword.
    fn read_without_keyword(parser: &mut Parser<'_>, clause: &Clause) -> Option<Checked<Self>>;

    /// Reads any other clause that starts no block.
    fn read(parser: &mut Parser<'_>, clause: &Clause) -> Checked<Self>;
}

impl Parser<'_> {
    /// Every statement that can be read.
    pub(super) fn statements<A: Simple>(&mut self) -> Block<A> {
        let pieces = self.pieces(A::BREAKS).into_iter().peekable();
        let mut reader = BlockReader {
            parser: self,
            pieces,
            depth: 0,
            language: PhantomData,
        };
        reader.block(None)
    }
}

/// What stands between `repeat` and its block.
struct RepeatHead {
    count: Option<Expr>,
    until: Option<Expr>,
}

/// What stands between `for` and its block.
struct ForHead {
    each: Each,
    rank: Option<Expr>,
}

struct BlockReader<'p, 'a, A> {
    parser: &'p mut Parser<'a>,
    pieces: Peekable<vec::IntoIter<Piece>>,
    /// How many blocks are open.
    depth: usize,
    language: PhantomData<A>,
}

impl<A: Simple> BlockReader<'_, '_, A> {
    fn report(&mut self, draft: Draft) -> Reported {
        self.parser.problems.add(draft)
    }

    fn brace(&self, at: usize) -> Span {
        self.parser.snippet.span_of(at, at + 1)
    }

    /// The statements up to the `}` that matches the brace `opened`, or else to the end of the text.
    fn block(&mut self, opened: Option<Span>) -> Block<A> {
        let mut block = vec![];
        while !self.parser.problems.is_full() {
            match self.pieces.next() {
                Some(Piece::Clause(Ok(range))) => {
                    let clause = self.parser.clause(&range);
                    if let Ok(flow) = self.statement(&clause) {
                        let span = clause.span;
                        block.push(Statement { flow, span });
                    }
                }
                Some(Piece::Clause(Err(Reported))) => {
                    if self.take_open_brace().is_some() {
                        self.skip_block();
                    }
                }
                Some(Piece::Open(at)) => {
                    self.report(opens_nothing(self.brace(at)));
                    self.skip_block();
                }
                Some(Piece::Close(_)) if opened.is_some() => break,
                Some(Piece::Close(at)) => {
                    self.report(closes_nothing(self.brace(at)));
                }
                None => {
                    if let Some(brace) = opened {
                        self.report(never_closed(brace));
                    }
                    break;
                }
            }
        }
        block
    }

    fn statement(&mut self, clause: &Clause) -> Checked<Flow<A>> {
        if let Some(simple) = A::read_without_keyword(self.parser, clause) {
            return simple.map(Flow::Simple);
        }
        match clause.keyword.as_str() {
            "let" => Ok(self.binding(clause)),
            "if" => self.conditional(clause),
            "else" => {
                let _ = self.body(Err::<(), _>(Reported), clause);
                let draft = Draft::new(clause.span, "this `else` follows no `if`")
                    .help("it comes straight after the `}` of an `if`");
                Err(self.report(draft))
            }
            "repeat" => {
                let head = self.repeat_head(clause);
                let (RepeatHead { count, until }, body) = self.body(head, clause)?;
                Ok(Flow::Repeat { count, until, body })
            }
            "for" if A::RESERVES_FOR || self.has_block() => {
                let head = self.for_head(clause);
                let (ForHead { each, rank }, body) = self.body(head, clause)?;
                Ok(Flow::For {
                    each: Box::new(each),
                    rank,
                    body,
                })
            }
            "side" | "gm"
                if let Some(as_side) = A::AS_SIDE
                    && self.has_block() =>
            {
                let head = self.side_head(clause);
                let (name, lines) = self.body(head, clause)?;
                let is_gm = clause.keyword == "gm";
                Ok(Flow::Simple(as_side(Side { name, is_gm, lines })))
            }
            "case"
                if let Some(as_case) = A::AS_CASE
                    && self.has_block() =>
            {
                let head = self.case_head(clause);
                let ((name, settings), lines) = self.body(head, clause)?;
                Ok(Flow::Simple(as_case(Case {
                    name,
                    settings,
                    lines,
                })))
            }
            _ => A::read(self.parser, clause).map(Flow::Simple),
        }
    }

    /// A `let` that cannot be read still gives its name, so that uses of it are not reported too.
    fn binding(&mut self, clause: &Clause) -> Flow<A> {
        self.whole_binding(clause).unwrap_or_else(|Reported| {
            let name = self.parser.clause(&clause.rest).keyword;
            Flow::BrokenLet(Word::new(&name, clause.span))
        })
    }

    fn whole_binding(&mut self, clause: &Clause) -> Checked<Flow<A>> {
        let parser = &mut *self.parser;
        let mut parts = parser.parse(Rule::whole_let, &clause.rest, Some("`let blow = 2 + 3`"))?;
        let name = parser.next_word(&mut parts)?;
        let value = parser.next_expr(&mut parts)?;
        Ok(Flow::Let(name, value))
    }

    fn repeat_head(&mut self, clause: &Clause) -> Checked<RepeatHead> {
        let parser = &mut *self.parser;
        let usage = "`repeat 5 { … }` or `repeat until dead { … }`";
        let mut parts = parser.parse(Rule::whole_repeat, &clause.rest, Some(usage))?;
        let count = parser.optional_expr(parts.take_if(Rule::expr))?;
        let until = parser.optional_expr(parts.last())?;
        Ok(RepeatHead { count, until })
    }

    fn case_head(&mut self, clause: &Clause) -> Checked<(Word, Vec<Named>)> {
        let parser = &mut *self.parser;
        let usage = "`case \"a hard blow\" { … }`, with any `setting=value` after the name";
        let mut parts = parser.parse(Rule::whole_use, &clause.rest, Some(usage))?;
        let name = optional_name(parser, &mut parts)?;
        let settings = parser.named_values(parts)?;
        let Some(name) = name else {
            let draft = Draft::new(clause.span, "this case has no name");
            return Err(self.report(draft.help(format!("it is written like {usage}"))));
        };
        Ok((name, settings))
    }

    fn side_head(&mut self, clause: &Clause) -> Checked<Word> {
        let usage = "`side party { … }`, or `gm side goblins { … }`";
        let after_gm = self.parser.clause(&clause.rest);
        let name = match (clause.keyword.as_str(), after_gm.keyword.as_str()) {
            ("side", _) => &clause.rest,
            (_, "side") => &after_gm.rest,
            _ => {
                let draft = Draft::new(clause.span, "`gm` is followed by `side`");
                return Err(self.report(draft.help(format!("it is written like {usage}"))));
            }
        };
        let mut parts = self.parser.parse(Rule::whole_side, name, Some(usage))?;
        self.parser.next_word(&mut parts)
    }

    /// `by` may stand before the `where` or after it.
    fn for_head(&mut self, clause: &Clause) -> Checked<ForHead> {
        let parser = &mut *self.parser;
        let usage = "`for wound in wounds where wound.level > 1 { … }`";
        if !parser.starts(Rule::starts_for, &clause.rest) {
            let draft = Draft::new(clause.span, "`for` needs `NAME in …`");
            return Err(self.report(draft.help(format!("it is written like {usage}"))));
        }
        let mut parts = parser.parse(Rule::whole_for, &clause.rest, Some(usage))?;
        let name = parser.next_word(&mut parts)?;
        parts.take_if(Rule::in_);
        let mut ranked = Parts::of(parts.one()?);
        let source = parser.next_expr(&mut ranked)?;
        let filter = parts.take_if(Rule::where_).and_then(|_| parts.next());
        let filter = parser.optional_expr(filter)?;
        let rank = match (ranked.last(), parts.last()) {
            (Some(_), Some(second)) => {
                let draft = Draft::new(parser.span(&second), "this `for` has two orders");
                return Err(self.report(draft.help("keep one `by`")));
            }
            (first, second) => parser.optional_expr(first.or(second))?,
        };
        let each = Each {
            value: None,
            name,
            source,
            filter,
        };
        Ok(ForHead { each, rank })
    }

    /// An `if`, with every `else if` and any `else` that follows it.
    fn conditional(&mut self, first: &Clause) -> Checked<Flow<A>> {
        let mut arms = vec![self.arm(first)];
        let mut otherwise = Ok(vec![]);
        while let Some(else_clause) = self.take_else() {
            let after = self.parser.clause(&else_clause.rest);
            if after.keyword != "if" {
                otherwise = self.last_arm(&else_clause, &after);
                break;
            }
            arms.push(self.arm(&after));
        }
        let arms = arms.into_iter().collect::<Checked<_>>()?;
        Ok(Flow::If {
            arms,
            otherwise: otherwise?,
        })
    }

    fn take_else(&mut self) -> Option<Clause> {
        let Some(Piece::Clause(Ok(range))) = self.pieces.peek() else {
            return None;
        };
        let clause = self.parser.clause(range);
        if clause.keyword != "else" {
            return None;
        }
        self.pieces.next();
        Some(clause)
    }

    /// `if CONDITION { … }`
    fn arm(&mut self, clause: &Clause) -> Checked<Arm<Block<A>>> {
        let mut condition = self.condition(clause);
        // With a stand-in condition the block is kept, so that the names in it are checked too.
        if condition.is_err() && self.has_block() {
            condition = Ok(Expr {
                form: Form::Flag(true),
                span: clause.span,
            });
        }
        let (condition, then) = self.body(condition, clause)?;
        Ok(Arm { condition, then })
    }

    fn condition(&mut self, clause: &Clause) -> Checked<Expr> {
        let parser = &mut *self.parser;
        let usage = "`if clock > 3 { … }`";
        let mut parts = parser.parse(Rule::whole_expr, &clause.rest, Some(usage))?;
        parser.next_expr(&mut parts)
    }

    /// `else { … }`. `after` is what follows the word, which should be nothing.
    fn last_arm(&mut self, else_clause: &Clause, after: &Clause) -> Checked<Block<A>> {
        let mut head = Ok(());
        if !after.all.is_empty() {
            let draft = Draft::new(after.span, "this does not fit after `else`")
                .help("the steps after `else` go between `{` and `}`");
            head = Err(self.report(draft));
        }
        let ((), body) = self.body(head, else_clause)?;
        Ok(body)
    }

    /// The block that follows a clause, with the `head` that was read from that clause.
    fn body<H>(&mut self, head: Checked<H>, clause: &Clause) -> Checked<(H, Block<A>)> {
        let Some(brace) = self.take_open_brace() else {
            // If the head was wrong, that is likely why, and one error is enough.
            head?;
            let message = format!("this `{}` has no block", clause.keyword);
            let help = "put what it should do between `{` and `}`";
            return Err(self.report(Draft::new(clause.span, message).help(help)));
        };
        let most = self.parser.limits.nesting;
        if self.depth >= most {
            self.skip_block();
            let what = "these blocks are nested too deeply";
            return Err(self.report(Draft::limit(brace, what, "nesting", most)));
        }
        self.depth += 1;
        let body = self.block(Some(brace));
        self.depth -= 1;
        Ok((head?, body))
    }

    fn has_block(&mut self) -> bool {
        matches!(self.pieces.peek(), Some(Piece::Open(_)))
    }

    fn take_open_brace(&mut self) -> Option<Span> {
        let Some(&Piece::Open(at)) = self.pieces.peek() else {
            return None;
        };
        self.pieces.next();
        Some(self.brace(at))
    }

    /// Moves past the `}` that matches the `{` just taken.
    fn skip_block(&mut self) {
        let mut open = 1_usize;
        while open > 0 {
            match self.pieces.next() {
                Some(Piece::Open(_)) => open += 1,
                Some(Piece::Close(_)) => open -= 1,
                Some(Piece::Clause(_)) => {}
                None => return,
            }
        }
    }
}

fn opens_nothing(brace: Span) -> Draft {
    Draft::new(brace, "this `{` follows no `if`, `else` or `repeat`")
        .help("only those take a block, and `for`, and `side` and `case` in a scenario")
}

fn closes_nothing(brace: Span) -> Draft {
    Draft::new(brace, "this `}` closes nothing")
        .help("take it out, or add the `{` that it was meant for")
}

fn never_closed(brace: Span) -> Draft {
    Draft::new(brace, "this `{` is never closed").help("add `}` after the block's last line")
}
