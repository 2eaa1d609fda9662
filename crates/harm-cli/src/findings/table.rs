//! Tables for a terminal.

use comfy_table::{CellAlignment, Table, presets};
use harm_engine::printable;

/// The spaces to the left and to the right of each cell.
const PADDING: (u16, u16) = (2, 1);

/// Lines up rows. The first `label_columns` stand to the left, and the figures to the right.
pub fn text(rows: &[Vec<String>], label_columns: usize) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    for row in rows {
        table.add_row(row.iter().map(|cell| printable(cell)));
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding(PADDING);
        if index >= label_columns {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}
