//! Compares the tree with what ron itself reads from the same text.

#![allow(clippy::unwrap_used)]

use ::ron::{Number, Value};

use super::{Entry, Item, Shape, read};
use crate::{
    error::{Error, Problems},
    limits::Limits,
    source::{Source, Sources},
};

/// The tree of `text`, and the sources that its spans point into.
fn tree_of(text: &str) -> Result<(Item, Sources), Error> {
    let source = Source::new("a.ron", text);
    let mut sources = Sources::default();
    let span = sources.add(source.clone());
    let mut problems = Problems::default();
    let tree = read(source.text(), span, &Limits::default(), &mut problems);
    problems.finish(&sources)?;
    Ok((tree.unwrap(), sources))
}

/// What ron's own `Value` keeps of an item. It drops the word before a bracket, and any bare word.
fn value_of(item: &Item) -> Value {
    let map = |entries: &[Entry]| {
        let pair = |entry: &Entry| (entry.key.text.clone(), value_of(&entry.value));
        Value::Map(entries.iter().map(pair).collect())
    };
    match &item.shape {
        Shape::Number(number) => Value::Number(Number::I64(*number)),
        Shape::Flag(flag) => Value::Bool(*flag),
        Shape::Text(text) => Value::String(text.text.clone()),
        Shape::Word(_) => Value::Unit,
        Shape::List(items) => Value::Seq(items.iter().map(value_of).collect()),
        Shape::Map(entries) => map(entries),
        Shape::Record(_, fields) if fields.is_empty() => Value::Seq(vec![]),
        Shape::Record(_, fields) => map(fields),
        Shape::Wrapped(_, inner) => Value::Seq(vec![value_of(inner)]),
    }
}

/// `value` without the differences that mean nothing to a ruleset: the width of a number, a number
/// as against text for a key, and the several ways to write nothing.
fn levelled(value: Value) -> Value {
    match value {
        // No decimal is read, so this is `inf`, which to a ruleset is a bare word.
        Value::Number(Number::F32(_) | Number::F64(_)) => Value::Seq(vec![]),
        Value::Number(_) => Value::Number(Number::I64(value.into_rust().unwrap())),
        Value::Unit | Value::Option(None) => Value::Seq(vec![]),
        Value::Seq(items) => Value::Seq(items.into_iter().map(levelled).collect()),
        Value::Map(entries) => {
            let pair = |(key, value)| match levelled(key) {
                Value::Number(Number::I64(number)) => (number.to_string().into(), levelled(value)),
                key => (key, levelled(value)),
            };
            Value::Map(entries.into_iter().map(pair).collect())
        }
        other => other,
    }
}

#[track_caller]
fn assert_ron_reads(text: &str, item: &Item) {
    let expected = levelled(::ron::from_str(text).unwrap());
    assert_eq!(levelled(value_of(item)), expected, "{text:?}");
}

/// The span of `item`, and of all that it holds, covers just the text from which ron reads the same.
fn assert_spans(item: &Item, sources: &Sources) {
    let written = sources.text(item.span);
    assert_eq!(written, written.trim());
    assert_ron_reads(written, item);
    if let Some(kind) = item.kind() {
        assert_eq!(sources.text(kind.span), kind.text);
    }
    match &item.shape {
        Shape::List(items) => {
            for item in items {
                assert_spans(item, sources);
            }
        }
        Shape::Map(entries) | Shape::Record(_, entries) => {
            for entry in entries {
                assert_spans(&entry.value, sources);
            }
        }
        Shape::Wrapped(_, inner) => assert_spans(inner, sources),
        _ => {}
    }
}

#[track_caller]
fn assert_agrees(text: &str) {
    let (tree, sources) = tree_of(text).unwrap();
    assert_ron_reads(text, &tree);
    assert_spans(&tree, &sources);
}

#[test]
fn bundled_rulesets_read_as_ron_reads_them() {
    for (_, text) in harm_rulesets::ALL {
        assert_agrees(text);
    }
}

#[test]
fn every_spelling_reads_as_ron_reads_it() {
    let values = [
        "0x1F",
        "-1_000",
        "+5u8",
        "true",
        "None",
        "inf",
        "r#a.b-c",
        "été",
        "\"\"",
        "\"a, b: ) // c\"",
        "\"\\\"\\u{e9}\\x41\\\n  b\"",
        "r#\"a \"b\" \\\"#",
        "()",
        "Kind()",
        "{}",
    ];
    // `$` stands for the value, and `~` for the spaces.
    let places = [
        "~$~",
        "[~$~,~$~,~]",
        "Kind~(~$~)",
        "r#Kind(~$~,~)",
        "(~true~:~$~,~r#a-b~:~$~)",
        "{~\"a\"~:~$~,~7~:~[$]~,~}",
    ];
    let spaces = ["", " \t\n", "\u{200e}", "// ), \"\n", "/* ] /* : */ */"];
    for value in values {
        for place in places {
            for space in spaces {
                assert_agrees(&place.replace('~', space).replace('$', value));
            }
        }
    }
}

#[test]
fn ron_decides_what_is_valid() {
    const PIECES: [&str; 12] = [
        "(", ")", "[", "]", "{", "}", ",", ":", "a", "1", "\"b\"", " ",
    ];
    let mut texts = vec![String::new()];
    for _ in 0..4 {
        texts = texts
            .iter()
            .flat_map(|start| PIECES.map(|piece| format!("{start}{piece}")))
            .collect();
        for text in &texts {
            match (::ron::from_str::<Value>(text), tree_of(text)) {
                (Ok(_), Ok(_)) => assert_agrees(text),
                (Ok(_), Err(error)) => assert!(error.to_string().contains("have no names")),
                (Err(_), tree) => assert!(tree.is_err(), "{text:?}"),
            }
        }
    }
}

#[test]
fn some_is_a_word_like_any_other() {
    let (tree, _) = tree_of("[Some, \"Some\", Something]").unwrap();
    let words: Vec<&str> = tree.each().iter().filter_map(Item::word).collect();
    assert_eq!(words, ["Some", "Some", "Something"]);
}

#[test]
fn literals_that_a_ruleset_has_no_use_for_are_named() {
    let cases = [
        ("1.5", "`1.5` is not a whole number"),
        ("1..3", "a range is written with `to`"),
        ("inf..3", "a range is written with `to`"),
        ("-9223372036854775808", "this number is too large"),
        ("'a'", "text here goes in double quotes"),
        ("b'a'", "text here goes in double quotes"),
        ("b\"a\"", "text has no `b` before its quotes"),
        ("br#\"a\"#", "text has no `b` before its quotes"),
    ];
    for (literal, message) in cases {
        let error = tree_of(&format!("(a: {literal})")).unwrap_err();
        assert_eq!(error.problems()[0].message, message);
    }
}
