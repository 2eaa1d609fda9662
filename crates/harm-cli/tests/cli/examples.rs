//! The files in `examples/`, as someone who tries them would.

use crate::harness::{files, harm};

#[test]
fn the_examples_pass() {
    harm(&["test", "examples"]).ok();
}

#[test]
fn the_example_rulesets_have_no_warnings() {
    for path in files("examples", "ron") {
        let ran = harm(&["check", &path]);
        assert_eq!((ran.status, ran.errors.as_str()), (0, ""), "{path}");
    }
}

#[test]
fn a_house_rule_is_under_twenty_lines() {
    for path in files("examples/house-rules", "ron") {
        let text = std::fs::read_to_string(crate::harness::root().join(&path)).unwrap();
        assert!(text.lines().count() < 20, "{path}");
    }
}
