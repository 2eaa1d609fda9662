//! Going through several things: `for` and `in`.

use super::super::{Checker, Typed, all};
use crate::{
    error::{Checked, Draft},
    ir::{BinOp, ListRef, Name, Node, PRESENT, Place, Span, Type},
    syntax::{Each, Expr, Form, Word},
};

/// Something to go through. Each `Option<usize>` is whose sheet it is on, in a scenario.
pub(in crate::check) enum Over {
    Options(usize),
    Family(usize, usize, Option<usize>),
    List(usize, Option<usize>),
    /// With the step that rolls it.
    Pool(Node, usize),
    Range(Node, Node),
    Several(Node, usize),
    Values(Vec<Node>, Type),
}

impl Over {
    pub fn item(&self) -> Type {
        match self {
            Self::Options(set) | Self::Family(_, set, _) | Self::Several(_, set) => {
                Type::Option(*set)
            }
            Self::List(list, who) => Type::Entry(*list, *who),
            Self::Pool(..) | Self::Range(..) => Type::Number,
            Self::Values(_, ty) => *ty,
        }
    }
}

impl Checker<'_> {
    pub(in crate::check) fn over(&mut self, source: &Expr) -> Checked<Over> {
        if let Some((roll, pool)) = self.pool(source)? {
            return Ok(Over::Pool(roll, pool));
        }
        match (self.qualified(source), &source.form) {
            (Some((Name::Table(set), ..)), _) => Ok(Over::Options(set)),
            (Some((Name::Field(field), _, who)), _)
                if let Some(set) = self.program.fields[field].family =>
            {
                Ok(Over::Family(field, set, who))
            }
            (Some((Name::List(list), word, who)), _) => {
                Ok(Over::List(list, self.owner(who, word.span)?))
            }
            (_, Form::Range(low, high)) => Ok(Over::Range(
                self.expect(low, Type::Number)?,
                self.expect(high, Type::Number)?,
            )),
            (_, Form::List(items)) => self
                .alike(&items.iter().collect::<Vec<_>>(), None)
                .map(|(nodes, ty)| Over::Values(nodes, ty)),
            _ => match self.expr(source, None)? {
                Typed {
                    node,
                    ty: Type::Several(set),
                } => Ok(Over::Several(node, set)),
                Typed { ty, .. } => {
                    let message = format!(
                        "`{}` is {}, and not several things",
                        self.written(source.span),
                        self.program.describe(ty)
                    );
                    self.fail(Draft::new(source.span, message).help(
                        "name a list, a family, a table or dice, or write a range such as `1 to 3`",
                    ))
                }
            },
        }
    }

    /// Runs `body` with the local `at` from `start` up to, and not including, `end`.
    pub(in crate::check) fn count_up(
        &mut self,
        at: usize,
        start: Node,
        end: Node,
        body: Node,
        span: Span,
    ) -> Node {
        let last = self.temp();
        let done = Node::local(at)
            .with(BinOp::Ge, Node::local(last))
            .then(Node::Break);
        let pass = Node::Block(vec![
            done,
            body,
            Node::set(at, Node::local(at).op(BinOp::Add, 1.into(), span)),
        ]);
        Node::Block(vec![
            Node::set(at, start),
            Node::set(last, end),
            Node::Loop(Box::new(pass), span),
        ])
    }

    /// Runs the steps that `body` builds for each item, which it is given in a local.
    pub(in crate::check) fn for_each_of(
        &mut self,
        over: Over,
        span: Span,
        body: impl FnOnce(&mut Self, usize) -> Checked<Node>,
    ) -> Checked<Node> {
        let (at, item) = (self.temp(), self.temp());
        let body = body(self, item)?;
        let here = || Node::local(at);
        let with = |value: Node, body: Node| Node::Block(vec![Node::set(item, value), body]);
        Ok(match over {
            Over::Options(set) | Over::Family(_, set, _) => {
                let count = self.program.sets[set].members.len();
                self.count_up(at, 0.into(), count.into(), with(here(), body), span)
            }
            Over::List(list, who) => {
                let present = self.on_sheet(
                    who,
                    Place::cell(ListRef::Sheet(list), here(), PRESENT).read(),
                    span,
                )?;
                let rows = self.on_sheet(who, Node::Rows(ListRef::Sheet(list)), span)?;
                self.count_up(at, 0.into(), rows, present.then(with(here(), body)), span)
            }
            Over::Pool(roll, pool) => {
                let face = Place::cell(ListRef::Pool(pool), here(), 0).read();
                Node::Block(vec![
                    roll,
                    self.count_up(
                        at,
                        0.into(),
                        Node::Rows(ListRef::Pool(pool)),
                        with(face, body),
                        span,
                    ),
                ])
            }
            Over::Range(low, high) => self.count_up(
                at,
                low,
                high.op(BinOp::Add, 1.into(), span),
                with(here(), body),
                span,
            ),
            Over::Values(values, _) => self.count_up(
                at,
                0.into(),
                values.len().into(),
                with(here().select(values), body),
                span,
            ),
            Over::Several(counts, set) => {
                let (left, base) = (self.temp(), self.program.sets[set].base());
                let next = Node::Block(vec![
                    Node::set(left, Node::local(left).with(BinOp::Div, base)),
                    Node::set(at, here().with(BinOp::Add, 1)),
                ]);
                let take = Node::Block(vec![
                    Node::set(left, Node::local(left).with(BinOp::Sub, 1)),
                    with(here(), body),
                ]);
                let pass = Node::branch(
                    vec![
                        (Node::local(left).negated(), Node::Break),
                        (Node::local(left).with(BinOp::Rem, base), take),
                    ],
                    next,
                );
                Node::Block(vec![
                    Node::set(left, counts),
                    Node::set(at, 0.into()),
                    Node::Loop(Box::new(pass), span),
                ])
            }
        })
    }

    /// As `for_each_of`, with the item named and filtered.
    pub(in crate::check) fn for_each_in(
        &mut self,
        each: &Each,
        over: Over,
        body: impl FnOnce(&mut Self, usize) -> Checked<Node>,
    ) -> Checked<Node> {
        let ty = over.item();
        self.for_each_of(over, each.source.span, |this, item| {
            this.scoped(|this| {
                this.name_local(&each.name.text, item, Some(ty));
                let filter = this.filter(each);
                let body = body(this, item);
                Ok(filter?.then(body?))
            })
        })
    }

    pub(in crate::check) fn filter(&mut self, each: &Each) -> Checked<Node> {
        let mode = if self.script.is_some() {
            self.frame.mode
        } else {
            Default::default()
        };
        each.filter.as_ref().map_or(Ok(1.into()), |filter| {
            self.in_mode(mode, |this| this.expect(filter, Type::Flag))
        })
    }

    pub(super) fn contains(&mut self, item: &Expr, source: &Expr) -> Checked<Node> {
        if let Form::List(_) | Form::Range(..) = source.form {
            let value = self.plain_value(item)?;
            let (tests, join): (Vec<(BinOp, &Expr)>, fn(_) -> _) = match &source.form {
                Form::Range(low, high) => (vec![(BinOp::Ge, low), (BinOp::Le, high)], Node::All),
                Form::List(others) => (
                    others.iter().map(|other| (BinOp::Eq, other)).collect(),
                    Node::Any,
                ),
                _ => (vec![], Node::Any),
            };
            return self.once(value.node, |this, node| {
                let test = |(op, other): (BinOp, &Expr)| {
                    let theirs = this.expr(other, Some(value.ty))?;
                    let (a, b) = this.comparable(
                        Typed::new(node.clone(), value.ty),
                        item.span,
                        theirs,
                        other.span,
                    )?;
                    Ok(a.node.with(op, b.node))
                };
                all(tests.into_iter().map(test)).map(join)
            });
        }
        match self.over(source)? {
            Over::List(list, who) => {
                let key = self.expect(item, self.plain_type(Type::Entry(list, who)))?;
                let find = |key| Node::Find(ListRef::Sheet(list), Box::new(key)).with(BinOp::Ge, 0);
                self.on_sheet_at(who, key, source.span, find)
            }
            Over::Several(counts, set) => {
                let one = self.expect(item, Type::Option(set))?;
                let weight = self.convert(
                    Typed::new(one, Type::Option(set)),
                    Type::Several(set),
                    item.span,
                )?;
                Ok(counts
                    .with(BinOp::Div, weight)
                    .with(BinOp::Rem, self.program.sets[set].base())
                    .with(BinOp::Ne, 0))
            }
            Over::Family(field, set, _)
                if item
                    .name()
                    .is_some_and(|name| self.names_a_member(name, set)) =>
            {
                let (member, family) = (self.written(item.span), &self.program.fields[field].name);
                let draft = Draft::new(
                    item.span.to(source.span),
                    format!("`{member}` is always a member of `{family}`"),
                );
                self.fail(draft.help(format!("to test its value, write `{family}[{member}]`")))
            }
            Over::Options(set) | Over::Family(_, set, _) => {
                let name = self.expect(item, Type::Text)?;
                Ok(
                    Node::Position(Box::new(name), self.program.sets[set].positions.clone())
                        .with(BinOp::Ge, 0),
                )
            }
            over => {
                let (value, found) = (self.expect(item, over.item())?, self.temp());
                self.once(value, |this, value| {
                    let search = this.for_each_of(over, source.span, |_, item| {
                        Ok(Node::local(item)
                            .with(BinOp::Eq, value)
                            .then(Node::set(found, 1.into())))
                    })?;
                    Ok(Node::Block(vec![
                        Node::set(found, 0.into()),
                        search,
                        Node::local(found),
                    ]))
                })
            }
        }
    }

    fn names_a_member(&mut self, name: &Word, set: usize) -> bool {
        self.bound_type(name) == Some(Type::Option(set))
            || !self.is_local(name) && self.program.sets[set].position(&name.key).is_some()
    }
}
