//! A character's sheet: its tracks, lists, small values, stats and timers, in that order.

use std::io::{self, Write};

use harm_engine::{
    DrawnAs, FieldState, LevelState, ListState, Named, Sheet, TimerState, Value,
    internals::entry_summary, printable,
};
use unicode_width::UnicodeWidthStr;

use super::{BOLD, DIM, PAGE_WIDTH};

/// Past this many, boxes are harder to read than a number.
const MOST_BOXES: i64 = 20;
/// The width of a sheet's name and the rule after it.
const HEADING_WIDTH: usize = 40;
const BETWEEN_VALUES: &str = "   ";
/// How the kinds that share a row of boxes are drawn, from the worst.
const SHARED_MARKS: [&str; 4] = ["■ ", "◪ ", "▤ ", "▥ "];
const EMPTY_SLOT: &str = "[      ]";
/// The field of an entry that says where it stands on a ladder.
const LEVEL: &str = "level";

pub fn sheet(out: &mut impl Write, sheet: &Sheet) -> io::Result<()> {
    let name = if sheet.name.is_empty() {
        "Sheet"
    } else {
        &sheet.name
    };
    match &sheet.side {
        Some(side) => write_heading(out, &format!("{name} ({side})"))?,
        None => write_heading(out, name)?,
    }
    write_contents(out, sheet)
}

/// The things that the whole table shares.
pub fn shared(out: &mut impl Write, sheet: &Sheet) -> io::Result<()> {
    write_heading(out, "Shared")?;
    write_contents(out, sheet)
}

fn write_contents(out: &mut impl Write, sheet: &Sheet) -> io::Result<()> {
    let mut tracks = vec![];
    let mut values = vec![];
    let mut stats = vec![];
    for field in &sheet.fields {
        if has_own_line(field) {
            tracks.push(field);
        } else if field.is_stat {
            stats.push(small_value(&field.name, &field.value));
        } else {
            values.push(small_value(&field.name, &field.value));
        }
    }
    for (name, value) in sheet.values.iter() {
        values.push(small_value(name, value));
    }

    write_tracks(out, &tracks)?;
    for list in &sheet.lists {
        write_list(out, list)?;
    }
    write_side_by_side(out, values)?;
    write_side_by_side(out, stats)?;
    for timer in &sheet.timers {
        writeln!(out, "{DIM}{}{DIM:#}", printable(&describe_timer(timer)))?;
    }
    Ok(())
}

fn has_own_line(field: &FieldState) -> bool {
    field.drawn_as != DrawnAs::Plain || (!field.is_stat && field.max.is_some())
}

fn write_heading(out: &mut impl Write, title: &str) -> io::Result<()> {
    let title = printable(title);
    let rule = "─".repeat(HEADING_WIDTH.saturating_sub(title.width()));
    writeln!(out, "{BOLD}── {title} {rule}{BOLD:#}")
}

/// The spaces that bring `text` up to `width` columns of a terminal.
pub(super) fn padding(text: &str, width: usize) -> String {
    " ".repeat(width - text.width())
}

fn write_tracks(out: &mut impl Write, tracks: &[&FieldState]) -> io::Result<()> {
    let share_a_row = |one: &&FieldState, next: &&FieldState| {
        one.max_total.is_some() && one.family == next.family
    };
    let mut lines = vec![];
    for fields in tracks.chunk_by(share_a_row) {
        let first = fields[0];
        lines.push(match (&first.family, first.max_total) {
            (Some(family), Some(total)) => (family, shared_row(fields, total)),
            _ => (&first.name, track(first)),
        });
    }

    let width = lines
        .iter()
        .map(|(name, _)| name.width())
        .max()
        .unwrap_or(0);
    for (name, drawing) in lines {
        writeln!(
            out,
            "{}{}  {drawing}",
            printable(name),
            padding(name, width)
        )?;
    }
    Ok(())
}

/// Such as `■ ◪ ◪ □  3/4  cut ■ 1, bruised ◪ 2`, with the kinds that push the others out first.
fn shared_row(members: &[&FieldState], total: i64) -> String {
    let is_drawn = total <= MOST_BOXES && members.len() <= SHARED_MARKS.len();
    let mut boxes = String::new();
    let mut legend = vec![];
    let mut marked = 0;
    for (member, mark) in members.iter().rev().zip(SHARED_MARKS.into_iter().cycle()) {
        let Value::Number(value) = member.value else {
            continue;
        };
        let mark = if is_drawn { mark } else { "" };
        boxes += &mark.repeat(value.clamp(0, MOST_BOXES) as usize);
        legend.push(format!("{} {mark}{value}", printable(&member.name)));
        marked += value;
    }
    if is_drawn {
        boxes += &"□ ".repeat((total - marked).max(0) as usize);
        boxes.push(' ');
    }
    format!("{boxes}{marked}/{total}  {}", legend.join(", "))
}

/// Such as `■ □ □  1/3  Bruised`.
fn track(field: &FieldState) -> String {
    let (Value::Number(value), Some(max)) = (&field.value, field.max) else {
        return printable(&field.value.to_string()).into();
    };

    let mut text = picture(field, *value).unwrap_or_default();
    text += &match field.min {
        None | Some(0) => format!("{value}/{max}"),
        Some(min) => format!("{value} ({min} to {max})"),
    };
    if let Some(label) = field.label() {
        text += &format!("  {}", printable(label));
    }
    text
}

/// A track's boxes or clock, if it has either and is short enough.
fn picture(field: &FieldState, value: i64) -> Option<String> {
    let min = field.min?;
    let size = field.max?.checked_sub(min)?;
    let marked = value.checked_sub(min)?;
    if size > MOST_BOXES || !(0..=size).contains(&marked) {
        return None;
    }

    let full = marked as usize;
    let empty = (size - marked) as usize;
    match field.drawn_as {
        DrawnAs::Boxes => Some(format!("{}{} ", "■ ".repeat(full), "□ ".repeat(empty))),
        DrawnAs::Clock => Some(format!("({}{})  ", "●".repeat(full), "○".repeat(empty))),
        _ => None,
    }
}

fn write_list(out: &mut impl Write, list: &ListState) -> io::Result<()> {
    let name = printable(&list.name);
    if !list.levels.is_empty() {
        writeln!(out, "{name}")?;
        return write_ladder(out, list);
    }
    if list.entries.is_empty() {
        return writeln!(out, "{name}: none");
    }

    writeln!(out, "{name}")?;
    for entry in &list.entries {
        writeln!(out, "  {}", printable(&entry_summary(entry)))?;
    }
    Ok(())
}

/// A row of slots for each level, with the worst at the top.
fn write_ladder(out: &mut impl Write, list: &ListState) -> io::Result<()> {
    let widths = list.levels.iter().map(|row| row.level.to_string().width());
    let width = widths.max().unwrap_or(0);
    for row in list.levels.iter().rev() {
        let label = row.level.to_string();
        let padding = padding(&label, width);
        let line = format!("  {label}{padding}  {}", slots(list, row).join(" "));
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

/// The entries at one level, and then its free slots.
fn slots(list: &ListState, row: &LevelState) -> Vec<String> {
    let mut slots = vec![];
    for entry in &list.entries {
        if entry.get(LEVEL) == Some(&row.level) {
            slots.push(format!(
                "[{}]",
                printable(&entry_summary(&without_level(entry)))
            ));
        }
    }

    let drawn = row.slots.unwrap_or(0).clamp(0, MOST_BOXES) as usize;
    while slots.len() < drawn {
        slots.push(EMPTY_SLOT.into());
    }
    let has_more_room = row.slots.is_none_or(|room| room > slots.len() as i64);
    if has_more_room {
        slots.push(format!("{EMPTY_SLOT} …"));
    }
    slots
}

fn without_level(entry: &Named) -> Named {
    entry
        .iter()
        .filter(|(field, _)| *field != LEVEL)
        .map(|(field, value)| (field.into(), value.clone()))
        .collect()
}

fn small_value(name: &str, value: &Value) -> String {
    match value {
        Value::Flag(true) => format!("☑ {name}"),
        Value::Flag(false) => format!("☐ {name}"),
        Value::Text(text) if text.is_empty() => format!("{name}: none"),
        _ => format!("{name}: {}", value.spoken()),
    }
}

/// Puts as many on each line as will fit.
fn write_side_by_side(out: &mut impl Write, values: Vec<String>) -> io::Result<()> {
    let mut lines: Vec<String> = vec![];
    for value in values {
        if let Some(line) = lines.last_mut()
            && line.width() + BETWEEN_VALUES.len() + value.width() <= PAGE_WIDTH
        {
            line.push_str(BETWEEN_VALUES);
            line.push_str(&value);
        } else {
            lines.push(value);
        }
    }

    for line in &lines {
        writeln!(out, "{}", printable(line))?;
    }
    Ok(())
}

/// Such as `mending (Broken arm): due in 2 scenes`.
pub(super) fn describe_timer(timer: &TimerState) -> String {
    let mut text = timer.name.clone();
    if let Some(subject) = &timer.of {
        text += &format!(" ({subject})");
    }
    text += &format!(": due in {}", timer.left.spoken());
    if let Some(unit) = &timer.unit {
        let is_one = timer.left == Value::Number(1);
        let plural = if is_one { "" } else { "s" };
        text += &format!(" {unit}{plural}");
    }
    text
}
