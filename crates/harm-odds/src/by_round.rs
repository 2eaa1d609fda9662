//! The means of the measures that are read each round.
//!
//! Play is read before the last loop's first pass, and after each. Play that has stopped keeps its
//! last value, so a round's mean is over those who are read in it, and those whose last reading
//! came earlier.

use std::ops::AddAssign;

use harm_dsl::ir::ABSENT;
use harm_engine::machine::Readings;

/// A loop with a count is told to its end, unless the count is above both this and the horizon.
const MOST_COUNTED: usize = 10_000;
const MOST_ROUNDS: usize = 1_000_000;

/// Sums over some plays, each weighed by its chance.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sums {
    pub chance: f64,
    /// The chance of those in which the measure's `given` holds. The rest is summed over just those.
    pub given: f64,
    pub values: f64,
    pub squares: f64,
}

impl AddAssign for Sums {
    fn add_assign(&mut self, other: Self) {
        self.chance += other.chance;
        self.given += other.given;
        self.values += other.values;
        self.squares += other.squares;
    }
}

/// What one measure was, at one reading.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Seen {
    /// Its position among the code's readings.
    pub measure: usize,
    pub round: usize,
    pub is_last: bool,
    pub value: i64,
}

#[derive(Clone)]
pub(crate) struct ByRound {
    last_round: usize,
    /// The name of each measure that is read.
    names: Vec<String>,
    /// For each of the code's readings, by round, as far as any play has come.
    series: Vec<Vec<Round>>,
}

#[derive(Clone, Copy, Default)]
struct Round {
    going_on: Sums,
    stopping: Sums,
}

/// The last round that is told.
pub(crate) fn last_round(readings: &Readings, horizon: usize) -> usize {
    let horizon = horizon.min(MOST_ROUNDS);
    match readings.count {
        Some(count) => count.clamp(0, horizon.max(MOST_COUNTED) as i64) as usize,
        None => horizon,
    }
}

impl ByRound {
    pub fn new(readings: &Readings, horizon: usize) -> Self {
        Self {
            last_round: last_round(readings, horizon),
            names: readings
                .each
                .iter()
                .map(|own| own.measure.clone())
                .collect(),
            series: vec![vec![]; readings.each.len()],
        }
    }

    pub fn add(&mut self, seen: Seen, chance: f64) {
        if seen.round > self.last_round {
            return;
        }
        let series = &mut self.series[seen.measure];
        if series.len() <= seen.round {
            series.resize(seen.round + 1, Round::default());
        }
        let round = &mut series[seen.round];
        let sums = if seen.is_last {
            &mut round.stopping
        } else {
            &mut round.going_on
        };
        sums.chance += chance;
        if seen.value != ABSENT {
            let value = seen.value as f64;
            sums.given += chance;
            sums.values += chance * value;
            sums.squares += chance * value * value;
        }
    }

    /// The sums over all play after 0, 1, 2… rounds. It is empty unless this measure is read.
    pub fn sums(&self, name: &str) -> Vec<Sums> {
        let Some(measure) = self.names.iter().position(|own| own == name) else {
            return vec![];
        };
        let mut stopped = Sums::default();
        let mut all = vec![];
        for number in 0..=self.last_round {
            let round = self.series[measure]
                .get(number)
                .copied()
                .unwrap_or_default();
            stopped += round.stopping;
            let mut sums = round.going_on;
            sums += stopped;
            all.push(sums);
        }
        all
    }
}
