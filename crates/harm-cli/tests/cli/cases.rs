//! The scenarios in `tests/cases/`, whose expectations come from the games' rules.

use std::fs;

use crate::harness::{assert_snapshot_beside, files, harm, root};

#[test]
fn the_cases_pass() {
    for folder in ["four-systems", "more-systems", "as-typed", "odds"] {
        harm(&["test", &format!("tests/cases/{folder}")]).ok();
    }
}

#[test]
fn the_error_cases_fail_as_their_first_lines_say() {
    for path in files("tests/cases/errors", "harm") {
        let text = fs::read_to_string(root().join(&path)).unwrap();
        let number_after =
            |words: &str| text.split(words).nth(1).unwrap().split(|c: char| !c.is_ascii_digit()).next().unwrap();
        let (run, test) = (harm(&["run", &path, "--seed", "1"]), harm(&["test", &path]));
        for ran in [&run, &test] {
            assert_eq!(ran.status.to_string(), number_after("Exit "), "{path}");
            assert!(ran.errors.contains(&format!("{path}:{}:", number_after("at line "))), "{}", ran.errors);
        }
        assert_snapshot_beside(&path, &test.errors);
    }
}
