//! Hover, problems, colours, the outline and the odds of measures.

use std::ops::ControlFlow;

use harm_editor::Sort;

use crate::files::{Files, GRIM, edited};

fn scenario(lines: &str) -> Files {
    Files::new(&[
        ("s.harm", &format!("use \"grim.ron\"\n{lines}")),
        ("grim.ron", GRIM),
    ])
}

fn hover(files: Files) -> String {
    let hover = files.first().hover(files.cursor);
    hover.map_or("nothing".into(), |hover| {
        format!("{}, {}", hover.name, hover.detail)
    })
}

#[test]
fn a_name_shows_its_type_and_range() {
    let in_grim =
        |old: &str, new: &str| hover(Files::new(&[("grim.ron", &GRIM.replace(old, new))]));
    assert_eq!(
        in_grim("== limit", "== li‸mit"),
        "limit, setting: a number of 1 or more, 4 unless changed"
    );
    assert_eq!(
        in_grim("> grit", "> grit‸"),
        "grit, stat: a number from 0 to 3"
    );
    assert_eq!(
        in_grim("+ bonus", "+ ‸bonus"),
        "bonus, parameter: a number of 0 or more, `0` unless given"
    );
    assert_eq!(
        in_grim("wounds total", "wounds to‸tal"),
        "total, name for a value: a number"
    );
    assert_eq!(
        hover(scenario("h‸it axe")),
        "hit, event: takes `weapon` and `bonus`"
    );
    assert_eq!(hover(scenario("hit a‸xe")), "axe, option of `weapons`");
    assert_eq!(
        hover(scenario("wait 2 sce‸nes")),
        "scene, unit of story time"
    );
    assert_eq!(
        hover(scenario("expect m‸in(1, 2) == 1")),
        "min, built-in: `min(a, b, …)`"
    );

    // The file need not be finished.
    assert_eq!(
        in_grim("1d6 > grit\") },", "1d6 > gr‸it +"),
        "grit, stat: a number from 0 to 3"
    );
}

#[test]
fn dice_show_their_mean_and_range() {
    let dice = |line: &str| hover(scenario(line));
    assert_eq!(dice("let x = 2‸d6+3"), "2d6+3, dice: mean 10, from 5 to 15");
    assert_eq!(
        dice("let x = grit + d‸20 - 1"),
        "d20 - 1, dice: mean 9.5, from 0 to 19"
    );
    assert_eq!(
        dice("let x = grit * 2 + 1‸d8"),
        "1d8, dice: mean 4.5, from 1 to 8"
    );
    assert_eq!(
        dice("let x = grit - 1‸d8 + 1"),
        "1d8, dice: mean 4.5, from 1 to 8"
    );
    assert_eq!(
        dice("let x = highest(2‸d20)"),
        "highest(2d20), dice: mean 13.825, from 1 to 20"
    );
    assert_eq!(dice("let x = 1‸d6!"), "1d6!, dice: mean 4.2, from 1 up");
    assert_eq!(
        dice("let x = 1‸d4ro<=1"),
        "1d4ro<=1, dice: mean 2.875, from 1 to 4"
    );
    assert_eq!(dice("let x = ‸d%"), "d%, dice: mean 50.5, from 1 to 100");
    for apart in [
        "hit axe ‸1d6 -1",
        "let x = ‸1d6\n- 1",
        "let x = round_up(‸1d6/2)",
    ] {
        assert_eq!(dice(apart), "1d6, dice: mean 3.5, from 1 to 6", "{apart}");
    }
    assert_eq!(dice("let x = 1‸2"), "nothing");
    assert_eq!(dice("wait 3‸d"), "nothing");
    assert_eq!(
        hover(Files::new(&[(
            "grim.ron",
            &GRIM.replace("roll fate 1d6", "2 * roll fate 1‸d6 + 2")
        )])),
        "1d6, dice: mean 3.5, from 1 to 6"
    );
}

#[test]
fn each_did_you_mean_is_a_fix() {
    for (right, wrong) in [
        ("mark wounds", "mark wunds"),
        ("mark wounds", "mrak wounds"),
        ("Track(", "Trak("),
        ("heals:", "heal:"),
        ("heals: \"wounds\"", "heals: \"wound\""),
        ("ask brace", "ask brase"),
        ("weapon.bite", "weapon.bit"),
        ("{wounds}", "{wuonds}"),
    ] {
        let files = Files::new(&[("grim.ron", &GRIM.replace(right, wrong))]);
        let fixes = Vec::from_iter(
            files
                .first()
                .problems()
                .into_iter()
                .filter_map(|problem| problem.fix),
        );
        assert_eq!(edited(&files.sources[0], &fixes).text(), GRIM, "{wrong}");
    }
}

#[test]
fn another_files_error_is_shown_where_that_file_is_named() {
    let broken = GRIM.replace("mark wounds", "mark wunds");
    let files = Files::new(&[
        ("s.harm", "# A test\nuse \"grim.ron\""),
        ("grim.ron", &broken),
    ]);
    let [problem] = &files.first().problems()[..] else {
        panic!()
    };
    assert_eq!(
        problem.message,
        "in grim.ron, line 19: no track is called `wunds`"
    );
    assert_eq!(
        files.show(problem.at.as_ref().unwrap()),
        "s.harm:2 \"grim.ron\""
    );
    assert_eq!(
        files.show(problem.related[0].at.as_ref().unwrap()),
        "grim.ron:19 wunds"
    );
    assert!(problem.fix.is_none());
}

#[test]
fn another_programs_ron_file_gets_nothing() {
    for text in [
        "",
        "(entities: {",
        "// Ruleset\nScene(scale: 1.5)",
        "#![enable(implicit_some)]\n[1, 2]",
    ] {
        let files = Files::new(&[("scene.ron", text)]);
        let document = files.first();
        assert!(
            document.problems().is_empty()
                && document.tokens().is_empty()
                && document.outline().is_empty(),
            "{text}"
        );
    }
    assert_eq!(
        Files::new(&[("new.ron", "// Mine\nRuleset(")])
            .first()
            .problems()
            .len(),
        1
    );
}

#[test]
fn code_is_coloured_and_words_are_not() {
    let files = Files::new(&[("grim.ron", GRIM)]);
    let document = files.first();
    let on_line = |line| {
        let tokens = document
            .tokens()
            .iter()
            .filter(|token| token.at.line == line);
        Vec::from_iter(tokens.map(|token| (files.text_at(&token.at), token.sort)))
    };
    assert_eq!(
        on_line(9),
        [
            ("wounds", Sort::Track),
            ("Track", Sort::Kind),
            ("limit", Sort::Setting)
        ]
    );
    assert_eq!(
        on_line(15),
        [
            ("mending", Sort::Window),
            ("Window", Sort::Kind),
            ("2", Sort::Number),
            ("scenes", Sort::Unit),
            ("wounds", Sort::Track)
        ]
    );
    assert_eq!(
        on_line(19),
        [
            ("mark", Sort::Keyword),
            ("wounds", Sort::Track),
            ("total", Sort::Local),
            (";", Sort::Sign),
            ("ask", Sort::Keyword),
            ("brace", Sort::Choice)
        ]
    );
    assert_eq!(
        on_line(20),
        [
            ("note", Sort::Keyword),
            ("'That makes {", Sort::Text),
            ("wounds", Sort::Track),
            ("}.'", Sort::Text)
        ]
    );
}

#[test]
fn an_outline_has_sections_or_named_lines() {
    let outline = |files: Files| {
        let document = files.first();
        let lines = document.outline().iter().map(|heading| {
            let children: Vec<&str> = heading
                .children
                .iter()
                .map(|child| child.name.as_str())
                .collect();
            format!("{} {}", heading.name, children.join(" "))
                .trim()
                .to_string()
        });
        lines.collect::<Vec<_>>().join("; ")
    };
    let cut_short = &GRIM[..GRIM.find("\"scars\"").unwrap()];
    assert_eq!(
        outline(Files::new(&[("grim.ron", cut_short)])),
        "settings limit; tables weapons; stats armour grit; tracks wounds dead"
    );
    assert_eq!(
        outline(scenario(
            "side party { character ana; characters 2 guard }\nlet x = 1\ncase \"one\" { measure ana.dead }"
        )),
        "party ana guard; x; one ana.dead"
    );
}

#[test]
fn each_measure_has_its_odds() {
    let odds = |text: &str| {
        let files = Files::new(&[("s.harm", text)]);
        let odds = files.first().measure_odds(|_| ControlFlow::Continue(()));
        Vec::from_iter(
            odds.iter()
                .map(|own| format!("{}: {}", own.at.line, own.text)),
        )
    };
    assert_eq!(
        odds("let die = 1d6\nmeasure die > 4 # high\nmeasure die\nmeasure die given die > 4"),
        [
            "2: 33.33%",
            "3: mean 3.5000",
            "4: mean 5.5000, in 33.33% of plays"
        ]
    );
    let cases = "use fortuna\ncharacter clock=5\nharm 1\nmeasure dead\ncase \"a\" miracle_on=12 { }\ncase \"b\" miracle_on=2 { }";
    assert_eq!(odds(cases), ["4: a: 97.22%; b: 0.00%"]);
    assert_eq!(
        odds("let stuck = 1d4 == 1\nrepeat until not stuck { }\nmeasure rounds"),
        ["3: mean 0.0000 if play ends (no end: 25.00%)"]
    );
    assert_eq!(
        odds("let die = 1d6\nexpect die > 1\nmeasure die"),
        ["3: no odds: a check can fail"]
    );
    assert!(odds("let a = 1d100000\nlet b = 1d100000\nmeasure a * b > 9")[0].contains("(sampled"));
    assert!(odds("measure dead +").is_empty());
    assert!(odds("measure 1d4\ncase \"a\" { }\ncase \"b\" { expect x }").is_empty());
}
