//! Which parts of their rulesets some scenarios can reach between them.

use std::collections::BTreeSet;

use harm_engine::{Part, Playthrough, Scenario};
use harm_odds::{Method, Solving};
use serde::Serialize;

use crate::SEED;

/// What some scenarios reach by any roll of the dice, as `harm test --coverage` lists it.
///
/// A part is known by where it is written, so a house rule's tests count for its base too.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TestCoverage {
    /// Each file that holds a part, in the order of their names.
    pub files: Vec<CoveredFile>,
    /// The scenarios that have too many ways to follow them all, and so may reach more.
    pub sampled: Vec<String>,
}

/// The parts in one ruleset's own text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CoveredFile {
    /// The name of its source.
    pub file: String,
    /// In the order written.
    pub parts: Vec<CoveredPart>,
}

/// A part, and whether any scenario reaches it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CoveredPart {
    /// The rule, option, table row or the like.
    #[serde(flatten)]
    pub part: Part,
    /// Whether it is reached.
    pub reached: bool,
}

impl TestCoverage {
    /// The coverage of no scenarios.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds what a scenario reaches. `name` stands for it in [`sampled`](Self::sampled).
    /// Of `solving`, only the memory limit matters.
    pub fn add(&mut self, name: &str, scenario: &Scenario, solving: &Solving) {
        let (reached, method) = reach(scenario, solving);
        if method != Method::Exact {
            self.sampled.push(name.into());
        }

        let reached: BTreeSet<SortKey<'_>> = reached.iter().map(SortKey::of).collect();
        for part in scenario.ruleset().parts() {
            let is_reached = reached.contains(&SortKey::of(&part));
            self.file_called(&part.at.file).add(part, is_reached);
        }
    }

    /// The file of this name, which is put in its place if it is new.
    fn file_called(&mut self, name: &str) -> &mut CoveredFile {
        let index = self.files.partition_point(|known| *known.file < *name);
        if self.files.get(index).is_none_or(|known| known.file != name) {
            let file = CoveredFile {
                file: name.into(),
                parts: vec![],
            };
            self.files.insert(index, file);
        }
        &mut self.files[index]
    }
}

impl CoveredFile {
    fn add(&mut self, part: Part, reached: bool) {
        let key = SortKey::of(&part);
        let found = self
            .parts
            .binary_search_by(|known| SortKey::of(&known.part).cmp(&key));
        match found {
            Ok(index) => self.parts[index].reached |= reached,
            Err(index) => self.parts.insert(index, CoveredPart { part, reached }),
        }
    }
}

/// The parts that one scenario reaches, and how they were found.
fn reach(scenario: &Scenario, solving: &Solving) -> (Vec<Part>, Method) {
    match harm_odds::coverage(scenario, solving) {
        Ok(coverage) => (coverage.reached, coverage.method),
        // A scenario that is too long to compile whole can still be played line by line.
        Err(_too_long) => (Playthrough::new(scenario, SEED).reached(), Method::Sampled),
    }
}

/// What tells one part from another, and puts them in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SortKey<'a> {
    file: &'a str,
    line: usize,
    column: usize,
    kind: &'a str,
    name: &'a str,
}

impl<'a> SortKey<'a> {
    fn of(part: &'a Part) -> Self {
        Self {
            file: &part.at.file,
            line: part.at.line,
            column: part.at.column,
            kind: part.kind,
            name: &part.name,
        }
    }
}
