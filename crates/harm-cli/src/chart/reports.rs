//! The panels of one report, or of several laid over each other.

use std::collections::BTreeMap;

use harm_engine::Value;
use harm_odds::{Measure, Report, internals::percent};

use super::{Panel, Series, Shape, Unit};

/// A loop of fewer rounds makes no curve worth drawing.
const FEWEST_ROUNDS: usize = 2;
/// The curve stops once the loop is this likely to be over.
const SETTLED: f64 = 0.9995;
/// A distribution of up to this many values is drawn whole.
const FEW_VALUES: usize = 12;
/// A longer one leaves out the values that are this many times less likely than its likeliest.
const TOO_RARE: f64 = 1000.0;
/// Numbers that span less than this each have a place, even those that never come up.
const MOST_FILLED: u64 = 1000;
/// Past this many values, bars are too thin to see.
const MOST_BARS: usize = 120;
/// A smaller chance of lying beyond the chart is not mentioned.
const LEAST_BEYOND: f64 = 5e-5;

pub struct NamedReport<'a> {
    /// What the legend calls it.
    pub name: &'a str,
    pub report: &'a Report,
}

/// The curve of rounds, the true-or-false measures together, and then each other measure.
/// The first report says which measures there are.
pub fn panels_of(reports: &[NamedReport]) -> Vec<Panel> {
    let Some(first) = reports.first() else {
        return vec![];
    };
    let measures = first.report.measures.iter();
    let (flags, others): (Vec<_>, Vec<_>) = measures.partition(|measure| measure.is_chance());

    let mut panels = vec![];
    if let Some(panel) = rounds_panel(reports) {
        panels.push(panel);
    }
    if !flags.is_empty() {
        panels.push(flags_panel(reports, &flags));
    }
    for measure in others {
        panels.push(distribution_panel(reports, &measure.name));
    }

    if let Some(note) = no_end_note(reports) {
        for panel in &mut panels {
            panel.title += &note;
        }
    }
    panels
}

fn series_for_each(
    reports: &[NamedReport],
    heights: impl Fn(&Report) -> Vec<Option<f64>>,
) -> Vec<Series> {
    let series_of = |named: &NamedReport| Series {
        name: named.name.into(),
        heights: heights(named.report),
    };
    reports.iter().map(series_of).collect()
}

/// The chance that the last loop has stopped, round by round.
fn rounds_panel(reports: &[NamedReport]) -> Option<Panel> {
    let curves = || reports.iter().map(|named| &named.report.ended_by_round);
    let longest = curves().map(Vec::len).max()?;
    if longest <= FEWEST_ROUNDS {
        return None;
    }

    let is_settled = |round: usize| {
        curves().all(|curve| curve.get(round).is_none_or(|chance| *chance > SETTLED))
    };
    let settled = (FEWEST_ROUNDS..longest).find(|round| is_settled(*round));
    let last_round = settled.unwrap_or(longest - 1);

    // A curve that stops early stays at its last height.
    let heights = |report: &Report| {
        let curve = &report.ended_by_round;
        (0..=last_round)
            .map(|round| curve.get(round).or(curve.last()).copied())
            .collect()
    };
    Some(Panel {
        title: "Chance that it is over".into(),
        x_title: "rounds".into(),
        x_labels: (0..=last_round).map(|round| round.to_string()).collect(),
        series: series_for_each(reports, heights),
        unit: Unit::Chance,
        shape: Shape::Lines,
    })
}

/// A bar for each true-or-false measure.
fn flags_panel(reports: &[NamedReport], flags: &[&Measure]) -> Panel {
    let heights = |report: &Report| {
        flags
            .iter()
            .map(|flag| report.measure(&flag.name)?.mean)
            .collect()
    };
    Panel {
        title: "Chances".into(),
        x_title: String::new(),
        x_labels: flags.iter().map(|flag| flag.name.clone()).collect(),
        series: series_for_each(reports, heights),
        unit: Unit::Chance,
        shape: Shape::Bars,
    }
}

/// The chance of each value of the measure called `name`.
fn distribution_panel(reports: &[NamedReport], name: &str) -> Panel {
    let measures: Vec<&Measure> = reports
        .iter()
        .filter_map(|named| named.report.measure(name))
        .collect();
    let values = values_to_draw(&measures);
    let shape = if values.len() > MOST_BARS {
        Shape::Lines
    } else {
        Shape::Bars
    };

    Panel {
        title: distribution_title(name, &measures),
        x_title: name.into(),
        x_labels: values.iter().map(Value::to_string).collect(),
        series: series_for_each(reports, |report| chances(report.measure(name), &values)),
        unit: Unit::Chance,
        shape,
    }
}

fn chances(measure: Option<&Measure>, values: &[Value]) -> Vec<Option<f64>> {
    let mut chance_of = BTreeMap::new();
    if let Some(measure) = measure {
        for (value, chance) in &measure.distribution {
            chance_of.insert(value, *chance);
        }
    }
    values
        .iter()
        .map(|value| Some(chance_of.get(value).copied().unwrap_or(0.0)))
        .collect()
}

/// Such as `rounds, mean 4.3216 → 4.6740`.
fn distribution_title(name: &str, measures: &[&Measure]) -> String {
    let mut means = vec![];
    let mut means_if_ends = vec![];
    let mut chances_beyond = vec![];
    for measure in measures {
        if let Some(mean) = measure.mean {
            means.push(measure.show(mean));
        }
        if let Some(mean) = measure.mean_if_ends {
            means_if_ends.push(measure.show(mean));
        }
        if let Some(chance) = measure.beyond
            && chance > LEAST_BEYOND
        {
            chances_beyond.push(percent(chance));
        }
    }

    let mut title = name.to_owned();
    for (words, figures) in [
        ("mean", means),
        ("mean if play ends", means_if_ends),
        ("beyond the chart", chances_beyond),
    ] {
        if !figures.is_empty() {
            title += &format!(", {words} {}", figures.join(" → "));
        }
    }
    title
}

fn no_end_note(reports: &[NamedReport]) -> Option<String> {
    let chances = || reports.iter().map(|named| named.report.never_ends);
    if chances().all(|chance| chance.is_none()) {
        return None;
    }
    let figures: Vec<String> = chances()
        .map(|chance| percent(chance.unwrap_or(0.0)))
        .collect();
    Some(format!(" (no end: {})", figures.join(" → ")))
}

/// The values worth a place in any of the measures. Texts keep the order that the ruleset gives
/// them, and anything else is sorted.
fn values_to_draw(measures: &[&Measure]) -> Vec<Value> {
    let mut values: Vec<Value> = vec![];
    for measure in measures {
        let mut more = likely_values(measure);
        more.retain(|value| !matches!(value, Value::Text(_)) || !values.contains(value));
        values.append(&mut more);
    }
    if !matches!(values.first(), Some(Value::Text(_))) {
        values.sort();
        values.dedup();
    }

    if let [Value::Number(low), .., Value::Number(high)] = values[..]
        && high.abs_diff(low) < MOST_FILLED
    {
        return (low..=high).map(Value::Number).collect();
    }
    values
}

fn likely_values(measure: &Measure) -> Vec<Value> {
    let distribution = &measure.distribution;
    let chances = distribution.iter().map(|(_, chance)| *chance);
    let least = chances.fold(0.0, f64::max) / TOO_RARE;
    distribution
        .iter()
        .filter(|(_, chance)| *chance > least || distribution.len() <= FEW_VALUES)
        .map(|(value, _)| value.clone())
        .collect()
}
