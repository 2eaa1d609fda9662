//! Marking and clearing. A flag is a track of one box, and a `OneOf` has a box for each option after its first.

use super::super::{
    Checker, Job,
    declare::Range,
    expr::Over,
    frame::{Marking, Message, Mode},
};
use crate::{
    error::{Checked, Draft, Reported},
    ir::{BinOp, Name, Node, Span, Type},
    syntax::{Expr, Form},
};

impl Checker<'_> {
    /// The ends between which marks move a member.
    pub(super) fn mark_range(&mut self, field: usize, member: &Node) -> Checked<Range> {
        let last = match self.program.fields[field].ty {
            Type::Flag => 1,
            Type::Option(set) => self.program.sets[set].members.len() - 1,
            _ => return self.field_range(field, member),
        };
        Ok(Range {
            min: Some(0.into()),
            max: Some(last.into()),
            ty: Type::Number,
        })
    }

    /// Assigning holds only numbers within their ends, since only marks can push anything else outside them.
    fn move_to(&mut self, field: usize, member: Node, value: Node, span: Span) -> Checked<Node> {
        let is_held = self.declared.fields[field].is_counted();
        let value = if is_held {
            value
        } else {
            self.mark_range(field, &member)?.clamp(value)
        };
        self.run(Job::Assign(field), vec![member, value], span)
    }

    /// Marks a member. No routine can call itself, so marks that follow from a mark are written out inside
    /// it, and one that comes back round to a track that is being marked waits its turn there. A mark
    /// is also written out in place where a rule with `during` must see the names around it.
    pub(super) fn mark_member(
        &mut self,
        field: usize,
        member: Node,
        amount: Node,
        span: Span,
    ) -> Checked<Node> {
        self.used.insert(("marked", field.to_string()));
        if self.frame.markings.is_empty() {
            let is_followed = |action: usize| {
                self.declared
                    .rules
                    .iter()
                    .any(|rule| rule.during.contains(&action))
            };
            if !self.frame.action.is_some_and(is_followed) {
                return self.run(Job::Mark(field), vec![member, amount], span);
            }
            self.frame.at_the_mark = self.frame.bindings.clone();
        }
        let Some(at) = self
            .frame
            .markings
            .iter()
            .position(|marking| marking.field == field)
        else {
            let (names, roll) = (
                std::mem::take(&mut self.frame.bindings),
                self.frame.roll.take(),
            );
            let marked = self.in_mode(Mode::Reads, |this| {
                this.nested(span, |this| this.mark(field, Some([member, amount])))
            });
            (self.frame.bindings, self.frame.roll) = (names, roll);
            return marked;
        };
        if self.frame.markings[at..]
            .iter()
            .all(|marking| marking.overflows)
        {
            let message = format!(
                "`{}` overflows back into itself, in a cycle",
                self.program.fields[field].name
            );
            return self.fail(
                Draft::new(span, message)
                    .help("take one `overflow` out, so that there is a last track"),
            );
        }
        self.charge(8 * self.program.fields[field].len);
        if self.frame.markings[at].waiting.is_empty() {
            self.frame.markings[at].waiting = (0..self.program.fields[field].len)
                .map(|_| self.temp())
                .collect();
        }
        self.once(member, |this, member| {
            this.once(amount.with(BinOp::Max, 0), |this, amount| {
                let add = |&local: &usize| {
                    Node::set(
                        local,
                        Node::local(local).op(BinOp::Add, amount.clone(), span),
                    )
                };
                Ok(member.select(this.frame.markings[at].waiting.iter().map(add).collect()))
            })
        })
    }

    /// The member and the amount are the routine's arguments, unless they are `given`.
    pub(in crate::check) fn mark(
        &mut self,
        field: usize,
        given: Option<[Node; 2]>,
    ) -> Checked<Node> {
        let (member, amount) = (
            self.member_argument(field),
            self.bind("amount", Type::Number),
        );
        let (before, target) = (
            self.bind("before", self.program.fields[field].ty),
            self.temp(),
        );
        let (item, own) = (
            self.declared.fields[field].item,
            &self.program.fields[field],
        );
        let (place, span, op) = (
            own.place(Node::local(member)),
            item.head(),
            if own.counts_down {
                BinOp::Sub
            } else {
                BinOp::Add
            },
        );
        let marked = item.field("marking").map_or(
            Ok(Node::local(before).op(op, Node::local(amount), span)),
            |marking| self.item(marking, Type::Number),
        );
        let excess = self.bind("excess", Type::Number);
        let (far, near) = if op == BinOp::Add {
            (Node::local(target), place.read())
        } else {
            (place.read(), Node::local(target))
        };
        self.frame.markings.push(Marking {
            field,
            ..Marking::default()
        });
        let rules = self.marking_rules(field, member);
        self.frame.markings.last_mut().ok_or(Reported)?.overflows = true;
        let overflow = self.overflow(field, member, amount, excess);
        let (Marking { waiting, .. }, (overflow, loops)) =
            (self.frame.markings.pop().ok_or(Reported)?, overflow?);
        let steps = Node::Block(vec![
            Node::set(before, place.read()),
            Node::set(target, marked?),
            self.move_to(field, Node::local(member), Node::local(target), span)?,
            Node::set(excess, far.op(BinOp::Sub, near, span).with(BinOp::Max, 0)),
            self.restarts_for(field, &Node::local(member))?,
            rules?,
            Node::local(excess).with(BinOp::Gt, 0).then(overflow),
        ]);
        let steps = if loops || !waiting.is_empty() {
            self.in_turn(field, steps, [member, amount], &waiting)
        } else {
            steps
        };
        let arguments = [member, amount]
            .into_iter()
            .zip(given.into_iter().flatten());
        let marked = Node::local(amount).with(BinOp::Gt, 0).then(steps);
        Ok(Node::Block(
            arguments
                .map(|(local, value)| Node::set(local, value))
                .chain([marked])
                .collect(),
        ))
    }

    /// Runs a mark's steps, and runs them again for each member that has marks waiting.
    fn in_turn(
        &mut self,
        field: usize,
        steps: Node,
        [member, amount]: [usize; 2],
        waiting: &[usize],
    ) -> Node {
        let (turns, most, span) = (
            self.temp(),
            self.limits.cascade,
            self.declared.fields[field].item.head(),
        );
        let take_turn = |(at, &local): (usize, &usize)| {
            let next = [
                (member, at.into()),
                (amount, Node::local(local)),
                (local, 0.into()),
            ];
            (
                Node::local(local),
                Node::Block(
                    next.into_iter()
                        .map(|(to, value)| Node::set(to, value))
                        .collect(),
                ),
            )
        };
        let name = &self.program.fields[field].name;
        let endless = Message::new(format!("marking `{name}` keeps marking it again: the `cascade` limit is {most}"))
            .fault(
                span,
                "give its `on_marking` rule an `if` that stops it. `+=` changes a track and fires no such rule",
            );
        let pass = Node::Block(vec![
            steps,
            Node::branch(
                waiting.iter().enumerate().map(take_turn).collect(),
                Node::Break,
            ),
            Node::set(turns, Node::local(turns).with(BinOp::Add, 1)),
            Node::local(turns).with(BinOp::Gt, most).then(endless),
        ]);
        let fresh = waiting
            .iter()
            .chain([&turns])
            .map(|local| Node::set(*local, 0.into()));
        Node::Block(fresh.chain([Node::Loop(Box::new(pass), span)]).collect())
    }

    /// Where the excess goes, and whether that is round again to another member of the same family.
    fn overflow(
        &mut self,
        field: usize,
        member: usize,
        amount: usize,
        excess: usize,
    ) -> Checked<(Node, bool)> {
        let Some(item) = self.declared.fields[field].item.field("overflow") else {
            return Ok((Node::NOTHING, false));
        };
        let expr = self.parsed(item, None)?;
        if matches!(expr.form, Form::List(_) | Form::If(..)) {
            let help = "to choose, take `overflow` out and add a `Rule` with `on_marking`, whose steps mark `excess`";
            return self.fail(Draft::new(expr.span, "`overflow` names one track").help(help));
        }
        let (into, next, _) = self.track(&expr)?;
        if into != field || self.program.fields[field].family.is_none() {
            return Ok((
                self.mark_member(into, next, Node::local(excess), expr.span)?,
                false,
            ));
        }
        let again = self.once(next, |_, next| {
            let moves_on = next.clone().with(BinOp::Ne, Node::local(member));
            Ok(moves_on.then(Node::Block(vec![
                Node::set(member, next),
                Node::set(amount, Node::local(excess)),
                Node::Continue,
            ])))
        })?;
        Ok((again, true))
    }

    pub(super) fn mark_step(
        &mut self,
        track: &Expr,
        amount: Option<&Expr>,
        through_armour: bool,
    ) -> Checked<Node> {
        self.warn_if_negative(amount, "to take marks off, use `clear`");
        let found = self.track(track);
        let amount = amount.map_or(Ok(1.into()), |amount| self.expect(amount, Type::Number));
        let ((field, member, _), mut amount) = (found?, amount?);
        let local = self.temp();
        if through_armour {
            amount = self.through_armour(field, local, amount, track.span)?;
        }
        Ok(Node::Block(vec![
            Node::set(local, member),
            self.mark_member(field, Node::local(local), amount, track.span)?,
        ]))
    }

    fn warn_if_negative(&mut self, amount: Option<&Expr>, help: &str) {
        if let Some(Expr {
            form: Form::Negate(size),
            span,
        }) = amount
            && matches!(size.form, Form::Number(_))
        {
            self.problems.warn(
                Draft::new(*span, "an amount below 0 does nothing")
                    .help(format!("take the sign off; or, {help}")),
            );
        }
    }

    pub(super) fn clear(&mut self, place: &Expr, amount: Option<&Expr>) -> Checked<Node> {
        self.warn_if_negative(amount, "to put marks on, use `mark`");
        let amount = amount
            .map(|amount| {
                self.expect(amount, Type::Number)
                    .map(|node| (node, amount.span))
            })
            .transpose()?;
        match (self.qualified(place), amount) {
            (Some((Name::List(list), ..)), None) => {
                self.for_each_of(Over::List(list, None), place.span, |this, row| {
                    Ok(this.remove_row(list, Node::local(row), place.span))
                })
            }
            (Some((Name::List(_), ..)), Some((_, span))) => self.fail(
                Draft::new(span, "`clear` empties a whole list")
                    .help("to take out some entries, use `remove`"),
            ),
            (Some((Name::Field(field), ..)), amount)
                if let Some(set) = self.program.fields[field].family =>
            {
                let (amount, local) = (amount.map(|(node, _)| node), self.temp());
                let each = self.for_each_of(Over::Options(set), place.span, |this, member| {
                    this.unmark(
                        field,
                        Node::local(member),
                        amount.as_ref().map(|_| Node::local(local)),
                        place.span,
                    )
                })?;
                Ok(Node::Block(vec![
                    Node::set(local, amount.unwrap_or(Node::NOTHING)),
                    each,
                ]))
            }
            (_, amount) => {
                let (field, member, _) = self.field_of(place)?;
                self.once(member, |this, member| {
                    this.unmark(field, member, amount.map(|(node, _)| node), place.span)
                })
            }
        }
    }

    /// Takes marks off a member that is cheap to read: `amount` of them, or all.
    pub(super) fn unmark(
        &mut self,
        field: usize,
        member: Node,
        amount: Option<Node>,
        span: Span,
    ) -> Checked<Node> {
        let own = &self.program.fields[field];
        let (now, op) = (
            own.place(member.clone()).read(),
            if own.counts_down {
                BinOp::Add
            } else {
                BinOp::Sub
            },
        );
        let empty = self.unmarked(field, &member)?;
        let Some(amount) = amount else {
            return self.run(
                Job::Assign(field),
                vec![member, empty.unwrap_or(Node::NOTHING)],
                span,
            );
        };
        self.is_markable(field, span)?;
        let mut value = now.clone().op(op, amount.with(BinOp::Max, 0), span);
        // Below 0 there are no marks to take off.
        if op == BinOp::Sub && self.declared.fields[field].item.field("min").is_some() {
            value = value.with(BinOp::Max, now.with(BinOp::Min, 0));
        }
        self.move_to(field, member, value, span)
    }

    /// The value of a track with no marks on it, if it has such an end.
    pub(super) fn unmarked(&mut self, field: usize, member: &Node) -> Checked<Option<Node>> {
        let range = self.field_range(field, member)?;
        Ok(if self.program.fields[field].counts_down {
            range.max
        } else {
            Some(range.clamp(0.into()))
        })
    }
}
