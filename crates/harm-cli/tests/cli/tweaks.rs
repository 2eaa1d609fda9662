//! What a tweak did: snapshots, `harm diff` and `harm sweep`.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Ran, harm, harm_in, harm_on};

/// Survival takes 11 or more on 2d6: 3 ways in 36. On 9 or more there are 10.
const MIRACLE: &str =
    "use fortuna\ncharacter clock=5\nharm 1\nmeasure survives = not dead\nsnapshot\n";
const LUCKY: &str = r#"Ruleset(format: 1, name: "Lucky", extends: "fortuna", settings: { "miracle_on": Change(9) })"#;

struct Folder(tempfile::TempDir);

impl Folder {
    fn with(scenario: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("a.harm", scenario);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn stored(&self) -> String {
        fs::read_to_string(self.0.path().join("a.snapshot")).unwrap()
    }

    fn test(&self, flags: &[&str]) -> Ran {
        harm_in(self.0.path(), &[&["test", "a.harm"], flags].concat(), "")
    }
}

#[test]
fn the_stored_balance_snapshots_still_pass() {
    harm(&["test", "tests/balance"]).ok();
}

#[test]
fn a_tweak_fails_the_snapshot_until_it_is_accepted() {
    let folder = Folder::with(MIRACLE);
    assert_eq!(folder.test(&[]).status, 1);
    folder.test(&["--accept"]).ok();
    let stored =
        "harm snapshot, format 1\nsurvives = false: 91.666667%\nsurvives = true: 8.333333%\n";
    assert_eq!(folder.stored(), stored);
    folder.write(
        "a.snapshot",
        &format!("\u{feff}{}", stored.replace('\n', "\r\n")),
    );
    folder.test(&[]).ok();

    let tweaked = folder.test(&["--set", "miracle_on=9"]);
    let row = tweaked
        .errors
        .lines()
        .find(|line| line.contains("survives = true"))
        .unwrap();
    assert_eq!(
        row.split_whitespace().skip(3).collect::<Vec<_>>(),
        ["8.33%", "27.78%", "+19.44"]
    );
    assert!(tweaked.status == 1 && tweaked.errors.contains("a.harm:5:1"));
    folder.test(&["--set", "miracle_on=9", "--accept"]).ok();
    assert!(folder.stored().ends_with("survives = true: 27.777778%\n"));
}

#[test]
fn a_snapshot_of_play_holds_facts_and_no_wording() {
    let folder = Folder::with("use fortuna\ncharacter clock=5\nharm 1 miracle=[5,6]\nsnapshot");
    folder.test(&["--accept"]).ok();
    assert!(
        folder.stored().contains(
            "harm amount=1\n  clock: 5 -> 6\n  roll miracle: 11 [5, 6]\n  clock: 6 -> 5\n"
        ),
        "{}",
        folder.stored()
    );
    folder.write(
        "a.harm",
        "# Moved down.\n\nuse fortuna\ncharacter clock=5\nHARM amount=1 miracle=[5, 6]\nsnapshot",
    );
    folder.test(&[]).ok();
    let tweaked = folder.test(&["--set", "miracle_on=12"]);
    assert!(
        tweaked.status == 1 && tweaked.errors.contains("+  dead: false -> true"),
        "{}",
        tweaked.errors
    );
}

#[test]
fn a_snapshot_that_cannot_be_read_is_left_alone() {
    let folder = Folder::with(MIRACLE);
    for text in ["harm snapshot, format 2\n", "my notes\n"] {
        folder.write("a.snapshot", text);
        assert_eq!(
            (folder.test(&["--accept"]).status, folder.stored()),
            (2, text.into())
        );
    }
}

#[test]
fn a_missed_target_fails_even_when_snapshots_are_accepted() {
    let ran = Folder::with(&format!("{MIRACLE}target survives 10% to 20%")).test(&["--accept"]);
    assert!(
        ran.status == 1 && ran.errors.contains("a.harm:6:") && ran.errors.contains("8.33%"),
        "{}",
        ran.errors
    );
}

#[test]
fn diff_gives_the_odds_and_the_rules_that_differ() {
    let run = |flags: &str| {
        harm_on(
            &[("a.harm", MIRACLE), ("lucky.ron", LUCKY)],
            &format!("diff a.harm fortuna lucky.ron{flags}"),
        )
        .ok()
    };
    let text = run("");
    let diff = serde_json::from_str::<Value>(&run(" --json")).unwrap();
    assert!(
        text.contains("8.33%") && text.contains("27.78%") && text.contains("miracle_on"),
        "{text}"
    );
    assert_eq!(
        diff["rules"],
        json!([{ "path": ["settings", "miracle_on", "default"], "before": "11", "after": "9" }])
    );
    assert!(
        (diff["after"]["measures"]["survives"]["mean"]
            .as_f64()
            .unwrap()
            - 10.0 / 36.0)
            .abs()
            < 1e-12
    );
}

#[test]
fn sweep_crosses_a_setting_with_a_stat() {
    let run = |line: &str| harm_on(&[("a.harm", MIRACLE)], &format!("sweep a.harm {line}"));
    let table = run("miracle_on=11..12 armor=0,1").ok();
    let rows: Vec<String> = table
        .lines()
        .skip(1)
        .map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    assert_eq!(
        rows,
        [
            "miracle_on armor survives",
            "11 0 8.33%",
            "11 1 100.00%",
            "12 0 2.78%",
            "12 1 100.00%"
        ]
    );
    assert!(run("armor=1 --csv").ok().ends_with("armor,survives\n1,1\n"));
    for wrong in ["armr=0..1", "armor=3..1", "armor=0..99999999999", "armor"] {
        assert_eq!(run(wrong).status, 2, "{wrong}");
    }
}

#[test]
fn sweep_matches_names_as_the_rest_of_harm_does() {
    let rules = r#"Ruleset(format: 1, name: "Cuts", settings: { "dýpt": Setting(default: 1) },
        tracks: { "hurt": Number }, events: { "cut": Event(then: "mark hurt dýpt") })"#;
    let files = [
        ("cuts.ron", rules),
        ("a.harm", "use \"cuts.ron\"\ncut\nmeasure hurt"),
    ];

    // The accent is a character of its own here, as some keyboards write it.
    let table = harm_on(&files, "sweep a.harm Dy\u{301}pt=2,3 --csv").ok();
    assert_eq!(table, "Dy\u{301}pt,hurt\n2,2\n3,3\n");

    let twice = harm_on(&files, "sweep a.harm dýpt=2 dy\u{301}pt=3");
    assert_eq!(twice.status, 2);
    assert!(twice.errors.contains("is swept twice"), "{}", twice.errors);
}

#[test]
fn coverage_names_what_was_not_reached() {
    let listed = |text: &str| harm_on(&[("a.harm", text)], "test a.harm --coverage").ok();
    assert!(listed("use fortuna\nharm 1").contains("not reached: rule `midnight`"));
    assert!(
        !listed("use fortuna\ncharacter clock=5\nharm 1").contains("not reached: rule `midnight`")
    );
}

#[test]
fn coverage_counts_what_any_roll_reaches() {
    let rules = r#"Ruleset(format: 1, name: "Rare", tracks: { "hurt": Number, "dead": Flag },
        escalation: {
            "killing_blow": Rule(on_reaching: "hurt == 1000000", then: "dead = true"),
            "overkill": Rule(on_reaching: "hurt > 1000000", then: "dead = true"),
        },
        events: { "hit": Event(then: "mark hurt (roll one 1d100) * (roll two 1d100) * (roll three 1d100)") })"#;
    let files = [
        ("rare.ron", rules),
        ("a.harm", "use \"rare.ron\"\nhit\nmeasure dead"),
    ];
    let listed = harm_on(&files, "test a.harm --coverage").ok();
    assert!(
        listed.contains("overkill")
            && !listed.contains("killing_blow")
            && !listed.contains("too many"),
        "{listed}"
    );
    let listed = harm_on(&files, "test a.harm --coverage --work 0.01").ok();
    assert!(
        listed.contains("a.harm has too many ways to follow them all"),
        "{listed}"
    );
}
