//! The bundled systems at play, in `tests/play/`. To add a test, add a scenario.

use std::fs;

use crate::harness::{assert_snapshot_beside, files, harm, root};

#[test]
fn each_plays_as_its_snapshot_says() {
    for path in files("tests/play", "harm") {
        assert_snapshot_beside(&path, &harm(&["run", &path, "--seed", "1"]).ok());
    }
}

#[test]
fn between_them_they_reach_every_part_of_every_bundled_ruleset() {
    let report = harm(&["test", "tests/play", "--coverage"]).ok();
    assert!(!report.contains("not reached"), "{report}");
    assert_eq!(
        report.matches("parts reached").count(),
        files("rulesets", "ron").len(),
        "{report}"
    );
}

/// The interpreter knows no game: with a ruleset's words changed, the same play comes out.
#[test]
fn a_ruleset_plays_the_same_under_other_names() {
    let folder = tempfile::tempdir().unwrap();
    for (system, words) in [
        (
            "fortuna",
            ["clock", "fatigue", "miracle", "treated", "dead", "afflict"],
        ),
        (
            "keepers",
            ["lesser", "great", "stress", "bargain", "dead", "shaken"],
        ),
        (
            "kodranni",
            ["bleeding", "fever", "exertion", "dying", "dead", "light"],
        ),
        (
            "malandros",
            ["degree", "angry", "enduring", "suffer", "dead", "pistol"],
        ),
    ] {
        let renamed_copy = |path: &str, name: &str| {
            let mut text = fs::read_to_string(root().join(path)).unwrap();
            for word in words {
                text = text.replace(word, &format!("zz{word}"));
            }
            let copy = folder.path().join(name);
            fs::write(&copy, text).unwrap();
            copy.to_str().unwrap().to_owned()
        };
        let rules = renamed_copy(&format!("rulesets/{system}.ron"), "copy.ron");
        let scenario = renamed_copy(
            &format!("tests/cases/four-systems/{system}-long-play.harm"),
            "copy.harm",
        );
        harm(&["test", &scenario, "--rules", &rules]).ok();
        assert_eq!(
            harm(&["test", &scenario]).status,
            2,
            "{system} was not renamed"
        );
    }
}
