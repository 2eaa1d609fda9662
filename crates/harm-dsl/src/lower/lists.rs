//! Lists: adding, changing and removing entries.

use typed_index_collections::{TiSlice, TiVec};

use super::{Lowerer, expr::RowOrder, frame::Temp, layout::column_of, ranges::Range};
use crate::{
    ir::{BinOp, ListRef, Node, PRESENT, Place, Point},
    model::{Allowed, CellId, Each, Entries, Expr, LEVEL_CELL, ListId, NAME_CELL, Param},
    source::Span,
};

/// Where a field of an entry is kept.
pub(super) fn cell_at(list: ListId, row: impl Into<Node>, cell: CellId) -> Place {
    Place::cell(ListRef::Sheet(list), row, column_of(cell))
}

/// Where it says whether an entry is still there.
pub(super) fn presence_at(list: ListId, row: impl Into<Node>) -> Place {
    Place::cell(ListRef::Sheet(list), row, PRESENT)
}

/// `row` is cheap to read.
pub(super) fn remove_row(list: ListId, row: Node, span: Span) -> Node {
    let name = cell_at(list, row.clone(), NAME_CELL).read();
    let trace = Node::trace(Point::Removed(list), span, vec![name]);
    let present = presence_at(list, row);
    Node::Block(vec![present.read().then(trace), present.write(0)])
}

impl<'a> Lowerer<'a> {
    pub(super) fn remove(&mut self, list: ListId, entry: &'a Expr, span: Span) -> Node {
        let mut steps = vec![];
        let row = self.expr(entry);
        let row = self.reusable(row, &mut steps);
        let sheet = entry.ty.sheet_of_entry();
        self.acting_on(sheet, |_| remove_row(list, row, span))
            .after(steps)
    }

    pub(super) fn remove_each(&mut self, list: ListId, each: &'a Each, span: Span) -> Node {
        let sheet = each.things.item.sheet_of_entry();
        let order = if each.filter.iter().all(|filter| self.only_reads(filter)) {
            RowOrder::PassesCommute
        } else {
            RowOrder::MayMatter
        };
        self.each_in(order, each, |this, row| {
            this.acting_on(sheet, |_| remove_row(list, row.get(), span))
        })
    }

    pub(super) fn assign_cell(&mut self, id: ListId, cell: CellId) -> Option<Node> {
        let row = self.temp();
        let value = self.temp();
        let old = self.temp();
        let list = &self.model.lists[id];
        let cells = &list.body.as_ref()?.cells;
        let place = cell_at(id, row, cell);

        // A range that is worked out may read the fields before this one.
        let mut steps = vec![];
        let allowed = cells[cell].declared.as_ref();
        if allowed.is_some_and(|allowed| allowed.range.ends().any(|end| end.known.is_none())) {
            for (earlier, declared) in cells[..cell].iter_enumerated() {
                steps.push(
                    self.temp_for(declared.local)
                        .set(cell_at(id, row, earlier).read()),
                );
            }
        }
        let new = match (allowed, list.bottom_and_top()) {
            (Some(allowed), _) => self.range(&allowed.range).clamp(value),
            (None, Some((bottom, top))) if cell == LEVEL_CELL => {
                Range::between(bottom, top).clamp(value)
            }
            (None, _) => value.get(),
        };

        let name = cell_at(id, row, NAME_CELL).read();
        let told = vec![name, old.get(), place.read()];
        let on_change = Node::Block(vec![
            Node::trace(Point::CellChanged(id, cell), list.head, told),
            self.restarts_for_cell(id, cell, row),
        ]);
        steps.extend([
            old.set(place.read()),
            place.write(new),
            place.read().with(BinOp::Ne, old).then(on_change),
        ]);
        Some(Node::Block(steps))
    }

    /// Takes an argument for each field of a new entry.
    fn new_entry(&mut self, entries: &Entries) -> TiVec<CellId, Temp> {
        let cells = entries.cells.iter();
        cells.map(|cell| self.temp_for(cell.local)).collect()
    }

    fn given_or_default(&mut self, value: Temp, allowed: &'a Allowed) -> Node {
        let default = self.expr_or(allowed.default.as_ref(), 0);
        let given_or_default = value.is_absent().either(default, value.get());
        value.set(self.range(&allowed.range).clamp(given_or_default))
    }

    /// Adds a row to the end of a list, and traces it.
    fn push_entry(&self, id: ListId, values: &TiSlice<CellId, Temp>, point: Point) -> [Node; 2] {
        let mut row = vec![Node::NOTHING; self.program().lists[id].width];
        row[PRESENT] = Node::TRUE;
        for (cell, value) in values.iter_enumerated() {
            row[column_of(cell)] = value.get();
        }
        let head = self.model.lists[id].head;
        let told = values.iter().map(|value| value.get()).collect();
        [
            Node::Push(ListRef::Sheet(id), row, head),
            Node::trace(point, head, told),
        ]
    }

    pub(super) fn add_entry(&mut self, id: ListId) -> Option<Node> {
        let entries = self.model.lists[id].body.as_ref()?;
        let values = self.new_entry(entries);
        let mut steps = vec![];
        for (cell, &value) in entries.cells.iter().zip(&values) {
            if let Some(allowed) = &cell.declared {
                steps.push(self.given_or_default(value, allowed));
            }
        }

        let row = self.temp();
        let mut add = vec![row.set(Node::Rows(ListRef::Sheet(id)).in_any_order())];
        add.extend(self.push_entry(id, &values, Point::Added(id)));
        add.push(self.adding_rules(id, &entries.rules));
        steps.push(match &entries.ladder {
            Some(ladder) => self.climb(id, ladder, &values, Node::Block(add), row)?,
            None => Node::Block(add),
        });
        Some(row.get().after(steps))
    }

    /// An entry on a `character` line stands as it is written, or stops play. No rule fires.
    pub(super) fn start_with(&mut self, id: ListId) -> Option<Node> {
        let list = &self.model.lists[id];
        let entries = list.body.as_ref()?;
        let values = self.new_entry(entries);
        let mut steps = vec![];
        for (cell, &value) in values.iter_enumerated() {
            if let Some(allowed) = &entries.cells[cell].declared {
                let Param { ty, name, span, .. } = &list.cells[cell];
                let check = self
                    .range(&allowed.range)
                    .check(value.get(), *ty, name, *span);
                steps.push(value.is_given().then(check));
                steps.push(self.given_or_default(value, allowed));
            }
        }
        if let Some(ladder) = &entries.ladder {
            steps.push(self.check_has_a_slot(id, ladder, &values)?);
        }
        steps.extend(self.push_entry(id, &values, Point::StartsWith(id)));
        Some(Node::Block(steps))
    }
}
