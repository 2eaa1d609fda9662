//! Rulesets and scenarios in the forms that editors and word processors leave them in.

use std::fs;

use crate::harness::{Ran, harm_in};

const RULESET: &str = r#"// Saved by hand.
Ruleset(
    format: 1,
    name: "Blóð",
    tracks: { "sár": Track(max: 9), "傷": List() },
    healing: { "hvíld": Window(heals: "sár", after: "1 Hour") },
    events: {
        "högg": Event(
            takes: { "dýpt": Number, "где": Text },
            then: "mark sár dýpt   # Before the note.
                   add 傷 где
                   note 'Struck on
                         the {где}.'",
        ),
    },
)
"#;

const SCENARIO: &str = r#"# Saved by hand.
use "my rules/blóð.ron"
character "Zoë Ó"

högg 3 "left arm"
if sár == 3 {
    wait 1h30min
}
expect sár == 2 and "left arm" in 傷
"#;

fn run(ruleset: &[u8], scenario: &[u8]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("my rules")).unwrap();
    fs::write(folder.path().join("my rules/blóð.ron"), ruleset).unwrap();
    fs::write(folder.path().join("a fight (2).HARM"), scenario).unwrap();
    harm_in(
        folder.path(),
        &["run", "a fight (2).HARM", "--seed", "1"],
        "",
    )
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_ordinary_way_of_saving_plays_the_same() {
    let clean = run(RULESET.as_bytes(), SCENARIO.as_bytes()).ok();
    assert!(clean.contains("Struck on the left arm."), "{clean}");
    let ways: [fn(&str) -> Vec<u8>; 11] = [
        |text| format!("\u{feff}{text}").into(),
        |text| {
            utf16(
                &format!("\u{feff}{}", text.replace('\n', "\r\n")),
                u16::to_le_bytes,
            )
        },
        |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace('\n', "\u{2028}").into(),
        |text| text.replacen('\n', "\r\n", 3).into(),
        |text| text.replace("    ", "\t").into(),
        |text| text.trim_end().into(),
        |text| text.replace('\n', "  \n").into(),
        |text| format!("\n \n{text}\n\t\n\n").into(),
    ];
    for (at, save) in ways.iter().enumerate() {
        assert_eq!(run(&save(RULESET), &save(SCENARIO)).ok(), clean, "way {at}");
    }
}

#[test]
fn what_is_pasted_into_a_scenario_means_what_it_looks_like() {
    let changes = [
        ("\"left arm\" in", "“LEFT\u{a0}arm ” in"),
        ("\"left arm\" in", "‘left\u{2009}arm\u{200b}’ in"),
        ("högg 3", "ho\u{308}gg\u{a0}3"),
        ("if sár", "IF\u{200b} SÁR"),
        ("== 2", "== 3 − 1"),
        ("1h30min", "1 Hour 30 MINS"),
        ("1h30min", "1.5h"),
        ("1h30min", "90M"),
        ("my rules/", "my rules\\"),
    ];
    for (clean, pasted) in changes {
        assert!(SCENARIO.contains(clean));
        run(
            RULESET.as_bytes(),
            SCENARIO.replace(clean, pasted).as_bytes(),
        )
        .ok();
    }
}

#[test]
fn a_file_that_is_not_plain_unicode_text_says_how_to_save_it() {
    let refused = |scenario: &[u8], words: &str| {
        let ran = run(RULESET.as_bytes(), scenario);
        assert!(
            ran.status == 2 && ran.errors.contains(words),
            "{}",
            ran.errors
        );
    };
    refused(
        b"use fortuna\ncharacter Zo\xeb\n",
        ".HARM:2:13 it is not UTF-8 text. Save it again",
    );
    refused(
        &utf16(SCENARIO, u16::to_le_bytes),
        "Save it again, with UTF-8",
    );
    refused(
        b"{\\rtf1\\ansi use fortuna\\par}",
        "save it again as plain text",
    );
    refused(RULESET.as_bytes(), "this is a ruleset, not a scenario");
    refused(
        b"use fortuna\n// A note.\n",
        "a comment in a scenario starts with `#`",
    );
    refused(b"use fortuna\ncharacter O'Brien\n", "in double quotes");
}
