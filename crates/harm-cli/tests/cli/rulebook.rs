//! `harm doc`, and the pages under `docs/systems/` that it writes.

use std::fs;

use harm_engine::{LoadOptions, Ruleset, Source};

use crate::harness::{assert_page_is_current, assert_snapshot_beside, files, harm, harm_on, root};

#[test]
fn the_bundled_systems_pages_are_current() {
    let pages: Vec<String> = Ruleset::bundled_names()
        .map(|name| format!("docs/systems/{name}.md"))
        .collect();
    for (name, path) in Ruleset::bundled_names().zip(&pages) {
        assert_page_is_current(path, &harm(&["doc", name]).ok());
    }
    assert_eq!(
        files("docs/systems", "md").len(),
        pages.len(),
        "a page is of no bundled system"
    );
}

#[test]
fn each_ruleset_reads_as_its_snapshot() {
    for path in files("tests/rulebook", "ron") {
        assert_snapshot_beside(&path, &harm(&["doc", &path]).ok());
    }
}

#[test]
fn every_example_has_each_of_its_events_on_its_page() {
    for path in files("examples/homebrew", "ron") {
        let text = fs::read_to_string(root().join(&path)).unwrap();
        let rules = Ruleset::load(Source::new(&path, text), &LoadOptions::new()).unwrap();
        let page = rules.rulebook();
        assert!(
            rules
                .outline()
                .events
                .iter()
                .all(|event| page.contains(&format!("Typed as `{}", event.name))),
            "{page}"
        );
    }
}

#[test]
fn a_page_follows_house_rules_and_settings() {
    let page = harm(&[
        "doc",
        "examples/house-rules/keepers-grim.ron",
        "--set",
        "stress_max=7",
    ])
    .ok();
    assert!(
        page.starts_with("# Grim Keepers\n") && page.contains("0 to 7 (*stress max*)"),
        "{page}"
    );
    assert!(
        page.contains("### Short jump") && !page.contains("### Long jump"),
        "{page}"
    );
}

const SKIRMISH: &str = "tests/cases/encounters/skirmish.ron";

#[test]
fn the_skirmish_reads_as_its_snapshot() {
    assert_snapshot_beside(
        "tests/rulebook/skirmish.ron",
        &harm(&["doc", SKIRMISH]).ok(),
    );
}

#[test]
fn an_outline_marks_what_is_shared_and_nothing_else() {
    let path = "tests/rulebook/between-characters.ron";
    let text = fs::read_to_string(root().join(path)).unwrap();
    let rules = Ruleset::load(Source::new(path, text), &LoadOptions::new()).unwrap();
    let outline = serde_json::to_value(rules.outline()).unwrap();
    let marked = |section: &str| -> Vec<&str> {
        let all = outline[section].as_array().unwrap().iter();
        all.filter(|one| one.get("shared").is_some())
            .map(|one| one["name"].as_str().unwrap())
            .collect()
    };
    assert_eq!(marked("fields"), ["doom", "leader", "north", "south"]);
    assert_eq!(marked("lists"), ["omens"]);
    assert_eq!(marked("values"), ["dusk"]);
    assert_eq!(
        outline["events"][0]["parameters"][0]["kind"]["type"],
        "character"
    );
}

#[test]
fn a_house_rule_changes_shared_things_and_its_page_and_diff_say_so() {
    let base = fs::read_to_string(root().join(SKIRMISH)).unwrap();
    let house_rule = r#"Ruleset(
        format: 1, name: "Long nights", extends: "base.ron",
        shared: { "doom": Change(max: 4), "alarm": Flag(ruling: "One for the camp.") },
        events: { "shout": Event(then: "alarm = true") },
    )"#;
    let files = [
        ("base.ron", base.as_str()),
        ("house.ron", house_rule),
        ("s.harm", "use \"base.ron\"\nset doom=1\nmeasure doom\n"),
    ];

    let page = harm_on(&files, "doc house.ron").ok();
    for words in [
        "| *doom* | 0 to 4 |",
        "| *alarm* |",
        "**Alarm:** One for the camp.",
    ] {
        assert!(page.contains(words), "{page}");
    }
    let diff = harm_on(&files, "diff s.harm base.ron house.ron").ok();
    for words in ["shared › doom › max", "shared › alarm"] {
        assert!(diff.contains(words), "{diff}");
    }
}
