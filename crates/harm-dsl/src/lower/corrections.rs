//! What a sheet needs when the game changes with no event: it is corrected or put back as it was
//! made, or someone joins or leaves. Ranges are held and timers are seen to, but no rule fires.

use super::{Job, characters::at_table, expr::RowOrder, lists::cell_at};
use crate::{
    ir::{Crowd, Node},
    lower::Lowerer,
    model::{FieldId, RosterQuery, Type, Whose},
};

impl Lowerer<'_> {
    /// Holds each range that can move, and starts and stops the timers.
    pub(super) fn refresh(&mut self, whose: Whose) -> Node {
        let model = self.model;
        let own = model
            .starting_order
            .iter()
            .filter(|field| model.fields[**field].whose == whose);
        let moving: Vec<FieldId> = own
            .copied()
            .filter(|field| model.range_may_move(*field))
            .collect();
        let mut steps = self.hold_within_ranges(&moving, model.head());
        steps.extend(self.forget_losses(moving));
        steps.push(self.call(Job::Timers(whose), vec![], model.head()));
        Node::Block(steps)
    }

    /// Refreshes the sheets whose ranges or timers rest on a sheet of this kind.
    pub(super) fn refresh_dependants(&mut self, changed: Whose) -> Node {
        let head = self.model.head();
        if !self.model.is_between_characters() {
            return Node::NOTHING;
        }
        // A shared range may rest on the characters.
        let tables = self.routine(Job::Refresh(Whose::Table), head);
        let table_may_change = changed == Whose::Table || self.summary(tables).needs_roster;
        let routine = self.routine(Job::Refresh(Whose::Character), head);
        let summary = self.summary(routine);
        let reads_shared = summary
            .reads
            .iter()
            .any(|storage| self.program().is_shared(*storage));
        let mut steps = vec![];
        if summary.needs_roster || (reads_shared && table_may_change) {
            steps.push(self.hold_every_range());
            steps.push(self.on_each_sheet(Crowd::Everyone, Node::Call(routine, vec![]), head));
        }
        steps.extend(self.call_for_table(Job::Refresh(Whose::Table), head));
        Node::Block(steps)
    }

    fn hold_every_range(&mut self) -> Node {
        let model = self.model;
        self.hold_across_sheets(|field| model.range_may_move(field), model.head())
    }

    /// Puts the character in hand back as it was made.
    pub(super) fn remake(&mut self) -> Node {
        let mut steps = vec![Node::Remake];
        steps.extend(self.forget_on_sheet(Whose::Character));
        steps.push(self.call(Job::Refresh(Whose::Character), vec![], self.model.head()));
        steps.push(self.refresh_dependants(Whose::Character));
        Node::Block(steps)
    }

    pub(super) fn forget_departed(&mut self) -> Node {
        let head = self.model.head();
        let mut steps = vec![];
        let forget = self.forget_on_sheet(Whose::Character);
        let holds_characters = !forget.is_empty();
        if holds_characters {
            steps.push(self.on_each_sheet(Crowd::Everyone, Node::Block(forget), head));
        }
        steps.push(at_table(Node::Block(self.forget_on_sheet(Whose::Table))));
        if holds_characters || self.model.is_between_characters() {
            steps.push(self.hold_every_range());
            let refresh = self.call(Job::Refresh(Whose::Character), vec![], head);
            steps.push(self.on_each_sheet(Crowd::Everyone, refresh, head));
        }
        steps.extend(self.call_for_table(Job::Refresh(Whose::Table), head));
        Node::Block(steps)
    }

    /// The steps that turn each character who has left into nobody.
    fn forget_on_sheet(&mut self, whose: Whose) -> Vec<Node> {
        let model = self.model;
        let mut steps = vec![];
        for (id, field) in model.fields.iter_enumerated() {
            if field.ty != Type::Character || field.whose != whose {
                continue;
            }
            for member in 0..model.size_of(field) {
                let kept = if_present(self.slot(id, member).read());
                steps.push(self.call(Job::Assign(id), vec![member.into(), kept], field.head));
            }
        }
        for (id, list) in model
            .lists
            .iter_enumerated()
            .filter(|(_, list)| list.whose == whose)
        {
            for cell in list
                .cells
                .keys()
                .filter(|cell| list.cells[*cell].ty == Type::Character)
            {
                steps.push(
                    self.each_row(RowOrder::MayMatter, id, list.head, |this, row| {
                        let kept = if_present(cell_at(id, row, cell).read());
                        this.call(Job::AssignCell(id, cell), vec![row.get(), kept], list.head)
                    }),
                );
            }
        }
        steps
    }
}

/// The character, or nobody if they have left.
pub(super) fn if_present(character: Node) -> Node {
    Node::Roster(RosterQuery::IfPresent, Box::new(character))
}
