//! Rules that fire by themselves: at once when a track is marked or a list is added to, or after an event's own steps.

use std::collections::BTreeSet;

use super::super::{
    Checker, Job, Typed, all,
    declare::{Rule, Trigger},
    frame::Message,
};
use crate::{
    error::{Checked, Draft, Reported},
    ir::{BinOp, ListRef, Node, Point, Span, Storage, Summary, Type},
};

impl<'a> Checker<'a> {
    fn rule_steps(&mut self, rule: &Rule<'a>) -> Checked<Node> {
        let (condition, steps) = (self.condition(rule.item, "if"), self.steps_in(rule.item, "then"));
        Ok(condition?.then(Node::Block(vec![
            Node::trace(Point::Fired(rule.part), self.program.parts[rule.part].span, vec![]),
            steps?,
        ])))
    }

    /// The `on_marking` rules of a field, in the order written.
    pub(super) fn marking_rules(&mut self, field: usize, member: usize) -> Checked<Node> {
        let rules: Vec<Rule> = self
            .declared
            .rules
            .iter()
            .filter(|rule| rule.marks().iter().any(|selector| selector.field == field))
            .cloned()
            .collect();
        let lower = |rule: &Rule<'a>| {
            let arm = |selector| {
                self.scoped(|this| {
                    let (selected, steps) = (this.selects(selector, member), this.rule_steps(rule));
                    Ok((selected?, steps?))
                })
            };
            all(rule.marks().iter().filter(|selector| selector.field == field).map(arm))
                .map(|arms| Node::branch(arms, Node::NOTHING))
        };
        all(rules.iter().map(lower)).map(Node::Block)
    }

    /// The `on_adding` rules of a list, for the entry that it has just gained.
    pub(super) fn adding_rules(&mut self, list: usize) -> Checked<Node> {
        let is_own = |rule: &&Rule| matches!(rule.trigger, Trigger::Adding(own, _) if own == list);
        let rules: Vec<Rule> = self.declared.rules.iter().filter(is_own).cloned().collect();
        // The new entry's fields are locals here, and must not hide the ruleset's names.
        let fields = std::mem::take(&mut self.frame.bindings);
        let lower = |rule: &Rule<'a>| {
            self.scoped(|this| {
                let Trigger::Adding(_, Some(each)) = &rule.trigger else { return this.rule_steps(rule) };
                let row = this.bind(&each.name.text, Type::Entry(list, None));
                let (selected, steps) = (this.filter(each), this.rule_steps(rule));
                let last = Node::Rows(ListRef::Sheet(list)).with(BinOp::Sub, 1);
                Ok(Node::Block(vec![Node::set(row, last), selected?.then(steps?)]))
            })
        };
        let steps = all(rules.iter().map(lower));
        self.frame.bindings = fields;
        steps.map(Node::Block)
    }

    /// The `on_event` rules of an event or procedure. They are checked here, where they see its names.
    pub(super) fn event_rules(&mut self, action: usize) -> Checked<Node> {
        let is_own = |rule: &&Rule| matches!(&rule.trigger, Trigger::Actions(own) if own.contains(&action));
        let rules: Vec<Rule> = self.declared.rules.iter().filter(is_own).cloned().collect();
        let (known, span) = (self.problems.len(), self.declared.actions[action].name.span);
        let steps = all(rules.iter().map(|rule| self.rule_steps(rule)));
        self.problems.note_since(known, span, "the rule follows this, and sees the names that it has");
        steps.map(Node::Block)
    }

    /// Names a watching rule's first argument, and gives the test of its `where`.
    fn rule_member(&mut self, rule: &Rule<'a>) -> Checked<Node> {
        let member = self.temp();
        let Some((each, set)) = &rule.each else { return Ok(1.into()) };
        self.name_local(&each.name.text, member, Some(Type::Option(*set)));
        self.filter(each)
    }

    pub(in crate::check) fn watch(&mut self, at: usize) -> Checked<Typed> {
        let rule = self.declared.rules[at].clone();
        self.rule_member(&rule)?;
        let Trigger::Watch(trigger, item) = rule.trigger else { return Err(Reported) };
        let watched = self.item_of_any_type(item)?;
        match (trigger, watched.ty) {
            ("on_reaching", _) => Ok(Typed::new(
                self.convert(watched, Type::Flag, item.snippet().map_or(item.span, |text| text.span))?,
                Type::Flag,
            )),
            ("on_change", _) | (_, Type::Number | Type::Duration | Type::Option(_)) => Ok(watched),
            (_, ty) => self.fail(
                Draft::new(item.span, format!("{} cannot rise or fall", self.program.describe(ty)))
                    .help("use `on_reaching` or `on_change`"),
            ),
        }
    }

    pub(in crate::check) fn fire(&mut self, at: usize) -> Checked<Node> {
        let rule = self.declared.rules[at].clone();
        let selected = self.rule_member(&rule);
        let watched = self.routine(Job::Watch(at), rule.item.head());
        let before = self.temp();
        self.name_local("before", before, watched.ok().map(|id| self.program.routines[id].ty));
        let steps = self.rule_steps(&rule);
        Ok(selected?.then(steps?))
    }

    /// Runs `body`, and then all that follows from it: bounds that moved, rules that it set off,
    /// and timers that start or stop.
    pub(super) fn settled(&mut self, body: Node, span: Span) -> Checked<Node> {
        let mut writes = Summary::of(&body, &self.program).writes;
        let (rules, fields) = self.affected(&mut writes, span)?;
        let (mut before, mut pass) = (vec![], vec![]);
        for field in fields {
            let own = self.program.fields[field].clone();
            for member in 0..own.len {
                pass.push(self.run(Job::Assign(field), vec![member.into(), own.place(member.into()).read()], span)?);
            }
        }
        let (fired, now, old, most) = (self.temp(), self.temp(), self.temp(), self.limits.cascade);
        for at in rules {
            let Rule { trigger: Trigger::Watch(trigger, _), part, ref each, .. } = self.declared.rules[at] else {
                continue;
            };
            let (name, rule_span) = (self.program.parts[part].name.clone(), self.program.parts[part].span);
            let endless = Message::new(format!(
                "rules keep setting each other off, `{name}` among them: the `cascade` limit is {most}"
            ));
            let endless = endless.fault(rule_span, "give one of them an `if` that stops it");
            for member in 0..each.as_ref().map_or(1, |(_, set)| self.program.sets[*set].members.len()) {
                let (was, watch) = (self.temp(), self.run(Job::Watch(at), vec![member.into()], span)?);
                let op = match trigger {
                    "on_change" => BinOp::Ne,
                    "on_falling" => BinOp::Lt,
                    _ => BinOp::Gt,
                };
                let fire = vec![
                    Node::set(fired, Node::local(fired).with(BinOp::Add, 1)),
                    Node::local(fired).with(BinOp::Gt, most).then(endless.clone()),
                    self.run(Job::Fire(at), vec![member.into(), Node::local(old)], span)?,
                    Node::Continue,
                ];
                before.push(Node::set(was, watch.clone()));
                pass.extend([
                    Node::set(now, watch),
                    Node::set(old, Node::local(was)),
                    Node::set(was, Node::local(now)),
                ]);
                pass.push(Node::local(now).with(op, Node::local(old)).then(Node::Block(fire)));
            }
        }
        pass.push(Node::Break);
        before.extend([body, Node::set(fired, 0.into()), Node::Loop(Box::new(Node::Block(pass)), span)]);
        before.extend(writes.iter().filter_map(|storage| {
            if let Storage::List(list) = storage { Some(Node::Tidy(ListRef::Sheet(*list))) } else { None }
        }));
        before.push(self.run(Job::Timers, vec![], span)?);
        Ok(Node::Block(before))
    }

    /// The watching rules, and the fields with moving bounds, that these writes can reach. Their
    /// own writes are added.
    fn affected(&mut self, writes: &mut BTreeSet<Storage>, span: Span) -> Checked<(BTreeSet<usize>, BTreeSet<usize>)> {
        // Each link: whether it is a rule, which one, the routines that it reads by, and the one that it runs.
        let mut links = vec![];
        for at in (0..self.declared.rules.len()).filter(|at| self.declared.rules[*at].watches()).collect::<Vec<_>>() {
            links.push((true, at, vec![self.routine(Job::Watch(at), span)?], self.routine(Job::Fire(at), span)?));
        }
        for field in 0..self.program.fields.len() {
            let assign = self.routine(Job::Assign(field), span)?;
            links.push((
                false,
                field,
                self.program.fields[field].min.into_iter().chain(self.program.fields[field].max).collect(),
                assign,
            ));
        }
        let (mut rules, mut fields) = (BTreeSet::new(), BTreeSet::new());
        let summary = |id: usize| &self.program.routines[id].summary;
        while let Some(found) =
            links.iter().position(|(_, _, reads, _)| reads.iter().any(|id| !summary(*id).reads.is_disjoint(writes)))
        {
            let (is_rule, at, _, runs) = links.swap_remove(found);
            if is_rule { &mut rules } else { &mut fields }.insert(at);
            writes.extend(&summary(runs).writes);
        }
        Ok((rules, fields))
    }
}
