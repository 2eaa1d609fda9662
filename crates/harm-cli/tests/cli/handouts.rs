//! `harm doc --players`, and the pages under `docs/handouts/` that it writes.

use std::fs;

use harm_engine::Ruleset;

use crate::harness::{
    assert_page_is_current, assert_snapshot_beside, files, harm, harm_in, harm_on, root,
};

const GAMES: [&str; 4] = ["keepers", "fortuna", "kodranni", "malandros"];

fn markdown(ruleset: &str) -> String {
    harm(&["doc", ruleset, "--players"]).ok()
}

fn html(ruleset: &str) -> String {
    harm(&["doc", ruleset, "--players", "--html"]).ok()
}

#[test]
fn the_four_games_handouts_are_current() {
    for game in GAMES {
        assert_page_is_current(&format!("docs/handouts/{game}.md"), &markdown(game));
        assert_page_is_current(&format!("docs/handouts/{game}.html"), &html(game));
    }
}

#[test]
fn each_ruleset_reads_as_its_snapshot() {
    for path in files("tests/handouts", "ron") {
        assert_snapshot_beside(&path, &markdown(&path));
    }
    for path in files("tests/rulebook", "ron") {
        assert_snapshot_beside(&path.replace("rulebook", "handouts"), &markdown(&path));
    }
}

#[test]
fn every_ruleset_has_a_handout_with_each_of_its_events() {
    let bundled = Ruleset::bundled_names().map(String::from);
    let written = ["examples", "tests/language"].map(|folder| files(folder, "ron"));
    let mut count = 0;
    for path in bundled.chain(written.concat()) {
        let reference = harm(&["doc", &path]);
        if reference.status != 0 {
            assert!(path.contains("wrong"), "{path}: {}", reference.errors);
            continue;
        }
        let page = markdown(&path);
        let headings = reference
            .out
            .lines()
            .filter_map(|line| line.strip_prefix("### "));
        for event in headings.filter_map(|heading| heading.strip_suffix(" (event)")) {
            let is_told = [":**", "†:**"]
                .iter()
                .any(|end| page.contains(&format!("\n**{event}{end}")));
            assert!(is_told, "{path} lacks {event}:\n{page}");
        }
        for slip in ["Let *", "](#", "Typed as", " .", "****"] {
            assert!(!page.contains(slip), "{path} has `{slip}`:\n{page}");
        }
        assert!(html(&path).ends_with("</html>\n"), "{path}");
        count += 1;
    }
    assert!(count > 50, "only {count} rulesets were found");
}

#[test]
fn a_working_variable_is_told_truly_or_not_at_all() {
    let page = markdown("tests/handouts/working.ron");
    for words in [
        "Mark 9 − *hp* on *luck*.",
        "Set *hp* to 0. Set *luck* to *hp at the start*.",
        "Set *hp* to 0. This may change *luck*.",
        "Repeat 2 times: raise *hp* by *hp at the start*.",
        "Otherwise: set *luck* to 9 − *hp*.",
        "Lower the *amount* by 1. Mark the *amount* on *hp*.",
        "This may mark *hp*. Mark the *amount* on *luck*.",
        "rounded down first. This may change *luck*.",
        "Set *luck* to 4 ÷ 3 rounded up.",
        "Mark the *blow* + the *blow* on *hp*.",
        "If *head* is *torso*: tick *dazed*.",
        "Follow **Spend**, with *hp* as *cost*.",
        "If *dazed*: set *luck* to 0.",
        "- Afterwards: one turn passes.",
        "**Harder**. This bears on the outcome.",
        "After 1 hour 30 minutes: clear 1 from *hp*.",
    ] {
        assert!(page.contains(words), "no `{words}` in:\n{page}");
    }
    for name in ["*gap*", "*was*", "*left*", "*half*", "*tally*", "Grimly"] {
        assert!(!page.contains(name), "`{name}` is in:\n{page}");
    }
}

#[test]
fn a_handout_follows_house_rules_and_settings() {
    let grim = "examples/house-rules/keepers-grim.ron";
    let page = harm(&["doc", grim, "--players", "--set", "stress_max=3"]).ok();
    assert!(page.starts_with("# Grim Keepers\n"), "{page}");
    assert!(page.contains("**Stress:** ☐ ☐ ☐\n"), "{page}");
    assert!(!page.contains("Long jump"), "{page}");

    let gentle = harm(&[
        "doc",
        "fortuna",
        "--players",
        "--set",
        "instant_death=false",
    ])
    .ok();
    assert!(markdown("fortuna").contains("Killing blow") && !gentle.contains("Killing blow"));
}

#[test]
fn an_extra_parameter_is_not_taken_for_a_house_rules_name() {
    for (changes, words) in [
        (r#"takes: { "bonus": Number }"#, "Roll 1d20 and add 0 "),
        (
            r#"then: Add(["hp = roll bonus 1d4"])"#,
            "Roll 1d20 and add 0 ",
        ),
        (
            r#"then: AddFirst(["let bonus = 7; temp_hp = bonus"])"#,
            "Roll 1d20 and add the *bonus* ",
        ),
    ] {
        let house_rule = format!(
            r#"Ruleset(format: 1, name: "House", extends: "dnd5e",
                events: {{ "death_save": Change({changes}) }})"#
        );
        let page = harm_on(&[("house.ron", &house_rule)], "doc house.ron --players").ok();
        assert!(page.contains(words), "{changes}:\n{page}");
    }
}

#[test]
fn a_designers_words_stay_text_in_html() {
    let page = html("tests/rulebook/markup.ron");
    for words in [
        "<h1>&lt;b&gt;Bold&lt;/b&gt; # *claims*</h1>",
        "&lt;script&gt;table&lt;/script&gt; &amp;amp; [no link](https://example.org)",
        "</span>![x](y)</span>",
        "1. `Nobody` \\u{1b}[31m\\</p>",
    ] {
        assert!(page.contains(words), "no `{words}` in:\n{page}");
    }
    for markup in ["<script", "<u>", "href", "src=", "\u{1b}"] {
        assert!(!page.contains(markup), "`{markup}` is in:\n{page}");
    }
}

#[test]
fn a_chain_of_procedures_does_not_double_the_page_at_each_link() {
    const LINKS: usize = 12;
    let links = (0..LINKS).map(|link| {
        let next = link + 1;
        format!(r#""p{link}": Procedure(then: "do p{next}; do p{next}"),"#)
    });
    let ruleset = format!(
        r#"Ruleset(format: 1, name: "Chain", tracks: {{ "hp": Number }},
            procedures: {{ {} "p{LINKS}": Procedure(then: "hp += 1") }},
            events: {{ "hit": Event(then: "do p0") }})"#,
        String::from_iter(links)
    );
    let page = harm_on(&[("chain.ron", &ruleset)], "doc chain.ron --players").ok();
    assert!(
        page.contains("Raise *hp* by 1.") && page.len() < 2_000,
        "{page}"
    );
}

#[test]
fn html_goes_to_a_file_but_never_over_a_ruleset() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| harm_in(folder.path(), &Vec::from_iter(line.split(' ')), "");
    assert_eq!(run("doc fortuna --players --html page.html").ok(), "");
    assert_eq!(
        fs::read_to_string(folder.path().join("page.html")).unwrap(),
        html("fortuna")
    );

    let mine = folder.path().join("mine.ron");
    fs::copy(root().join("rulesets/blades.ron"), &mine).unwrap();
    for (line, complaint) in [
        (
            "doc fortuna --players --html mine.ron",
            "would be written over",
        ),
        ("doc fortuna --html", "Add `--players`"),
        ("doc fortuan --players", "fortuna"),
    ] {
        let ran = run(line);
        assert_eq!(ran.status, 2, "{line}");
        assert!(ran.errors.contains(complaint), "{line}: {}", ran.errors);
    }
    assert!(fs::read_to_string(mine).unwrap().starts_with("Ruleset("));
}
