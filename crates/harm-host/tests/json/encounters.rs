//! Sides, shared things, characters as values, and characters who leave.

use serde_json::{Value, json};

use crate::sessions::Game;

const SKIRMISH: &str = include_str!("../../../../tests/cases/encounters/skirmish.ron");

/// Ana, whose id is 0, against a rat.
fn skirmish() -> Game {
    let mut game =
        Game::open(json!({ "ruleset": { "text": SKIRMISH }, "seed": 1, "undo_depth": 9 }));
    game.call("add_side", json!({ "name": "rats", "played_by": "gm" }));
    game.call("add_character", json!({ "name": "Ana" }));
    game.call(
        "add_character",
        json!({ "name": "Rat", "side": "rats", "values": { "vigour": 3 } }),
    );
    game
}

impl Game {
    fn value(&mut self, character: impl Into<Value>, expression: &str) -> Value {
        self.call(
            "value",
            json!({ "character": character.into(), "expression": expression }),
        )
    }

    fn drain(&mut self, target: impl Into<Value>, amount: i64) -> Value {
        let arguments = json!({ "target": target.into(), "amount": amount });
        self.call(
            "apply",
            json!({ "character": "Ana", "event": "drain", "arguments": arguments }),
        )
    }
}

#[track_caller]
fn assert_failure(reply: Value, kind: &str, words: &str) {
    assert_eq!(reply["kind"], kind, "{reply}");
    assert!(
        reply["message"].as_str().unwrap().contains(words),
        "{reply}"
    );
}

#[test]
fn sides_and_characters_are_listed_with_their_ids() {
    let mut game = skirmish();
    let rat = json!({ "id": 1, "name": "Rat" });
    assert_eq!(game.call("characters", json!({})), json!(["Ana", "Rat"]));
    assert_eq!(
        game.call("roster", json!({})),
        json!([{ "id": 0, "name": "Ana" }, rat])
    );
    assert_eq!(game.call("character", json!({ "character": "rat" })), rat);
    assert_eq!(
        game.call("sides", json!({})),
        json!([{ "name": "rats", "played_by": "gm", "members": [rat] }])
    );
    assert_eq!(
        game.call("sheet", json!({ "character": rat }))["side"],
        "rats"
    );
}

#[test]
fn a_character_is_an_argument_and_the_changes_are_listed() {
    let mut game = skirmish();
    let changed = |shared| json!({ "characters": [{ "id": 1, "name": "Rat" }], "shared": shared, "left": [] });
    game.drain("rat", 1);
    assert_eq!(game.call("changes", json!({})), changed(false));
    game.drain(json!({ "id": 1 }), 2);
    assert_eq!(game.call("changes", json!({})), changed(true));
    assert_eq!(game.value("Rat", "hp"), 0);
    assert_eq!(game.call("shared", json!({}))["fields"][0]["value"], 1);

    assert_eq!(game.drain(Value::Null, 1)["status"], "refused");
    game.call("undo", json!({}));
    assert_eq!(game.call("changes", json!({})), Value::Null);
}

#[test]
fn null_is_nobody_only_where_a_character_is_wanted() {
    let rules = r#"Ruleset(format: 1, name: "Pointing", tracks: { "at": Character, "seen": Number },
        choices: { "whom": Choice(options: { "one": Each(of: "one in everyone", then: "at = one") }) },
        events: {
            "point": Event(takes: { "to": Character(default: "self"), "n": Number(default: 2) }, then: "at = to; seen = n"),
            "wave": Event(takes: { "to": Character(up_to: 2) }, then: "for c in to { c.seen += 1 }"),
            "ponder": Event(then: "ask whom"),
        })"#;
    let mut game = Game::open(json!({ "ruleset": { "text": rules }, "seed": 1 }));
    game.call("add_character", json!({ "name": "Ana" }));
    let point = |arguments| json!({ "event": "point", "arguments": arguments });
    assert_eq!(
        game.call("apply", point(json!({ "to": null })))["status"],
        "refused"
    );
    game.call("apply", point(json!({ "n": null })));
    assert_eq!(game.value("Ana", "at == self and seen == 2"), true);
    game.call(
        "apply",
        json!({ "event": "wave", "arguments": { "to": [{ "id": 0 }, "Ana"] } }),
    );
    assert_eq!(game.value("Ana", "seen"), 4);

    game.call("add_character", json!({ "name": "Bo" }));
    game.call("apply", json!({ "character": "Ana", "event": "ponder" }));
    game.call("answer", json!({ "value": { "id": 1 } }));
    assert_eq!(game.value("Ana", "at"), "Bo");
    game.call(
        "set",
        json!({ "character": "Ana", "values": { "at": null, "seen": null } }),
    );
    assert_eq!(game.value("Ana", "at == nobody and seen == 4"), true);
}

#[test]
fn each_edit_is_one_step_to_undo() {
    let mut game = skirmish();
    let edits = [
        (
            "set",
            json!({ "character": "Rat", "values": { "hp": 0, "guard": { "id": 0 } } }),
            "hp == 0 and doom == 0 and guard.hp == 10",
        ),
        (
            "set_shared",
            json!({ "values": { "nights": 4 } }),
            "nights == 4",
        ),
        (
            "remove_character",
            json!({ "character": "Ana" }),
            "guard == nobody",
        ),
        ("reset", json!({}), "hp == 3 and nights == 4"),
        ("add_side", json!({ "name": "bats" }), "true"),
    ];
    let mut saves = vec![];
    for (name, request, afterwards) in edits {
        saves.push(game.call("save", json!({})));
        game.call(name, request);
        assert_eq!(game.value("Rat", afterwards), true, "{name}");
    }
    for before in saves.iter().rev() {
        assert_ne!(game.call("save", json!({})), *before);
        game.call("undo", json!({}));
        assert_eq!(game.call("save", json!({})), *before);
    }
}

#[test]
fn an_id_is_never_someone_elses() {
    let mut game = skirmish();
    let first = game.call("character", json!({ "character": "Rat" }));
    game.call("remove_character", json!({ "character": first }));
    assert_eq!(game.call("changes", json!({}))["left"], json!([first]));
    game.call("add_character", json!({ "name": "Rat" }));
    let second = game.call("character", json!({ "character": "Rat" }));
    assert_failure(game.value(first.clone(), "hp"), "input", "has left");
    assert_failure(game.drain(first.clone(), 1), "input", "has left");

    // The first comes back, and the second never joined.
    game.call("undo", json!({}));
    game.call("undo", json!({}));
    assert_eq!(game.value(first, "hp"), 3);
    let save = game.call("save", json!({}));
    let resumed = Game::open(json!({ "ruleset": { "text": SKIRMISH }, "save": save }));
    for mut game in [game, resumed] {
        game.call("play", json!({ "lines": "leave Rat; character Rat" }));
        assert_failure(game.value(second.clone(), "hp"), "input", "has left");
    }
}

#[test]
fn a_wrong_reference_is_a_failure() {
    let mut game = skirmish();
    assert_failure(
        game.drain(json!({ "id": 1_u64 << 32 }), 1),
        "input",
        "has the id 4294967296",
    );
    assert_failure(
        game.drain(json!({ "id": 1, "name": "Bo" }), 1),
        "input",
        "belongs to `Rat`",
    );
    assert_failure(
        game.drain(json!({ "name": "Rat" }), 1),
        "request",
        "`arguments.target` is wrong",
    );
    assert_failure(game.drain(1, 1), "input", "`target` cannot be 1");
    assert_failure(game.value(1, "hp"), "request", "`character` is wrong");
    let for_a_number = json!({ "character": "Ana", "values": { "hp": { "id": 1 } } });
    assert_failure(
        game.call("set", for_a_number),
        "request",
        "`values.hp` is wrong",
    );
    let by_no_one = json!({ "name": "bats", "played_by": "cats" });
    assert_failure(
        game.call("add_side", by_no_one),
        "request",
        "`played_by` is wrong",
    );
}

fn with_settings(declared: &str) -> Value {
    let text = format!(
        r#"Ruleset(format: 1, name: "Tuned", settings: {{ {declared} }}, tracks: {{ "hurt": Number }})"#
    );
    json!({ "text": text })
}

#[test]
fn a_save_opens_with_its_settings_unless_others_are_given() {
    let rules = with_settings(
        r#""toll": Setting(default: 1), "night": Setting(default: 2), "grim": Setting(default: false)"#,
    );
    let settings = json!({ "toll": 5, "night": 7, "grim": true });
    let mut game = Game::open(json!({ "ruleset": rules, "settings": settings, "seed": 1 }));
    let save = game.call("save", json!({}));
    let open = |mut request: Value| {
        request["save"] = save.clone();
        let mut game = Game::open(request);
        let outline = game.call("outline", json!({}));
        let settings = outline["settings"].as_array().unwrap().iter();
        let values = Value::from_iter(settings.map(|setting| setting["value"].clone()));
        (
            values,
            game.call("misfits", json!({})).as_array().unwrap().len(),
        )
    };

    assert_eq!(open(json!({ "ruleset": rules })), (json!([5, 7, true]), 0));
    assert_eq!(
        open(json!({ "ruleset": rules, "settings": { "toll": 5 } })),
        (json!([5, 2, false]), 2)
    );
    assert_eq!(
        open(json!({ "ruleset": rules, "settings": {} })),
        (json!([1, 2, false]), 3)
    );
    let scenario = json!({ "text": "use fortuna" });
    assert_eq!(
        open(json!({ "ruleset": rules, "scenario": scenario })),
        (json!([1, 2, false]), 3)
    );

    // One is now out of range and one is gone, and the save still opens.
    let changed =
        with_settings(r#""toll": Setting(default: 1, max: 3), "night": Setting(default: 2)"#);
    assert_eq!(open(json!({ "ruleset": changed })), (json!([1, 7]), 2));
}

#[test]
fn the_cast_is_the_lines_that_make_characters_with_what_they_rest_on() {
    let text = "use dnd5e_combat
        let tough = 7; tough += 1
        character ada max_hp=tough # a } character ghost
        ada: damage 3
        gm side orcs { characters 2 orc ac=tough }
        let later = 1d6";
    let lines = crate::call("cast", json!({"scenario": {"text": text}}));
    assert_eq!(
        lines,
        "let tough = 7\ntough += 1\ncharacter ada max_hp=tough\ngm side orcs {\ncharacters 2 orc ac=tough\n}\n"
    );

    let in_a_block = "use fortuna\nlet n = 0\nrepeat 2 { n += 1 }\ncharacter armor=n";
    let request = json!({"scenario": {"text": in_a_block}});
    crate::assert_fails("cast", request, "input", "may rest on a `let`");
}
