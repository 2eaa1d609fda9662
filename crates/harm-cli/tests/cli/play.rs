//! `harm play`, with piped lines.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::{Command, Stdio},
};

use tempfile::TempDir;

use crate::harness::{Ran, files, harm, harm_in, root};

pub const RULES: &str = r#"Ruleset(
    format: 1, name: "Scuffle",
    settings: { "heals_in": "2h" },
    stats: { "luck": Number(default: 2) },
    tracks: { "hurt": Track(max: 6), "cuts": List(fields: { "depth": Number }), "fled": Flag },
    healing: { "rest": Window(heals: "hurt", after: "heals_in") },
    choices: {
        "nerve": Choice(about: "Stay?", options: { "stand": Nothing, "flee": "fled = true", "faint": Option(if: "hurt > 3") }),
        "spend": Choice(options: { "some": Each(of: "points in 0 to luck", then: "luck -= points") }),
        "which": Choice(options: { "a_cut": Each(of: "cut in cuts", then: "remove cut") }),
    },
    events: {
        "hit": Event(about: "A blow.", takes: { "amount": Number(max: 9, about: "How hard.") }, then: "mark hurt amount"),
        "fall": Event(then: "mark hurt (roll drop 2d6) / 2"),
        "scare": Event(then: "mark hurt 1; ask nerve"),
        "pray": Event(then: "ask spend"),
        "cut": Event(takes: { "name": Text, "depth": Number }, then: "add cuts name depth"),
        "stitch": Event(refused_if: { "count(cuts) == 0": "Nothing is cut." }, then: "ask which"),
        "sheet": Event(then: "mark hurt 5"),
    },
)"#;

pub struct Folder(pub TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.put("rules.ron", RULES);
        folder
    }

    pub fn put(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    pub fn get(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn run(&self, command: &str, input: &str) -> Ran {
        harm_in(
            self.0.path(),
            &command.split(' ').collect::<Vec<_>>(),
            input,
        )
    }
}

fn play(input: &str) -> Ran {
    Folder::new().run("play rules.ron --seed 1", input)
}

#[test]
fn a_scenario_can_be_piped_in_whole() {
    for path in files("tests/cases/four-systems", "harm")
        .into_iter()
        .chain(files("tests/cases/more-systems", "harm"))
    {
        let ran = harm_in(
            &root(),
            &["play"],
            &fs::read_to_string(root().join(&path)).unwrap(),
        );
        assert_eq!(ran.status, 0, "{path}: {}", ran.errors);
    }
}

#[test]
fn a_choice_offers_what_is_legal_and_takes_a_name_or_a_number() {
    let out =
        play("scare\nflee\nexpect fled\nundo\nscare\n2\nexpect fled\nhit 4\nscare\nnerve=faint # a comment\n").ok();
    assert_eq!(
        (
            out.matches("2. flee").count(),
            out.matches("3. faint").count()
        ),
        (3, 1),
        "{out}"
    );
    assert!(out.contains("chooses faint"), "{out}");
    // Options that are numbers are not numbered as well.
    play("pray\n2\nexpect luck == 0\n").ok();
}

#[test]
fn a_wrong_answer_leaves_the_question_standing() {
    let ran = play("scare\nfaint\n7\nflee\nexpect fled and hurt == 1\n");
    assert_eq!(ran.status, 2);
    assert_eq!(
        ran.errors.matches("is not among the options").count(),
        2,
        "{}",
        ran.errors
    );
    assert!(ran.out.contains("hurt == 1: holds"), "{}", ran.out);
}

#[test]
fn a_pipe_that_does_not_answer_takes_the_first_option() {
    let out = play("scare\nexpect hurt == 1 and not fled\nscare").ok();
    assert_eq!(out.matches("chooses stand").count(), 2, "{out}");
    play("scare\ncancel\nscare\nundo\nexpect hurt == 0\n").ok();
}

#[test]
fn real_dice_can_be_typed() {
    play("dice own\nfall\n5 6\nexpect hurt == 5\nundo\nfall\n4\nexpect hurt == 2\nfall\nroll\nexpect hurt > 2\n").ok();
    let ran = play("dice own\nfall\n13\n7 1\nsix\n[1, 1]\nexpect hurt == 1\n");
    assert_eq!(ran.errors.matches('×').count(), 3, "{}", ran.errors);
    assert!(ran.out.contains("hurt == 1: holds"), "{}", ran.out);
}

#[test]
fn blocks_run_over_several_lines() {
    play("let n = 2\nrepeat n { # {\n  cut \"}\" 1\n  hit 1\n}\nexpect hurt == 2 and rounds == 2\nundo\nexpect hurt == 0\n").ok();
    play("if hurt > 0 {\nhit 1\n}\nelse if luck == 2 { hit 2 }\nelse {\nhit 4\n}\nexpect hurt == 2\n").ok();
    assert!(play("repeat 2 {\nhit 1\n").errors.contains("<stdin>:1:"));
}

#[test]
fn a_mistyped_line_costs_nothing_and_is_placed() {
    let clean = play("fall\nwrite\n").ok();
    let ran = play("\nhti 1d6\nhit 1d6+20\nfall; stitch\nfall\nwrite\n");
    assert_eq!((ran.status, &ran.out), (2, &clean));
    for part in [
        "<stdin>:2:1",
        "did you mean `hit`?",
        "<stdin>:3:",
        "<stdin>:4:1: the rules refuse this: Nothing is cut.",
    ] {
        assert!(ran.errors.contains(part), "{part} is not in {}", ran.errors);
    }
    let failed = play("hit 2\nexpect hurt == 3\nmeasure hurt\n");
    assert_eq!(failed.status, 1);
    assert!(
        failed.errors.contains("`hurt` is 2") && failed.out.contains("measure hurt: 2"),
        "{}",
        failed.errors
    );
}

#[test]
fn help_is_drawn_from_the_ruleset() {
    let out = play("hit 0\nhelp\nhelp hit\nhelp nerve\n").ok();
    for part in [
        "hit AMOUNT",
        "A blow.",
        "0 to 9. How hard.",
        "(not now)",
        "nerve=stand|flee|faint",
    ] {
        assert!(out.contains(part), "{part} is not in {out}");
    }
}

#[test]
fn an_event_hides_a_command_of_its_name() {
    play("/sheet\nexpect hurt == 0\nsheet\nexpect hurt == 5\nquit\nexpect false\n").ok();
}

#[test]
fn a_sitting_has_one_ruleset() {
    let folder = Folder::new();
    assert!(
        folder
            .run("play", "hit 1\n")
            .errors
            .contains("there is no ruleset yet")
    );
    let ran = folder.run(
        "play",
        "use \"rules.ron\" heals_in=1h; hit 1\nuse \"rules.ron\"\nwait 1h\nexpect hurt == 0\n",
    );
    assert!(
        ran.errors
            .contains("<stdin>:2:1: this sitting is under way")
            && ran.out.contains("holds"),
        "{}",
        ran.errors
    );
}

#[test]
fn the_written_scenario_keeps_settings_checks_and_entries_of_one_name() {
    let folder = Folder::new();
    fs::create_dir(folder.0.path().join("kept")).unwrap();
    let lines = "cut \"Arm\" 1\ncut \"Arm\" 2\nstitch\n2\nexpect cuts[\"Arm\"].depth == 1\nrepeat 1 { hit 1 }\nexpect rounds == 1\n";
    folder
        .run(
            "play rules.ron --set heals_in=1h",
            &format!("{lines}write kept/it\nwrite kept/it\n"),
        )
        .ok();
    let expected = "use \"../rules.ron\" heals_in=1h\ncharacter\ncut name=\"Arm\" depth=1\ncut name=\"Arm\" depth=2\n\
        stitch which=offer(2)\nexpect cuts[\"Arm\"].depth == 1\nhit amount=1\n# expect rounds == 1\n";
    assert_eq!(folder.get("kept/it.harm"), expected);
    assert_eq!(
        folder.run("play rules.ron", "write kept/it.harm\n").status,
        2
    );
    assert_eq!(folder.get("kept/it.harm"), expected);
}

#[test]
fn a_save_keeps_the_rules_the_timers_and_a_waiting_question() {
    let folder = Folder::new();
    folder
        .run(
            "play rules.ron --set heals_in=1h --save s.json",
            "hit 2\nwait 40min\nscare\n",
        )
        .ok();
    let out = folder
        .run(
            "play --save s.json",
            "flee\nwait 20min\nexpect fled and hurt == 2\nwrite all\n",
        )
        .ok();
    assert!(out.contains("2. flee"), "{out}");
    assert!(
        folder
            .get("all.harm")
            .contains("hit amount=2\nwait 40min\nscare nerve=flee\n")
    );
}

#[test]
fn undo_puts_the_save_back_too() {
    let folder = Folder::new();
    folder
        .run("play rules.ron --save s.json", "hit 2\nwait 40min\n")
        .ok();
    let before = folder.get("s.json");
    folder
        .run(
            "play --save s.json",
            "fall\nlet n = 1d6\ncharacter bo\nwait 3h\nundo\nundo\nundo\nundo\n",
        )
        .ok();
    assert_eq!(folder.get("s.json"), before);
}

#[test]
fn a_save_opens_under_changed_rules_and_says_what_is_lost() {
    let folder = Folder::new();
    folder
        .run("play rules.ron --set heals_in=1h --save s.json", "hit 6\n")
        .ok();
    folder.put(
        "rules.ron",
        &RULES
            .replace("max: 6", "max: 4")
            .replace("heals_in", "mends_in"),
    );
    let ran = folder.run("play --save s.json", "expect hurt == 4\n");
    assert!(
        ran.errors.contains("`hurt`") && ran.errors.contains("`heals_in` was 1h"),
        "{}",
        ran.errors
    );
    ran.ok();
}

#[test]
fn a_save_that_cannot_be_opened_is_left_as_it_was() {
    let folder = Folder::new();
    folder.run("play rules.ron --save s.json", "hit 2\n").ok();
    let good = folder.get("s.json");
    let newer = good.replacen("\"format\": 1", "\"format\": 2", 1);
    for (text, rules) in [
        (&good[..good.len() / 2], "rules.ron"),
        (&newer, "rules.ron"),
        ("", "rules.ron"),
        (&good, "fortuna"),
    ] {
        folder.put("s.json", text);
        assert_eq!(
            folder
                .run(&format!("play {rules} --save s.json"), "wait 1h\n")
                .status,
            2
        );
        assert_eq!(folder.get("s.json"), text);
    }
    assert!(
        folder
            .run("play rules.ron --save nowhere/s.json", "hit 1\n")
            .errors
            .contains("cannot write")
    );
}

#[test]
fn a_line_that_has_been_shown_outlasts_a_kill() {
    let folder = Folder::new();
    let mut command = Command::new(env!("CARGO_BIN_EXE_harm"));
    command
        .args(["play", "rules.ron", "--save", "s.json"])
        .current_dir(folder.0.path());
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.as_mut().unwrap().write_all(b"hit 3\n").unwrap();
    assert!(
        BufReader::new(child.stdout.as_mut().unwrap())
            .lines()
            .any(|line| line.unwrap().contains("hit amount=3"))
    );
    child.kill().unwrap();
    child.wait().unwrap();
    folder.run("play --save s.json", "expect hurt == 3\n").ok();
}

#[test]
fn a_scenario_in_place_of_the_ruleset_is_explained() {
    assert!(
        harm(&["play", "examples/fortuna.harm"])
            .errors
            .contains("harm run examples/fortuna.harm")
    );
}

#[test]
fn any_line_end_parts_piped_lines() {
    for end in ["\r", "\u{2028}", "\u{2029}"] {
        let lines = [
            "use \"rules.ron\" # ours",
            "scare",
            "flee",
            "expect fled and hurt == 1",
            "write",
            "",
        ];
        let folder = Folder::new();
        let usual = folder.run("play --seed 1", &lines.join("\n")).ok();
        assert_eq!(
            folder.run("play --seed 1", &lines.join(end)).ok(),
            usual,
            "{end:?}"
        );
    }
}

#[test]
fn a_sitting_is_written_though_its_ruleset_has_been_edited() {
    let folder = Folder::new();
    folder
        .run(
            "play rules.ron --save s.json",
            "hit 2\npray\n0\nexpect hurt == 2\nhit 1\nmeasure hurt\n",
        )
        .ok();
    folder.put(
        "rules.ron",
        &RULES
            .replace("mark hurt amount", "mark hurt 2 * amount")
            .replace("\"pray\"", "\"beg\""),
    );
    let ran = folder.run("play --save s.json", "write all\n");
    assert!(
        ran.errors.contains("comes to other sheets"),
        "{}",
        ran.errors
    );
    assert!(
        ran.ok()
            .ends_with("Wrote all.harm. Lines that would not hold there are comments: 2.\n")
    );
    let expected = "use \"rules.ron\"\ncharacter\nhit amount=2\n# pray spend=0\n# expect hurt == 2\nhit amount=1\nmeasure hurt\n";
    assert_eq!(folder.get("all.harm"), expected);
    assert!(
        folder
            .run("run all.harm", "")
            .ok()
            .ends_with("measure hurt: 6\n")
    );
}

#[test]
fn one_number_for_a_pool_of_one_die_is_its_face() {
    let stabilise = |pool: u8, typed: &str| {
        let lines =
            format!("dice own\nset bleeding=3 dying=true\nstabilise pool={pool}\n{typed}\n");
        harm_in(&root(), &["play", "kodranni"], &lines).ok()
    };
    assert!(stabilise(1, "1").contains("Type the face that it shows."));
    assert!(stabilise(1, "1").contains("1, for 0 successes"));
    assert!(stabilise(1, "6").contains("6, for 1 success"));
    assert!(stabilise(1, "0").contains("0 successes"));
    assert!(stabilise(2, "1").contains("one number: how many show 5 or more"));
    assert!(stabilise(2, "1").contains("1 success"));
}
