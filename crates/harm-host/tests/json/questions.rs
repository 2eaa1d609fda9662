//! `why`, `tune` and `levers`, sampling in them, and the forms of an answer.

use serde_json::{Value, json};

use crate::{assert_fails, assert_near, call};

/// Only a miracle saves the character: 2d6 of 11 or more, unless that setting is changed.
const MIDNIGHT: &str =
    "use fortuna\ncharacter clock=5\nharm 1\nmeasure dead\ntarget dead 70% to 85%";

fn asking(fields: Value) -> Value {
    let mut request = fields;
    request["scenario"] = json!({ "text": MIDNIGHT });
    request
}

#[test]
fn why_gives_causes_and_a_way() {
    let found = call("why", asking(json!({ "measure": "dead" })));
    assert_near(&found["causes"][0]["chance"], 33.0 / 36.0);
    assert_near(&found["way"]["chance"], 6.0 / 36.0);
    assert_fails("why", asking(json!({})), "request", "needs `measure`");
}

#[test]
fn tune_with_no_fit_is_still_a_reply() {
    let over = |values: &str| {
        call(
            "tune",
            asking(json!({ "axes": [{ "name": "miracle_on", "values": values }] })),
        )
    };
    let fits = &over("7..12")["fits"];
    assert_eq!(
        [
            &fits[0]["values"]["miracle_on"],
            &fits[1]["values"]["miracle_on"],
            &fits[2]
        ],
        [&json!(9), &json!(10), &json!(null)]
    );
    assert_eq!(over("6..8")["nearest"][0]["values"]["miracle_on"], 8);
}

#[test]
fn levers_can_be_named_and_sampled() {
    let exact = call(
        "levers",
        asking(json!({ "measure": "dead", "names": ["miracle_on"] })),
    );
    assert_near(&exact["levers"][0]["down"], 30.0 / 36.0);
    assert_near(&exact["levers"][0]["up"], 35.0 / 36.0);

    let sampled = call(
        "levers",
        asking(json!({ "measure": "dead", "trials": 100, "seed": "7" })),
    );
    assert_eq!(
        [&sampled["method"], &sampled["seed"]],
        [&json!("sampled"), &json!(7)]
    );
    assert_fails(
        "odds",
        asking(json!({ "seed": 7 })),
        "request",
        "`seed` needs `trials`",
    );
}

#[test]
fn an_answer_comes_in_each_form() {
    for (format, start) in [
        ("text", "Exact odds"),
        ("csv", "cause,chance"),
        ("svg", "<svg"),
        ("html", "<!DOCTYPE html>"),
    ] {
        let text = call(
            "why",
            asking(json!({ "measure": "dead", "format": format })),
        );
        assert!(text.as_str().unwrap().starts_with(start), "{text}");
    }
    assert_fails(
        "odds",
        asking(json!({ "format": "pdf" })),
        "request",
        "no format called `pdf`",
    );
}

#[test]
fn several_formats_come_from_one_call_and_rows_keep_their_types() {
    let ask = |format| call("dice", json!({"dice": ["1d4 > 1"], "format": format}));
    let rows = ask(json!("rows"));
    assert_eq!(rows[0], json!(["measure", "figure", "value", "number"]));
    assert_eq!(rows[3], json!(["1d4 > 1", "chance", true, 0.75]));

    let each = json!([ask(json!("svg")), ask(json!("json")), rows]);
    assert_eq!(ask(json!(["svg", "json", "rows"])), each);
}
