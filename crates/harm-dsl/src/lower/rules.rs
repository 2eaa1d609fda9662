//! What rules do once they are set off. `settle` decides when a watching rule is.

use super::{Lowerer, characters::at_table, frame::Temp, lists::presence_at};
use crate::{
    ir::{BinOp, ListRef, Node, Point},
    model::{
        AddingRule, FieldId, ListId, Marking, MarkingRule, Members, Response, RuleId, Trigger,
        Whose,
    },
};

impl<'a> Lowerer<'a> {
    pub(super) fn response(&mut self, response: &'a Response) -> Node {
        let rule = &self.model.rules[response.rule];
        let condition = self.test(response.condition.as_ref());
        let fired = Node::trace(
            Point::Fired(rule.part),
            self.model.parts[rule.part].span,
            vec![],
        );
        let steps = self
            .steps(&response.steps)
            .named(&self.model.parts[rule.part].name);
        let response = condition.then(Node::Block(vec![fired, steps]));
        match (rule.whose, &rule.trigger) {
            // A new entry is read on the sheet that gained it.
            (Whose::Table, Trigger::Adding(_)) => response,
            (Whose::Table, _) => at_table(response),
            // The table can set such a rule off too, and is no character.
            (Whose::Character, _) if self.model.follows_something_shared(rule) => {
                Node::Who.then(response)
            }
            (Whose::Character, _) => response,
        }
    }

    /// Whether a rule or armour applies to the member in `member`.
    pub(super) fn is_among(&mut self, members: &'a Members, member: Temp) -> Node {
        match members {
            Members::All => Node::TRUE,
            Members::Only(position) => member.with(BinOp::Eq, *position),
            Members::Named(name, filter) => {
                self.hold_in(member, *name);
                self.test(filter.as_ref())
            }
        }
    }

    /// The rules that follow a mark of this field, with and without `during`, in the order written.
    pub(super) fn marking_rules(
        &mut self,
        field: FieldId,
        marking: &'a Marking,
        member: Temp,
    ) -> Node {
        let during = self.frame.rules_during.iter();
        let during = during.filter(|rule| rule.field == field);
        let mut rules: Vec<&MarkingRule> = marking.rules.iter().chain(during).collect();
        rules.sort_by_key(|rule| rule.rule);

        let mut steps = vec![];
        for rule in rules {
            let mut arms = vec![];
            for (members, response) in &rule.cases {
                arms.push((self.is_among(members, member), self.response(response)));
            }
            steps.push(Node::branch(arms, Node::NOTHING));
        }
        Node::Block(steps)
    }

    /// The rules for the entry that a list has just gained.
    pub(super) fn adding_rules(&mut self, list: ListId, rules: &'a [AddingRule]) -> Node {
        Node::Block(
            rules
                .iter()
                .map(|rule| self.adding_rule(list, rule))
                .collect(),
        )
    }

    fn adding_rule(&mut self, list: ListId, rule: &'a AddingRule) -> Node {
        let Some(entry) = rule.entry else {
            return self.response(&rule.response);
        };
        let row = self.temp_for(entry);
        let last = Node::Rows(ListRef::Sheet(list))
            .in_any_order()
            .with(BinOp::Sub, 1);

        // An earlier rule may have removed it.
        let is_present = presence_at(list, row).read();
        let applies = Node::All(vec![is_present, self.test(rule.filter.as_ref())]);
        Node::Block(vec![
            row.set(last),
            applies.then(self.response(&rule.response)),
        ])
    }

    /// The first argument of a watching rule's routines: its member or its row.
    fn instance_argument(&mut self, rule: RuleId) {
        let for_each = self.model.rules[rule]
            .watching()
            .and_then(|own| own.for_each);
        self.temp_for(for_each.map(|for_each| for_each.item));
    }

    pub(super) fn watch(&mut self, rule: RuleId) -> Option<Node> {
        self.instance_argument(rule);
        Some(self.expr(&self.model.rules[rule].watcher()?.watched))
    }

    pub(super) fn fire(&mut self, rule: RuleId) -> Option<Node> {
        let watcher = self.model.rules[rule].watcher()?;
        self.instance_argument(rule);
        let before = self.temp_for(watcher.before);
        let mut steps = vec![];
        if let Some(excess) = watcher.excess {
            let rise = self.expr(&watcher.watched).with(BinOp::Sub, before);
            steps.push(self.temp_for(excess).set(rise));
        }
        let applies = self.test(watcher.filter.as_ref());
        Some(applies.then(self.response(&watcher.response)).after(steps))
    }
}
