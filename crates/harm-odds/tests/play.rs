//! One playing under best play.

#![allow(clippy::unwrap_used)]

use harm_engine::{LoadOptions, Playthrough, Scenario, Source, Value};
use harm_odds::{Solving, Unsolved, play};

/// The wary step is best only after a low roll, so no one option is always right.
const LEDGE: &str = r#"Ruleset(
    format: 1, name: "Ledge",
    tracks: { "fallen": Flag, "grip": Number },
    choices: { "pace": Choice(options: {
        "bold": "if roll slip 1d4 > grip { fallen = true }",
        "wary": "if roll stumble 1d2 == 1 { fallen = true }",
    }) },
    events: { "cross": Event(then: "grip = roll hold 2d4kh1; ask pace") },
)"#;

fn ledge(lines: &str) -> Scenario {
    let options = LoadOptions::new().rules(Source::new("ledge.ron", LEDGE));
    Scenario::load(Source::new("ledge.harm", lines), &options).unwrap()
}

#[test]
fn many_playings_fall_as_often_as_best_play_does() {
    let scenario = ledge("cross\nmeasure fallen\nmeasure grip");
    // Grip is 1, 2, 3 or 4 in 1, 3, 5 and 7 ways of 16. Bold then falls 3, 2, 1 or 0 times in 4.
    for (options, chance) in [
        (Solving::new().minimize("fallen"), 13.0 / 64.0),
        (Solving::new().maximize("fallen"), 33.0 / 64.0),
    ] {
        let mut falls = 0.0;
        for seed in 0..2000 {
            let played = play(&scenario, seed, &options).unwrap();
            assert!(played.error.is_none());
            falls += f64::from(played.measures.get("fallen") == Some(&Value::Flag(true)));
        }
        assert!((falls / 2000.0 - chance).abs() < 0.035, "{falls}");
    }
}

#[test]
fn each_choice_is_the_best_for_its_own_situation() {
    let scenario = ledge("cross\nmeasure fallen\nmeasure grip");
    for seed in 0..200 {
        let played = play(&scenario, seed, &Solving::new().minimize("fallen")).unwrap();
        let is_wary = played.steps.iter().any(|step| step.text.contains("wary"));
        match played.measures.get("grip").unwrap() {
            Value::Number(1) => assert!(is_wary),
            Value::Number(2) => {}
            _ => assert!(!is_wary),
        }
    }
}

#[test]
fn with_no_goal_it_is_the_seeds_own_playing() {
    let scenario = ledge("repeat 9 { cross }\nmeasure grip");
    let played = play(&scenario, 7, &Solving::new()).unwrap();
    assert_eq!(played.steps, Playthrough::new(&scenario, 7).steps);
}

#[test]
fn a_loop_with_no_end_is_given_up() {
    let scenario = ledge("repeat until false { cross }\nmeasure fallen");
    let played = play(&scenario, 1, &Solving::new().minimize("fallen"));
    assert!(matches!(played, Err(Unsolved::TooLarge(_))));
}
