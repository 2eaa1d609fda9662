//! Tables, for a terminal and for a spreadsheet.

use comfy_table::{CellAlignment, Table, presets};
use harm_engine::{Value, printable};

use crate::failure::Failure;

/// A CSV cell. Only a number may start as a formula does.
#[derive(Clone)]
pub enum Cell {
    Text(String),
    Number(String),
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        Self::Number(format!("{number:?}").trim_end_matches(".0").into())
    }
}

impl From<Option<f64>> for Cell {
    fn from(number: Option<f64>) -> Self {
        number.map_or("".into(), Into::into)
    }
}

impl From<&Value> for Cell {
    fn from(value: &Value) -> Self {
        if let Value::Number(number) = value {
            Self::Number(number.to_string())
        } else {
            Self::Text(value.to_string())
        }
    }
}

pub fn csv(rows: &[Vec<Cell>]) -> Result<String, Failure> {
    let field = |cell: &Cell| match cell {
        // A spreadsheet would run such a text, and takes a leading apostrophe to mean that it must not.
        Cell::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
            format!("'{}", printable(text))
        }
        Cell::Text(text) | Cell::Number(text) => printable(text).into(),
    };
    let mut bytes = vec![];
    let mut writer = csv::Writer::from_writer(&mut bytes);
    rows.iter()
        .try_for_each(|row| writer.write_record(row.iter().map(field)))
        .map_err(std::io::Error::from)?;
    writer.flush()?;
    drop(writer);
    Ok(String::from_utf8_lossy(&bytes).into())
}

/// Rows in columns. The first `labels` columns stand to the left, and the figures to the right.
pub fn columns(rows: &[Vec<String>], labels: usize) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(
        rows.iter()
            .map(|row| row.iter().map(|cell| printable(cell))),
    );
    table
        .column_iter_mut()
        .for_each(|column| _ = column.set_padding((2, 1)));
    table
        .column_iter_mut()
        .skip(labels)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table.trim_fmt() + "\n"
}
