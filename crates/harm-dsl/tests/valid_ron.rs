//! What ron accepts is read as it was meant, and is never blamed for a slip beside it.

#![allow(clippy::unwrap_used)]

use harm_dsl::{Error, LoadOptions, Ruleset, Source};
use serde::de::IgnoredAny;

fn load(text: &str) -> Result<Ruleset, Error> {
    Ruleset::load(Source::new("a.ron", text), &LoadOptions::new())
}

fn messages(text: &str) -> Vec<String> {
    load(text)
        .unwrap_err()
        .problems()
        .iter()
        .map(|problem| problem.message.clone())
        .collect()
}

/// `fields` stands on both sides of a missing comma, which must be all that is reported.
#[track_caller]
fn assert_not_blamed(fields: &str) {
    let text = format!("Ruleset({fields} format: 1 name: \"A\", {fields})");
    assert_eq!(
        messages(&text),
        ["a comma is missing after this"],
        "{text:?}"
    );
}

/// Every text of up to `most` of these pieces.
fn texts_of(pieces: &[&str], most: usize) -> Vec<String> {
    let mut all = vec![];
    let mut longest = vec![String::new()];
    for _ in 0..most {
        longest = longest
            .iter()
            .flat_map(|start| pieces.iter().map(move |piece| format!("{start}{piece}")))
            .collect();
        all.extend(longest.clone());
    }
    all
}

#[test]
fn no_space_or_comment_is_blamed() {
    let comments = texts_of(&["/*", "*/", "/", "*", "\"", "\n"], 6);
    let spaces = ('\0'..='\u{3000}').map(String::from);
    let is_blank = |blank: &String| ron::from_str::<[u8; 0]>(&format!("({blank})")).is_ok();
    let blanks: Vec<String> = comments
        .into_iter()
        .chain(spaces)
        .filter(is_blank)
        .collect();
    assert!(blanks.iter().any(|blank| blank == "/*/**/*/"));
    for blank in blanks {
        assert_not_blamed(&blank);
    }
}

#[test]
fn no_number_word_or_text_is_blamed() {
    let numbers = texts_of(&["0", "1", "x", "b", "e", "_", ".", "-", "+", "u8"], 4);
    let words = texts_of(&["r", "#", "a", "é", "_", "-", "\""], 5);
    let texts = texts_of(&["\\", "\n", " ", "\"", "n", "x41", "u{e9}", "//", "“"], 4);
    let values = numbers
        .into_iter()
        .chain(words)
        .chain(texts.iter().map(|inside| format!("\"{inside}\"")));
    let is_valid = |field: &String| ron::from_str::<IgnoredAny>(&format!("({field})")).is_ok();
    let fields: Vec<String> = values
        .map(|value| format!("a: {value},"))
        .filter(is_valid)
        .collect();
    assert!(
        ["a: 0x10,", "a: r#\"\"#,", "a: \"\\\n\","]
            .iter()
            .all(|field| fields.iter().any(|own| own == field))
    );
    for field in fields {
        assert_not_blamed(&field);
    }
}

#[test]
fn a_file_may_start_with_attributes_and_end_in_a_comment() {
    let ruleset = "Ruleset(format: 1, name: \"A\")";
    for start in [
        "",
        "#![enable(implicit_some)]\n",
        "// A.\n#![enable(\n  implicit_some,\n)] #![type = \"A\"] ",
    ] {
        for end in ["", " // to do", "\n//", " /* a /* b */ */"] {
            assert_eq!(load(&format!("{start}{ruleset}{end}")).unwrap().name(), "A");
            let slipped = format!("{start}{}{end}", ruleset.replace(',', ""));
            assert_eq!(
                messages(&slipped),
                ["a comma is missing after this"],
                "{slipped}"
            );
        }
    }
}

#[test]
fn an_error_after_a_continued_line_is_placed_where_it_is_written() {
    let text =
        "Ruleset(format: 1, name: \"A\", values: { \"a\": \"1 + \\\n    2 + \\\n\n  thre\" })";
    let error = load(text).unwrap_err();
    let at = error.problems()[0].at.clone().unwrap();
    assert_eq!((at.line, at.column, at.end_column), (4, 3, 7));
}
