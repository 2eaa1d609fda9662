//! Taking marks off.

use super::{Job, Lowerer, expr::RowOrder, lists::remove_row};
use crate::{
    declare::Counts,
    ir::{BinOp, Node},
    model::{Clear, Cleared, FieldId},
    source::Span,
};

impl<'a> Lowerer<'a> {
    pub(super) fn clear(&mut self, clear: &'a Clear) -> Node {
        let span = clear.span;
        let mut steps = vec![];
        let member = match &clear.cleared {
            Cleared::One(place) => self.member_of(place),
            Cleared::List(_) | Cleared::Family(..) => Node::NOTHING,
        };
        let member = self.reusable(member, &mut steps);
        let amount = clear.amount.as_ref().map(|amount| self.expr(amount));
        let amount = amount.map(|amount| self.beforehand(clear.sheet, amount, &mut steps));
        let cleared = self.acting_on(clear.sheet, |this| {
            this.clear_in_hand(&clear.cleared, member, amount, span)
        });
        cleared.after(steps)
    }

    /// `member` is cheap to read, and is that of one track.
    fn clear_in_hand(
        &mut self,
        cleared: &Cleared,
        member: Node,
        amount: Option<Node>,
        span: Span,
    ) -> Node {
        match cleared {
            Cleared::List(list) => self.each_row(RowOrder::PassesCommute, *list, span, |_, row| {
                remove_row(*list, row.get(), span)
            }),
            Cleared::Family(field, set) => {
                let kept = self.temp();
                let each = self.each_option(*set, span, |this, member| match amount {
                    Some(_) => this.take_marks_off(*field, member.get(), kept.get(), span),
                    None => this.take_all_marks_off(*field, member.get(), span),
                });
                Node::Block(vec![kept.set(amount.unwrap_or(Node::NOTHING)), each])
            }
            Cleared::One(place) => match amount {
                Some(amount) => self.take_marks_off(place.field, member, amount, span),
                None => self.take_all_marks_off(place.field, member, span),
            },
        }
    }

    /// `member` is cheap to read.
    pub(super) fn take_marks_off(
        &mut self,
        id: FieldId,
        member: Node,
        amount: Node,
        span: Span,
    ) -> Node {
        let field = &self.model.fields[id];
        let place = self.slot(id, member.clone());
        let amount = amount.with(BinOp::Max, 0);
        let mut value = match field.counts {
            Counts::Up => place.read().op(BinOp::Sub, amount, span),
            Counts::Down => place.read().op(BinOp::Add, amount, span),
        };

        // Below 0 there are no marks to take off.
        if field.counts == Counts::Up && field.declares_min {
            value = value.with(BinOp::Max, place.read().with(BinOp::Min, 0));
        }
        self.move_to(id, member, value, span)
    }

    fn take_all_marks_off(&mut self, field: FieldId, member: Node, span: Span) -> Node {
        let unmarked = self.unmarked(field, &member).unwrap_or(Node::Const(0));
        self.call(Job::Assign(field), vec![member, unmarked], span)
    }

    /// The value of a track with no marks on it, if it has such an end.
    pub(super) fn unmarked(&mut self, field: FieldId, member: &Node) -> Option<Node> {
        let range = self.range_of(field, member);
        match self.model.fields[field].counts {
            Counts::Up => Some(range.clamp(0)),
            Counts::Down => range.max,
        }
    }
}
