//! The calls that test a ruleset: `coverage`, `snapshot` and `test`.

use harm_balance::{Snapshot, TestCoverage, TestFailure, Testing};
use harm_dsl::Source;
use serde_json::{Value as Json, json};

use super::odds::within_limits;
use crate::{
    Failure,
    files::Files,
    loading::{Given, Loading, UNNAMED_RULESET, UNNAMED_SCENARIO},
    offsets::with_offsets,
    request::{Request, reply, wrong},
};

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
    let stored = match stored {
        Some(text) => Some(Source::new("snapshot", text)),
        None => loading.snapshot_on_disk(&scenario),
    };
    let stored = stored.as_ref().map(read_snapshot).transpose()?;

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
        "warnings": with_offsets(&verdict.warnings, &loading.files),
    }))
}

fn read_snapshot(source: &Source) -> Result<Snapshot, Failure> {
    Snapshot::read(source)
        .map_err(|why| Failure::input(format!("cannot use `{}`: {why}", source.name())))
}

/// As the library writes it, but with the offsets that every problem has in a reply.
fn failure_to_json(failure: &TestFailure, files: &Files) -> Json {
    let mut json = json!(failure);
    json["problems"] = with_offsets(failure.error().problems(), files);
    json
}
