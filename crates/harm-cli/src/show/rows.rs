//! Many sheets as one table, with a row for each character.
//!
//! A number gets a column, and what is better said in words goes in the notes at the end of the
//! row: flags that are set, entries of lists, and timers. A column that is empty for everyone is left
//! out. So is a stat that is the same for everyone. Where the page has no room for a column, a track
//! moves to the notes, so that no harm is hidden, and a stat is left to the full sheet.

use std::{
    collections::BTreeSet,
    io::{self, Write},
};

use harm_engine::{FieldState, Sheet, Value, internals::entry_summary, printable};
use unicode_width::UnicodeWidthStr;

use super::{
    BOLD, PAGE_WIDTH,
    sheet::{describe_timer, padding},
};

const BETWEEN_COLUMNS: &str = "  ";
/// Columns stop short of the page's edge by this much, so that a few notes fit beside them.
const ROOM_FOR_NOTES: usize = 10;
/// Notes that do not fit on their row go under it, this far in.
const UNDER_ROW: &str = "    ";
const NO_NAME: &str = "(no name)";
const EMPTY_ROW: &str = "nothing marked";

/// How much of each sheet is wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// What has happened to each character.
    Harm,
    /// That, and the stats that tell them apart.
    HarmAndStats,
}

pub fn rows(out: &mut impl Write, sheets: &[Sheet], detail: Detail) -> io::Result<()> {
    rows_in_order(out, grouped_by_side(sheets), detail)
}

pub fn rows_in_order(out: &mut impl Write, sheets: Vec<&Sheet>, detail: Detail) -> io::Result<()> {
    let mut grid = Grid::of(&sheets);

    for name in field_names(&sheets, |field| !field.is_stat) {
        grid.add_track(name, &sheets);
    }
    for (notes, sheet) in grid.notes.iter_mut().zip(&sheets) {
        notes.extend(notes_on(sheet));
    }
    // A value that is worked out may follow from harm, so it is offered a column before any stat.
    for name in unique(
        sheets
            .iter()
            .flat_map(|sheet| sheet.values.iter().map(|(name, _)| name)),
    ) {
        let values: Vec<_> = sheets.iter().map(|sheet| sheet.values.get(name)).collect();
        if !values
            .iter()
            .any(|value| matches!(value, Some(Value::Flag(_))))
        {
            grid.add_if_it_differs(name, &values);
        }
    }
    if detail == Detail::HarmAndStats {
        for name in field_names(&sheets, |field| field.is_stat) {
            let value_on = |sheet| field(sheet, name).map(|field| &field.value);
            grid.add_if_it_differs(name, &Vec::from_iter(sheets.iter().copied().map(value_on)));
        }
    }
    grid.note_empty_rows();
    grid.write(out)
}

struct Grid {
    columns: Vec<Column>,
    /// How many of them say who a row is about.
    label_columns: usize,
    /// Each row's.
    notes: Vec<Vec<String>>,
}

struct Column {
    heading: String,
    cells: Vec<String>,
    width: usize,
}

impl Column {
    fn new(heading: &str, cells: impl Iterator<Item = String>) -> Self {
        let heading = printable(heading).into_owned();
        let cells: Vec<String> = cells.map(|cell| printable(&cell).into_owned()).collect();
        let widest_cell = cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
        Self {
            width: widest_cell.max(heading.width()),
            heading,
            cells,
        }
    }
}

impl Grid {
    /// With just the names, and any sides.
    fn of(sheets: &[&Sheet]) -> Self {
        let names = sheets.iter().map(|sheet| match sheet.name.as_str() {
            "" => NO_NAME.into(),
            name => name.into(),
        });
        let mut names = Column::new("──", names);
        names.heading = "─".repeat(names.width);

        let mut columns = vec![names];
        if sheets.iter().any(|sheet| sheet.side.is_some()) {
            let sides = sheets
                .iter()
                .map(|sheet| sheet.side.clone().unwrap_or_default());
            columns.push(Column::new("side", sides));
        }
        Self {
            label_columns: columns.len(),
            columns,
            notes: vec![vec![]; sheets.len()],
        }
    }

    fn add_track(&mut self, name: &str, sheets: &[&Sheet]) {
        let tracks: Vec<_> = sheets.iter().map(|sheet| field(sheet, name)).collect();
        if !tracks.iter().flatten().any(|track| tells_something(track)) {
            return;
        }
        let is_flag = |track: &&FieldState| matches!(track.value, Value::Flag(_));
        let cells = tracks
            .iter()
            .map(|track| track.map(track_cell).unwrap_or_default());
        let column = Column::new(name, cells);
        if self.has_room_for(&column) && !tracks.iter().flatten().any(is_flag) {
            self.columns.push(column);
            return;
        }

        for (notes, track) in self.notes.iter_mut().zip(tracks) {
            match track.filter(|track| tells_something(track)) {
                Some(track) if is_flag(&track) => notes.push(name.into()),
                Some(track) => notes.push(format!("{name} {}", track_cell(track))),
                None => {}
            }
        }
    }

    fn add_if_it_differs(&mut self, name: &str, values: &[Option<&Value>]) {
        if values.iter().all(|value| *value == values[0]) {
            return;
        }
        let cells = values
            .iter()
            .map(|value| value.map(plain_cell).unwrap_or_default());
        let column = Column::new(name, cells);
        if self.has_room_for(&column) {
            self.columns.push(column);
        }
    }

    /// A name with nothing after it would look like a mistake.
    fn note_empty_rows(&mut self) {
        if self.columns.len() > self.label_columns {
            return;
        }
        for notes in self.notes.iter_mut().filter(|notes| notes.is_empty()) {
            notes.push(EMPTY_ROW.into());
        }
    }

    fn has_room_for(&self, column: &Column) -> bool {
        let widths = self
            .columns
            .iter()
            .map(|own| own.width + BETWEEN_COLUMNS.len());
        widths.sum::<usize>() + column.width + ROOM_FOR_NOTES <= PAGE_WIDTH
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let headings = self.line(|column| &column.heading);
        writeln!(out, "{BOLD}{}{BOLD:#}", headings.trim_end())?;
        for (row, notes) in self.notes.iter().enumerate() {
            write_row(out, self.line(|column| &column.cells[row]), notes)?;
        }
        Ok(())
    }

    /// One text from each column, with the space that follows it.
    fn line(&self, text_in: impl Fn(&Column) -> &String) -> String {
        let mut line = String::new();
        for column in &self.columns {
            let text = text_in(column);
            line += &format!("{text}{}{BETWEEN_COLUMNS}", padding(text, column.width));
        }
        line
    }
}

fn write_row(out: &mut impl Write, mut line: String, notes: &[String]) -> io::Result<()> {
    for (index, note) in notes.iter().enumerate() {
        let comma = if index + 1 < notes.len() { "," } else { "" };
        let note = format!("{}{comma}", printable(note));
        if line.width() + note.width() > PAGE_WIDTH {
            writeln!(out, "{}", line.trim_end())?;
            line = UNDER_ROW.into();
        }
        line += &note;
        line.push(' ');
    }
    writeln!(out, "{}", line.trim_end())
}

/// Each side stands where its first character does.
fn grouped_by_side(sheets: &[Sheet]) -> Vec<&Sheet> {
    let sides = unique(sheets.iter().map(|sheet| sheet.side.as_deref()));
    let mut grouped: Vec<&Sheet> = sheets.iter().collect();
    grouped
        .sort_by_cached_key(|sheet| sides.iter().position(|side| *side == sheet.side.as_deref()));
    grouped
}

/// Not every character has every field.
fn field_names<'a>(sheets: &[&'a Sheet], keep: fn(&FieldState) -> bool) -> Vec<&'a str> {
    let fields = sheets.iter().flat_map(|sheet| &sheet.fields);
    unique(
        fields
            .filter(|field| keep(field))
            .map(|field| field.name.as_str()),
    )
}

/// In the order first met.
fn unique<T: Copy + Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = BTreeSet::new();
    items.filter(|item| seen.insert(*item)).collect()
}

fn field<'a>(sheet: &'a Sheet, name: &str) -> Option<&'a FieldState> {
    sheet.fields.iter().find(|field| field.name == name)
}

/// A track that harm wears down from a maximum tells most of all when it is at 0.
fn tells_something(track: &FieldState) -> bool {
    match &track.value {
        Value::Number(0) => track.counts_down && track.max.is_some_and(|max| max > 0),
        Value::Flag(false) | Value::Nobody => false,
        Value::Text(text) => !text.is_empty(),
        Value::List(items) => !items.is_empty(),
        _ => true,
    }
}

/// Such as `1/3 Bruised`.
fn track_cell(track: &FieldState) -> String {
    let mut cell = plain_cell(&track.value);
    if let (None | Some(0), Some(max)) = (track.min, track.max) {
        cell += &format!("/{max}");
    }
    if let Some(label) = track.label() {
        cell += &format!(" {label}");
    }
    cell
}

fn plain_cell(value: &Value) -> String {
    match value {
        Value::Flag(true) => "☑".into(),
        Value::Flag(false) => "☐".into(),
        Value::Nobody => String::new(),
        _ => value.spoken(),
    }
}

/// The named values that hold, the lists that have entries, and the timers.
fn notes_on(sheet: &Sheet) -> Vec<String> {
    let mut notes = vec![];
    for (name, value) in sheet.values.iter() {
        if *value == Value::Flag(true) {
            notes.push(name.into());
        }
    }
    for list in &sheet.lists {
        for entry in &list.entries {
            notes.push(format!("{} [{}]", list.name, entry_summary(entry)));
        }
    }
    notes.extend(sheet.timers.iter().map(describe_timer));
    notes
}
