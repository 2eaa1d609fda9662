//! Loading, checking, playing and solving.

use serde_json::json;

use crate::{assert_fails, assert_near, call, marked};

const MIDNIGHT: &str = "use fortuna\ncharacter clock=5\nharm 1\nmeasure dead";

#[test]
fn offsets_index_a_utf16_string() {
    let text = "\u{feff}use fortuna\r\n# 🎲\rafflict \"🎲é\" \"luck\" penalty=clok";
    let checked = call("check", json!({ "scenario": { "text": text } }));
    assert_eq!(checked["ok"], false);
    assert_eq!(marked(text, &checked["problems"][0]), "clok");
}

#[test]
fn a_unicode_separator_shifts_no_offset() {
    let text = "use fortuna\u{2028}# 🎲\u{85}\u{2029}harm 1\nharm 1\u{2028}harm clok";
    let checked = call("check", json!({ "scenario": { "text": text } }));
    let problem = &checked["problems"][0];
    assert_eq!(problem["at"]["line"], 2);
    assert_eq!(problem["at"]["column"], 13);
    assert_eq!(marked(text, problem), "clok");
}

#[test]
fn missing_files_are_named_until_all_are_given() {
    let scenario = json!({ "name": "a/b/s.harm", "text": "use \"../house.ron\"" });
    let house = r#"Ruleset(format: 1, name: "House", extends: "./base.ron")"#;
    let base = r#"Ruleset(format: 1, name: "Base", extends: "fortuna")"#;
    let mut request = json!({ "scenario": scenario, "files": {} });

    let failure = call("outline", request.clone());
    assert_eq!(failure["missing_files"], json!(["a/house.ron"]));

    request["files"]["a/house.ron"] = house.into();
    let checked = call("check", request.clone());
    assert_eq!(checked["missing_files"], json!(["a/base.ron"]));

    request["files"]["a/base.ron"] = base.into();
    assert_eq!(call("outline", request)["name"], "House");
}

#[test]
fn a_path_starts_from_the_folder_of_the_file_that_it_is_in() {
    for (name, used, missing) in [
        ("s.harm", "../../x.ron", "../../x.ron"),
        ("a/s.harm", "../../b/./c/../x.ron", "../b/x.ron"),
        ("/a/s.harm", "..//x.ron", "/x.ron"),
        ("a/s.harm", "/b/x.ron", "/b/x.ron"),
        ("C:\\a\\b\\s.harm", "../x.ron", "C:/a/x.ron"),
    ] {
        let scenario = json!({ "name": name, "text": format!("use \"{used}\"") });
        let checked = call("check", json!({ "scenario": scenario }));
        assert_eq!(checked["missing_files"], json!([missing]));
    }
}

#[test]
fn check_gives_a_scenarios_warnings() {
    let text = "use fortuna\nharm 1\nmeasure clock\nharm 3";
    let checked = call("check", json!({ "scenario": { "text": text } }));
    assert_eq!(checked["ok"], true);
    assert_eq!(checked["problems"][0]["severity"], "warning");
    assert_eq!(checked["problems"][0]["at"]["line"], 3);
}

#[test]
fn odds_follow_settings_and_name_missed_targets() {
    let scenario = json!({ "text": format!("{MIDNIGHT}\ntarget dead 90% to 95%") });
    let usual = call("odds", json!({ "scenario": scenario }));
    assert_near(&usual["measures"]["dead"]["mean"], 33.0 / 36.0);
    assert!(usual.get("missed_targets").is_none());

    let settings = json!({ "miracle_on": 7, "worsens_every": "2h" });
    let kind = call(
        "odds",
        json!({ "scenario": scenario, "settings": settings }),
    );
    assert_near(&kind["measures"]["dead"]["mean"], 15.0 / 36.0);
    assert_eq!(kind["missed_targets"][0]["at"]["line"], 5);
}

#[test]
fn a_seed_has_64_bits() {
    let request = json!({ "scenario": { "text": MIDNIGHT }, "seed": u64::MAX.to_string() });
    for name in ["run", "sim"] {
        assert_eq!(call(name, request.clone())["seed"], u64::MAX);
    }
}

#[test]
fn failures_say_whose_fault_they_are() {
    let scenario = json!({ "text": MIDNIGHT });
    assert_fails("ods", json!({}), "request", "did you mean `odds`?");
    assert_fails("odds", json!("odds"), "request", "not a JSON object");

    let misspelt = json!({ "scenaro": scenario });
    assert_fails("odds", misspelt, "request", "did you mean `scenario`?");

    let negative = json!({ "scenario": scenario, "horizon": -1 });
    assert_fails("odds", negative, "request", "`horizon`");

    let unseeded = json!({ "scenario": scenario });
    assert_fails("run", unseeded, "request", "needs `seed`");

    let unknown = json!({ "ruleset": "fortune" });
    assert_fails("outline", unknown, "input", "did you mean `fortuna`?");

    let limited = json!({ "scenario": scenario, "limits": { "file_size": 9 } });
    assert_fails("odds", limited, "input", "`file_size`");

    let expecting = json!({ "scenario": { "text": format!("{MIDNIGHT}\nexpect dead") } });
    assert_fails("odds", expecting, "failed_check", "dead");
}

#[test]
fn dice_need_no_ruleset() {
    let odds = call("dice", json!({ "dice": ["4dF + 2"] }));
    assert_near(&odds["measures"]["4dF + 2"]["mean"], 2.0);

    let rolled = call("roll", json!({ "dice": ["3d1"], "seed": 1 }));
    assert_eq!(rolled["measures"]["3d1"], 3);
}

#[test]
fn a_request_picks_one_of_a_scenarios_cases() {
    let text = "use fortuna\ncase a { harm 1 miracle=3 }\ncase b { harm clok }";
    let scenario = json!({ "text": text });
    let tested = call("test", json!({ "scenario": scenario, "case": "a" }));
    assert_eq!(tested["passed"], true);
    assert_eq!(marked(text, &tested["warnings"][0]), "miracle=3");

    let checked = call("check", json!({ "scenario": scenario }));
    assert_eq!(marked(text, &checked["problems"][0]), "clok");

    let sound = json!({ "text": text.replace("clok", "2") });
    assert_eq!(
        call("cases", json!({ "scenario": sound })),
        json!(["a", "b"])
    );
}

#[test]
fn a_handout_is_markdown_or_html() {
    let mut request = json!({ "ruleset": "keepers", "settings": { "stress_max": 2 } });
    let markdown = call("handout", request.clone());
    assert!(markdown.as_str().unwrap().contains("**Stress:** ☐ ☐\n"));

    request["format"] = "html".into();
    let html = call("handout", request.clone());
    assert!(html.as_str().unwrap().starts_with("<!DOCTYPE html>"));

    request["format"] = "svg".into();
    assert_fails("handout", request, "request", "markdown");
}
