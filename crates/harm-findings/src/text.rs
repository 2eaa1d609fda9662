//! Blocks as text for a terminal.

use comfy_table::{CellAlignment, presets};
use harm_engine::printable;

use crate::block::{Block, Table};

/// The spaces to the left and to the right of each cell.
const PADDING: (u16, u16) = (2, 1);
const MOST_LINES_OF_A_TRACE: usize = 60;

/// `method` says how the answer was found, and is the first line.
pub(crate) fn of_blocks(method: &str, blocks: &[Block]) -> String {
    let mut text = format!("{}\n", printable(method));
    for block in blocks {
        text += &match block {
            Block::Heading(words) | Block::Sentence(words) => format!("\n{}\n", printable(words)),
            Block::Table(table) => of_table(table),
            Block::Lines(lines) => indented(lines),
            Block::Trace(lines) => end_of_trace(lines),
        };
    }
    text
}

pub(crate) fn of_table(table: &Table) -> String {
    let mut lined_up = comfy_table::Table::new();
    lined_up.load_style(presets::NOTHING);
    for row in &table.rows {
        lined_up.add_row(row.iter().map(|cell| printable(cell)));
    }
    for (index, column) in lined_up.column_iter_mut().enumerate() {
        column.set_padding(PADDING);
        if index >= table.label_columns {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    lined_up.trim_fmt() + "\n"
}

fn indented(lines: &[String]) -> String {
    lines
        .iter()
        .map(|line| format!("  {}\n", printable(line)))
        .collect()
}

fn end_of_trace(lines: &[String]) -> String {
    match lines.len().saturating_sub(MOST_LINES_OF_A_TRACE) {
        0 => indented(lines),
        skipped => format!(
            "  … after {skipped} lines, which JSON and HTML have:\n{}",
            indented(&lines[skipped..])
        ),
    }
}
