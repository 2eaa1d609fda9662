//! The calls that `harm-balance` answers: `sweep`, `diff`, `coverage`, `snapshot` and `test`.

use harm_balance::{
    Axis, DiffError, Grid, GridError, Snapshot, SweepError, TestCoverage, TestFailure, Testing,
};
use harm_dsl::{Source, Value};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::odds::{solving, within_limits};
use crate::{
    Failure,
    files::Files,
    loading::{Given, Loading, UNNAMED_RULESET, UNNAMED_SCENARIO},
    problems,
    request::{Request, reply, wrong},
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
    Listed(Vec<Value>),
}

pub(super) fn sweep(mut request: Request) -> Result<String, Failure> {
    let axes = request.required("axes")?;
    let solving = solving(&mut request)?;
    let loading = Loading::from_request(request)?;
    let grid = grid(axes).map_err(|why| Failure::input(why.to_string()))?;

    match harm_balance::sweep(&loading.baseline()?, &grid, &solving) {
        Ok(sweep) => reply(&sweep),
        Err(SweepError { reason, note, .. }) => {
            Err(Failure::unsolved(reason, &loading.files).with_note(note))
        }
    }
}

fn grid(given: Vec<GivenAxis>) -> Result<Grid, GridError> {
    let mut axes = vec![];
    for GivenAxis { name, values } in given {
        axes.push(match values {
            GivenValues::Spelt(text) => Axis::parse(name, &text)?,
            GivenValues::Listed(values) => Axis::new(name, values)?,
        });
    }
    Grid::new(axes)
}

pub(super) fn diff(mut request: Request) -> Result<String, Failure> {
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

    match harm_balance::diff(&before.scenario()?, &after.scenario()?, &solving) {
        Ok(diff) => reply(&diff),
        Err(DiffError::Before(unsolved)) => Err(Failure::unsolved(unsolved, &before.files)),
        Err(error) => Err(Failure::unsolved(error.into(), &after.files)),
    }
}

pub(super) fn coverage(mut request: Request) -> Result<String, Failure> {
    let solving = within_limits(&mut request)?;
    let files = request.files()?;
    let ruleset = request.optional("ruleset")?;
    let one = request.optional("scenario")?;
    let several = request.optional("scenarios")?;
    let mut loading = Loading::with_nothing_named(files, request)?;
    if let Some(ruleset) = ruleset {
        loading.set_ruleset(ruleset, UNNAMED_RULESET);
    }

    let mut coverage = TestCoverage::new();
    for (scenario, unnamed) in with_default_names(one, several)? {
        let name = loading.set_scenario(scenario, &unnamed);
        loading.each_case(|scenario| match scenario.case() {
            Some(case) => coverage.add(&format!("{name}: {case}"), &scenario, &solving),
            None => coverage.add(&name, &scenario, &solving),
        })?;
    }
    reply(&coverage)
}

/// Each scenario, with what to call it if it has no name.
fn with_default_names(
    one: Option<Given>,
    several: Option<Vec<Given>>,
) -> Result<Vec<(Given, String)>, Failure> {
    match (one, several) {
        (Some(scenario), None) => Ok(vec![(scenario, UNNAMED_SCENARIO.into())]),
        // With no scenario there is no ruleset, and the reply would say that nothing was missed.
        (None, Some(scenarios)) if scenarios.is_empty() => Err(wrong("scenarios", "it is empty")),
        (None, Some(scenarios)) => {
            let names = (1..).map(|number| format!("scenario-{number}.harm"));
            Ok(scenarios.into_iter().zip(names).collect())
        }
        _ => Err(Failure::request(
            "this call needs `scenario` or `scenarios`, and not both",
        )),
    }
}

pub(super) fn snapshot(mut request: Request) -> Result<String, Failure> {
    let solving = within_limits(&mut request)?;
    let loading = Loading::from_request(request)?;

    let snapshot = Snapshot::take(&loading.scenario()?, &solving)
        .map_err(|unsolved| Failure::unsolved(unsolved, &loading.files))?;
    reply(&snapshot)
}

pub(super) fn test(mut request: Request) -> Result<String, Failure> {
    let solving = within_limits(&mut request)?;
    let stored: Option<String> = request.optional("snapshot")?;
    let loading = Loading::from_request(request)?;
    let scenario = loading.scenario()?;
    let stored = stored.as_deref().map(read_snapshot).transpose()?;

    let mut testing = Testing::new().solving(solving);
    if let Some(stored) = &stored {
        testing = testing.stored(stored);
    }
    let verdict = harm_balance::test(&scenario, &testing);

    let failures = verdict.failures.iter();
    let failures: Vec<Json> = failures
        .map(|failure| failure_to_json(failure, &loading.files))
        .collect();
    reply(&json!({
        "passed": verdict.passed(),
        "failures": failures,
        "snapshot": verdict.snapshot,
        "warnings": problems::to_json(&verdict.warnings, &loading.files),
    }))
}

fn read_snapshot(text: &str) -> Result<Snapshot, Failure> {
    Snapshot::read(&Source::new("snapshot", text))
        .map_err(|why| Failure::input(format!("cannot use `snapshot`: {why}")))
}

/// As the library writes it, but with the offsets that every problem has in a reply.
fn failure_to_json(failure: &TestFailure, files: &Files) -> Json {
    let mut json = json!(failure);
    json["problems"] = problems::to_json(failure.error().problems(), files).into();
    json
}
