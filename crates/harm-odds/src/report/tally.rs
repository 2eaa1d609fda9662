//! From the chances of the machine's raw values to a report in the scenario's own terms.

use std::collections::BTreeMap;

use harm_dsl::{
    Error, Scenario, Value,
    ir::{self, ABSENT, Type},
};

use super::data::{Measure, Method, Report};
use crate::{explore::Model, rounds::Rounds};

/// The chance of each raw value.
type Chances = BTreeMap<i64, f64>;

/// How play came out.
pub(crate) struct Tally {
    /// One for each of the code's outputs. Those are the measures, in order, and then the round in
    /// which `until` stopped the last loop, if it has an `until`.
    pub outputs: Vec<Chances>,
    pub never_ends: f64,
    /// The last loop's rounds, if they were counted apart from the state, and so are in no output.
    pub rounds: Option<Rounds<f64>>,
}

/// A scenario that measures nothing can have no report.
pub(crate) fn check_measured(scenario: &Scenario) -> Result<(), Error> {
    if scenario.measures().next().is_some() {
        return Ok(());
    }
    Err(Error::plain(
        "this scenario measures nothing",
        Some("add a line such as `measure NAME`, for a track, a value or `rounds`".into()),
    ))
}

impl Tally {
    /// Rounds are told one by one as far as `horizon`.
    pub fn report(&self, model: &Model<'_>, method: Method, horizon: usize) -> Report {
        let horizon = i64::try_from(horizon).unwrap_or(i64::MAX);
        let mut measures = vec![];
        for (declared, output) in model.script.measures.iter().zip(&self.outputs) {
            measures.push(self.measure(model, declared, output.clone(), horizon));
        }

        Report {
            method,
            measures,
            ended_by_round: running_totals(self.stopped_in_each_round(model, horizon)),
            never_ends: self.may_not_end().then_some(self.never_ends.min(1.0)),
            remainder: None,
            trials: None,
            seed: None,
            best_play: None,
        }
    }

    fn may_not_end(&self) -> bool {
        self.never_ends > 0.0
    }

    fn measure(
        &self,
        model: &Model<'_>,
        declared: &ir::Measure,
        mut chances: Chances,
        horizon: i64,
    ) -> Measure {
        let chance_of_an_end: f64 = chances.values().sum();
        chances.remove(&ABSENT);
        let mut mean = 0.0;
        for (value, chance) in &chances {
            mean += *value as f64 * chance;
        }

        let mut beyond = None;
        if declared.value.is_rounds() {
            if let Some(rounds) = &self.rounds {
                add_rounds(&mut chances, rounds);
                mean += rounds.mean;
            }
            if model.code.last_loop.is_some_and(|last| !last.has_count) {
                beyond = Some(self.take_beyond(&mut chances, horizon));
            }
        }

        let mut measure = Measure {
            name: declared.name.clone(),
            mean: None,
            mean_if_ends: None,
            fraction: None,
            ci95: None,
            beyond,
            distribution: distribution(model, declared.ty, chances),
        };
        let is_number = matches!(declared.ty, Type::Number | Type::Duration);
        if declared.ty == Type::Flag {
            measure.mean = Some(mean.min(1.0));
        } else if is_number && !self.may_not_end() {
            measure.mean = Some(mean);
        } else if is_number && chance_of_an_end > 0.0 {
            measure.mean_if_ends = Some(mean / chance_of_an_end);
        }
        measure
    }

    /// Takes the rounds past the horizon out of `chances`, and gives all that it then lacks.
    fn take_beyond(&self, chances: &mut Chances, horizon: i64) -> f64 {
        let mut beyond = match &self.rounds {
            Some(rounds) => rounds.rest,
            None => self.never_ends,
        };
        for chance in chances.split_off(&horizon.saturating_add(1)).values() {
            beyond += chance;
        }
        beyond.min(1.0)
    }

    /// The chance that the last loop's `until` stops it after 0, 1, 2… rounds.
    fn stopped_in_each_round(&self, model: &Model<'_>, horizon: i64) -> Vec<f64> {
        if model.code.last_loop.is_none_or(|last| !last.has_until) {
            return vec![];
        }
        if let Some(rounds) = &self.rounds {
            let within_horizon = rounds.stopped.iter().zip(0..=horizon);
            return within_horizon.map(|(chance, _)| *chance).collect();
        }
        let Some(stopped) = self.outputs.last() else {
            return vec![];
        };

        let latest = stopped.keys().next_back().copied().unwrap_or(0);
        (0..=latest.clamp(0, horizon))
            .map(|round| stopped.get(&round).copied().unwrap_or(0.0))
            .collect()
    }
}

/// Adds the chance of each number of rounds, where that is not 0.
fn add_rounds(chances: &mut Chances, rounds: &Rounds<f64>) {
    let mut add = |number: i64, chance: f64| {
        if chance > 0.0 {
            *chances.entry(number).or_default() += chance;
        }
    };
    for (number, chance) in (0..).zip(&rounds.stopped) {
        add(number, *chance);
    }
    if let Some(count) = rounds.count {
        add(count, rounds.rest);
    }
}

/// Each value as the scenario would write it, in order, with its chance.
fn distribution(model: &Model<'_>, ty: Type, mut chances: Chances) -> Vec<(Value, f64)> {
    if ty == Type::Flag {
        // False and true are both listed, though one may never happen.
        chances.entry(0).or_default();
        chances.entry(1).or_default();
    }

    let mut distribution = Vec::with_capacity(chances.len());
    for (raw, chance) in chances {
        let value = model.spelling(|speller| speller.value(ty, raw));
        distribution.push((value, chance.min(1.0)));
    }
    if ty == Type::Text {
        // A text's raw value is only a key, and says nothing of its order.
        distribution.sort_by(|(a, _), (b, _)| a.cmp(b));
    }
    distribution
}

fn running_totals(mut chances: Vec<f64>) -> Vec<f64> {
    let mut total = 0.0;
    for chance in &mut chances {
        total += *chance;
        *chance = total.min(1.0);
    }
    chances
}
