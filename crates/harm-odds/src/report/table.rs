//! A report as tables with bars, for people.

use std::fmt::{self, Formatter};

use harm_dsl::{Value, printable};

use super::{
    data::{Measure, Report},
    figures::{digits, percent},
};

/// The columns of a full bar.
const BAR_WIDTH: f64 = 40.0;
/// A longer distribution is shown in about this many rows.
const MOST_ROWS: usize = 25;
/// The chance that a loop has stopped is shown for about this many rounds at most.
const MOST_ROUNDS: usize = 20;
/// A chance below this is 0.00%, to two decimals.
pub(super) const NEARLY_NONE: f64 = 0.00005;
/// A chance above this is 100.00%, to two decimals.
const NEARLY_ALL: f64 = 0.99995;

struct Row {
    label: String,
    chance: f64,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.trials.zip(self.seed) {
            Some((trials, seed)) => writeln!(f, "Sampled from {trials} trials, seed {seed}")?,
            None => writeln!(f, "Exact odds")?,
        }
        for measure in &self.measures {
            self.write_measure(f, measure)?;
        }
        self.write_rounds(f)?;
        self.write_missing_chance(f)?;
        self.write_best_play(f)
    }
}

impl Report {
    fn write_measure(&self, f: &mut Formatter<'_>, measure: &Measure) -> fmt::Result {
        write!(f, "\n{}", printable(&measure.name))?;
        measure.write_mean(f)?;
        if let Some(chance) = self.never_ends {
            write!(f, "  (no end: {})", percent(chance))?;
        }
        writeln!(f)?;

        let rows = measure.rows();
        let full_bar = if measure.is_chance() {
            1.0
        } else {
            let chances = rows.iter().map(|row| row.chance);
            chances.fold(f64::MIN_POSITIVE, f64::max)
        };
        write_rows(f, &rows, full_bar)
    }

    /// The chance that the last loop has stopped, round by round until it all but surely has.
    fn write_rounds(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ended = &self.ended_by_round;
        if ended.len() <= 1 {
            return Ok(());
        }

        let settled = ended.iter().position(|chance| *chance > NEARLY_ALL);
        let last = settled.unwrap_or(ended.len() - 1).max(1);
        let step = last.div_ceil(MOST_ROUNDS);
        let rows: Vec<Row> = (1..=last)
            .filter(|round| round % step == 0 || *round == last)
            .map(|round| Row {
                label: round.to_string(),
                chance: ended[round],
            })
            .collect();

        writeln!(f, "\nThe loop has stopped by round")?;
        write_rows(f, &rows, 1.0)
    }

    /// Says where the chance is that no row holds.
    pub(super) fn write_missing_chance(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(chance) = self.never_ends {
            writeln!(
                f,
                "\nA loop never ends with chance {}. That play is in none of the rows above.",
                percent(chance)
            )?;
        }
        if let Some(chance) = self.remainder {
            writeln!(
                f,
                "\nRemainder: a chance of at most {chance:.1e} lies past where a die or a counter \
                 was cut off."
            )?;
        }
        Ok(())
    }

    fn write_best_play(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(lines) = &self.best_play else {
            return Ok(());
        };
        if lines.is_empty() {
            return writeln!(f, "\nBest play: no choice is left open");
        }

        writeln!(f, "\nBest play")?;
        for line in lines {
            writeln!(f, "  {}", printable(line))?;
        }
        Ok(())
    }
}

impl Measure {
    /// A mean or an end of its interval, as people would read it.
    pub fn show(&self, mean: f64) -> String {
        match self.distribution.first() {
            Some((Value::Flag(_), _)) => percent(mean),
            Some((Value::Duration(_), _)) => Value::Duration(mean.round() as i64).to_string(),
            _ => format!("{mean:.4}"),
        }
    }

    pub(super) fn write_mean(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(mean) = self.mean else {
            if let Some(mean) = self.mean_if_ends {
                write!(f, ": mean {} among the plays that end", self.show(mean))?;
            }
            return Ok(());
        };

        let label = if self.is_chance() { "" } else { "mean " };
        let detail = if let Some([low, high]) = self.ci95 {
            format!("95% interval {} to {}", self.show(low), self.show(high))
        } else if let Some(fraction) = &self.fraction {
            fraction.clone()
        } else {
            digits(mean)
        };
        write!(f, ": {label}{}  ({detail})", self.show(mean))
    }

    /// Its values, with a long run of numbers gathered into equal ranges.
    fn rows(&self) -> Vec<Row> {
        let (shown, tail) = self.distribution.split_at(self.start_of_tail());
        let mut rows = match range_width(shown) {
            Some(width) => rows_of_ranges(shown, width),
            None => rows_of_values(shown),
        };

        let more = total_chance(tail) + self.beyond.unwrap_or(0.0);
        if more > 0.0 {
            rows.push(Row {
                label: "more".into(),
                chance: more,
            });
        }
        rows
    }

    /// The long thin tail of an exploding die would crowd out the rest, so it gets one row.
    fn start_of_tail(&self) -> usize {
        let mut start = self.distribution.len();
        if start <= MOST_ROWS {
            return start;
        }

        let mut tail = 0.0;
        for (_, chance) in self.distribution[1..].iter().rev() {
            tail += chance;
            if tail >= NEARLY_NONE {
                break;
            }
            start -= 1;
        }
        start
    }
}

/// If these are numbers, and too many for a row each, how many to gather in a row. It is the least
/// of 1, 2, 5, 10, 20, 50… that makes few enough rows.
fn range_width(values: &[(Value, f64)]) -> Option<i128> {
    if values.len() <= MOST_ROWS {
        return None;
    }
    let lowest = number(values.first()?)?;
    let highest = number(values.last()?)?;
    let least_width = (highest - lowest) / MOST_ROWS as i128 + 1;

    let powers_of_ten = (0..20).map(|exponent| 10_i128.pow(exponent));
    powers_of_ten
        .flat_map(|power| [power, 2 * power, 5 * power])
        .find(|width| *width >= least_width)
}

/// Wide enough that the difference of any two fits.
fn number((value, _): &(Value, f64)) -> Option<i128> {
    match value {
        Value::Number(number) => Some(i128::from(*number)),
        _ => None,
    }
}

/// The ranges start at 1, as a die does: 1 to 5, 6 to 10, and so on.
fn rows_of_ranges(values: &[(Value, f64)], width: i128) -> Vec<Row> {
    let range_of = |entry: &(Value, f64)| Some((number(entry)? - 1).div_euclid(width));
    let mut rows = vec![];
    for range in values.chunk_by(|a, b| range_of(a) == range_of(b)) {
        let label = match range {
            [(first, _), .., (last, _)] => format!("{first} to {last}"),
            _ => range[0].0.to_string(),
        };
        let chance = total_chance(range);
        rows.push(Row { label, chance });
    }
    rows
}

fn rows_of_values(values: &[(Value, f64)]) -> Vec<Row> {
    let row = |(value, chance): &(Value, f64)| Row {
        label: printable(&value.to_string()).into(),
        chance: *chance,
    };
    values.iter().map(row).collect()
}

fn total_chance(values: &[(Value, f64)]) -> f64 {
    values.iter().map(|(_, chance)| chance).sum()
}

/// `full_bar` is the chance that a full bar stands for.
fn write_rows(f: &mut Formatter<'_>, rows: &[Row], full_bar: f64) -> fmt::Result {
    let mut label_width = 0;
    let mut figure_width = 0;
    for row in rows {
        label_width = label_width.max(row.label.chars().count());
        figure_width = figure_width.max(percent(row.chance).len());
    }

    for Row { label, chance } in rows {
        let figure = percent(*chance);
        let bar = bar(chance / full_bar);
        let line = format!("  {label:>label_width$}  {figure:>figure_width$}  {bar}");
        writeln!(f, "{}", line.trim_end())?;
    }
    Ok(())
}

fn bar(share: f64) -> String {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (share.clamp(0.0, 1.0) * BAR_WIDTH * 8.0).round() as usize;
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}
