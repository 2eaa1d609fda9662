//! The files in `examples/`, as someone who tries them would.

use std::{cell::RefCell, collections::BTreeSet, fs, path::Path};

use harm_engine::{LoadOptions, Playthrough, Scenario, Source};

use crate::harness::{files, harm, root};

/// It has too many states for `harm odds`, and is sampled.
const PARTY_FIGHT: &str = "examples/dnd5e_combat.harm";

fn read(path: &str) -> String {
    fs::read_to_string(root().join(path)).unwrap()
}

/// The example at `path`, and the path of each ruleset file that loading it opened.
fn load(path: &str) -> (Scenario, Vec<String>) {
    let opened = RefCell::new(vec![]);
    let loader = |name: &str, from: &str| -> Result<Source, String> {
        let path = Path::new(from)
            .with_file_name(name)
            .to_str()
            .unwrap()
            .replace('\\', "/");
        opened.borrow_mut().push(path.clone());
        Ok(Source::new(&path, read(&path)))
    };
    let scenario = Scenario::load(
        Source::new(path, read(path)),
        &LoadOptions::new().loader(&loader),
    )
    .unwrap();
    (scenario, opened.into_inner())
}

#[test]
fn the_examples_pass() {
    harm(&["test", "examples"]).ok();
}

#[test]
fn every_example_says_what_it_expects() {
    for path in files("examples", "harm") {
        let (scenario, _) = load(&path);
        let has_expect = read(&path)
            .lines()
            .any(|line| line.trim_start().starts_with("expect "));
        assert!(
            has_expect || scenario.has_targets(),
            "{path} needs an `expect` or a `target`"
        );
    }
}

/// The workbench opens on this example and invites a tweak, which a `target` would greet with a failure.
#[test]
fn the_yard_fight_has_the_odds_that_its_rules_give() {
    let printed = harm(&["odds", "examples/kodranni.harm", "--fractions", "--json"]).ok();
    let report: serde_json::Value = serde_json::from_str(&printed).unwrap();
    for (measure, fraction) in [
        ("dying", "25715/93312"),
        ("rounds", "217/54"),
        ("dexterity_left", "3635/5832"),
    ] {
        assert_eq!(
            report["measures"][measure]["fraction"], fraction,
            "{measure}"
        );
    }
}

/// The exact chance is the one in `tests/cases/encounters/four-against-six.harm`.
#[test]
fn the_party_fights_sample_agrees_with_its_exact_odds() {
    let printed = harm(&[
        "sim",
        PARTY_FIGHT,
        "--trials",
        "10000",
        "--seed",
        "1",
        "--json",
    ])
    .ok();
    let report: serde_json::Value = serde_json::from_str(&printed).unwrap();
    let interval = &report["measures"]["wipe"]["ci95"];
    let [low, high] = [0, 1].map(|end| interval[end].as_f64().unwrap());
    assert!((low..high).contains(&0.424_032_509), "{interval}");
}

/// `the_examples_pass` compares each with its stored odds.
#[test]
fn every_encounter_keeps_a_snapshot_of_its_odds() {
    for path in files("examples/encounters", "harm") {
        let stored = read(&path.replace(".harm", ".snapshot"));
        assert!(read(&path).lines().any(|line| line == "snapshot"), "{path}");
        assert!(stored.contains("\nmean "), "{path}");
    }
}

#[test]
fn every_example_ruleset_is_played_by_an_example() {
    let played: BTreeSet<String> = files("examples", "harm")
        .iter()
        .flat_map(|path| load(path).1)
        .collect();
    for path in files("examples", "ron") {
        assert!(played.contains(&path), "no example uses {path}");
    }
}

/// `harm test` has one seed, and a reader's `harm run` draws any.
#[test]
fn every_example_can_be_played_solved_and_sampled_with_any_seed() {
    for path in files("examples", "harm") {
        let (scenario, _) = load(&path);
        for seed in 0..50 {
            let played = Playthrough::untraced(&scenario, seed);
            assert!(
                played.error.is_none(),
                "{path}, seed {seed}: {:?}",
                played.error
            );
        }
        if scenario.measures().next().is_some() {
            if path != PARTY_FIGHT {
                harm(&["odds", &path]).ok();
            }
            harm(&["sim", &path, "--trials", "1000", "--seed", "1"]).ok();
        }
    }
}

#[test]
fn the_example_rulesets_have_no_warnings() {
    for path in files("examples", "ron") {
        let ran = harm(&["check", &path]);
        assert_eq!((ran.status, ran.errors.as_str()), (0, ""), "{path}");
    }
}

#[test]
fn a_house_rule_is_under_twenty_lines() {
    for path in files("examples/house-rules", "ron") {
        assert!(read(&path).lines().count() < 20, "{path}");
    }
}
