//! From the chances of the machine's raw values to a report in the scenario's own terms.

use std::collections::BTreeMap;

use harm_dsl::{
    Error, Scenario, Value,
    ir::{ABSENT, Tells, Type},
};
use harm_engine::machine::DRIVERS_COUNT;

use super::{
    data::{Measure, Method, Report},
    spread::Spread,
};
use crate::{
    by_round::{ByRound, Sums},
    explore::Model,
    rounds::{Rounds, Tail},
};

/// Less chance than this may go missing from a round by rounding.
const ROUNDING: f64 = 1e-9;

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
    /// The same for each measure of `rounds given …`, by its position.
    pub given_rounds: BTreeMap<usize, Rounds<f64>>,
    pub by_round: Option<ByRound>,
    /// The chance of going past the depth that was explored.
    pub cut: f64,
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
        for position in 0..model.script.measures.len() {
            measures.push(self.measure(model, position, horizon));
        }

        Report {
            method,
            measures,
            ended_by_round: running_totals(self.stopped_in_each_round(model, horizon)),
            never_ends: self.may_not_end().then_some(self.never_ends.min(1.0)),
            remainder: None,
            trials: None,
            seed: None,
            too_large: None,
            best_play: None,
            mean_by_advice: None,
        }
    }

    fn may_not_end(&self) -> bool {
        self.never_ends > 0.0
    }

    fn measure(&self, model: &Model<'_>, position: usize, horizon: i64) -> Measure {
        let declared = &model.script.measures[position];
        let mut chances = self.outputs[position].clone();
        let mut chance_of_an_end: f64 = chances.values().sum();
        chances.remove(&ABSENT);
        let given = declared
            .is_conditional()
            .then(|| make_conditional(&mut chances));
        if let Some(given) = given {
            chance_of_an_end = if given > 0.0 { 1.0 } else { 0.0 };
        }
        let rounds = match self.given_rounds.get(&position) {
            Some(rounds) if chances.remove(&DRIVERS_COUNT).is_some() => {
                given.map(|given| rounds.among(given))
            }
            _ => self.rounds.clone().filter(|_| declared.value.is_rounds()),
        };
        let rounds = rounds.as_ref();
        let mut total = weighted_sum(&chances, |value| value);
        if let Some(rounds) = rounds {
            add_rounds(&mut chances, rounds);
            total += rounds.mean;
        }

        let is_number = matches!(declared.ty, Type::Number | Type::Duration);
        let (mean, mean_if_ends) = match declared.ty {
            _ if given == Some(0.0) => (None, None),
            _ if declared.tells == Tells::Cause => (Some(chance_of_any_cause(&chances)), None),
            Type::Flag => (Some(total.min(1.0)), None),
            _ if is_number && !self.may_not_end() => (Some(total), None),
            _ if is_number && chance_of_an_end > 0.0 => (None, Some(total / chance_of_an_end)),
            _ => (None, None),
        };
        let spread = is_number.then(|| match rounds {
            Some(rounds) => spread_of_rounds(chances.clone(), mean, rounds),
            None => Spread::new(chances.iter(), mean.map(|mean| variance(&chances, mean))),
        });
        let is_rounds = declared.value.is_rounds() || declared.rounds_given().is_some();
        let is_open_ended = is_rounds && model.code.last_loop.is_some_and(|last| !last.has_count);
        let unlisted = match (rounds, given) {
            (Some(rounds), _) => rounds.rest,
            (None, Some(_)) => 0.0,
            (None, None) => self.never_ends,
        };
        let sums = self.sums_by_round(&declared.name);

        Measure {
            name: declared.name.clone(),
            mean,
            mean_if_ends,
            fraction: None,
            ci95: None,
            beyond: is_open_ended.then(|| (unlisted + take_beyond(&mut chances, horizon)).min(1.0)),
            trials: None,

            given,
            spread,
            by_round: sums.iter().map(|sums| self.mean_of_round(sums)).collect(),
            given_by_round: match given {
                Some(_) => sums.iter().map(|sums| sums.given.min(1.0)).collect(),
                None => vec![],
            },
            ci95_by_round: vec![],
            is_duration: declared.ty == Type::Duration,
            condition: declared.condition.clone(),
            distribution: match declared.tells {
                Tells::Value => distribution(model, declared.ty, chances),
                Tells::Cause => causes(model, &chances),
            },
        }
    }

    /// It is empty unless the measure of this name is read each round.
    pub fn sums_by_round(&self, name: &str) -> Vec<Sums> {
        self.by_round
            .as_ref()
            .map_or(vec![], |by_round| by_round.sums(name))
    }

    /// Play that is stuck in another loop never comes to the reading, and so has no value.
    fn mean_of_round(&self, sums: &Sums) -> Option<f64> {
        let is_some_stuck = self.may_not_end() && 1.0 - sums.chance > self.cut + ROUNDING;
        (sums.given > 0.0 && !is_some_stuck).then(|| sums.values / sums.given)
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

/// Takes the rounds past the horizon out of `chances`, and gives their chance.
fn take_beyond(chances: &mut Chances, horizon: i64) -> f64 {
    weighted_sum(&chances.split_off(&horizon.saturating_add(1)), |_| 1.0)
}

/// Scales the chances so that they add up to 1, and gives what they added up to before.
fn make_conditional(chances: &mut Chances) -> f64 {
    // Adding zero turns the -0 of an empty sum into 0.
    let given = chances.values().sum::<f64>() + 0.0;
    for chance in chances.values_mut() {
        *chance /= given;
    }
    given.min(1.0)
}

fn weighted_sum(chances: &Chances, weigh: impl Fn(f64) -> f64) -> f64 {
    let terms = chances
        .iter()
        .map(|(value, chance)| weigh(*value as f64) * chance);
    terms.fold(0.0, |sum, term| sum + term)
}

fn variance(chances: &Chances, mean: f64) -> f64 {
    weighted_sum(chances, |value| (value - mean).powi(2))
}

/// For rounds that were counted apart from the state. `chances` has those within the horizon, and any
/// that play which passes this loop by had in an earlier one.
fn spread_of_rounds(mut chances: Chances, mean: Option<f64>, rounds: &Rounds<f64>) -> Spread {
    let followed = || (0..).zip(rounds.stopped.iter().chain(&rounds.later));
    for (round, chance) in followed().skip(rounds.stopped.len()) {
        *chances.entry(round).or_default() += chance;
    }
    let variance = mean.and_then(|mean| match rounds.tail {
        Tail::Negligible => Some(variance(&chances, mean)),
        Tail::Long { mean_square } => {
            let in_this_loop: f64 = followed()
                .map(|(round, chance)| (round as f64).powi(2) * chance)
                .sum();
            let elsewhere = weighted_sum(&chances, |value| value * value) - in_this_loop;
            Some(mean_square + elsewhere - mean * mean)
        }
        Tail::Unknown => None,
    });
    match rounds.tail {
        Tail::Negligible => Spread::new(chances.iter(), variance),
        _ => Spread::new(chances.range(..followed().count() as i64), variance),
    }
}

fn chance_of_any_cause(chances: &Chances) -> f64 {
    weighted_sum(chances, |cause| cause.min(1.0)).min(1.0)
}

/// Each cause by its name, with its chance.
fn causes(model: &Model<'_>, chances: &Chances) -> Vec<(Value, f64)> {
    let names = (1..).zip(&model.code.causes);
    names
        .filter_map(|(number, name)| Some((Value::from(&**name), chances.get(&number)?.min(1.0))))
        .collect()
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
