//! The odds of a scenario's measures, however they were found.

mod text;

use std::collections::BTreeMap;

use harm_dsl::{
    Error, Scenario, Severity, Value,
    ir::{ABSENT, Draft, Type},
};
use serde::{Serialize, Serializer};

use crate::explore::Model;
pub use text::percent;

/// The odds of each measure. As JSON, it is what `harm odds --json` and `harm sim --json` print.
/// `Display` gives the table for people, and [`snapshot`](Self::snapshot) the text for tests.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// How it was found.
    pub method: Method,
    /// In the scenario's order.
    #[serde(serialize_with = "by_name")]
    pub measures: Vec<Measure>,
    /// The chance that the last loop's `until` has stopped it after 0, 1, 2… rounds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ended_by_round: Vec<f64>,
    /// The chance that a loop never ends. Such play is in no distribution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub never_ends: Option<f64>,
    /// At most this much chance lies past where an exploding die or a counter was cut off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remainder: Option<f64>,
    /// How many times it was played, if it was sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trials: Option<u64>,
    /// The seed of those trials.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Under best play, which option to take when. The words may change between releases.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_play: Option<Vec<String>>,
}

/// How a [`Report`] was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// From every way that play can go.
    Exact,
    /// From some playings.
    Sampled,
}

/// The odds of one measure.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measure {
    /// Its name.
    #[serde(skip)]
    pub name: String,
    /// For true or false, the chance that play ends with it true; for a length of time, seconds.
    /// Names have no mean, and nor has a number if play may never end.
    pub mean: Option<f64>,
    /// If play may never end and yet sometimes does, a number's mean among the plays that end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_if_ends: Option<f64>,
    /// The mean in its lowest terms, if that was asked for and no counter was cut off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fraction: Option<String>,
    /// The 95% interval of a sampled mean.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ci95: Option<[f64; 2]>,
    /// For `rounds` of a loop with no count, the chance that is not in `distribution`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub beyond: Option<f64>,
    /// Each value, in order, with its chance.
    #[serde(serialize_with = "by_value")]
    pub distribution: Vec<(Value, f64)>,
}

fn by_name<S: Serializer>(measures: &[Measure], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(measures.iter().map(|measure| (&measure.name, measure)))
}

fn by_value<S: Serializer>(distribution: &[(Value, f64)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(
        distribution
            .iter()
            .map(|(value, chance)| (value.to_string(), chance)),
    )
}

/// The chance of each raw value of each of the code's outputs.
pub(crate) struct Tally {
    pub outputs: Vec<BTreeMap<i64, f64>>,
    pub never_ends: f64,
    pub counted: Option<Counted>,
}

/// The last loop's rounds, where the solver counted them apart from the state.
pub(crate) struct Counted {
    pub mean: f64,
    pub stopped: Vec<f64>,
    pub rest: f64,
    pub count: Option<i64>,
}

pub(crate) fn check_measured(scenario: &Scenario) -> Result<(), Error> {
    let help = "add a line such as `measure NAME`, for a track, a value or `rounds`";
    scenario
        .measures()
        .next()
        .map(drop)
        .ok_or_else(|| Error::plain("this scenario measures nothing", Some(help.into())))
}

impl Measure {
    /// Whether it is true or false, so that its mean is a chance.
    pub fn is_chance(&self) -> bool {
        matches!(self.distribution.first(), Some((Value::Flag(_), _)))
    }

    fn of(
        model: &Model<'_>,
        own: &harm_dsl::ir::Measure,
        mut raw: BTreeMap<i64, f64>,
        tally: &Tally,
        horizon: usize,
    ) -> Self {
        let is_rounds = own.value.is_rounds();
        let ends: f64 = raw.values().sum();
        raw.remove(&ABSENT);
        let mut mean = raw
            .iter()
            .fold(0.0, |sum, (value, chance)| sum + *value as f64 * chance);
        let mut beyond = model
            .code
            .last_loop
            .filter(|last| is_rounds && !last.has_count)
            .map(|_| 0.0);
        match tally.counted.as_ref().filter(|_| is_rounds) {
            Some(counted) => {
                let run_out = counted.count.map(|count| (count, counted.rest));
                (0..)
                    .zip(counted.stopped.iter().copied())
                    .chain(run_out)
                    .filter(|(_, chance)| *chance > 0.0)
                    .for_each(|(rounds, chance)| *raw.entry(rounds).or_default() += chance);
                (mean, beyond) = (mean + counted.mean, beyond.map(|_| counted.rest));
            }
            None => beyond = beyond.map(|_| tally.never_ends),
        }
        beyond = beyond.map(|beyond| {
            raw.split_off(&(horizon.min(i64::MAX as usize - 1) as i64 + 1))
                .values()
                .fold(beyond, |sum, chance| sum + chance)
        });
        if own.ty == Type::Flag {
            [0, 1]
                .into_iter()
                .for_each(|value| _ = raw.entry(value).or_default());
        }
        let mut distribution: Vec<(Value, f64)> = raw
            .into_iter()
            .map(|(raw, chance)| {
                (
                    model.spelling(|speller| speller.value(own.ty, raw)),
                    chance.min(1.0),
                )
            })
            .collect();
        if own.ty == Type::Text {
            distribution.sort_by(|a, b| a.0.cmp(&b.0));
        }
        let is_number = matches!(own.ty, Type::Number | Type::Duration);
        let may_not_end = tally.never_ends > 0.0;
        Self {
            name: own.name.clone(),
            mean: if own.ty == Type::Flag {
                Some(mean.min(1.0))
            } else {
                (is_number && !may_not_end).then_some(mean)
            },
            mean_if_ends: (is_number && may_not_end && ends > 0.0).then(|| mean / ends),
            fraction: None,
            ci95: None,
            beyond: beyond.map(|chance| chance.min(1.0)),
            distribution,
        }
    }
}

impl Report {
    pub(crate) fn of(model: &Model<'_>, method: Method, tally: &Tally, horizon: usize) -> Self {
        let measures = model
            .script
            .measures
            .iter()
            .zip(&tally.outputs)
            .map(|(own, raw)| Measure::of(model, own, raw.clone(), tally, horizon));
        let stopped: Vec<f64> = match (&tally.counted, tally.outputs.last()) {
            _ if model.code.last_loop.is_none_or(|last| !last.has_until) => vec![],
            (Some(counted), _) => counted
                .stopped
                .iter()
                .copied()
                .take(horizon.saturating_add(1))
                .collect(),
            (None, Some(rounds)) => {
                let last = rounds
                    .keys()
                    .next_back()
                    .map_or(0, |last| *last)
                    .clamp(0, horizon.min(i64::MAX as usize) as i64);
                (0..=last)
                    .map(|round| rounds.get(&round).copied().unwrap_or(0.0))
                    .collect()
            }
            (None, None) => vec![],
        };
        let running_total = |sum: &mut f64, chance: f64| {
            *sum += chance;
            Some(sum.min(1.0))
        };
        Self {
            method,
            measures: measures.collect(),
            ended_by_round: stopped.into_iter().scan(0.0, running_total).collect(),
            never_ends: Some(tally.never_ends.min(1.0)).filter(|chance| *chance > 0.0),
            remainder: None,
            trials: None,
            seed: None,
            best_play: None,
        }
    }

    /// The measure of this name.
    pub fn measure(&self, name: &str) -> Option<&Measure> {
        self.measures
            .iter()
            .find(|measure| harm_dsl::ir::fold(&measure.name) == harm_dsl::ir::fold(name))
    }

    /// Checks the `target` lines of the scenario that this is the report of. All fail if play may never end.
    pub fn check_targets(&self, scenario: &Scenario) -> Result<(), Error> {
        const SLACK: f64 = 1e-12;
        let script = scenario.script();
        let missed = script.targets.iter().filter_map(|target| {
            let measure = self.measures.get(target.measure)?;
            let slack = |end: f64| SLACK * end.abs().max(1.0);
            let draft =
                |found: String| Draft::new(target.span, format!("`{}` misses its target: {found}", measure.name));
            let draft = match measure.mean.filter(|_| self.never_ends.is_none()) {
                Some(mean) if mean >= target.low - slack(target.low) && mean <= target.high + slack(target.high) => {
                    return None;
                }
                Some(mean) if measure.is_chance() => draft(format!("it is {} ({})", percent(mean), text::digits(mean))),
                Some(mean) => draft(format!("it has a mean of {}", text::digits(mean))),
                None => draft(format!("play never ends with chance {}", percent(self.never_ends.unwrap_or(0.0)))).help(
                    "a target is about all play. Give the loop a count, or an `until` that is always met in the end",
                ),
            };
            Some(draft.severity(Severity::Failure).resolve(&script.sources))
        });
        Some(missed.collect::<Vec<_>>())
            .filter(|missed| !missed.is_empty())
            .map_or(Ok(()), |missed| Err(Error::of(missed)))
    }
}
