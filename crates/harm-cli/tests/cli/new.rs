//! `harm new`

use std::{fs, path::Path};

use harm_engine::Ruleset;

use crate::harness::harm_in;

fn assert_sound(folder: &Path, name: &str) {
    let ruleset = format!("{name}.ron");
    let rules = fs::read_to_string(folder.join(&ruleset)).unwrap();
    assert!(rules.lines().count() < 40);
    let test = fs::read_to_string(folder.join(format!("{name}.harm"))).unwrap();
    assert!(test.contains("\nexpect "), "{name}");
    assert_eq!(
        harm_in(folder, &["check", &ruleset], "").ok(),
        format!("{ruleset}: ok\n")
    );
    harm_in(folder, &["test", &format!("{name}.harm")], "").ok();
}

#[test]
fn a_new_ruleset_passes_its_own_test_and_can_be_extended() {
    let folder = tempfile::tempdir().unwrap();
    harm_in(folder.path(), &["new", "Zé's game"], "").ok();
    assert_sound(folder.path(), "Zé's game");
    harm_in(
        folder.path(),
        &["new", "grim.ron", "--from", "Zé's game.ron"],
        "",
    )
    .ok();
    assert_sound(folder.path(), "grim");
}

#[test]
fn every_bundled_system_can_be_extended_as_the_comments_show() {
    let folder = tempfile::tempdir().unwrap();
    for name in Ruleset::bundled_names() {
        harm_in(folder.path(), &["new", name, "--from", name], "").ok();
        assert_sound(folder.path(), name);
        let path = folder.path().join(format!("{name}.ron"));
        let text = fs::read_to_string(&path).unwrap();
        let mut tried = text.clone();
        for section in ["settings", "tracks", "events", "healing", "escalation"] {
            tried = tried.replace(&format!("// {section}:"), &format!("{section}:"));
        }
        assert_ne!(tried, text);
        fs::write(&path, tried).unwrap();
        harm_in(folder.path(), &["check", &format!("{name}.ron")], "").ok();
    }
}

#[test]
fn nothing_is_written_over_and_a_failure_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mine.harm"), "kept").unwrap();
    for arguments in [
        &["new", "mine"][..],
        &["new", "a/b"],
        &["new", ""],
        &["new", "other", "--from", "missing"],
    ] {
        assert_eq!(harm_in(folder.path(), arguments, "").status, 2);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(
        fs::read_to_string(folder.path().join("mine.harm")).unwrap(),
        "kept"
    );
}

#[test]
fn a_base_whose_events_need_a_second_character_gets_a_test_with_two() {
    for (change, check) in [
        ("if roll aim 1d6 > 4 { mark other.hurt }", "bo.hurt == 1"),
        ("other.guard = self", "bo.guard == ana"),
        ("mark doom 2", "doom == 2"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let base = format!(
            r#"Ruleset(format: 1, name: "Base", shared: {{ "doom": Track(max: 6) }},
                tracks: {{ "hurt": Track(max: 6), "guard": Character }},
                events: {{ "act": Event(takes: {{ "other": Character }}, then: "{change}") }})"#
        );
        fs::write(folder.path().join("base.ron"), base).unwrap();
        harm_in(folder.path(), &["new", "mine", "--from", "base.ron"], "").ok();

        let test = fs::read_to_string(folder.path().join("mine.harm")).unwrap();
        assert!(test.ends_with(&format!("expect {check}\n")), "{test}");
        harm_in(folder.path(), &["test", "mine.harm"], "").ok();
    }
}
