//! Filling in a sheet: a new one, a corrected one, or a saved one under rules that may have changed.
//! No rule fires.

use super::{Job, Lowerer, expr::RowOrder, frame::Temp, lists::cell_at};
use crate::{
    ir::{ABSENT, BinOp, Node, Place, Point},
    model::{Entries, FieldId, ListId, Whose},
    source::Span,
};

/// One of the field slots, as a routine that takes a value for each sees it.
struct Slot {
    field: FieldId,
    member: usize,
    place: Place,
    /// Its value, or absent.
    given: Temp,
    head: Span,
}

impl Slot {
    fn take_given(&self) -> Node {
        self.given.is_given().then(self.place.write(self.given))
    }
}

impl<'a> Lowerer<'a> {
    /// Takes an argument for each field slot, and gives those that this kind of sheet uses. Each comes
    /// after those that its start reads.
    fn slot_arguments(&mut self, whose: Whose) -> Vec<Slot> {
        let given: Vec<Temp> = (0..self.program().field_slots)
            .map(|_| self.temp())
            .collect();
        let mut slots = vec![];
        for &field in &self.model.starting_order {
            let layout = &self.program().fields[field];
            if layout.whose != whose {
                continue;
            }
            slots.extend((0..layout.len).map(|member| Slot {
                field,
                member,
                place: layout.place(member),
                given: given[layout.first + member],
                head: self.model.fields[field].head,
            }));
        }
        slots
    }

    fn start_afresh(&mut self, slot: &Slot) -> Node {
        let start = self.call(Job::Start(slot.field), vec![slot.member.into()], slot.head);
        slot.place.write(start)
    }

    pub(super) fn start_fields(&mut self, whose: Whose) -> Node {
        let slots = self.slot_arguments(whose);
        Node::Block(self.fill(&slots))
    }

    /// What is given goes in first, since a start or a range may read it.
    fn fill(&mut self, slots: &[Slot]) -> Vec<Node> {
        let mut steps: Vec<Node> = slots.iter().map(Slot::take_given).collect();
        for slot in slots {
            steps.push(
                slot.given
                    .is_given()
                    .negated()
                    .then(self.start_afresh(slot)),
            );
        }
        steps
    }

    /// A value for a whole family is for just the members that the character has. Any other value
    /// for one that they lack is a mistake.
    fn leave_out_if_lacked(&mut self, members: &[Slot]) -> Vec<Node> {
        let is_for_all = match members {
            [_] => Node::Const(0),
            _ => Node::All(members.iter().map(|slot| slot.given.is_given()).collect()),
        };
        let is_whole = self.temp();
        let mut steps = vec![is_whole.set(is_for_all)];
        for slot in members {
            let help = "leave it out, or also give what its `only_if` asks for";
            let mistake = self
                .lacking(slot.field, slot.member.into())
                .fault(slot.head, help);
            let leave_out = Node::Block(vec![slot.given.set(ABSENT), self.start_afresh(slot)]);
            let lacks = self.has(slot.field, slot.member.into()).negated();
            let is_given_in_vain = Node::All(vec![slot.given.is_given(), lacks]);
            steps.push(is_given_in_vain.then(is_whole.get().either(leave_out, mistake)));
        }
        steps
    }

    pub(super) fn create(&mut self, whose: Whose) -> Node {
        let slots = self.slot_arguments(whose);
        let mut steps = self.fill(&slots);
        steps.extend(self.check_given(&slots));
        steps.push(self.call(Job::Timers(whose), vec![], self.model.head()));
        steps.push(self.refresh_dependants(whose));
        Node::Block(steps)
    }

    /// All the values go in before any is checked, since one may be another's `max`.
    pub(super) fn correct(&mut self, whose: Whose) -> Node {
        let slots = self.slot_arguments(whose);
        let old = self.temp();
        let mut steps = vec![];
        for slot in &slots {
            let told = vec![slot.member.into(), old.get(), slot.given.get()];
            let change = vec![
                old.set(slot.place.read()),
                slot.place.write(slot.given),
                old.with(BinOp::Ne, slot.given).then(Node::trace(
                    Point::Changed(slot.field),
                    slot.head,
                    told,
                )),
            ];
            steps.push(slot.given.is_given().then(Node::Block(change)));
        }
        steps.extend(self.check_given(&slots));
        steps.push(self.call(Job::Refresh(whose), vec![], self.model.head()));
        steps.push(self.refresh_dependants(whose));
        Node::Block(steps)
    }

    /// The steps that stop play for a value that its slot cannot have.
    fn check_given(&mut self, slots: &[Slot]) -> Vec<Node> {
        let mut steps = vec![];
        for members in slots.chunk_by(|one, next| one.field == next.field) {
            if self.model.may_be_absent(members[0].field) {
                steps.extend(self.leave_out_if_lacked(members));
            }
        }
        for slot in slots {
            let field = &self.model.fields[slot.field];
            let name = self.model.member_name(field, slot.member);
            let range = self.range_of(slot.field, &slot.member.into());
            let check = range.check(slot.given.get(), field.ty, &name, slot.head);
            steps.push(slot.given.is_given().then(check));
        }
        steps
    }

    /// Holds each saved value in its range. One that is absent starts afresh.
    pub(super) fn refit_fields(&mut self, whose: Whose) -> Node {
        let slots = self.slot_arguments(whose);
        let mut steps: Vec<Node> = slots.iter().map(Slot::take_given).collect();
        for slot in &slots {
            let held = self.hold_within_range(slot.field, slot.member.into(), slot.head);
            steps.push(slot.given.is_given().either(held, self.start_afresh(slot)));
        }
        let fields = &self.model.fields;
        steps.extend(
            self.forget_losses(fields.keys().filter(|field| fields[*field].whose == whose)),
        );
        Node::Block(steps)
    }

    /// Gives each absent cell of a list its default, and then starts and stops the timers.
    pub(super) fn refit_lists(&mut self, whose: Whose) -> Node {
        let mut steps = vec![];
        for (id, list) in self.model.lists.iter_enumerated() {
            if let Some(entries) = &list.body
                && list.whose == whose
            {
                steps.push(
                    self.each_row(RowOrder::MayMatter, id, list.head, |this, row| {
                        this.refit_row(id, entries, row)
                    }),
                );
            }
        }
        steps.push(self.call(Job::Timers(whose), vec![], self.model.head()));
        Node::Block(steps)
    }

    fn refit_row(&mut self, list: ListId, entries: &'a Entries, row: Temp) -> Node {
        let mut steps = vec![];
        for (id, cell) in entries.cells.iter_enumerated() {
            let place = cell_at(list, row, id);
            if let Some(allowed) = &cell.declared {
                let default = self.expr_or(allowed.default.as_ref(), 0);
                let start = self.range(&allowed.range).clamp(default);
                steps.push(
                    place
                        .read()
                        .with(BinOp::Eq, ABSENT)
                        .then(place.write(start)),
                );
            }
            steps.push(self.temp_for(cell.local).set(place.read()));
        }
        Node::Block(steps)
    }
}
