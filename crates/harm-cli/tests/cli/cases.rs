//! The scenarios in `tests/cases/`, whose expectations come from the games' rules.

use crate::harness::{
    assert_errors_as_headed, assert_snapshot_beside, files, first_line, harm, numbers_after,
};

#[test]
fn the_cases_pass() {
    for folder in [
        "four-systems",
        "more-systems",
        "as-typed",
        "odds",
        "faults",
        "dice",
        "questions",
    ] {
        harm(&["test", &format!("tests/cases/{folder}")]).ok();
    }
}

#[test]
fn the_encounters_pass() {
    for name in [
        "attacks",
        "between-two",
        "sides",
        "two-against-three",
        "three-against-four",
    ] {
        harm(&["test", &format!("tests/cases/encounters/{name}.harm")]).ok();
    }
}

#[test]
fn the_party_fight_is_solved_well_within_the_limits() {
    let path = "tests/cases/encounters/four-against-six.harm";
    harm(&["test", path, "--memory", "600", "--work", "6"]).ok();
}
#[test]
fn a_sample_of_the_party_fight_is_near_its_exact_figures() {
    let path = "tests/cases/encounters/four-against-six.harm";
    let printed = harm(&["sim", path, "--seed", "1", "--trials", "50000", "--json"]).ok();
    let report: serde_json::Value = serde_json::from_str(&printed).unwrap();
    for (name, exact) in [
        ("wipe", 0.424_032_509_3),
        ("someone_down", 0.837_655_695),
        ("rounds", 4.746_113_330_6),
    ] {
        let measure = &report["measures"][name];
        let [low, high] = [0, 1].map(|end| measure["ci95"][end].as_f64().unwrap());
        let miss = (measure["mean"].as_f64().unwrap() - exact).abs();
        assert!(miss < high - low, "{name}: {measure}");
    }
}

#[test]
fn the_error_cases_fail_as_their_first_lines_say() {
    assert_errors_as_headed("tests/cases/errors");
}

#[test]
fn the_wrong_rulesets_fail_as_their_first_lines_say() {
    for path in files("tests/cases/errors", "ron") {
        let checked = harm(&["check", &path]);
        assert_eq!(checked.status, 2, "{path}");
        assert_points_as_headed(&path, &checked.errors);
    }
}

#[test]
fn the_warning_cases_warn_as_their_first_lines_say() {
    for path in [
        files("tests/cases/warnings", "ron"),
        files("tests/cases/warnings", "harm"),
    ]
    .concat()
    {
        let checked = harm(&["check", &path]);
        assert_eq!(checked.status, 0, "{path}");
        assert_points_as_headed(&path, &checked.errors);
    }
}

#[track_caller]
fn assert_points_as_headed(path: &str, errors: &str) {
    let lines = numbers_after(&first_line(path), "at line ");
    assert!(
        lines
            .iter()
            .any(|line| errors.contains(&format!("{path}:{line}:"))),
        "{errors}"
    );
    assert_snapshot_beside(path, errors);
}
