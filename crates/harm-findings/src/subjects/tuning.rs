//! What `tune` found.

use std::collections::BTreeSet;

use harm_balance::{Point, TargetRange, Tuning};
use harm_engine::Value;
use harm_odds::Measure;

use harm_odds::Report;

use super::{Subject, column::Column, remainder_sentence, sweep};
use crate::{
    block::Block,
    chart::{Drawing, HeatMap, Panel, Tile, Unit},
    csv::{Cell, Row},
};

impl Subject for &Tuning {
    fn named_reports(&self) -> Vec<(String, &Report)> {
        sweep::named_reports(&self.sweep)
    }

    fn blocks(&self) -> Vec<Block> {
        let targets: Vec<String> = self
            .targets
            .iter()
            .map(|target| in_words(self, target))
            .collect();
        let targets = targets.join(" and ");
        let tried = self.tried;
        let heading = match self.fits.len() {
            0 => format!("None of the {tried} tried gives {targets}. These come nearest"),
            1 => format!("One of the {tried} tried gives {targets}"),
            count => format!("{count} of the {tried} tried give {targets}"),
        };
        let mut blocks = vec![
            Block::Heading(heading),
            Block::Table(sweep::table(&self.sweep, shown(self))),
        ];
        if !self.in_doubt.is_empty() {
            blocks.push(Block::Heading(
                "More trials could put these on either side".into(),
            ));
            blocks.push(Block::Table(sweep::table(&self.sweep, &self.in_doubt)));
        }
        let reports = || self.sweep.points.iter().map(|point| &point.report);
        let endless = reports()
            .filter(|report| report.never_ends.is_some())
            .count();
        if endless > 0 {
            blocks.push(Block::Sentence(format!(
                "Play may never end at {endless} of them, and no target can hold there."
            )));
        }
        blocks.extend(remainder_sentence(reports()));
        blocks
    }

    /// As a sweep's, with a last column that says whether the point fits.
    fn csv(&self) -> Vec<Row> {
        let mut rows = sweep::rows(&self.sweep, shown(self));
        rows[0].push("fits".into());
        for row in &mut rows[1..] {
            row.push(Cell::Value(Value::Flag(!self.fits.is_empty())));
        }
        rows
    }

    fn panels(&self) -> Vec<Panel> {
        let fits: BTreeSet<Vec<&Value>> = self.fits.iter().map(values).collect();
        let is_a_fit = |point: &Point| fits.contains(&values(point));
        if self.sweep.grid.axes().len() > 2 {
            return vec![share_that_fits(self, is_a_fit)];
        }

        let panel = |target: &TargetRange| {
            let mut panel = sweep::panel(
                &self.sweep,
                &Column::Mean(measure_of(self, target)),
                is_a_fit,
            );
            let target_in_words = in_words(self, target);
            panel.note = match &mut panel.drawing {
                Drawing::Plot(plot) => {
                    plot.band = Some([target.low, target.high]);
                    format!("The band is the target: {target_in_words}")
                }
                _ if fits.is_empty() => {
                    format!("The target is {target_in_words}. No tile meets every target")
                }
                _ => format!("The target is {target_in_words}. Outlined tiles meet every target"),
            };
            panel
        };
        self.targets.iter().map(panel).collect()
    }
}

fn shown(tuning: &Tuning) -> &[Point] {
    if tuning.fits.is_empty() {
        &tuning.nearest
    } else {
        &tuning.fits
    }
}

fn values(point: &Point) -> Vec<&Value> {
    point.values.iter().map(|(_, value)| value).collect()
}

/// As it is at the first point. Any other would show a figure in the same way.
fn measure_of<'a>(tuning: &'a Tuning, target: &TargetRange) -> &'a Measure {
    let report = &tuning.sweep.points[0].report;
    report
        .measure(&target.measure)
        .unwrap_or(&report.measures[0])
}

/// Such as `dead from 8% to 12%`.
fn in_words(tuning: &Tuning, target: &TargetRange) -> String {
    let measure = measure_of(tuning, target);
    let [low, high] = [target.low, target.high].map(|end| Unit::of(measure).in_full(end));
    format!("{} from {low} to {high}", Column::Mean(measure).heading())
}

/// A chart has room for only the first two axes. The later ones move faster, so each tile's points lie together.
fn share_that_fits(tuning: &Tuning, is_a_fit: impl Fn(&Point) -> bool) -> Panel {
    let (drawn, others) = tuning.sweep.grid.axes().split_at(2);
    let in_a_tile = others.iter().map(|axis| axis.values().len()).product();
    let tile = |points: &[Point]| {
        let fitting = points.iter().filter(|point| is_a_fit(point)).count();
        Tile {
            figure: Some(fitting as f64 / in_a_tile as f64),
            is_marked: false,
        }
    };
    let tiles = tuning.sweep.points.chunks(in_a_tile).map(tile).collect();
    let names: Vec<&str> = others.iter().map(|axis| axis.name()).collect();
    Panel::new(
        format!(
            "Share of the values of {} that meet every target",
            names.join(" and ")
        ),
        Unit::Chance,
        Drawing::HeatMap(HeatMap::new(
            [0, 1].map(|axis| sweep::labels(&drawn[axis])),
            tiles,
        )),
    )
}
