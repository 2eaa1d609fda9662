//! From a save's JSON to its data, or to an error that says where it is damaged.

use harm_dsl::{Error, Source};
use line_index::{LineCol, LineIndex};
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};

use super::{
    damage::damaged_at,
    format::{FORMAT, Saved, unknown_format},
};

/// What tells a save from other JSON. A newer format may differ in any way but this one.
#[derive(Deserialize)]
#[serde(expecting = "a save, which starts `{\"format\": 1,`")]
struct Header {
    format: Option<u64>,
    ruleset: Option<IgnoredAny>,
}

pub(super) fn read(source: &Source) -> Result<Saved, Error> {
    // U+2028 and U+2029 belong to the names that hold them, unless an editor has ended the lines
    // with them. The source's own text has them as line ends, so that is tried second.
    let as_written = parse(&source.with_separators(), source);
    if as_written.is_err()
        && let Ok(saved) = parse(source.text(), source)
    {
        return Ok(saved);
    }
    as_written
}

/// `json` matches the text of `source` character for character, though not byte for byte.
fn parse(json: &str, source: &Source) -> Result<Saved, Error> {
    let header: Header = deserialize(json, source)?;
    if let Some(format) = header.format
        && format > FORMAT
    {
        let help = "use a newer release of harm";
        return Err(Error::placed(source, 0, unknown_format(format), help));
    }
    if header.format.is_none() && header.ruleset.is_none() {
        let help = "a save starts `{\"format\": 1,`";
        return Err(Error::placed(source, 0, "this is not a save".into(), help));
    }
    deserialize(json, source)
}

fn deserialize<T: DeserializeOwned>(json: &str, source: &Source) -> Result<T, Error> {
    serde_json::from_str(json).map_err(|error| {
        let characters = json[..offset_of(&error, json)].chars().count();
        let before = source.text().chars().take(characters);
        let offset = before.map(char::len_utf8).sum();
        damaged_at(source, offset, &in_plain_words(&error))
    })
}

/// The start of the character that serde_json blames. It counts lines, and bytes in them, from 1.
fn offset_of(error: &serde_json::Error, json: &str) -> usize {
    // A line index holds 32-bit offsets.
    let json = &json[..json.floor_char_boundary(i32::MAX as usize)];
    let position = LineCol {
        line: error.line().saturating_sub(1) as u32,
        col: error.column().saturating_sub(1).min(json.len()) as u32,
    };
    let offset = LineIndex::new(json).offset(position);
    json.floor_char_boundary(offset.map_or(json.len(), usize::from))
}

/// serde_json's message, less its position and the names of Rust's types.
fn in_plain_words(error: &serde_json::Error) -> String {
    if error.is_eof() {
        return "it is cut short".into();
    }
    let message = error.to_string();
    let position = format!(" at line {} column {}", error.line(), error.column());
    message
        .strip_suffix(&position)
        .unwrap_or(&message)
        .replace("u64", "a whole number")
        .replace("i64", "a whole number")
}
