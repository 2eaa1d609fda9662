//! The JSON that hosts rely on.

use harm_host::{Failure, Session};
use serde_json::{Value, from_str, json};

fn parsed(reply: Result<String, Failure>) -> Value {
    from_str(&reply.unwrap_or_else(|failure| failure.to_json())).unwrap_or_default()
}

fn call(name: &str, request: Value) -> Value {
    parsed(harm_host::call(name, &request.to_string()))
}

fn on(game: &mut Session, name: &str, request: Value) -> Value {
    parsed(game.call(name, &request.to_string()))
}

const MIDNIGHT: &str = "use fortuna\ncharacter clock=5\nharm 1\nmeasure dead";

#[test]
fn offsets_index_a_utf16_string() {
    let text = "\u{feff}use fortuna\r\n# 🎲\rafflict \"🎲é\" \"luck\" penalty=clok";
    let checked = call("check", json!({ "scenario": { "text": text } }));
    assert_eq!(checked["ok"], false);
    let [start, end]: [usize; 2] =
        serde_json::from_value(checked["problems"][0]["at"]["utf16"].clone()).unwrap();
    assert_eq!(
        String::from_utf16_lossy(&text.encode_utf16().collect::<Vec<_>>()[start..end]),
        "clok"
    );
}

#[test]
fn missing_files_are_named_until_all_are_given() {
    let mut request = json!({ "scenario": { "name": "a/b/s.harm", "text": "use \"../house.ron\"" }, "files": {} });
    assert_eq!(
        call("outline", request.clone())["missing_files"],
        json!(["a/house.ron"])
    );
    request["files"]["a/house.ron"] =
        r#"Ruleset(format: 1, name: "House", extends: "./base.ron")"#.into();
    assert_eq!(
        call("check", request.clone())["missing_files"],
        json!(["a/base.ron"])
    );
    request["files"]["a/base.ron"] =
        r#"Ruleset(format: 1, name: "Base", extends: "fortuna")"#.into();
    assert_eq!(call("outline", request)["name"], "House");
}

#[test]
fn odds_follow_settings_and_name_missed_targets() {
    let scenario = json!({ "text": format!("{MIDNIGHT}\ntarget dead 90% to 95%") });
    let own = call("odds", json!({ "scenario": scenario }));
    assert!((own["measures"]["dead"]["mean"].as_f64().unwrap() - 33.0 / 36.0).abs() < 1e-12);
    assert!(own.get("missed_targets").is_none());
    let kind = call(
        "odds",
        json!({ "scenario": scenario, "settings": { "miracle_on": 7, "worsens_every": "2h" } }),
    );
    assert!((kind["measures"]["dead"]["mean"].as_f64().unwrap() - 15.0 / 36.0).abs() < 1e-12);
    assert_eq!(kind["missed_targets"][0]["at"]["line"], 5);
}

#[test]
fn a_seed_has_64_bits() {
    for name in ["run", "sim"] {
        let reply = call(
            name,
            json!({ "scenario": { "text": MIDNIGHT }, "seed": u64::MAX.to_string() }),
        );
        assert_eq!(reply["seed"], u64::MAX);
    }
}

#[test]
fn failures_say_whose_fault_they_are() {
    let scenario = json!({ "text": MIDNIGHT });
    for (name, request, kind, words) in [
        ("ods", json!({}), "request", "did you mean `odds`?"),
        ("odds", json!([]), "request", "not a JSON object"),
        (
            "odds",
            json!({ "scenaro": scenario }),
            "request",
            "did you mean `scenario`?",
        ),
        (
            "odds",
            json!({ "scenario": scenario, "horizon": -1 }),
            "request",
            "`horizon`",
        ),
        (
            "run",
            json!({ "scenario": scenario }),
            "request",
            "needs `seed`",
        ),
        (
            "outline",
            json!({ "ruleset": "fortune" }),
            "input",
            "did you mean `fortuna`?",
        ),
        (
            "odds",
            json!({ "scenario": scenario, "limits": { "file_size": 9 } }),
            "input",
            "`file_size`",
        ),
        (
            "odds",
            json!({ "scenario": { "text": format!("{MIDNIGHT}\nexpect dead") } }),
            "failed_check",
            "dead",
        ),
    ] {
        let failure = call(name, request);
        assert_eq!(failure["kind"], kind, "{failure}");
        assert!(
            failure["message"].as_str().unwrap().contains(words),
            "{failure}"
        );
    }
}

#[test]
fn undo_takes_back_an_event_with_its_questions() {
    let game = &mut Session::open(
        r#"{"ruleset": "fortuna", "seed": 1, "ask_rolls": true, "undo_depth": 1}"#,
    )
    .unwrap();
    on(
        game,
        "add_character",
        json!({ "name": "Ada", "values": { "clock": 5 } }),
    );
    let asked = on(
        game,
        "apply",
        json!({ "event": "harm", "arguments": { "amount": 1 } }),
    );
    assert_eq!(asked["question"]["dice"], "2d6");
    assert_eq!(on(game, "answer", json!({ "value": 13 }))["kind"], "input");
    assert_eq!(
        on(game, "answer", json!({ "value": [1, 2] }))["status"],
        "done"
    );
    assert_eq!(on(game, "legal_events", json!({})), json!(["necromancy"]));
    assert_eq!(
        on(game, "apply", json!({ "event": "first_aid" }))["status"],
        "refused"
    );
    assert_eq!(on(game, "undo", json!({})), true);
    assert_eq!(on(game, "question", json!({})), Value::Null);
    assert_eq!(
        on(
            game,
            "value",
            json!({ "character": "ada", "expression": "dead" })
        ),
        false
    );
    assert_eq!(on(game, "undo", json!({})), false);
}

#[test]
fn a_save_keeps_its_question_and_names_what_no_longer_fits() {
    let game =
        &mut Session::open(r#"{"ruleset": "fortuna", "seed": 1, "ask_rolls": true}"#).unwrap();
    on(
        game,
        "play",
        json!({ "lines": "character clock=5 armor=9" }),
    );
    on(game, "play", json!({ "lines": "harm 1 ignore_armor=true" }));
    let save = on(game, "save", json!({}));
    let game =
        &mut Session::open(&json!({ "ruleset": "fortuna", "save": save }).to_string()).unwrap();
    assert_eq!(on(game, "misfits", json!({})), json!([]));
    assert_eq!(
        on(game, "answer", json!({ "value": 12 }))["lines"],
        json!(["harm amount=1 ignore_armor=true miracle=12"])
    );

    let text = r#"Ruleset(format: 1, name: "Fortuna", extends: "fortuna", stats: { "armor": Change(max: 2) })"#;
    let game =
        &mut Session::open(&json!({ "ruleset": { "text": text }, "save": save }).to_string())
            .unwrap();
    assert!(
        on(game, "misfits", json!({}))[0]["message"]
            .as_str()
            .unwrap()
            .contains("armor")
    );
}

#[test]
fn a_unicode_separator_shifts_no_offset() {
    let text = "use fortuna\u{2028}# 🎲\u{85}\u{2029}harm 1\nharm 1\u{2028}harm clok";
    let checked = call("check", json!({ "scenario": { "text": text } }));
    let at = &checked["problems"][0]["at"];
    assert_eq!((&at["line"], &at["column"]), (&json!(2), &json!(13)));
    let [start, end]: [usize; 2] = serde_json::from_value(at["utf16"].clone()).unwrap();
    assert_eq!(
        String::from_utf16_lossy(&text.encode_utf16().collect::<Vec<_>>()[start..end]),
        "clok"
    );
}

#[test]
fn check_gives_a_scenarios_warnings() {
    let checked = call(
        "check",
        json!({ "scenario": { "text": "use fortuna\nharm 1\nmeasure clock\nharm 3" } }),
    );
    assert_eq!(checked["ok"], true);
    assert_eq!(checked["problems"][0]["severity"], "warning");
    assert_eq!(checked["problems"][0]["at"]["line"], 3);
}
