//! Problems as JSON, with offsets that index a JavaScript, Java or C# string.

use harm_dsl::{Location, Problem, Ruleset};
use serde_json::{Value as Json, json};

use crate::files::Files;

const BYTE_ORDER_MARK: char = '\u{feff}';

pub(crate) fn to_json(problems: &[Problem], files: &Files) -> Vec<Json> {
    let mut list = vec![];
    for problem in problems {
        let mut json = json!(problem);
        json["related"] = to_json(&problem.related, files).into();
        if let Some(at) = &problem.at {
            json["at"]["utf16"] = json!(offsets(at, files));
        }
        list.push(json);
    }
    list
}

/// Its start and its end, if it is in one of the host's files or in a bundled ruleset.
fn offsets(at: &Location, files: &Files) -> Option<[usize; 2]> {
    if let Some(text) = files.text(&at.file) {
        return Some(offsets_in(text, at));
    }
    let mut bundled = Ruleset::bundled_names().flat_map(Ruleset::bundled_source);
    let source = bundled.find(|source| source.name() == at.file)?;
    Some(offsets_in(source.text(), at))
}

fn offsets_in(text: &str, at: &Location) -> [usize; 2] {
    let start = Position {
        line: at.line,
        column: at.column,
    };
    let end = Position {
        line: at.end_line,
        column: at.end_column,
    };
    [units_before(text, start), units_before(text, end)]
}

#[derive(PartialEq, PartialOrd)]
struct Position {
    line: usize,
    column: usize,
}

/// The UTF-16 units before a position, in the text as the host has it. A line ends at `\n`,
/// `\r\n` or `\r`. Columns do not count a byte-order mark, and offsets do.
///
/// The line-index crate cannot serve, because it ends a line only at `\n`.
fn units_before(text: &str, wanted: Position) -> usize {
    let mut characters = text.chars().peekable();
    let mut units = 0;
    if let Some(mark) = characters.next_if_eq(&BYTE_ORDER_MARK) {
        units += mark.len_utf16();
    }

    let mut here = Position { line: 1, column: 1 };
    while here < wanted
        && let Some(character) = characters.next()
    {
        units += character.len_utf16();
        let is_lone_return = character == '\r' && characters.peek() != Some(&'\n');
        if character == '\n' || is_lone_return {
            here.line += 1;
            here.column = 1;
        } else {
            here.column += 1;
        }
    }
    units
}
