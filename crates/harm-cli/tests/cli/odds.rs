//! `harm odds` and `harm sim`. Each expected figure is worked out in its scenario's first line.

use serde_json::{Value, json};

use crate::harness::{Ran, assert_snapshot_beside, files, harm, harm_on, root};

fn report(line: &str) -> Value {
    serde_json::from_str(&harm(&line.split(' ').chain(["--json"]).collect::<Vec<_>>()).ok())
        .unwrap()
}

#[track_caller]
fn assert_near(figure: &Value, expected: f64) {
    assert!(
        (figure.as_f64().unwrap() - expected).abs() <= 1e-12 * expected.abs().max(1.0),
        "{figure} is not {expected}"
    );
}

#[test]
fn targets_worked_out_on_paper_are_met() {
    let mut scenarios = files("tests/odds", "harm");
    scenarios.retain(|path| !path.starts_with("tests/odds/large/"));
    let has_target = |path: &&str| {
        std::fs::read_to_string(root().join(path))
            .unwrap()
            .lines()
            .any(|line| line.trim_start().starts_with("target "))
    };
    let paths = scenarios
        .iter()
        .map(String::as_str)
        .filter(|path| !path.contains("/errors/"))
        .filter(has_target);
    harm(&["test"].into_iter().chain(paths).collect::<Vec<_>>()).ok();
}

#[test]
fn fractions_are_those_of_other_solvers() {
    for (scenario, measure, fraction) in [
        ("tests/cases/odds/ambush.harm", "answer", "41/162"),
        (
            "tests/cases/odds/ambush.harm --minimize answer",
            "answer",
            "35/486",
        ),
        (
            "tests/cases/odds/clock-five-rounds.harm",
            "answer",
            "125693315/161243136",
        ),
        (
            "tests/cases/odds/clock-until-dead.harm",
            "answer",
            "148554/34375",
        ),
        ("tests/cases/odds/duel.harm", "answer", "13/16"),
        ("tests/cases/odds/miracle.harm", "survives", "1/12"),
        (
            "tests/cases/odds/published-death-saves.harm",
            "survives",
            "4761/8000",
        ),
        ("examples/homebrew/brink-odds.harm", "one.dead", "1586/5143"),
        (
            "examples/homebrew/brink-odds.harm",
            "three.dead",
            "4234/5143",
        ),
        (
            "examples/homebrew/gunsmoke-odds.harm",
            "ten_or_more",
            "7/64",
        ),
    ] {
        assert_eq!(
            report(&format!("odds {scenario} --fractions"))["measures"][measure]["fraction"],
            fraction,
            "{scenario}"
        );
    }
}

#[test]
fn a_mean_that_was_cut_off_has_a_remainder_and_no_fraction() {
    let exploding = report("odds tests/odds/exploding.harm --fractions");
    assert_eq!(exploding["measures"]["huge"]["fraction"], "1/36");
    for (report, measure) in [
        (exploding, "count"),
        (
            report("odds tests/odds/unbounded-counter.harm --fractions"),
            "scars",
        ),
    ] {
        assert_eq!(report["measures"][measure].get("fraction"), None);
        assert!((f64::MIN_POSITIVE..1e-15).contains(&report["remainder"].as_f64().unwrap()));
    }
}

#[test]
fn larger_tracks_give_storms_figures() {
    for (most, within_100, mean) in [
        (4, 0.700_917_415_404_3, 82.773_042_789_3),
        (5, 0.330_289_815_686_7, 145.130_398_980),
    ] {
        let report = report(&format!(
            "odds tests/cases/odds/attrition-until-dying.harm --set track_max={most}"
        ));
        assert_near(&report["measures"]["rounds"]["beyond"], 1.0 - within_100);
        assert!((report["measures"]["rounds"]["mean"].as_f64().unwrap() - mean).abs() < 1e-9);
    }
}

#[test]
fn merging_members_that_are_alike_changes_no_figure() {
    let fight = "use kodranni track_max=2\ncharacter armour=heavy shock=1\nrepeat 6 until dying {\n\
        opposed track=random margin=1d6-1d6 reputation=1\nif not dying and 1d2 == 1 { short_rest track=worst }\n}\nmeasure dying\n";
    // Measuring every other track tells each from its neighbours.
    let apart = format!("{fight}measure bleeding + fog + shock + exposed");
    let [merged, apart] = [fight, &apart].map(|text| {
        serde_json::from_str::<Value>(
            &harm_on(&[("fight.harm", text)], "odds fight.harm --json").ok(),
        )
        .unwrap()["measures"]["dying"]["mean"]
            .clone()
    });
    assert_near(&merged, apart.as_f64().unwrap());
}

#[test]
fn best_play_sees_earlier_dice_and_no_later_ones() {
    for (line, measure, mean, advice) in [
        (
            "guess.harm --maximize won",
            "won",
            2.0 / 3.0,
            json!(["call: take high"]),
        ),
        (
            "gamble.harm --maximize count",
            "count",
            4.25,
            json!([
                "again: take reroll when first is at most 3",
                "again: otherwise take keep"
            ]),
        ),
        ("judge.harm --maximize won", "won", 0.5, json!([])),
        (
            "judge.harm --maximize won --gm kind",
            "won",
            0.75,
            json!(["odds: the GM takes soft"]),
        ),
        (
            "judge.harm --maximize won --gm harsh",
            "won",
            0.25,
            json!(["odds: the GM takes mean"]),
        ),
        (
            "targets.harm --maximize kills",
            "kills",
            55.0 / 64.0,
            json!(["ana's victim: take the rat with the lowest hp"]),
        ),
        (
            "targets-of-the-gm.harm --maximize kills --gm kind",
            "kills",
            55.0 / 64.0,
            json!(["ana's victim: the GM takes the rat with the lowest hp"]),
        ),
        (
            "targets-of-the-gm.harm --maximize kills --gm harsh",
            "kills",
            25.0 / 64.0,
            json!(["ana's victim: the GM takes the rat with the highest hp"]),
        ),
        (
            "targets-of-the-gm.harm --maximize kills",
            "kills",
            40.0 / 64.0,
            json!([]),
        ),
        (
            "ledge.harm --maximize won",
            "won",
            1.0 / 3.0,
            json!(["move: take leap"]),
        ),
        (
            "ledge.harm --minimize rounds",
            "rounds",
            1.0,
            json!(["move: take leap"]),
        ),
    ] {
        let report = report(&format!("odds tests/odds/{line}"));
        assert_near(&report["measures"][measure]["mean"], mean);
        let mut lines = report["best_play"].as_array().unwrap().clone();
        if let Some(cost) = lines.pop() {
            assert_eq!(
                cost,
                "following just these lines is as good as perfect play"
            );
            assert_near(&report["mean_by_advice"], mean);
        }
        assert_eq!(json!(lines), advice, "{line}");
    }
    assert_eq!(
        harm(&["odds", "tests/odds/judge.harm", "--gm", "kind"]).status,
        2
    );
}

#[test]
fn advice_covers_every_way_that_a_tie_can_lead() {
    let report = report("odds tests/odds/two-timers.harm --minimize hurt");
    assert_near(&report["measures"]["hurt"]["mean"], 0.0);
    // Either hand will do first, so the advice must then name each in turn.
    let advice = report["best_play"].to_string();
    assert!(
        advice.contains("take left")
            && advice.contains("take right")
            && !advice.contains("no short rule"),
        "{advice}"
    );
}

#[test]
fn a_column_that_nothing_reads_adds_no_states() {
    let rules = r#"Ruleset(format: 1, name: "Notes", tracks: { "cuts": List(fields: { "place": Number }) },
        events: { "cut": Event(then: "add cuts 'Cut' place=roll spot 1d20") })"#;
    let files = [
        ("notes.ron", rules),
        (
            "a.harm",
            "use \"notes.ron\"\nrepeat 20 { if 1d2 == 1 { cut } }\nmeasure count(cuts)",
        ),
    ];
    assert!(
        harm_on(&files, "odds a.harm --memory 2")
            .ok()
            .contains("mean 10.0000")
    );
}

#[test]
fn a_list_that_nothing_reads_is_still_cleared_in_a_sample() {
    assert_near(
        &report("sim tests/odds/unread-list.harm --trials 2")["measures"]["hurt"]["mean"],
        4.0,
    );
}

#[test]
fn a_loop_that_may_never_end_says_so() {
    let exact = report("odds tests/odds/never-ends.harm --horizon 2");
    assert_near(&exact["never_ends"], 1.0 / 3.0);
    assert_eq!(exact["measures"]["rounds"]["mean"], Value::Null);
    assert_near(
        &exact["measures"]["rounds"]["beyond"],
        1.0 / 3.0 + 2.0 / 3.0 / 4.0,
    );
    assert_near(&exact["measures"]["rounds"]["mean_if_ends"], 2.0);
    assert_near(&exact["measures"]["done"]["mean"], 2.0 / 3.0);
    let sampled = report("sim tests/odds/never-ends.harm --trials 2000 --seed 1");
    assert!((sampled["never_ends"].as_f64().unwrap() - 1.0 / 3.0).abs() < 0.04);
    assert!(
        (sampled["measures"]["rounds"]["mean_if_ends"]
            .as_f64()
            .unwrap()
            - 2.0)
            .abs()
            < 0.2
    );
}

#[test]
fn play_that_never_ends_is_no_part_of_a_mean() {
    // Half of all play is stuck, and the rest falls 1d2.
    let hurt = &report("odds tests/cases/errors/target-with-no-end.harm")["measures"]["hurt"];
    assert_eq!(hurt["mean"], Value::Null);
    assert_near(&hurt["mean_if_ends"], 1.5);
    let shown = harm(&["odds", "tests/cases/errors/target-with-no-end.harm"]).ok();
    assert!(
        shown.contains("hurt: mean 1.5000 among the plays that end  (no end: 50.00%)"),
        "{shown}"
    );
}

#[test]
fn a_target_on_a_chance_fails_too_if_play_may_never_end() {
    let text = "use fortuna\nlet stuck = 1d4 == 1\nrepeat until not stuck { wait 0s }\nmeasure dead\ntarget dead 0% to 100%";
    let ran = harm_on(&[("a.harm", text)], "test a.harm");
    assert_eq!(ran.status, 1);
    assert!(
        ran.errors.contains("play never ends with chance 25.00%"),
        "{}",
        ran.errors
    );
}

#[test]
fn the_chance_of_no_end_is_shown_wherever_a_figure_is() {
    // With any armour, play is stuck 1 time in 4.
    let text = "use fortuna\nlet stuck = 1d4 <= armor\nrepeat until not stuck { wait 0s }\nharm 3\nmeasure dead\nmeasure clock";
    let plated = r#"Ruleset(format: 1, name: "Plated", extends: "fortuna", stats: { "armor": Change(default: 1) })"#;
    let shown = |line: &str| {
        let printed = harm_on(&[("a.harm", text), ("plated.ron", plated)], line).ok();
        printed
            .split(' ')
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    };
    for (line, words) in [
        (
            "sweep a.harm armor=0..1",
            "mean clock if play ends no end\n 0 0.00% 3.0000 3.0000 0.00%\n 1 0.00% none 2.0000 25.00%",
        ),
        (
            "sweep a.harm armor=0..1 --csv",
            "armor,dead,clock,clock if play ends,no end\n0,0,3,3,0\n1,0,,2,0.25\n",
        ),
        ("sweep a.harm armor=0..1 --svg", "Chance of no end"),
        (
            "diff a.harm fortuna plated.ron",
            "never ends 0.00% 25.00% +25.00",
        ),
        (
            "diff a.harm fortuna plated.ron",
            "mean clock if play ends none 2.0000",
        ),
        (
            "diff a.harm fortuna plated.ron --svg",
            "(no end: 0.00% → 25.00%)",
        ),
        (
            "odds a.harm --rules plated.ron --csv",
            "clock,mean_if_ends,,2\n",
        ),
    ] {
        assert!(shown(line).contains(words), "{line}: {}", shown(line));
    }
}

#[test]
fn an_earlier_loop_that_may_never_end_takes_nothing_from_the_last_loops_rounds() {
    let rounds = |last: &str| {
        let text = format!(
            "use fortuna\nlet stuck = 1d4 == 1\nrepeat until not stuck {{ wait 0s }}\n{last} {{ harm 1 }}\nmeasure rounds"
        );
        let printed = harm_on(&[("a.harm", &text)], "odds a.harm --json").ok();
        serde_json::from_str::<Value>(&printed).unwrap()["measures"]["rounds"].clone()
    };
    assert_eq!(rounds("repeat 2")["distribution"], json!({ "2": 0.75 }));
    assert_near(&rounds("repeat until clock == 2")["beyond"], 0.25);
}

#[test]
fn a_loop_that_is_never_entered_has_no_rounds_for_certain() {
    let report = report("odds tests/cases/faults/loop-never-entered.harm");
    assert_eq!(
        report["measures"]["rounds"]["distribution"],
        json!({ "0": 1.0 })
    );
    assert_eq!(report["ended_by_round"], json!([1.0]));
}

#[test]
fn putting_things_off_for_ever_is_not_a_win() {
    for line in [
        "tests/cases/faults/no-stalling.harm --minimize hurt",
        "tests/odds/ledge.harm --minimize won",
    ] {
        let report = report(&format!("odds {line}"));
        assert_eq!(report.get("never_ends"), None, "{line}");
        let advice = report["best_play"].to_string();
        assert!(
            advice.contains("take cross") || advice.contains("take leap"),
            "{advice}"
        );
    }
    assert_near(
        &report("odds tests/cases/faults/no-stalling.harm --minimize hurt")["measures"]["hurt"]["mean"],
        1.5,
    );
    // Nor is putting them off until a counter is cut off.
    let counted = report("odds tests/odds/dithering.harm --minimize won");
    assert_near(&counted["measures"]["won"]["mean"], 1.0 / 3.0);
    assert_near(&counted["measures"]["scars"]["mean"], 1.0);
    let longest = harm(&["odds", "tests/odds/ledge.harm", "--maximize", "rounds"]);
    assert!(
        longest.status == 2 && longest.errors.contains("there is no best play"),
        "{}",
        longest.errors
    );
}

fn digging(lines: &str, flags: &str) -> Ran {
    let rules = std::fs::read_to_string(root().join("tests/odds/digging.ron")).unwrap();
    let text = format!("use \"digging.ron\"\nrepeat until {lines}");
    harm_on(
        &[("digging.ron", &rules), ("a.harm", &text)],
        &format!("odds a.harm --json {flags}"),
    )
}

#[test]
fn best_play_follows_a_counter_as_far_as_it_matters() {
    for (lines, flags, mean) in [
        (
            "done { turn }\nmeasure goal = gold >= 200",
            "--maximize goal",
            1.0,
        ),
        (
            "done or gold >= 200 { turn }\nmeasure goal = gold",
            "--maximize goal",
            200.0,
        ),
        // One more dig is worth it while 1/200 of the gold is less than 199/200 of a piece.
        (
            "done { push }\nmeasure goal = gold",
            "--maximize goal",
            199.0 * 0.995_f64.powi(199),
        ),
        // Neither side may dig for ever, though it never comes to the same state twice.
        (
            "done { leap }\nmeasure goal = done\nmeasure gold",
            "--maximize goal",
            0.5,
        ),
        (
            "done { await }\nmeasure goal = stuck\nmeasure gold",
            "--minimize goal --gm harsh",
            1.0,
        ),
    ] {
        let report: Value = serde_json::from_str(&digging(lines, flags).ok()).unwrap();
        assert_near(&report["measures"]["goal"]["mean"], mean);
    }
    let unbounded = digging("done { turn }\nmeasure gold", "--maximize gold");
    assert!(
        unbounded.status == 2 && unbounded.errors.contains("there is no best play"),
        "{}",
        unbounded.errors
    );
    let out_of_sight = digging(
        "done { turn }\nmeasure rich = gold >= 50000",
        "--maximize rich",
    )
    .ok();
    assert!(
        out_of_sight.contains("more than 10368 rounds was not looked at"),
        "{out_of_sight}"
    );
}

#[test]
fn what_can_go_wrong_comes_with_its_chance_and_a_way_there() {
    for (name, status, chance) in [
        ("expect-can-fail", 1, "2.78%"),
        ("can-be-refused", 2, "25.00%"),
        ("can-divide-by-zero", 2, "16.67%"),
    ] {
        let path = format!("tests/odds/errors/{name}.harm");
        let exact = harm(&["odds", &path]);
        let sampled = harm(&["sim", &path, "--trials", "1000", "--seed", "1"]);
        assert_eq!(
            (exact.status, sampled.status, exact.out, sampled.out),
            (status, status, String::new(), String::new())
        );
        assert!(
            exact.errors.contains(chance) && sampled.errors.contains("one way there"),
            "{}",
            exact.errors
        );
        assert_snapshot_beside(&path, &exact.errors);
    }
}

#[test]
fn a_seed_gives_one_sample_on_any_number_of_threads() {
    let sampled = |flags: &str| {
        report(&format!(
            "sim tests/cases/odds/duel.harm --trials 5000 {flags}"
        ))
    };
    assert_eq!(
        sampled("--seed 3 --threads 1"),
        sampled("--seed 3 --threads 3")
    );
    assert_ne!(
        sampled("--seed 3")["measures"],
        sampled("--seed 4")["measures"]
    );
}

#[test]
fn names_stay_text_in_tables_and_charts() {
    let text = "use fortuna\nlet odd = pick(\"=1+1\", \"<b>&\", \"\\u{1b}[31m\")\nmeasure odd\nmeasure -clock - 1";
    let printed = |flag: &str| {
        harm_on(
            &[("odd.harm", text)],
            format!("odds odd.harm {flag}").trim(),
        )
        .ok()
    };
    let csv = printed("--csv");
    let svg = printed("--svg");
    assert!(
        csv.contains("odd,chance,'=1+1,0.333") && csv.contains("'-clock - 1,chance,-1,1\n"),
        "{csv}"
    );
    assert!(
        svg.contains("&lt;b&gt;&amp;") && !svg.contains("<b>"),
        "{svg}"
    );
    assert!(
        [csv, svg, printed(""), printed("--json")]
            .iter()
            .all(|text| !text.contains('\u{1b}'))
    );
}
