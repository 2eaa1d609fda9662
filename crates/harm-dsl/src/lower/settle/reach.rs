//! All that some steps can set off, directly or in turn, found from what routines read and write.

use std::collections::BTreeSet;

use crate::{
    ir::{Node, Storage, Summary},
    lower::{Job, Lowerer},
    model::{FieldId, Instances, RoutineId, RuleId, Whose},
    source::Span,
};

/// Something that acts when a sheet changes.
#[derive(Clone, Copy)]
enum Reactor {
    Rule(RuleId),
    /// A field whose range may move.
    Range(FieldId),
}

struct Link {
    reactor: Reactor,
    whose: Whose,
    /// The routines whose values it depends on.
    watches: Vec<RoutineId>,
    /// A list whose new entries it may fire for, even if those routines do not read it.
    entries: Option<Storage>,
    runs: RoutineId,
}

#[derive(Default)]
pub(in crate::lower) struct Reach {
    pub(super) rules: BTreeSet<RuleId>,
    pub(super) fields: BTreeSet<FieldId>,
    /// What the steps write, and all that they set off.
    pub(super) writes: BTreeSet<Storage>,
    /// The routines of those rules and ranges.
    runs: Vec<RoutineId>,
    /// Whether the steps themselves write on the sheet in hand.
    pub(super) writes_own_sheet: bool,
    /// Whether anything is written on another character's sheet.
    touches_others: bool,
    /// Whether the table has anything to settle.
    pub(super) involves_table: bool,
    /// Whether a character's rule, range or timer rests on something that is written off its own sheet.
    /// Any character may then have to react, touched or not.
    pub(super) concerns_everyone: bool,
}

impl Reach {
    /// Whether it all stays on the sheet in hand.
    pub fn is_one_sheet(&self) -> bool {
        !(self.touches_others || self.involves_table || self.concerns_everyone)
    }

    pub fn sets_nothing_off(&self) -> bool {
        self.runs.is_empty()
    }

    /// A node that calls all that can run, for a survey of it.
    pub fn with_its_rules(&self, steps: &Node) -> Node {
        let calls = self.runs.iter().map(|routine| Node::Call(*routine, vec![]));
        Node::Block(calls.chain([steps.clone()]).collect())
    }
}

impl Lowerer<'_> {
    /// Adds whatever reads something that is written, and then its own writes, until that is all.
    /// `doer` is whose steps they are.
    pub(in crate::lower) fn reach_of(&mut self, steps: &Node, doer: Whose, span: Span) -> Reach {
        let summary = Summary::of(steps, self.program());
        let mut reach = Reach {
            writes: summary.writes,
            writes_own_sheet: doer == Whose::Character && !summary.own_writes.is_empty(),
            touches_others: !summary.others.writes.is_empty(),
            involves_table: doer == Whose::Table,
            ..Reach::default()
        };

        let mut links = self.links(span);
        let mut watched_by_characters = vec![];
        loop {
            let is_disturbed = |link: &Link| self.is_disturbed(link, &reach.writes);
            let Some(found) = links.iter().position(is_disturbed) else {
                break;
            };
            self.budget.charge(1 + found / 8);
            let link = links.swap_remove(found);
            match link.reactor {
                Reactor::Rule(rule) => reach.rules.insert(rule),
                Reactor::Range(field) => reach.fields.insert(field),
            };
            match link.whose {
                Whose::Character => watched_by_characters.extend(link.watches),
                Whose::Table => reach.involves_table = true,
            }
            let runs = self.summary(link.runs);
            reach.writes.extend(&runs.writes);
            reach.touches_others |= !runs.others.writes.is_empty();
            reach.runs.push(link.runs);
        }

        if self.lowered.scratch.settling.is_some() {
            watched_by_characters.push(self.routine(Job::Timers(Whose::Character), span));
            reach.concerns_everyone = watched_by_characters
                .iter()
                .any(|routine| self.reads_off_its_sheet(*routine, &reach.writes));
            let table_timers = self.routine(Job::Timers(Whose::Table), span);
            reach.involves_table |= !self.summary(table_timers).reads.is_disjoint(&reach.writes)
                || reach
                    .writes
                    .iter()
                    .any(|storage| self.program().is_shared(*storage));
        }
        reach
    }

    fn is_disturbed(&self, link: &Link, written: &BTreeSet<Storage>) -> bool {
        let reads_any = |routine: &RoutineId| !self.summary(*routine).reads.is_disjoint(written);
        link.watches.iter().any(reads_any)
            || link.entries.is_some_and(|list| written.contains(&list))
    }

    /// Whether a routine reads any of `written` on another's sheet, or among the shared things.
    fn reads_off_its_sheet(&self, routine: RoutineId, written: &BTreeSet<Storage>) -> bool {
        let summary = self.summary(routine);
        let mut disturbed = summary.reads.intersection(written);
        disturbed.any(|storage| {
            self.program().is_shared(*storage) || summary.others.reads.contains(storage)
        })
    }

    fn links(&mut self, span: Span) -> Vec<Link> {
        let model = self.model;
        let mut links = vec![];
        for (id, rule) in model.rules.iter_enumerated() {
            if let Some(watching) = rule.watching() {
                let entries = match watching.for_each.map(|for_each| for_each.of) {
                    Some(Instances::Entries(list)) => Some(Storage::List(list)),
                    _ => None,
                };
                links.push(Link {
                    reactor: Reactor::Rule(id),
                    whose: rule.whose,
                    watches: vec![self.routine(Job::Watch(id), span)],
                    entries,
                    runs: self.routine(Job::Fire(id), span),
                });
            }
        }
        for (id, field) in model.fields.iter_enumerated() {
            self.budget.charge(1);
            if model.range_may_move(id) {
                links.push(Link {
                    reactor: Reactor::Range(id),
                    whose: field.whose,
                    watches: self.routines_of_limits(id),
                    entries: None,
                    runs: self.routine(Job::Assign(id), span),
                });
            }
        }
        links
    }
}
