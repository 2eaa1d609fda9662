//! Marking.
//!
//! A flag is a track of one box, and a `OneOf` has a box for each option after its first.
//!
//! No routine can call itself, and yet a mark's rules may mark the same track again. So the marks
//! that follow from a mark are written out inside it. One that comes back round to a track that is
//! being marked is only added to a count, and that track takes another turn when its first is over.
//! One that comes round to the same track on another character's sheet waits in a queue.

use super::{Job, Lowerer, characters::on, frame::Temp, message::Message, ranges::Range};
use crate::{
    declare::Counts,
    ir::{BinOp, ListRef, Node, Place},
    model::{FieldId, Mark, Marking, MarkingRule, Overflow, Type, Whose},
    source::Span,
};

/// A mark whose consequences are being written out.
pub(super) struct MarkUnderWay {
    field: FieldId,
    /// For each member, the marks that have come back round to it. Empty until some can.
    waiting: Vec<Temp>,
    /// The frame's `sheets_deep` when it began.
    sheets_deep: usize,
    /// `None` until some mark has to wait in it.
    queue: Option<Queue>,
}

/// The marks of one track that wait for their turn, each on some character's sheet.
#[derive(Clone, Copy)]
struct Queue {
    characters: ListRef,
    members: ListRef,
    amounts: ListRef,
}

/// The locals that say which member is marked, and by how much.
#[derive(Clone, Copy)]
struct Turn {
    member: Temp,
    amount: Temp,
}

impl Counts {
    /// What a mark does to a track's value.
    fn marking(self) -> BinOp {
        match self {
            Self::Up => BinOp::Add,
            Self::Down => BinOp::Sub,
        }
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn mark_step(&mut self, mark: &'a Mark) -> Node {
        let track = &mark.marked.track;
        let position = self.member_of(track);
        let amount = self.expr_or(mark.amount.as_ref(), 1);
        let member = self.temp();
        let mut steps = vec![member.set(position)];
        let mut amount = self.beforehand(mark.sheet, amount, &mut steps);

        let marked = self.acting_on(mark.sheet, |this| {
            if let Some(layers) = &mark.armour {
                amount = this.through_armour(layers, member, amount);
            }
            let mut checks = vec![];
            if this.model.may_be_absent(track.field) {
                checks.push(this.check_has(track, member.get()));
            }
            this.mark(
                track.field,
                member.get(),
                amount,
                &mark.marked.during,
                track.span,
            )
            .after(checks)
        });
        marked.after(steps)
    }

    /// Marks a member. It is written out in place if there are rules `during` this place's event,
    /// since they read its locals.
    pub(super) fn mark(
        &mut self,
        field: FieldId,
        member: Node,
        amount: Node,
        during: &'a [MarkingRule],
        span: Span,
    ) -> Node {
        if self.frame.marks.is_empty() {
            if during.is_empty() {
                return self.call(Job::Mark(field), vec![member, amount], span);
            }
            self.frame.rules_during = during;
        }
        match self.frame.marks.iter().position(|mark| mark.field == field) {
            Some(earlier) if self.may_be_on_another_sheet(earlier) => {
                self.join_queue(earlier, member, amount, span)
            }
            Some(earlier) => self.wait_for_turn(earlier, member, amount, span),
            None => self.nested(span, |this| {
                let turn = this.new_turn(field);
                Node::Block(vec![
                    turn.member.set(member),
                    turn.amount.set(amount),
                    this.take_turns(field, turn),
                ])
            }),
        }
    }

    pub(super) fn mark_routine(&mut self, field: FieldId) -> Node {
        let turn = self.new_turn(field);
        Node::Block(vec![self.take_turns(field, turn)])
    }

    fn new_turn(&mut self, field: FieldId) -> Turn {
        Turn {
            member: self.member_argument(field),
            amount: self.temp(),
        }
    }

    /// Whether the sheet in hand might not be that of the mark at this position among those under way.
    /// The steps of any later one might be run again, for someone from its queue.
    fn may_be_on_another_sheet(&self, earlier: usize) -> bool {
        let mark = &self.frame.marks[earlier];
        let is_latest = earlier + 1 == self.frame.marks.len();
        self.model.fields[mark.field].whose == Whose::Character
            && (mark.sheets_deep != self.frame.sheets_deep
                || (self.model.marks_cross_sheets && !is_latest))
    }

    fn join_queue(&mut self, earlier: usize, member: Node, amount: Node, span: Span) -> Node {
        let queue = self.frame.marks[earlier].queue.unwrap_or_else(|| Queue {
            characters: ListRef::Pool(self.new_pool()),
            members: ListRef::Pool(self.new_pool()),
            amounts: ListRef::Pool(self.new_pool()),
        });
        self.frame.marks[earlier].queue = Some(queue);

        let mut steps = vec![];
        let amount = self.reusable(amount, &mut steps);
        let is_full = Node::Rows(queue.characters).with(BinOp::Ge, self.model.limits.cascade);
        let join = Node::Block(vec![
            is_full.then(self.endless_marking(self.frame.marks[earlier].field)),
            Node::Push(queue.characters, vec![Node::Who], span),
            Node::Push(queue.members, vec![member], span),
            Node::Push(queue.amounts, vec![amount.clone()], span),
        ]);
        amount.with(BinOp::Gt, 0).then(join).after(steps)
    }

    /// Runs one mark's steps, and runs them again for each that has joined the queue.
    fn again_for_queue(&mut self, field: FieldId, steps: Node, turn: Turn, queue: Queue) -> Node {
        let who = self.temp();
        let next = self.temp();
        let waiting = |list| Place::cell(list, next, 0).read();
        let pass = vec![
            on(who, steps),
            next.with(BinOp::Ge, Node::Rows(queue.characters))
                .then(Node::Break),
            who.set(waiting(queue.characters)),
            turn.member.set(waiting(queue.members)),
            turn.amount.set(waiting(queue.amounts)),
            next.update(BinOp::Add, 1),
        ];
        Node::Block(vec![
            Node::Empty(queue.characters),
            Node::Empty(queue.members),
            Node::Empty(queue.amounts),
            who.set(Node::Who),
            next.set(0),
            Node::repeat(pass, self.model.fields[field].head),
        ])
    }

    fn endless_marking(&self, field: FieldId) -> Node {
        let field = &self.model.fields[field];
        let message = Message::new(format!(
            "marking `{}` keeps marking it again: the `cascade` limit is {}",
            field.name.text, self.model.limits.cascade
        ));
        let help = "give its `on_marking` rule an `if` that stops it. `+=` changes a track and \
                fires no such rule";
        message.fault(field.head, help)
    }

    /// Adds to the marks that wait for the mark at this position among those under way.
    fn wait_for_turn(&mut self, earlier: usize, member: Node, amount: Node, span: Span) -> Node {
        let size = self.program().fields[self.frame.marks[earlier].field].len;
        self.budget.charge(8 * size);
        if self.frame.marks[earlier].waiting.is_empty() {
            self.frame.marks[earlier].waiting = (0..size).map(|_| self.temp()).collect();
        }

        let mut steps = vec![];
        let member = self.reusable(member, &mut steps);
        let amount = self.reusable(amount.with(BinOp::Max, 0), &mut steps);
        let add = |count: &Temp| count.set(count.get().op(BinOp::Add, amount.clone(), span));
        let additions = self.frame.marks[earlier].waiting.iter().map(add);
        member.select(additions.collect()).after(steps)
    }

    /// One turn, and then another for as long as there are marks waiting or overflowing.
    fn take_turns(&mut self, field: FieldId, turn: Turn) -> Node {
        let Some(marking) = &self.model.fields[field].marking else {
            return Node::NOTHING;
        };
        self.frame.marks.push(MarkUnderWay {
            field,
            waiting: vec![],
            sheets_deep: self.frame.sheets_deep,
            queue: None,
        });
        let mut steps = self.one_turn(field, marking, turn);
        let Some(MarkUnderWay { waiting, queue, .. }) = self.frame.marks.pop() else {
            return Node::NOTHING;
        };

        let overflow = marking.overflow.as_ref();
        let moves_on =
            overflow.is_some_and(|to| self.model.overflows_within_family(field, &to.into));
        if moves_on || !waiting.is_empty() {
            steps = self.again_while_waiting(field, steps, turn, &waiting);
        }
        if let Some(queue) = queue {
            // The first turn is on the sheet in hand, whose own writes are not otherwise seen as such.
            steps = Node::Block(vec![
                self.touch(),
                self.again_for_queue(field, steps, turn, queue),
            ]);
        }
        turn.amount.with(BinOp::Gt, 0).then(steps)
    }

    fn one_turn(&mut self, id: FieldId, marking: &'a Marking, turn: Turn) -> Node {
        let field = &self.model.fields[id];
        let span = field.head;
        let place = self.slot(id, turn.member);
        self.hold_in(turn.amount, marking.amount);
        let before = self.temp_for(marking.before);
        let target = self.temp();
        let excess = self.temp_for(marking.excess);

        let marked = match &marking.formula {
            Some(formula) => self.expr(formula),
            None => before.get().op(field.counts.marking(), turn.amount, span),
        };
        let beyond_the_end = match field.counts {
            Counts::Up => target.get().op(BinOp::Sub, place.read(), span),
            Counts::Down => place.read().op(BinOp::Sub, target, span),
        };
        let rules = self.marking_rules(id, marking, turn.member);
        let overflow = match &marking.overflow {
            Some(overflow) => self.overflow(id, overflow, turn, excess),
            None => Node::NOTHING,
        };

        // What a fallen `max` squeezes out is no part of this mark's excess.
        let mut steps = vec![];
        if field.is_squeezing_watched {
            steps.push(self.hold_within_range(id, turn.member.get(), span));
        }
        steps.push(before.set(place.read()));

        let mark = [
            target.set(marked),
            self.move_to(id, turn.member.get(), target.get(), span),
            excess.set(beyond_the_end.with(BinOp::Max, 0)),
            self.restarts_for_field(id, turn.member),
            rules,
        ];
        if self.model.may_be_absent(id) {
            let passes_on = excess.set(turn.amount);
            steps.push(
                self.has(id, turn.member.get())
                    .either(Node::Block(mark.into()), passes_on),
            );
        } else {
            steps.extend(mark);
        }
        excess.with(BinOp::Gt, 0).then(overflow).after(steps)
    }

    fn overflow(
        &mut self,
        field: FieldId,
        overflow: &'a Overflow,
        turn: Turn,
        excess: Temp,
    ) -> Node {
        let into = &overflow.into;
        let next = self.member_of(into);
        if !self.model.overflows_within_family(field, into) {
            return self.mark(into.field, next, excess.get(), &[], into.span);
        }

        let mut steps = vec![];
        let next = self.reusable(next, &mut steps);
        let moves_on = next.clone().with(BinOp::Ne, turn.member);
        let next_turn = vec![
            turn.member.set(next),
            turn.amount.set(excess),
            Node::Continue,
        ];
        moves_on.then(Node::Block(next_turn)).after(steps)
    }

    /// Runs one turn's steps, and runs them again for each member that has marks waiting.
    fn again_while_waiting(
        &mut self,
        id: FieldId,
        steps: Node,
        turn: Turn,
        waiting: &[Temp],
    ) -> Node {
        let field = &self.model.fields[id];
        let turns = self.temp();
        let most = self.model.limits.cascade;

        let mut next_turn = vec![];
        for (member, count) in waiting.iter().enumerate() {
            let take = vec![
                turn.member.set(member),
                turn.amount.set(*count),
                count.set(0),
            ];
            next_turn.push((count.get(), Node::Block(take)));
        }

        let pass = vec![
            steps,
            Node::branch(next_turn, Node::Break),
            turns.update(BinOp::Add, 1),
            turns.with(BinOp::Gt, most).then(self.endless_marking(id)),
        ];

        let counts = waiting.iter().chain([&turns]);
        Node::repeat(pass, field.head).after(counts.map(|count| count.set(0)).collect())
    }

    /// The ends between which marks move a member.
    pub(super) fn range_of_marks(&mut self, field: FieldId, member: &Node) -> Range {
        match self.model.fields[field].ty {
            Type::Flag => Range::between(0, 1),
            Type::Option(set) => Range::between(0, self.model.sets[set].members.len() - 1),
            _ => self.range_of(field, member),
        }
    }

    /// Assigning holds only numbers within their ends, since nothing but marks can push a flag or
    /// an option outside them.
    pub(super) fn move_to(
        &mut self,
        field: FieldId,
        member: Node,
        mut value: Node,
        span: Span,
    ) -> Node {
        if !self.model.fields[field].ty.is_counted() {
            value = self.range_of_marks(field, &member).clamp(value);
        }
        self.call(Job::Assign(field), vec![member, value], span)
    }
}
