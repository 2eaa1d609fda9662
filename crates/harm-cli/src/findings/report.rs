//! The report of `odds`, `sim` or `dice`, as CSV and as a chart. `harm-odds` has its other forms.

use harm_odds::{Measure, Report, SideBySide};

use super::{
    Findings,
    csv::{Cell, Row},
};
use crate::chart::{self, NamedReport, Panel};

pub(super) const HEADING: [&str; 4] = ["measure", "figure", "value", "number"];
/// Stands in the first column for a figure of the whole report.
const NO_MEASURE: &str = "";

impl Findings for Report {
    fn csv(&self) -> Vec<Row> {
        let mut all = vec![HEADING.map(Cell::from).into()];
        all.extend(rows(self));
        all
    }

    fn panels(&self) -> Vec<Panel> {
        chart::panels_of(&[NamedReport {
            name: "",
            report: self,
        }])
    }
}

impl Findings for SideBySide<'_> {
    fn csv(&self) -> Vec<Row> {
        let mut rows = self.report().csv();
        for measure in &self.report().measures {
            for (figure, chances) in [
                ("at_least", measure.at_least()),
                ("at_most", measure.at_most()),
            ] {
                for (value, chance) in &chances {
                    rows.push(row(&measure.name, figure, value.into(), *chance));
                }
            }
        }
        rows
    }

    fn panels(&self) -> Vec<Panel> {
        self.report().panels()
    }
}

/// The rows under [`HEADING`].
pub(super) fn rows(report: &Report) -> Vec<Row> {
    let mut rows: Vec<Row> = report.measures.iter().flat_map(measure_rows).collect();
    for (round, chance) in report.ended_by_round.iter().enumerate() {
        let round = Cell::Number(round.to_string());
        rows.push(row(NO_MEASURE, "ended_by_round", round, *chance));
    }
    if let Some(chance) = report.never_ends {
        rows.push(row(NO_MEASURE, "never_ends", Cell::Empty, chance));
    }
    if let Some(chance) = report.remainder {
        rows.push(row(NO_MEASURE, "remainder", Cell::Empty, chance));
    }
    rows
}

fn measure_rows(measure: &Measure) -> Vec<Row> {
    let figures = [
        ("mean", measure.mean),
        ("mean_if_ends", measure.mean_if_ends),
        ("ci95_low", measure.ci95.map(|[low, _]| low)),
        ("ci95_high", measure.ci95.map(|[_, high]| high)),
        ("beyond", measure.beyond),
    ];

    let mut rows = vec![];
    for (figure, number) in figures {
        if let Some(number) = number {
            rows.push(row(&measure.name, figure, Cell::Empty, number));
        }
    }
    for (value, chance) in &measure.distribution {
        rows.push(row(&measure.name, "chance", value.into(), *chance));
    }
    rows
}

fn row(measure: &str, figure: &str, value: Cell, number: f64) -> Row {
    vec![measure.into(), figure.into(), value, number.into()]
}
