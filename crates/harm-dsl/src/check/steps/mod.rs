//! What rules do: their steps, and the routines that declarations lower to.

mod armour;
mod bands;
mod choices;
mod events;
mod gaps;
mod lists;
mod marks;
mod refit;
mod rules;
mod settle;
mod tracks;
mod values;
mod windows;

use super::{
    Checker, Job, Typed, all,
    frame::{Message, Mode},
};
use crate::{
    error::{Checked, Draft, Reported},
    ir::{BinOp, Name, Node, Place, Point, Span, StopKind, Type, fold},
    ron::{Item, Shape},
    syntax::{Block, Expr, Flow, Form, Snippet, Statement, Step, Word},
};

impl Checker<'_> {
    /// The steps in the item's `field`, if it has one. Their names end with them.
    pub(super) fn steps_in(&mut self, item: &Item, field: &str) -> Checked<Node> {
        item.field(field).map_or(Ok(Node::NOTHING), |steps| self.scoped(|this| this.steps(steps)))
    }

    /// Steps in quotes, `Note("…")`, `Nothing`, or a list of these.
    pub(super) fn steps(&mut self, item: &Item) -> Checked<Node> {
        let part = |this: &mut Self, item: &Item| match &item.shape {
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
        };
        let outer = self.frame.stopped.take();
        let steps = self.in_mode(Mode::Acts, |this| all(item.each().iter().map(|item| part(this, item))));
        let Some(stopped) = std::mem::replace(&mut self.frame.stopped, outer) else { return steps.map(Node::Block) };
        // A name that comes after a `stop` may never get a value, so nothing beyond these steps sees it.
        self.frame.bindings.retain(|binding| binding.local < stopped);
        let once = Node::Block([vec![Node::set(stopped, 0.into())], steps?, vec![Node::Break]].concat());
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
                    if let Type::Pool(_) = value.ty { Typed::new(value.node, Type::Number) } else { value }
                };
                let value =
                    if self.is_dice(value) { self.kept_dice(value, None) } else { self.expr(value, None).map(summed) };
                self.let_local(name, value)
            }
            Flow::BrokenLet(name) => self.let_local(name, Err(Reported)),
            Flow::Simple(Step::Ask(name)) => self.ask(name),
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
                this.for_each_in(each, over, |this, _| this.block(body))
            }),
            Flow::Repeat { count, until, body } => self.scoped(|this| {
                let Some(count) = count else {
                    return this.fail(
                        Draft::new(span, "a `repeat` in a rule needs a count")
                            .help("give the most passes that it may take, as in `repeat 10 until … { … }`"),
                    );
                };
                let (at, count) = (this.temp(), this.expect(count, Type::Number));
                let until = until.as_ref().map_or(Ok(0.into()), |until| this.expect(until, Type::Flag));
                let body = this.block(body);
                Ok(this.count_up(at, 0.into(), count?, Node::Block(vec![until?.then(Node::Break), body?]), span))
            }),
        }
    }

    pub(super) fn let_local(&mut self, name: &Word, value: Checked<Typed>) -> Checked<Node> {
        let local = self.temp();
        self.name_local(&name.text, local, value.as_ref().ok().map(|value| value.ty));
        let binding = self.frame.bindings.last_mut().ok_or(Reported)?;
        (binding.changeable, binding.declared) = (true, Some(name.span));
        self.lets.extend(self.script.is_none().then(|| name.clone()));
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
                    .do_action(at, &call.name, &call.bare, &call.named.iter().collect::<Vec<_>>())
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
            Step::Ask(name) => self.ask(name),
            Step::Make(name) => self.make(name),
        }
    }

    fn assign(&mut self, place: &Expr, op: Option<BinOp>, value: &Expr, span: Span) -> Checked<Node> {
        let new = |this: &mut Self, old: Node, ty: Type| match (op, ty) {
            (None, _) => this.expect(value, ty),
            (Some(op), Type::Number | Type::Duration) => Ok(old.op(op, this.expect(value, ty)?, span)),
            (Some(op), Type::Several(set)) => {
                let one = this.expect(value, Type::Option(set))?;
                let weight = this.convert(Typed::new(one, Type::Option(set)), ty, value.span)?;
                let base = this.program.sets[set].base();
                this.once(weight, |_, weight| {
                    let held = old.clone().with(BinOp::Div, weight.clone()).with(BinOp::Rem, base);
                    let copies = if op == BinOp::Add { held.negated() } else { held };
                    Ok(old.with(op, copies.with(BinOp::Mul, weight)))
                })
            }
            _ => this.fail(
                Draft::new(
                    span,
                    format!(
                        "`{}` is {}, which cannot be added to",
                        this.written(place.span),
                        this.program.describe(ty)
                    ),
                )
                .help(if ty.is_markable() {
                    "set it with `=`, or move it with `mark` and `clear`"
                } else {
                    "set it with `=`"
                }),
            ),
        };
        if let Some(binding) = place.name().and_then(|word| self.frame.find(&word.key)).cloned() {
            let old = self.expr(place, None)?;
            if let Some((Name::Field(_) | Name::Member(..), hidden)) = self.program.names.get(&binding.key) {
                let draft = Draft::new(
                    place.span,
                    format!("this changes the parameter or `let` called `{}`, and not the sheet", binding.name),
                );
                self.problems.warn(draft.help("rename one of them").also(*hidden, "it hides this"));
            }
            let value = match old.ty {
                ty if !binding.changeable => return Err(self.unchangeable(&binding.name, ty, place.span)),
                Type::Pool(pool) if op.is_none() && self.is_dice(value) => self.kept_dice(value, Some(pool))?.node,
                Type::Pool(_) => new(self, old.node, Type::Number)?,
                ty => new(self, old.node, ty)?,
            };
            return Ok(Node::set(binding.local, value));
        }
        if let Form::Member(entry, field) = &place.form
            && let (Some(field), Typed { node, ty: Type::Entry(list, _) }) = (field.name(), self.expr(entry, None)?)
        {
            let at = self.list_field(list, field)?;
            let (ty, column) = (self.program.lists[list].fields[at].0.ty, self.program.lists[list].fields[at].1);
            return self.once(node, |this, row| {
                let value = new(this, Place::cell(crate::ir::ListRef::Sheet(list), row.clone(), column).read(), ty)?;
                this.run(Job::AssignCell(list, at), vec![row, value], span)
            });
        }
        let (field, member, _) = self.field_of(place)?;
        self.once(member, |this, member| {
            let (old, ty) = (this.program.fields[field].place(member.clone()).read(), this.program.fields[field].ty);
            let value = new(this, old, ty)?;
            this.run(Job::Assign(field), vec![member, value], span)
        })
    }

    fn unchangeable(&mut self, name: &str, ty: Type, span: Span) -> Reported {
        let help = match self.family_of(ty) {
            Some(family) => format!("it only names a member. To change that member, write `{family}[{name}]`"),
            None => format!(
                "changing it would not change the sheet. For a copy that can be changed, write `let {name} = {name}` first"
            ),
        };
        self.problems.add(Draft::new(span, format!("`{name}` can only be read here")).help(help))
    }

    fn report(&mut self, name: &Word, value: Option<&Expr>) -> Checked<Node> {
        let own = Expr { form: Form::Name(name.clone()), span: name.span };
        let value = value.unwrap_or(&own);
        let (at, node) = match self.program.results.iter().position(|(known, _)| fold(known) == name.key) {
            Some(at) => (at, self.expect(value, self.program.results[at].1)?),
            None => {
                let Typed { node, ty } = self.plain_value(value)?;
                self.edit().results.push((name.text.clone(), ty));
                (self.program.results.len() - 1, node)
            }
        };
        let result = Place::Result(at);
        Ok(Node::Block(vec![result.write(node), Node::trace(Point::Reported(at), name.span, vec![result.read()])]))
    }

    fn note(&mut self, words: &Snippet) -> Checked<Node> {
        let Message { template, values } = self.message(words)?;
        // Worked out even when nothing is traced, so that tracing cannot change whether play fails.
        let locals: Vec<usize> = values.iter().map(|_| self.temp()).collect();
        let trace =
            Node::trace(Point::Note(template), words.span, locals.iter().map(|local| Node::local(*local)).collect());
        Ok(Node::Block(
            locals.into_iter().zip(values).map(|(local, value)| Node::set(local, value)).chain([trace]).collect(),
        ))
    }

    /// Words in which `{expression}` stands for its value, and `{{` for a brace.
    pub(super) fn message(&mut self, words: &Snippet) -> Checked<Message> {
        let (text, mut message, mut at) = (words.text.as_str(), Message::default(), 0);
        let plain = |part: &str| {
            let lines: Vec<&str> = part.split('\n').collect();
            let trim = |(i, line): (usize, &&str)| {
                let line = if i > 0 { line.trim_start() } else { line };
                String::from(if i + 1 < lines.len() { line.trim_end() } else { line })
            };
            lines.iter().enumerate().map(trim).collect::<Vec<_>>().join(" ").replace("}}", "}")
        };
        while let Some(open) = text[at..].find('{').map(|found| at + found) {
            message = message.text(plain(&text[at..open]));
            if text[open..].starts_with("{{") {
                (message, at) = (message.text("{"), open + 2);
                continue;
            }
            let Some(close) = text[open..].find('}').map(|found| open + found) else {
                return self.fail(
                    Draft::new(words.span_of(open, open + 1), "this `{` is never closed")
                        .help("`{name}` shows a value, and `{{` shows a brace"),
                );
            };
            let expr = self.parser(&words.slice(open + 1, close)).expression()?;
            (message, at) = (message.value(self.in_mode(Mode::Reads, |this| this.plain_value(&expr))?), close + 1);
        }
        Ok(message.text(plain(&text[at..])))
    }
}
