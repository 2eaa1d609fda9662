//! The lines that make things happen: characters, events, waits and blocks.

use super::on_line;
use crate::{
    ir::{ABSENT, BinOp, EventCall, Node, Place, Point, Repeat},
    lower::{Lowerer, expr::on_sheet, message::Message},
    model::{
        Branch, EventLine, Expr, Line, LineKind, NewCharacter, RepeatLines, RoutineId, Sheet,
        Spanned, Wait,
    },
    source::Span,
};

/// The steps that each further character adds to a `wait`.
const COST_OF_WAITING: usize = 8;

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
        }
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
    fn not_negative(&mut self, written: &'a Spanned<Expr>, what: &str) -> Node {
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

        let create = Node::Block(vec![
            Node::trace(Point::Created, span, slots.clone()),
            Node::Call(self.program().create, slots),
        ]);
        steps.push(on_sheet(Sheet::Of(character.who), create));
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

    /// Jumps from deadline to deadline. At each, the characters' windows open in the order of their
    /// lines.
    fn wait(&mut self, wait: &'a Wait, span: Span) -> Node {
        let length = self.not_negative(&wait.length, Wait::LENGTH);
        self.frame.speaks_for_anyone = true;
        let answers = self.answers(&wait.answers);
        self.frame.speaks_for_anyone = false;
        self.budget
            .charge(COST_OF_WAITING * wait.characters.saturating_sub(1));

        let total = self.temp();
        let left = self.temp();
        let next = self.temp();
        let step = self.temp();
        let clock = self.program().clocks[wait.clock];
        let for_everyone = |routine: RoutineId, arguments: Vec<Node>| {
            let call = Node::Call(routine, arguments);
            (0..wait.characters).map(move |who| Node::As(who, Box::new(call.clone())))
        };

        let deadlines = for_everyone(clock.next, vec![]);
        let soonest = deadlines.fold(Node::Const(i64::MAX), |soonest, own| {
            soonest.with(BinOp::Min, own)
        });
        let is_over = Node::Any(vec![
            next.with(BinOp::Gt, left),
            next.with(BinOp::Eq, i64::MAX),
        ]);
        let pass = vec![
            next.set(soonest),
            step.set(next.with(BinOp::Min, left)),
            Node::Block(for_everyone(clock.elapse, vec![step.get()]).collect()),
            is_over.then(Node::Break),
            left.update(BinOp::Sub, step),
            Node::trace(
                Point::Time(wait.clock),
                span,
                vec![total.with(BinOp::Sub, left)],
            ),
            Node::Block(for_everyone(self.program().open_windows, vec![]).collect()),
        ];
        let steps = vec![
            total.set(length),
            left.set(total),
            Node::trace(Point::Wait(wait.clock), span, vec![total.get()]),
            Node::repeat(pass, span),
        ];
        Node::Line(Box::new(Node::Block(steps)), answers, span)
    }
}
