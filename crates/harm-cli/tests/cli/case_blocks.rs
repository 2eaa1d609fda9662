//! A file of several cases, under each command.

use std::fs;

use tempfile::TempDir;

use crate::harness::harm_in;

const CASES: &str = r#"use fortuna miracle_on=12
character clock=5
harm 1
measure dead
case "As written" { snapshot }
case "Kind/er" miracle_on=2 { snapshot }
"#;

fn folder_with(text: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("m.harm"), text).unwrap();
    folder
}

#[test]
fn each_case_has_a_snapshot_of_its_own() {
    let folder = folder_with(CASES);
    let tested = harm_in(folder.path(), &["test", "m.harm", "--accept"], "").ok();
    assert!(tested.contains("m.harm: As written") && tested.contains("2 passed"));

    let stored = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(stored("m.as-written.snapshot").contains("dead = true: 97.222222%"));
    assert!(stored("m.kind-er.snapshot").contains("dead = false: 100.000000%"));
}

#[test]
fn other_commands_need_one_case() {
    let folder = folder_with(CASES);
    let odds = |flags: &[&str]| harm_in(folder.path(), &[&["odds", "m.harm"], flags].concat(), "");
    assert!(odds(&[]).errors.contains("this file has 2 cases"));
    assert!(
        odds(&["--case", "as writen"])
            .errors
            .contains("did you mean `As written`?")
    );
    assert!(odds(&["--case", "as written"]).ok().contains("97.22%"));
}

#[test]
fn a_wrong_case_leaves_the_others_to_run() {
    let folder = folder_with("use fortuna\ncase a { harm clok }\ncase b { harm 1 }");
    let tested = harm_in(folder.path(), &["test", "m.harm"], "");
    assert_eq!(tested.status, 2);
    assert!(tested.out.contains("1 passed, 1 failed"), "{}", tested.out);
}

#[test]
fn a_mistake_that_all_cases_share_is_checked_once() {
    let folder = folder_with("use fortuna\nharm clok\ncase a { harm 1 }\ncase b { harm 1 }");
    let checked = harm_in(folder.path(), &["check", "m.harm"], "");
    assert_eq!(
        checked.errors.matches("nothing is called `clok`").count(),
        1
    );
}

#[test]
fn an_event_can_still_be_called_case() {
    let folder = folder_with("use \"own.ron\"\ncase 2\nexpect files == 2");
    let own = r#"Ruleset(format: 1, name: "Own", tracks: { "files": Number },
        events: { "case": Event(takes: { "count": Number }, then: "files += count") })"#;
    fs::write(folder.path().join("own.ron"), own).unwrap();
    harm_in(folder.path(), &["test", "m.harm"], "").ok();
}
