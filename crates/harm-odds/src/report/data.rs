//! What a report holds, and its form as JSON.

use harm_dsl::{Value, internals::values_are_typed, ir::fold};
use serde::{Serialize, Serializer};

use super::spread::Spread;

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
    /// At most this much chance lies past where an exploding die or a counter was cut off. If a measure
    /// has a `given`, it is as a share of the rarest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remainder: Option<f64>,
    /// How many times it was played, if it was sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trials: Option<u64>,
    /// The seed of those trials.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Why it could not be solved exactly, if that was tried before it was sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub too_large: Option<String>,
    /// Under best play, which option to take when. The words may change between releases.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_play: Option<Vec<String>>,
    /// If best play has a choice to make, the mean that it aims at when just those lines are followed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_by_advice: Option<f64>,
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
    /// The mean of a number, or of a length of time in seconds. For a measure that is true or
    /// false, this is the chance that play ends with it true. It is `None` for a measure that gives
    /// names, for a number if play may never end, and if `given` is 0.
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
    /// If it has a `given`, the chance that play ends with that true. Its other figures are among those plays.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub given: Option<f64>,
    /// For a number or a length of time.
    #[serde(flatten)]
    pub spread: Option<Spread>,
    /// With `each round`, its mean after 0, 1, 2… passes of the last loop. There is none where its
    /// `given` never holds, or where some play is stuck in another loop.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub by_round: Vec<Option<f64>>,
    /// The chance that its `given` holds after each of those.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub given_by_round: Vec<f64>,
    /// The 95% interval of each of those means, if they were sampled.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ci95_by_round: Vec<Option<[f64; 2]>>,
    #[serde(skip)]
    pub(crate) is_duration: bool,
    #[serde(skip)]
    pub(crate) condition: Option<String>,
    /// In a sample, how many trials met that.
    #[serde(skip)]
    pub(crate) trials: Option<u64>,
    /// Each value, in order, with its chance.
    #[serde(serialize_with = "by_value")]
    pub distribution: Vec<(Value, f64)>,
}

impl Report {
    /// The measure of this name.
    pub fn measure(&self, name: &str) -> Option<&Measure> {
        let name = fold(name);
        self.measures
            .iter()
            .find(|measure| fold(&measure.name) == name)
    }
}

impl Measure {
    /// Each value, with the chance of that value or a greater one.
    pub fn at_least(&self) -> Vec<(Value, f64)> {
        let mut chances = running_total(self.distribution.iter().rev());
        chances.reverse();
        chances
    }

    /// Each value, with the chance of that value or a lesser one.
    pub fn at_most(&self) -> Vec<(Value, f64)> {
        running_total(self.distribution.iter())
    }

    /// What follows its `given`, as the scenario has it.
    pub fn condition(&self) -> Option<&str> {
        self.condition.as_deref()
    }

    /// Whether it is a length of time, so that its figures are in seconds.
    pub fn is_duration(&self) -> bool {
        self.is_duration
    }

    /// Whether it is true or false, so that its mean is a chance.
    pub fn is_chance(&self) -> bool {
        matches!(self.distribution.first(), Some((Value::Flag(_), _)))
    }
}

fn running_total<'a>(chances: impl Iterator<Item = &'a (Value, f64)>) -> Vec<(Value, f64)> {
    let mut total = 0.0;
    let mut totals = vec![];
    for (value, chance) in chances {
        total += chance;
        totals.push((value.clone(), total.min(1.0)));
    }
    totals
}

fn by_name<S: Serializer>(measures: &[Measure], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(measures.iter().map(|measure| (&measure.name, measure)))
}

pub(super) fn by_value<S: Serializer>(
    distribution: &[(Value, f64)],
    to: S,
) -> Result<S::Ok, S::Error> {
    if values_are_typed() {
        return distribution.serialize(to);
    }
    to.collect_map(
        distribution
            .iter()
            .map(|(value, chance)| (value.to_string(), chance)),
    )
}
