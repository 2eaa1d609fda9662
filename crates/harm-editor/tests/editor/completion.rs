//! What is offered at a cursor, in files that are mostly half typed.

use crate::files::{Files, GRIM};

fn offered(files: &[(&str, &str)]) -> Vec<String> {
    let files = Files::new(files);
    let items = files.first().completions(files.cursor).items;
    items.into_iter().map(|item| item.text).collect()
}

/// `GRIM` with one more line, at the start of a section.
fn in_section(section: &str, line: &str) -> Vec<String> {
    let text = GRIM.replace(
        &format!("{section}: {{"),
        &format!("{section}: {{\n        {line}\n"),
    );
    offered(&[("grim.ron", &text)])
}

fn in_scenario(lines: &str) -> Vec<String> {
    offered(&[
        ("s.harm", &format!("use \"grim.ron\"\n{lines}")),
        ("grim.ron", GRIM),
    ])
}

fn in_house_rule(rest: &str) -> Vec<String> {
    let text = format!("Ruleset(format: 1, name: \"House\", extends: \"grim.ron\", {rest}");
    offered(&[("house.ron", &text), ("grim.ron", GRIM)])
}

/// Each word of `wanted` is offered, unless it starts with `!`.
#[track_caller]
fn assert_offers(offered: Vec<String>, wanted: &str) {
    for word in wanted.split(' ') {
        let is_offered = offered
            .iter()
            .any(|text| text.trim() == word.trim_start_matches('!'));
        assert_eq!(is_offered, !word.starts_with('!'), "{word} in {offered:?}");
    }
}

#[test]
fn kinds_are_those_of_the_section() {
    assert_offers(
        in_section("tracks", r#""stress": ‸"#),
        "Track Flag Slots !Rule",
    );
    assert_offers(
        in_section("tracks", r#""stress": Tr‸ack(max: 3),"#),
        "Track Flag",
    );
    assert_offers(in_section("healing", r#""rest": W‸"#), "Window Rule !Track");
    assert_offers(in_section("settings", r#""luck": ‸,"#), "Setting true");
    assert_offers(
        in_section("events", r#""rest": Event(takes: { "hours": ‸ }),"#),
        "Number OneOf !Track",
    );
}

#[test]
fn fields_are_those_of_the_kind_that_are_not_written_yet() {
    assert_offers(
        in_section("tracks", r#""stress": Track(max: 3, ‸),"#),
        "overflow: about: !max: !after:",
    );
    assert_offers(
        in_section("tracks", r#""stress": Track(ma‸"#),
        "max: marking:",
    );
    assert_offers(
        in_section("tracks", r#""stress": Track(m‸x: 3),"#),
        "max !max:",
    );
    assert_offers(
        in_section("healing", r#""rest": Window(‸"#),
        "after: while: heals:",
    );
    assert_offers(
        offered(&[("new.ron", "Ruleset(\n    format: 1,\n    ‸\n")]),
        "name: tracks: extends: !format:",
    );
    assert_offers(
        offered(&[("grim.ron", &GRIM.replace("(bite: 1)", "(‸)"))]),
        "bite: also:",
    );
}

#[test]
fn a_fields_value_is_offered_bare_or_in_quotes() {
    assert_offers(
        in_section("tracks", r#""stress": Track(max: 3, counts: ‸),"#),
        "Up Down",
    );
    assert_offers(
        in_section("tracks", r#""stress": Track(max: ‸),"#),
        "\"limit\" !\"min\"",
    );
    assert_offers(
        in_section("healing", r#""rest": Window(after: "1h", heals: "‸"),"#),
        "wounds !limit",
    );
    assert_offers(
        in_section(
            "healing",
            r#""rest": Window(after: "1h", heals: "wounds", once: ‸),"#,
        ),
        "true false",
    );
    assert_offers(
        in_section("escalation", r#""x": Rule(on_event: "‸", then: "stop"),"#),
        "hit !wounds",
    );
    assert_offers(
        in_section("stats", r#""favourite": OneOf("‸"),"#),
        "weapons",
    );
    assert_offers(
        offered(&[("h.ron", r#"Ruleset(format: 1, name: "H", extends: "‸")"#)]),
        "fortuna keepers",
    );
}

#[test]
fn steps_see_what_is_in_scope() {
    let in_steps = |steps: &str| {
        in_section(
            "events",
            &format!(r#""rest": Event(takes: {{ "hours": Number }}, then: "{steps}"#),
        )
    };
    assert_offers(in_steps(r#"‸"),"#), "mark ask let wounds hours");
    assert_offers(in_steps(r#"for s in scars { s.‸ }"),"#), "depth");
    assert_offers(in_steps(r#"mark ‸"),"#), "wounds dead !limit");
    assert_offers(
        in_steps(r#"let x = 1; mark wounds ‸"),"#),
        "x hours grit min !bonus !total",
    );
    assert_offers(in_steps(r#"ask ‸"),"#), "brace !wounds");
    assert_offers(in_steps(r#"do ‸"),"#), "hit");
    assert_offers(in_steps(r#"do hit ‸"),"#), "knife axe bonus= !wounds");
    assert_offers(
        in_steps(r#"if armour == ‸ { stop }"),"#),
        "light none !wounds",
    );
    assert_offers(
        in_steps(r#"for s in scars { grit = s.‸ }"),"#),
        "depth name !wounds",
    );
    assert_offers(in_steps(r#"note 'After {‸} hours'"),"#), "hours wounds");

    // Neither the step, nor its quote, nor its declaration is finished.
    assert_offers(in_steps("mark wou‸"), "wounds");
    assert_offers(in_steps("if hours > ‸"), "hours grit");
    assert_offers(in_steps("grit = count(s in scars where s.‸"), "depth");
    assert_offers(in_steps("grit = if dead then ‸"), "hours grit");
    assert_offers(
        in_steps("\n  let x = 2\n  grit = min(x, ‸\n  stop\n\"),"),
        "x hours",
    );
}

#[test]
fn an_unfinished_or_unused_declaration_still_gets_names() {
    assert_offers(
        in_section(
            "escalation",
            r#""x": Rule(on_marking: "wounds", if: "am‸"),"#,
        ),
        "amount",
    );
    assert_offers(
        in_section("escalation", r#""x": Rule(on_event: "‸"),"#),
        "hit !wounds",
    );
    assert_offers(
        in_section("escalation", r#""x": Rule(on_reaching: "wou‸"#),
        "wounds dead",
    );
    assert_offers(
        in_section("choices", r#""x": Choice(options: { "a": "mark ‸" }),"#),
        "wounds",
    );
    assert_offers(
        in_section("events", r#""x": Event(refused_if: { "de‸" }),"#),
        "dead",
    );
}

#[test]
fn a_mistake_elsewhere_is_no_hindrance() {
    for (right, wrong) in [
        ("Number(max: 3)", "Number(mx: 3)"),
        ("\"dead\": Flag,", "\"dead\": Flag"),
        ("bruises*.\"", "bruises"),
    ] {
        let text = GRIM
            .replace(right, wrong)
            .replace("mark wounds total", "mark wounds ‸");
        assert_offers(offered(&[("grim.ron", &text)]), "total bonus grit");
    }
}

#[test]
fn nothing_is_offered_in_words_or_for_a_new_name() {
    let nothing: [&str; 0] = [];
    assert_eq!(
        in_section("tracks", r#""stress": Track(max: 3, about: "Very ‸"),"#),
        nothing
    );
    assert_eq!(in_section("tracks", r#""str‸": Track(max: 3),"#), nothing);
    assert_eq!(in_section("tracks", "// a ‸"), nothing);
    assert_eq!(
        in_section("tracks", r#""stress": Track(max: "limit"‸),"#),
        nothing
    );
    assert_eq!(in_scenario("# a ‸"), nothing);
    assert_eq!(in_scenario("let ‸"), nothing);
    assert_eq!(in_scenario("hit knife 2‸"), nothing);
    assert_eq!(offered(&[("scene.ron", "(entities: { 0: (‸) })")]), nothing);
}

#[test]
fn a_house_rule_is_offered_what_its_base_has() {
    assert_offers(in_house_rule(r#"tracks: { "‸"#), "wounds dead !limit");
    assert_offers(in_house_rule("tracks: { ‸ })"), "\"wounds\":");
    assert_offers(
        in_house_rule(r#"tracks: { "wounds": ‸ })"#),
        "Change Remove",
    );
    assert_offers(
        in_house_rule(r#"tracks: { "wounds": Change(‸) })"#),
        "max: overflow:",
    );
    assert_offers(in_house_rule(r#"values: { "hurt": "‸" })"#), "wounds limit");
}

#[test]
fn a_scenario_is_offered_events_parameters_and_answers() {
    assert_offers(offered(&[("s.harm", "use ‸")]), "fortuna kodranni");
    assert_offers(
        offered(&[("s.harm", "use fortuna ‸")]),
        "miracle_on= !clock",
    );
    assert_offers(
        offered(&[("s.harm", "use fortuna instant_death=‸")]),
        "true false",
    );
    assert_offers(in_scenario("‸"), "hit repeat measure character");
    assert_offers(
        in_scenario("hit ‸"),
        "knife axe weapon= bonus= fate= brace=",
    );
    assert_offers(in_scenario("hit axe brace=‸"), "stand duck !wounds");
    assert_offers(in_scenario("character ana ‸"), "grit= armour= !limit=");
    assert_offers(in_scenario("character ana armour=‸"), "light none");
    assert_offers(in_scenario("character ana\ncharacter bo\nana: ‸"), "hit");
    assert_offers(
        in_scenario("character ana\ncharacter bo\nexpect ‸"),
        "ana bo",
    );
    assert_offers(
        in_scenario("character ana\ncharacter bo\nexpect ana.‸"),
        "wounds grit !limit !min !bo",
    );
    assert_offers(
        in_scenario("let blow = 2\nrepeat until ‸"),
        "blow dead rounds",
    );
    assert_offers(
        in_scenario("repeat 3 {\n  let blow = 2\n  hit axe ‸"),
        "blow",
    );
    assert_offers(in_scenario("wait 2 ‸"), "scene hours");
    assert_offers(in_scenario("measure gone = dead\ntarget ‸"), "gone");
    assert_offers(
        in_scenario("case \"a\" { hit axe }\ncase \"b\" { hit ‸ }"),
        "knife",
    );
}

#[test]
fn keywords_are_offered_only_where_they_fit() {
    assert_offers(
        in_scenario("expect wounds == 1 an‸"),
        "and or !until !given !wounds",
    );
    assert_offers(in_scenario("expect ‸"), "not if !and !then");
    assert_offers(in_scenario("repeat 3 u‸"), "until");
    assert_offers(in_scenario("measure wounds g‸"), "given");
    assert_offers(in_scenario("for s ‸"), "in !wounds");
    assert_offers(in_scenario("gm s‸"), "side !wounds");
    assert_offers(
        in_scenario("side party { ch‸ }"),
        "character characters !hit",
    );
    assert_offers(in_scenario("if dead { ‸ }"), "hit expect !measure !use");
    assert_offers(in_scenario("try ‸"), "hit !character");
    assert_offers(in_scenario("character g‸rit=1"), "grit");
    assert_offers(in_scenario("character ana g‸"), "grit= !grit !min");
    assert_offers(
        in_section("events", r#""x": Event(then: ‸),"#),
        "Nothing Note",
    );
    assert_offers(in_section("tracks", r#""x": Number(min: ‸),"#), "Unlimited");
}

#[test]
fn a_completion_replaces_the_whole_word_and_describes_itself() {
    let files = Files::new(&[
        (
            "s.harm",
            "use \"grim.ron\"\r\n# 🗡\r\nexpect \"🗡\" != \"\" and wo‸un",
        ),
        ("grim.ron", GRIM),
    ]);
    let completions = files.first().completions(files.cursor);
    assert_eq!(files.show(&completions.at), "s.harm:3 woun");
    let wounds = &completions
        .items
        .iter()
        .find(|item| item.text == "wounds")
        .unwrap()
        .symbol;
    assert_eq!(
        wounds.detail,
        "track: a number from 0 to `limit` (4 unless changed)"
    );
    assert_eq!(wounds.about.as_deref(), Some("Cuts and *bruises*."));
}
