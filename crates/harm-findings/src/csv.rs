//! Tables for a spreadsheet.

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
