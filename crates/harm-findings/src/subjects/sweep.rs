//! What `sweep` found.

use harm_balance::{Axis, Point, Sweep};
use harm_engine::Value;

use harm_odds::Report;

use super::{
    Subject,
    column::{Column, columns},
    remainder_sentence,
};
use crate::{
    block::{Block, Table},
    chart::{Drawing, HeatMap, Labels, Panel, Plot, Series, Shape, Tile, Unit},
    csv::{self, Cell, Row},
};

impl Subject for &Sweep {
    fn named_reports(&self) -> Vec<(String, &Report)> {
        named_reports(self)
    }

    fn blocks(&self) -> Vec<Block> {
        let mut blocks = vec![Block::Table(table(self, &self.points))];
        blocks.extend(remainder_sentence(
            self.points.iter().map(|point| &point.report),
        ));
        blocks
    }

    fn csv(&self) -> Vec<Row> {
        rows(self, &self.points)
    }

    fn panels(&self) -> Vec<Panel> {
        columns(self)
            .iter()
            .map(|column| panel(self, column, |_| false))
            .collect()
    }
}

fn axis_names(sweep: &Sweep) -> Vec<String> {
    sweep
        .grid
        .axes()
        .iter()
        .map(|axis| axis.name().into())
        .collect()
}

/// A row for each of some of the sweep's points.
pub(super) fn table(sweep: &Sweep, points: &[Point]) -> Table {
    let columns = columns(sweep);
    let headings = columns
        .iter()
        .flat_map(|column| [column.heading(), "95% interval".into()]);
    let mut table = Table::new(
        axis_names(sweep).into_iter().chain(headings),
        sweep.grid.axes().len(),
    );
    for Point { values, report, .. } in points {
        let values = values.iter().map(|(_, value)| value.to_string());
        let figures = columns
            .iter()
            .flat_map(|column| [column.text_in(report), column.interval_text_in(report)]);
        table.rows.push(values.chain(figures).collect());
    }
    table.without_empty_columns()
}

/// The same for a spreadsheet. Any intervals come last.
pub(super) fn rows(sweep: &Sweep, points: &[Point]) -> Vec<Row> {
    let columns = columns(sweep);
    let is_sampled = |column: &&Column| {
        sweep
            .points
            .iter()
            .any(|point| column.interval_in(&point.report).is_some())
    };
    let sampled: Vec<&Column> = columns.iter().filter(is_sampled).collect();

    let mut heading = axis_names(sweep);
    heading.extend(columns.iter().map(Column::name));
    heading.extend(
        sampled
            .iter()
            .flat_map(|column| ["low", "high"].map(|end| format!("{} ci95_{end}", column.name()))),
    );
    let mut rows = vec![heading.into_iter().map(Cell::Text).collect()];
    for Point { values, report, .. } in points {
        let mut row: Row = values.iter().map(|(_, value)| value.into()).collect();
        row.extend(columns.iter().map(|column| column.figure_in(report).into()));
        row.extend(
            sampled
                .iter()
                .flat_map(|column| csv::ends(column.interval_in(report))),
        );
        rows.push(row);
    }
    rows
}

/// One column over a sweep of one axis, as a plot; or of two, as a heat map with some tiles marked.
pub(super) fn panel(sweep: &Sweep, column: &Column, is_marked: impl Fn(&Point) -> bool) -> Panel {
    let title = match column.unit() {
        Unit::Chance => format!("Chance of {}", column.heading()),
        Unit::Number | Unit::Seconds => format!("Mean {}", column.name()),
    };
    let points = sweep.points.iter();
    let drawing = if let [first, second] = sweep.grid.axes() {
        let tile = |point: &Point| Tile {
            figure: column.figure_in(&point.report),
            is_marked: is_marked(point),
        };
        Drawing::HeatMap(HeatMap::new(
            [labels(first), labels(second)],
            points.map(tile).collect(),
        ))
    } else {
        let axis = &sweep.grid.axes()[0];
        let series = Series {
            name: String::new(),
            heights: points
                .clone()
                .map(|point| column.figure_in(&point.report))
                .collect(),
            intervals: points
                .map(|point| column.interval_in(&point.report))
                .collect(),
        };
        Drawing::Plot(Plot::new(labels(axis), vec![series], shape_along(axis)))
    };
    Panel::new(title, column.unit(), drawing)
}

pub(super) fn labels(axis: &Axis) -> Labels {
    Labels::new(axis.name(), axis.values())
}

/// Only numbers have anything between them for a line to cross.
fn shape_along(axis: &Axis) -> Shape {
    let values = axis.values();
    let is_numeric = values.iter().all(|value| matches!(value, Value::Number(_)));
    if is_numeric && values.len() > 1 {
        Shape::Lines
    } else {
        Shape::Bars
    }
}

pub(super) fn named_reports(sweep: &Sweep) -> Vec<(String, &Report)> {
    let name = |point: &Point| {
        Vec::from_iter(
            point
                .values
                .iter()
                .map(|(name, value)| format!("{name}={value}")),
        )
        .join(" ")
    };
    sweep
        .points
        .iter()
        .map(|point| (name(point), &point.report))
        .collect()
}
