//! Definitions, references and renaming.

use crate::files::{Files, GRIM, edited};

const HOUSE: &str = r#"Ruleset(format: 1, name: "House", extends: "grim.ron",
    tracks: { "wounds": Change(max: 9) },
    healing: { "mending": Remove },
    values: { "hurt": "wounds > 0" })"#;

const FIGHT: &str = "use \"house.ron\" limit=3\ncharacters 2 orc wounds=1\norc1: hit axe bonus=1 fate=2 brace=duck\nmeasure down = orc2.wounds\ntarget down 0 to 9";

/// The three files, with the cursor at the first place in one of them that reads as `marked` does.
fn at(file: &str, marked: &str) -> Files {
    let mut files = vec![
        ("grim.ron", GRIM),
        ("house.ron", HOUSE),
        ("fight.harm", FIGHT),
    ];
    files.sort_by_key(|(name, _)| *name != file);
    let text = files[0].1.replacen(&marked.replace('‸', ""), marked, 1);
    files[0].1 = &text;
    Files::new(&files)
}

fn references(files: &Files) -> Vec<String> {
    let found = files.first().references(files.cursor, &files.sources);
    found
        .iter()
        .map(|own| format!("{}:{}", own.at.file, own.at.line))
        .collect()
}

fn refusal(files: &Files, new_name: &str) -> String {
    let renamed = files.first().rename(files.cursor, new_name, &files.sources);
    renamed.unwrap_err().problems()[0].message.clone()
}

#[test]
fn a_definition_is_found_through_use_and_extends() {
    for (marked, expected) in [
        ("‸wounds=1", "grim.ron:9 wounds"),
        ("h‸it", "grim.ron:17 hit"),
        ("‸bonus", "grim.ron:17 bonus"),
        ("a‸xe", "grim.ron:6 axe"),
        ("‸fate", "grim.ron:14 fate"),
        ("du‸ck", "grim.ron:13 duck"),
        ("‸limit", "grim.ron:5 limit"),
        ("o‸rc2", "fight.harm:2 orc"),
        ("target ‸down", "fight.harm:4 down"),
        ("hou‸se", "house.ron:1 "),
    ] {
        let files = at("fight.harm", marked);
        let found = files.first().definitions(files.cursor);
        assert_eq!(
            Vec::from_iter(found.iter().map(|at| files.show(at))),
            [expected]
        );
    }
    let files = Files::new(&[("s.harm", "use fortuna\nexpect cl‸ock == 0")]);
    assert_eq!(
        files.first().definitions(files.cursor)[0].file,
        "fortuna.ron (bundled)"
    );
}

#[test]
fn references_reach_every_file_from_any() {
    let expected = [
        "fight.harm:2",
        "fight.harm:4",
        "grim.ron:9",
        "grim.ron:13",
        "grim.ron:14",
        "grim.ron:15",
        "grim.ron:19",
        "grim.ron:20",
        "house.ron:2",
        "house.ron:4",
    ];
    assert_eq!(references(&at("grim.ron", "{wou‸nds}")), expected);
    assert_eq!(references(&at("house.ron", "\"‸wounds\"")), expected);
    assert_eq!(references(&at("fight.harm", "orc2.‸wounds")), expected);
    assert_eq!(
        references(&at("grim.ron", "\"‸mending")),
        ["grim.ron:15", "house.ron:3"]
    );
}

#[test]
fn a_name_is_told_from_another_of_the_same_spelling() {
    let text = r#"Ruleset(format: 1, name: "Twice", tracks: { "hurt": Number }, events: {
        "hurt": Event(takes: { "amount": Number }, then: "hurt += amount"),
        "heal": Event(takes: { "amo‸unt": Number }, then: "hurt -= amount"),
    })"#;
    let scenario = "use \"r.ron\"\nhurt amount=2\nheal amount=1";
    assert_eq!(
        references(&Files::new(&[("r.ron", text), ("s.harm", scenario)])),
        ["r.ron:3", "r.ron:3", "s.harm:3"]
    );
    let files = Files::new(&[
        ("s.harm", &scenario.replace("\nhurt", "\n‸hurt")),
        ("r.ron", &text.replace('‸', "")),
    ]);
    assert_eq!(references(&files), ["r.ron:2", "s.harm:2"]);
}

#[test]
fn a_renaming_keeps_endings() {
    let renamed = |files: Files, new_name: &str| {
        let edits = files
            .first()
            .rename(files.cursor, new_name, &files.sources)
            .unwrap();
        edited(&files.sources[0], &edits).text().to_string()
    };
    assert_eq!(
        renamed(at("fight.harm", "o‸rc1"), "troll"),
        FIGHT.replace("orc", "troll")
    );
    assert_eq!(
        renamed(at("grim.ron", "\"‸scene"), "act"),
        GRIM.replace("scene", "act")
    );
}

#[test]
fn a_renaming_that_would_change_the_rules_is_refused() {
    assert_eq!(
        refusal(&at("grim.ron", "let ‸total"), "two words"),
        "`two words` cannot be a name"
    );
    assert!(
        refusal(&at("grim.ron", "\"‸grit"), "dead").contains("`dead` already names something else")
    );

    // There would be no error, but `mark wounds grit` would no longer read the stat.
    let text = GRIM
        .replace("let total", "let ‸total")
        .replace("wounds total", "wounds total + grit");
    assert!(
        refusal(&Files::new(&[("grim.ron", &text)]), "grit").contains("also means something else")
    );

    assert_eq!(
        refusal(
            &Files::new(&[("s.harm", "use fortuna\nmeasure cl‸ock")]),
            "x"
        ),
        "a bundled ruleset has this name, and cannot be changed"
    );
    assert_eq!(
        refusal(&Files::new(&[("s.harm", "measure m‸in(1, 2)")]), "x"),
        "this name is the language's own"
    );
    assert_eq!(
        refusal(&Files::new(&[("s.harm", "mea‸sure 1")]), "x"),
        "there is no name here"
    );
}

fn ruleset(body: &str) -> String {
    format!("Ruleset(format: 1, name: \"R\", {body})")
}

#[test]
fn a_renaming_must_suit_every_file_that_it_bears_on() {
    // A house rule with the name of an extra member has none of that family's extras.
    let house = ruleset(r#"extends: "ironsworn", stats: { "‸nerve": Number }"#);
    assert!(
        refusal(&Files::new(&[("h.ron", &house)]), "shaken").contains("would change the rules")
    );

    let base = ruleset(
        r#"tracks: { "hp": Number }, events: { "hit": Event(then: "hp += roll ‸blow 1d4") }"#,
    );
    let house = ruleset(r#"extends: "g.ron", events: { "hit": Change(takes: { "n": Number }) }"#);
    assert!(
        refusal(&Files::new(&[("g.ron", &base), ("h.ron", &house)]), "n")
            .contains("both a parameter and a roll")
    );

    let broken = base.replace("1d4", "1d4; mark hpp");
    let files = Files::new(&[("g.ron", &broken), ("s.harm", "use \"g.ron\"\nhit blow=1")]);
    assert!(refusal(&files, "cut").contains("`s.harm` has an error"));
}

#[test]
fn an_option_is_followed_into_a_house_rules_lists() {
    let base = ruleset(
        r#"tracks: { "stance": OneOf(["low", "‸high"]), "marks": Flag(members: ["a", "high"]) }"#,
    );
    for edit in [
        r#""marks": Change(members: Remove(["high"]))"#,
        r#""stance": Change(options: ["low", "high", "wide"])"#,
    ] {
        let house = ruleset(&format!(r#"extends: "g.ron", tracks: {{ {edit} }}"#));
        assert_eq!(
            references(&Files::new(&[("g.ron", &base), ("h.ron", &house)])),
            ["g.ron:1", "g.ron:1", "h.ron:1"],
            "{edit}"
        );
    }
}
