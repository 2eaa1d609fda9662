//! `harm doc`, and the pages under `docs/systems/` that it writes.

use std::fs;

use harm_engine::{LoadOptions, Ruleset, Source};

use crate::harness::{assert_snapshot_beside, files, harm, root};

#[test]
fn the_bundled_systems_pages_are_current() {
    let pages: Vec<String> = Ruleset::bundled_names()
        .map(|name| format!("docs/systems/{name}.md"))
        .collect();
    for (name, path) in Ruleset::bundled_names().zip(&pages) {
        let page = harm(&["doc", name]).ok();
        if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
            fs::write(root().join(path), &page).unwrap();
        }
        assert!(
            fs::read_to_string(root().join(path)).is_ok_and(|kept| kept == page),
            "{path} is out of date. Refresh every page with `INSTA_UPDATE=always cargo test -p harm-cli rulebook`"
        );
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
