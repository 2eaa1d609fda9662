//! A report as text: a table with bars for people, and plain lines for snapshots.

use std::fmt::{self, Write};

use harm_dsl::{Value, printable};

use super::{Measure, Report};

const BAR: f64 = 40.0;
/// A longer distribution or curve is shown in about this many rows.
const MOST_ROWS: usize = 25;

/// Two decimals, or as many more as it takes to tell the chance from none and from all.
pub fn percent(chance: f64) -> String {
    let nearest = chance.min(1.0 - chance) * 100.0;
    match nearest {
        _ if chance > 0.0 && chance < 1e-8 => format!("{:.1e}%", chance * 100.0),
        1e-9..0.01 => format!(
            "{:.*}%",
            (1.0 - nearest.log10().floor()) as usize,
            chance * 100.0
        ),
        _ => format!("{:.2}%", chance.abs() * 100.0),
    }
}

/// Twelve significant digits, less any zeros at the end.
pub(super) fn digits(number: f64) -> String {
    rounded(number).to_string()
}

fn rounded(number: f64) -> f64 {
    format!("{number:.11e}").parse().unwrap_or(number)
}

fn bar(share: f64) -> String {
    let eighths = (share.clamp(0.0, 1.0) * BAR * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

/// `scale` is the chance that a full bar stands for.
fn rows(f: &mut fmt::Formatter<'_>, rows: &[(String, f64)], scale: f64) -> fmt::Result {
    let width = rows
        .iter()
        .map(|(label, _)| label.chars().count())
        .max()
        .unwrap_or(0);
    let figures = rows
        .iter()
        .map(|(_, chance)| percent(*chance).len())
        .max()
        .unwrap_or(0);
    rows.iter().try_for_each(|(label, chance)| {
        writeln!(
            f,
            "{}",
            format!(
                "  {label:>width$}  {:>figures$}  {}",
                percent(*chance),
                bar(chance / scale)
            )
            .trim_end()
        )
    })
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

    /// Its values, with a long run of numbers gathered into equal ranges.
    fn rows(&self) -> Vec<(String, f64)> {
        let number = |(value, _): &(Value, f64)| {
            if let Value::Number(number) = value {
                Some(i128::from(*number))
            } else {
                None
            }
        };
        let mut rows: Vec<(String, f64)> = vec![];
        // The long thin tail of an exploding die would crowd out the rest.
        let mut tail = 0.0;
        let is_slight = |(_, chance): &&(Value, f64)| {
            tail += chance;
            tail < 5e-5 && self.distribution.len() > MOST_ROWS
        };
        let (main, slight) = self.distribution.split_at(
            self.distribution.len()
                - self
                    .distribution
                    .iter()
                    .skip(1)
                    .rev()
                    .take_while(is_slight)
                    .count(),
        );
        match (main.first().and_then(number), main.last().and_then(number)) {
            (Some(first), Some(last)) if main.len() > MOST_ROWS => {
                let wanted = (last - first) / MOST_ROWS as i128 + 1;
                let size = (0..20)
                    .flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i128.pow(power)))
                    .find(|size| *size >= wanted)
                    .unwrap_or(wanted);
                for run in main.chunk_by(|a, b| {
                    number(a).map(|a| (a - 1).div_euclid(size))
                        == number(b).map(|b| (b - 1).div_euclid(size))
                }) {
                    let label = if let [(first, _), .., (last, _)] = run {
                        format!("{first} to {last}")
                    } else {
                        run[0].0.to_string()
                    };
                    rows.push((label, run.iter().map(|(_, chance)| chance).sum()));
                }
            }
            _ => rows.extend(
                main.iter()
                    .map(|(value, chance)| (printable(&value.to_string()).into(), *chance)),
            ),
        }
        let rest =
            slight.iter().map(|(_, chance)| chance).sum::<f64>() + self.beyond.unwrap_or(0.0);
        rows.extend((rest > 0.0).then(|| ("more".into(), rest)));
        rows
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.trials.zip(self.seed) {
            Some((trials, seed)) => writeln!(f, "Sampled from {trials} trials, seed {seed}")?,
            None => writeln!(f, "Exact odds")?,
        }
        for measure in &self.measures {
            write!(f, "\n{}", printable(&measure.name))?;
            match (measure.mean, measure.ci95) {
                (Some(mean), interval) => {
                    write!(
                        f,
                        ": {}{}",
                        if measure.is_chance() { "" } else { "mean " },
                        measure.show(mean)
                    )?;
                    match interval {
                        Some([low, high]) => write!(
                            f,
                            "  (95% interval {} to {})",
                            measure.show(low),
                            measure.show(high)
                        )?,
                        None => write!(
                            f,
                            "  ({})",
                            measure.fraction.clone().unwrap_or_else(|| digits(mean))
                        )?,
                    }
                }
                (None, _) if let Some(mean) = measure.mean_if_ends => {
                    write!(f, ": mean {} among the plays that end", measure.show(mean))?
                }
                (None, _) => {}
            }
            if let Some(chance) = self.never_ends {
                write!(f, "  (no end: {})", percent(chance))?;
            }
            writeln!(f)?;
            let own = measure.rows();
            rows(
                f,
                &own,
                if measure.is_chance() {
                    1.0
                } else {
                    own.iter()
                        .map(|(_, chance)| *chance)
                        .fold(f64::MIN_POSITIVE, f64::max)
                },
            )?;
        }
        if let Some(last) = self
            .ended_by_round
            .len()
            .checked_sub(1)
            .filter(|last| *last > 0)
        {
            writeln!(f, "\nThe loop has stopped by round")?;
            let settled = self
                .ended_by_round
                .iter()
                .position(|chance| *chance > 0.99995)
                .unwrap_or(last)
                .max(1);
            let step = settled.div_ceil(20);
            let shown = (1..=settled).filter(|round| round % step == 0 || *round == settled);
            rows(
                f,
                &shown
                    .map(|round| (round.to_string(), self.ended_by_round[round]))
                    .collect::<Vec<_>>(),
                1.0,
            )?;
        }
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
                "\nRemainder: a chance of at most {chance:.1e} lies past where a die or a counter was cut off."
            )?;
        }
        if let Some(lines) = &self.best_play {
            writeln!(
                f,
                "\nBest play{}",
                if lines.is_empty() {
                    ": no choice is left open"
                } else {
                    ""
                }
            )?;
            lines
                .iter()
                .try_for_each(|line| writeln!(f, "  {}", printable(line)))?;
        }
        Ok(())
    }
}

impl Report {
    /// One `what: figure` line for each mean and each chance, to six decimals, as `harm test` stores them.
    pub fn snapshot(&self) -> String {
        let mut text = String::new();
        let mut line = |what: String, figure: f64, unit: &str| {
            _ = writeln!(
                text,
                "{}: {:.6}{unit}",
                printable(&what),
                rounded(figure) + 0.0
            )
        };
        for measure in &self.measures {
            measure
                .mean
                .into_iter()
                .filter(|_| !measure.is_chance())
                .for_each(|mean| line(format!("mean {}", measure.name), mean, ""));
            let values = measure
                .distribution
                .iter()
                .map(|(value, chance)| (format!("{} = {value}", measure.name), *chance));
            let beyond = measure
                .beyond
                .map(|chance| (format!("{} beyond", measure.name), chance));
            values
                .chain(beyond)
                .filter(|(_, chance)| *chance >= 5e-9 || measure.is_chance())
                .for_each(|(what, chance)| line(what, chance * 100.0, "%"));
        }
        self.never_ends
            .into_iter()
            .for_each(|chance| line("never ends".into(), chance * 100.0, "%"));
        text
    }
}
