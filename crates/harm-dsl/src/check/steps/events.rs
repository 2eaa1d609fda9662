//! Events and procedures: parameters, guards and steps.

use rustc_hash::FxHashMap;

use super::super::{
    Checker, Job, Typed, all,
    declare::{Cause, Spec},
    frame::{Mode, Presence},
    steps::Ends,
};
use crate::{
    error::{Checked, Draft, Reported},
    ir::{ABSENT, BinOp, Bounds, Node, Place, Point, StopKind, Type},
    ron::{Entry, Item},
    syntax::{Expr, Named, Word},
    text::suggest,
};

impl<'a> Checker<'a> {
    pub(in crate::check) fn action_named(&self, word: &Word) -> Option<usize> {
        self.declared
            .actions
            .iter()
            .position(|action| action.name.key == word.key)
    }

    pub(in crate::check) fn no_action(&mut self, name: &Word) -> Reported {
        let is_in = |entries: &[Entry]| entries.iter().any(|entry| entry.folded() == name.key);
        let help = match (is_in(self.declared.moves), is_in(self.declared.choices)) {
            (true, _) => format!("it is a move: write `make {}`", name.text),
            (_, true) => format!("it is a choice: write `ask {}`", name.text),
            _ => suggest(
                &name.text,
                self.declared.actions.iter().map(|action| &action.name.text),
            ),
        };
        self.problems.add(
            Draft::new(
                name.span,
                format!("no event or procedure is called `{}`", name.text),
            )
            .help(help),
        )
    }

    pub(in crate::check) fn do_action(
        &mut self,
        at: usize,
        name: &Word,
        bare: &[Expr],
        named: &[&Named],
    ) -> Checked<Typed> {
        self.used.insert(("procedures", name.key.clone()));
        let params: Vec<_> = self.declared.actions[at]
            .params
            .iter()
            .map(|(name, spec)| self.param(name, *spec))
            .collect();
        let mut arguments = self.arguments(name, &params, bare, named)?;
        arguments.insert(0, 0.into());
        self.call(Job::Action(at), arguments, name.span)
    }

    /// Names the parameters, and gives the steps that fill in their defaults and check their ranges.
    pub(super) fn take_params(
        &mut self,
        params: &[(Word, Spec<'a>)],
        from_zero: bool,
    ) -> Checked<(Node, Vec<Bounds>)> {
        let locals: Vec<usize> = params.iter().map(|_| self.temp()).collect();
        let take = |((name, spec), local): (&(Word, Spec<'a>), usize)| {
            let default = spec
                .default()
                .map(|default| self.item(default, spec.ty))
                .transpose();
            let range = default
                .clone()
                .and_then(|default| self.range(*spec, from_zero, default.as_ref()));
            let written = spec
                .default()
                .and_then(|default| self.parsed(default, Some(spec.ty)).ok());
            self.name_local(&name.text, local, Some(spec.ty));
            let binding = self.frame.bindings.last_mut().ok_or(Reported)?;
            binding.presence = if spec.optional() {
                Presence::IfGiven
            } else {
                Presence::Always
            };
            binding.changeable = true;
            binding.declared = Some(name.span);
            binding.stands_in = written.is_some_and(|default| default.mentions(&name.key));
            if let (Ok(range), Type::Number) = (&range, spec.ty) {
                binding.ends = Ends::of_range(range);
            }
            let (value, range) = (Node::local(local), range?);
            let (is_absent, check) = (
                value.clone().with(BinOp::Eq, ABSENT),
                range.check(&value, &name.text, name.span),
            );
            let step = match default? {
                Some(default) => {
                    Node::Block(vec![is_absent.then(Node::set(local, default)), check])
                }
                None if spec.optional() => is_absent.negated().then(check),
                None => check,
            };
            Ok((step, range.bounds()))
        };
        let (steps, bounds) = all(params.iter().zip(locals).map(take))?
            .into_iter()
            .unzip();
        Ok((Node::Block(steps), bounds))
    }

    /// Its first argument says whether it is the event itself, and not a `do` inside another.
    pub(in crate::check) fn action(&mut self, at: usize) -> Checked<Typed> {
        let (action, is_event) = (
            self.declared.actions[at].clone(),
            at < self.program.events.len(),
        );
        self.frame.action = Some(at);
        let is_outermost = Node::local(self.temp());
        let prologue = self
            .take_params(&action.params, is_event)
            .map(|(steps, bounds)| {
                let params = self
                    .edit()
                    .events
                    .get_mut(at)
                    .map_or(&mut [][..], |event| &mut event.params);
                params
                    .iter_mut()
                    .zip(bounds)
                    .for_each(|(param, bounds)| param.bounds = bounds);
                steps
            });
        let mut steps = vec![prologue];
        if is_event {
            let part = self.part(
                "event",
                action.name.text.clone(),
                action.item,
                action.name.span,
            );
            steps.push(
                self.refuse_if_out(at)
                    .map(|refuse| is_outermost.then(refuse)),
            );
            steps.push(self.guards(action.item).map(Node::Block));
            steps.push(Ok(Node::trace(
                Point::Reached(part),
                action.name.span,
                vec![],
            )));
            let restarted = self
                .causes_of_restarts()
                .into_iter()
                .filter(|(_, cause)| *cause == Cause::Event(at));
            steps.extend(
                restarted
                    .map(|(window, _)| self.restart(window, None))
                    .collect::<Vec<_>>(),
            );
        } else {
            steps.push(self.guards(action.item).map(Node::Block));
        }
        steps.extend(action.item.field("then").map(|then| self.steps(then)));
        steps.push(self.event_rules(at));
        for unit in action.item.field("passes").map_or(&[][..], Item::each) {
            let clock = self.word(unit).and_then(|unit| self.story_clock(&unit));
            steps.push(
                clock.and_then(|clock| self.run(Job::Elapse(clock), vec![1.into()], unit.span)),
            );
        }
        let gives = action
            .item
            .field("gives")
            .map_or(Ok(Typed::new(0, Type::Number)), |gives| {
                self.in_mode(Mode::Acts, |this| this.item_of_any_type(gives))
            });
        let (mut steps, gives) = (all(steps)?, gives?);
        steps.push(gives.node);
        Ok(Typed::new(Node::Block(steps), gives.ty))
    }

    fn story_clock(&mut self, unit: &Word) -> Checked<usize> {
        let lengths = [unit.key.clone(), format!("1 {}", unit.key)];
        if lengths
            .iter()
            .any(|length| crate::duration::parse_duration(length).is_some())
        {
            let draft = Draft::new(unit.span, "an event cannot make clock time pass");
            return self.fail(draft.help(
                "the clock is everyone's, so a scenario moves it with `wait`. `passes` takes units from `story_time`",
            ));
        }
        self.clock_named(unit)
    }

    fn guards(&mut self, item: &'a Item) -> Checked<Vec<Node>> {
        let guards = self.entries(item, "refused_if")?;
        all(guards.iter().map(|guard| {
            let condition = self
                .parser(&guard.key)
                .expression()
                .and_then(|condition| self.expect(&condition, Type::Flag));
            let reason = self
                .quoted(&guard.value)
                .and_then(|reason| self.message(reason));
            Ok(condition?.then(reason?.stop(StopKind::Refusal, guard.key.span, None)))
        }))
    }

    pub(in crate::check) fn out_of_play(&mut self) -> Checked<Node> {
        let Some(item) = self.declared.out_of_play else {
            return Ok(0.into());
        };
        let exists = |name: &Item| {
            let name = self.word(name)?;
            self.program.event(&name.text).ok_or_else(|| {
                let help = suggest(
                    &name.text,
                    self.program.events.iter().map(|event| &event.name),
                );
                self.problems.add(
                    Draft::new(name.span, format!("no event is called `{}`", name.text)).help(help),
                )
            })
        };
        let exceptions = all(item
            .field("except")
            .map_or(&[][..], Item::each)
            .iter()
            .map(exists));
        let reason = self
            .need(item, "because", "\"The character is dead.\"")
            .and_then(|reason| self.quoted(reason))
            .and_then(|reason| self.message(reason));
        let when = self
            .need(item, "when", "\"dead\"")
            .and_then(|when| self.item(when, Type::Flag));
        exceptions.and(reason).and(when)
    }

    fn refuse_if_out(&mut self, event: usize) -> Checked<Node> {
        let Some(item) = self.declared.out_of_play else {
            return Ok(Node::NOTHING);
        };
        let out = self.run(Job::OutOfPlay, vec![], item.head())?;
        if item
            .field("except")
            .map_or(&[][..], Item::each)
            .iter()
            .any(|name| name.word().and_then(|name| self.program.event(name)) == Some(event))
        {
            return Ok(Node::NOTHING);
        }
        let reason = item
            .field("because")
            .and_then(Item::snippet)
            .ok_or(Reported)?;
        // The reason is about the character, so the event's parameters must not hide its names.
        let params = std::mem::take(&mut self.frame.bindings);
        let message = self.message(reason);
        self.frame.bindings = params;
        Ok(out.then(message?.stop(StopKind::Refusal, reason.span, None)))
    }

    pub(in crate::check) fn event(&mut self, at: usize) -> Checked<Node> {
        let span = self.program.events[at].span;
        self.routine(Job::Action(at), span)?;
        let mut arguments = vec![1.into()];
        let described = std::mem::take(&mut self.edit().events[at].params);
        for (param, (name, _)) in described
            .into_iter()
            .zip(self.declared.actions[at].params.clone())
        {
            if self.is_withdrawn(&name) {
                arguments.push(ABSENT.into());
            } else {
                arguments.push(Node::local(self.temp()));
                self.edit().events[at].params.push(param);
            }
        }
        let mut steps = vec![self.run(Job::Action(at), arguments, span)?];
        for (window, _) in self
            .causes_of_restarts()
            .into_iter()
            .filter(|(_, cause)| *cause == Cause::AnyEvent)
        {
            steps.push(self.restart(window, None)?);
        }
        let steps = Node::Block(steps);
        let settled = self.settled(steps.clone(), span)?;
        let mut passes_time = false;
        for (clock, unit) in (1..).zip(self.program.story_time.clone()) {
            let Some(&Some(elapse)) = self.program.jobs.get(&Job::Elapse(clock)) else {
                continue;
            };
            let mut known = FxHashMap::from_iter([(elapse, 1)]);
            passes_time |= self.most_calls(&settled, &mut known) > 0;
            if self.most_calls(&steps, &mut known) > 1 {
                let draft =
                    Draft::new(span, format!("more than one {unit} can pass in this event"));
                self.problems.warn(draft.help(format!(
                    "windows act when the event is over, so one that would have acted twice acts once. In a scenario, `wait 2 {unit}` takes them one at a time"
                )));
            }
        }
        let open = if passes_time {
            self.run(Job::OpenWindows, vec![], span)?
        } else {
            Node::NOTHING
        };
        Ok(Node::Block(vec![settled, open]))
    }

    /// How often one run of `node` can call the routine that `known` starts with: 0, 1, or 2 for more.
    fn most_calls(&self, node: &Node, known: &mut FxHashMap<usize, usize>) -> usize {
        let mut count = 0;
        if let Node::If(arms, otherwise) = node {
            count = self.most_calls(otherwise, known);
            for (test, arm) in arms.iter().rev() {
                count = self.most_calls(test, known) + count.max(self.most_calls(arm, known));
            }
        } else {
            node.children(&mut |child| count += self.most_calls(child, known));
        }
        if let Node::Call(id, _) = node {
            let own = known.get(id).copied();
            let own =
                own.unwrap_or_else(|| self.most_calls(&self.program.routines[*id].body, known));
            known.insert(*id, own);
            count += own;
        }
        (if matches!(node, Node::Loop(..)) {
            count * 2
        } else {
            count
        })
        .min(2)
    }

    /// The guards that read no parameter.
    pub(in crate::check) fn gate(&mut self, at: usize) -> Checked<Node> {
        let action = self.declared.actions[at].clone();
        self.take_params(&action.params, true)?;
        let out = self.refuse_if_out(at)?;
        let guards = self
            .guards(action.item)?
            .into_iter()
            .filter(|guard| !reads_locals_below(guard, action.params.len()));
        Ok(Node::Block([out].into_iter().chain(guards).collect()))
    }
}

fn reads_locals_below(node: &Node, count: usize) -> bool {
    let mut found = matches!(node, Node::Read(Place::Local(local)) if *local < count);
    node.children(&mut |child| found |= reads_locals_below(child, count));
    found
}
