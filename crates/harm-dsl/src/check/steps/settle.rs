//! What follows from an event's steps, or a window's: bounds that move, and the rules that watch.

use std::collections::BTreeSet;

use super::super::{
    Checker, Job,
    declare::{Rule, Trigger},
    frame::Message,
};
use crate::{
    error::Checked,
    ir::{BinOp, ListRef, Node, PRESENT, Place, Span, Storage, Summary, Type},
};

/// One rule's watch on one value, or on each entry of a list.
struct Lookout {
    /// Notes how things stand at the start.
    start: Node,
    /// Whether the trigger is met since the last look. If so, the value before is left in the local `old`.
    look: Node,
    member: Node,
}

/// How the new value stands to the old when a trigger is met.
fn meets(trigger: &str) -> BinOp {
    match trigger {
        "on_change" => BinOp::Ne,
        "on_falling" => BinOp::Lt,
        _ => BinOp::Gt,
    }
}

impl Checker<'_> {
    /// Runs `body`, and then all that follows from it: bounds that moved, rules that it set off,
    /// and timers that start or stop.
    pub(super) fn settled(&mut self, body: Node, span: Span) -> Checked<Node> {
        let mut writes = Summary::of(&body, &self.program).writes;
        let (rules, fields) = self.affected(&mut writes, span)?;
        let (mut before, mut pass) = (vec![], vec![]);
        // What the pass has read so far, and what it has held within bounds.
        let mut looked_at = BTreeSet::new();
        let mut held = BTreeSet::new();
        for field in fields {
            let own = self.program.fields[field].clone();
            for bound in own.min.into_iter().chain(own.max) {
                looked_at.extend(&self.program.routines[bound].summary.reads);
            }
            held.extend((own.first..own.first + own.len).map(Storage::Slot));
            for member in 0..own.len {
                pass.push(self.run(
                    Job::Assign(field),
                    vec![member.into(), own.place(member.into()).read()],
                    span,
                )?);
            }
        }
        let bounds_move_bounds = !looked_at.is_disjoint(&held);
        let (fired, old, most) = (self.temp(), self.temp(), self.limits.cascade);
        for at in rules {
            let Rule {
                trigger: Trigger::Watch(trigger, _),
                part,
                ref each,
                ..
            } = self.declared.rules[at]
            else {
                continue;
            };
            let each = each.as_ref().map(|(_, ty)| *ty);
            let (name, rule_span) = (
                self.program.parts[part].name.clone(),
                self.program.parts[part].span,
            );
            let endless = Message::new(format!(
                "rules keep setting each other off, `{name}` among them: the `cascade` limit is {most}"
            ));
            let endless = endless.fault(rule_span, "give one of them an `if` that stops it");
            let lookouts = match each {
                Some(Type::Entry(list, _)) => {
                    vec![self.watch_entries(at, trigger, list, old, span)?]
                }
                Some(Type::Option(set)) => self.watch_members(
                    at,
                    trigger,
                    self.program.sets[set].members.len(),
                    old,
                    span,
                )?,
                _ => self.watch_members(at, trigger, 1, old, span)?,
            };
            let fire_routine = self.routine(Job::Fire(at), span)?;
            let changes = self.program.routines[fire_routine].summary.writes.clone();
            for Lookout {
                start,
                look,
                member,
            } in lookouts
            {
                let fire = vec![
                    Node::set(fired, Node::local(fired).with(BinOp::Add, 1)),
                    Node::local(fired)
                        .with(BinOp::Gt, most)
                        .then(endless.clone()),
                    self.run(Job::Fire(at), vec![member, Node::local(old)], span)?,
                ];
                let reads = Summary::of(&look, &self.program).reads;
                // The first rule whose trigger is met fires, so after each the search starts again. But a
                // look at what this rule cannot have changed would find nothing, and is left out.
                let starts_again = bounds_move_bounds || !changes.is_disjoint(&looked_at);
                let may_fire_again =
                    !changes.is_disjoint(&reads) || matches!(each, Some(Type::Entry(..)));
                pass.push(if starts_again {
                    look.then(Node::Block([fire, vec![Node::Continue]].concat()))
                } else if may_fire_again {
                    Node::Loop(Box::new(look.either(Node::Block(fire), Node::Break)), span)
                } else {
                    look.then(Node::Block(fire))
                });
                looked_at.extend(reads);
                before.push(start);
            }
        }
        pass.push(Node::Break);
        before.extend([
            body,
            Node::set(fired, 0.into()),
            Node::Loop(Box::new(Node::Block(pass)), span),
        ]);
        before.extend(writes.iter().filter_map(|storage| {
            if let Storage::List(list) = storage {
                Some(Node::Tidy(ListRef::Sheet(*list)))
            } else {
                None
            }
        }));
        before.push(self.run(Job::Timers, vec![], span)?);
        Ok(Node::Block(before))
    }

    fn watch_members(
        &mut self,
        rule: usize,
        trigger: &str,
        count: usize,
        old: usize,
        span: Span,
    ) -> Checked<Vec<Lookout>> {
        let lookout = |member: usize| {
            let (was, watch) = (
                self.temp(),
                self.run(Job::Watch(rule), vec![member.into()], span)?,
            );
            let look = Node::Block(vec![
                Node::set(old, Node::local(was)),
                Node::set(was, watch.clone()),
                Node::local(was).with(meets(trigger), Node::local(old)),
            ]);
            Ok(Lookout {
                start: Node::set(was, watch),
                look,
                member: member.into(),
            })
        };
        (0..count).map(lookout).collect()
    }

    /// Rows keep their places until the list is tidied, so a pool can hold each one's last value.
    fn watch_entries(
        &mut self,
        rule: usize,
        trigger: &str,
        list: usize,
        old: usize,
        span: Span,
    ) -> Checked<Lookout> {
        let (rows, seen) = (ListRef::Sheet(list), ListRef::Pool(self.new_pool(true)));
        let (row, now, met) = (self.temp(), self.temp(), self.temp());
        let watch = self.run(Job::Watch(rule), vec![Node::local(row)], span)?;
        let note = self.count_up(
            row,
            0.into(),
            Node::Rows(rows),
            Node::Push(seen, vec![watch.clone()], span),
            span,
        );
        let (was, present) = (
            Place::cell(seen, Node::local(row), 0),
            Place::cell(rows, Node::local(row), PRESENT),
        );
        // A new entry may have reached something, but it has not changed.
        let at_first = if trigger == "on_reaching" {
            0.into()
        } else {
            Node::local(now)
        };
        let is_met = Node::All(vec![
            present.read(),
            Node::local(now).with(meets(trigger), Node::local(old)),
        ]);
        let look = Node::Block(vec![
            Node::set(now, present.read().then(watch)),
            Node::local(row)
                .with(BinOp::Eq, Node::Rows(seen))
                .then(Node::Push(seen, vec![at_first], span)),
            Node::set(old, was.read()),
            was.write(Node::local(now)),
            is_met.then(Node::Block(vec![Node::set(met, 1.into()), Node::Break])),
        ]);
        let look = self.count_up(row, 0.into(), Node::Rows(rows), look, span);
        Ok(Lookout {
            start: Node::Block(vec![Node::Empty(seen), note]),
            look: Node::Block(vec![Node::set(met, 0.into()), look, Node::local(met)]),
            member: Node::local(row),
        })
    }

    /// The watching rules, and the fields with moving bounds, that these writes can reach. Their
    /// own writes are added.
    fn affected(
        &mut self,
        writes: &mut BTreeSet<Storage>,
        span: Span,
    ) -> Checked<(BTreeSet<usize>, BTreeSet<usize>)> {
        // Each link: whether it is a rule, which one, the routines that it reads by, and the one that it runs.
        let mut links = vec![];
        for at in (0..self.declared.rules.len())
            .filter(|at| self.declared.rules[*at].watches())
            .collect::<Vec<_>>()
        {
            links.push((
                true,
                at,
                vec![self.routine(Job::Watch(at), span)?],
                self.routine(Job::Fire(at), span)?,
            ));
        }
        for field in 0..self.program.fields.len() {
            let assign = self.routine(Job::Assign(field), span)?;
            links.push((
                false,
                field,
                self.program.fields[field]
                    .min
                    .into_iter()
                    .chain(self.program.fields[field].max)
                    .collect(),
                assign,
            ));
        }
        let (mut rules, mut fields) = (BTreeSet::new(), BTreeSet::new());
        let summary = |id: usize| &self.program.routines[id].summary;
        while let Some(found) = links.iter().position(|(_, _, reads, _)| {
            reads
                .iter()
                .any(|id| !summary(*id).reads.is_disjoint(writes))
        }) {
            self.charge(1 + found / 8);
            let (is_rule, at, _, runs) = links.swap_remove(found);
            if is_rule { &mut rules } else { &mut fields }.insert(at);
            writes.extend(&summary(runs).writes);
        }
        Ok((rules, fields))
    }
}
