//! Reads the grammar of generated cases. `grammar/README.md` gives its notation.

use std::{collections::BTreeMap, sync::LazyLock};

/// The text of each of the grammar's files.
const FILES: [&str; 5] = [
    include_str!("../grammar/ruleset.txt"),
    include_str!("../grammar/steps.txt"),
    include_str!("../grammar/expressions.txt"),
    include_str!("../grammar/scenario.txt"),
    include_str!("../grammar/alike.txt"),
];

/// A word of the grammar's own text.
pub type Name = &'static str;

/// Each symbol, with the ways to write it.
pub static GRAMMAR: LazyLock<BTreeMap<Name, Vec<Way>>> = LazyLock::new(read);

/// One way to write a symbol.
pub struct Way {
    pub weight: u64,
    /// What must hold for it to be used.
    pub guard: Vec<Fact>,
    pub pieces: Vec<Piece>,
}

/// Something that is so, or is not, at a place in a case: that there is a list, say, or that dice may be rolled.
#[derive(Clone, Copy)]
pub struct Fact {
    pub name: Name,
    pub holds: bool,
}

pub enum Piece {
    Text(&'static str),
    Symbol { name: Name, within: Vec<Fact> },
    Establishes(Name),
}

fn read() -> BTreeMap<Name, Vec<Way>> {
    // The space around a way's text is dropped, so a text that starts with one says `$(space)`.
    let space = Way {
        weight: 1,
        guard: vec![],
        pieces: vec![Piece::Text(" ")],
    };
    let mut grammar = BTreeMap::from([("space", vec![space])]);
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
            ways.push(way(guard, text.trim()));
        } else if let Some(above) = ways.last_mut() {
            above.pieces.push(Piece::Text("\n"));
            above.pieces.extend(pieces(line.trim()));
        }
    }
    grammar
}

fn way(guard: &'static str, text: &'static str) -> Way {
    let mut way = Way {
        weight: 1,
        guard: vec![],
        pieces: pieces(text),
    };
    for word in guard.split_whitespace() {
        match word.parse() {
            Ok(weight) => way.weight = weight,
            Err(_) => way.guard.push(fact(word)),
        }
    }
    way
}

fn fact(word: Name) -> Fact {
    Fact {
        name: word.trim_start_matches(['+', '-', '!']),
        holds: !word.starts_with(['-', '!']),
    }
}

fn pieces(mut text: &'static str) -> Vec<Piece> {
    let mut pieces = vec![];
    while let Some(at) = text.find(['$', '@']) {
        pieces.push(Piece::Text(&text[..at]));
        let after = &text[at + 1..];
        let (inside, rest) = match after
            .strip_prefix('(')
            .and_then(|after| after.split_once(')'))
        {
            Some(bracketed) => bracketed,
            None => after.split_at(
                after
                    .find(|c: char| !c.is_ascii_lowercase() && c != '_')
                    .unwrap_or(after.len()),
            ),
        };
        let mut words = inside.split_whitespace();
        let name = words.next().unwrap_or_default();
        if text[at..].starts_with('@') {
            pieces.push(Piece::Establishes(name));
        } else {
            pieces.push(Piece::Symbol {
                name,
                within: words.map(fact).collect(),
            });
        }
        text = rest;
    }
    pieces.push(Piece::Text(text));
    pieces
}
