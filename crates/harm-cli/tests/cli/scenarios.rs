//! The scenario language, in `tests/scenarios/`, and the options that change a scenario's rules.

use std::fs;

use crate::harness::{Ran, assert_errors_as_headed, harm, harm_in};

#[test]
fn the_scenarios_pass() {
    harm(&["test", "tests/scenarios/valid"]).ok();
}

#[test]
fn the_bad_scenarios_fail_as_their_first_lines_say() {
    assert_errors_as_headed("tests/scenarios/errors");
}

/// Runs `harm` in a new folder that holds these files.
fn among(files: &[(&str, &str)], arguments: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    harm_in(folder.path(), &arguments.split(' ').collect::<Vec<_>>(), "")
}

const LUCKY: &str = r#"Ruleset(format: 1, name: "Lucky", extends: "fortuna", settings: { "miracle_on": Change(5) })"#;

#[test]
fn set_comes_before_the_use_line_in_every_command() {
    let scenario = "use fortuna miracle_on=9 instant_death=false
        expect miracle_on == 4 and worsens_every == 90min and not instant_death
        measure dead";
    for command in ["run", "test", "odds", "sim --trials 10"] {
        let ran = |options: &str| among(&[("a.harm", scenario)], &format!("{command} a.harm{options}"));
        ran(" --set Miracle_On=4 --set worsens_every=1h30min").ok();
        assert_eq!(ran("").status, 1, "{command}");
    }
}

#[test]
fn a_bad_set_is_wrong_input() {
    for (change, says) in
        [("trak_max=4", "did you mean `track_max`?"), ("track_max=0", "1 or more"), ("track_max=true", "a number")]
    {
        let ran = among(&[("a.harm", "use kodranni")], &format!("run a.harm --set {change}"));
        assert_eq!(ran.status, 2, "{change}");
        assert!(ran.errors.contains(says), "{}", ran.errors);
    }
}

#[test]
fn a_path_in_use_starts_from_the_scenario_and_one_in_rules_from_the_working_folder() {
    let scenario = |first| format!("{first}\nexpect miracle_on == 5");
    among(&[("lucky.ron", LUCKY), ("in/a.harm", &scenario("use \"../lucky.ron\""))], "test in").ok();
    among(&[("lucky.ron", LUCKY), ("in/a.harm", &scenario("use fortuna"))], "test in --rules lucky.ron").ok();
    assert_eq!(among(&[("lucky.ron", LUCKY), ("in/a.harm", &scenario("use \"lucky.ron\""))], "test in").status, 2);
}

#[test]
fn rules_stands_in_for_the_ruleset_and_keeps_the_use_lines_settings() {
    for scenario in [
        "expect miracle_on == 5",
        "use \"missing.ron\"\nexpect miracle_on == 5",
        "use fortuna instant_death=false\nexpect miracle_on == 5 and not instant_death",
    ] {
        among(&[("lucky.ron", LUCKY), ("a.harm", scenario)], "test a.harm --rules lucky.ron").ok();
    }
}

#[test]
fn test_runs_every_scenario_and_exits_with_the_worst_status() {
    let (wrong, failing, good) =
        (("a.harm", "use fortuna\nhram 1"), ("b.harm", "use fortuna\nexpect dead"), ("c.harm", "use fortuna"));
    assert_eq!(among(&[failing, good], "test .").status, 1);
    let ran = among(&[wrong, failing, good], "test .");
    assert_eq!(ran.status, 2);
    assert!(ran.out.contains("1 passed, 2 failed"), "{}", ran.out);
    assert!(ran.errors.contains("a.harm:2:1") && ran.errors.contains("b.harm:2:8"), "{}", ran.errors);
}

#[test]
fn a_column_counts_characters_not_bytes() {
    let ran = among(&[("a.harm", "use keepers\r\nharm lesser \"Þórr’s\" bdy\r\n")], "check a.harm");
    assert!(ran.errors.contains("a.harm:2:22"), "{}", ran.errors);
}
