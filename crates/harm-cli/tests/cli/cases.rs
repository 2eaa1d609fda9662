//! The scenarios in `tests/cases/`, whose expectations come from the games' rules.

use crate::harness::{assert_errors_as_headed, harm};

#[test]
fn the_cases_pass() {
    for folder in ["four-systems", "more-systems", "as-typed", "odds"] {
        harm(&["test", &format!("tests/cases/{folder}")]).ok();
    }
}

#[test]
fn the_error_cases_fail_as_their_first_lines_say() {
    assert_errors_as_headed("tests/cases/errors");
}
