//! The panels of one report, or of several laid over each other.

use std::collections::BTreeMap;

use harm_engine::Value;
use harm_odds::{Measure, Report, internals::percent};

use crate::chart::{Bar, Bars, Drawing, Labels, Panel, Plot, Series, Shape, Unit};

/// A loop of fewer rounds makes no curve worth drawing.
const FEWEST_ROUNDS: usize = 2;
/// The curve stops once the loop is this likely to be over.
const SETTLED: f64 = 0.9995;
/// A distribution of up to this many values, or a loop of this many rounds, is drawn whole.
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

/// Each measure that is read each round, the true-or-false measures together, each other measure, and
/// then the curve of rounds.
/// The first report says which measures there are.
pub fn panels_of(reports: &[NamedReport]) -> Vec<Panel> {
    let Some(first) = reports.first() else {
        return vec![];
    };
    let measures = first.report.measures.iter();
    let (flags, others): (Vec<_>, Vec<_>) = measures.partition(|measure| measure.is_chance());

    let mut panels = vec![];
    for measure in first
        .report
        .measures
        .iter()
        .filter(|own| !own.by_round.is_empty())
    {
        panels.push(by_round_panel(reports, measure));
    }

    if !flags.is_empty() {
        panels.push(flags_panel(reports, &flags));
    }
    for measure in others {
        panels.push(distribution_panel(reports, &measure.name));
    }
    panels.extend(rounds_panel(reports));

    if let Some(note) = no_end_note(reports) {
        for panel in &mut panels {
            panel.note = format!("{} {note}", panel.note).trim().into();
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
        intervals: vec![],
    };
    reports.iter().map(series_of).collect()
}

/// A measure's mean, round by round, until it stops changing.
fn by_round_panel(reports: &[NamedReport], first: &Measure) -> Panel {
    let measures = || {
        reports
            .iter()
            .filter_map(|named| Some((named.name, named.report.measure(&first.name)?)))
    };
    let last_telling = measures()
        .map(|(_, measure)| measure.last_telling_round())
        .max()
        .unwrap_or(0);
    let last_round = first.by_round.len() - 1;
    let rounds = 0..=last_telling
        .max(last_round.min(FEW_VALUES))
        .max(FEWEST_ROUNDS);
    let series = measures().map(|(name, measure)| Series {
        name: name.into(),
        heights: rounds
            .clone()
            .map(|round| *measure.by_round.get(round)?)
            .collect(),
        intervals: rounds
            .clone()
            .map(|round| *measure.ci95_by_round.get(round)?)
            .collect(),
    });

    let what = if first.is_chance() {
        "Chance of"
    } else {
        "Mean"
    };
    let plot = Plot::new(
        Labels::new("rounds", rounds.clone()),
        series.collect(),
        Shape::Lines,
    );
    let mut panel = Panel::new(
        format!("{what} {}, round by round", first.name),
        Unit::of(first),
        Drawing::Plot(plot),
    );
    if let Some(condition) = first.condition() {
        panel.note = format!("among the plays with {condition} at the time");
    }
    panel
}

/// The chance that the last loop has stopped, round by round.
fn rounds_panel(reports: &[NamedReport]) -> Option<Panel> {
    let curves = || reports.iter().map(|named| &named.report.ended_by_round);
    let longest = curves().map(Vec::len).max()?;
    let can_stop = curves().flatten().any(|chance| *chance > 0.0);
    if longest <= FEWEST_ROUNDS || !can_stop {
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
    let plot = Plot::new(
        Labels::new("rounds", 0..=last_round),
        series_for_each(reports, heights),
        Shape::Lines,
    );
    Some(Panel::new(
        "Chance that it is over".into(),
        Unit::Chance,
        Drawing::Plot(plot),
    ))
}

/// A bar for each true-or-false measure in each report.
fn flags_panel(reports: &[NamedReport], flags: &[&Measure]) -> Panel {
    let label = |flag: &Measure| match flag.condition() {
        Some(condition) if !flag.name.contains(condition) => {
            format!("{}, given {condition}", flag.name)
        }
        _ => flag.name.clone(),
    };
    let drawing = if let [_] = reports {
        let bar = |flag: &&Measure| {
            Some(Bar {
                label: label(flag),
                length: flag.mean?,
                interval: flag.ci95,
            })
        };
        Drawing::Bars(Bars {
            each: flags.iter().filter_map(bar).collect(),
            whole: Some(1.0),
        })
    } else {
        let heights = |report: &Report| {
            flags
                .iter()
                .map(|flag| report.measure(&flag.name)?.mean)
                .collect()
        };
        let labels = Labels::new("", flags.iter().map(|flag| label(flag)));
        Drawing::Plot(Plot::new(
            labels,
            series_for_each(reports, heights),
            Shape::Bars,
        ))
    };
    Panel::new("Chances".into(), Unit::Chance, drawing)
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

    let series = series_for_each(reports, |report| chances(report.measure(name), &values));
    let plot = Plot::new(Labels::new(name, &values), series, shape);
    let mut panel = Panel::new(
        distribution_title(name, &measures),
        Unit::Chance,
        Drawing::Plot(plot),
    );
    panel.note = match measures[..] {
        [only] => Vec::from_iter(
            only.given_in_words()
                .into_iter()
                .chain(only.spread_in_words()),
        )
        .join("; "),
        _ => measures[0]
            .condition()
            .map(|condition| format!("among the plays that end with {condition}"))
            .unwrap_or_default(),
    };
    panel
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
    Some(format!("(no end: {})", figures.join(" → ")))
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
