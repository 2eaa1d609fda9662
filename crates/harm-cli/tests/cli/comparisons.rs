//! `harm tune` and `harm levers`, and sampling in every comparison.

use serde_json::{Value, json};

use crate::harness::{assert_within, harm_on, json_on};

const BRAWL: &str = include_str!("../../../../tests/cases/questions/brawl.harm");
const ONE_IN_TEN: &str = include_str!("../../../../tests/cases/questions/one-in-ten.harm");

/// Each blow deals its amount, and `edge`, less `guard`. Every figure below is a sum of those.
const BLOWS: &str = r#"Ruleset(format: 1, name: "Blows",
    settings: { "edge": Setting(min: 0, default: 0), "doubled": Setting(default: false), "weapon": Setting(default: "1d6") },
    stats: { "guard": Number(min: 0, max: 3, default: 1), "size": OneOf(options: ["small", "middling", "large"], default: "middling") },
    tracks: { "hurt": Number },
    events: { "hit": Event(takes: { "amount": Number },
        then: "hurt += (amount + edge - guard) * (if doubled then 2 else 1) + (if size == large then 10 else 0)") })"#;

const AMBUSH: &str = "use \"blows.ron\"
    side party { character ana guard=3; character bo guard=1d2 }
    side goblins { characters 2 goblin }
    everyone: hit 5
    measure hurt = sum(one.hurt for one in everyone)";

fn answer(scenario: &str, line: &str) -> Value {
    json_on(&[("s.harm", scenario), ("blows.ron", BLOWS)], line)
}

fn each<'a>(list: &'a Value, pointer: &str) -> Vec<&'a Value> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item.pointer(pointer).unwrap())
        .collect()
}

#[test]
fn tune_finds_every_fit_or_else_the_nearest() {
    let tuned = answer(ONE_IN_TEN, "tune s.harm max_hp=8..25");
    assert_eq!(each(&tuned["fits"], "/values/max_hp"), [19, 20]);

    let missed = harm_on(&[("s.harm", ONE_IN_TEN)], "tune s.harm max_hp=8..15 --json");
    assert_eq!(missed.status, 1);
    let missed: Value = serde_json::from_str(&missed.out).unwrap();
    assert_eq!(missed["fits"], json!([]));
    assert_eq!(
        each(&missed["nearest"], "/values/max_hp"),
        [15, 14, 13, 12, 11]
    );
}

#[test]
fn tune_holds_every_target_over_three_axes() {
    let scenario = "use \"blows.ron\"\nhit 4\nmeasure hurt\nmeasure guard\ntarget hurt 6 to 6\ntarget guard 0 to 1";
    let tuned = answer(
        scenario,
        "tune s.harm edge=0..2 guard=0..3 doubled=false,true",
    );
    let expected = [
        json!({ "edge": 0, "guard": 1, "doubled": true }),
        json!({ "edge": 2, "guard": 0, "doubled": false }),
    ];
    assert_eq!(
        each(&tuned["fits"], "/values"),
        [&expected[0], &expected[1]]
    );
}

#[test]
fn a_sampled_tune_says_which_points_are_in_doubt() {
    let scenario = "use \"blows.ron\"\nhit 1d2\nmeasure hurt\ntarget hurt 1.5 to 3";
    let tuned = answer(scenario, "tune s.harm edge=0..3 --trials 1000 --seed 1");
    assert_eq!(each(&tuned["in_doubt"], "/values/edge"), [1]);
}

#[test]
fn levers_of_one_character_go_by_bare_names() {
    let lever = &answer(BRAWL, "levers s.harm dead")["levers"][0];
    assert_eq!(lever["name"], "max_hp");
    assert_within(&lever["down"], 0.794976, 1e-6);
    assert_within(&lever["up"], 0.597569, 1e-6);
}

#[test]
fn levers_move_settings_counts_and_the_stats_of_each_line_and_side() {
    // Ana takes 2, Bo 3.5 and each goblin 4.
    let found = answer(AMBUSH, "levers s.harm hurt");
    assert_eq!(found["mean"], 13.5);
    assert_eq!(found["left_out"], json!(["weapon"]));
    let levers = found["levers"].as_array().unwrap().iter();
    let rows: Vec<Value> = levers
        .map(|lever| json!([lever["name"], lever["down"], lever["up"]]))
        .collect();
    let expected = json!([
        ["party.size", 13.5, 33.5],
        ["goblins.size", 13.5, 33.5],
        ["doubled", null, 27.0],
        ["ana.size", 13.5, 23.5],
        ["bo.size", 13.5, 23.5],
        ["goblin", 9.5, 17.5],
        ["edge", null, 17.5],
        ["goblins.guard", 15.5, 11.5],
        ["party.guard", 15.5, 12.5],
        ["bo.guard", 14.5, 12.5],
        ["ana.guard", 14.5, null],
    ]);
    assert_eq!(json!(rows), expected);
    assert_eq!(
        each(
            &answer(AMBUSH, "levers s.harm hurt goblin.guard edge")["levers"],
            "/name"
        ),
        ["goblin.guard", "edge"]
    );
}

#[test]
fn a_stat_that_seldom_varies_is_moved_as_it_is_written() {
    let scenario =
        "use \"blows.ron\"\ncharacter guard=(if 1d1000 == 1 then 2 else 1)\nhit 5\nmeasure hurt";
    let lever = &answer(scenario, "levers s.harm hurt guard")["levers"][0];
    assert_eq!(lever["value"], json!(null));
    assert_within(&lever["down"], 4.999, 1e-12);
}

#[test]
fn lines_that_share_a_name_each_move_from_their_own_value() {
    let scenario = "use \"blows.ron\"\ncharacter ana guard=1\nleave ana\ncharacter ana guard=3\nhit 5\nmeasure hurt";
    let levers = &answer(scenario, "levers s.harm hurt")["levers"];
    let guards: Vec<&Value> = levers
        .as_array()
        .unwrap()
        .iter()
        .filter(|lever| lever["name"] == "ana.guard")
        .collect();
    assert_eq!(guards.len(), 1);
    assert_eq!([&guards[0]["down"], &guards[0]["up"]], [3.0, 2.0]);
}

#[test]
fn levers_are_ranked_though_play_may_never_end() {
    let scenario =
        "use \"blows.ron\"\nlet blow = 1d2\nrepeat until hurt >= 4 { hit blow }\nmeasure rounds";
    let lever = &answer(scenario, "levers s.harm rounds size doubled")["levers"][0];
    assert_eq!(
        [&lever["name"], &lever["up"], &lever["swing"]],
        [&json!("size"), &json!(1.0), &json!(3.0)]
    );

    let unmoved = scenario.replace("measure rounds", "measure m = 7");
    let files = [("s.harm", unmoved.as_str()), ("blows.ron", BLOWS)];
    let table = harm_on(&files, "levers s.harm m doubled size").ok();
    assert!(
        table.contains("A step makes no difference: doubled\n"),
        "{table}"
    );
}

#[test]
fn one_characters_value_wins_over_their_sides_in_either_order() {
    for axes in ["ana.guard=0,2 party.guard=1", "party.guard=1 ana.guard=0,2"] {
        let swept = answer(AMBUSH, &format!("sweep s.harm {axes}"));
        assert_eq!(each(&swept["points"], "/measures/hurt/mean"), [17.0, 15.0]);
    }
}

#[test]
fn a_step_that_cannot_be_played_says_why() {
    let scenario = format!("{AMBUSH}\nmeasure last_one = goblin2.hurt");
    let lever = &answer(&scenario, "levers s.harm hurt goblin")["levers"][0];
    assert_eq!(lever["down"], json!(null));
    assert!(
        lever["lower"]["problem"]
            .as_str()
            .unwrap()
            .contains("goblin2")
    );
}

#[test]
fn a_sweep_varies_a_count_and_a_sides_stat() {
    let swept = answer(AMBUSH, "sweep s.harm goblin=1,4 goblins.guard=0,3");
    assert_eq!(
        each(&swept["points"], "/measures/hurt/mean"),
        [10.5, 7.5, 25.5, 13.5]
    );
}

#[test]
fn two_rulesets_meet_the_same_blows() {
    let rolling = BLOWS.replace(
        "then: \"hurt +=",
        "then: \"let noise = roll noise 3d6; hurt += noise - noise +",
    );
    let scenario = "use \"blows.ron\"\nrepeat 5 { hit 1d20 }\nmeasure hurt";
    let files = [
        ("s.harm", scenario),
        ("blows.ron", BLOWS),
        ("rolling.ron", &rolling),
    ];
    let diff = json_on(&files, "diff s.harm blows.ron rolling.ron --trials 500");
    assert_eq!(diff["before"]["measures"], diff["after"]["measures"]);
    assert!(diff["after"]["measures"]["hurt"]["ci95"].is_array());

    // With the same blows, each step of `edge` adds just 5.
    let lever = &answer(scenario, "levers s.harm hurt edge --trials 500")["levers"][0];
    assert_within(&lever["swing"], 5.0, 1e-9);
}

#[test]
fn or_sample_samples_only_what_is_too_large() {
    let scenario = "use \"blows.ron\"\nrepeat 1 + 40 * edge { hit 1d1000 }\nmeasure hurt";
    let flags = "--or-sample --trials 200 --work 0.02";
    assert_eq!(
        answer(scenario, &format!("odds s.harm {flags}"))["method"],
        "exact"
    );
    let swept = answer(scenario, &format!("sweep s.harm edge=0..1 {flags}"));
    assert_eq!(each(&swept["points"], "/method"), ["exact", "sampled"]);

    let files = [("s.harm", scenario), ("blows.ron", BLOWS)];
    let text = harm_on(&files, &format!("odds s.harm --set edge=1 {flags}")).ok();
    assert!(
        text.starts_with("Too large to solve exactly, so sampled from 200 trials"),
        "{text}"
    );
}

#[test]
fn a_diff_leads_with_its_means_and_keeps_values_in_order() {
    let keen = "Ruleset(format: 1, name: \"Keen\", extends: \"blows.ron\", settings: { \"edge\": Change(2) })";
    let scenario = "use \"blows.ron\"\nhit 1d3+7\nmeasure hurt\nmeasure bad = hurt > 9";
    let files = [
        ("s.harm", scenario),
        ("blows.ron", BLOWS),
        ("keen.ron", keen),
    ];
    let text = harm_on(&files, "diff s.harm blows.ron keen.ron").ok();
    let rows = text.lines().skip(2).take_while(|line| !line.is_empty());
    let labels: Vec<&str> = rows
        .map(|line| line.trim().split("  ").next().unwrap())
        .collect();
    assert_eq!(
        labels,
        [
            "mean hurt",
            "bad = true",
            "hurt = 7",
            "hurt = 8",
            "hurt = 10",
            "hurt = 11"
        ]
    );
}

#[test]
fn a_long_list_of_rules_is_summed_up_unless_all_are_asked_for() {
    let files = [("s.harm", ONE_IN_TEN)];
    let short = harm_on(&files, "diff s.harm dnd5e dnd5e_combat").ok();
    assert!(
        short.contains("events: adds roll_initiative, attack"),
        "{short}"
    );
    let long = harm_on(&files, "diff s.harm dnd5e dnd5e_combat --all-rules").ok();
    assert!(long.contains("events › attack"), "{long}");
}

#[test]
fn a_wrong_comparison_says_what_to_write() {
    let untargeted = "use dnd5e\nmeasure dead";
    for (scenario, command, words) in [
        (
            untargeted,
            "tune s.harm max_hp=1..3",
            "`target dead 8% to 12%`",
        ),
        (ONE_IN_TEN, "tune s.harm max_hp=9..3", "the lower first"),
        (ONE_IN_TEN, "tune s.harm max_hp=", "write a range"),
        (ONE_IN_TEN, "tune s.harm max_hp=1..999", "narrow the range"),
        (
            ONE_IN_TEN,
            "tune s.harm a=1..99 b=1..99 c=1..99",
            "the limit is 40000",
        ),
        (
            ONE_IN_TEN,
            "levers s.harm dead max_hq",
            "did you mean `max_hp`",
        ),
        (AMBUSH, "sweep s.harm goblin=0..2", "1 or more"),
        (
            AMBUSH,
            "sweep s.harm goblin.guard=0,1 goblins.guard=2",
            "would change nothing",
        ),
        (AMBUSH, "sweep s.harm gobiln=1..2", "a count: goblin"),
    ] {
        let ran = harm_on(&[("s.harm", scenario), ("blows.ron", BLOWS)], command);
        assert_eq!(ran.status, 2, "{command}");
        assert!(ran.errors.contains(words), "{}", ran.errors);
    }
}
