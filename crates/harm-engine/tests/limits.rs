//! Input that asks for too much is refused by a limit's name, on a stack of 1 MB.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

use harm_engine::{
    Error, Game, Limits, LoadOptions, Playthrough, Ruleset, Scenario, Source,
    machine::{Purpose, Shortcuts, compile_scenario},
};

/// The default limits on shape, and lower ones on work, so that each test is quick.
fn limits() -> Limits {
    let mut limits = Limits::default();
    limits.rule_size = 100_000;
    limits.load_steps = 1_000_000;
    limits.event_steps = 100_000;
    limits.scenario_steps = 5_000_000;
    limits.trace_length = 10_000;
    limits
}

/// A ruleset with the number `hp`, these sections, and an event `act` with these steps.
fn rules(sections: &str, steps: &str) -> String {
    format!(
        r#"Ruleset(format: 1, name: "Test", stats: {{ "hp": Number(min: Unlimited) }}, {sections}
           events: {{ "act": Event(then: "{steps}") }})"#
    )
}

fn each(count: usize, one: impl Fn(usize) -> String) -> String {
    (0..count).map(one).collect()
}

fn names(count: usize) -> String {
    format!("[{}]", each(count, |at| format!("\"m{at}\",")))
}

fn play_within(limits: Limits, rules: &str, lines: &str) -> Result<Playthrough, Error> {
    let play = || {
        let options = LoadOptions::new()
            .limits(limits)
            .rules(Source::new("test.ron", rules));
        let mut played = Playthrough::new(
            &Scenario::load(Source::new("test.harm", lines), &options)?,
            1,
        );
        played.error.take().map_or(Ok(played), Err)
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(1 << 20)
            .spawn_scoped(scope, play)
            .unwrap()
            .join()
            .unwrap()
    })
}

#[track_caller]
fn fails(words: &str, rules: &str, lines: &str) {
    let error = play_within(limits(), rules, lines)
        .map(drop)
        .expect_err(words);
    assert!(
        error.to_string().contains(words) && error.problems()[0].at.is_some(),
        "{error}"
    );
}

/// As an expression, in a rule and on a line.
#[track_caller]
fn fails_in_both(words: &str, expression: &str) {
    fails(words, &rules("", &format!("hp = {expression}")), "act");
    fails(
        words,
        &rules("", "hp = 1"),
        &format!("let x = {expression}"),
    );
}

#[test]
fn deep_nesting() {
    for (open, close) in [
        ("(", ")"),
        ("[", "]"),
        ("-", ""),
        ("not ", ""),
        ("if true then ", " else 1"),
        ("min(1, ", ")"),
    ] {
        fails_in_both(
            "`nesting` limit",
            &format!("{}1{}", open.repeat(40_000), close.repeat(40_000)),
        );
    }
    fails_in_both("`nesting` limit", &format!("hp{}", ".a".repeat(4_000)));
    let blocks = "if true {".repeat(50_000) + &"}".repeat(50_000);
    fails("`nesting` limit", &rules("", &blocks), "");
    fails("`nesting` limit", &rules("", ""), &blocks);
    for (open, close) in [("[", "]"), ("A(", ")"), ("(a: ", ")")] {
        fails(
            "`nesting` limit",
            &rules(
                &format!("about: {}1{},", open.repeat(2_000), close.repeat(2_000)),
                "",
            ),
            "",
        );
    }
}

#[test]
fn long_chains_of_rules_in_either_order() {
    type Link = fn(usize) -> String;
    let links: [(&str, &str, Link); 4] = [
        ("values", r#""hp""#, |at| format!(r#""l{at} + 1""#)),
        ("procedures", r#"Procedure(then: "hp = 1")"#, |at| {
            format!(r#"Procedure(then: "if hp > 0 {{ do l{at} }}")"#)
        }),
        ("choices", r#"Choice(options: { "a": Nothing })"#, |at| {
            format!(r#"Choice(options: {{ "a": "ask l{at}" }})"#)
        }),
        ("tracks", "Number", |at| {
            format!(r#"Track(max: 1, overflow: "l{at}")"#)
        }),
    ];
    for (section, last, link) in links {
        for chain in [
            each(300, |at| format!("\"l{}\": {},", at + 1, link(at))),
            each(300, |at| format!("\"l{}\": {},", 300 - at, link(299 - at))),
        ] {
            let steps = if section == "choices" { "ask l300" } else { "" };
            fails(
                "`nesting` limit",
                &rules(&format!("{section}: {{ {chain} \"l0\": {last} }},"), steps),
                "",
            );
        }
    }
}

#[test]
fn the_deepest_that_is_allowed_plays() {
    let deep = |inner: &str| format!("{}{inner}{}", "max(0, ".repeat(15), ")".repeat(15));
    let values = each(6, |at| {
        format!(r#""v{}": "{}","#, at + 1, deep(&format!("v{at} + 1")))
    });
    let rules = rules(&format!(r#"values: {{ {values} "v0": "hp" }},"#), "hp = v6");
    let sum = format!("{}hp{}", "(1 + ".repeat(31), ")".repeat(31));
    let lines = format!(
        "{} act; expect {sum} == 37 {}",
        "repeat 1 {".repeat(32),
        "}".repeat(32)
    );
    play_within(limits(), &rules, &lines).unwrap();
}

#[test]
fn brackets_that_never_close_are_refused_in_good_time() {
    for open in [
        "a[",
        "min(",
        "a.b(",
        "roll a (",
        "if 1 then 1 else if ",
        "if 1 then 1 else if 1 then ",
    ] {
        fails_in_both("this stops short", &open.repeat(30));
    }
    // Read with the apostrophe as a quote, these brackets would be outside any text.
    fails(
        "apostrophe",
        &rules("", ""),
        &format!("act x' \" '{}\"", "(".repeat(100_000)),
    );
}

#[test]
fn long_things() {
    fails_in_both("`expression_length` limit", &("1+".repeat(400_000) + "1"));
    fails_in_both(
        "`expression_length` limit",
        &format!("1{}+ 1", " ".repeat(100_000)),
    );
    fails_in_both("`text_length` limit", &format!("'{}'", "x".repeat(20_000)));
    fails(
        "`name_length` limit",
        &rules(
            &format!(r#"tracks: {{ "{}": Flag }},"#, "x".repeat(300)),
            "",
        ),
        "",
    );
    fails(
        "`ruleset_size` limit",
        &rules("", &" ".repeat(1_000_000)),
        "",
    );
    fails("`file_size` limit", &rules("", ""), &" ".repeat(8_000_001));
    fails(
        "`scenario_length` limit",
        &rules("", ""),
        &"a;".repeat(250_001),
    );
    fails(
        "test.harm:1:100001: no event is called `akt`",
        &rules("", ""),
        &(" ".repeat(100_000) + "akt"),
    );
}

#[test]
fn many_things() {
    let family = |count| {
        format!(
            r#"tracks: {{ "parts": Track(members: {}) }},"#,
            names(count)
        )
    };
    let choice = |option: &str| {
        format!(r#"choices: {{ "which": Choice(options: {{ "some": {option} }}) }},"#)
    };
    fails("`dice` limit", &rules("", "hp = roll it 2000000000d6"), "");
    fails(
        "`dice` limit",
        &rules("", "hp = roll it dice(hp, 6)"),
        "character hp=2000000000 \n act",
    );
    fails("`list_length` limit", &rules(&family(5_000), ""), "");
    fails(
        "`list_length` limit",
        &rules(r#"tracks: { "cuts": List() },"#, "add cuts 'Cut'"),
        "repeat 2000 { act }",
    );
    fails(
        "`list_length` limit",
        &rules(&choice(r#"Each(of: "n in 0 to 2000000000")"#), "ask which"),
        "act",
    );
    fails(
        "`event_steps` limit",
        &rules(
            &(family(60) + &choice(r#"Several(of: "part in parts", if: "m59 in some")"#)),
            "ask which",
        ),
        "act",
    );
    fails(
        "`list_length` limit",
        &rules("", ""),
        &each(1_001, |at| format!("character c{at}\n")),
    );
}

#[test]
fn what_doubles_at_each_level() {
    let section = |name: &str, first: &str, twice: &dyn Fn(usize) -> String, levels| {
        format!(
            "{name}: {{ \"l0\": {first}, {} }},",
            each(levels, |at| format!("\"l{}\": {},", at + 1, twice(at)))
        )
    };
    let values = |levels| {
        section(
            "values",
            r#""hp""#,
            &|at| format!(r#""l{at} + l{at}""#),
            levels,
        )
    };
    let procedures = section(
        "procedures",
        r#"Procedure(then: "hp += 1")"#,
        &|at| format!(r#"Procedure(then: "do l{at}; do l{at}")"#),
        40,
    );
    let ask = |steps: String| format!(r#"Choice(options: {{ "a": "{steps}" }})"#);
    fails("`rule_size` limit", &rules(&values(40), ""), "");
    fails("`rule_size` limit", &rules(&procedures, ""), "");
    fails(
        "`load_steps` limit",
        &rules(
            &section(
                "choices",
                &ask("hp += 1".into()),
                &|at| ask(format!("ask l{at}; ask l{at}")),
                40,
            ),
            "ask l40",
        ),
        "",
    );
    // An answer is written out at each roll that it answers, and each line is compiled by itself.
    fails(
        "`rule_size` limit",
        &rules(&values(12), &"hp = roll it 1d6;".repeat(100)),
        "act it=l12",
    );
    fails(
        "`scenario_steps` limit",
        &rules(&values(12), ""),
        &each(900, |at| format!("let x = l12 + l12 + l12 + {at}\n")),
    );
}

#[test]
fn what_multiplies() {
    let family = |more: &str| {
        format!(
            r#"tracks: {{ "parts": Track(members: {}, {more}) }},"#,
            names(900)
        )
    };
    let watchers = each(200, |at| {
        format!(
            r#""r{at}": Rule(for_each: "part in parts", on_change: "parts[part]", then: "hp += 1"),"#
        )
    });
    fails(
        "`load_steps` limit",
        &rules(
            &format!("{} escalation: {{ {watchers} }},", family("")),
            "m0 = 1",
        ),
        "",
    );
    fails(
        "`rule_size` limit",
        &rules(&family(&format!("labels: {}", names(900))), ""),
        "",
    );
    let crowd = each(900, |at| format!("character c{at}\n"));
    fails(
        "`load_steps` limit",
        &rules("", ""),
        &(crowd + &"wait 1h\n".repeat(1_000)),
    );
    fails(
        "`trace_length` limit",
        &rules("", &format!("note '{}'", "x".repeat(9_000))),
        "repeat 1000 { act }",
    );
}

#[test]
fn what_never_ends() {
    let window =
        |after| format!(r#"healing: {{ "tick": Window(after: "{after}", then: Nothing) }},"#);
    fails(
        "`scenario_steps` limit",
        &rules("", ""),
        "repeat until false {}",
    );
    fails(
        "loops together take too many steps",
        &rules("", ""),
        "repeat 1000000 { repeat 1000000 { act } }",
    );
    fails(
        "`scenario_steps` limit",
        &rules("", ""),
        "repeat 1000000 { repeat 1000000 until hp > 0 {} }",
    );
    fails(
        "`event_steps` limit",
        &rules("", "repeat 1000000 { repeat 1000000 { hp = 0 } }"),
        "act",
    );
    fails(
        "`scenario_steps` limit",
        &rules(&window("1s"), ""),
        "wait 100 years",
    );
    fails("` limit", &rules(&window("0s"), ""), "wait 1s");
    fails(
        "`trace_length` limit",
        &rules("", "hp += 1"),
        "repeat until hp < 0 { act }",
    );
    fails(
        "`cascade` limit",
        &rules(
            r#"escalation: { "more": Rule(on_change: "hp", then: "hp += 1") },"#,
            "hp = 1",
        ),
        "act",
    );
}

#[test]
fn a_chain_of_extends_that_never_ends() {
    let loader = |path: &str, _: &str| {
        Ok(Source::new(
            path,
            format!(r#"Ruleset(format: 1, extends: "x{path}")"#),
        ))
    };
    let error = Ruleset::load(
        loader("x.ron", "").unwrap(),
        &LoadOptions::new().loader(&loader),
    )
    .unwrap_err();
    assert!(
        error.to_string().contains("`extends_depth` limit"),
        "{error}"
    );
}

#[test]
fn overflow_and_division_by_zero_are_placed_and_change_nothing() {
    let faults = [
        ("hp + 9223372036854775807", "overflows"),
        ("-hp - 9223372036854775807", "overflows"),
        ("hp * 4611686018427387904", "overflows"),
        ("hp * 200000000000years / 1s", "overflows"),
        ("sum([hp, 9223372036854775807])", "overflows"),
        ("roll it 1000d9000000000000000000", "overflows"),
        ("1 / (hp - 2)", "divides by zero"),
        ("remainder(1, hp - 2)", "divides by zero"),
        ("round_up(1 / (hp - 2))", "divides by zero"),
    ];
    for (sum, words) in faults {
        let text = rules("", &format!("hp = 2; hp = {sum}"));
        let mut game = Game::new(
            &Ruleset::load(Source::new("test.ron", text), &LoadOptions::new()).unwrap(),
            1,
        );
        let who = game.add_character("", &[("hp", 7.into())]).unwrap();
        let error = game.play("act").map(drop).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(
            error.problems()[0].related[0].at.as_ref().unwrap().line,
            2,
            "{sum}"
        );
        assert_eq!(game.value(who, "hp").unwrap(), 7.into());
    }
}

#[test]
fn sixty_thousand_lines_are_played_and_a_fault_is_on_its_own_line() {
    let rules = rules(
        r#"healing: { "rest": Window(heals: "hp", after: "1h") },"#,
        "hp += 2",
    );
    let lines = "act\nwait 1h\n".repeat(30_000);
    play_within(Limits::default(), &rules, &(lines + "expect hp == 30000")).unwrap();
    let rules = self::rules("", "hp += 1; let x = 1 / (4 - hp)");
    fails(
        "test.harm:4:3: this divides by zero",
        &rules,
        "act\nact\n act\n  act\nact",
    );
}

#[test]
fn a_repeated_line_follows_a_change_in_what_its_names_mean() {
    let rules = rules(
        r#"healing: { "ache": Window(marks: "hp", after: "1h") },"#,
        "",
    );
    let lines = "character a hp=1 \n wait hp * 1h \n wait hp * 1h \n let hp = 10 \n wait hp * 1h \n expect a.hp == 14
                 character b \n wait hp * 1h \n let hp = 1 \n wait hp * 1h \n wait hp * 1h \n expect b.hp == 12";
    play_within(limits(), &rules, lines).unwrap();
}

#[test]
fn a_century_passes_in_few_steps_in_every_bundled_ruleset() {
    let mut limits = Limits::default();
    limits.scenario_steps = 100_000;
    for name in Ruleset::bundled_names() {
        play_within(
            limits.clone(),
            Ruleset::bundled_source(name).unwrap().text(),
            "wait 100 years",
        )
        .unwrap();
    }
}

#[test]
fn a_long_note_is_cut_short() {
    let mut limits = harm_engine::Limits::default();
    limits.text_length = 10;
    let text = format!(
        r#"Ruleset(format: 1, name: "Talk", events: {{ "talk": Event(then: "note '{}'") }})"#,
        "é".repeat(500)
    );
    let options = harm_engine::LoadOptions::new()
        .limits(limits)
        .rules(harm_engine::Source::new("talk.ron", text));
    let scenario =
        harm_engine::Scenario::load(harm_engine::Source::new("talk.harm", "talk"), &options)
            .unwrap();
    let told = serde_json::to_string(&harm_engine::Playthrough::new(&scenario, 0).steps).unwrap();
    assert!(told.contains(&format!("\"{}…\"", "é".repeat(50))), "{told}");
}

#[test]
fn a_cast_too_large_to_solve_is_sent_to_sampling() {
    let brawl = "use dnd5e_combat
characters 30 orc
for c in everyone { try c: attack target=pick(everyone) }
measure orc1.hp";
    let options = LoadOptions::new().limits(limits());
    let scenario = Scenario::load(Source::new("brawl.harm", brawl), &options).unwrap();
    let program = scenario.ruleset().program();
    let compile = |purpose| {
        compile_scenario(
            program,
            scenario.script(),
            purpose,
            Shortcuts::ALL,
            usize::MAX,
        )
    };

    let error = compile(Purpose::Solve { counted: true }).unwrap_err();
    assert!(
        error.to_string().contains("too many characters to solve"),
        "{error}"
    );
    assert!(compile(Purpose::Sample).unwrap().is_some());
}
