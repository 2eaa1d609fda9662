//! Rules that fire by themselves: at once when a track is marked or a list is added to, or after an event's own steps.

use super::super::{
    Checker, Job, Typed, all,
    declare::{Rule, Trigger},
    frame::Mode,
};
use crate::{
    error::{Checked, Draft, Reported},
    ir::{BinOp, ListRef, Node, PRESENT, Place, Point, Type},
};

impl<'a> Checker<'a> {
    fn rule_steps(&mut self, rule: &Rule<'a>) -> Checked<Node> {
        let condition = self.in_declaration(|this| this.condition_in(Mode::Rolls, rule.item, "if"));
        let steps = self.in_declaration(|this| this.steps_in(rule.item, "then"));
        Ok(condition?.then(Node::Block(vec![
            Node::trace(
                Point::Fired(rule.part),
                self.program.parts[rule.part].span,
                vec![],
            ),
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
            .filter(|rule| {
                rule.during.is_empty()
                    || self
                        .frame
                        .action
                        .is_some_and(|at| rule.during.contains(&at))
            })
            .cloned()
            .collect();
        let own = self.frame.bindings.clone();
        let lower = |rule: &Rule<'a>| {
            self.used.insert(("rules", rule.part.to_string()));
            let outer = if rule.during.is_empty() {
                &[][..]
            } else {
                &self.frame.at_the_mark
            };
            self.frame.bindings = [outer, &own].concat();
            let arm = |selector| {
                self.scoped(|this| {
                    let (selected, steps) = (this.selects(selector, member), this.rule_steps(rule));
                    Ok((selected?, steps?))
                })
            };
            all(rule
                .marks()
                .iter()
                .filter(|selector| selector.field == field)
                .map(arm))
            .map(|arms| Node::branch(arms, Node::NOTHING))
        };
        let steps = all(rules.iter().map(lower));
        self.frame.bindings = own;
        steps.map(Node::Block)
    }

    /// The `on_adding` rules of a list, for the entry that it has just gained.
    pub(super) fn adding_rules(&mut self, list: usize) -> Checked<Node> {
        let is_own = |rule: &&Rule| matches!(rule.trigger, Trigger::Adding(own, _) if own == list);
        let rules: Vec<Rule> = self.declared.rules.iter().filter(is_own).cloned().collect();
        // The new entry's fields are locals here, and must not hide the ruleset's names.
        let fields = std::mem::take(&mut self.frame.bindings);
        let lower = |rule: &Rule<'a>| {
            self.scoped(|this| {
                let Trigger::Adding(_, Some(each)) = &rule.trigger else {
                    return this.rule_steps(rule);
                };
                let row = this.bind(&each.name.text, Type::Entry(list, None));
                let (selected, steps) = (this.filter(each), this.rule_steps(rule));
                let last = Node::Rows(ListRef::Sheet(list)).with(BinOp::Sub, 1);
                // An earlier rule may have removed it.
                let present = Place::cell(ListRef::Sheet(list), Node::local(row), PRESENT).read();
                Ok(Node::Block(vec![
                    Node::set(row, last),
                    Node::All(vec![present, selected?]).then(steps?),
                ]))
            })
        };
        let steps = all(rules.iter().map(lower));
        self.frame.bindings = fields;
        steps.map(Node::Block)
    }

    /// The `on_event` rules of an event or procedure. They are checked here, where they see its names.
    pub(super) fn event_rules(&mut self, action: usize) -> Checked<Node> {
        let is_own =
            |rule: &&Rule| matches!(&rule.trigger, Trigger::Actions(own) if own.contains(&action));
        let rules: Vec<Rule> = self.declared.rules.iter().filter(is_own).cloned().collect();
        let (known, span) = (self.problems.len(), self.declared.actions[action].name.span);
        let steps = all(rules.iter().map(|rule| self.rule_steps(rule)));
        self.problems.note_since(
            known,
            span,
            "the rule follows this, and sees the names that it has",
        );
        steps.map(Node::Block)
    }

    /// Names a watching rule's first argument, and gives the test of its `where`.
    fn rule_member(&mut self, rule: &Rule<'a>) -> Checked<Node> {
        let member = self.temp();
        let Some((each, ty)) = &rule.each else {
            return Ok(1.into());
        };
        self.name_local(&each.name.text, member, Some(*ty));
        self.filter(each)
    }

    pub(in crate::check) fn watch(&mut self, at: usize) -> Checked<Typed> {
        let rule = self.declared.rules[at].clone();
        self.rule_member(&rule)?;
        let Trigger::Watch(trigger, item) = rule.trigger else {
            return Err(Reported);
        };
        let watched = self.item_of_any_type(item)?;
        match (trigger, watched.ty) {
            ("on_reaching", _) => Ok(Typed::new(
                self.convert(
                    watched,
                    Type::Flag,
                    item.snippet().map_or(item.span, |text| text.span),
                )?,
                Type::Flag,
            )),
            ("on_change", _) | (_, Type::Number | Type::Duration | Type::Option(_)) => Ok(watched),
            (_, ty) => self.fail(
                Draft::new(
                    item.span,
                    format!("{} cannot rise or fall", self.program.describe(ty)),
                )
                .help("use `on_reaching` or `on_change`"),
            ),
        }
    }

    pub(in crate::check) fn fire(&mut self, at: usize) -> Checked<Node> {
        let rule = self.declared.rules[at].clone();
        let selected = self.rule_member(&rule);
        let watched = self.routine(Job::Watch(at), rule.item.head());
        let before = self.temp();
        self.name_local(
            "before",
            before,
            watched.ok().map(|id| self.program.routines[id].ty),
        );
        let steps = self.rule_steps(&rule);
        Ok(selected?.then(steps?))
    }
}
