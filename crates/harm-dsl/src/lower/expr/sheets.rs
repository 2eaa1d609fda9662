//! Reading a sheet, which may be any character's.

use crate::{
    ir::{BinOp, ListRef, Node},
    lower::{Lowerer, lists::cell_at, message::Message},
    model::{CellId, Expr, FieldId, FieldRef, ListId, Scan, Sheet, Type},
    source::Span,
};

impl<'a> Lowerer<'a> {
    /// What `read` makes of `operand`, on a sheet.
    pub(super) fn read_on_sheet(
        &mut self,
        sheet: Sheet,
        operand: Node,
        read: impl FnOnce(&mut Self, Node) -> Node,
    ) -> Node {
        let mut steps = vec![];
        let operand = self.beforehand(sheet, operand, &mut steps);
        let value = read(self, operand);
        self.on_sheet(sheet, value).after(steps)
    }

    pub(super) fn read_field(&mut self, sheet: Sheet, place: &'a FieldRef) -> Node {
        let member = self.member_of(place);
        self.read_on_sheet(sheet, member, |this, member| {
            this.slot(place.field, member).read()
        })
    }

    pub(super) fn scan(&self, sheet: Sheet, field: FieldId, scan: Scan) -> Node {
        let field = &self.program().fields[field];
        let scan = Node::Scan {
            scan,
            first: field.first,
            len: field.len,
        };
        self.on_sheet(sheet, scan)
    }

    pub(super) fn read_cell(&mut self, entry: &'a Expr, cell: CellId) -> Node {
        let row = self.expr(entry);
        let Type::Entry(list, sheet) = entry.ty else {
            return row;
        };
        self.read_on_sheet(sheet, row, |_, row| cell_at(list, row, cell).read())
    }

    pub(super) fn has_entry(&mut self, sheet: Sheet, list: ListId, name: &'a Expr) -> Node {
        let name = self.expr(name);
        self.read_on_sheet(sheet, name, |_, name| {
            find(list, name).in_any_order().with(BinOp::Ge, 0)
        })
    }

    /// The row of the entry that has a name. Play stops if there is none.
    pub(super) fn entry(&mut self, sheet: Sheet, list: ListId, name: &'a Expr, span: Span) -> Node {
        let ty = name.ty;
        let name = self.expr(name);
        self.read_on_sheet(sheet, name, |this, name| {
            let mut steps = vec![];
            let name = this.reusable(name, &mut steps);
            let list_name = &this.model.lists[list].name.text;
            let missing = Message::new(format!("`{list_name}` has no entry `"))
                .value(name.clone(), ty)
                .text("`")
                .fault(span, format!("test `… in {list_name}` first"));

            let row = this.temp();
            steps.push(row.set(find(list, name)));
            steps.push(row.with(BinOp::Lt, 0).then(missing));
            row.get().after(steps)
        })
    }
}

fn find(list: ListId, name: Node) -> Node {
    Node::Find(ListRef::Sheet(list), Box::new(name))
}
