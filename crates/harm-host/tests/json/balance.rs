//! `sweep`, `diff`, `snapshot`, `test` and `coverage`.

use serde_json::{Value, json};

use crate::{assert_fails, assert_near, call, marked};

/// Survival takes 11 or more on 2d6: 3 ways in 36. On 9 or more there are 10.
const MIRACLE: &str = "use fortuna\ncharacter clock=5\nharm 1\nmeasure survives = not dead\n";
const MIRACLE_SNAPSHOT: &str =
    "harm snapshot, format 1\nsurvives = false: 91.666667%\nsurvives = true: 8.333333%\n";
const TOO_LARGE: &str = "use fortuna\nlet a = 1d100000\nlet b = 1d100000\nmeasure a * b\nsnapshot";

fn miracle_on(total: u32) -> String {
    format!(
        r#"Ruleset(format: 1, name: "Lucky", extends: "fortuna",
            settings: {{ "miracle_on": Change({total}) }})"#
    )
}

fn survival(report: &Value) -> &Value {
    &report["measures"]["survives"]["mean"]
}

#[test]
fn sweep_takes_values_listed_or_spelt() {
    let axes = json!([
        { "name": "miracle_on", "values": [9, 11] },
        { "name": "armor", "values": "0..1" },
    ]);
    let swept = call(
        "sweep",
        json!({ "scenario": { "text": MIRACLE }, "axes": axes }),
    );

    let points = swept["points"].as_array().unwrap();
    assert_eq!(points.len(), 4);
    assert_eq!(points[1]["values"], json!({ "miracle_on": 9, "armor": 1 }));
    for (point, ways) in points.iter().zip([10.0, 36.0, 3.0, 36.0]) {
        assert_near(survival(point), ways / 36.0);
    }
}

#[test]
fn a_sweep_that_fails_says_why() {
    let over = |axes: Value| json!({ "scenario": { "text": MIRACLE }, "axes": axes });
    let one = |name: &str, values: Value| over(json!([{ "name": name, "values": values }]));

    assert_fails("sweep", over(json!(null)), "request", "needs `axes`");
    assert_fails("sweep", over(json!([])), "input", "one or two");
    assert_fails("sweep", one("armor", json!(3)), "request", "an array");
    assert_fails("sweep", one("armor", json!([])), "input", "is missing");
    assert_fails("sweep", one("armor", json!("3..1")), "input", "not a range");
    let misspelt = one("mirakle_on", json!([1]));
    assert_fails("sweep", misspelt, "input", "a setting: miracle_on");

    let mut large = one("armor", json!([2]));
    large["scenario"]["text"] = TOO_LARGE.into();
    large["memory_mb"] = 1.into();
    assert_fails("sweep", large, "too_large", "\nThat was with armor=2");
}

#[test]
fn diff_keeps_apart_two_drafts_with_one_name() {
    let request = json!({
        "scenario": { "text": MIRACLE },
        "before": { "name": "mine.ron", "text": miracle_on(12) },
        "after": "mine.ron",
        "files": { "mine.ron": miracle_on(9) },
    });
    let diff = call("diff", request);

    assert_near(survival(&diff["before"]), 1.0 / 36.0);
    assert_near(survival(&diff["after"]), 10.0 / 36.0);
    assert_eq!(
        diff["rules"],
        json!([{ "path": ["settings", "miracle_on", "default"], "before": "12", "after": "9" }])
    );
}

#[test]
fn diff_names_a_missing_file_and_takes_no_third_ruleset() {
    let scenario = json!({ "text": MIRACLE });
    let mut request = json!({ "scenario": scenario, "before": "fortuna", "after": "new.ron" });
    let failure = call("diff", request.clone());
    assert_eq!(failure["missing_files"], json!(["new.ron"]));

    request["ruleset"] = "fortuna".into();
    assert_fails("diff", request, "request", "nothing called `ruleset`");
}

#[test]
fn snapshot_gives_the_text_of_the_file() {
    let of = |text: &str| call("snapshot", json!({ "scenario": { "text": text } }));
    assert_eq!(of(MIRACLE), MIRACLE_SNAPSHOT);
    assert_eq!(
        of("use fortuna\ncharacter clock=1\nharm 2"),
        "harm snapshot, format 1\ncharacter clock=1\nharm amount=2\n  clock: 1 -> 2\n"
    );
    assert_eq!(of("use fortuna\nexpect dead")["kind"], "failed_check");
}

#[test]
fn test_holds_a_scenario_to_its_stored_snapshot() {
    let mut request = json!({ "scenario": { "text": format!("{MIRACLE}snapshot") } });
    let first = call("test", request.clone());
    assert_eq!(first["passed"], false);
    assert_eq!(first["failures"][0]["kind"], "snapshot");
    assert_eq!(first["failures"][0]["mismatch"], "missing");

    request["snapshot"] = first["snapshot"].clone();
    assert_eq!(
        call("test", request.clone()),
        json!({ "passed": true, "failures": [], "snapshot": MIRACLE_SNAPSHOT, "warnings": [] })
    );

    request["settings"] = json!({ "miracle_on": 9 });
    let failure = &call("test", request.clone())["failures"][0];
    assert_eq!(failure["mismatch"], "odds");
    assert_eq!(failure["problems"][0]["at"]["line"], 5);
    let change = json!({
        "label": "survives = true",
        "kind": "chance_of_true",
        "before": 8.333333,
        "after": 27.777778,
        "moved": true,
    });
    assert_eq!(failure["changes"][1], change);

    request["snapshot"] = "my notes".into();
    assert_fails("test", request, "input", "cannot use `snapshot`");
}

#[test]
fn test_says_what_kind_of_thing_failed() {
    let first_failure = |text: &str| {
        let verdict = call(
            "test",
            json!({ "scenario": { "text": text }, "memory_mb": 1 }),
        );
        assert_eq!(verdict["passed"], false, "{verdict}");
        assert_eq!(verdict["snapshot"], Value::Null);
        verdict["failures"][0].clone()
    };

    let text = "use fortuna\nharm 2\nexpect dead";
    let failed = first_failure(text);
    assert_eq!(failed["kind"], "play");
    assert_eq!(failed["steps"][0]["text"], "harm amount=2");
    assert_eq!(marked(text, &failed["problems"][0]), "dead");

    let missed = first_failure(&format!("{MIRACLE}target survives 10% to 20%"));
    assert_eq!(missed["kind"], "target");
    assert_eq!(first_failure(TOO_LARGE)["kind"], "too_large");
}

#[test]
fn coverage_adds_up_over_scenarios() {
    let reaches_midnight = |request: Value| {
        let coverage = call("coverage", request);
        assert_eq!(coverage["sampled"], json!([]));
        assert_eq!(coverage["files"][0]["file"], "fortuna.ron (bundled)");
        let mut parts = coverage["files"][0]["parts"].as_array().unwrap().iter();
        parts.find(|part| part["name"] == "midnight").unwrap()["reached"] == true
    };
    let scratch = json!({ "text": "use fortuna\nharm 1" });
    let both = json!([{ "text": MIRACLE }, scratch]);

    assert!(!reaches_midnight(json!({ "scenario": scratch })));
    assert!(reaches_midnight(json!({ "scenarios": both })));

    assert_fails("coverage", json!({}), "request", "`scenarios`");
    assert_fails("coverage", json!({ "scenarios": [] }), "request", "empty");
    let wrong = json!({ "scenarios": [scratch, { "text": "use fortuna\nhram 1" }] });
    assert_fails("coverage", wrong, "input", "scenario-2.harm:2:1");
}
