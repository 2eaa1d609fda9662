//! Names and values as they would be said aloud.

use harm_dsl::{Value, ir::Type};

use crate::named::Named;

/// A name with no punctuation of code in it: `hurt[left_arm]` is said "hurt (left arm)".
pub(super) fn spaced(name: &str) -> String {
    name.replace('_', " ").replace('[', " (").replace(']', ")")
}

/// A name at the start of a sentence.
pub(super) fn capitalised(name: &str) -> String {
    let name = spaced(name);
    let mut letters = name.chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => name,
    }
}

/// `hurt[left_arm]` as "Left arm" and "hurt".
pub(super) fn member_and_family(name: &str) -> Option<(String, String)> {
    let (family, member) = name.strip_suffix(']')?.split_once('[')?;
    Some((capitalised(member), spaced(family)))
}

/// Words with a full stop, unless they end in some mark already.
pub(super) fn sentence(words: &str) -> String {
    if words.ends_with(char::is_alphanumeric) {
        format!("{words}.")
    } else {
        words.into()
    }
}

/// A value as it is said. Free text and a character's name keep their own spelling.
pub(super) fn said(ty: Type, value: &Value) -> String {
    if matches!(ty, Type::Text | Type::Character) {
        value.to_string()
    } else {
        spaced(&value.spoken())
    }
}

/// A list's entry in words: its first value, and then the others that say something.
pub fn entry_summary(entry: &Named) -> String {
    let mut fields = entry.iter();
    let name = match fields.next() {
        Some((_, Value::Text(name))) => name.clone(),
        Some((field, value)) => detail(field, value).unwrap_or_default(),
        None => String::new(),
    };
    let details: Vec<String> = fields
        .filter_map(|(field, value)| detail(field, value))
        .collect();

    if details.is_empty() {
        name
    } else {
        format!("{name} ({})", details.join(", "))
    }
}

/// One field of an entry. A flag that is off, or an empty text, says nothing.
fn detail(field: &str, value: &Value) -> Option<String> {
    match value {
        Value::Flag(true) => Some(spaced(field)),
        Value::Flag(false) => None,
        Value::Text(text) if text.is_empty() => None,
        _ => Some(format!("{} {}", spaced(field), value.spoken())),
    }
}
