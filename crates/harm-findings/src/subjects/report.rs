//! The report of `odds`, `sim` or `dice`. `harm-odds` has its text for a terminal.

use harm_engine::Value;
use harm_odds::{
    Measure, Report,
    internals::{Row as Share, percent},
};

use super::{
    Subject, best_play_blocks, no_end_sentence, remainder_sentence,
    report_panels::{NamedReport, panels_of},
};
use crate::{
    block::{Block, Table},
    chart::Panel,
    csv::{self, Cell, Row},
};

pub(super) const HEADING: [&str; 4] = ["measure", "figure", "value", "number"];
/// Stands in the first column for a figure of the whole report.
const NO_MEASURE: &str = "";

impl Subject for &Report {
    fn named_reports(&self) -> Vec<(String, &Report)> {
        vec![(String::new(), self)]
    }

    fn text(&self) -> String {
        self.to_string()
    }

    fn blocks(&self) -> Vec<Block> {
        let mut blocks: Vec<Block> = self
            .measures
            .iter()
            .flat_map(|measure| measure_blocks(self, measure))
            .collect();
        let stopping = Share::of_stopping(self);
        if !stopping.is_empty() {
            blocks.push(Block::Heading("The loop has stopped by round".into()));
            blocks.push(table_of_chances("round", stopping));
        }
        blocks.extend(no_end_sentence(self));
        blocks.extend(remainder_sentence([*self]));
        blocks.extend(best_play_blocks(self));
        blocks
    }

    fn csv(&self) -> Vec<Row> {
        let mut all = vec![csv::heading(HEADING)];
        all.extend(rows(self));
        all.extend(further_rows(self));
        all
    }

    fn panels(&self) -> Vec<Panel> {
        panels_of(&[NamedReport {
            name: "",
            report: self,
        }])
    }
}

/// A report whose measures are dice.
pub(crate) struct Dice<'a>(pub &'a Report);

impl Subject for Dice<'_> {
    fn named_reports(&self) -> Vec<(String, &Report)> {
        self.0.named_reports()
    }

    fn text(&self) -> String {
        self.0.side_by_side().to_string()
    }

    fn blocks(&self) -> Vec<Block> {
        self.0.blocks()
    }

    fn csv(&self) -> Vec<Row> {
        let mut all = vec![csv::heading(HEADING)];
        all.extend(rows(self.0));
        for measure in &self.0.measures {
            for (figure, chances) in [
                ("at_least", measure.at_least()),
                ("at_most", measure.at_most()),
            ] {
                for (value, chance) in &chances {
                    all.push(row(&measure.name, figure, value.into(), *chance));
                }
            }
        }
        all.extend(further_rows(self.0));
        all
    }

    fn panels(&self) -> Vec<Panel> {
        self.0.panels()
    }
}

fn measure_blocks(report: &Report, measure: &Measure) -> Vec<Block> {
    let mut blocks = vec![Block::Heading(measure.headline())];
    let details = measure
        .given_in_words()
        .into_iter()
        .chain(measure.spread_in_words());
    blocks.extend(details.map(Block::Sentence));
    if !measure.is_chance() && !measure.distribution.is_empty() {
        blocks.push(table_of_chances("value", Share::of_values(report, measure)));
    }
    let rows = measure.table_by_round();
    if !rows.is_empty() {
        blocks.push(Block::Table(Table {
            rows,
            label_columns: 0,
        }));
    }
    blocks
}

fn table_of_chances(heading: &str, shares: Vec<Share>) -> Block {
    let mut table = Table::new([heading, "chance"], 0);
    table.rows.extend(
        shares
            .into_iter()
            .map(|share| vec![share.label, percent(share.chance)]),
    );
    Block::Table(table)
}

/// The means and distributions, under [`HEADING`].
pub(super) fn rows(report: &Report) -> Vec<Row> {
    let mut rows: Vec<Row> = report.measures.iter().flat_map(measure_rows).collect();
    for (round, chance) in report.ended_by_round.iter().enumerate() {
        rows.push(row(NO_MEASURE, "ended_by_round", number(round), *chance));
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
    let mut rows = single_figures(
        measure,
        [
            ("mean", measure.mean),
            ("mean_if_ends", measure.mean_if_ends),
            ("ci95_low", measure.ci95.map(|[low, _]| low)),
            ("ci95_high", measure.ci95.map(|[_, high]| high)),
            ("beyond", measure.beyond),
            ("given", measure.given),
        ],
    );
    for (value, chance) in &measure.distribution {
        rows.push(row(&measure.name, "chance", value.into(), *chance));
    }
    rows
}

/// The spreads, and the figures for each round. They come last, so that the other rows keep their places.
pub(super) fn further_rows(report: &Report) -> Vec<Row> {
    let mut rows = vec![];
    for measure in &report.measures {
        let name = &measure.name;
        if let Some(spread) = &measure.spread {
            rows.extend(single_figures(
                measure,
                [
                    ("sd", spread.sd),
                    ("median", spread.median.map(|median| median as f64)),
                ],
            ));
            for (percent, value) in &spread.percentiles {
                rows.extend(value.map(|value| {
                    row(
                        name,
                        "percentile",
                        number(usize::from(*percent)),
                        value as f64,
                    )
                }));
            }
        }
        for (round, mean) in measure.by_round.iter().enumerate() {
            let interval = measure.ci95_by_round.get(round).copied().flatten();
            for (figure, own) in [
                ("by_round", *mean),
                ("given_by_round", measure.given_by_round.get(round).copied()),
                ("ci95_low_by_round", interval.map(|[low, _]| low)),
                ("ci95_high_by_round", interval.map(|[_, high]| high)),
            ] {
                rows.extend(own.map(|own| row(name, figure, number(round), own)));
            }
        }
    }
    rows
}

fn single_figures<const N: usize>(
    measure: &Measure,
    figures: [(&str, Option<f64>); N],
) -> Vec<Row> {
    let rows = figures
        .into_iter()
        .filter_map(|(figure, number)| Some(row(&measure.name, figure, Cell::Empty, number?)));
    rows.collect()
}

fn number(whole: usize) -> Cell {
    Cell::Value(Value::Number(whole as i64))
}

fn row(measure: &str, figure: &str, value: Cell, number: f64) -> Row {
    vec![measure.into(), figure.into(), value, number.into()]
}
