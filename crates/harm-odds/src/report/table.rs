//! A report as tables with bars, for people.

use std::fmt::{self, Formatter};

use harm_dsl::{Value, printable};

use super::{
    data::{Measure, Report},
    figures::{digits, percent},
    rows::Row,
};

/// The columns of a full bar.
const BAR_WIDTH: f64 = 40.0;
impl fmt::Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.method_in_words())?;
        for measure in &self.measures {
            self.write_measure(f, measure)?;
        }
        let stopping = Row::of_stopping(self);
        if !stopping.is_empty() {
            writeln!(f, "\nThe loop has stopped by round")?;
            write_rows(f, &stopping, 1.0)?;
        }
        self.write_missing_chance(f)?;
        self.write_best_play(f)
    }
}

impl Report {
    /// How it was found, as a heading for people.
    #[doc(hidden)]
    pub fn method_in_words(&self) -> String {
        match (self.trials.zip(self.seed), &self.too_large) {
            (None, _) => "Exact odds".into(),
            (Some((trials, seed)), None) => format!("Sampled from {trials} trials, seed {seed}"),
            (Some((trials, seed)), Some(_)) => {
                format!("Too large to solve exactly, so sampled from {trials} trials, seed {seed}")
            }
        }
    }

    fn write_measure(&self, f: &mut Formatter<'_>, measure: &Measure) -> fmt::Result {
        write!(f, "\n{}", measure.headline())?;
        if let Some(chance) = self.never_ends {
            write!(f, "  (no end: {})", percent(chance))?;
        }
        writeln!(f)?;

        for line in measure
            .given_in_words()
            .into_iter()
            .chain(measure.spread_in_words())
        {
            writeln!(f, "  {line}")?;
        }
        if measure.given == Some(0.0) {
            return write_by_round(f, measure);
        }

        let rows = Row::of_values(self, measure);
        let full_bar = if measure.is_chance() {
            1.0
        } else {
            let chances = rows.iter().map(|row| row.chance);
            chances.fold(f64::MIN_POSITIVE, f64::max)
        };
        write_rows(f, &rows, full_bar)?;
        write_by_round(f, measure)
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
        if self.is_chance() {
            percent(mean)
        } else if self.is_duration {
            Value::Duration(mean.round() as i64).to_string()
        } else {
            format!("{mean:.4}")
        }
    }

    /// An interval of its mean, as people would read it.
    pub fn show_interval(&self, [low, high]: [f64; 2]) -> String {
        format!("{} to {}", self.show(low), self.show(high))
    }

    /// Whom its figures are about, if it has a `given`.
    #[doc(hidden)]
    pub fn given_in_words(&self) -> Option<String> {
        let condition = printable(self.condition()?);
        let share = percent(self.given?);
        Some(match (self.given?, self.trials) {
            (0.0, None) => format!("no play was found that ends with {condition}"),
            (0.0, Some(_)) => format!("no trial ended with {condition}"),
            (_, None) => format!("among the {share} of plays that end with {condition}"),
            (_, Some(1)) => format!("in the one trial that ended with {condition}"),
            (_, Some(trials)) => {
                format!("among the {trials} trials, or {share}, that ended with {condition}")
            }
        })
    }

    /// Its median and middle 90%. They would mislead beside a mean among only the plays that end.
    #[doc(hidden)]
    pub fn spread_in_words(&self) -> Option<String> {
        let spread = self.spread.as_ref().filter(|_| self.mean.is_some())?;
        let show = |raw: i64| {
            if self.is_duration {
                Value::Duration(raw)
            } else {
                Value::Number(raw)
            }
        };
        let median = format!("median {}", show(spread.median?));
        Some(match spread.middle_90() {
            Some([low, high]) if low == high => format!("{median}, as are the middle 90%"),
            Some([low, high]) => {
                format!("{median}, middle 90% from {} to {}", show(low), show(high))
            }
            None => median,
        })
    }

    /// Its name and its mean.
    #[doc(hidden)]
    pub fn headline(&self) -> String {
        let name = printable(&self.name);
        let Some(mean) = self.mean else {
            return match self.mean_if_ends {
                Some(mean) => format!("{name}: mean {} among the plays that end", self.show(mean)),
                None => name.into(),
            };
        };

        let label = if self.is_chance() { "" } else { "mean " };
        let detail = if let Some(interval) = self.ci95 {
            format!("95% interval {}", self.show_interval(interval))
        } else if let Some(fraction) = &self.fraction {
            fraction.clone()
        } else {
            digits(mean)
        };
        format!("{name}: {label}{}  ({detail})", self.show(mean))
    }
}

fn write_by_round(f: &mut Formatter<'_>, measure: &Measure) -> fmt::Result {
    let table = measure.table_by_round();
    let Some(heading) = table.first() else {
        return Ok(());
    };
    let width_of = |column: usize| {
        table
            .iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (0..heading.len()).map(width_of).collect();

    writeln!(f)?;
    for row in &table {
        for (cell, width) in row.iter().zip(&widths) {
            write!(f, "  {cell:>width$}")?;
        }
        writeln!(f)?;
    }
    let last = measure.last_telling_round();
    if last + 1 < measure.by_round.len() {
        writeln!(
            f,
            "  and the same as far as round {}",
            measure.by_round.len() - 1
        )?;
    }
    Ok(())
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
