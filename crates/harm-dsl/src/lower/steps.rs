//! Steps, and the blocks that they stand in.

use super::{Job, Lowerer};
use crate::{
    ir::{Node, Place, Point},
    model::{Branch, Expr, Repeat, ResultId, Step, StepKind, Steps},
    source::Span,
};

impl<'a> Lowerer<'a> {
    /// The core has no `stop`. So steps that have one become a loop that runs once, which a `stop`
    /// breaks out of.
    pub(super) fn steps(&mut self, steps: &'a Steps) -> Node {
        let outer = self.frame.stopped.take();
        let body = self.block(&steps.steps);
        match std::mem::replace(&mut self.frame.stopped, outer) {
            Some(stopped) => Node::repeat(vec![stopped.set(0), body, Node::Break], steps.span),
            None => body,
        }
    }

    pub(super) fn steps_if_any(&mut self, steps: Option<&'a Steps>) -> Node {
        steps.map_or(Node::NOTHING, |steps| self.steps(steps))
    }

    fn block(&mut self, steps: &'a [Step]) -> Node {
        let mut nodes = vec![];
        for step in steps {
            nodes.push(self.nested(step.span, |this| this.step(step)));

            // A `stop` inside a loop has left only that loop.
            if is_a_loop(step)
                && let Some(stopped) = self.frame.stopped
            {
                nodes.push(stopped.get().then(Node::Break));
            }
        }
        Node::Block(nodes)
    }

    fn step(&mut self, step: &'a Step) -> Node {
        let span = step.span;
        match &step.kind {
            StepKind::Let(local, value) => {
                let value = self.expr(value);
                self.temp_for(*local).set(value)
            }
            StepKind::If(branches, otherwise) => self.if_step(branches, otherwise),
            StepKind::For(order, body) => self.in_order(order, |this| this.block(body)),
            StepKind::Naming(named, step) => {
                let steps = self.name_characters(named);
                self.step(step).after(steps)
            }
            StepKind::Repeat(repeat) => self.repeat_step(repeat, span),
            StepKind::Stop => self.stop(),
            StepKind::Assign(assignment) => self.assignment(assignment, span),
            StepKind::Mark(mark) => self.mark_step(mark),
            StepKind::Clear(clear) => self.clear(clear),
            StepKind::Add {
                sheet,
                list,
                arguments,
                name,
                entry,
            } => {
                let mut steps = vec![];
                let arguments = self.arguments_beforehand(*sheet, arguments, &mut steps);
                let row = self
                    .acting_on(*sheet, |this| this.call(Job::Add(*list), arguments, *name))
                    .after(steps);
                match entry {
                    Some(entry) => self.temp_for(*entry).set(row),
                    None => row,
                }
            }
            StepKind::Remove {
                list,
                entry,
                written,
            } => self.remove(*list, entry, *written),
            StepKind::RemoveEach {
                list,
                each,
                written,
            } => self.remove_each(*list, each, *written),
            StepKind::Restart(restart) => self.restart_step(restart, span),
            StepKind::Do(call) => self.uncounted_expr(call),
            StepKind::Ask(choice) => self.ask(choice),
            StepKind::Make(made) => self.in_declaration(|this| this.make(made)),
            StepKind::Report {
                result,
                value,
                name,
            } => self.report(*result, value, *name),
            StepKind::Note(sentence) => self.note(sentence),
            StepKind::Refuse(sentence) => self.message(sentence).refusal(span),
        }
    }

    fn if_step(&mut self, branches: &'a [Branch<Vec<Step>>], otherwise: &'a [Step]) -> Node {
        let mut arms = vec![];
        for branch in branches {
            arms.push((self.expr(&branch.condition), self.block(&branch.then)));
        }
        Node::branch(arms, self.block(otherwise))
    }

    fn repeat_step(&mut self, repeat: &'a Repeat, span: Span) -> Node {
        let passes = self.temp();
        let count = self.expr(&repeat.count);
        let until = self.expr_or(repeat.until.as_ref(), 0);
        let pass = Node::Block(vec![until.then(Node::Break), self.block(&repeat.body)]);
        self.count_up(passes, 0.into(), count, pass, span)
    }

    fn stop(&mut self) -> Node {
        let stopped = self.frame.stopped.unwrap_or_else(|| self.temp());
        self.frame.stopped = Some(stopped);
        Node::Block(vec![stopped.set(1), Node::Break])
    }

    fn report(&mut self, result: ResultId, value: &'a Expr, name: Span) -> Node {
        let place = Place::Result(result);
        Node::Block(vec![
            place.write(self.expr(value)),
            Node::trace(Point::Reported(result), name, vec![place.read()]),
        ])
    }
}

fn is_a_loop(step: &Step) -> bool {
    match &step.kind {
        StepKind::Naming(_, step) => is_a_loop(step),
        kind => matches!(kind, StepKind::For(..) | StepKind::Repeat(_)),
    }
}
