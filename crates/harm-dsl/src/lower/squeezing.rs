//! Members that share one row of boxes, and the marks that a falling `max` squeezes out.
//!
//! Where a rule has `on_squeezing`, each member has a scratch slot that counts what it has lost in
//! that way. The rule watches that count rise, and the count is wiped once all has settled.

use super::{Job, Lowerer, frame::Temp};
use crate::{
    ir::{BinOp, Node, Place},
    model::{FieldId, FieldRef, Share},
    source::Span,
};

impl<'a> Lowerer<'a> {
    pub(super) fn share(&mut self, share: &'a Share, span: Span) -> Node {
        let field = &self.model.fields[share.field];
        let this = field
            .this
            .map_or(Node::Const(0), |this| self.temp_of(this).get());
        let mut left = self.expr(&share.total);
        for other in 1..self.model.size_of(field) {
            let is_later = this.clone().with(BinOp::Lt, other);
            left = left.op(
                BinOp::Sub,
                is_later.then(self.slot(share.field, other).read()),
                span,
            );
        }
        if let Some(own) = &share.own {
            left = left.with(BinOp::Min, self.expr(own));
        }
        left.with(BinOp::Max, 0)
    }

    /// Sets a member of a shared row, and then holds the earlier ones to what it leaves them.
    pub(super) fn assign_in_row(&mut self, field: FieldId) -> Node {
        let member = self.temp();
        let value = self.temp();
        let head = self.model.fields[field].head;
        let mut steps = vec![self.call(
            Job::AssignAlone(field),
            vec![member.get(), value.get()],
            head,
        )];
        for earlier in (0..self.program().fields[field].len - 1).rev() {
            let as_it_is = vec![earlier.into(), self.slot(field, earlier).read()];
            let hold = self.call(Job::AssignAlone(field), as_it_is, head);
            steps.push(member.with(BinOp::Gt, earlier).then(hold));
        }
        Node::Block(steps)
    }

    /// Where a member's losses are counted, if any rule watches them.
    fn losses(&self, field: FieldId, member: impl Into<Node>) -> Option<Place> {
        let first = *self.lowered.scratch.squeezed.get(&field)?;
        Some(Place::Member {
            first,
            len: self.program().fields[field].len,
            index: Box::new(member.into()),
        })
    }

    pub(super) fn squeezed(&mut self, track: &'a FieldRef) -> Node {
        let member = self.member_of(track);
        self.losses(track.field, member)
            .map_or(Node::NOTHING, |losses| losses.read())
    }

    /// Counts what a member has just lost to its range. It held `old`, and was to be given `wanted`.
    pub(super) fn count_losses(
        &self,
        field: FieldId,
        member: Temp,
        old: Temp,
        wanted: Temp,
    ) -> Option<Node> {
        let losses = self.losses(field, member)?;
        let head = self.model.fields[field].head;
        let lost =
            old.with(BinOp::Min, wanted)
                .op(BinOp::Sub, self.slot(field, member).read(), head);
        Some(losses.write(losses.read().op(BinOp::Add, lost.with(BinOp::Max, 0), head)))
    }

    /// Wipes the counts of these fields.
    pub(super) fn forget_losses(&self, fields: impl IntoIterator<Item = FieldId>) -> Vec<Node> {
        let mut steps = vec![];
        for field in fields {
            let members = 0..self.program().fields[field].len;
            steps.extend(members.filter_map(|member| Some(self.losses(field, member)?.write(0))));
        }
        steps
    }
}
