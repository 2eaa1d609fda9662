//! Saving and resuming under the same rules, and saves that are damaged.

use harm_engine::{Asking, Call, Error, Game, Outcome, Save};
use proptest::prelude::*;

use crate::{
    after, asked, caravan, done, open,
    random_play::{config, play},
    value,
};

/// All that a host can see of an outcome.
pub fn seen(outcome: Result<Outcome<'_>, Error>) -> String {
    match outcome {
        Ok(Outcome::Done(report)) => format!("{:?} {:?}", report.results(), report.trace()),
        other => format!("{other:?}"),
    }
}

#[track_caller]
pub fn reopened(game: &Game) -> Game {
    let (resumed, misfits) = open(game.ruleset(), &game.save().to_string()).unwrap();
    assert_eq!(misfits, [""; 0]);
    assert_eq!(resumed.question(), game.question());
    assert_eq!(resumed.save(), game.save());
    resumed
}

proptest! {
    #![proptest_config(config(160))]

    /// One game is never saved. Its twin is written out and read back before every event, wait and answer.
    #[test]
    fn saving_at_any_point_changes_nothing_that_follows(
        play in play(25),
        switches: [bool; 3],
        by_lines: bool,
    ) {
        let [traces, asks_rolls, asks_choices] = switches;
        let (mut kept, first) = play.start();
        let everyone = [first, kept.add_character("Bo", &[]).unwrap()];
        kept.set_tracing(traces);
        kept.set_asking_rolls(asks_rolls);
        kept.set_asking_choices(asks_choices);
        let mut twin = kept.clone();
        for turn in &play.turns {
            let who = everyone[usize::from(turn.pick % 4 == 0)];
            let begin = |game: &mut Game| {
                if who == first && by_lines {
                    seen(game.play(&format!("let luck = d20 \n {}", turn.action.line())))
                } else {
                    seen(turn.action.begin(game, who))
                }
            };
            twin = reopened(&twin);
            prop_assert_eq!(begin(&mut twin), begin(&mut kept));
            while let Some(question) = kept.question().cloned() {
                let answer = |game: &mut Game| match &question.asking {
                    Asking::Choice { options, .. } => seen(game.choose(turn.pick % options.len())),
                    _ => seen(game.roll()),
                };
                twin = reopened(&twin);
                prop_assert_eq!(answer(&mut twin), answer(&mut kept));
                if kept.question() == Some(&question) {
                    kept.cancel();
                    twin.cancel();
                }
            }
        }
        for who in everyone {
            prop_assert_eq!(twin.sheet(who).unwrap(), kept.sheet(who).unwrap());
        }
        prop_assert_eq!(twin.save(), kept.save());
    }
}

#[test]
fn lets_results_and_rounds_last() {
    let lines = "character Ada kit=[rope, salve] \n let n = -4 \n let words = \"Né \\\"x\\\"\" \n let span = 90min
                 let held = kit \n let pack = load \n let yes = true
                 repeat 3 { toil } \n fall arm \"Gash\" price=tire";
    let checks = "expect n == -4 and yes and span == 1h30min and pack == light and salve in held and lamp not in held
                  expect rounds == 3 and last.luck == 7 and last.wound == \"gash\"";
    let mut game = reopened(&after(lines));
    done(game.play(checks));
    done(game.play("fall leg words price=tire"));
    assert_eq!(
        game.sheet(game.character("Ada").unwrap()).unwrap().lists[0].entries[1].get("name"),
        Some(&"Né \"x\"".into())
    );
}

#[test]
fn a_question_is_answered_elsewhere_and_nothing_is_rolled_again() {
    let mut game = after("character Ada");
    let fall = Call::new(game.ruleset(), "fall")
        .unwrap()
        .with("part", "leg")
        .unwrap()
        .with("name", "Gash")
        .unwrap();
    asked(game.apply(game.character("Ada").unwrap(), &fall));
    // Under other dice the first roll would differ, if it were made again.
    let (mut game, _) = open(
        &caravan(&[("depth_roll 1d6", "depth_roll 1d1000")]),
        &game.save().to_string(),
    )
    .unwrap();
    assert_eq!(done(game.answer("tire")).result("luck"), Some(7.into()));
    assert_eq!(value(&game, "Ada", "leg"), 1.into());
}

#[test]
fn a_save_can_be_part_of_a_hosts_own_and_carry_its_notes() {
    let save = after("character Ada \n toil 3")
        .save()
        .with_note("rules", "mods/caravan.ron");
    let (level, read): (u8, Save) =
        serde_json::from_str(&serde_json::to_string(&(4, &save)).unwrap()).unwrap();
    assert_eq!(
        (level, read.note("rules"), read.ruleset_name()),
        (4, Some("mods/caravan.ron"), "Caravan")
    );
    assert_eq!(read, save);
}

fn waiting_save() -> String {
    after("character Ada \n character Bo \n Ada: toil 2 \n Ada: fall arm \"Gash\" price=scar")
        .save()
        .to_string()
}

#[test]
fn damage_is_an_error_in_plain_words() {
    let rules = caravan(&[]);
    let good = waiting_save();
    let dice = serde_json::from_str::<serde_json::Value>(&good).unwrap()["dice"]
        .as_str()
        .unwrap()
        .to_owned();
    let with = |old: &str, new: &str| {
        assert!(good.contains(old), "{old}");
        good.replacen(old, new, 1)
    };
    let cases = [
        (
            String::new(),
            "game.json:1:1: this save is damaged: it is cut short",
        ),
        (good[..good.len() / 2].into(), "it is cut short"),
        (format!("{good} x"), "trailing characters"),
        ("{}".into(), "this is not a save"),
        ("7".into(), "expected a save"),
        (
            r#"{"worlds": [], "format": 2}"#.into(),
            "this save is in format 2, and this harm reads format 1",
        ),
        (
            with("\"format\": 1", "\"format\": 0"),
            "this save is in format 0",
        ),
        (
            with("\"format\": 1", "\"format\": \"one\""),
            "expected a whole number",
        ),
        (with("\"rounds\"", "\"runds\""), "unknown field `runds`"),
        (
            with("\"grit\": 3", "\"grit\": 3, \"Grit\": 4"),
            "`Grit` is given twice",
        ),
        (with("\"grit\": 3", "\"grit\": 3.5"), "game.json:14:"),
        (with("\"Bo\"", "\"ada\""), "two characters are called `ada`"),
        (with(&dice, &"0".repeat(64)), "`dice` is not"),
        (with(&dice, &"é".repeat(32)), "`dice` is not"),
    ];
    for (text, words) in cases {
        let message = open(&rules, &text).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn no_slip_in_a_save_is_a_panic() {
    let mut game = open(&caravan(&[]), &waiting_save()).unwrap().0;
    asked(game.play("Ada: bind \"Gash\" \n Bo: fall leg \"Bite\""));
    let rules = game.ruleset().clone();
    let good = game.save().to_string();
    let mut opened = 0;
    let lines: Vec<&str> = good.lines().collect();
    for (at, line) in lines.iter().enumerate() {
        let name = line.split(':').next().unwrap();
        let comma = if line.ends_with(',') { "," } else { "" };
        let values = [
            "-9223372036854775808",
            "9223372036854775807",
            "-1",
            "\"\"",
            "\"9223372036854775807 scene\"",
            "[]",
        ];
        let mut slips = values
            .map(|value| format!("{name}: {value}{comma}"))
            .to_vec();
        slips.push(String::new());
        for slip in slips {
            let text = [&lines[..at], &[&slip], &lines[at + 1..]]
                .concat()
                .join("\n");
            let Ok((mut game, _)) = open(&rules, &text) else {
                continue;
            };
            game.cancel();
            game.set_asking_choices(false);
            // A number at the very end of its range may overflow, which is an error like any other.
            drop(game.wait("3days"));
            reopened(&game);
            opened += 1;
        }
    }
    assert!(opened > 100, "{opened}");
}
