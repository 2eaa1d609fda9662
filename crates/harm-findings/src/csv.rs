//! Tables for a spreadsheet.

use harm_engine::{Value, printable};
use serde::Serialize;

/// A spreadsheet runs a text that starts with one of these.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

pub type Row = Vec<Cell>;

/// Text is kept apart from numbers, since only a number may start as a formula does.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Cell {
    Empty,
    Text(String),
    Number(f64),
    Value(Value),
}

impl Cell {
    fn field(&self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Text(text) => inert(text),
            // `Debug` gives a very small number an exponent, where `Display` gives a run of zeros.
            Self::Number(number) => format!("{number:?}").trim_end_matches(".0").into(),
            Self::Value(Value::Number(number)) => number.to_string(),
            Self::Value(value) => inert(&value.to_string()),
        }
    }
}

/// A leading apostrophe tells the spreadsheet that this is only text.
fn inert(text: &str) -> String {
    if text.trim_start().starts_with(FORMULA_STARTS) {
        format!("'{}", printable(text))
    } else {
        printable(text).into()
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<Option<f64>> for Cell {
    fn from(number: Option<f64>) -> Self {
        number.map_or(Self::Empty, Self::from)
    }
}

impl From<&Value> for Cell {
    fn from(value: &Value) -> Self {
        Self::Value(value.clone())
    }
}

/// All the rows must be of one length.
pub fn text(rows: &[Row]) -> String {
    let mut writer = csv::Writer::from_writer(vec![]);
    // Writing to memory cannot fail.
    for row in rows {
        _ = writer.write_record(row.iter().map(Cell::field));
    }
    _ = writer.flush();
    String::from_utf8_lossy(writer.get_ref()).into()
}

pub fn heading<'a>(names: impl IntoIterator<Item = &'a str>) -> Row {
    names.into_iter().map(Cell::from).collect()
}

/// The two ends of an interval.
pub fn ends(interval: Option<[f64; 2]>) -> [Cell; 2] {
    [0, 1].map(|end| interval.map(|ends| ends[end]).into())
}
