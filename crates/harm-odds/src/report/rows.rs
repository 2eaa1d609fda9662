//! Picks the rows of a long distribution, or of many rounds, that are worth a reader's time.

use harm_dsl::{Value, printable};

use super::{
    data::{Measure, Report},
    figures::percent,
};

/// A distribution with up to this many values has a row for each.
const MOST_VALUES: usize = 40;
/// A longer one is shown in about this many rows.
const MOST_ROWS: usize = 25;
/// About this many rounds are shown at most.
const MOST_ROUNDS: usize = 20;
/// It takes this many values that are all but out of reach to be worth gathering in one row.
const SHORTEST_TAIL: usize = 3;
/// A chance below this is 0.00%, to two decimals.
pub(super) const NEARLY_NONE: f64 = 0.00005;

const ROUNDING: f64 = 1e-12;

/// One line of a table of chances.
pub struct Row {
    /// A value, a range of them, or a round.
    pub label: String,
    /// Its chance.
    pub chance: f64,
}

impl Row {
    fn new(label: impl ToString, chance: f64) -> Self {
        Self {
            label: printable(&label.to_string()).into(),
            chance,
        }
    }

    /// A measure's values. A long run of numbers is gathered into equal ranges, and a long thin tail
    /// into one row, since it would crowd out the rest.
    pub fn of_values(report: &Report, measure: &Measure) -> Vec<Self> {
        let values = &measure.distribution[..];
        let is_ordered = measure.spread.is_some();
        let (shown, above) =
            values.split_at(values.len() - tail_length(values.iter().rev(), is_ordered));
        let (below, shown) = shown.split_at(tail_length(shown.iter(), is_ordered));

        let mut rows = vec![];
        if !below.is_empty() {
            rows.push(Self::new("less", total_chance(below)));
        }
        rows.extend(match range_width(shown) {
            Some(width) => rows_of_ranges(shown, width),
            None => rows_of_values(shown),
        });
        // Play that never ends is beyond the horizon too, but is in no row.
        let beyond = match (measure.beyond, report.never_ends) {
            (Some(beyond), Some(never_ends)) if measure.given.is_none() => {
                Some(beyond - never_ends).filter(|left| *left > ROUNDING)
            }
            (beyond, _) => beyond,
        };
        let more = total_chance(above) + beyond.unwrap_or(0.0);
        if more > 0.0 {
            rows.push(Self::new("more", more));
        }
        rows
    }

    /// The chance that the last loop has stopped, from when it well may have until that stops changing.
    pub fn of_stopping(report: &Report) -> Vec<Self> {
        let ended = &report.ended_by_round;
        let figures: Vec<String> = ended
            .iter()
            .map(|chance| format!("{:.2}", chance * 100.0))
            .collect();
        let Some(last) = ended.len().checked_sub(1).filter(|last| *last > 0) else {
            return vec![];
        };
        let first = ended
            .iter()
            .position(|chance| *chance >= NEARLY_NONE)
            .unwrap_or(last)
            .max(1);
        let rounds = rounds_between(first, settled_round(&figures).max(first));
        rounds.map(|round| Self::new(round, ended[round])).collect()
    }
}

impl Measure {
    /// The round of [`by_round`](Self::by_round) at which its figures stop changing.
    #[doc(hidden)]
    pub fn last_telling_round(&self) -> usize {
        let figures = self.by_round.iter().enumerate().map(|(round, mean)| {
            let given = self
                .given_by_round
                .get(round)
                .map(|chance| format!("{:.2}", chance * 100.0));
            let mean = mean.map(|mean| {
                if self.is_chance() {
                    format!("{:.2}", mean * 100.0)
                } else {
                    self.show(mean)
                }
            });
            (mean, given)
        });
        settled_round(&figures.collect::<Vec<_>>())
    }

    /// Its figures after some of its rounds, for people: the round, the mean, and then any interval and
    /// the chance of any `given`. The first row is the heading. It is empty with no `each round`.
    #[doc(hidden)]
    pub fn table_by_round(&self) -> Vec<Vec<String>> {
        if self.by_round.is_empty() {
            return vec![];
        }
        let mut heading = vec![
            "after round".into(),
            if self.is_chance() { "chance" } else { "mean" }.into(),
        ];
        if !self.ci95_by_round.is_empty() {
            heading.push("95% interval".into());
        }
        heading.extend(
            self.condition()
                .map(|condition| printable(condition).into()),
        );

        let mut table = vec![heading];
        for round in rounds_between(0, self.last_telling_round()) {
            let mean = self.by_round[round].map_or("none".into(), |mean| self.show(mean));
            let mut row = vec![round.to_string(), mean];
            if let Some(interval) = self.ci95_by_round.get(round) {
                row.push(
                    interval
                        .map(|interval| self.show_interval(interval))
                        .unwrap_or_default(),
                );
            }
            row.extend(
                self.given_by_round
                    .get(round)
                    .map(|chance| percent(*chance)),
            );
            table.push(row);
        }
        table
    }
}

/// How many of the first values are all but out of reach, if that is enough to gather. One is always left.
fn tail_length<'a>(
    values: impl ExactSizeIterator<Item = &'a (Value, f64)>,
    is_ordered: bool,
) -> usize {
    let most = values.len().saturating_sub(1);
    let mut total = 0.0;
    let faint = values.take(most).take_while(|(_, chance)| {
        total += chance;
        total < NEARLY_NONE
    });
    match faint.count() {
        length if is_ordered && length >= SHORTEST_TAIL => length,
        _ => 0,
    }
}

/// The first round from which all the figures are the same.
fn settled_round<T: PartialEq>(figures: &[T]) -> usize {
    let changed = figures
        .iter()
        .rposition(|figure| Some(figure) != figures.last());
    changed.map_or(0, |round| round + 1)
}

/// Both ends, and every 1st, 2nd, 5th, 10th… round between them, so that there are few enough.
fn rounds_between(first: usize, last: usize) -> impl Iterator<Item = usize> {
    let step = round_number_from((last - first).div_ceil(MOST_ROUNDS) as i128) as usize;
    (first..=last).filter(move |round| round % step == 0 || [first, last].contains(round))
}

/// The least of 1, 2, 5, 10, 20, 50… that is at least this.
pub fn round_number_from(least: i128) -> i128 {
    let powers_of_ten = (0..20).map(|exponent| 10_i128.pow(exponent));
    let mut numbers = powers_of_ten.flat_map(|power| [power, 2 * power, 5 * power]);
    numbers.find(|number| *number >= least).unwrap_or(least)
}

/// If these are numbers, and too many for a row each, how many to gather in a row.
fn range_width(values: &[(Value, f64)]) -> Option<i128> {
    if values.len() <= MOST_VALUES {
        return None;
    }
    let lowest = number(values.first()?)?;
    let highest = number(values.last()?)?;
    Some(round_number_from(
        (highest - lowest) / MOST_ROWS as i128 + 1,
    ))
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
    values
        .iter()
        .map(|(value, chance)| Row::new(value, *chance))
        .collect()
}

fn total_chance(values: &[(Value, f64)]) -> f64 {
    values.iter().map(|(_, chance)| chance).sum()
}
