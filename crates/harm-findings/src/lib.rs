#![doc = include_str!("../README.md")]

mod block;
mod changes;
mod chart;
mod csv;
mod handout;
mod page;
mod subjects;
mod text;
mod trace;

use std::{fmt, path::Path};

use harm_balance::{Diff, Levers, Sweep, Tuning};
use harm_engine::{Scenario, Source};
use harm_odds::{Report, Why};

pub use handout::Handout;
use subjects::{Dice, NamedDiff, Subject};

/// What harm's other crates need of this one's insides. It may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::{
        changes::text as table_of_changes,
        trace::{Emphasis, Naming, TraceLine, is_bare_character, lay_out},
    };
}

/// An answer, ready to be shown. `Display` gives it as text for a terminal.
pub struct Findings<'a> {
    title: String,
    subject: Box<dyn Subject + 'a>,
    /// The scenario's text and its rulesets'.
    sources: Vec<Source>,
}

impl<'a> Findings<'a> {
    /// What [`solve`](harm_odds::solve) or [`sample`](harm_odds::sample) found.
    pub fn of_odds(scenario: &Scenario, report: &'a Report) -> Self {
        Self::new(scenario, report)
    }

    /// The odds of [some dice](Scenario::of_dice), with the chances of at least and at most each value.
    pub fn of_dice(scenario: &Scenario, report: &'a Report) -> Self {
        let mut findings = Self::new(scenario, Dice(report));
        findings.title = "Dice".into();
        findings
    }

    /// What [`why`](harm_odds::why) found.
    pub fn of_why(scenario: &Scenario, why: &'a Why) -> Self {
        Self::new(scenario, why)
    }

    /// What [`diff`](harm_balance::diff) found. Each side has what to call its ruleset, and its scenario. A
    /// long list of rules that differ is summed up.
    pub fn of_diff(sides: [(&str, &Scenario); 2], diff: &'a Diff) -> Self {
        Self::of_named_diff(sides, diff, subjects::Rules::SummedUp)
    }

    /// The same, with every rule that differs.
    pub fn of_diff_in_full(sides: [(&str, &Scenario); 2], diff: &'a Diff) -> Self {
        Self::of_named_diff(sides, diff, subjects::Rules::InFull)
    }

    /// What [`sweep`](harm_balance::sweep()) found.
    pub fn of_sweep(scenario: &Scenario, sweep: &'a Sweep) -> Self {
        Self::new(scenario, sweep)
    }

    /// What [`tune`](harm_balance::tune()) found.
    pub fn of_tuning(scenario: &Scenario, tuning: &'a Tuning) -> Self {
        Self::new(scenario, tuning)
    }

    /// What [`levers`](harm_balance::levers()) found.
    pub fn of_levers(scenario: &Scenario, levers: &'a Levers) -> Self {
        Self::new(scenario, levers)
    }

    /// The odds in it. Where there are several, each has what tells it from the others, such as `armor=1`.
    /// [`changes`](harm_balance::changes) can compare them with those of an earlier answer.
    pub fn reports(&self) -> Vec<(String, &Report)> {
        self.subject.named_reports()
    }

    /// The rows of a spreadsheet, with a heading first.
    pub fn csv(&self) -> String {
        csv::text(&self.subject.csv())
    }

    /// The same rows, as arrays in which each cell keeps its type.
    #[doc(hidden)]
    pub fn rows(&self) -> impl serde::Serialize + use<> {
        self.subject.csv()
    }

    /// Its charts, one under another.
    pub fn svg(&self) -> String {
        chart::svg(&self.title, &self.subject.method(), &self.subject.panels())
    }

    /// One page with its charts, its tables and the texts that it came from.
    pub fn html(&self) -> String {
        page::html(&self.title, &*self.subject, &self.sources)
    }

    fn new(scenario: &Scenario, subject: impl Subject + 'a) -> Self {
        let mut findings = Self {
            title: title(scenario),
            subject: Box::new(subject),
            sources: vec![],
        };
        findings.add_sources(scenario);
        findings
    }

    fn of_named_diff(
        sides: [(&str, &Scenario); 2],
        diff: &'a Diff,
        rules: subjects::Rules,
    ) -> Self {
        let [(old_name, before), (new_name, after)] = sides;
        let names = [old_name.into(), new_name.into()];
        let mut findings = Self::new(before, NamedDiff { diff, names, rules });
        findings.title = title(after);
        findings.add_sources(after);
        findings
    }

    fn add_sources(&mut self, scenario: &Scenario) {
        for source in scenario.script().sources.iter() {
            let is_same =
                |known: &Source| known.name() == source.name() && known.text() == source.text();
            if !self.sources.iter().any(is_same) {
                self.sources.push(source.clone());
            }
        }
    }
}

/// The game's name, the scenario's file, and any case.
fn title(scenario: &Scenario) -> String {
    let own = scenario
        .script()
        .sources
        .iter()
        .next()
        .map_or("", Source::name);
    let file = Path::new(own).file_stem().unwrap_or_default();
    let title = format!("{}: {}", scenario.ruleset().name(), file.display());
    match scenario.case() {
        Some(case) => format!("{title}, {case}"),
        None => title,
    }
}

impl fmt::Display for Findings<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.subject.text())
    }
}

impl fmt::Debug for Findings<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Findings").field(&self.title).finish()
    }
}
