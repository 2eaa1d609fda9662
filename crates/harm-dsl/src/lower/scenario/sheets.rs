//! The lines that fill in a sheet, or change who is in the game.

use super::{on_line, subjects::given};
use crate::{
    ir::{ABSENT, BinOp, ListRef, Node, Place, Point},
    lower::{Job, Lowerer, characters::at_table, corrections::if_present},
    model::{Answers, Correction, GivenValues, Leaving, NewCharacter, Sheet, Subject, Type, Whose},
    source::Span,
};

/// A line's values, ready for a sheet.
struct Filling {
    /// One for each field slot.
    slots: Vec<Node>,
    /// The steps that add the entries.
    entries: Vec<Node>,
}

impl<'a> Lowerer<'a> {
    pub(super) fn lay_table(&mut self, span: Span) -> Node {
        let slots = vec![Node::Const(ABSENT); self.program().field_slots];
        on_line(
            at_table(self.call(Job::Create(Whose::Table), slots, span)),
            span,
        )
    }

    pub(super) fn character(&mut self, character: &'a NewCharacter, span: Span) -> Node {
        self.budget.charge(self.lowered.sheet_size);
        let mut steps = vec![];
        let Filling { slots, entries } = self.filling(&character.values, &mut steps, span);

        // An entry may read the fields, and a field's start or range may read the entries. So with
        // any entries, the fields are filled in before them and again afterwards.
        let mut create = vec![Node::trace(Point::Created, span, slots.clone())];
        if !entries.is_empty() {
            create.push(self.call(Job::StartFields, slots.clone(), span));
        }
        create.extend(entries);
        create.push(Node::Call(self.program().character.create, slots));
        steps.push(self.on_sheet(Sheet::Of(character.who), Node::Block(create)));
        Node::Line(
            Box::new(Node::Block(steps)),
            self.answers(&character.answers),
            span,
        )
    }

    /// Adds the steps that work the values out to `steps`.
    fn filling(&mut self, values: &'a GivenValues, steps: &mut Vec<Node>, span: Span) -> Filling {
        let mut slots = vec![Node::Const(ABSENT); self.program().field_slots];
        for given in &values.fields {
            let value = self.temp();
            steps.push(value.set(self.expr(&given.value)));
            // A whole family's value gives way to a member's own.
            let is_for_one_member = given.members.len() == 1;
            let first = self.program().fields[given.field].first;
            for member in given.members.clone() {
                let slot = &mut slots[first + member];
                if is_for_one_member || slot.constant() == Some(ABSENT) {
                    *slot = value.get();
                }
            }
        }
        let mut entries = vec![];
        for entry in &values.entries {
            let arguments = self.arguments(&entry.arguments).into_iter();
            let arguments = arguments
                .map(|argument| self.reusable(argument, steps))
                .collect();
            entries.push(self.call(Job::StartWith(entry.list), arguments, span));
        }
        Filling { slots, entries }
    }

    pub(super) fn set_line(&mut self, line: &'a Correction, span: Span) -> Node {
        let mut steps = vec![];
        if !line.shared.is_empty() {
            steps.push(at_table(self.correct_with(
                &line.shared,
                Whose::Table,
                span,
            )));
        }
        let entries = line
            .own
            .entries
            .iter()
            .flat_map(|entry| given(&entry.arguments));
        let values = line
            .own
            .fields
            .iter()
            .map(|field| &field.value)
            .chain(entries);
        steps.push(
            self.for_subjects(&line.subjects, values.collect(), span, |this| {
                this.correct_with(&line.own, Whose::Character, span)
            }),
        );
        Node::Line(
            Box::new(Node::Block(steps)),
            self.answers(&line.answers),
            span,
        )
    }

    fn correct_with(&mut self, values: &'a GivenValues, whose: Whose, span: Span) -> Node {
        let mut steps = vec![];
        let Filling { slots, entries } = self.filling(values, &mut steps, span);
        steps.push(Node::trace(
            Point::Corrected(values.lists.clone()),
            span,
            slots.clone(),
        ));
        steps.extend(
            values
                .lists
                .iter()
                .map(|list| Node::Empty(ListRef::Sheet(*list))),
        );
        steps.extend(entries);
        steps.push(self.call(Job::Correct(whose), slots, span));
        Node::Block(steps)
    }

    pub(super) fn reset_line(
        &mut self,
        subjects: &'a [Subject],
        answers: &'a [Answers],
        span: Span,
    ) -> Node {
        let reset = self.for_subjects(subjects, vec![], span, |this| {
            Node::Block(vec![
                Node::trace(Point::Reset, span, vec![]),
                this.call(Job::Remake, vec![], span),
            ])
        });
        Node::Line(Box::new(reset), self.answers(answers), span)
    }

    pub(super) fn leave_line(&mut self, leaving: &'a Leaving, span: Span) -> Node {
        let mut steps = vec![];
        for name in &leaving.leavers {
            steps.push(Node::trace(Point::Left(name.clone()), span, vec![]));
        }
        for variable in &leaving.variables {
            let place = self.place_of_variable(*variable);
            steps.push(place.write(if_present(place.read())));
        }
        for (id, result) in self.model.results.iter_enumerated() {
            if result.ty == Type::Character {
                let place = Place::Global(self.program().global_of_result(id));
                steps.push(
                    place
                        .read()
                        .with(BinOp::Ne, ABSENT)
                        .then(place.write(if_present(place.read()))),
                );
            }
        }
        steps.push(self.call(Job::ForgetDeparted, vec![], span));
        Node::Line(
            Box::new(Node::Block(steps)),
            self.answers(&leaving.answers),
            span,
        )
    }
}
