//! Holding ranges that rest on other sheets.
//!
//! Sheet by sheet will not do, since the first character's range may rest on a value that the last
//! character's range is about to lower. So each field is held on every sheet before the next field
//! is, in the order in which their ranges read each other. A field whose range reads that same
//! field on another sheet is held again until nothing moves.

use super::{Lowerer, characters::at_table};
use crate::{
    ir::{BinOp, Crowd, Node, Storage},
    model::{FieldId, Whose},
    source::Span,
};

impl Lowerer<'_> {
    /// Holds each field that `is_wanted`, for everyone and for the table.
    pub(super) fn hold_across_sheets(
        &mut self,
        is_wanted: impl Fn(FieldId) -> bool,
        span: Span,
    ) -> Node {
        let model = self.model;
        let mut steps = vec![];
        for &field in &model.starting_order {
            if !is_wanted(field) {
                continue;
            }
            let holds = self.hold_within_ranges(&[field], span);
            steps.push(match model.fields[field].whose {
                Whose::Table => at_table(Node::Block(holds)),
                _ if self.rests_on_itself_elsewhere(field) => self.until_steady(field, holds, span),
                _ => self.on_each_sheet(Crowd::Everyone, Node::Block(holds), span),
            });
        }
        Node::Block(steps)
    }

    fn rests_on_itself_elsewhere(&mut self, field: FieldId) -> bool {
        let limits = self.routines_of_limits(field);
        let field = &self.program().fields[field];
        let mut slots = (field.first..field.first + field.len).map(Storage::Slot);
        slots.any(|slot| {
            let mut summaries = limits.iter().map(|limit| self.summary(*limit));
            summaries.any(|summary| summary.others.reads.contains(&slot))
        })
    }

    /// `holds` has the step for each of the field's members.
    fn until_steady(&mut self, field: FieldId, holds: Vec<Node>, span: Span) -> Node {
        let old = self.temp();
        let has_moved = self.temp();
        let mut steps = vec![];
        for (member, hold) in holds.into_iter().enumerate() {
            let value = self.slot(field, member).read();
            steps.extend([
                old.set(value.clone()),
                hold,
                value.with(BinOp::Ne, old).then(has_moved.set(1)),
            ]);
        }
        let pass = vec![
            has_moved.set(0),
            self.on_each_sheet(Crowd::Everyone, Node::Block(steps), span),
            has_moved.get().negated().then(Node::Break),
        ];
        Node::repeat(pass, span)
    }
}
