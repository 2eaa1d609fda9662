//! The scenario language, in `tests/scenarios/`, and the options that change a scenario's rules.

use crate::harness::{assert_errors_as_headed, harm, harm_on};

#[test]
fn the_scenarios_pass() {
    harm(&["test", "tests/scenarios/valid"]).ok();
}

#[test]
fn the_bad_scenarios_fail_as_their_first_lines_say() {
    assert_errors_as_headed("tests/scenarios/errors");
}

const LUCKY: &str = r#"Ruleset(format: 1, name: "Lucky", extends: "fortuna", settings: { "miracle_on": Change(5) })"#;

#[test]
fn set_comes_before_the_use_line_in_every_command() {
    let scenario = "use fortuna miracle_on=9 instant_death=false
        expect miracle_on == 4 and worsens_every == 90min and not instant_death
        measure dead";
    for command in ["run", "test", "odds", "sim --trials 10"] {
        let ran = |options: &str| {
            harm_on(
                &[("a.harm", scenario)],
                &format!("{command} a.harm{options}"),
            )
        };
        ran(" --set Miracle_On=4 --set worsens_every=1h30min").ok();
        assert_eq!(ran("").status, 1, "{command}");
    }
}

#[test]
fn a_bad_set_is_wrong_input() {
    for (change, says) in [
        ("trak_max=4", "did you mean `track_max`?"),
        ("track_max=0", "1 or more"),
        ("track_max=true", "a number"),
    ] {
        let ran = harm_on(
            &[("a.harm", "use kodranni")],
            &format!("run a.harm --set {change}"),
        );
        assert_eq!(ran.status, 2, "{change}");
        assert!(ran.errors.contains(says), "{}", ran.errors);
    }
}

#[test]
fn a_path_in_use_starts_from_the_scenario_and_one_in_rules_from_the_working_folder() {
    let scenario = |first| format!("{first}\nexpect miracle_on == 5");
    harm_on(
        &[
            ("lucky.ron", LUCKY),
            ("in/a.harm", &scenario("use \"../lucky.ron\"")),
        ],
        "test in",
    )
    .ok();
    harm_on(
        &[
            ("lucky.ron", LUCKY),
            ("in/a.harm", &scenario("use fortuna")),
        ],
        "test in --rules lucky.ron",
    )
    .ok();
    assert_eq!(
        harm_on(
            &[
                ("lucky.ron", LUCKY),
                ("in/a.harm", &scenario("use \"lucky.ron\""))
            ],
            "test in"
        )
        .status,
        2
    );
}

#[test]
fn rules_stands_in_for_the_ruleset_and_keeps_the_use_lines_settings() {
    for scenario in [
        "expect miracle_on == 5",
        "use \"missing.ron\"\nexpect miracle_on == 5",
        "use fortuna instant_death=false\nexpect miracle_on == 5 and not instant_death",
    ] {
        harm_on(
            &[("lucky.ron", LUCKY), ("a.harm", scenario)],
            "test a.harm --rules lucky.ron",
        )
        .ok();
    }
}

#[test]
fn test_runs_every_scenario_and_exits_with_the_worst_status() {
    let wrong = ("a.harm", "use fortuna\nhram 1");
    let failing = ("b.harm", "use fortuna\nexpect dead");
    let good = ("c.harm", "use fortuna");
    assert_eq!(harm_on(&[failing, good], "test .").status, 1);
    let ran = harm_on(&[wrong, failing, good], "test .");
    assert_eq!(ran.status, 2);
    assert!(ran.out.contains("1 passed, 2 failed"), "{}", ran.out);
    assert!(
        ran.errors.contains("a.harm:2:1") && ran.errors.contains("b.harm:2:8"),
        "{}",
        ran.errors
    );
}

#[test]
fn a_column_counts_characters_not_bytes() {
    let ran = harm_on(
        &[("a.harm", "use keepers\r\nharm lesser \"Þórr’s\" bdy\r\n")],
        "check a.harm",
    );
    assert!(ran.errors.contains("a.harm:2:22"), "{}", ran.errors);
}

#[test]
fn a_let_that_seems_to_change_one_outside_its_block_is_warned_of() {
    for (lines, warns) in [
        (
            "let hits = 0\nrepeat 5 { let hits = hits + 1; harm hits }",
            true,
        ),
        ("let hits = 0\nif dead { let hits = 1 }\nmeasure hits", true),
        (
            "let hits = 0\nlet hits = hits + 1\nif dead { let hits = 2; harm hits }",
            false,
        ),
    ] {
        let ran = harm_on(
            &[("a.harm", &format!("use fortuna\n{lines}"))],
            "check a.harm",
        );
        assert_eq!(
            ran.errors.contains("a.harm:3:") && ran.errors.contains("makes a new `hits`"),
            warns,
            "{lines}"
        );
        assert_eq!(ran.errors.is_empty(), !warns, "{}", ran.errors);
    }
}
