//! A save opened under rules that have changed since.

use harm_engine::{Game, Ruleset};

use crate::{after, asked, caravan, done, open, value};

const ADA: &str = "character Ada load=heavy strain=5 arm=2 motto=\"Onward\"
                   fall leg \"Gash\" depth_roll=3 price=scar \n bind \"Gash\" \n wait 30min";

type Changes<'a> = &'a [(&'a str, &'a str)];

fn under(changes: Changes, game: &Game) -> (Game, Vec<String>) {
    open(&caravan(changes), &game.save().to_string()).unwrap()
}

#[test]
fn what_is_new_takes_its_default() {
    let changes = [
        ("name: \"Caravan\"", "name: \"Caravan, second edition\""),
        (
            "\"grit\": Number",
            "\"water\": Number(default: \"grit + strain\"), \"grit\": Number",
        ),
        ("[\"arm\", \"leg\"]", "[\"head\", \"leg\", \"arm\"]"),
        (
            "\"bound\": Flag",
            "\"bound\": Flag, \"pain\": Number(default: \"depth + water\")",
        ),
        (
            "\"rest\": Window",
            "\"thirst\": Window(after: \"1h\", then: \"water -= 1\"), \"rest\": Window",
        ),
    ];
    let (mut game, misfits) = under(&changes, &after(ADA));
    assert_eq!(misfits, [""; 0]);
    done(game.play(
        "expect water == 8 and head == 0 and arm == 2 and leg == 3 and wounds[\"Gash\"].pain == 11",
    ));
    done(game.play(
        "wait 30min \n expect warned == 1 and water == 8 \n wait 30min \n expect water == 7",
    ));
}

#[test]
fn what_no_longer_fits_is_reported_by_name() {
    let cases: &[(Changes, &[&str])] = &[
        (
            &[("\"motto\": Text,", "")],
            &["Ada's `motto` was \"Onward\", and the rules have no such stat or track"],
        ),
        (
            &[("\"motto\": Text", "\"motto\": Flag")],
            &["Ada's `motto` was \"Onward\", which it cannot be now, so it starts afresh"],
        ),
        (
            &[("heavy", "laden")],
            &["Ada's `load` was \"heavy\", which it cannot be now, so it starts afresh"],
        ),
        (
            &[("grit * 2", "grit")],
            &["Ada's `strain` was 5, which is out of its range, so it is 3"],
        ),
        (
            &[("scars", "marks")],
            &["\"Limp\" in Ada's `scars` is left out: the rules have no such list"],
        ),
        (
            &[("max: 3)", "max: 2)")],
            &["\"Gash\" in Ada's `wounds` had `depth` 3, which is out of its range, so it is 2"],
        ),
        (
            &[("1: 2, 2: 1", "2: 1")],
            &["\"Limp\" in Ada's `scars` had `level` 1, which is out of its range, so it is 2"],
        ),
        (
            &[("bound", "dressed")],
            &[
                "\"Gash\" in Ada's `wounds` had `bound` true, and its entries have no such field",
                "the timer `closing` of \"Gash\" in Ada's `wounds` has stopped or started again, as the rules now say",
            ],
        ),
        (
            &[("\"rest\"", "\"slumber\"")],
            &["Ada's timer `rest` stood at `7h30min`, and the rules have no such timer"],
        ),
        (
            &[("after: \"sleep\"", "after: \"1 scene\"")],
            &[
                "Ada's timer `rest` stood at `7h30min`, which is not a time that it keeps, so it starts again",
            ],
        ),
        (
            &[("strain >= 2", "strain >= 6")],
            &["Ada's timer `warning` has stopped or started again, as the rules now say"],
        ),
    ];
    let game = after(ADA);
    for (changes, expected) in cases {
        let (resumed, misfits) = under(changes, &game);
        assert_eq!(misfits, *expected);
        assert_eq!(value(&resumed, "Ada", "arm"), 2.into());
        assert_eq!(under(changes, &resumed).1, [""; 0]);
    }
}

#[test]
fn results_and_lets_that_no_longer_fit_are_reported() {
    let game = after("character Ada \n toil \n let pack = load");
    assert_eq!(
        under(&[("report now", "report total"), ("light", "bare")], &game).1[1..],
        [
            "`last.now` was 1, which no event reports now",
            "`let pack` was \"light\", which it cannot be now"
        ]
    );
}

#[test]
fn a_question_that_is_no_longer_asked_is_given_up_and_its_event_with_it() {
    let mut game = after("character Ada");
    asked(game.play("fall arm \"Gash\""));
    let cases = [
        (("ask price\n", "\n"), "the rules no longer ask it"),
        (
            ("ask price\n", "refuse 'No.'\n"),
            "the rules now refuse it: No.",
        ),
        (
            ("depth_roll", "other_roll"),
            "the rules now ask `other_roll` where `depth_roll` was answered",
        ),
        (("\"fall\"", "\"trip\""), "no event is called `fall`"),
    ];
    for (change, why) in cases {
        let (resumed, misfits) =
            under(&[change, ("report luck = roll luck_roll 2d6; ", "")], &game);
        assert_eq!(
            misfits,
            [format!(
                "`fall arm \"Gash\"` waited on `price`, and is given up: {why}"
            )]
        );
        assert_eq!(
            (
                resumed.question(),
                value(&resumed, "Ada", "arm + count(wounds)")
            ),
            (None, 0.into())
        );
    }
}

#[test]
fn a_save_of_another_game_is_an_error() {
    let message = open(
        &Ruleset::bundled("fortuna").unwrap(),
        &after(ADA).save().to_string(),
    )
    .unwrap_err()
    .to_string();
    assert!(
        message.starts_with("this save is of Caravan, and these rules are Fortuna"),
        "{message}"
    );
}
