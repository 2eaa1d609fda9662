//! Each kind of line, and the `let`s and blocks among them.

use super::on_line;
use crate::{
    ir::{self, BinOp, Node, Place, Point, Repeat},
    lower::{Lowerer, message::Message},
    model::{Branch, ChangedLet, Expr, Line, LineKind, ObservedLine, RepeatLines, Spanned},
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
            LineKind::LayTable => self.lay_table(span),
            LineKind::Side => Node::NOTHING,
            LineKind::Character(character) => self.character(character, span),
            LineKind::Leave(leaving) => self.leave_line(leaving, span),
            LineKind::Reset(subjects, answers) => self.reset_line(subjects, answers, span),
            LineKind::Set(correction) => self.set_line(correction, span),
            LineKind::Naming(named, kind) => {
                let steps = Node::Block(self.name_characters(named));
                Node::Block(vec![on_line(steps, span), self.line_of_kind(kind, span)])
            }
            LineKind::Change(change) => {
                let place = match change.target {
                    ChangedLet::InBlock(local) => Place::Local(self.temp_of(local).0),
                    ChangedLet::AtTopLevel(variable) => self.place_of_variable(variable),
                };
                self.keep_and_tell(
                    place,
                    &change.value,
                    Point::Let(change.name.clone(), change.value.ty),
                    span,
                )
            }
            LineKind::For(order, body) => {
                let turns =
                    self.in_order(order, |this| this.keeping_locals(|this| this.lines(body)));
                on_line(turns, span)
            }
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
        if let Some(answers) = answers_of(&mut line) {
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
            is_in_for: repeat.is_in_for,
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
}

/// The answers of a line, which may follow the steps that name its characters.
fn answers_of(line: &mut Node) -> Option<&mut Vec<ir::Answers>> {
    match line {
        Node::Line(_, answers, _) => Some(answers),
        Node::Block(steps) => answers_of(steps.last_mut()?),
        _ => None,
    }
}
