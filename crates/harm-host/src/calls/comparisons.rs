//! The calls that solve a scenario more than once: `sweep`, `tune`, `levers` and `diff`.

use harm_balance::{Axis, DiffError, Grid, GridError, SweepError};
use harm_dsl::Value;
use harm_findings::Findings;
use serde::Deserialize;

use super::{form::Forms, odds::solving};
use crate::{
    Failure,
    loading::{Loading, UNNAMED_SCENARIO},
    request::Request,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `name` and `values`")]
struct GivenAxis {
    name: String,
    values: GivenValues,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected an array of values, or a string such as \"1..4\""
)]
enum GivenValues {
    Spelt(String),
    Listed(Vec<GivenValue>),
}

/// A point gives its values back as they came, so a binding with typed values must say which are durations.
#[derive(Deserialize)]
#[serde(untagged)]
enum GivenValue {
    Plain(Value),
    Duration {
        #[serde(rename = "$seconds")]
        seconds: i64,
    },
}

impl From<GivenValue> for Value {
    fn from(given: GivenValue) -> Self {
        match given {
            GivenValue::Plain(value) => value,
            GivenValue::Duration { seconds } => Self::Duration(seconds),
        }
    }
}

pub(super) fn sweep(mut request: Request) -> Result<String, Failure> {
    let forms = Forms::take(&mut request)?;
    let axes = request.required("axes")?;
    let solving = solving(&mut request)?;
    let loading = Loading::from_request(request)?;
    let grid = grid(axes, Grid::new)?;
    let baseline = loading.baseline()?;

    let sweep = harm_balance::sweep(&baseline, &grid, &solving)
        .map_err(|error| failure(error, &loading))?;
    forms.reply(&sweep, &Findings::of_sweep(baseline.scenario(), &sweep))
}

pub(super) fn tune(mut request: Request) -> Result<String, Failure> {
    let forms = Forms::take(&mut request)?;
    let axes = request.required("axes")?;
    let solving = solving(&mut request)?;
    let loading = Loading::from_request(request)?;
    let grid = grid(axes, Grid::to_tune)?;
    let baseline = loading.baseline()?;

    let tuning =
        harm_balance::tune(&baseline, &grid, &solving).map_err(|error| failure(error, &loading))?;
    forms.reply(&tuning, &Findings::of_tuning(baseline.scenario(), &tuning))
}

pub(super) fn levers(mut request: Request) -> Result<String, Failure> {
    let forms = Forms::take(&mut request)?;
    let measure: String = request.required("measure")?;
    let names: Vec<String> = request.optional("names")?.unwrap_or_default();
    let solving = solving(&mut request)?;
    let loading = Loading::from_request(request)?;
    let baseline = loading.baseline()?;

    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let levers = harm_balance::levers(&baseline, &measure, &names, &solving)
        .map_err(|error| failure(error, &loading))?;
    forms.reply(&levers, &Findings::of_levers(baseline.scenario(), &levers))
}

fn grid(
    given: Vec<GivenAxis>,
    make: fn(Vec<Axis>) -> Result<Grid, GridError>,
) -> Result<Grid, Failure> {
    let axis = |GivenAxis { name, values }| match values {
        GivenValues::Spelt(text) => Axis::parse(name, &text),
        GivenValues::Listed(values) => Axis::new(name, values),
    };
    let axes: Result<Vec<Axis>, GridError> = given.into_iter().map(axis).collect();
    axes.and_then(make)
        .map_err(|why| Failure::input(why.to_string()))
}

fn failure(error: SweepError, loading: &Loading) -> Failure {
    Failure::unsolved(error.reason, &loading.files).with_note(error.note)
}

pub(super) fn diff(mut request: Request) -> Result<String, Failure> {
    let forms = Forms::take(&mut request)?;
    let all_rules = request.optional("all_rules")?.unwrap_or(false);
    let solving = solving(&mut request)?;
    let files = request.files()?;
    let scenario = request.required("scenario")?;
    let old_rules = request.required("before")?;
    let new_rules = request.required("after")?;

    // Each side has its own copy of the files, since two drafts of a ruleset often have one name.
    let mut before = Loading::with_nothing_named(files, request)?;
    before.set_scenario(scenario, UNNAMED_SCENARIO);
    let mut after = before.clone();
    before.set_ruleset(old_rules, "before.ron");
    after.set_ruleset(new_rules, "after.ron");

    let old = before.scenario()?;
    let new = after.scenario()?;
    let diff = harm_balance::diff(&old, &new, &solving).map_err(|error| match error {
        DiffError::Before(unsolved) => Failure::unsolved(unsolved, &before.files),
        error => Failure::unsolved(error.into(), &after.files),
    })?;
    let show = if all_rules {
        Findings::of_diff_in_full
    } else {
        Findings::of_diff
    };
    forms.reply(&diff, &show([("before", &old), ("after", &new)], &diff))
}
