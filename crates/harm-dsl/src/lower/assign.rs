//! `=`, `+=` and `-=`.

use super::{Job, Lowerer, lists::cell_at};
use crate::{
    ir::{BinOp, Node},
    model::{Assignment, Change, Place},
    source::Span,
};

impl<'a> Lowerer<'a> {
    pub(super) fn assignment(&mut self, assignment: &'a Assignment, span: Span) -> Node {
        let change = &assignment.change;
        let mut steps = vec![];
        let assign = match &assignment.place {
            Place::Local { local, read } => {
                let old = self.expr(read);
                self.temp_of(*local).set(self.changed(old, change, span))
            }
            Place::Cell { list, entry, cell } => {
                let row = self.expr(entry);
                let row = self.reusable(row, &mut steps);
                let sheet = entry.ty.sheet_of_entry();
                let old = self.on_sheet(sheet, cell_at(*list, row.clone(), *cell).read());
                let new = self.changed(old, change, span);
                let new = self.beforehand(sheet, new, &mut steps);
                self.acting_on(sheet, |this| {
                    this.call(Job::AssignCell(*list, *cell), vec![row, new], span)
                })
            }
            Place::Field(sheet, place) => {
                let member = self.member_of(place);
                let member = self.reusable(member, &mut steps);
                if self.model.may_be_absent(place.field) {
                    let check = self.check_has(place, member.clone());
                    steps.push(self.on_sheet(*sheet, check));
                }
                let old = self.on_sheet(*sheet, self.slot(place.field, member.clone()).read());
                let new = self.changed(old, change, span);
                let new = self.beforehand(*sheet, new, &mut steps);
                self.acting_on(*sheet, |this| {
                    this.call(Job::Assign(place.field), vec![member, new], span)
                })
            }
        };
        assign.after(steps)
    }

    /// What a change makes of `old`, which is cheap to read.
    fn changed(&mut self, old: Node, change: &'a Change, span: Span) -> Node {
        match change {
            Change::To(value) => self.expr(value),
            Change::By(op, amount) => old.op(*op, self.expr(amount), span),
            Change::Membership { op, set, option } => {
                let mut steps = vec![];
                let weight = self.expr(option);
                let weight = self.reusable(weight, &mut steps);

                // `+=` adds one copy if there is none, and `-=` takes all the copies out.
                let held = self.copies_in(*set, old.clone(), weight.clone());
                let copies = match op {
                    BinOp::Add => held.negated(),
                    _ => held,
                };
                old.with(*op, copies.with(BinOp::Mul, weight)).after(steps)
            }
        }
    }
}
