//! A host can watch a long call, and cancel it.

use std::{
    ops::ControlFlow,
    sync::{Arc, Mutex},
};

use serde_json::{Value, json};

use crate::{assert_fails, call, parsed};

const BLOW: &str = "use fortuna\nharm 1d6\nmeasure clock\nsnapshot";

/// The reply, and all that was heard on the way.
fn watched(name: &str, request: &Value, answer: ControlFlow<()>) -> (Value, Vec<Value>) {
    let heard = Arc::new(Mutex::new(vec![]));
    let hearing = heard.clone();
    let reply = harm_host::call_watched(name, &request.to_string(), move |progress| {
        hearing
            .lock()
            .unwrap()
            .push(serde_json::from_str(progress).unwrap());
        answer
    });
    (parsed(reply), heard.lock().unwrap().clone())
}

#[test]
fn each_long_call_can_be_watched_and_cancelled() {
    let scenario = json!({ "text": BLOW });
    let plain = json!({ "scenario": scenario });
    let asked = json!({ "text": format!("{BLOW}\nmeasure down = clock > 2\ntarget down 0 to 1") });
    for (name, request) in [
        ("odds", &plain),
        ("sim", &json!({ "scenario": scenario, "trials": 10 })),
        ("dice", &json!({ "dice": ["3d6"] })),
        (
            "sweep",
            &json!({ "scenario": scenario, "axes": [{ "name": "armor", "values": "0..2" }] }),
        ),
        (
            "diff",
            &json!({ "scenario": scenario, "before": "fortuna", "after": "fortuna" }),
        ),
        ("why", &json!({ "scenario": asked, "measure": "down" })),
        ("levers", &json!({ "scenario": asked, "measure": "down" })),
        (
            "tune",
            &json!({ "scenario": asked, "axes": [{ "name": "armor", "values": "0..2" }] }),
        ),
        ("test", &plain),
        ("snapshot", &plain),
        ("coverage", &plain),
    ] {
        let (reply, heard) = watched(name, request, ControlFlow::Continue(()));
        assert_eq!(reply, call(name, request.clone()), "{name}");
        let keys: Vec<&String> = heard[0].as_object().unwrap().keys().collect();
        assert_eq!(keys[..3], ["states", "trials", "spent"], "{name}");

        let (failure, heard) = watched(name, request, ControlFlow::Break(()));
        assert_eq!(
            (&failure["kind"], heard.len()),
            (&json!("cancelled"), 1),
            "{name}"
        );
    }
}

#[test]
fn work_has_a_limit_of_its_own() {
    let limited = |work: f64| json!({ "dice": ["300d300"], "work": work });
    assert_fails("dice", limited(0.01), "too_large", "work limit of 0.01");
    assert_fails("dice", limited(0.0), "request", "`work` is wrong");
}
