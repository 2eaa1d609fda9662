//! Stats and tracks: their ranges, their starting values, and setting them.

use super::{Job, Lowerer, frame::Temp, ranges::Range};
use crate::{
    declare::Counts,
    ir::{BinOp, Node, Place, Point},
    model::{Expr, FieldId, FieldRef, RoutineId},
    source::Span,
};

impl<'a> Lowerer<'a> {
    /// Where a field's member is kept.
    pub(super) fn slot(&self, field: FieldId, member: impl Into<Node>) -> Place {
        self.program().fields[field].place(member)
    }

    /// The position of the member that is named. A field that is no family has just member 0.
    pub(super) fn member_of(&mut self, place: &'a FieldRef) -> Node {
        self.expr_or(place.member.as_deref(), 0)
    }

    /// The first argument of a field's routines. A family's own expressions call it `this`.
    pub(super) fn member_argument(&mut self, field: FieldId) -> Temp {
        self.temp_for(self.model.fields[field].this)
    }

    pub(super) fn end(&mut self, field: FieldId, end: Option<&'a Expr>) -> Option<Node> {
        self.member_argument(field);
        Some(self.expr(end?))
    }

    /// The routines for a field's `min` and `max`, where it has them.
    pub(super) fn routines_of_ends(&mut self, id: FieldId) -> [Option<RoutineId>; 2] {
        let field = &self.model.fields[id];
        let mut routine =
            |end: &Option<Expr>, job| end.as_ref().map(|_| self.routine(job, field.head));
        [
            routine(&field.range.min, Job::Min(id)),
            routine(&field.range.max, Job::Max(id)),
        ]
    }

    /// The routines that decide what values a field can hold.
    pub(super) fn routines_of_limits(&mut self, id: FieldId) -> Vec<RoutineId> {
        let ends = self.routines_of_ends(id);
        ends.into_iter()
            .chain([self.routine_of_presence(id)])
            .flatten()
            .collect()
    }

    pub(super) fn routine_of_presence(&mut self, id: FieldId) -> Option<RoutineId> {
        let head = self.model.fields[id].head;
        self.model
            .may_be_absent(id)
            .then(|| self.routine(Job::Presence(id), head))
    }

    /// Gives a member the value that it has, which holds it within its range. `member` is cheap to
    /// read.
    pub(super) fn hold_within_range(&mut self, field: FieldId, member: Node, span: Span) -> Node {
        let value = self.slot(field, member.clone()).read();
        self.call(Job::Assign(field), vec![member, value], span)
    }

    /// The range of a member that is cheap to read.
    pub(super) fn range_of(&mut self, id: FieldId, member: &Node) -> Range {
        let field = &self.model.fields[id];
        let mut call = |end: &Option<Expr>, job| {
            end.as_ref()
                .map(|_| self.call(job, vec![member.clone()], field.head))
        };
        Range {
            min: call(&field.range.min, Job::Min(id)),
            max: call(&field.range.max, Job::Max(id)),
        }
    }

    /// Unless it says otherwise, a track starts with no marks.
    pub(super) fn start(&mut self, id: FieldId) -> Node {
        let field = &self.model.fields[id];
        let member = self.member_argument(id);
        let range = self.range_of(id, &member.get());
        let start = match (&field.start, &range.max) {
            (Some(start), _) => self.expr(start),
            (None, Some(full)) if field.counts == Counts::Down => full.clone(),
            (None, _) => Node::Const(0),
        };
        range.clamp(start)
    }

    pub(super) fn assign_field(&mut self, field: FieldId) -> Node {
        let member = self.temp();
        let value = self.temp();
        let old = self.temp();
        let place = self.slot(field, member);
        let head = self.model.fields[field].head;
        let new = self.range_of(field, &member.get()).clamp(value);
        let mut set = vec![place.write(new)];
        set.extend(self.count_losses(field, member, old, value));
        if self.model.may_be_absent(field) {
            let start = self.call(Job::Start(field), vec![member.get()], head);
            set = vec![
                self.has(field, member.get())
                    .either(Node::Block(set), place.write(start)),
            ];
        }

        let told = vec![member.get(), old.get(), place.read()];
        let on_change = Node::Block(vec![
            Node::trace(Point::Changed(field), head, told),
            self.restarts_for_field(field, member),
        ]);
        let mut steps = vec![old.set(place.read())];
        steps.extend(set);
        steps.push(place.read().with(BinOp::Ne, old).then(on_change));
        Node::Block(steps)
    }
}
