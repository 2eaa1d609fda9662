//! Settling after steps that reach more than one sheet.
//!
//! A character is *touched* just before anything is first written on their sheet. That notes each
//! watched value on the sheet itself, and enrols the character. Afterwards only those who were
//! touched are settled, in the order added, and then the table. So the cost goes by how many were
//! touched, and not by the size of the game.
//!
//! That is enough while a character's rules, ranges and timers rest only on their own sheet. If one
//! rests on something else that the steps can change, everyone is touched at the start.
//!
//! A rule that acts on another sheet may meet the trigger of an earlier character's rule, so after
//! it the search starts again from the first character.

use super::{Memory, Reach, StartOver};
use crate::{
    ir::{Crowd, ListRef, Node, Place},
    lower::{
        Job, Lowerer,
        characters::at_table,
        expr::RowOrder,
        layout::{Latest, SettlingSlots},
    },
    model::Whose,
    source::Span,
};

impl Lowerer<'_> {
    /// Comes before anything is written on the sheet in hand, in steps that are settled together.
    pub(in crate::lower) fn touch(&mut self) -> Node {
        let Some(slots) = &self.lowered.scratch.settling else {
            return Node::NOTHING;
        };
        let is_touched = Place::Slot(slots.is_touched);
        let note = self.call(Job::NoteWatched, vec![], self.model.head());
        is_touched
            .read()
            .negated()
            .then(Node::Block(vec![is_touched.write(1), Node::Enrol, note]))
    }

    pub(in crate::lower) fn note_watched(&mut self) -> Option<Node> {
        let head = self.model.head();
        let slots = self.lowered.scratch.settling.clone()?;
        let settling = self.settling(
            &Reach::default(),
            Whose::Character,
            Place::Slot(slots.fired),
            Memory::OnSheet,
            None,
            head,
        );
        let mut steps =
            vec![Place::Slot(slots.was_out).write(self.call(Job::OutOfPlay, vec![], head))];
        for &rule in slots.latest.keys() {
            let lookouts = self.lookouts(rule, self.model.rules[rule].watching()?, &settling);
            steps.extend(lookouts.into_iter().map(|lookout| lookout.start));
        }
        Some(Node::Block(steps))
    }

    /// Runs `body`, and then all that follows from it on every sheet. `afterwards` is the last step
    /// for each character who was touched.
    pub(in crate::lower) fn settled_together(
        &mut self,
        body: Node,
        reach: &Reach,
        afterwards: Node,
        span: Span,
    ) -> Node {
        let Some(slots) = self.lowered.scratch.settling.clone() else {
            return self.settled(body, reach, span);
        };
        let start_over = StartOver {
            is_wanted: self.temp(),
            after_every_rule: reach.concerns_everyone,
        };
        let characters = self.settling(
            reach,
            Whose::Character,
            Place::Slot(slots.fired),
            Memory::OnSheet,
            Some(start_over),
            span,
        );
        let fired = Place::Local(self.temp().0);
        let table = self.settling(
            reach,
            Whose::Table,
            fired,
            Memory::Locals,
            Some(start_over),
            span,
        );

        let mut steps = vec![Node::Unenrol];
        if reach.concerns_everyone {
            let touch = self.touch();
            steps.push(self.on_each_sheet(Crowd::Everyone, touch, span));
        } else if reach.writes_own_sheet {
            steps.push(self.touch());
        }
        steps.extend([
            at_table(Node::Block(table.starts)),
            body,
            table.fired.write(0),
        ]);

        let mut pass = vec![start_over.is_wanted.set(0)];
        if reach.concerns_everyone {
            // Where one sheet's rules watch another, every range is held before any rule looks.
            pass.push(self.hold_across_sheets(|field| reach.fields.contains(&field), span));
        }
        let if_wanted = |jump| start_over.is_wanted.get().then(jump);
        let settle_one = Node::Block(vec![
            Node::repeat(characters.pass, span),
            if_wanted(Node::Break),
        ]);
        pass.extend([
            self.on_each_touched(&slots, settle_one, span),
            if_wanted(Node::Continue),
            at_table(Node::repeat(table.pass, span)),
            if_wanted(Node::Continue),
            Node::Break,
        ]);
        steps.push(Node::repeat(pass, span));

        let mut finish = self.tidy_up(reach, Whose::Character, span);
        finish.push(afterwards);
        finish.extend(self.wipe_notes(&slots, span));
        steps.push(self.on_each_touched(&slots, Node::Block(finish), span));
        if reach.involves_table {
            steps.push(at_table(Node::Block(self.tidy_up(
                reach,
                Whose::Table,
                span,
            ))));
        }
        Node::Block(steps)
    }

    fn on_each_touched(&mut self, slots: &SettlingSlots, body: Node, span: Span) -> Node {
        let is_touched = Place::Slot(slots.is_touched).read();
        self.on_each_sheet(Crowd::Enrolled, is_touched.then(body), span)
    }

    fn wipe_notes(&mut self, slots: &SettlingSlots, span: Span) -> Vec<Node> {
        let all = self.program().settling_slots.clone();
        let mut steps: Vec<Node> = all.map(|slot| Place::Slot(slot).write(0)).collect();
        for latest in slots.latest.values() {
            if let Latest::Columns {
                list,
                value,
                is_seen,
            } = *latest
            {
                steps.push(self.each_row(RowOrder::MayMatter, list, span, |_, row| {
                    let wipe = |column| Place::cell(ListRef::Sheet(list), row, column).write(0);
                    Node::Block(vec![wipe(value), wipe(is_seen)])
                }));
            }
        }
        steps
    }
}
