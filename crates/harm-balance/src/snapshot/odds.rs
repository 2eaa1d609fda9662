//! Reading a stored snapshot of odds, whose lines are such as `dead = true: 8.333333%`.

use crate::figures::{Figure, FigureKind};

/// The figure on each line, or `None` if a line is not a figure.
pub(super) fn read(body: &str) -> Option<Vec<Figure>> {
    body.lines().map(read_line).collect()
}

fn read_line(line: &str) -> Option<Figure> {
    let (label, written) = line.rsplit_once(": ")?;
    let number: f64 = written.trim_end_matches('%').parse().ok()?;
    if !number.is_finite() {
        return None;
    }

    let kind = if written.ends_with('%') {
        FigureKind::of_chance(label)
    } else {
        FigureKind::Mean
    };
    Some(Figure {
        label: label.into(),
        kind,
        number,
    })
}
