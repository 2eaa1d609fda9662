//! A generated ruleset and scenario, and the choices that wrote them.

use std::{collections::BTreeSet, fmt};

use harm_engine::{Error, Limits, LoadOptions, Scenario, Source, machine::Dice};

use crate::grammar::{Fact, GRAMMAR, Name, Piece, Way};

/// Past this many symbols, the rest of a case is written in the simplest way.
const MOST_SYMBOLS: usize = 900;
/// Rules that set one another off for ever are given up on after this many, so that they cost little.
const CASCADE: usize = 12;
/// So is a play that never ends, after this many steps.
const SCENARIO_STEPS: u64 = 3_000_000;

/// A ruleset, and a scenario that uses it.
#[derive(Clone)]
pub struct Case {
    /// Its dice are drawn from this too.
    pub seed: u64,
    ruleset: String,
    scenario: String,
    /// Of the ruleset, and of the scenario.
    pub(crate) derivations: Vec<Derivation>,
}

/// Which way a symbol was written, and so on for each symbol in that.
#[derive(Clone, PartialEq)]
pub(crate) struct Derivation {
    pub symbol: Name,
    pub way: usize,
    pub parts: Vec<Derivation>,
}

impl Case {
    /// The same seed always gives the same case, until the grammar changes.
    pub fn generate(seed: u64) -> Self {
        Self::write(seed, Some(Dice::new(seed)), &[])
    }

    /// Follows these derivations. Where one is missing or its guard no longer holds, it takes the simplest way.
    pub(crate) fn derived(seed: u64, derivations: &[Derivation]) -> Self {
        Self::write(seed, None, derivations)
    }

    fn write(seed: u64, dice: Option<Dice>, wanted: &[Derivation]) -> Self {
        let mut writer = Writer {
            dice,
            established: BTreeSet::new(),
            scoped: vec![],
            symbols: 0,
        };
        let mut ruleset = String::new();
        let of_ruleset = writer.expand("ruleset", wanted.first(), &mut ruleset);
        writer.symbols = 0;
        let mut scenario = String::new();
        let of_scenario = writer.expand("scenario", wanted.get(1), &mut scenario);
        Self {
            seed,
            ruleset,
            scenario,
            derivations: vec![of_ruleset, of_scenario],
        }
    }

    pub(crate) fn load(&self) -> Result<Scenario, Error> {
        let mut limits = Limits::default();
        limits.cascade = CASCADE;
        limits.scenario_steps = SCENARIO_STEPS;
        let options = LoadOptions::new()
            .limits(limits)
            .rules(Source::new("generated.ron", &self.ruleset));
        Scenario::load(Source::new("generated.harm", &self.scenario), &options)
    }

    pub(crate) fn length(&self) -> usize {
        self.ruleset.len() + self.scenario.len()
    }

    /// The lines of the grammar that wrote it: each as its symbol, and its place among that symbol's ways.
    pub fn ways(&self) -> BTreeSet<(&'static str, usize)> {
        let mut ways = BTreeSet::new();
        let mut waiting: Vec<&Derivation> = self.derivations.iter().collect();
        while let Some(derivation) = waiting.pop() {
            ways.insert((derivation.symbol, derivation.way));
            waiting.extend(&derivation.parts);
        }
        ways
    }

    /// Every line of the grammar, as [`ways`](Self::ways) gives them.
    pub fn every_way() -> BTreeSet<(&'static str, usize)> {
        GRAMMAR
            .iter()
            .flat_map(|(symbol, ways)| (0..ways.len()).map(|way| (*symbol, way)))
            .collect()
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "--- generated.ron\n{}\n--- generated.harm\n{}",
            self.ruleset, self.scenario
        )
    }
}

struct Writer {
    dice: Option<Dice>,
    established: BTreeSet<Name>,
    /// The innermost is last, and overrules the rest.
    scoped: Vec<Fact>,
    symbols: usize,
}

impl Writer {
    fn expand(
        &mut self,
        symbol: Name,
        wanted: Option<&Derivation>,
        text: &mut String,
    ) -> Derivation {
        self.symbols += 1;
        let wanted = wanted.filter(|wanted| wanted.symbol == symbol);
        let ways = GRAMMAR.get(symbol).map_or(&[][..], Vec::as_slice);
        let Some(way) = self.choose(ways, wanted.map(|wanted| wanted.way)) else {
            // The case then fails to load, and the error points here.
            text.push_str(&format!("<no way to write `{symbol}`>"));
            return Derivation {
                symbol,
                way: 0,
                parts: vec![],
            };
        };
        let wanted_parts = wanted
            .filter(|wanted| wanted.way == way)
            .map_or(&[][..], |wanted| &wanted.parts);
        let mut parts = vec![];
        for piece in &ways[way].pieces {
            match piece {
                Piece::Text(words) => text.push_str(words),
                Piece::Establishes(fact) => _ = self.established.insert(fact),
                Piece::Symbol { name, within } => {
                    let outer = self.scoped.len();
                    self.scoped.extend(within);
                    parts.push(self.expand(name, wanted_parts.get(parts.len()), text));
                    self.scoped.truncate(outer);
                }
            }
        }
        Derivation { symbol, way, parts }
    }

    fn choose(&mut self, ways: &[Way], wanted: Option<usize>) -> Option<usize> {
        let open: Vec<usize> = (0..ways.len())
            .filter(|way| ways[*way].guard.iter().all(|fact| self.agrees_with(*fact)))
            .collect();
        let simplest = open.first().copied();
        let Some(dice) = self.dice.as_mut().filter(|_| self.symbols <= MOST_SYMBOLS) else {
            return wanted.filter(|way| open.contains(way)).or(simplest);
        };
        let mut drawn = dice.below(open.iter().map(|way| ways[*way].weight).sum());
        for way in open {
            if drawn < ways[way].weight {
                return Some(way);
            }
            drawn -= ways[way].weight;
        }
        simplest
    }

    fn agrees_with(&self, fact: Fact) -> bool {
        let holds = match self.scoped.iter().rfind(|scoped| scoped.name == fact.name) {
            Some(scoped) => scoped.holds,
            None => self.established.contains(fact.name),
        };
        holds == fact.holds
    }
}
