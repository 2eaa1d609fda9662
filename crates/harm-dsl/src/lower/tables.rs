//! Looking things up: a column's cell, and the band that holds a total.

use super::{Lowerer, frame::Temp, message::Message};
use crate::{
    ir::{BinOp, Node, Point},
    model::{Band, ColumnId, Rows, SetId, Type},
    source::Span,
};

impl<'a> Lowerer<'a> {
    pub(super) fn column(&mut self, set: SetId, column: ColumnId) -> Node {
        let row = self.temp();
        let table = &self.model.tables[set];
        let reached = match table.first_part {
            Some(first) => Node::trace(Point::Reached(first), table.span, vec![row.get()]),
            None => Node::NOTHING,
        };
        let cells = self.exprs(&table.columns[column].cells);
        Node::Block(vec![reached, row.get().select(cells)])
    }

    pub(super) fn row(&mut self, set: SetId) -> Option<Node> {
        let number = self.temp();
        let table = &self.model.tables[set];
        let Rows::ByRange(bands) = &table.rows else {
            return None;
        };

        let option = table
            .groups
            .as_ref()
            .map(|groups| (self.temp(), groups.options));

        let mut searches = vec![];
        for (group, rows) in table.runs_of_ranges().into_iter().enumerate() {
            let arms = rows
                .map(|row| (self.is_in_band(number, &bands[row]), row.into()))
                .collect();
            let mut name = self.model.sets[set].name.clone();
            if let Some((_, options)) = option {
                name += &format!("[{}]", self.model.sets[options].members[group].name);
            }
            searches.push(Node::branch(
                arms,
                in_no_band(&name, table.span, number, Type::Number),
            ));
        }
        match option {
            Some((option, _)) => Some(option.get().select(searches)),
            None => searches.pop(),
        }
    }

    pub(super) fn is_in_band(&mut self, total: Temp, band: &'a Band) -> Node {
        let mut tests = vec![];
        if let Some(low) = &band.low {
            tests.push(total.with(BinOp::Ge, self.expr(low)));
        }
        if let Some(high) = &band.high {
            tests.push(total.with(BinOp::Le, self.expr(high)));
        }
        Node::All(tests)
    }
}

/// Stops play for a total that the table or the move called `name` does not cover.
pub(super) fn in_no_band(name: &str, span: Span, total: Temp, ty: Type) -> Node {
    let help = "add a range for it. The ends can be open, as in `6 or more` and `2 or less`";
    Message::new(format!("`{name}` says nothing about "))
        .value(total, ty)
        .fault(span, help)
}
