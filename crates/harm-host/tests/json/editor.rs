//! An editor's help, with places as a JavaScript string has them.

use serde_json::{Value, json};

use crate::{assert_fails, call};

const RULES: &str = "\u{feff}// 🗡\r\nRuleset(format: 1, name: \"🗡\", tracks: { \"hurt\": Track(max: 4, about: \"Cuts.\") },\r\n  events: { \"hit\": Event(then: \"mark hurt 1\") })";

/// `‸` in the scenario is the cursor.
fn asking(scenario: &str) -> Value {
    let mut request = json!({ "file": "./s.harm", "files": { "s.harm": scenario.replace('‸', ""), "r.ron": RULES } });
    if let Some((before, _)) = scenario.split_once('‸') {
        request["at"] = before.encode_utf16().count().into();
    }
    request
}

fn text_at(request: &Value, at: &Value) -> String {
    let units: Vec<u16> = request["files"][at["file"].as_str().unwrap()]
        .as_str()
        .unwrap()
        .encode_utf16()
        .collect();
    let [start, end] = [0, 1].map(|end| at["utf16"][end].as_u64().unwrap() as usize);
    String::from_utf16(&units[start..end]).unwrap()
}

#[test]
fn a_name_is_found_from_an_offset_or_a_position() {
    let mut request = asking("use \"r.ron\" # 🗡\r\nhit\r\nmeasure ‸hurt");
    assert_eq!(call("hover", request.clone())["about"], "Cuts.");
    assert_eq!(
        text_at(&request, &call("definitions", request.clone())[0]),
        "hurt"
    );
    assert_eq!(
        call("references", request.clone())
            .as_array()
            .unwrap()
            .len(),
        3
    );

    request["at"] = json!({ "line": 3, "column": 9 });
    request["new_name"] = "wounds".into();
    let edits = call("rename", request.clone());
    assert_eq!(
        Vec::from_iter(
            edits
                .as_array()
                .unwrap()
                .iter()
                .map(|edit| text_at(&request, &edit["at"]))
        ),
        ["hurt"; 3]
    );
    request["new_name"] = "not".into();
    assert_fails("rename", request, "input", "`not` cannot be a name");
}

#[test]
fn a_half_typed_file_has_completions_and_fixes() {
    let request = asking("use \"r.ron\"\nmeasure hur‸");
    let completions = call("completions", request.clone());
    assert_eq!(text_at(&request, &completions["at"]), "hur");
    assert_eq!(
        completions["items"][0],
        json!({ "name": "hurt", "sort": "track", "detail": "track: a number from 0 to 4", "about": "Cuts.", "text": "hurt" })
    );

    let request = asking("use \"r.ron\"\nmeasure hur");
    let fix = &call("problems", request.clone())[0]["fix"];
    assert_eq!(
        [text_at(&request, &fix["at"]).into(), fix["text"].clone()],
        ["hur", "hurt"]
    );
}

#[test]
fn a_whole_file_has_tokens_headings_and_odds() {
    let request = asking("use \"r.ron\"\nrepeat 1d2 { hit }\nmeasure hurt");
    assert_eq!(call("tokens", request.clone())[0]["sort"], "keyword");
    assert_eq!(
        text_at(&request, &call("headings", request.clone())[0]["whole"]),
        "measure hurt"
    );
    assert_eq!(call("measure_odds", request)[0]["text"], "mean 1.5000");
    assert_fails(
        "tokens",
        json!({ "file": "none.harm" }),
        "request",
        "not one of the `files`",
    );
}
