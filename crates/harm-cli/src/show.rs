//! Steps and sheets, drawn for a terminal from the ruleset's declarations alone.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use anstyle::Style;
use harm_engine::{DrawnAs, Fact, FieldState, ListState, Sheet, Step, Value, printable};
use unicode_width::UnicodeWidthStr;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// Past this many, boxes are harder to read than a number.
const MOST_BOXES: i64 = 20;
const WIDTH: usize = 80;

pub fn steps(out: &mut impl Write, steps: &[Step]) -> io::Result<()> {
    more_steps(out, steps, 0, true)
}

/// The first `shown` steps have been drawn already. Unless `finished`, more will follow the last.
pub fn more_steps(
    out: &mut impl Write,
    steps: &[Step],
    shown: usize,
    finished: bool,
) -> io::Result<()> {
    let (mut indent, mut owner) = (2, None);
    let is_between_lines = |step: &Step| {
        step.starts_line()
            || matches!(
                step.fact,
                Fact::Roll { name: None, .. } | Fact::Measure { .. }
            )
    };
    for (at, step) in steps.iter().enumerate() {
        let text = printable(&step.text);
        let line = match step.fact {
            Fact::Character { .. } if step.text == "character" => continue,
            _ if step.starts_line() => {
                (indent, owner) = (2, step.who.as_ref());
                let mut own = steps[at + 1..]
                    .iter()
                    .take_while(|next| !next.starts_line());
                let is_idle = finished
                    && matches!(step.fact, Fact::Event { .. })
                    && own.all(is_between_lines);
                format!(
                    "{BOLD}> {text}{BOLD:#}{}",
                    if is_idle { "\n  Nothing changes" } else { "" }
                )
            }
            // A scenario's own dice are rolled before the line that uses them.
            Fact::Roll { name: None, .. } => format!("{DIM}(rolled {text}){DIM:#}"),
            Fact::Measure { .. } => text.into(),
            Fact::Time { .. } => {
                indent = 4;
                format!("  {text}")
            }
            _ => {
                let who = step.who.as_ref().filter(|who| Some(*who) != owner);
                let who = who.map_or(String::new(), |who| format!("{}: ", printable(who)));
                format!("{:indent$}{who}{text}", "")
            }
        };
        if at >= shown {
            writeln!(out, "{line}")?;
        }
    }
    Ok(())
}

pub fn sheet(out: &mut impl Write, sheet: &Sheet) -> io::Result<()> {
    let title = if sheet.name.is_empty() {
        "Sheet".into()
    } else {
        printable(&sheet.name)
    };
    writeln!(
        out,
        "{BOLD}── {title} {}{BOLD:#}",
        "─".repeat(40_usize.saturating_sub(title.width()))
    )?;
    let (drawn, plain): (Vec<&FieldState>, Vec<&FieldState>) =
        sheet.fields.iter().partition(|field| {
            field.drawn_as != DrawnAs::Plain || !field.is_stat && field.max.is_some()
        });
    let width = drawn
        .iter()
        .map(|field| field.name.width())
        .max()
        .unwrap_or(0);
    for field in drawn {
        writeln!(
            out,
            "{}{}  {}",
            printable(&field.name),
            " ".repeat(width - field.name.width()),
            track(field)
        )?;
    }
    for list in &sheet.lists {
        entries(out, list)?;
    }
    let of_kind = |is_stat: bool| {
        plain
            .iter()
            .filter(move |field| field.is_stat == is_stat)
            .map(|field| (field.name.as_str(), &field.value))
    };
    row(out, of_kind(false).chain(sheet.values.iter()))?;
    row(out, of_kind(true))?;
    for timer in &sheet.timers {
        let of = timer
            .of
            .as_ref()
            .map_or(String::new(), |of| format!(" ({of})"));
        let unit = timer.unit.as_ref().map_or(String::new(), |unit| {
            format!(
                " {unit}{}",
                if timer.left == Value::Number(1) {
                    ""
                } else {
                    "s"
                }
            )
        });
        writeln!(
            out,
            "{DIM}{}{DIM:#}",
            printable(&format!(
                "{}{of}: due in {}{unit}",
                timer.name,
                timer.left.spoken()
            ))
        )?;
    }
    Ok(())
}

fn track(field: &FieldState) -> String {
    let (Value::Number(value), Some(max)) = (&field.value, field.max) else {
        return printable(&field.value.to_string()).into();
    };
    let size = field
        .min
        .and_then(|min| Some((value.checked_sub(min)?, max.checked_sub(min)?)))
        .filter(|(full, all)| (0..=*all).contains(full) && *all <= MOST_BOXES);
    let drawing = match (field.drawn_as, size) {
        (DrawnAs::Boxes, Some((full, all))) => {
            format!(
                "{}{} ",
                "■ ".repeat(full as usize),
                "□ ".repeat((all - full) as usize)
            )
        }
        (DrawnAs::Clock, Some((full, all))) => {
            format!(
                "({}{})  ",
                "●".repeat(full as usize),
                "○".repeat((all - full) as usize)
            )
        }
        _ => String::new(),
    };
    let number = match field.min.filter(|min| *min != 0) {
        Some(min) => format!("{value} ({min} to {max})"),
        None => format!("{value}/{max}"),
    };
    format!(
        "{drawing}{number}{}",
        field
            .label()
            .map_or(String::new(), |label| format!("  {}", printable(label)))
    )
}

fn entries(out: &mut impl Write, list: &ListState) -> io::Result<()> {
    let name = printable(&list.name);
    if list.levels.is_empty() && list.entries.is_empty() {
        return writeln!(out, "{name}: none");
    }
    writeln!(out, "{name}")?;
    if list.levels.is_empty() {
        return list
            .entries
            .iter()
            .try_for_each(|entry| writeln!(out, "  {}", printable(&entry.summary())));
    }
    let width = list
        .levels
        .iter()
        .map(|level| level.level.to_string().width())
        .max()
        .unwrap_or(0);
    for level in list.levels.iter().rev() {
        let here = list
            .entries
            .iter()
            .filter(|entry| entry.get("level") == Some(&level.level));
        let less_level = |entry: &harm_engine::Named| {
            entry
                .iter()
                .filter(|(field, _)| *field != "level")
                .map(|(field, value)| (field.into(), value.clone()))
                .collect::<harm_engine::Named>()
        };
        let mut slots: Vec<String> = here
            .map(|entry| format!("[{}]", printable(&less_level(entry).summary())))
            .collect();
        slots.resize(
            slots
                .len()
                .max(level.slots.unwrap_or(0).clamp(0, MOST_BOXES) as usize),
            "[      ]".into(),
        );
        if level.slots.is_none_or(|room| room > slots.len() as i64) {
            slots.push("[      ] …".into());
        }
        let label = level.level.to_string();
        writeln!(
            out,
            "{}",
            format!(
                "  {label}{}  {}",
                " ".repeat(width - label.width()),
                slots.join(" ")
            )
            .trim_end()
        )?;
    }
    Ok(())
}

/// Small values side by side. A flag is a box.
fn row<'a>(
    out: &mut impl Write,
    values: impl Iterator<Item = (&'a str, &'a Value)>,
) -> io::Result<()> {
    let mut lines: Vec<String> = vec![];
    for (name, value) in values {
        let cell = match value {
            Value::Flag(on) => format!("{} {name}", if *on { '☑' } else { '☐' }),
            Value::Text(text) if text.is_empty() => format!("{name}: none"),
            _ => format!("{name}: {}", value.spoken()),
        };
        match lines
            .last_mut()
            .filter(|line| line.width() + cell.width() + 3 <= WIDTH)
        {
            Some(line) => line.extend(["   ", &cell]),
            None => lines.push(cell),
        }
    }
    lines
        .iter()
        .try_for_each(|line| writeln!(out, "{}", printable(line)))
}

pub fn json(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(Escaped(&mut *out), value)?;
    writeln!(out)
}

/// JSON lets some control characters stand bare, and a terminal would obey them.
struct Escaped<W>(W);

impl<W: Write> Write for Escaped<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|byte| *byte < 0x7f) {
            return self.0.write(bytes);
        }
        for c in String::from_utf8_lossy(bytes).chars() {
            match printable(c.encode_utf8(&mut [0; 4])) {
                Cow::Borrowed(plain) => self.0.write_all(plain.as_bytes())?,
                Cow::Owned(_) => write!(self.0, "\\u{:04x}", u32::from(c))?,
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
