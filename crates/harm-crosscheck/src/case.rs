//! A generated ruleset and scenario, and the choices that wrote them.

use std::{collections::BTreeSet, fmt};

use harm_engine::{Error, Limits, LoadOptions, Scenario, Source, machine};

use crate::{
    generator::{Derivation, Generator},
    grammar::GRAMMAR,
};

/// Rules that set one another off for ever are given up on after this many, so they cost little.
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
    pub(crate) derivations: [Derivation; 2],
}

impl Case {
    /// The same seed always gives the same case, until the grammar changes.
    pub fn generate(seed: u64) -> Self {
        Self::write(
            seed,
            Generator::random(machine::Generator::new(seed)),
            [None, None],
        )
    }

    /// Follows these derivations. Where one is missing or its guard no longer holds, it takes the
    /// simplest way.
    pub(crate) fn derived(seed: u64, derivations: &[Derivation; 2]) -> Self {
        Self::write(seed, Generator::guided(), derivations.each_ref().map(Some))
    }

    /// One generator writes both files, so the scenario uses only what the ruleset has declared.
    fn write(seed: u64, mut generator: Generator, guides: [Option<&Derivation>; 2]) -> Self {
        let [ruleset_guide, scenario_guide] = guides;
        let ruleset = generator.write_file("ruleset", ruleset_guide);
        let scenario = generator.write_file("scenario", scenario_guide);
        Self {
            seed,
            ruleset: ruleset.text,
            scenario: scenario.text,
            derivations: [ruleset.derivation, scenario.derivation],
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

    /// The same case, with this as the first of its ruleset's rules.
    pub(crate) fn with_rule(&self, rule: &str) -> Self {
        let opening = "escalation: { ";
        Self {
            ruleset: self.ruleset.replace(opening, &format!("{opening}{rule}")),
            ..self.clone()
        }
    }

    /// The bytes of both files.
    pub(crate) fn length(&self) -> usize {
        self.ruleset.len() + self.scenario.len()
    }

    /// The lines of the grammar that wrote it: each as its symbol, and its place among that
    /// symbol's ways.
    pub fn ways(&self) -> BTreeSet<(&'static str, usize)> {
        let mut ways = BTreeSet::new();
        let mut waiting: Vec<&Derivation> = self.derivations.iter().collect();
        while let Some(derivation) = waiting.pop() {
            ways.insert((derivation.symbol, derivation.way));
            waiting.extend(&derivation.parts);
        }
        ways
    }

    /// Whether its ruleset may have rules between characters.
    pub fn is_an_encounter(&self) -> bool {
        self.ways().contains(&("encounter_ruleset", 0))
    }

    /// Every line of the grammar, as [`ways`](Self::ways) gives them.
    pub fn every_way() -> BTreeSet<(&'static str, usize)> {
        let mut every_way = BTreeSet::new();
        for (&symbol, ways) in GRAMMAR.iter() {
            every_way.extend((0..ways.len()).map(|way| (symbol, way)));
        }
        every_way
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "--- generated.ron\n{}", self.ruleset)?;
        write!(f, "--- generated.harm\n{}", self.scenario)
    }
}
