//! Requests as Lua and GDScript write them, and paths as Windows does.

use harm_host::Session;
use serde_json::{Value, json};

use crate::{assert_fails, assert_near, call, parsed};

const DYING: &str = "use fortuna \n character clock=5 \n harm 1 \n measure dead";

fn game(request: Value) -> impl FnMut(&str, Value) -> Value {
    let mut session = Session::open(&request.to_string()).unwrap();
    move |name, request| parsed(session.call(name, &request.to_string()))
}

#[test]
fn a_whole_float_is_a_whole_number_wherever_one_is_wanted() {
    let mut game = game(json!({
        "ruleset": "fortuna", "seed": 7.0, "undo_depth": 5.0, "ask_rolls": true, "limits": {"dice": 1e2},
    }));
    game("add_character", json!({"values": {"armor": 1.0}}));
    let who = json!({"id": game("character", json!({}))["id"].as_f64()});
    let harm = |amount| json!({"character": who, "event": "harm", "arguments": {"amount": amount}});
    game("apply", harm(4.0));
    assert_eq!(game("value", json!({"expression": "clock"})), 3);

    game("set", json!({"values": {"clock": 5.0}}));
    assert_eq!(game("apply", harm(2.0))["status"], "asked");
    assert_eq!(
        game("answer", json!({"value": [1.0, 2.0]}))["status"],
        "done"
    );
    assert_eq!(game("value", json!({"expression": "dead"})), true);

    // 2d6 is under 7 in 15 ways of 36.
    let axes = json!([{"name": "miracle_on", "values": [7.0]}]);
    let request = json!({"scenario": {"text": DYING}, "axes": axes, "horizon": 10.0});
    let point = &call("sweep", request)["points"][0];
    assert_near(&point["measures"]["dead"]["mean"], 15.0 / 36.0);
}

#[test]
fn a_float_that_is_not_whole_or_may_have_been_rounded_is_refused() {
    let with_setting = json!({"ruleset": "fortuna", "settings": {"miracle_on": 7.5}});
    assert_fails("outline", with_setting, "request", "whole number");
    let with_seed = json!({"dice": ["1d6"], "seed": 9007199254740992.0});
    assert_fails("roll", with_seed, "request", "whole number");
    let exact = call("roll", json!({"dice": ["1d6"], "seed": u64::MAX}));
    assert_eq!(exact["seed"], u64::MAX);
}

#[test]
fn an_empty_array_and_an_empty_object_stand_for_each_other() {
    assert!(call("version", json!([])).is_string());
    let mut game = game(json!({
        "ruleset": "fortuna", "seed": 7, "settings": [], "files": [], "limits": [],
    }));
    game("add_character", json!({"values": []}));
    game("play", json!({"lines": "harm 3"}));
    let treated = game("apply", json!({"event": "first_aid", "arguments": []}));
    assert_eq!(treated["status"], "done");

    let levers = |names| {
        let request = json!({"scenario": {"text": DYING}, "measure": "dead", "names": names});
        call("levers", request)
    };
    assert_eq!(levers(json!({}))["measure"], "dead");
    assert_eq!(levers(json!({})), levers(json!([])));

    assert_fails("version", json!([1]), "request", "not a JSON object");
    let listed = json!({"ruleset": "fortuna", "settings": [1]});
    assert_fails("outline", listed, "request", "`settings` is wrong");
}

#[test]
fn a_missing_file_is_named_so_that_windows_can_open_it() {
    for (scenario, written, missing) in [
        (r"C:\rules\a.harm", "C:/rules/b.ron", "C:/rules/b.ron"),
        (r"\\server\share\a.harm", "b.ron", "//server/share/b.ron"),
    ] {
        let files = json!({scenario: format!("use \"{written}\"")});
        let checked = call("check", json!({"scenario": scenario, "files": files}));
        assert_eq!(checked["missing_files"], json!([missing]));
    }
}
