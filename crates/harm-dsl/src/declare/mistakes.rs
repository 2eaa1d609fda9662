//! What to tell a designer whose declaration does not have the shape that it should.

use super::markers;
use crate::{
    error::Draft,
    ron::{Entry, Item, Shape},
    source::Span,
    text::{Advice, advise, fold, listed, nearest},
};

pub(super) fn wrong_kind(item: &Item, variants: &[&'static str]) -> Draft {
    let kinds: Vec<&str> = markers::written(variants).collect();
    let Some(written) = item.kind() else {
        let help = match item.shape {
            Shape::Number(number) if kinds.contains(&"Track") => format!(
                "for a track of that many boxes write `Track(max: {number})`, and for a number \
                 that starts there `Number(default: {number})`"
            ),
            _ => write_one_of(&kinds),
        };
        return Draft::new(item.head(), "this does not say what kind of thing it is").help(help);
    };

    let translated = kind_for_programming_word(&written.text).filter(|kind| kinds.contains(kind));
    let help = match nearest(&written.text, &kinds).or(translated) {
        Some(kind) => Advice::did_you_mean(&written.text, kind),
        None => Advice::from(write_one_of(&kinds)).offering(&written.text, &kinds),
    };
    let message = format!("`{}` cannot be declared here", written.text);
    Draft::new(item.head(), message).help(help)
}

fn write_one_of(kinds: &[&str]) -> String {
    if kinds.is_empty() {
        return "write `(name: value, …)`".into();
    }
    let forms = kinds.iter().map(|kind| format!("{kind}(…)"));
    format!("write {}", listed(forms, "or"))
}

fn kind_for_programming_word(word: &str) -> Option<&'static str> {
    match fold(word).as_str() {
        "bool" | "boolean" => Some("Flag"),
        "int" | "integer" => Some("Number"),
        "str" | "string" => Some("Text"),
        "enum" => Some("OneOf"),
        _ => None,
    }
}

pub(super) fn unnamed_value(item: &Item, kind: &str, fields: &[&'static str]) -> Draft {
    let first = markers::written(fields).next().unwrap_or("about");
    Draft::new(item.head(), format!("the value in `{kind}(…)` has no name")).help(format!(
        "put the field's name first, as in `{kind}({first}: …)`"
    ))
}

pub(super) fn takes_no_brackets(item: &Item, kind: &str) -> Draft {
    Draft::new(item.head(), format!("`{kind}` takes no brackets"))
        .help(format!("write just `{kind}`"))
}

pub(super) fn unknown_field(
    kind: &'static str,
    entry: &Entry,
    known: impl Iterator<Item = &'static str>,
) -> Draft {
    let owner = match kind {
        markers::RECORD => "this".into(),
        kind => format!("`{kind}`"),
    };
    let field = entry.name();
    if let Some(place) = place_with_field(kind, field) {
        return Draft::new(
            entry.key.span,
            format!("{owner} has `{field}` only {place}"),
        )
        .help(format!("here it takes {}", listed(known, "and")));
    }
    Draft::new(
        entry.key.span,
        format!("{owner} has no field called `{field}`"),
    )
    .help(advise(field, known))
}

/// A type has other fields in other places. This is where it has this one, if anywhere.
fn place_with_field(kind: &str, field: &str) -> Option<&'static str> {
    let is_a_type = [
        "Number",
        "Flag",
        "Text",
        "Duration",
        "Time",
        "Dice",
        "OneOf",
        "SeveralOf",
    ]
    .contains(&kind);
    match (kind, field) {
        ("Number" | "Duration" | "Time", "roll") => Some("as a table's column"),
        ("Flag" | "OneOf", "overflow") => Some("as a stat or a track"),
        (_, "members" | "columns" | "only_if") if is_a_type => Some("as a stat or a track"),
        (_, "for_each") if is_a_type => Some("as a stat, a track or a parameter"),
        (_, "optional" | "up_to") if is_a_type => Some("as a parameter"),
        _ => None,
    }
}

pub(super) fn missing_field(item: &Item, field: &str) -> Draft {
    let owner = match item.kind() {
        Some(kind) => format!("this `{}`", kind.text),
        None => "this".into(),
    };
    Draft::new(item.head(), format!("{owner} needs `{field}`"))
        .help(format!("add it, as in `{field}: {}`", example(item, field)))
}

/// A value that shows what a field is for.
fn example(item: &Item, field: &str) -> &'static str {
    match field {
        "after" => r#""2h""#,
        "amount" => r#""armor""#,
        "because" => r#""The character is dead.""#,
        "becomes" => r#""great""#,
        "by" if item.field("protects").is_some() => "2",
        "by" => r#""bonus""#,
        "default" => "3",
        "dice" => r#""1d20""#,
        "except_on" => "[1, 20]",
        "is" => r#""clock >= 4""#,
        "leaves" => r#""incoming * 3 / 2""#,
        "name" => r#""My game""#,
        "of" if item.is("Entry") => r#""wounds""#,
        "of" => r#""wound in wounds where …""#,
        "options" if item.is("OneOf") || item.is("SeveralOf") => r#"["light", "heavy"]"#,
        "options" => r#"{ "accept": "scars += 1", "refuse": Nothing }"#,
        "past_the_top" | "then" => r#""dead = true""#,
        "protects" => r#"["wounds"]"#,
        "results" => r#"{ "7 or more": "…", "6 or less": "…" }"#,
        "slots" => "{ 1: 2, 2: 2, 3: 1 }",
        "when" => r#""dead""#,
        "with" => r#""shield""#,
        _ => "…",
    }
}

pub(super) fn not_keyword(item: &Item, field: &str, keywords: &[&str]) -> Draft {
    let message = format!("`{field}` is {}", listed(keywords, "or"));
    Draft::new(item.head(), message).help(advise(item.word().unwrap_or_default(), keywords))
}

pub(super) fn not_flag(item: &Item, field: &str) -> Draft {
    let help = Advice::from(format!("write `{field}: true`, with no quotes"));
    Draft::new(item.head(), format!("`{field}` is true or false"))
        .help(help.offering(item.word().unwrap_or_default(), ["true", "false"]))
}

pub(super) fn not_text(item: &Item) -> Draft {
    Draft::new(item.head(), "this should be text").help("put it in quotes: `\"like this\"`")
}

pub(super) fn not_name(item: &Item) -> Draft {
    if !matches!(item.shape, Shape::Number(_)) {
        return Draft::new(item.head(), "this should be a name").help("write one name, in quotes");
    }
    Draft::new(item.head(), "this should be a name, and is a number").help(
        "to allow only some numbers, name each in a table: \
         `Table(gives: Number, rows: { \"small\": 4, \"large\": 8 })`",
    )
}

pub(super) fn not_named(item: &Item, field: &str) -> Draft {
    let name = item.each().first().and_then(Item::word).unwrap_or("name");
    let value = match field {
        "takes" | "fields" | "columns" | "stats" | "tracks" | "shared" => "Number",
        _ => "…",
    };
    let message = format!("`{field}` holds names with their values");
    Draft::new(item.head(), message).help(format!(
        "write them between curly brackets: `{field}: {{ \"{name}\": {value} }}`"
    ))
}

pub(crate) fn not_value(head: Span) -> Draft {
    Draft::new(head, "this should be a value")
        .help("write a number, `true`, `false`, or an expression in quotes")
}

/// A field that a declaration may have, among others that rule it out.
pub(super) struct Alternative<T> {
    pub field: &'static str,
    /// Where its value is, and what it comes to.
    pub given: Option<(Span, T)>,
}

/// The one alternative that is given in the declaration at `head`.
pub(super) fn exactly_one<T, const N: usize>(
    head: Span,
    alternatives: [Alternative<T>; N],
) -> Result<T, Draft> {
    let fields = alternatives.each_ref().map(|one| one.field);
    let mut given = alternatives
        .into_iter()
        .filter_map(|one| Some((one.field, one.given?)));

    let Some((first, (_, value))) = given.next() else {
        let message = format!("this needs {}", listed(fields, "or"));
        return Err(Draft::new(head, message).help("add one of them"));
    };
    match given.next() {
        Some((second, (span, _))) => Err(clash(first, second, span)),
        None => Ok(value),
    }
}

/// `span` is that of the second field's value.
pub(super) fn clash(first: &str, second: &str, span: Span) -> Draft {
    let message = format!("`{first}` and `{second}` cannot be used together");
    Draft::new(span, message).help("keep one of them")
}
