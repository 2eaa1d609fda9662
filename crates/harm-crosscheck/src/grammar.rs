//! Reads the grammar of generated cases. `grammar/README.md` gives its notation.

use std::{collections::BTreeMap, sync::LazyLock};

/// The text of each of the grammar's files.
const FILES: [&str; 8] = [
    include_str!("../grammar/ruleset.txt"),
    include_str!("../grammar/steps.txt"),
    include_str!("../grammar/expressions.txt"),
    include_str!("../grammar/scenario.txt"),
    include_str!("../grammar/alike.txt"),
    include_str!("../grammar/timed.txt"),
    include_str!("../grammar/encounter_rules.txt"),
    include_str!("../grammar/encounter_lines.txt"),
];

/// A word of the grammar's own text.
pub type Name = &'static str;

/// Each symbol, with the ways to write it.
pub static GRAMMAR: LazyLock<BTreeMap<Name, Vec<Way>>> = LazyLock::new(read);

/// One way to write a symbol.
pub struct Way {
    /// How likely it is, against the others whose guards hold.
    pub weight: u64,
    /// What must hold for it to be used.
    pub guard: Vec<Fact>,
    pub pieces: Vec<Piece>,
}

/// Something that is so, or is not, at a place in a case: that there is a list, say, or that dice
/// may be rolled.
#[derive(Clone, Copy)]
pub struct Fact {
    pub name: Name,
    pub holds: bool,
}

pub enum Piece {
    Text(&'static str),
    /// `$name`, or `$(name +fact -fact)` with facts that hold or do not while it is expanded.
    Symbol {
        name: Name,
        within: Vec<Fact>,
    },
    /// `@fact`, which holds from here on.
    Establishes(Name),
}

fn read() -> BTreeMap<Name, Vec<Way>> {
    // The space around a way's text is dropped, so a text that starts with one says `$(space)`.
    let mut grammar = BTreeMap::from([("space", vec![read_way("", " ")])]);

    let mut symbol = "";
    for line in FILES.iter().flat_map(|file| file.lines()) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        if !line.starts_with(' ') {
            symbol = line.trim_end_matches(':');
            continue;
        }

        let ways = grammar.entry(symbol).or_default();
        if let Some((guard, text)) = line.split_once('|') {
            ways.push(read_way(guard, text.trim()));
        } else if let Some(above) = ways.last_mut() {
            above.pieces.push(Piece::Text("\n"));
            above.pieces.extend(read_pieces(line.trim()));
        }
    }
    grammar
}

fn read_way(guard: &'static str, text: &'static str) -> Way {
    let mut way = Way {
        weight: 1,
        guard: vec![],
        pieces: read_pieces(text),
    };
    for word in guard.split_whitespace() {
        match word.parse() {
            Ok(weight) => way.weight = weight,
            Err(_) => way.guard.push(read_fact(word)),
        }
    }
    way
}

fn read_fact(word: Name) -> Fact {
    Fact {
        name: word.trim_start_matches(['+', '-', '!']),
        holds: !word.starts_with(['-', '!']),
    }
}

fn read_pieces(mut text: &'static str) -> Vec<Piece> {
    let mut pieces = vec![];
    while let Some(start) = text.find(['$', '@']) {
        pieces.push(Piece::Text(&text[..start]));
        let is_fact = text[start..].starts_with('@');
        let (inside, rest) = split_after_name(&text[start + 1..]);
        text = rest;

        let mut words = inside.split_whitespace();
        let name = words.next().unwrap_or_default();
        if is_fact {
            pieces.push(Piece::Establishes(name));
        } else {
            let within = words.map(read_fact).collect();
            pieces.push(Piece::Symbol { name, within });
        }
    }
    pieces.push(Piece::Text(text));
    pieces
}

/// Splits off the name that `text` starts with, or all that is in its opening brackets.
fn split_after_name(text: &str) -> (&str, &str) {
    if let Some(opened) = text.strip_prefix('(')
        && let Some(split) = opened.split_once(')')
    {
        return split;
    }
    let end = text.find(|c: char| !c.is_ascii_lowercase() && c != '_');
    text.split_at(end.unwrap_or(text.len()))
}
