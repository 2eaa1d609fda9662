//! Stats, tracks and members that only some characters have.
//!
//! Every sheet has a slot for each. While a character lacks one, its slot is held at its starting
//! value, and whatever goes through its family passes it over.

use super::{Job, Lowerer, expr::uniform, message::Message};
use crate::{
    ir::{BinOp, Node},
    model::{FieldId, FieldRef, Sheet, Type},
    source::Span,
};

impl Lowerer<'_> {
    pub(super) fn presence(&mut self, id: FieldId) -> Node {
        let field = &self.model.fields[id];
        let member = self.member_argument(id);
        let own = self.test(field.only_if.as_ref());
        match self.model.presence_follows(id) {
            Some(listing) => Node::All(vec![self.has(listing, member.get()), own]),
            None => own,
        }
    }

    /// Whether the character in hand has this member.
    pub(super) fn has(&mut self, field: FieldId, member: Node) -> Node {
        if !self.model.may_be_absent(field) {
            return Node::TRUE;
        }
        self.call(
            Job::Presence(field),
            vec![member],
            self.model.fields[field].head,
        )
    }

    /// Stops play if a step names a member that the character lacks. `member` is cheap to read.
    pub(super) fn check_has(&mut self, place: &FieldRef, member: Node) -> Node {
        let lacks = self.has(place.field, member.clone()).negated();
        let help = "test `has(…)` first, or refuse the event with `refused_if`";
        lacks.then(self.lacking(place.field, member).fault(place.span, help))
    }

    pub(super) fn lacking(&self, field: FieldId, member: Node) -> Message {
        let field = &self.model.fields[field];
        let name = &field.name.text;
        let start = Message::new("this character has no `");
        match field.family.map(Type::Option) {
            None => start.text(format!("{name}`")),
            Some(ty) if field.names_members => start.value(member, ty).text("`"),
            Some(ty) => start.text(format!("{name}[")).value(member, ty).text("]`"),
        }
    }

    /// Counts the members that there are, picks a place among them, and then finds who has it.
    pub(super) fn random_member(&mut self, sheet: Sheet, id: FieldId, span: Span) -> Node {
        let field = &self.model.fields[id];
        let members = 0..self.model.size_of(field);
        let place = self.temp();

        let mut steps = vec![place.set(0)];
        let mut arms = vec![];
        for member in members {
            let has = self.has(id, member.into());
            steps.push(place.update(BinOp::Add, has.clone()));
            let is_picked = vec![place.update(BinOp::Sub, has), place.with(BinOp::Lt, 0)];
            arms.push((Node::Block(is_picked), member.into()));
        }

        let none = Message::new(format!(
            "this character has no member of `{}`",
            field.name.text
        ));
        steps.push(
            place
                .get()
                .negated()
                .then(none.fault(span, "check its `only_if`")),
        );
        steps.push(place.set(uniform(place, span)));
        self.on_sheet(sheet, Node::branch(arms, Node::NOTHING).after(steps))
    }
}
