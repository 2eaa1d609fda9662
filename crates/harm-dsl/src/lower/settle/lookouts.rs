//! How a rule notices that what it watches has changed since it last looked.

use super::{Memory, Settling};
use crate::{
    declare::Watch,
    ir::{BinOp, ListRef, Node, Place},
    lower::{Job, Lowerer, frame::Temp, layout::Latest, lists::presence_at},
    model::{Instances, ListId, RuleId, Watching},
    source::Span,
};

/// One rule's watch on one value, or on each entry of a list.
pub(super) struct Lookout {
    /// Notes how things stand at the start.
    pub start: Node,
    /// Whether the trigger is met since the last look.
    pub look: Node,
    /// The member or the row for which it is.
    pub instance: Node,
}

/// Where a watch on a list keeps the latest value of the entry in some row.
struct RowMemory {
    latest: Place,
    /// Whether the entry has been added since the last look.
    is_new: Node,
    /// The steps that come before any entry is noted.
    start: Node,
    /// The steps that come before a new entry's value is kept.
    make_room: Node,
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
    pub(super) fn lookouts(
        &mut self,
        rule: RuleId,
        watching: &Watching,
        settling: &Settling,
    ) -> Vec<Lookout> {
        let slots = self
            .lowered
            .scratch
            .settling
            .as_ref()
            .filter(|_| settling.memory == Memory::OnSheet);
        let on_sheet = slots.map(|slots| slots.latest[&rule]);
        let members = match watching.for_each.map(|for_each| for_each.of) {
            None => 0..1,
            Some(Instances::Options(set)) => 0..self.model.sets[set].members.len(),
            Some(Instances::Entries(list)) => {
                return vec![self.watch_entries(rule, watching.watch, list, on_sheet, settling)];
            }
        };

        let mut lookouts = vec![];
        for member in members {
            let latest = match on_sheet {
                Some(Latest::Slots(first)) => Place::Slot(first + member),
                _ => Place::Local(self.temp().0),
            };
            let value = self.call(Job::Watch(rule), vec![member.into()], settling.span);
            // Few looks meet their trigger, so only those keep the old value.
            let now = self.temp();
            let is_met = Node::All(vec![
                now.with(watching.watch.comparison(), latest.read()),
                Node::TRUE.after(vec![settling.old.set(latest.read()), latest.write(now)]),
            ]);
            let is_not = Node::Const(0).after(vec![latest.write(now)]);
            lookouts.push(Lookout {
                start: latest.write(value.clone()),
                look: Node::Any(vec![is_met, is_not]).after(vec![now.set(value)]),
                instance: member.into(),
            });
        }
        lookouts
    }

    /// Rows keep their places until the list is tidied, so a pool can hold each one's latest value.
    fn row_memory(&mut self, on_sheet: Option<Latest>, row: Temp, span: Span) -> RowMemory {
        if let Some(Latest::Columns {
            list,
            value,
            is_seen,
        }) = on_sheet
        {
            let is_seen = Place::cell(ListRef::Sheet(list), row, is_seen);
            return RowMemory {
                latest: Place::cell(ListRef::Sheet(list), row, value),
                is_new: is_seen.read().negated(),
                start: Node::NOTHING,
                make_room: is_seen.write(1),
            };
        }
        let seen = ListRef::Pool(self.new_pool());
        RowMemory {
            latest: Place::cell(seen, row, 0),
            is_new: row.with(BinOp::Eq, Node::Rows(seen)),
            start: Node::Empty(seen),
            make_room: Node::Push(seen, vec![Node::NOTHING], span),
        }
    }

    fn watch_entries(
        &mut self,
        rule: RuleId,
        watch: Watch,
        list: ListId,
        on_sheet: Option<Latest>,
        settling: &Settling,
    ) -> Lookout {
        let Settling { old, span, .. } = *settling;
        let row = self.temp();
        let now = self.temp();
        let is_met = self.temp();
        let memory = self.row_memory(on_sheet, row, span);
        let rows = Node::Rows(ListRef::Sheet(list));
        let is_present = presence_at(list, row).read();
        let value = self.call(Job::Watch(rule), vec![row.get()], span);
        let keep_new =
            |value: Node| Node::Block(vec![memory.make_room.clone(), memory.latest.write(value)]);

        let note_all = self.count_up(row, 0.into(), rows.clone(), keep_new(value.clone()), span);

        // A new entry may have reached something, but it has not changed.
        let at_first = match watch {
            Watch::Reaching => Node::Const(0),
            Watch::Change | Watch::Rising | Watch::Falling => now.get(),
        };
        let meets = Node::All(vec![is_present.clone(), now.with(watch.comparison(), old)]);
        let look_at_one = Node::Block(vec![
            now.set(is_present.then(value)),
            memory.is_new.clone().then(keep_new(at_first)),
            old.set(memory.latest.read()),
            memory.latest.write(now),
            meets.then(Node::Block(vec![is_met.set(1), Node::Break])),
        ]);
        let look_at_all = self.count_up(row, 0.into(), rows, look_at_one, span);

        Lookout {
            start: Node::Block(vec![memory.start, note_all]),
            look: Node::Block(vec![is_met.set(0), look_at_all, is_met.get()]),
            instance: row.get(),
        }
    }
}
