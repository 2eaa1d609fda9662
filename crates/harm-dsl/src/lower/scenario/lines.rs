//! The lines that make things happen: characters, events and blocks.

use super::on_line;
use crate::{
    ir::{ABSENT, BinOp, EventCall, Node, Place, Point, Repeat},
    lower::{Job, Lowerer, expr::on_sheet, message::Message},
    model::{
        Branch, EventLine, Expr, Line, LineKind, NewCharacter, ObservedLine, RepeatLines, Sheet,
        Spanned,
    },
    source::Span,
};

impl<'a> Lowerer<'a> {
    fn lines(&mut self, lines: &'a [Line]) -> Node {
        self.borrowing_locals(|this| {
            let nodes = lines
                .iter()
                .map(|line| this.nested(line.span, |this| this.line(line)));
            Node::Block(nodes.collect())
        })
    }

    pub(super) fn line(&mut self, line: &'a Line) -> Node {
        // The local of a `let` lasts for the rest of its block.
        if let LineKind::Let(local, _) = line.kind {
            self.temp_for(local);
        }
        self.borrowing_locals(|this| this.line_of_kind(&line.kind, line.span))
    }

    fn line_of_kind(&mut self, kind: &'a LineKind, span: Span) -> Node {
        match kind {
            LineKind::Character(character) => self.character(character, span),
            LineKind::Variable {
                variable,
                name,
                value,
            } => {
                let point = Point::Let(name.clone(), value.ty);
                self.keep_and_tell(self.place_of_variable(*variable), value, point, span)
            }
            LineKind::Let(local, value) => {
                let point = Point::Let(self.index.locals[*local].name.text.clone(), value.ty);
                self.keep_and_tell(Place::Local(self.temp_of(*local).0), value, point, span)
            }
            LineKind::Show { name, value } => {
                let place = Place::Local(self.temp().0);
                self.keep_and_tell(place, value, Point::Measured(name.clone(), value.ty), span)
            }
            LineKind::If(branches, otherwise) => self.if_line(branches, otherwise),
            LineKind::Repeat(repeat) => self.repeat_line(repeat, span),
            LineKind::Event(event) => self.event_line(event, span),
            LineKind::Wait(wait) => self.wait(wait, span),
            LineKind::Expect(expectation) => on_line(self.expectation(expectation), span),
            LineKind::Observed(observed) => self.observed_line(observed),
        }
    }

    fn observed_line(&mut self, observed: &'a ObservedLine) -> Node {
        let mut steps = vec![];
        for observation in &observed.observations {
            steps.push(self.temp_for(observation.local).set(0));
        }
        // The observers run in the middle of the line, so they must not share its locals.
        let mut line = self.line_of_kind(&observed.line.kind, observed.line.span);
        if let Node::Line(_, answers, _) = &mut line {
            for observation in &observed.observations {
                self.observe(observation, answers);
            }
        }
        steps.push(line);
        self.lines(&observed.checks).after(steps)
    }

    fn keep_and_tell(&mut self, place: Place, value: &'a Expr, point: Point, span: Span) -> Node {
        let keep = place.write(self.expr(value));
        let tell = Node::trace(point, span, vec![place.read()]);
        on_line(Node::Block(vec![keep, tell]), span)
    }

    fn if_line(
        &mut self,
        branches: &'a [Spanned<Branch<Vec<Line>>>],
        otherwise: &'a [Line],
    ) -> Node {
        let mut arms = vec![];
        for Spanned {
            value: branch,
            span,
        } in branches
        {
            let condition = on_line(self.expr(&branch.condition), *span);
            arms.push((condition, self.lines(&branch.then)));
        }
        Node::branch(arms, self.lines(otherwise))
    }

    fn repeat_line(&mut self, repeat: &'a RepeatLines, span: Span) -> Node {
        let count = repeat.count.as_ref();
        let repeat = Repeat {
            count: count.map(|count| self.not_negative(count, RepeatLines::COUNT)),
            until: self.expr_or(repeat.until.as_ref(), 0),
            body: self.lines(&repeat.body),
            outermost: repeat.is_outermost,
            span,
        };
        on_line(Node::Repeat(Box::new(repeat)), span)
    }

    /// Play stops if the value is negative. `what` names it in the message.
    pub(super) fn not_negative(&mut self, written: &'a Spanned<Expr>, what: &str) -> Node {
        let mut steps = vec![];
        let value = self.expr(&written.value);
        let value = self.reusable(value, &mut steps);
        let negative = Message::new(format!("{what} cannot be negative, and is "))
            .value(value.clone(), written.value.ty)
            .fault(written.span, "`max(0, …)` holds it at 0");
        value
            .clone()
            .with(BinOp::Lt, 0)
            .either(negative, value)
            .after(steps)
    }

    fn character(&mut self, character: &'a NewCharacter, span: Span) -> Node {
        self.budget.charge(self.lowered.sheet_size);
        let mut steps = vec![];
        let mut slots = vec![Node::Const(ABSENT); self.program().field_slots];
        for given in &character.given {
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

        // An entry may read the fields, and a field's start or range may read the entries. So with
        // any entries, the fields are filled in before them and again afterwards.
        let mut create = vec![Node::trace(Point::Created, span, slots.clone())];
        if !character.entries.is_empty() {
            create.push(self.call(Job::StartFields, slots.clone(), span));
        }
        for entry in &character.entries {
            let arguments = self.arguments(&entry.arguments).into_iter();
            let arguments = arguments
                .map(|argument| self.reusable(argument, &mut steps))
                .collect();
            create.push(self.call(Job::StartWith(entry.list), arguments, span));
        }
        create.push(Node::Call(self.program().create, slots));
        steps.push(on_sheet(Sheet::Of(character.who), Node::Block(create)));
        Node::Line(
            Box::new(Node::Block(steps)),
            self.answers(&character.answers),
            span,
        )
    }

    fn event_line(&mut self, line: &'a EventLine, span: Span) -> Node {
        let call = Node::Event(Box::new(EventCall {
            event: line.event,
            arguments: self.arguments(&line.arguments),
            attempt: line.attempt,
            span,
        }));
        let body = on_sheet(Sheet::Of(line.who), call);
        Node::Line(Box::new(body), self.answers(&line.answers), span)
    }
}
