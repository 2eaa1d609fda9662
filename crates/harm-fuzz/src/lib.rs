//! What the fuzz targets share. docs/limits.md says how to run them.

use harm_engine::{Error, Limits, LoadOptions, Ruleset, Scenario, Source};

/// Limits so low that input which passes one does so quickly.
pub fn options() -> LoadOptions<'static> {
    let mut limits = Limits::default();
    (limits.dice, limits.rule_size, limits.load_steps) = (50, 50_000, 500_000);
    (
        limits.event_steps,
        limits.scenario_steps,
        limits.trace_length,
    ) = (20_000, 200_000, 2_000);
    LoadOptions::new().limits(limits)
}

pub fn ruleset(text: &str) -> Option<Ruleset> {
    Ruleset::load(Source::new("fuzzed.ron", text), &options())
        .inspect_err(placed)
        .ok()
}

/// With no `rules`, the scenario names its own.
pub fn scenario(text: &str, rules: Option<&str>) -> Option<Scenario> {
    let options = rules.into_iter().fold(options(), |options, rules| {
        options.rules(Source::new("fuzzed.ron", rules))
    });
    Scenario::load(Source::new("fuzzed.harm", text), &options)
        .inspect_err(placed)
        .ok()
}

/// Every refusal of a file says where, and none is the checker giving up.
fn placed(error: &Error) {
    let is_placed = error.problems().iter().all(|problem| problem.at.is_some());
    assert!(
        is_placed && !error.to_string().contains("a fault in harm"),
        "{error}"
    );
}
