//! Games of many characters, at `harm play` and in `harm run` and `harm test`.

use std::fs;

use unicode_width::UnicodeWidthStr;

use crate::{
    harness::{Ran, root},
    play::Folder,
};

/// The skirmish, with a choice among characters and a choice that is the table's.
const AMBUSH: &str = r#"Ruleset(
    format: 1, name: "Ambush", extends: "skirmish.ron",
    story_time: ["scene"],
    settings: { "bite": 2, "lull": "2 scenes" },
    choices: {
        "victim": Choice(options: { "one": Each(of: "c in enemies where c.standing", then: "inflict c.hp bite") }),
        "fate": Choice(options: { "calm": Nothing, "storm": "nights += 5" }),
    },
    healing: { "dusk": Window(shared: true, after: "1h", while: "doom > 0", then: "ask fate; clear doom") },
    events: { "pounce": Event(then: "ask victim") },
)"#;

const CAST: &str = r#"side party {
    character ana mail=1
    character "Bo Peep"
}
gm side rats { characters 2 rat vigour=3 }
"#;

/// Each line or block is one thing to undo. Any questions take their first options.
const EVENING: [&str; 13] = [
    "gm side wolves { characters 2 wolf vigour=2d6 }",
    "let turns = 0",
    "for c in everyone by c.vigour + 1d4 where c.standing {\n turns += 1\n try c: attack target=pick(e in c.enemies where e.standing)\n}",
    "ana: protect \"Bo Peep\"",
    "try ana, rats: mend 1d4",
    "party: set hp=1d6 fear=1",
    "wolves: pounce",
    "set doom=1 nights=1d6",
    "leave ana",
    "wait 1h",
    "reset rats",
    "refused rats: mend 1d2",
    "side party { character ana vigour=3d6 }",
];

fn folder() -> Folder {
    let folder = Folder::new();
    let skirmish = root().join("tests/cases/encounters/skirmish.ron");
    folder.put("skirmish.ron", &fs::read_to_string(skirmish).unwrap());
    folder.put("ambush.ron", AMBUSH);
    folder
}

/// Plays these lines after the cast's, and keeps only what they print.
fn play(lines: &str) -> Ran {
    let input = format!("{CAST}expect true\n{lines}");
    let mut ran = folder().run("play ambush.ron --seed 1", &input);
    ran.out = after_check(&ran.out).into();
    ran
}

fn after_check(out: &str) -> &str {
    out.rsplit_once("expect true: holds\n").unwrap().1
}

#[test]
fn each_step_says_whose_it_is_and_the_touched_sheets_are_rows() {
    assert_eq!(
        play("ana: attack rat1 damage_roll=4 defence=take_it\n").ok(),
        "\
> ana: attack target=rat1
  ana: Damage roll, 1d6: 4
  rat1: Defence: Parry? The GM chooses take it.
  rat1: Hp 3 → 0
  rat1: Rule: falling
  the table: Doom 0 → 1
  rat2: Fear 0 → 1
────  side   hp     fear
ana   party  10/10  0/3   standing
rat1  rats   0/3    0/3
rat2  rats   3/3    1/3   standing
── Shared ──────────────────────────────────
doom  ■ □  1/2
nights: 0
dusk: due in 1 hour
"
    );
}

#[test]
fn sheet_by_a_number_puts_the_highest_first() {
    let drawn = play("rat2: set vigour=12\nexpect true\nsheet by vigour\n").ok();
    let names: Vec<&str> = drawn
        .lines()
        .skip(1)
        .filter_map(|row| row.split("  ").next())
        .collect();
    assert_eq!(names, ["rat2", "ana", "Bo Peep", "rat1"]);
    assert!(
        play("sheet by standing\n")
            .errors
            .contains("is not a number")
    );
}

#[test]
fn sheet_draws_everyone_a_side_one_character_or_the_shared_things() {
    let everyone = play("side party { character cy }\nexpect true\nsheet\n").ok();
    assert!(everyone.starts_with(
        "\
───────  side   hp     vigour  mail
ana      party  10/10  10      1     standing
Bo Peep  party  10/10  10      0     standing
cy       party  10/10  10      0     standing
rat1     rats   3/3    3       0     standing
rat2     rats   3/3    3       0     standing
── Shared"
    ));
    assert_eq!(play("sheet rats\n").ok().lines().count(), 3);
    assert!(play("sheet Bo Peep\n").ok().contains("weapon: 1d6"));
    assert!(play("sheet shared\n").ok().starts_with("── Shared"));
    assert!(play("sheet rast\n").errors.contains("`rats`"));
    let out = play("leave everyone\nsheet\n").ok();
    assert!(
        out.contains("Every character has left.\n── Shared"),
        "{out}"
    );
}

#[test]
fn rows_fit_the_page_and_hide_no_harm() {
    let names: Vec<String> = (10..30).map(|number| format!("ailment_{number}")).collect();
    let tracks: String = names
        .iter()
        .map(|name| format!("{name:?}: Track(max: 9),"))
        .collect();
    let marks: String = names.iter().map(|name| format!(" {name}=1")).collect();
    let folder = Folder::new();
    folder.put(
        "wide.ron",
        &format!("Ruleset(format: 1, name: \"Wide\", tracks: {{ {tracks} }})"),
    );

    let input = format!("characters 2 well\ncharacter ill{marks}\nexpect true\nsheet\n");
    let out = folder.run("play wide.ron", &input).ok();
    let rows = after_check(&out);
    assert!(rows.lines().all(|line| line.width() <= 80), "{rows}");
    assert!(names.iter().all(|name| rows.contains(name)), "{rows}");
    assert_eq!(rows.matches("1/9").count(), names.len());
}

#[test]
fn a_question_says_whose_it_is_and_takes_a_character_by_name_or_number() {
    let out = play("rat1: pounce\nbo peep\nana: pounce\n2\nset doom=1; wait 1h\nstorm\n").ok();
    for expected in [
        "? victim: the GM chooses for rat1.\n  1. ana\n  2. Bo Peep\n",
        "  Bo Peep: Hp 10 → 8\n",
        "? victim: the player chooses for ana.\n",
        "  rat2: Hp 3 → 1\n",
        "? fate: the player chooses for the table.\n",
        "    the table: Nights 0 → 5\n",
    ] {
        assert!(out.contains(expected), "{expected}\n{out}");
    }
}

#[test]
fn a_piped_line_of_any_kind_ends_a_question_but_a_misspelt_answer_does_not() {
    for line in [
        "leave rat2",
        "reset rats",
        "set doom=1",
        "characters 2 bat",
        "gm side bats { character bat }",
        "for c in rats { c: set hp=1 }",
        "ana, rat1: set fear=1",
        "kills += 1",
        "kills = 4",
        "roll 1d6",
    ] {
        let out = play(&format!("let kills = 0\nrat1: pounce\n{line}\nundo\n")).ok();
        assert!(out.contains(&format!("Undone: {line}\n")), "{out}");
    }
    for wrong in ["leave", "victm=ana"] {
        let ran = play(&format!("rat1: pounce\n{wrong}\n2\n"));
        assert!(
            ran.errors.contains("not among the options"),
            "{}",
            ran.errors
        );
        assert!(ran.out.contains("Bo Peep: Hp 10 → 8"), "{}", ran.out);
    }
}

#[test]
fn a_character_that_a_line_leaves_out_is_asked_for() {
    for answer in ["1", "bo peep", "target=\"Bo Peep\"", "sheet rats\n1"] {
        let out = play(&format!("ana: attack damage_roll=2 # at whom?\n{answer}\n")).ok();
        // She may not attack herself.
        assert!(
            out.contains("  1. Bo Peep\n  2. rat1\n  3. rat2\n"),
            "{out}"
        );
        assert!(out.contains("Bo Peep: Hp 10 → 8"), "{out}");
    }
    assert!(
        play("ana: attack\ncancel\n")
            .ok()
            .ends_with("Nothing has changed.\n")
    );

    for unanswered in ["", "quit\n", "wait 1h\n", "cy\n"] {
        let ran = play(&format!("ana: attack\n{unanswered}"));
        assert_eq!(ran.status, 2);
        assert!(
            ran.errors.contains("needs a value for `target`"),
            "{}",
            ran.errors
        );
    }
}

#[test]
fn asking_for_a_character_leaves_the_dice_alone() {
    let asked = play("ana: attack\nrat1\nroll 1d1000000\n").ok();
    let told = play("ana: attack rat1\nroll 1d1000000\n").ok();
    assert!(asked.ends_with(&told), "{asked}\n{told}");
}

#[test]
fn bare_dice_need_no_character_and_make_none() {
    let input = "roll 3d1+5\nRoll 2d1 + 1 # luck\ncharacter ana\nhit 1\nroll 1d1 + luck\nwrite\n";
    let out = Folder::new().run("play rules.ron", input).ok();
    for expected in [
        "> roll 3d1+5\n",
        "Comes to 8\n> roll 2d1 + 1\n",
        "Comes to 3\nuse ",
    ] {
        assert!(out.contains(expected), "{expected}\n{out}");
    }
    assert!(
        out.ends_with("\"rules.ron\"\ncharacter ana\nana: hit amount=1\n"),
        "{out}"
    );

    let ran = Folder::new().run(
        "play rules.ron",
        "roll\nroll 1d6 + lcuk\nroll luck\nwrite\n",
    );
    for expected in [
        "<stdin>:1:5: this `roll` names no",
        "<stdin>:2:12: ",
        "no character yet",
    ] {
        assert!(ran.errors.contains(expected), "{expected}\n{}", ran.errors);
    }
    assert!(ran.out.ends_with("use \"rules.ron\"\n"), "{}", ran.out);
}

#[test]
fn an_event_hides_roll_and_a_name_hides_a_command() {
    let folder = Folder::new();
    folder.put(
        "own.ron",
        r#"Ruleset(format: 1, name: "Own", tracks: { "hurt": Number },
            events: { "roll": Event(takes: { "by": Number }, then: "hurt += by") })"#,
    );
    let input = "character target\ncharacter bo\ntarget, bo: roll 2\nleave bo\nroll 3\n\
                 let dice = 1\ndice += 1\nexpect hurt == 5 and dice == 2\n";
    folder.run("play own.ron", input).ok();
}

#[test]
fn an_evening_written_out_replays_under_any_seed() {
    for seed in 1..=6 {
        let folder = folder();
        let input = format!(
            "{CAST}{}\nwrite night\nexpect true\nsheet\n",
            EVENING.join("\n")
        );
        let ran = folder.run(&format!("play ambush.ron --seed {seed}"), &input);
        assert_eq!(ran.errors, "");
        assert!(ran.out.contains("which `harm run` replays"));

        let replayed = folder
            .run("run night.harm --seed 99", "")
            .ok()
            .replace("\n\n", "\n");
        assert!(
            replayed.ends_with(after_check(&ran.out)),
            "{}\n{replayed}",
            ran.out
        );
    }
}

#[test]
fn each_line_of_an_evening_can_be_undone() {
    let closing = "expect true\nsheet\nwrite\nroll 1d1000000\n";
    let straight: String = EVENING.iter().map(|line| format!("{line}\n")).collect();
    // The `roll` ends any question, which `undo` would only cancel.
    let twice = |line| format!("{line}\nroll 1d6\nundo\nundo\n{line}\n");
    let winding: String = EVENING.iter().map(twice).collect();
    assert_eq!(
        play(&(straight + closing)).ok(),
        play(&(winding + closing)).ok()
    );
}

#[test]
fn an_evening_can_be_saved_after_any_line() {
    let closing = "expect true\nsheet\nwrite\nroll 1d1000000\n";
    let folder = folder();
    let opening = format!("{CAST}expect true\n");
    folder
        .run("play ambush.ron --seed 1 --save night.json", &opening)
        .ok();
    for line in EVENING {
        folder
            .run("play --save night.json", &format!("{line}\n"))
            .ok();
    }
    let resumed = folder.run("play --save night.json", closing).ok();
    let unbroken = play(&format!("{}\n{closing}", EVENING.join("\n"))).ok();
    assert_eq!(after_check(&resumed), unbroken);
}

#[test]
fn a_save_keeps_its_settings_with_or_without_the_note() {
    let folder = folder();
    let first = "use \"ambush.ron\" bite=3 lull=(3 scenes)\n";
    folder.run("play --save night.json", first).ok();
    let check = "expect bite == 3\nhelp lull\n";
    assert!(
        folder
            .run("play --save night.json", check)
            .ok()
            .contains("now 3 scenes")
    );

    let mut save: serde_json::Value = serde_json::from_str(&folder.get("night.json")).unwrap();
    save.as_object_mut().unwrap().remove("notes").unwrap();
    folder.put("night.json", &save.to_string());
    let ran = folder.run("play ambush.ron --save night.json", check);
    assert_eq!(ran.errors, "");
    assert!(ran.ok().contains("now 3 scenes"));

    folder.put("ambush.ron", &AMBUSH.replace("bite", "nip"));
    let ran = folder.run("play --save night.json", "");
    assert_eq!(ran.errors.matches("`bite").count(), 1, "{}", ran.errors);
}

#[test]
fn help_knows_sides_shared_things_and_the_lines_for_them() {
    for (topic, expected) in [
        ("", "Shared  doom, nights\nSides  party, rats\n"),
        ("rats", "a side that the GM plays, with rat1, rat2"),
        ("doom", "a shared track"),
        ("attack", "target  a character"),
        ("set", "Correct a sheet"),
        ("leave", "out of the game"),
        ("roll", "belong to no rule"),
        ("nobody", "no character"),
    ] {
        let out = play(&format!("help {topic}\n")).ok();
        assert!(out.contains(expected), "{out}");
    }
}

#[test]
fn a_snapshot_of_play_holds_sides_corrections_and_shared_things() {
    let folder = folder();
    let lines = "side rats { character rat }\nrat: set hp=2\nset doom=1\nreset rat\nleave rat";
    folder.put(
        "a.harm",
        &format!("use \"skirmish.ron\"\n{lines}\nsnapshot\n"),
    );
    folder.run("test a.harm --accept", "").ok();
    let snapshot = folder.get("a.snapshot");
    let expected = "\
rat: character (side rats)
rat: set hp=2
  rat: hp: 10 -> 2
(shared) set doom=1
  (shared) doom: 0 -> 1
rat: reset
leave rat
";
    assert!(snapshot.ends_with(expected), "{snapshot}");
}

#[test]
fn an_answer_is_needed_if_any_turn_or_character_needs_it() {
    let warnings = |lines: &str| {
        let folder = folder();
        folder.put("a.harm", &format!("use \"skirmish.ron\"\n{CAST}{lines}\n"));
        let ran = folder.run("test a.harm", "");
        assert_eq!(ran.status, 0, "{}", ran.errors);
        ran.errors.matches("never needed").count()
    };
    for needed in [
        "rat2: set hp=0\ntry rats: attack ana damage_roll=2",
        "rat1: set hp=0\ntry rat1, rat2: attack ana damage_roll=2",
        "rat2: set hp=0\nfor r in rats { try r: attack ana damage_roll=2 }",
        "rat2: set hp=0\nfor r in rats by r.hp { try r: attack ana damage_roll=2 }",
    ] {
        assert_eq!(warnings(needed), 0, "{needed}");
    }
    assert_eq!(warnings("rats: attack ana parry_roll=2"), 1);
    assert_eq!(warnings("characters 3 bat parry_roll=2"), 1);
}
