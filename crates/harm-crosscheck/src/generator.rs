//! Writes a file by expanding a symbol of the grammar, from left to right.
//!
//! A plain context-free grammar would write names that were never declared, and dice where none may
//! be rolled. So each way to write a symbol has a guard on *facts*. A declaration establishes a
//! fact for the rest of the case, and a symbol can turn others on or off while it is expanded.
//! Among the ways whose guards hold, one is drawn by weight. So every case is valid as it is
//! written, and none is thrown away.
//!
//! The ways that were taken are kept as a [`Derivation`]. Given one as a guide in place of dice,
//! the generator writes that text again, which is how the shrinker tries its changes.

use std::collections::BTreeSet;

use harm_engine::machine;

use crate::grammar::{Fact, GRAMMAR, Name, Piece, Way};

/// Past this many symbols, the rest of a file is written in the simplest way, so that it ends.
const MOST_SYMBOLS: usize = 900;

/// Which way a symbol was written, and so on for each symbol in that.
#[derive(Clone, PartialEq)]
pub struct Derivation {
    pub symbol: Name,
    /// Its index among the symbol's ways.
    pub way: usize,
    pub parts: Vec<Derivation>,
}

impl Derivation {
    /// The symbol's first way, with these parts. As a guide, it leads to the simplest that is open.
    pub fn first_way(symbol: Name, parts: Vec<Self>) -> Self {
        Self {
            symbol,
            way: 0,
            parts,
        }
    }
}

pub struct File {
    pub text: String,
    pub derivation: Derivation,
}

#[derive(Default)]
pub struct Generator {
    /// `None` if it follows a guide.
    dice: Option<machine::Generator>,
    /// The facts that hold from here on.
    established: BTreeSet<Name>,
    /// Those that hold or do not within the symbols in hand. The last overrules the rest.
    scoped: Vec<Fact>,
    /// The file in hand, so far.
    text: String,
    /// How many symbols that has.
    symbols: usize,
}

impl Generator {
    pub fn random(dice: machine::Generator) -> Self {
        Self {
            dice: Some(dice),
            ..Self::default()
        }
    }

    pub fn guided() -> Self {
        Self::default()
    }

    pub fn write_file(&mut self, symbol: Name, guide: Option<&Derivation>) -> File {
        self.symbols = 0;
        let derivation = self.expand(symbol, guide);
        File {
            text: std::mem::take(&mut self.text),
            derivation,
        }
    }

    fn expand(&mut self, symbol: Name, guide: Option<&Derivation>) -> Derivation {
        self.symbols += 1;
        let guide = guide.filter(|guide| guide.symbol == symbol);
        let ways = GRAMMAR.get(symbol).map(Vec::as_slice).unwrap_or_default();
        let Some(way) = self.choose(ways, guide) else {
            // The case then fails to load, and the error points here.
            self.text += &format!("<no way to write `{symbol}`>");
            return Derivation::first_way(symbol, vec![]);
        };

        let guides_of_parts = match guide {
            Some(guide) if guide.way == way => guide.parts.as_slice(),
            _ => &[],
        };
        let parts = self.write_pieces(&ways[way].pieces, guides_of_parts);
        Derivation { symbol, way, parts }
    }

    /// Gives a derivation for each piece that is a symbol.
    fn write_pieces(&mut self, pieces: &[Piece], guides: &[Derivation]) -> Vec<Derivation> {
        let mut parts = vec![];
        for piece in pieces {
            match piece {
                Piece::Text(words) => self.text += words,
                Piece::Establishes(fact) => {
                    self.established.insert(fact);
                }
                Piece::Symbol { name, within } => {
                    let outer = self.scoped.len();
                    self.scoped.extend(within);
                    parts.push(self.expand(name, guides.get(parts.len())));
                    self.scoped.truncate(outer);
                }
            }
        }
        parts
    }

    /// The index of the way to take. `None` if no way's guard holds.
    fn choose(&mut self, ways: &[Way], guide: Option<&Derivation>) -> Option<usize> {
        let open: Vec<usize> = (0..ways.len())
            .filter(|way| self.is_open(&ways[*way]))
            .collect();
        let simplest = *open.first()?;

        if let Some(dice) = &mut self.dice
            && self.symbols <= MOST_SYMBOLS
        {
            return Some(draw_by_weight(ways, &open, dice).unwrap_or(simplest));
        }
        match guide {
            Some(guide) if open.contains(&guide.way) => Some(guide.way),
            _ => Some(simplest),
        }
    }

    fn is_open(&self, way: &Way) -> bool {
        let mut guard = way.guard.iter();
        guard.all(|fact| self.holds(fact.name) == fact.holds)
    }

    fn holds(&self, name: Name) -> bool {
        match self.scoped.iter().rfind(|fact| fact.name == name) {
            Some(fact) => fact.holds,
            None => self.established.contains(name),
        }
    }
}

/// One of the ways that are `open`. `None` if they all have a weight of 0.
fn draw_by_weight(ways: &[Way], open: &[usize], dice: &mut machine::Generator) -> Option<usize> {
    let total = open.iter().map(|way| ways[*way].weight).sum();
    let mut drawn = dice.below(total);
    for &way in open {
        if drawn < ways[way].weight {
            return Some(way);
        }
        drawn -= ways[way].weight;
    }
    None
}
