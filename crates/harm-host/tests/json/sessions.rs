//! Games that are kept between calls.

use harm_host::Session;
use serde_json::{Value, json};

use crate::parsed;

pub struct Game(Session);

impl Game {
    pub fn open(request: Value) -> Self {
        Self(Session::open(&request.to_string()).unwrap())
    }

    pub fn call(&mut self, name: &str, request: Value) -> Value {
        parsed(self.0.call(name, &request.to_string()))
    }
}

#[test]
fn undo_takes_back_an_event_with_its_questions() {
    let options = json!({ "ruleset": "fortuna", "seed": 1, "ask_rolls": true, "undo_depth": 1 });
    let mut game = Game::open(options);
    let ada = json!({ "name": "Ada", "values": { "clock": 5 } });
    game.call("add_character", ada);

    let blow = json!({ "event": "harm", "arguments": { "amount": 1 } });
    assert_eq!(game.call("apply", blow)["question"]["dice"], "2d6");
    assert_eq!(game.call("answer", json!({ "value": 13 }))["kind"], "input");
    let answered = game.call("answer", json!({ "value": [1, 2] }));
    assert_eq!(answered["status"], "done");

    assert_eq!(game.call("legal_events", json!({})), json!(["necromancy"]));
    let too_late = game.call("apply", json!({ "event": "first_aid" }));
    assert_eq!(too_late["status"], "refused");

    assert_eq!(game.call("undo", json!({})), true);
    assert_eq!(game.call("question", json!({})), Value::Null);
    let is_dead = json!({ "character": "ada", "expression": "dead" });
    assert_eq!(game.call("value", is_dead), false);
    assert_eq!(game.call("undo", json!({})), false);
}

#[test]
fn a_save_keeps_its_question_and_names_what_no_longer_fits() {
    let mut game = Game::open(json!({ "ruleset": "fortuna", "seed": 1, "ask_rolls": true }));
    game.call("play", json!({ "lines": "character clock=5 armor=9" }));
    game.call("play", json!({ "lines": "harm 1 ignore_armor=true" }));
    let save = game.call("save", json!({}));

    let mut resumed = Game::open(json!({ "ruleset": "fortuna", "save": save }));
    assert_eq!(resumed.call("misfits", json!({})), json!([]));
    assert_eq!(
        resumed.call("answer", json!({ "value": 12 }))["lines"],
        json!(["harm amount=1 ignore_armor=true miracle=12"])
    );

    let thin_armor = r#"Ruleset(format: 1, name: "Fortuna", extends: "fortuna",
        stats: { "armor": Change(max: 2) })"#;
    let mut changed = Game::open(json!({ "ruleset": { "text": thin_armor }, "save": save }));
    let misfits = changed.call("misfits", json!({}));
    assert!(misfits[0]["message"].as_str().unwrap().contains("armor"));
}
