//! Tables for a spreadsheet.

use std::io;

use harm_engine::{Value, printable};

/// A spreadsheet runs a text that starts with one of these.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

pub type Row = Vec<Cell>;

/// Text is kept apart from numbers, since only a number may start as a formula does.
pub enum Cell {
    Empty,
    Text(String),
    Number(String),
}

impl Cell {
    fn field(&self) -> String {
        match self {
            Self::Empty => String::new(),
            // A leading apostrophe tells the spreadsheet that this is only text.
            Self::Text(text) if text.trim_start().starts_with(FORMULA_STARTS) => {
                format!("'{}", printable(text))
            }
            Self::Text(text) => printable(text).into(),
            Self::Number(digits) => digits.clone(),
        }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        // `Debug` gives a very small number an exponent, where `Display` gives a run of zeros.
        Self::Number(format!("{number:?}").trim_end_matches(".0").into())
    }
}

impl From<Option<f64>> for Cell {
    fn from(number: Option<f64>) -> Self {
        number.map_or(Self::Empty, Self::from)
    }
}

impl From<&Value> for Cell {
    fn from(value: &Value) -> Self {
        match value {
            Value::Number(number) => Self::Number(number.to_string()),
            _ => Self::Text(value.to_string()),
        }
    }
}

pub fn text(rows: &[Row]) -> io::Result<String> {
    let mut writer = csv::Writer::from_writer(vec![]);
    for row in rows {
        writer.write_record(row.iter().map(Cell::field))?;
    }
    writer.flush()?;
    Ok(String::from_utf8_lossy(writer.get_ref()).into())
}
