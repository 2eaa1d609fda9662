//! Loads the files of the fuzz targets. docs/limits.md says how to run those.
//!
//! A fuzzer knows that it has found a fault only by a panic, so the targets assert and unwrap.

use harm_engine::{Error, Limits, LoadOptions, Ruleset, Scenario, Source};

/// Limits so low that input which passes one does so quickly.
pub fn options() -> LoadOptions<'static> {
    let mut limits = Limits::default();
    limits.dice = 50;
    limits.rule_size = 50_000;
    limits.load_steps = 500_000;
    limits.event_steps = 20_000;
    limits.scenario_steps = 200_000;
    limits.trace_length = 2_000;
    LoadOptions::new().limits(limits)
}

/// `None` if it is refused.
pub fn ruleset(text: &str) -> Option<Ruleset> {
    Ruleset::load(Source::new("fuzzed.ron", text), &options())
        .inspect_err(assert_well_refused)
        .ok()
}

/// `None` if it is refused. With no `rules`, the scenario names its own.
pub fn scenario(text: &str, rules: Option<&str>) -> Option<Scenario> {
    let mut options = options();
    if let Some(rules) = rules {
        options = options.rules(Source::new("fuzzed.ron", rules));
    }
    Scenario::load(Source::new("fuzzed.harm", text), &options)
        .inspect_err(assert_well_refused)
        .ok()
}

/// Every refusal of a file says where, and none is harm giving up.
fn assert_well_refused(error: &Error) {
    let says_where = error.problems().iter().all(|problem| problem.at.is_some());
    assert!(says_where, "{error}");
    assert!(!error.to_string().contains("a fault in harm"), "{error}");
}
