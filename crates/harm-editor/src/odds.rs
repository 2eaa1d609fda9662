//! The odds to show beside each of a scenario's `measure` lines.

use std::{collections::BTreeMap, ops::ControlFlow};

use harm_dsl::{Location, Scenario};
use harm_odds::{Measure, Progress, Report, Solving, Unsolved, internals::percent};
use serde::Serialize;

use crate::{Document, Language, document::touches};

/// A file's cases share this much work, in billions of steps: under a second.
const WORK: f64 = 0.5;
const MEMORY_MB: u64 = 200;
/// What is too large for those is sampled, and the cases share the trials too.
const TRIALS: u64 = 4_000;
const FEWEST_TRIALS: u64 = 200;
const STEPS_IN_A_TRIAL: u64 = 250_000;
/// Chances that are closer than this are equal.
const ROUNDING: f64 = 1e-12;
/// Later cases get no odds.
const MOST_CASES: usize = 25;

/// The odds of one `measure` line, in a few words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MeasureOdds {
    /// The line, less any comment.
    pub at: Location,
    /// Its chance or its mean. If it stands above several cases, there is a figure for each.
    pub text: String,
}

impl Document<'_> {
    /// The odds of each measure, within a small budget. Past that they are sampled, and say so.
    /// There are none while the scenario has errors.
    ///
    /// `listen` is called many times a second, and if it breaks, what has been found so far is given.
    pub fn measure_odds(
        &self,
        listen: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Vec<MeasureOdds> {
        if self.language != Language::Scenario || self.study().measures.is_empty() {
            return vec![];
        }
        let mut limits = self.limits.clone();
        limits.scenario_steps = limits.scenario_steps.min(STEPS_IN_A_TRIAL);
        let options = self.options().limits(limits);
        let cases = Scenario::load_cases(self.source.clone(), &options).take(MOST_CASES);
        let scenarios: Vec<Scenario> = cases
            .map(|case| case.scenario)
            .collect::<Result<_, _>>()
            .unwrap_or_default();

        let shares = scenarios.len().max(1);
        let solving = Solving::new()
            .memory_limit(MEMORY_MB)
            .work_limit(WORK / shares as f64)
            .or_sample((TRIALS / shares as u64).max(FEWEST_TRIALS))
            .watch(listen);

        let mut by_line: BTreeMap<&Location, Vec<Figure>> = BTreeMap::new();
        for scenario in scenarios
            .iter()
            .filter(|scenario| scenario.measures().next().is_some())
        {
            let solved = harm_odds::solve(scenario, &solving);
            if let Err(Unsolved::Cancelled(_)) = solved {
                break;
            }
            for (position, line) in self.lines_of_measures(scenario) {
                let text = solved.as_ref().map_or_else(in_place_of_odds, |report| {
                    in_words(&report.measures[position], report)
                });
                by_line.entry(line).or_default().push(Figure {
                    case: scenario.case(),
                    text,
                });
            }
        }
        by_line
            .into_iter()
            .map(|(at, figures)| MeasureOdds {
                at: at.clone(),
                text: joined(figures),
            })
            .collect()
    }

    /// The position of each measure, with its line.
    fn lines_of_measures(&self, scenario: &Scenario) -> impl Iterator<Item = (usize, &Location)> {
        let script = scenario.script();
        script
            .measures
            .iter()
            .enumerate()
            .filter_map(|(position, measure)| {
                let value = script.sources.locate(measure.value.span).start();
                let line = self
                    .study()
                    .measures
                    .iter()
                    .find(|line| touches(line, value))?;
                Some((position, line))
            })
    }
}

struct Figure<'a> {
    case: Option<&'a str>,
    text: String,
}

fn joined(figures: Vec<Figure<'_>>) -> String {
    let has_several = figures.len() > 1;
    let labelled = figures.into_iter().map(|Figure { case, text }| match case {
        Some(case) if has_several => format!("{case}: {text}"),
        _ => text,
    });
    labelled.collect::<Vec<_>>().join("; ")
}

fn in_place_of_odds(unsolved: &Unsolved) -> String {
    match unsolved {
        Unsolved::Failed(error) if error.is_failed_check() => "no odds: a check can fail".into(),
        _ => "no odds here: try `harm odds`".into(),
    }
}

fn in_words(measure: &Measure, report: &Report) -> String {
    let most = measure
        .distribution
        .iter()
        .map(|(_, chance)| *chance)
        .fold(0.0, f64::max);
    let likeliest = measure
        .distribution
        .iter()
        .filter(|(_, chance)| most - chance < ROUNDING);
    let likeliest: Vec<String> = likeliest.map(|(value, _)| value.to_string()).collect();
    let mut text = match (measure.mean, measure.mean_if_ends, &likeliest[..]) {
        (Some(chance), ..) if measure.is_chance() => measure.show(chance),
        (Some(mean), ..) => format!("mean {}", measure.show(mean)),
        (None, Some(mean), _) => format!("mean {} if play ends", measure.show(mean)),
        (None, None, []) => "no value".into(),
        (None, None, [only]) => format!("likeliest {only}, at {}", percent(most)),
        (None, None, several) => format!(
            "{} values are likeliest, at {} each",
            several.len(),
            percent(most)
        ),
    };
    if let Some(given) = measure.given {
        text += &format!(", in {} of plays", percent(given));
    }
    if let Some(chance) = report.never_ends {
        text += &format!(" (no end: {})", percent(chance));
    }
    match (report.trials, measure.ci95) {
        (Some(_), Some(interval)) => {
            format!("{text} (sampled: {})", measure.show_interval(interval))
        }
        (Some(_), None) => format!("{text} (sampled)"),
        (None, _) => text,
    }
}
