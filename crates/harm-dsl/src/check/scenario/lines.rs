//! The lines that make things happen: characters, events, waits, blocks and expectations.

use super::{
    super::{Checker, Job, Typed, all, frame::Message},
    Who,
};
use crate::{
    error::{Checked, Draft, Reported},
    ir::{
        ABSENT, Addition, Attempt, BinOp, EventCall, Name, Node, Piece, Point, Repeat, Span,
        StopKind, Type, fold,
    },
    syntax::{Block, Call, Expr, Flow, Form, Line, Named, Parser, Statement, Time, Word},
    text::suggest,
};

impl Checker<'_> {
    pub(super) fn top_line(&mut self, line: &Statement<Line>) -> Checked<(Node, Option<Addition>)> {
        match &line.form {
            Flow::Simple(Line::Character(name, stats)) => {
                self.character(name.as_ref(), stats, line.span)
            }
            Flow::Let(name, value) => {
                let Typed { node, ty } = self.plain_value(value)?;
                self.hidden_globals.remove(&name.key);
                let scope = &self.context().scope;
                let at = scope.binding(&name.key).unwrap_or(scope.lets.len());
                let place = self.let_place(at);
                let trace = Node::trace(
                    Point::Let(name.text.clone(), ty),
                    line.span,
                    vec![place.read()],
                );
                Ok((
                    on_line(Node::Block(vec![place.write(node), trace]), line.span),
                    Some(Addition::Let(name.text.clone(), ty)),
                ))
            }
            // A scenario's file keeps these for its end, so this one was typed in play.
            Flow::Simple(Line::Measure(name, value)) => {
                let name = name
                    .as_ref()
                    .map_or_else(|| self.written(value.span), |name| name.text.clone());
                let Typed { node, ty } = self.plain_value(value)?;
                let local = self.temp();
                let trace = Node::trace(
                    Point::Measured(name, ty),
                    line.span,
                    vec![Node::local(local)],
                );
                Ok((
                    on_line(Node::Block(vec![Node::set(local, node), trace]), line.span),
                    None,
                ))
            }
            _ => Ok((self.line(line)?, None)),
        }
    }

    fn lines(&mut self, block: &Block<Line>) -> Checked<Node> {
        self.line_scoped(|this| {
            all(block
                .iter()
                .map(|line| this.nested(line.span, |this| this.line(line))))
            .map(Node::Block)
        })
    }

    fn line(&mut self, line: &Statement<Line>) -> Checked<Node> {
        let span = line.span;
        match &line.form {
            Flow::Let(name, value) => {
                let checked = self.plain_value(value);
                let ty = checked.as_ref().map_or(Type::Number, |value| value.ty);
                let set = self.let_from(name, value, checked)?;
                let local = self.frame.find(&name.key).ok_or(Reported)?.local;
                Ok(on_line(
                    Node::Block(vec![
                        set,
                        Node::trace(
                            Point::Let(name.text.clone(), ty),
                            span,
                            vec![Node::local(local)],
                        ),
                    ]),
                    span,
                ))
            }
            Flow::BrokenLet(name) => self.let_local(name, Err(Reported)),
            Flow::If(arms, otherwise) => self.line_scoped(|this| {
                let arms = all(arms.iter().map(|(condition, body)| {
                    let (test, body) = (this.expect(condition, Type::Flag), this.lines(body));
                    Ok((on_line(test?, condition.span), body?))
                }));
                let otherwise = this.lines(otherwise);
                Ok(Node::branch(arms?, otherwise?))
            }),
            Flow::Repeat { count, until, body } => {
                self.line_scoped(|this| this.repeat(count.as_ref(), until.as_ref(), body, span))
            }
            Flow::Simple(Line::Event(attempt, call)) => {
                self.line_scoped(|this| this.event_line(*attempt, call, span))
            }
            Flow::Simple(Line::Wait(time, answers)) => {
                self.line_scoped(|this| this.wait(time, answers, span))
            }
            Flow::Simple(Line::Expect(condition)) => self
                .line_scoped(|this| this.expectation(condition))
                .map(|node| on_line(node, span)),
            Flow::Simple(Line::Use(..)) => self.fail(
                Draft::new(span, "`use` can only be a scenario's first line")
                    .help("one scenario has one ruleset"),
            ),
            Flow::Simple(_) | Flow::For(..) => {
                let help = "`character`, `measure`, `target` and `snapshot` stand outside every block, and the last two only in a scenario's file";
                self.fail(Draft::new(span, "this line cannot stand here").help(help))
            }
        }
    }

    fn repeat(
        &mut self,
        count: Option<&Expr>,
        until: Option<&Expr>,
        body: &Block<Line>,
        span: Span,
    ) -> Checked<Node> {
        if count.is_none() && until.is_none() {
            return self.fail(
                Draft::new(span, "this `repeat` would never end")
                    .help("give it a count, or `until` and a condition, or both"),
            );
        }
        let count = count.map(|count| {
            let passes = self.expect(count, Type::Number)?;
            self.not_negative(passes, Type::Number, "the count of a `repeat`", count.span)
        });
        let until = until.map_or(Ok(0.into()), |until| self.expect(until, Type::Flag));
        let outermost = !std::mem::replace(&mut self.context().in_loop, true);
        let body = self.in_loop(|this| this.lines(body));
        self.context().in_loop = !outermost;
        let repeat = Repeat {
            count: count.transpose()?,
            until: until?,
            body: body?,
            outermost,
            span,
        };
        // Exact odds can skip through one long loop, but would go round an inner one until they gave up.
        let (most, is_nest) = (self.limits.scenario_steps, least_passes(&repeat.body) > 0);
        let node = Node::Repeat(Box::new(repeat));
        if is_nest && least_passes(&node) > most {
            let draft = Draft::limit(
                span,
                "these loops together take too many steps",
                "scenario_steps",
                most,
            );
            return self.fail(draft.help("their counts multiply: lower one of them"));
        }
        Ok(on_line(node, span))
    }

    fn not_negative(&mut self, value: Node, ty: Type, what: &str, span: Span) -> Checked<Node> {
        if value.constant().is_some_and(|value| value < 0) {
            return self.fail(
                Draft::new(span, format!("{what} cannot be negative")).help("give 0 or more"),
            );
        }
        self.once(value, |_, value| {
            let negative = Message::new(format!("{what} cannot be negative, and is "))
                .value(Typed::new(value.clone(), ty))
                .fault(span, "`max(0, …)` holds it at 0");
            Ok(Node::branch(
                vec![(value.clone().with(BinOp::Lt, 0), negative)],
                value,
            ))
        })
    }

    /// Whether a bare name belongs to whoever is being asked, who is not known until play.
    pub(in crate::check) fn speaks_for_anyone(&self) -> bool {
        self.script
            .as_ref()
            .is_some_and(|context| matches!(context.who, Who::Asked))
    }

    fn speaking_for<T>(&mut self, who: Who, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context().who, who);
        let checked = check(self);
        self.context().who = outer;
        checked
    }

    pub(super) fn character(
        &mut self,
        name: Option<&Word>,
        stats: &[Named],
        span: Span,
    ) -> Checked<(Node, Option<Addition>)> {
        let (text, most) = (name.map_or("", |name| &name.text), self.limits.list_length);
        let scope = &self.context().scope;
        let who = scope.characters.len();
        let clash = match name {
            _ if who >= most => Some(Draft::limit(
                span,
                "there are too many characters",
                "list_length",
                most,
            )),
            Some(name) if name.key == "last" => Some(
                Draft::new(name.span, "a character cannot be called `last`")
                    .help("`last.NAME` is a result of the latest event"),
            ),
            _ if scope.character(text).is_none() => None,
            Some(name) => Some(
                Draft::new(
                    name.span,
                    format!("there is a character called `{text}` already"),
                )
                .help("give this one another name"),
            ),
            None => Some(
                Draft::new(span, "there is a character with no name already")
                    .help("give this one a name, as in `character bo`"),
            ),
        };
        if let Some(draft) = clash {
            return self.fail(draft);
        }
        self.charge(self.sheet_size());
        let (mut given, mut steps) = (vec![None; self.program.field_slots], vec![]);
        let mut answers = vec![];
        let mut take = |this: &mut Self, stat: &'_ Named| {
            let slots = this.slots_named(stat)?;
            let field = this
                .program
                .fields
                .iter()
                .rposition(|field| field.first <= slots.start)
                .ok_or(Reported)?;
            let (ty, local) = (this.program.fields[field].ty, this.temp());
            let value = this.expect(&stat.value, ty)?;
            let fixed = |end: Option<usize>| this.program.routines[end?].body.constant();
            let bounds = crate::ir::Bounds {
                min: fixed(this.program.fields[field].min),
                max: fixed(this.program.fields[field].max),
            };
            this.within(
                &value,
                bounds,
                ty,
                &format!("`{}`", stat.name.text),
                stat.value.span,
            )?;
            steps.push(Node::set(local, value));
            // A whole family's value gives way to a member's own.
            for slot in &mut given[slots.clone()] {
                match slot {
                    Some((_, width)) if *width == slots.len() => {
                        return this.fail(
                            Draft::new(
                                stat.name.span,
                                format!("`{}` is given twice", stat.name.text),
                            )
                            .help("keep one"),
                        );
                    }
                    Some((_, 1)) => {}
                    _ => *slot = Some((local, slots.len())),
                }
            }
            Ok(())
        };
        let is_answer = |this: &Self, stat: &Named| {
            !this.program.names.contains_key(&stat.name.key)
                && this.program.question(&stat.name.key).is_some()
        };
        let taken = self.speaking_for(Who::Nobody, |this| {
            all(stats.iter().map(|stat| {
                if is_answer(this, stat) {
                    answers.push(stat);
                    Ok(())
                } else {
                    take(this, stat)
                }
            }))
        });
        let answers = self.speaking_for(Who::Named(who), |this| this.answers(&answers))?;
        taken?;
        let given: Vec<Node> = given
            .into_iter()
            .map(|slot| slot.map_or(ABSENT.into(), |(local, _)| Node::local(local)))
            .collect();
        let create = Node::Block(vec![
            Node::trace(Point::Created, span, given.clone()),
            self.run(Job::Create, given, span)?,
        ]);
        steps.push(Node::As(who, Box::new(create)));
        Ok((
            Node::Line(Box::new(Node::Block(steps)), answers, span),
            Some(Addition::Character(text.into())),
        ))
    }

    fn slots_named(&mut self, stat: &Named) -> Checked<std::ops::Range<usize>> {
        let name = &stat.name;
        let (field, member) = match (self.declared_name(name), &stat.member) {
            (Some(Name::Member(field, member)), None) => (field, Some(member)),
            (Some(Name::Field(field)), None) => (field, None),
            (Some(Name::Field(field)), Some(member))
                if let Some(set) = self.program.fields[field].family =>
            {
                let at = self.expect(member, Type::Option(set))?.constant();
                (
                    field,
                    Some(at.ok_or_else(|| {
                        self.problems
                            .add(Draft::new(member.span, "this must be one member, by name"))
                    })? as usize),
                )
            }
            (other, _) => {
                let program = &self.program;
                let help = match other {
                    Some(Name::Setting(_)) => {
                        "it is a setting, which goes on the `use` line".into()
                    }
                    Some(Name::Value(_)) => {
                        "it is worked out from the sheet, so set what it depends on".into()
                    }
                    Some(Name::List(_)) => "a list starts empty, and events add to it".into(),
                    _ => suggest(
                        &name.text,
                        program.field_members().map(|(field, member)| {
                            if field.names_members {
                                program.slot_name(field, member)
                            } else {
                                field.name.clone()
                            }
                        }),
                    ),
                };
                return self.fail(
                    Draft::new(
                        name.span,
                        format!("no stat or track is called `{}`", name.text),
                    )
                    .label("not on the sheet")
                    .help(help),
                );
            }
        };
        let field = &self.program.fields[field];
        Ok(
            member.map_or(field.first..field.first + field.len, |member| {
                field.first + member..field.first + member + 1
            }),
        )
    }

    fn event_line(&mut self, attempt: Attempt, call: &Call, span: Span) -> Checked<Node> {
        let Some(event) = self.program.event(&call.name.key) else {
            let (name, is_character) = (
                &call.name.text,
                self.context().scope.character(&call.name.key).is_some(),
            );
            let events = || self.program.events.iter().map(|event| event.name.as_str());
            let help = match crate::text::nearest(
                name,
                &events().chain(Parser::LINE_KEYWORDS).collect::<Vec<_>>(),
            ) {
                _ if is_character => format!("put `:` after a character's name: `{name}: …`"),
                Some(near) if near == call.name.key => {
                    format!("`{near}` is not an event, and starts a line of its own")
                }
                Some(near) => format!("did you mean `{near}`?"),
                None => suggest(name, events()),
            };
            return self.fail(
                Draft::new(call.name.span, format!("no event is called `{name}`"))
                    .label("not in this ruleset")
                    .help(help),
            );
        };
        let named = call
            .who
            .as_ref()
            .map(|who| {
                self.context()
                    .scope
                    .character(&who.key)
                    .ok_or_else(|| self.no_character_called(who))
            })
            .transpose()?;
        let who = self.owner(named, call.name.span)?.ok_or(Reported)?;
        let params = self.program.events[event].params.clone();
        let is_answer = |named: &&Named| {
            params
                .iter()
                .all(|param| fold(&param.name) != named.name.key)
                && self.program.question(&named.name.key).is_some()
        };
        let (answers, named): (Vec<&Named>, Vec<&Named>) = call.named.iter().partition(is_answer);
        let (arguments, answers) = self.speaking_for(Who::Named(who), |this| {
            (
                this.arguments(&call.name, &params, &call.bare, &named),
                this.answers(&answers),
            )
        });
        let call = Node::Event(Box::new(EventCall {
            event,
            arguments: arguments?,
            attempt,
            span,
        }));
        Ok(Node::Line(
            Box::new(Node::As(who, Box::new(call))),
            answers?,
            span,
        ))
    }

    /// Jumps from deadline to deadline. At each, the characters' windows open in the order of their lines.
    fn wait(&mut self, time: &Time, answers: &[Named], span: Span) -> Checked<Node> {
        let clock = time
            .unit
            .as_ref()
            .map_or(Ok(0), |unit| self.clock_named(unit))?;
        let ty = if clock == 0 {
            Type::Duration
        } else {
            Type::Number
        };
        let length = self
            .expect(&time.length, ty)
            .and_then(|length| self.not_negative(length, ty, "a wait", time.length.span));
        let answers = self.speaking_for(Who::Asked, |this| {
            this.answers(&answers.iter().collect::<Vec<_>>())
        });
        let (total, left, next, step) = (self.temp(), self.temp(), self.temp(), self.temp());
        let (routines, open) = (self.program.clocks[clock], self.program.open_windows);
        let context = self.context();
        context.needs_default |= context.may_add_default && context.scope.characters.is_empty();
        let count = context.scope.characters.len() + usize::from(context.needs_default);
        self.charge(8 * count.saturating_sub(1));
        let everyone = |routine: usize, arguments: Vec<Node>| {
            (0..count)
                .map(move |who| Node::As(who, Box::new(Node::Call(routine, arguments.clone()))))
        };
        let pass = vec![
            Node::set(
                next,
                everyone(routines.next, vec![]).fold(i64::MAX.into(), |soonest: Node, own| {
                    soonest.with(BinOp::Min, own)
                }),
            ),
            Node::set(step, Node::local(next).with(BinOp::Min, Node::local(left))),
            Node::Block(everyone(routines.elapse, vec![Node::local(step)]).collect()),
            Node::Any(vec![
                Node::local(next).with(BinOp::Gt, Node::local(left)),
                Node::local(next).with(BinOp::Eq, i64::MAX),
            ])
            .then(Node::Break),
            Node::set(left, Node::local(left).with(BinOp::Sub, Node::local(step))),
            Node::trace(
                Point::Time(clock),
                span,
                vec![Node::local(total).with(BinOp::Sub, Node::local(left))],
            ),
            Node::Block(everyone(open, vec![]).collect()),
        ];
        let steps = vec![
            Node::set(total, length?),
            Node::set(left, Node::local(total)),
            Node::trace(Point::Wait(clock), span, vec![Node::local(total)]),
            Node::Loop(Box::new(Node::Block(pass)), span),
        ];
        Ok(Node::Line(Box::new(Node::Block(steps)), answers?, span))
    }

    fn expectation(&mut self, condition: &Expr) -> Checked<Node> {
        let mut shown = vec![];
        let holds = self.watched(condition, &mut shown)?;
        let mut message = Message::new(format!("`{}` does not hold", self.written(condition.span)));
        let mut steps = vec![];
        for (text, local, ty) in shown {
            steps.push(Node::set(local, ABSENT.into()));
            message
                .template
                .0
                .push(Piece::Labelled(format!("`{text}` is "), ty));
            message.values.push(Node::local(local));
        }
        steps.push(
            holds
                .negated()
                .then(message.stop(StopKind::Failure, condition.span, None)),
        );
        Ok(Node::Block(steps))
    }

    /// A condition that keeps each value that it compares in a local, for the message.
    fn watched(
        &mut self,
        condition: &Expr,
        shown: &mut Vec<(String, usize, Type)>,
    ) -> Checked<Node> {
        let mut keep = |this: &mut Self, value: Typed, expr: &Expr| {
            if value.node.constant().is_some()
                && !matches!(expr.form, Form::Math(..) | Form::Call(..))
                && expr.name().is_none_or(|name| {
                    !this.program.names.contains_key(&name.key)
                        || matches!(value.ty, Type::Option(_))
                })
                || matches!(value.ty, Type::Entry(..))
            {
                return value.node;
            }
            let local = this.temp();
            shown.push((this.written(expr.span), local, value.ty));
            Node::Block(vec![Node::set(local, value.node), Node::local(local)])
        };
        match &condition.form {
            Form::Compare(op, left, right) => {
                let (a, b) = self.sides(*op, left, right)?;
                Ok(keep(self, a, left).with(*op, keep(self, b, right)))
            }
            Form::And(parts) => {
                all(parts.iter().map(|part| self.watched(part, shown))).map(Node::All)
            }
            Form::Or(parts) => {
                all(parts.iter().map(|part| self.watched(part, shown))).map(Node::Any)
            }
            Form::Not(inner) => self.watched(inner, shown).map(Node::negated),
            _ => {
                let value = Typed::new(self.expect(condition, Type::Flag)?, Type::Flag);
                Ok(keep(self, value, condition))
            }
        }
    }
}

/// The passes of loops that `node` is sure to make.
fn least_passes(node: &Node) -> u64 {
    match node {
        Node::Line(body, ..) => least_passes(body),
        Node::Block(lines) => lines.iter().map(least_passes).fold(0, u64::saturating_add),
        Node::Repeat(repeat) if repeat.until.constant() == Some(0) => {
            let count = repeat.count.as_ref().and_then(Node::constant).unwrap_or(0);
            count
                .unsigned_abs()
                .saturating_mul(least_passes(&repeat.body).max(1))
        }
        _ => 0,
    }
}

fn on_line(node: Node, span: Span) -> Node {
    Node::Line(Box::new(node), vec![], span)
}
