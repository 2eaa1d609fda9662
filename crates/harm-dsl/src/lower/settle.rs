//! What follows from an event's steps, or a window's: ranges that move, and the rules that watch.
//!
//! Each watched value is noted before the steps run. After them comes a loop. Each pass holds the
//! fields within their ranges, and then looks at the watched values in the order of their rules.
//! The first whose trigger is met fires, and the pass starts again. A pass in which none is met
//! ends the loop.
//!
//! What the routines read and write shows that most of that could find nothing. So only the rules
//! and ranges that the steps can reach are looked at, and a pass starts again only after a rule
//! that can change something which it has looked at already.

use std::collections::BTreeSet;

use super::{Job, Lowerer, frame::Temp, lists::presence_at, message::Message};
use crate::{
    declare::Watch,
    ir::{BinOp, ListRef, Node, Place, Storage, Summary},
    model::{FieldId, Instances, ListId, RoutineId, RuleId, Watching},
    source::Span,
};

/// Something that acts when the sheet changes.
#[derive(Clone, Copy)]
enum Reactor {
    Rule(RuleId),
    /// A field whose range may move.
    Range(FieldId),
}

struct Link {
    reactor: Reactor,
    /// The routines whose values it depends on.
    watches: Vec<RoutineId>,
    runs: RoutineId,
}

/// All that some steps can set off, directly or in turn.
#[derive(Default)]
struct Reach {
    rules: BTreeSet<RuleId>,
    fields: BTreeSet<FieldId>,
    /// What the steps write, and all that they set off.
    writes: BTreeSet<Storage>,
}

/// One rule's watch on one value, or on each entry of a list.
struct Lookout {
    /// Notes how things stand at the start.
    start: Node,
    /// Whether the trigger is met since the last look.
    look: Node,
    /// The member or the row for which it is.
    instance: Node,
}

/// The loop, as it is being built.
struct Settling {
    span: Span,
    /// How many rules have fired.
    fired: Temp,
    /// The value before, once a look has met its trigger.
    old: Temp,
    /// The steps that come before the event's own.
    starts: Vec<Node>,
    pass: Vec<Node>,
    /// What the pass has read so far.
    looked_at: BTreeSet<Storage>,
    /// Whether holding one field within its range can move another's.
    ranges_move_ranges: bool,
}

impl Watch {
    /// How the new value stands to the old when the trigger is met.
    fn comparison(self) -> BinOp {
        match self {
            Self::Change => BinOp::Ne,
            Self::Falling => BinOp::Lt,
            Self::Reaching | Self::Rising => BinOp::Gt,
        }
    }
}

impl Lowerer<'_> {
    /// Runs `body`, and then all that follows from it. Last, it starts and stops the timers.
    pub(super) fn settled(&mut self, body: Node, span: Span) -> Node {
        let reach = self.reach_of(&body, span);
        let mut settling = Settling {
            span,
            fired: self.temp(),
            old: self.temp(),
            starts: vec![],
            pass: vec![],
            looked_at: BTreeSet::new(),
            ranges_move_ranges: false,
        };
        self.hold_within_ranges(&reach.fields, &mut settling);
        for &rule in &reach.rules {
            if let Some(watching) = self.model.rules[rule].watching()
                && self.may_go_on(span)
            {
                self.look_out_for(rule, watching, &mut settling);
            }
        }
        settling.pass.push(Node::Break);

        let mut steps = settling.starts;
        steps.extend([
            body,
            settling.fired.set(0),
            Node::repeat(settling.pass, span),
        ]);
        steps.extend(self.forget_losses(reach.fields));
        for storage in reach.writes {
            if let Storage::List(list) = storage {
                steps.push(Node::Tidy(ListRef::Sheet(list)));
            }
        }
        steps.push(self.call(Job::Timers, vec![], span));
        Node::Block(steps)
    }

    fn summary(&self, routine: RoutineId) -> &Summary {
        &self.program().routines[routine].summary
    }

    /// Adds whatever reads something that is written, and then its own writes, until that is all.
    fn reach_of(&mut self, body: &Node, span: Span) -> Reach {
        let mut reach = Reach {
            writes: Summary::of(body, self.program()).writes,
            ..Reach::default()
        };
        let mut links = self.links(span);
        loop {
            let is_disturbed =
                |routine: &RoutineId| !self.summary(*routine).reads.is_disjoint(&reach.writes);
            let Some(found) = links
                .iter()
                .position(|link| link.watches.iter().any(is_disturbed))
            else {
                return reach;
            };
            self.budget.charge(1 + found / 8);

            let link = links.swap_remove(found);
            match link.reactor {
                Reactor::Rule(rule) => reach.rules.insert(rule),
                Reactor::Range(field) => reach.fields.insert(field),
            };
            reach.writes.extend(&self.summary(link.runs).writes);
        }
    }

    fn links(&mut self, span: Span) -> Vec<Link> {
        let model = self.model;
        let mut links = vec![];
        for (id, rule) in model.rules.iter_enumerated() {
            if rule.watching().is_some() {
                links.push(Link {
                    reactor: Reactor::Rule(id),
                    watches: vec![self.routine(Job::Watch(id), span)],
                    runs: self.routine(Job::Fire(id), span),
                });
            }
        }
        for (id, field) in model.fields.iter_enumerated() {
            self.budget.charge(1);
            if field.range.ends().any(|end| end.known.is_none()) || model.may_be_absent(id) {
                links.push(Link {
                    reactor: Reactor::Range(id),
                    watches: self.routines_of_limits(id),
                    runs: self.routine(Job::Assign(id), span),
                });
            }
        }
        links
    }

    /// Gives each member of these fields the value that it has, which holds it within its range.
    fn hold_within_ranges(&mut self, fields: &BTreeSet<FieldId>, settling: &mut Settling) {
        let mut held = BTreeSet::new();
        for &field in fields {
            for limit in self.routines_of_limits(field) {
                settling.looked_at.extend(&self.summary(limit).reads);
            }
            let first = self.program().fields[field].first;
            for member in 0..self.program().fields[field].len {
                held.insert(Storage::Slot(first + member));
                settling
                    .pass
                    .push(self.hold_within_range(field, member.into(), settling.span));
            }
        }
        settling.ranges_move_ranges = !settling.looked_at.is_disjoint(&held);
    }

    fn look_out_for(&mut self, rule: RuleId, watching: &Watching, settling: &mut Settling) {
        let span = settling.span;
        let instances = watching.for_each.map(|for_each| for_each.of);
        let lookouts = match instances {
            None => vec![self.watch_member(rule, watching.watch, 0, settling)],
            Some(Instances::Options(set)) => (0..self.model.sets[set].members.len())
                .map(|member| self.watch_member(rule, watching.watch, member, settling))
                .collect(),
            Some(Instances::Entries(list)) => {
                vec![self.watch_entries(rule, watching.watch, list, settling)]
            }
        };
        let routine = self.routine(Job::Fire(rule), span);
        let changes = self.summary(routine).writes.clone();
        let endless = self.endless_cascade(rule);

        for lookout in lookouts {
            let reads = Summary::of(&lookout.look, self.program()).reads;
            let mut fire = vec![
                settling.fired.update(BinOp::Add, 1),
                settling
                    .fired
                    .with(BinOp::Gt, self.model.limits.cascade)
                    .then(endless.clone()),
                self.call(
                    Job::Fire(rule),
                    vec![lookout.instance, settling.old.get()],
                    span,
                ),
            ];

            let starts_again =
                settling.ranges_move_ranges || !changes.is_disjoint(&settling.looked_at);
            let may_fire_again =
                !changes.is_disjoint(&reads) || matches!(instances, Some(Instances::Entries(_)));
            settling.pass.push(if starts_again {
                fire.push(Node::Continue);
                lookout.look.then(Node::Block(fire))
            } else if may_fire_again {
                let pass = lookout.look.either(Node::Block(fire), Node::Break);
                Node::Loop(Box::new(pass), span)
            } else {
                lookout.look.then(Node::Block(fire))
            });
            settling.looked_at.extend(reads);
            settling.starts.push(lookout.start);
        }
    }

    fn endless_cascade(&self, rule: RuleId) -> Node {
        let part = &self.model.parts[self.model.rules[rule].part];
        let message = Message::new(format!(
            "rules keep setting each other off, `{}` among them: the `cascade` limit is {}",
            part.name, self.model.limits.cascade
        ));
        message.fault(part.span, "give one of them an `if` that stops it")
    }

    fn watch_member(
        &mut self,
        rule: RuleId,
        watch: Watch,
        member: usize,
        settling: &Settling,
    ) -> Lookout {
        let latest = self.temp();
        let value = self.call(Job::Watch(rule), vec![member.into()], settling.span);
        Lookout {
            start: latest.set(value.clone()),
            look: Node::Block(vec![
                settling.old.set(latest),
                latest.set(value),
                latest.with(watch.comparison(), settling.old),
            ]),
            instance: member.into(),
        }
    }

    /// Rows keep their places until the list is tidied, so a pool can hold each one's latest value.
    fn watch_entries(
        &mut self,
        rule: RuleId,
        watch: Watch,
        list: ListId,
        settling: &Settling,
    ) -> Lookout {
        let Settling { old, span, .. } = *settling;
        let seen = ListRef::Pool(self.new_pool());
        let row = self.temp();
        let now = self.temp();
        let is_met = self.temp();

        let rows = Node::Rows(ListRef::Sheet(list));
        let latest = Place::cell(seen, row, 0);
        let is_present = presence_at(list, row).read();
        let value = self.call(Job::Watch(rule), vec![row.get()], span);

        let note_one = Node::Push(seen, vec![value.clone()], span);
        let note_all = self.count_up(row, 0.into(), rows.clone(), note_one, span);

        // A new entry may have reached something, but it has not changed.
        let at_first = match watch {
            Watch::Reaching => Node::Const(0),
            Watch::Change | Watch::Rising | Watch::Falling => now.get(),
        };
        let is_new = row.with(BinOp::Eq, Node::Rows(seen));
        let meets = Node::All(vec![is_present.clone(), now.with(watch.comparison(), old)]);
        let look_at_one = Node::Block(vec![
            now.set(is_present.then(value)),
            is_new.then(Node::Push(seen, vec![at_first], span)),
            old.set(latest.read()),
            latest.write(now),
            meets.then(Node::Block(vec![is_met.set(1), Node::Break])),
        ]);
        let look_at_all = self.count_up(row, 0.into(), rows, look_at_one, span);

        Lookout {
            start: Node::Block(vec![Node::Empty(seen), note_all]),
            look: Node::Block(vec![is_met.set(0), look_at_all, is_met.get()]),
            instance: row.get(),
        }
    }
}
