//! What follows from an event's steps, or a window's: ranges that move, and the rules that watch.
//!
//! Each watched value is noted before the steps run. After them comes a loop. Each pass holds the
//! fields within their ranges, and then looks at the watched values in the order of their rules.
//! The first whose trigger is met fires, and the pass starts again. A pass in which none is met
//! ends the loop.
//!
//! What the routines read and write shows that most of that could find nothing. So only the rules
//! and ranges that the steps can [`reach`] are looked at, and a pass starts again only after a rule
//! that can change something which it has looked at already.
//!
//! This module settles one sheet. [`together`] does so for each sheet that some steps have touched.

mod lookouts;
mod reach;
mod together;
use std::collections::BTreeSet;

use super::{Job, frame::Temp, message::Message};
use crate::{
    ir::{BinOp, ListRef, Node, Place, Storage, Summary},
    lower::Lowerer,
    model::{FieldId, Instances, RuleId, Watching, Whose},
    source::Span,
};

pub(super) use reach::Reach;

/// One sheet's loop, as it is being built.
struct Settling {
    span: Span,
    /// How many rules have fired.
    fired: Place,
    /// The value before, once a look has met its trigger.
    old: Temp,
    memory: Memory,
    /// How a rule has every sheet looked at again, if more than one is being settled.
    start_over: Option<StartOver>,
    /// The steps that come before the event's own.
    starts: Vec<Node>,
    pass: Vec<Node>,
    /// What the pass has read so far.
    looked_at: BTreeSet<Storage>,
    /// Whether holding one field within its range can move another's.
    ranges_move_ranges: bool,
}

/// Where each watched value is kept from one look to the next.
#[derive(Clone, Copy, PartialEq)]
enum Memory {
    Locals,
    /// On the sheet itself, since the same steps settle any number of sheets.
    OnSheet,
}

#[derive(Clone, Copy)]
struct StartOver {
    is_wanted: Temp,
    /// Whether any rule does, and not just one that acts on another sheet.
    after_every_rule: bool,
}

impl Lowerer<'_> {
    /// Runs `body`, and then all that follows from it. Last, it starts and stops the timers.
    pub(super) fn settled(&mut self, body: Node, reach: &Reach, span: Span) -> Node {
        let fired = Place::Local(self.temp().0);
        let settling = self.settling(reach, Whose::Character, fired, Memory::Locals, None, span);
        let mut steps = settling.starts;
        steps.extend([
            body,
            settling.fired.write(0),
            Node::repeat(settling.pass, span),
        ]);
        steps.extend(self.tidy_up(reach, Whose::Character, span));
        Node::Block(steps)
    }

    fn settling(
        &mut self,
        reach: &Reach,
        whose: Whose,
        fired: Place,
        memory: Memory,
        start_over: Option<StartOver>,
        span: Span,
    ) -> Settling {
        let mut settling = Settling {
            span,
            fired,
            old: self.temp(),
            memory,
            start_over,
            starts: vec![],
            pass: vec![],
            looked_at: BTreeSet::new(),
            ranges_move_ranges: false,
        };
        let fields = self.fields_in_reach(reach, whose);
        self.note_what_ranges_read(&fields, &mut settling);
        settling.pass = self.hold_within_ranges(&fields, span);
        for &id in &reach.rules {
            let rule = &self.model.rules[id];
            if let Some(watching) = rule.watching()
                && rule.whose == whose
                && self.may_go_on(span)
            {
                self.look_out_for(id, watching, &mut settling);
            }
        }
        settling.pass.push(Node::Break);
        settling
    }

    /// Each comes after those that its range reads.
    fn fields_in_reach(&self, reach: &Reach, whose: Whose) -> Vec<FieldId> {
        let fields = self.model.starting_order.iter().copied();
        fields
            .filter(|field| reach.fields.contains(field))
            .filter(|field| self.model.fields[*field].whose == whose)
            .collect()
    }

    /// The steps for a sheet that has settled. The last starts and stops its timers.
    fn tidy_up(&mut self, reach: &Reach, whose: Whose, span: Span) -> Vec<Node> {
        let mut steps = self.forget_losses(self.fields_in_reach(reach, whose));
        for storage in &reach.writes {
            if let Storage::List(list) = *storage
                && self.model.lists[list].whose == whose
            {
                steps.push(Node::Tidy(ListRef::Sheet(list)));
            }
        }
        steps.push(self.call(Job::Timers(whose), vec![], span));
        steps
    }

    /// Gives each member of these fields the value that it has, which holds it within its range.
    pub(super) fn hold_within_ranges(&mut self, fields: &[FieldId], span: Span) -> Vec<Node> {
        let mut steps = vec![];
        for &field in fields {
            for member in 0..self.program().fields[field].len {
                steps.push(self.hold_within_range(field, member.into(), span));
            }
        }
        steps
    }

    fn note_what_ranges_read(&mut self, fields: &[FieldId], settling: &mut Settling) {
        let mut held = BTreeSet::new();
        for &field in fields {
            for limit in self.routines_of_limits(field) {
                settling.looked_at.extend(&self.summary(limit).reads);
            }
            let field = &self.program().fields[field];
            held.extend((field.first..field.first + field.len).map(Storage::Slot));
        }
        settling.ranges_move_ranges = !settling.looked_at.is_disjoint(&held);
    }

    fn look_out_for(&mut self, rule: RuleId, watching: &Watching, settling: &mut Settling) {
        let span = settling.span;
        let lookouts = self.lookouts(rule, watching, settling);
        let routine = self.routine(Job::Fire(rule), span);
        let changes = self.summary(routine).writes.clone();
        let acts_on_others = !self.summary(routine).others.writes.is_empty();
        let start_over = settling
            .start_over
            .filter(|start_over| start_over.after_every_rule || acts_on_others);
        let is_for_entries = matches!(
            watching.for_each.map(|for_each| for_each.of),
            Some(Instances::Entries(_))
        );
        let endless = self.endless_cascade(rule);

        for lookout in lookouts {
            let reads = Summary::of(&lookout.look, self.program()).reads;
            let fired = settling.fired.read();
            let mut fire = vec![
                settling.fired.write(fired.clone().with(BinOp::Add, 1)),
                fired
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
            let may_fire_again = !changes.is_disjoint(&reads) || is_for_entries;
            settling.pass.push(if let Some(start_over) = start_over {
                fire.extend([start_over.is_wanted.set(1), Node::Break]);
                lookout.look.then(Node::Block(fire))
            } else if starts_again {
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
}
