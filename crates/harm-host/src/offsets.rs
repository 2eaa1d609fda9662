//! Gives each place in a reply the offsets that index a JavaScript, Java or C# string.

use harm_dsl::{Location, Position, Ruleset};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::files::Files;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// `value` as JSON, with `utf16` beside the lines and columns of each [`Location`] in it.
pub(crate) fn with_offsets(value: impl Serialize, files: &Files) -> Json {
    let mut json = json!(value);
    Placer {
        files,
        texts: FxHashMap::default(),
    }
    .add_to(&mut json);
    json
}

struct Placer<'a> {
    files: &'a Files,
    /// By name. There is none for what is neither one of the host's files nor a bundled ruleset.
    texts: FxHashMap<String, Option<Offsets>>,
}

impl Placer<'_> {
    fn add_to(&mut self, json: &mut Json) {
        if json.get("end_column").is_some()
            && let Ok(at) = Location::deserialize(&*json)
        {
            let offsets = self
                .texts
                .entry(at.file.clone())
                .or_insert_with(|| Offsets::of_file(&at.file, self.files));
            json["utf16"] = json!(
                offsets
                    .as_ref()
                    .map(|offsets| [offsets.of(at.start()), offsets.of(at.end())])
            );
            return;
        }
        let parts: Vec<&mut Json> = match json {
            Json::Array(items) => items.iter_mut().collect(),
            Json::Object(fields) => fields.values_mut().collect(),
            _ => vec![],
        };
        for part in parts {
            self.add_to(part);
        }
    }
}

/// For each line of a text as the host has it, the UTF-16 units before each character, and before its end.
///
/// A line ends at `\n`, `\r\n` or `\r`. Columns do not count a byte-order mark, and offsets do. The
/// line-index crate cannot serve, because it ends a line only at `\n`.
pub(crate) struct Offsets(Vec<Vec<usize>>);

impl Offsets {
    fn of_file(name: &str, files: &Files) -> Option<Self> {
        let mut bundled = Ruleset::bundled_names().flat_map(Ruleset::bundled_source);
        let of_bundled = || {
            Some(Self::new(
                bundled.find(|source| source.name() == name)?.text(),
            ))
        };
        files.text(name).map(Self::new).or_else(of_bundled)
    }

    pub fn new(text: &str) -> Self {
        let mut characters = text.chars().peekable();
        let mut units = characters
            .next_if_eq(&BYTE_ORDER_MARK)
            .map_or(0, char::len_utf16);
        let mut lines = vec![];
        let mut line = vec![units];
        while let Some(character) = characters.next() {
            units += character.len_utf16();
            units += usize::from(character == '\r' && characters.next_if_eq(&'\n').is_some());
            if matches!(character, '\r' | '\n') {
                lines.push(std::mem::take(&mut line));
            }
            line.push(units);
        }
        lines.push(line);
        Self(lines)
    }

    fn of(&self, position: Position) -> usize {
        let line = &self.0[position.line.clamp(1, self.0.len()) - 1];
        line[position.column.clamp(1, line.len()) - 1]
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.0.partition_point(|line| line[0] <= offset).max(1);
        let column = self.0[line - 1]
            .partition_point(|units| *units <= offset)
            .max(1);
        Position { line, column }
    }
}
