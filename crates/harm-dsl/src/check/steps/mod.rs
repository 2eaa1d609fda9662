//! What rules do: their steps, and the routines that declarations lower to.

mod armour;
mod assign;
mod bands;
mod choices;
mod count_bounds;
mod ends;
mod events;
mod gaps;
mod lists;
mod marks;
mod moves;
mod refit;
mod rules;
mod settle;
mod several;
mod telling;
mod tracks;
mod values;
mod windows;

pub(super) use ends::Ends;

use super::{Checker, Typed, all, frame::Mode};
use crate::{
    error::{Checked, Draft, Reported},
    ir::{Node, Span, StopKind, Type},
    ron::{Item, Shape},
    syntax::{Block, Expr, Flow, Statement, Step, Word},
};

impl Checker<'_> {
    /// The steps in the item's `field`, if it has one. Their names end with them.
    pub(super) fn steps_in(&mut self, item: &Item, field: &str) -> Checked<Node> {
        item.field(field).map_or(Ok(Node::NOTHING), |steps| {
            self.scoped(|this| this.steps(steps))
        })
    }

    /// Steps in quotes, `Note("…")`, `Nothing`, or a list of these.
    pub(super) fn steps(&mut self, item: &Item) -> Checked<Node> {
        let part = |this: &mut Self, item: &Item| {
            match &item.shape {
            Shape::Text(text) => {
                let block = this.parser(text).steps();
                this.statements(&block)
            }
            Shape::Wrapped(_, words) if item.is("Note") => this.quoted(words).and_then(|words| this.note(words)),
            Shape::Word(_) if item.is("Nothing") => Ok(Node::NOTHING),
            _ => this.fail(
                Draft::new(item.head(), "this should be steps")
                    .help("write them in quotes, as in `\"mark clock 1\"`; or write `Note(\"…\")` or `Nothing`"),
            ),
        }
        };
        let outer = self.frame.stopped.take();
        let steps = self.in_mode(Mode::Acts, |this| {
            all(item.each().iter().map(|item| part(this, item)))
        });
        let Some(stopped) = std::mem::replace(&mut self.frame.stopped, outer) else {
            return steps.map(Node::Block);
        };
        // A name that comes after a `stop` may never get a value, so nothing beyond these steps sees it.
        self.frame
            .bindings
            .retain(|binding| binding.local < stopped);
        let once = Node::Block(
            [
                vec![Node::set(stopped, 0.into())],
                steps?,
                vec![Node::Break],
            ]
            .concat(),
        );
        Ok(Node::Loop(Box::new(once), item.head()))
    }

    fn statements(&mut self, block: &Block<Step>) -> Checked<Node> {
        let check = |statement: &Statement<Step>| {
            let node = self.nested(statement.span, |this| this.statement(statement))?;
            Ok(match (&statement.form, self.frame.stopped) {
                // A `stop` inside a loop has left only that loop.
                (Flow::For(..) | Flow::Repeat { .. }, Some(stopped)) => {
                    Node::Block(vec![node, Node::local(stopped).then(Node::Break)])
                }
                _ => node,
            })
        };
        all(block.iter().map(check)).map(Node::Block)
    }

    fn block(&mut self, block: &Block<Step>) -> Checked<Node> {
        self.scoped(|this| this.statements(block))
    }

    fn statement(&mut self, statement: &Statement<Step>) -> Checked<Node> {
        let span = statement.span;
        match &statement.form {
            Flow::Let(name, value) => {
                // A copy of a roll is only its sum, since the dice themselves may be rolled again.
                let summed = |value: Typed| {
                    if let Type::Pool(_) = value.ty {
                        Typed::new(value.node, Type::Number)
                    } else {
                        value
                    }
                };
                let checked = if self.is_dice(value) {
                    self.kept_dice(value, None)
                } else {
                    self.expr(value, None).map(summed)
                };
                self.let_from(name, value, checked)
            }
            Flow::BrokenLet(name) => self.let_local(name, Err(Reported)),
            Flow::Simple(Step::Ask(name, condition)) => self.ask(name, condition.as_ref()),
            Flow::Simple(Step::Make(name)) => self.make(name),
            Flow::Simple(step) => self.scoped(|this| this.step(step, span)),
            Flow::If(arms, otherwise) => self.scoped(|this| {
                let arms = all(arms.iter().map(|(condition, body)| {
                    let (condition, body) = (this.expect(condition, Type::Flag), this.block(body));
                    Ok((condition?, body?))
                }));
                let otherwise = this.block(otherwise);
                Ok(Node::branch(arms?, otherwise?))
            }),
            Flow::For(each, body) => self.scoped(|this| {
                let over = this.over(&each.source)?;
                this.for_each_in(each, over, |this, _| this.in_loop(|this| this.block(body)))
            }),
            Flow::Repeat { count, until, body } => self.scoped(|this| {
                let Some(count) = count else {
                    return this.fail(Draft::new(span, "a `repeat` in a rule needs a count").help(
                        "give the most passes that it may take, as in `repeat 10 until … { … }`",
                    ));
                };
                let (at, count) = (this.temp(), this.expect(count, Type::Number));
                let until = until
                    .as_ref()
                    .map_or(Ok(0.into()), |until| this.expect(until, Type::Flag));
                let body = this.in_loop(|this| this.block(body));
                Ok(this.count_up(
                    at,
                    0.into(),
                    count?,
                    Node::Block(vec![until?.then(Node::Break), body?]),
                    span,
                ))
            }),
        }
    }

    /// A `let` whose value, `written`, has been checked.
    pub(super) fn let_from(
        &mut self,
        name: &Word,
        written: &Expr,
        value: Checked<Typed>,
    ) -> Checked<Node> {
        self.watch_let(name, written);
        let stands_in =
            written.mentions(&name.key) && self.binding(name).is_none_or(|outer| outer.stands_in);
        let ends = value
            .as_ref()
            .map(|value| self.ends_of(&value.node))
            .unwrap_or_default();
        let step = self.let_local(name, value);
        let binding = self.frame.bindings.last_mut().ok_or(Reported)?;
        binding.stands_in = stands_in;
        binding.ends = ends;
        step
    }

    pub(super) fn let_local(&mut self, name: &Word, value: Checked<Typed>) -> Checked<Node> {
        let local = self.temp();
        self.name_local(&name.text, local, value.as_ref().ok().map(|value| value.ty));
        let binding = self.frame.bindings.last_mut().ok_or(Reported)?;
        (binding.changeable, binding.declared) = (true, Some(name.span));
        self.lets
            .extend(self.script.is_none().then(|| name.clone()));
        Ok(Node::set(local, value?.node))
    }

    fn step(&mut self, step: &Step, span: Span) -> Checked<Node> {
        match step {
            Step::Assign(place, op, value) => self.assign(place, *op, value, span),
            Step::Mark(track, amount) | Step::Inflict(track, amount) => {
                self.mark_step(track, amount.as_ref(), matches!(step, Step::Inflict(..)))
            }
            Step::Clear(place, amount) => self.clear(place, amount.as_ref()),
            Step::Add(call) => self.add_step(call),
            Step::Remove(entries) => self.remove_step(entries),
            Step::Do(call) => match self.action_named(&call.name) {
                Some(at) => self
                    .do_action(
                        at,
                        &call.name,
                        &call.bare,
                        &call.named.iter().collect::<Vec<_>>(),
                    )
                    .map(|done| done.node),
                None => Err(self.no_action(&call.name)),
            },
            Step::Report(name, value) => self.report(name, value.as_ref()),
            Step::Stop => {
                let stopped = self.frame.stopped.unwrap_or_else(|| self.temp());
                self.frame.stopped = Some(stopped);
                Ok(Node::Block(vec![Node::set(stopped, 1.into()), Node::Break]))
            }
            Step::Note(words) => self.note(words),
            Step::Refuse(words) => Ok(self.message(words)?.stop(StopKind::Refusal, span, None)),
            Step::Restart(window, one) => self.restart_step(window, one.as_ref()),
            Step::Ask(name, condition) => self.ask(name, condition.as_ref()),
            Step::Make(name) => self.make(name),
        }
    }
}
