//! The steps of rules, events, moves and the rest.

mod assign;
mod entries;
mod marks;
mod telling;

use super::RulesetResolver;
use crate::{
    declare::{self, At, StepsPart},
    error::{Checked, Draft, Reported, all},
    model::{Branch, Repeat, Sheet, Step, StepKind, Steps, Type},
    resolve::frame::Mode,
    source::Span,
    syntax::{self, Block, Flow, Statement, Word},
};

impl<'d> RulesetResolver<'_, 'd> {
    /// Steps whose names last beyond them, for whatever the caller resolves next.
    pub(super) fn steps(&mut self, written: &'d declare::Steps) -> Checked<Steps> {
        let outer_stop = self.frame.first_after_stop.take();
        let parts = self.in_mode(Mode::Acts, |this| {
            all(written.iter().map(|part| this.part_of_steps(part)))
        });

        // A name that comes after a `stop` may never get a value, so nothing later sees it.
        if let Some(first) = std::mem::replace(&mut self.frame.first_after_stop, outer_stop) {
            self.frame.visible.retain(|local| *local < first);
        }
        Ok(Steps {
            steps: parts?.into_iter().flatten().collect(),
            span: written.head,
        })
    }

    /// Steps whose names end with them.
    pub(super) fn block_of(&mut self, written: &'d declare::Steps) -> Checked<Steps> {
        self.scoped(|this| this.steps(written))
    }

    pub(super) fn block_if_any(
        &mut self,
        written: Option<&'d declare::Steps>,
    ) -> Checked<Option<Steps>> {
        written.map(|steps| self.block_of(steps)).transpose()
    }

    fn part_of_steps(&mut self, part: &'d At<StepsPart>) -> Checked<Vec<Step>> {
        match &part.value {
            StepsPart::Code(code) => {
                let block = self.parsed(code)?;
                self.statements(block)
            }
            StepsPart::Note { words } => {
                let kind = StepKind::Note(self.sentence(words)?);
                let span = words.span;
                Ok(vec![Step { kind, span }])
            }
            StepsPart::Nothing => Ok(vec![]),
            StepsPart::Other => self.fail(not_steps(part.head)),
        }
    }

    fn statements(&mut self, block: &Block<syntax::Step>) -> Checked<Vec<Step>> {
        all(block.iter().map(|statement| {
            let span = statement.span;
            let resolve = |this: &mut Self| this.nested(span, |this| this.statement(statement));
            let kind = self.with_named_characters(resolve, |named, kind| {
                StepKind::Naming(named, Box::new(Step { kind, span }))
            })?;
            Ok(Step { kind, span })
        }))
    }

    fn block(&mut self, block: &Block<syntax::Step>) -> Checked<Vec<Step>> {
        self.scoped(|this| this.statements(block))
    }

    fn statement(&mut self, statement: &Statement<syntax::Step>) -> Checked<StepKind> {
        match &statement.flow {
            Flow::Simple(step) => self.step(step, statement.span),
            Flow::Let(name, value) => self.let_step(name, value),
            Flow::BrokenLet(name) => {
                self.declare_let(name, None, None);
                Err(Reported)
            }
            Flow::If { arms, otherwise } => self.if_step(arms, otherwise),
            Flow::For { each, rank, body } => self.for_step(each, rank.as_ref(), body),
            Flow::Repeat { count, until, body } => match count {
                Some(count) => self.repeat_step(count, until.as_ref(), body),
                None => self.fail(repeat_needs_a_count(statement.span)),
            },
        }
    }

    fn step(&mut self, step: &syntax::Step, span: Span) -> Checked<StepKind> {
        use syntax::Step;
        match step {
            Step::Assign(place, op, value) => self.assignment(place, *op, value, span),
            Step::Mark(track, amount) => self.mark(track, amount.as_ref()),
            Step::Inflict(track, amount) => self.inflict(track, amount.as_ref()),
            Step::Clear(place, amount) => self.clear(place, amount.as_ref()),
            Step::Add(call, name) => self.add(call, name.as_ref()),
            Step::Remove(entries) => self.remove(entries),
            Step::Do(call) => self.do_step(call),
            Step::Ask(name, condition) => self.ask_step(name, condition.as_ref()),
            Step::Make(name) => {
                let found = self.move_named(name);
                self.make(found, name)
            }
            Step::Report(name, value) => self.report_step(name, value.as_ref()),
            Step::Note(words) => self.sentence(words).map(StepKind::Note),
            Step::Refuse(words) => self.sentence(words).map(StepKind::Refuse),
            Step::Restart {
                window,
                one,
                length,
            } => self.restart(window, one.as_ref(), length.as_ref()),
            Step::Stop => {
                let next_local = self.index.locals.next_key();
                self.frame.first_after_stop.get_or_insert(next_local);
                Ok(StepKind::Stop)
            }
        }
    }

    fn let_step(&mut self, name: &Word, written: &syntax::Expr) -> Checked<StepKind> {
        let value = self.expr(written, None);
        let value = value.map(|value| self.keeping_faces(value, None));
        let ty = value.as_ref().ok().map(|value| value.ty);
        let local = self.declare_let(name, Some(written), ty);
        Ok(StepKind::Let(local, Box::new(value?)))
    }

    fn if_step(
        &mut self,
        arms: &[syntax::Arm<Block<syntax::Step>>],
        otherwise: &Block<syntax::Step>,
    ) -> Checked<StepKind> {
        let branches = all(arms.iter().map(|arm| {
            let condition = self.expect(&arm.condition, Type::Flag);
            let then = self.block(&arm.then)?;
            let condition = condition?;
            Ok(Branch { condition, then })
        }));
        let otherwise = self.block(otherwise);
        Ok(StepKind::If(branches?, otherwise?))
    }

    fn for_step(
        &mut self,
        each: &syntax::Each,
        rank: Option<&syntax::Expr>,
        body: &Block<syntax::Step>,
    ) -> Checked<StepKind> {
        let (order, body) = self.order(each, rank, |this| this.in_loop(|this| this.block(body)))?;
        Ok(StepKind::For(Box::new(order), body))
    }

    /// The character before the dot of a `do` or an `add`, if there is one.
    fn owner_of_call(&mut self, call: &syntax::Call) -> Checked<Option<Sheet>> {
        call.who.first().map(|who| self.owner(who)).transpose()
    }

    fn repeat_step(
        &mut self,
        count: &syntax::Expr,
        until: Option<&syntax::Expr>,
        body: &Block<syntax::Step>,
    ) -> Checked<StepKind> {
        let count = self.expect(count, Type::Number);
        let until = self.expect_if_any(until, Type::Flag);
        let body = self.in_loop(|this| this.block(body));
        Ok(StepKind::Repeat(Box::new(Repeat {
            count: count?,
            until: until?,
            body: body?,
        })))
    }

    fn do_step(&mut self, call: &syntax::Call) -> Checked<StepKind> {
        let action = self.action_named(&call.name)?;
        let named: Vec<_> = call.named.iter().collect();
        let owner = self.owner_of_call(call)?;
        let done = self.call_action(action, owner, &call.name, &call.bare, &named)?;
        Ok(StepKind::Do(Box::new(done)))
    }

    fn ask_step(&mut self, name: &Word, condition: Option<&syntax::Expr>) -> Checked<StepKind> {
        let condition = self.expect_if_any(condition, Type::Flag);
        let found = self.choice_named(name);
        self.ask(found, name, condition)
    }
}

fn not_steps(span: Span) -> Draft {
    Draft::new(span, "this should be steps")
        .help("write them in quotes, as in `\"mark clock 1\"`; or write `Note(\"…\")` or `Nothing`")
}

fn repeat_needs_a_count(span: Span) -> Draft {
    Draft::new(span, "a `repeat` in a rule needs a count")
        .help("give the most passes that it may take, as in `repeat 10 until … { … }`")
}
