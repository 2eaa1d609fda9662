//! What `sweep` found, as text, CSV and a chart.

mod column;

use std::fmt;

use harm_balance::{Axis, Grid, Sweep};
use harm_engine::Value;
use serde::Serialize;

use super::{
    Findings,
    csv::{Cell, Row},
    table,
};
use crate::chart::{Panel, Series, Shape, Unit};
use column::{Column, columns};

/// A sweep, with the grid that it went over.
#[derive(Serialize)]
pub struct SweepFindings {
    #[serde(flatten)]
    pub sweep: Sweep,
    #[serde(skip)]
    pub grid: Grid,
}

impl fmt::Display for SweepFindings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = columns(&self.sweep);
        let mut heading = self.axis_names();
        heading.extend(columns.iter().map(Column::heading));

        let mut rows = vec![heading];
        for point in &self.sweep.points {
            let values = point.values.iter().map(|(_, value)| value.to_string());
            let figures = columns.iter().map(|column| column.text_in(&point.report));
            rows.push(values.chain(figures).collect());
        }
        writeln!(f, "Exact odds")?;
        write!(f, "{}", table::text(&rows, self.grid.axes().len()))?;

        if let Some(chance) = self.largest_remainder() {
            writeln!(f, "\n{}", remainder_line(chance))?;
        }
        Ok(())
    }
}

fn remainder_line(chance: f64) -> String {
    format!(
        "Remainder: a chance of at most {chance:.1e} lies past where a die or a counter was cut off."
    )
}

impl Findings for SweepFindings {
    fn csv(&self) -> Vec<Row> {
        let columns = columns(&self.sweep);
        let mut heading = self.axis_names();
        heading.extend(columns.iter().map(Column::name));

        let mut rows = vec![heading.into_iter().map(Cell::Text).collect()];
        for point in &self.sweep.points {
            let values = point.values.iter().map(|(_, value)| Cell::from(value));
            let figures = columns.iter().map(|column| column.figure_in(&point.report));
            rows.push(values.chain(figures.map(Cell::from)).collect());
        }
        rows
    }

    fn panels(&self) -> Vec<Panel> {
        let columns = columns(&self.sweep);
        columns.iter().map(|column| self.panel(column)).collect()
    }
}

impl SweepFindings {
    fn axis_names(&self) -> Vec<String> {
        let axes = self.grid.axes().iter();
        axes.map(|axis| axis.name().into()).collect()
    }

    fn largest_remainder(&self) -> Option<f64> {
        self.sweep
            .points
            .iter()
            .filter_map(|point| point.report.remainder)
            .reduce(f64::max)
    }

    /// One column's plot. The first axis runs across it.
    fn panel(&self, column: &Column) -> Panel {
        let across = &self.grid.axes()[0];
        let unit = column.unit();
        Panel {
            title: match unit {
                Unit::Chance => format!("Chance of {}", column.name()),
                Unit::Number => format!("Mean {}", column.name()),
            },
            x_title: across.name().into(),
            x_labels: across.values().iter().map(Value::to_string).collect(),
            series: self.series(column),
            unit,
            shape: shape_along(across),
        }
    }

    /// A series for each value of the second axis, or just one if there is no second axis.
    fn series(&self, column: &Column) -> Vec<Series> {
        let names = match self.grid.axes().get(1) {
            Some(axis) => series_names(axis),
            None => vec![String::new()],
        };

        // The second axis moves fastest, so the points go to each series in turn.
        let stride = names.len();
        let mut series = vec![];
        for (first, name) in names.into_iter().enumerate() {
            let points = self.sweep.points.iter().skip(first).step_by(stride);
            let heights = points.map(|point| column.figure_in(&point.report));
            series.push(Series {
                name,
                heights: heights.collect(),
            });
        }
        series
    }
}

fn series_names(axis: &Axis) -> Vec<String> {
    axis.values()
        .iter()
        .map(|value| format!("{} = {value}", axis.name()))
        .collect()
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
