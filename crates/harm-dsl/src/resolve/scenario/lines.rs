//! The lines that can stand in a block: events, `let`, `if`, `for`, `repeat` and `expect`.

use super::{
    ScenarioResolver, WrittenLine, observations::with_observations, subjects::speaker_for,
};
use crate::{
    error::{Checked, Draft, Reported, all},
    model::{
        Argument, Branch, EventId, EventLine, Expr, Line, LineKind, Meaning, Param, RepeatLines,
        Role, Spanned, Type,
    },
    resolve::{expr::Callee, scope::Scope},
    source::Span,
    syntax::{self, Attempt, Flow, Named, Parser, Word},
    text::{Advice, advise, nearest},
};

impl ScenarioResolver<'_, '_> {
    fn block(&mut self, lines: &[WrittenLine]) -> Checked<Vec<Line>> {
        let mut block = vec![];
        self.scope.can_observe = false;
        self.scoped(|this| {
            all(lines.iter().map(|written| {
                let span = written.span;
                let kind = this.nested(span, |this| this.line(written));
                let observations = this.end_observing(written);
                let line = Line { kind: kind?, span };
                let line = with_observations(&mut block, line, observations);
                block.push(line);
                Ok(())
            }))
        })?;
        Ok(block)
    }

    pub(super) fn line(&mut self, line: &WrittenLine) -> Checked<LineKind> {
        self.with_named_characters(
            |this| this.bare_line(line),
            |named, kind| LineKind::Naming(named, Box::new(kind)),
        )
    }

    fn bare_line(&mut self, line: &WrittenLine) -> Checked<LineKind> {
        let span = line.span;
        self.scope.can_observe &= matches!(line.flow, Flow::Simple(syntax::Line::Expect(_)));
        match &line.flow {
            Flow::Let(name, value) => self.let_line(name, value),
            Flow::BrokenLet(name) => {
                self.declare_let(name, None, None);
                Err(Reported)
            }
            Flow::If { arms, otherwise } => self.if_line(arms, otherwise),
            Flow::Repeat { count, until, body } => {
                self.repeat(count.as_ref(), until.as_ref(), body, span)
            }
            Flow::Simple(syntax::Line::Event(Attempt::Must, call)) if self.is_a_beginning(call) => {
                self.begin(call)
            }
            _ if let Some(call) = self.line_of_word(line, "set") => self.set_line(call, span),
            _ if let Some(call) = self.line_of_word(line, "reset") => self.reset_line(call),
            _ if self
                .line_of_word(line, "leave")
                .or(self.line_of_word(line, "characters"))
                .is_some() =>
            {
                self.fail(not_at_top_level(span))
            }
            Flow::Simple(syntax::Line::Event(attempt, call)) => {
                self.event_line(*attempt, call, span)
            }
            Flow::Simple(syntax::Line::Assign(target, op, value)) => {
                self.change_line(target, *op, value)
            }
            Flow::For { each, rank, body } => {
                let (order, body) = self.order(each, rank.as_ref(), |this| {
                    this.in_loop(|this| this.block(body))
                })?;
                Ok(LineKind::For(Box::new(order), body))
            }
            Flow::Simple(syntax::Line::Wait(time, answers)) => self.wait(time, answers),
            Flow::Simple(syntax::Line::Expect(condition)) => self.expectation(condition),
            Flow::Simple(syntax::Line::Use(..)) => {
                let draft = Draft::new(span, "`use` can only be a scenario's first line");
                self.fail(draft.help("one scenario has one ruleset"))
            }
            Flow::Simple(syntax::Line::Case(_)) => {
                let draft = Draft::new(span, "a `case` cannot stand here");
                self.fail(draft.help("it stands in a scenario's file, outside every other block"))
            }
            Flow::Simple(_) => self.fail(not_at_top_level(span)),
        }
    }

    fn let_line(&mut self, name: &Word, written: &syntax::Expr) -> Checked<LineKind> {
        let value = self.plain_value(written);
        let ty = value.as_ref().ok().map(|value| value.ty);
        let local = self.declare_let(name, Some(written), ty);
        Ok(LineKind::Let(local, Box::new(value?)))
    }

    fn if_line(
        &mut self,
        arms: &[syntax::Arm<Vec<WrittenLine>>],
        otherwise: &[WrittenLine],
    ) -> Checked<LineKind> {
        let branches = all(arms.iter().map(|arm| {
            let condition = self.expect(&arm.condition, Type::Flag);
            let then = self.block(&arm.then)?;
            let condition = condition?;
            Ok(Spanned::new(Branch { condition, then }, arm.condition.span))
        }));
        let otherwise = self.block(otherwise);
        Ok(LineKind::If(branches?, otherwise?))
    }

    fn repeat(
        &mut self,
        count: Option<&syntax::Expr>,
        until: Option<&syntax::Expr>,
        body: &[WrittenLine],
        span: Span,
    ) -> Checked<LineKind> {
        if count.is_none() && until.is_none() {
            let draft = Draft::new(span, "this `repeat` would never end");
            return self.fail(draft.help("give it a count, or `until` and a condition, or both"));
        }
        let count = count.map(|count| self.not_negative(count, Type::Number, RepeatLines::COUNT));
        let until = self.expect_if_any(until, Type::Flag);
        let is_outermost = !std::mem::replace(&mut self.scope.is_in_repeat, true);
        let body = self.in_loop(|this| this.block(body));
        self.scope.is_in_repeat = !is_outermost;
        let repeat = RepeatLines {
            count: count.transpose()?,
            until: until?,
            body: body?,
            is_outermost,
            is_in_for: is_outermost && self.frame.depth.loops > 0,
        };

        // Exact odds can skip through one long loop, but would go round an inner one until they
        // gave up.
        let most = self.model().limits.scenario_steps;
        if least_passes(&repeat.body) > 0 && least_passes_of(&repeat) > most {
            let what = "these loops together take too many steps";
            let draft = Draft::limit(span, what, "scenario_steps", most);
            return self.fail(draft.help("their counts multiply: lower one of them"));
        }
        Ok(LineKind::Repeat(Box::new(repeat)))
    }

    /// `what` names the value in the message.
    fn not_negative(
        &mut self,
        written: &syntax::Expr,
        ty: Type,
        what: &str,
    ) -> Checked<Spanned<Expr>> {
        let value = self.expect(written, ty)?;
        self.check_not_negative(value, written.span, what)
    }

    pub(super) fn check_not_negative(
        &mut self,
        value: Expr,
        span: Span,
        what: &str,
    ) -> Checked<Spanned<Expr>> {
        if value.known.is_some_and(|known| known < 0) {
            let draft = Draft::new(span, format!("{what} cannot be negative"));
            return self.fail(draft.help("give 0 or more"));
        }
        Ok(Spanned::new(value, span))
    }

    fn event_line(
        &mut self,
        attempt: Attempt,
        call: &syntax::Call,
        span: Span,
    ) -> Checked<LineKind> {
        let event = self.event_named(&call.name)?;
        let subjects = self.subjects(&call.who, call.name.span)?;
        let start = call.who.first().map_or(call.name.span, |who| who.span);
        let model = self.scope.ruleset();
        let params: Vec<Param> = model.actions[model.events[event]]
            .offered_params()
            .cloned()
            .collect();
        let is_answer = |named: &&Named| {
            let key = &named.name.key;
            model.question(key).is_some() && params.iter().all(|param| param.key != *key)
        };
        let (answers, named): (Vec<&Named>, Vec<&Named>) = call.named.iter().partition(is_answer);

        self.speaking_for(speaker_for(&subjects), |this| {
            let callee = Callee {
                name: &call.name,
                params: &params,
                questions: &model.questions.raw,
            };
            let arguments = this.checked_arguments(&callee, &call.bare, &named);
            let answers = this.answers(answers);
            Ok(LineKind::Event(EventLine {
                subjects,
                words: start.to(span),
                event,
                attempt,
                arguments: arguments?,
                answers: answers?,
            }))
        })
    }

    /// One that is known before play is held to its range now.
    pub(super) fn checked_arguments(
        &mut self,
        callee: &Callee<'_>,
        bare: &[syntax::Expr],
        named: &[&Named],
    ) -> Checked<Vec<Argument>> {
        let placed = self.place_arguments(callee, bare, named)?;
        all(callee.params.iter().zip(placed).map(|(param, written)| {
            let argument = self.argument(callee, param, written)?;
            if let (Argument::Given(value), Some(written)) = (&argument, written) {
                let what = format_args!("`{}`", param.name);
                self.check_within(value, param.bounds, what, written.span)?;
            }
            Ok(argument)
        }))
    }

    fn event_named(&mut self, name: &Word) -> Checked<EventId> {
        let model = self.scope.ruleset();
        if let Some(event) = model.event(&name.key) {
            self.mention(name.span, Meaning::Action(model.events[event]), Role::Uses);
            return Ok(event);
        }

        let text = &name.text;
        let keywords = Parser::LINE_KEYWORDS.into_iter().chain(Parser::LINE_WORDS);
        let first_words: Vec<&str> = model.event_names().chain(keywords).collect();
        let help = match nearest(text, &first_words) {
            _ if self.scope.cast.character(&name.key).is_some()
                || self.scope.cast.roster.side(&name.key).is_some() =>
            {
                format!("put `:` after a character's name: `{text}: …`").into()
            }
            _ if let Some(advice) = advice_for_housekeeping(&name.key) => advice.into(),
            Some(near) if near == name.key => {
                format!("`{near}` is not an event, and starts a line of its own").into()
            }
            Some(near) => Advice::did_you_mean(text, near),
            None => advise(text, model.event_names()),
        };
        let help = help
            .offering(text, first_words)
            .offering(text, self.scope.names_in_cast());
        let draft = Draft::new(name.span, format!("no event is called `{text}`"));
        self.fail(draft.label("not in this ruleset").help(help))
    }
}

/// For the words that people try first at the table.
fn advice_for_housekeeping(word: &str) -> Option<&'static str> {
    match word {
        "remove" | "delete" | "dismiss" => Some("`leave NAME` takes a character out of the game"),
        "save" | "load" | "resume" => {
            Some("`harm play --save FILE` keeps a sitting as it goes, and takes it up again")
        }
        _ => None,
    }
}

fn not_at_top_level(span: Span) -> Draft {
    let help = "`character`, `characters`, `side`, `leave`, `measure`, `target` and `snapshot` stand outside \
                every block, and the last two only in a scenario's file";
    Draft::new(span, "this line cannot stand here").help(help)
}

/// The passes of loops that these lines are sure to make.
fn least_passes(lines: &[Line]) -> u64 {
    let passes = lines.iter().map(|line| match &line.kind {
        LineKind::Repeat(repeat) => least_passes_of(repeat),
        _ => 0,
    });
    passes.fold(0, u64::saturating_add)
}

fn least_passes_of(repeat: &RepeatLines) -> u64 {
    let may_end_early = repeat
        .until
        .as_ref()
        .is_some_and(|until| until.known != Some(0));
    match repeat.count.as_ref().and_then(|count| count.value.known) {
        Some(count) if !may_end_early => {
            let each_time = least_passes(&repeat.body).max(1);
            count.unsigned_abs().saturating_mul(each_time)
        }
        _ => 0,
    }
}
