//! The figures that are followed across a sweep. Each is a column of its table, and a plot.

use std::collections::HashSet;

use harm_balance::Sweep;
use harm_engine::Value;
use harm_odds::{Measure, Report, internals::percent};

use crate::chart::Unit;

/// A column's measure is that of one point, and stands for those of the same name at the others.
pub(super) enum Column<'a> {
    Mean(&'a Measure),
    MeanIfEnds(&'a Measure),
    /// The chance that a measure has this value.
    ChanceOf(&'a Measure, &'a Value),
    NeverEnds,
    /// The chance that a measure's `given` holds.
    Given(&'a Measure),
}

/// The columns for play that may never end, and for each `given`, come last, so that the others keep their places.
pub(super) fn columns(sweep: &Sweep) -> Vec<Column<'_>> {
    let reports: Vec<&Report> = sweep.points.iter().map(|point| &point.report).collect();
    let measure_count = reports.first().map_or(0, |report| report.measures.len());

    let mut columns = vec![];
    let mut last_columns = vec![];
    for index in 0..measure_count {
        let at_each_point: Vec<&Measure> = reports
            .iter()
            .map(|report| &report.measures[index])
            .collect();
        columns.extend(columns_of_measure(&at_each_point));
        if let Some(measure) = at_each_point.iter().find(|at| at.mean_if_ends.is_some()) {
            last_columns.push(Column::MeanIfEnds(measure));
        }
    }
    if reports.iter().any(|report| report.never_ends.is_some()) {
        last_columns.push(Column::NeverEnds);
    }

    columns.append(&mut last_columns);
    // Measures with the same `given` share its column.
    let mut conditions = HashSet::new();
    for measure in reports
        .first()
        .into_iter()
        .flat_map(|report| &report.measures)
    {
        if measure
            .condition()
            .is_some_and(|condition| conditions.insert(condition))
        {
            columns.push(Column::Given(measure));
        }
    }
    columns
}

/// Its mean. Texts and lists have no mean, so each that comes up at any point has a column.
fn columns_of_measure<'a>(at_each_point: &[&'a Measure]) -> Vec<Column<'a>> {
    let mut seen = vec![];
    let mut columns = vec![];
    for measure in at_each_point {
        for (value, _) in &measure.distribution {
            if matches!(value, Value::Text(_) | Value::List(_)) && !seen.contains(&value) {
                seen.push(value);
                columns.push(Column::ChanceOf(measure, value));
            }
        }
    }
    if !columns.is_empty() {
        return columns;
    }

    // A measure tells from its values how to show a mean, and has none where no play ends.
    let with_values = at_each_point.iter().find(|at| !at.distribution.is_empty());
    match with_values.or(at_each_point.first()) {
        Some(measure) => vec![Column::Mean(measure)],
        None => vec![],
    }
}

impl Column<'_> {
    pub fn name(&self) -> String {
        match self {
            Self::Mean(measure) => measure.name.clone(),
            Self::MeanIfEnds(measure) => format!("{} if play ends", measure.name),
            Self::ChanceOf(measure, value) => format!("{} = {value}", measure.name),
            Self::NeverEnds => "no end".into(),
            Self::Given(measure) => format!("{} given", measure.name),
        }
    }

    /// Its name in a table for people.
    pub fn heading(&self) -> String {
        match (self, self.unit()) {
            (Self::Given(measure), _) => measure.condition().unwrap_or_default().into(),
            (_, Unit::Chance) => self.name(),
            (_, Unit::Number | Unit::Seconds) => format!("mean {}", self.name()),
        }
    }

    pub fn unit(&self) -> Unit {
        match self {
            Self::Mean(measure) | Self::MeanIfEnds(measure) => Unit::of(measure),
            _ => Unit::Chance,
        }
    }

    pub fn figure_in(&self, report: &Report) -> Option<f64> {
        match self {
            Self::Mean(measure) => report.measure(&measure.name)?.mean,
            Self::MeanIfEnds(measure) => {
                let here = report.measure(&measure.name)?;
                here.mean_if_ends.or(here.mean)
            }
            Self::ChanceOf(measure, wanted) => {
                let here = report.measure(&measure.name)?;
                let found = here.distribution.iter().find(|(value, _)| value == *wanted);
                Some(found.map_or(0.0, |(_, chance)| *chance))
            }
            Self::NeverEnds => Some(report.never_ends.unwrap_or(0.0)),
            Self::Given(measure) => report.measure(&measure.name)?.given,
        }
    }

    /// The 95% interval of a sampled mean.
    pub fn interval_in(&self, report: &Report) -> Option<[f64; 2]> {
        match self {
            Self::Mean(measure) => report.measure(&measure.name)?.ci95,
            _ => None,
        }
    }

    /// The same, as people would read it.
    pub fn interval_text_in(&self, report: &Report) -> String {
        match (self, self.interval_in(report)) {
            (Self::Mean(measure), Some(interval)) => measure.show_interval(interval),
            _ => String::new(),
        }
    }

    /// Its figure, as people would read it.
    pub fn text_in(&self, report: &Report) -> String {
        let Some(figure) = self.figure_in(report) else {
            return "none".into();
        };
        match self {
            Self::Mean(measure) | Self::MeanIfEnds(measure) => measure.show(figure),
            Self::ChanceOf(..) | Self::NeverEnds | Self::Given(_) => percent(figure),
        }
    }
}
