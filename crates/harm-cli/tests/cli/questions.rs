//! Spreads, `given`, `each round` and `why`. Figures are worked out on paper, or stand in the comments of
//! `tests/cases/questions`.

use serde_json::{Value, json};

use crate::harness::{assert_within, harm_on, json_on};

const BRAWL: &str = include_str!("../../../../tests/cases/questions/brawl.harm");
const HOW_LONG: &str = include_str!("../../../../tests/cases/questions/how-long.harm");

const FALLS: &str = r#"Ruleset(format: 1, name: "Falls",
    tracks: { "hurt": Track(max: 3), "out": Flag },
    escalation: { "collapse": Rule(on_reaching: "hurt == 3", then: "out = true") },
    healing: { "fever": Window(while: "hurt == 2", after: "1h", then: "out = true") },
    moves: { "tumble": Move(roll: "1d4", results: { "1": "out = true", "2 to 4": "mark hurt 1" }) },
    choices: { "landing": Choice(options: { "hard": "mark hurt 3", "rolling": "make tumble" }) },
    events: {
        "hit": Event(takes: { "amount": Number }, then: "mark hurt amount"),
        "fall": Event(then: "ask landing"),
        "wake": Event(then: "out = false"),
        "faint": Event(then: "out = true; if hurt == 0 { refuse 'Too well to faint.' }"),
    })"#;

fn answer(scenario: &str, line: &str) -> Value {
    json_on(&[("s.harm", scenario), ("falls.ron", FALLS)], line)
}

fn measure(scenario: &str, name: &str) -> Value {
    answer(scenario, "odds s.harm")["measures"][name].clone()
}

#[track_caller]
fn assert_each(figures: &Value, expected: &[f64], tolerance: f64) {
    assert_eq!(
        figures.as_array().unwrap().len(),
        expected.len(),
        "{figures}"
    );
    for (position, expected) in expected.iter().enumerate() {
        assert_within(&figures[position], *expected, tolerance);
    }
}

/// `lines` are played under the ruleset above.
#[track_caller]
fn assert_causes(lines: &str, flags: &str, expected: &[(&str, f64)]) {
    let found = answer(
        &format!("use \"falls.ron\"\n{lines}"),
        format!("why s.harm asked {flags}").trim(),
    );
    assert_eq!(
        found["causes"].as_array().unwrap().len(),
        expected.len(),
        "{}",
        found["causes"]
    );
    for (position, (name, chance)) in expected.iter().enumerate() {
        assert_eq!(found["causes"][position]["name"], *name);
        assert_within(&found["causes"][position]["chance"], *chance, 1e-12);
    }
}

#[test]
fn the_cases_give_the_figures_in_their_comments() {
    let left = measure(BRAWL, "left");
    assert_within(&left["mean"], 0.040972012214, 1e-12);
    assert_within(&left["given"], 0.296611689815, 1e-12);
    assert_each(
        &measure(BRAWL, "falling")["by_round"],
        &[10.0, 3.75, 0.833333, 0.121528, 0.012153],
        1e-6,
    );

    let causes = &answer(BRAWL, "why s.harm dead")["causes"];
    assert_eq!(
        [&causes[0]["name"], &causes[1]["name"]],
        ["massive_damage", "three_failures"]
    );
    assert_within(&causes[0]["chance"], 0.371634837963, 1e-12);
    assert_within(&causes[1]["chance"], 0.331753472222, 1e-12);

    let rounds = measure(HOW_LONG, "rounds");
    assert_within(&rounds["sd"], 1.311714, 1e-6);
    assert_eq!(rounds["median"], 4);
    assert_eq!(
        rounds["percentiles"],
        json!({ "5": 2, "10": 3, "25": 3, "50": 4, "75": 5, "90": 6, "95": 6 })
    );
}

#[test]
fn the_spread_of_rounds_owes_nothing_to_the_horizon() {
    // A geometric wait, with one chance in 1,000 each round.
    let scenario = "let won = false\nrepeat until won { won = 1d1000 == 1 }\nmeasure rounds";
    for horizon in [0, 100] {
        let rounds =
            &answer(scenario, &format!("odds s.harm --horizon {horizon}"))["measures"]["rounds"];
        assert_within(&rounds["sd"], 1000.0 * 0.999_f64.sqrt(), 1e-7);
        assert_eq!(
            [&rounds["median"], &rounds["percentiles"]["95"]],
            [693, 2995]
        );
    }
}

#[test]
fn play_that_may_never_end_has_only_the_percentiles_that_it_reaches() {
    let scenario = "let stuck = 1d3 == 1\nrepeat until not stuck and 1d2 == 1 { }\nmeasure rounds";
    let rounds = measure(scenario, "rounds");
    assert_eq!(
        [
            &rounds["sd"],
            &rounds["median"],
            &rounds["percentiles"]["75"]
        ],
        [&json!(null), &json!(1), &json!(null)]
    );
}

#[test]
fn given_guards_the_value_and_may_never_hold() {
    let scenario = "let die = 1d4 - 1\nmeasure share = 6 / die given die > 0\nmeasure none = die given die > 3";
    let report = answer(scenario, "odds s.harm --fractions");
    assert_eq!(report["measures"]["share"]["fraction"], "11/3");
    let none = &report["measures"]["none"];
    assert_eq!(
        [&none["mean"], &none["median"], &none["given"]],
        [&json!(null), &json!(null), &json!(0.0)]
    );

    let missed = harm_on(
        &[("s.harm", &format!("{scenario}\ntarget none 0 to 9"))],
        "test s.harm",
    );
    assert_eq!(missed.status, 1);
    assert!(
        missed.errors.contains("its `given` never holds"),
        "{}",
        missed.errors
    );
}

#[test]
fn rounds_can_be_given_how_a_loop_ended_though_it_may_never() {
    // A round ends the loop one time in four. The wait tells nothing of which face it was.
    let geometric = "let face = 0\nrepeat until face in 1 to 2 { face = 1d8 }\nmeasure m = rounds given face == 1";
    let rounds = &answer(geometric, "odds s.harm --fractions --horizon 2")["measures"]["m"];
    assert_eq!(
        [&rounds["fraction"], &rounds["median"]],
        [&json!("4/1"), &json!(3)]
    );
    assert_within(&rounds["sd"], 12_f64.sqrt(), 1e-12);
    assert_within(&rounds["beyond"], 9.0 / 16.0, 1e-12);

    // With a d1 the loop never ends. With a d2 it lasts 2 rounds, and with a d3, 1.5.
    let stuck = "let sides = 1d3\nrepeat until rounds > 0 and (1d6 - 1) / (6 / sides) > 0 { }\nmeasure m = rounds given sides < 3";
    let rounds = measure(stuck, "m");
    assert_within(&rounds["given"], 1.0 / 3.0, 1e-12);
    assert_within(&rounds["mean_if_ends"], 2.0, 1e-12);
}

#[test]
fn a_rare_given_says_how_little_it_rests_on() {
    let near_the_cut = answer("let die = 1d6!\nmeasure die given die > 120", "odds s.harm");
    assert!(near_the_cut["remainder"].as_f64().unwrap() > 1e-4);

    let scenario = "let luck = 1d500\nmeasure m = 1d6 given luck == 1";
    let sampled = &answer(scenario, "odds s.harm --trials 2000 --seed 1")["measures"]["m"];
    assert!(
        sampled["mean"].is_number() && sampled["ci95"].is_null(),
        "{sampled}"
    );
}

#[test]
fn each_round_is_no_part_of_a_measures_name() {
    let scenario = "use dnd5e\nrepeat 2 { damage 1 }\nmeasure hp each round\nmeasure dead\nmeasure dead each round";
    let report = answer(scenario, "odds s.harm");
    assert_eq!(
        Vec::from_iter(report["measures"].as_object().unwrap().keys()),
        ["hp", "dead", "dead each round"]
    );
}

#[test]
fn the_new_words_are_still_free_as_names() {
    let scenario = "let given = 2\nlet each = 3\nlet round = 4\nmeasure a = given\nmeasure b = each + round given given > 1";
    let measures = &answer(scenario, "odds s.harm")["measures"];
    assert_eq!([&measures["a"]["mean"], &measures["b"]["mean"]], [2.0, 7.0]);
}

#[test]
fn a_condition_may_start_with_a_member_of_a_family() {
    let scenario = "use kodranni\nlet die = 1d2\nset harm[bleeding]=die\nmeasure m = die given harm[bleeding] > 1";
    let die = &answer(scenario, "odds s.harm")["measures"]["m"];
    assert_eq!([&die["mean"], &die["given"]], [2.0, 0.5]);
}

#[test]
fn each_round_follows_the_last_loop_and_no_later_line() {
    let scenario = "use \"falls.ron\"\nrepeat 1 { hit 1 }\nrepeat 1d2 { hit 1 }\nset hurt=0\nmeasure m = hurt each round";
    for (command, tolerance) in [
        ("odds s.harm", 1e-12),
        ("odds s.harm --maximize m", 1e-12),
        ("sim s.harm --seed 1", 0.01),
    ] {
        let hurt = &answer(scenario, &format!("{command} --horizon 3"))["measures"]["m"];
        assert_each(&hurt["by_round"], &[1.0, 2.0, 2.5, 2.5], tolerance);
        assert_eq!(hurt["mean"], 0.0);
    }
}

#[test]
fn a_cause_is_the_innermost_that_last_turned_it_true() {
    assert_causes(
        "hit 1d4\nwait 1h\nmeasure asked = out",
        "",
        &[("collapse", 0.5), ("fever", 0.25)],
    );
    assert_causes(
        "fall landing=rolling\nmeasure asked = out",
        "",
        &[("tumble", 0.25)],
    );
    assert_causes("fall\nmeasure asked = hurt > 1", "", &[("landing", 1.0)]);
    assert_causes(
        "hit 3\nif 1d4 == 1 { wake }\nfaint\nmeasure asked = out",
        "",
        &[("collapse", 0.75), ("faint", 0.25)],
    );
    assert_causes(
        "hit 1d4\nwait 1h\nmeasure asked = out given hurt < 3",
        "",
        &[("fever", 0.5)],
    );
}

#[test]
fn a_refused_event_is_no_cause() {
    assert_causes(
        "try faint\nhit 3\nmeasure asked = out",
        "",
        &[("collapse", 1.0)],
    );
}

#[test]
fn a_line_of_the_scenario_can_be_the_cause() {
    assert_causes(
        "hit 1d2-1\nmeasure asked = hurt == 0",
        "",
        &[("from the start", 0.5)],
    );
    assert_causes(
        "let luck = 1d4\nmeasure asked = luck < 2",
        "",
        &[("let luck = 1d4", 0.25)],
    );
}

#[test]
fn a_measure_is_not_true_while_it_has_no_value() {
    assert_causes(
        "hit 1d2\nmeasure asked = 2 / hurt == 2",
        "",
        &[("hit", 0.5)],
    );
    let joining = "character ana\nside foes { character bo }\nbo: hit 1d3\nmeasure asked = all(foe.out for foe in foes)";
    assert_causes(joining, "", &[("collapse", 1.0 / 3.0)]);
}

#[test]
fn why_follows_best_play() {
    let lines = "fall\nmeasure asked = out";
    assert_causes(lines, "", &[("collapse", 1.0)]);
    assert_causes(lines, "--minimize asked", &[("tumble", 0.25)]);
    let found = answer(
        &format!("use \"falls.ron\"\n{lines}"),
        "why s.harm asked --minimize asked",
    );
    assert_eq!(found["way"]["chance"], 0.25);
    assert!(
        found["way"]["steps"]
            .as_array()
            .unwrap()
            .iter()
            .any(|step| step["taken"] == "rolling")
    );
}

#[test]
fn a_sampled_why_has_intervals_and_a_way() {
    let found = answer(BRAWL, "why s.harm dead --trials 20000 --seed 1");
    assert_eq!(found["method"], "sampled");
    for end in [0, 1] {
        assert_within(&found["causes"][0]["ci95"][end], 0.3716, 0.015);
    }
    assert_eq!(found["way"]["chance"], json!(null));
    assert!(
        found["way"]["steps"]
            .as_array()
            .unwrap()
            .iter()
            .any(|step| step["name"] == "dead")
    );
}

#[test]
fn advice_says_what_following_it_costs() {
    // The best call is the parity of a d40, which no short list of bounds can tell.
    let rules = r#"Ruleset(format: 1, name: "Parity", tracks: { "won": Flag, "die": Number },
        choices: { "call": Choice(options: { "odd": "won = die / 2 * 2 != die", "even": "won = die / 2 * 2 == die" }) },
        events: { "play": Event(then: "die = roll throw 1d40; ask call") })"#;
    let files = [
        ("s.harm", "use \"r.ron\"\nplay\nmeasure won"),
        ("r.ron", rules),
    ];
    let report = json_on(&files, "odds s.harm --maximize won");
    assert_within(&report["measures"]["won"]["mean"], 1.0, 1e-12);

    // The lines are followed here as a reader would.
    let lines: Vec<&str> = report["best_play"]
        .as_array()
        .unwrap()
        .iter()
        .map(|line| line.as_str().unwrap())
        .collect();
    let (cost, advice) = lines.split_last().unwrap();
    let applies = |line: &&&str, die: i64| {
        let numbers: Vec<i64> = line
            .split(' ')
            .filter_map(|word| word.parse().ok())
            .collect();
        match numbers[..] {
            [bound] if line.contains("at most") => die <= bound,
            [bound] if line.contains("at least") => die >= bound,
            [only] => die == only,
            [low, high] => (low..=high).contains(&die),
            _ => true,
        }
    };
    let wins = |die: &i64| {
        advice
            .iter()
            .find(|line| applies(line, *die))
            .unwrap()
            .contains("take odd")
            == (die % 2 == 1)
    };
    let chance = (1..=40).filter(wins).count() as f64 / 40.0;
    assert_within(&report["mean_by_advice"], chance, 1e-12);
    assert!(
        cost.contains(&format!(
            "gives won {:.2}%, against 100.00%",
            chance * 100.0
        )),
        "{cost}"
    );
}

#[test]
fn a_table_has_no_run_of_rows_that_say_nothing() {
    let text = |scenario: &str| harm_on(&[("s.harm", scenario)], "odds s.harm").ok();
    assert!(text("measure 1d30").contains("\n  17  3.33%"));
    let late = text("let total = 0\nrepeat 60 until total >= 90 { total += 1d4 }\nmeasure rounds");
    assert!(
        !late.contains(" 0.00%") && late.matches("100.00%").count() <= 1,
        "{late}"
    );
    assert!(late.contains("median 36, middle 90% from "), "{late}");
}

#[test]
fn a_wrong_question_says_what_to_write() {
    for (lines, command, words) in [
        (
            "measure hp each round",
            "odds s.harm",
            "inside `repeat 10 { … }`",
        ),
        (
            "if 1d2 == 1 { repeat 2 { damage 1 } }\nmeasure hp each round",
            "odds s.harm",
            "out of its `if`",
        ),
        (
            "repeat 2 { damage 1 }\nmeasure hp + 1d4 each round",
            "odds s.harm",
            "keep the result in a `let`",
        ),
        (
            "repeat 2 { damage 1 }\nmeasure hp / rounds each round",
            "odds s.harm",
            "`given rounds > 0`",
        ),
        (
            "repeat 2 { damage 1 }\nlet left = hp\nmeasure left each round",
            "odds s.harm",
            "no later line has happened",
        ),
        ("measure hp given 3", "odds s.harm", "true or false"),
        ("measure hp", "why s.harm hp", "`measure bad = hp >= 3`"),
        ("measure dead", "why s.harm daed", "did you mean `dead`"),
        (
            "measure luck = 1d6 > 3",
            "why s.harm luck",
            "`let luck = 1d6`",
        ),
        (
            "measure left = hp given not dead",
            "odds s.harm --maximize left",
            "a measure of all play",
        ),
        (
            "measure dead",
            "why s.harm dead --minimize dead --trials 9",
            "cannot be found by sampling",
        ),
    ] {
        let ran = harm_on(&[("s.harm", &format!("use dnd5e\n{lines}"))], command);
        assert_eq!(ran.status, 2, "{lines}");
        assert!(ran.errors.contains(words), "{}", ran.errors);
    }
}
