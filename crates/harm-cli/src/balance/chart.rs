//! Charts, as SVG.

use std::collections::BTreeMap;

use harm_engine::{Value, printable};
use harm_odds::{Measure, Report, percent};
use plotters::{
    coord::Shift,
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use crate::failure::Failure;

const WIDTH: u32 = 720;
const PANEL_HEIGHT: u32 = 280;
const FONT: &str = "sans-serif";
const INK: RGBColor = RGBColor(0x2b, 0x2b, 0x33);
/// Okabe and Ito's palette, which stays distinct under colour blindness.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
];
/// Up to this many bars or points each have their figure written on them.
const MOST_FIGURES: usize = 12;

/// One plot: for each series, a height at each of `places`.
pub struct Panel {
    pub title: String,
    /// What the places are.
    pub across: String,
    pub places: Vec<String>,
    pub series: Vec<(String, Vec<Option<f64>>)>,
    pub is_chance: bool,
    pub is_line: bool,
}

/// The plots of one report, or of several laid over each other.
pub fn of_reports(reports: &[(&str, &Report)]) -> Vec<Panel> {
    let series = |heights: &dyn Fn(&Report) -> Vec<Option<f64>>| {
        reports
            .iter()
            .map(|(name, report)| (name.to_string(), heights(report)))
            .collect()
    };
    let chances = |title: &str, across: &str, places, series, is_line| Panel {
        title: title.into(),
        across: across.into(),
        places,
        series,
        is_chance: true,
        is_line,
    };
    let (flags, others): (Vec<&Measure>, Vec<&Measure>) = reports
        .iter()
        .take(1)
        .flat_map(|(_, report)| &report.measures)
        .partition(|measure| measure.is_chance());
    let mut panels = vec![];
    let rounds = reports
        .iter()
        .map(|(_, report)| report.ended_by_round.len())
        .max()
        .unwrap_or(0);
    if rounds > 2 {
        let curve = |report: &Report| {
            let curve = &report.ended_by_round;
            (0..rounds)
                .map(|round| curve.get(round).or(curve.last()).copied())
                .collect()
        };
        let settled = |round: &usize| {
            reports.iter().all(|(_, report)| {
                report
                    .ended_by_round
                    .get(*round)
                    .is_none_or(|chance| *chance > 0.9995)
            })
        };
        let places = (0..=(2..rounds).find(settled).unwrap_or(rounds - 1))
            .map(|round| round.to_string())
            .collect();
        panels.push(chances(
            "Chance that it is over",
            "rounds",
            places,
            series(&curve),
            true,
        ));
    }
    if !flags.is_empty() {
        let means = |report: &Report| {
            flags
                .iter()
                .map(|flag| report.measure(&flag.name)?.mean)
                .collect()
        };
        panels.push(chances(
            "Chances",
            "",
            flags.iter().map(|flag| flag.name.clone()).collect(),
            series(&means),
            false,
        ));
    }
    for measure in others {
        let own = || {
            reports
                .iter()
                .filter_map(|(_, report)| report.measure(&measure.name))
        };
        let values = values(own());
        let heights = |report: &Report| {
            let known: BTreeMap<&Value, f64> = report
                .measure(&measure.name)
                .iter()
                .flat_map(|own| &own.distribution)
                .map(|(value, chance)| (value, *chance))
                .collect();
            values
                .iter()
                .map(|value| Some(known.get(value).copied().unwrap_or(0.0)))
                .collect()
        };
        let listed = |figures: Vec<String>, word: &str| {
            if figures.is_empty() {
                String::new()
            } else {
                format!(", {word} {}", figures.join(" → "))
            }
        };
        let means = listed(
            own().filter_map(|own| Some(own.show(own.mean?))).collect(),
            "mean",
        );
        let means_if_ends = own().filter_map(|own| Some(own.show(own.mean_if_ends?)));
        let means_if_ends = listed(means_if_ends.collect(), "mean if play ends");
        let beyond = listed(
            own()
                .filter_map(|own| own.beyond.filter(|chance| *chance > 5e-5).map(percent))
                .collect(),
            "beyond the chart",
        );
        let places = values.iter().map(Value::to_string).collect();
        panels.push(chances(
            &format!("{}{means}{means_if_ends}{beyond}", measure.name),
            &measure.name,
            places,
            series(&heights),
            values.len() > 120,
        ));
    }
    if reports
        .iter()
        .any(|(_, report)| report.never_ends.is_some())
    {
        let figures: Vec<String> = reports
            .iter()
            .map(|(_, report)| percent(report.never_ends.unwrap_or(0.0)))
            .collect();
        for panel in &mut panels {
            panel.title += &format!(" (no end: {})", figures.join(" → "));
        }
    }
    panels
}

/// The values worth a place, with the gaps in a short run of numbers filled.
fn values<'a>(measures: impl Iterator<Item = &'a Measure>) -> Vec<Value> {
    let mut values: Vec<Value> = vec![];
    for measure in measures {
        let most = measure
            .distribution
            .iter()
            .map(|(_, chance)| *chance)
            .fold(0.0, f64::max);
        let is_seen = |(_, chance): &&(Value, f64)| {
            *chance > most / 1000.0 || measure.distribution.len() <= MOST_FIGURES
        };
        let seen: Vec<Value> = measure
            .distribution
            .iter()
            .filter(is_seen)
            .map(|(value, _)| value.clone())
            .filter(|value| !matches!(value, Value::Text(_)) || !values.contains(value))
            .collect();
        values.extend(seen);
    }
    if !matches!(values.first(), Some(Value::Text(_))) {
        values.sort();
        values.dedup();
    }
    match (values.first(), values.last()) {
        (Some(Value::Number(low)), Some(Value::Number(high))) if high.abs_diff(*low) < 1000 => {
            (*low..=*high).map(Value::Number).collect()
        }
        _ => values,
    }
}

pub fn svg(title: &str, panels: &[Panel]) -> Result<String, Failure> {
    let mut text = String::new();
    let mut draw = || {
        let page =
            SVGBackend::with_string(&mut text, (WIDTH, 50 + PANEL_HEIGHT * panels.len() as u32))
                .into_drawing_area();
        page.fill(&WHITE)?;
        let (top, rest) = page.split_vertically(50);
        top.draw_text(
            &printable(title),
            &(FONT, 26, FontStyle::Bold).into_font().color(&INK),
            (20, 16),
        )?;
        rest.split_evenly((panels.len().max(1), 1))
            .iter()
            .zip(panels)
            .try_for_each(|(area, panel)| panel.draw(area))?;
        page.present()
    };
    draw().map_err(|error| Failure::Plain(format!("cannot draw the chart: {error}")))?;
    Ok(text)
}

impl Panel {
    fn figure(&self, height: f64, decimals: usize) -> String {
        let text = format!(
            "{:.decimals$}",
            if self.is_chance {
                height * 100.0
            } else {
                height
            }
        );
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
            + if self.is_chance { "%" } else { "" }
    }

    fn draw(
        &self,
        area: &DrawingArea<SVGBackend<'_>, Shift>,
    ) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
        let (count, text) = (self.places.len(), |size: u32| {
            (FONT, size).into_font().color(&INK)
        });
        let heights = || {
            self.series
                .iter()
                .flat_map(|(_, heights)| heights.iter().take(count).flatten().copied())
        };
        let (low, high) = (heights().fold(0.0, f64::min), heights().fold(0.0, f64::max));
        let high = if high > low {
            high + (high - low) * 0.12
        } else {
            1.0
        };
        let longest = self
            .places
            .iter()
            .map(|place| place.chars().count())
            .max()
            .unwrap_or(0);
        let wanted = (count * (longest + 3).min(16)).div_ceil(84);
        let step = (0..9)
            .flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)))
            .find(|step| *step >= wanted)
            .unwrap_or(1);
        // Each place is 100 wide, so that bars can share it.
        let ticks: Vec<i64> = (0..count as i64).step_by(step).map(|at| at * 100).collect();
        area.draw_text(&printable(&self.title), &text(19), (20, 10))?;
        let mut chart = ChartBuilder::on(area)
            .margin(20)
            .margin_top(38)
            .margin_bottom(6)
            .x_label_area_size(44)
            .y_label_area_size(50)
            .build_cartesian_2d(
                (-50..count.max(1) as i64 * 100 - 50).with_key_points(ticks),
                low..high,
            )?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .y_labels(6)
            .max_light_lines(0)
            .bold_line_style(INK.mix(0.12))
            .axis_style(INK.mix(0.5))
            .label_style(text(15))
            .x_desc(printable(&self.across))
            .x_label_formatter(&|at| {
                self.places
                    .get(*at as usize / 100)
                    .map_or(String::new(), |place| printable(place).into())
            })
            .y_label_formatter(&|height| self.figure(*height, 6))
            .draw()?;
        let width =
            if count < 4 { 20 * count as i64 } else { 80 } / self.series.len().max(1) as i64;
        for (at, (name, heights)) in self.series.iter().enumerate() {
            let colour = COLOURS[at % COLOURS.len()];
            let shift = if self.is_line {
                0
            } else {
                (2 * at as i64 + 1 - self.series.len() as i64) * width / 2
            };
            let points = || {
                (0..count as i64)
                    .zip(heights)
                    .filter_map(|(place, height)| Some((place * 100 + shift, (*height)?)))
            };
            let drawn = if self.is_line {
                chart.draw_series(LineSeries::new(points(), colour.stroke_width(2)))?
            } else {
                chart.draw_series(points().map(|(x, y)| {
                    Rectangle::new([(x - width / 2, 0.0), (x + width / 2, y)], colour.filled())
                }))?
            };
            drawn.label(printable(name)).legend(move |(x, y)| {
                Rectangle::new([(x, y - 5), (x + 14, y + 5)], colour.filled())
            });
            if self.is_line && count <= 30 {
                chart.draw_series(points().map(|point| Circle::new(point, 3, colour.filled())))?;
            }
            if count * self.series.len() <= MOST_FIGURES
                && (self.series.len() == 1 || !self.is_line)
            {
                let above = text(14).pos(Pos::new(HPos::Center, VPos::Bottom));
                let figure = |point: (i64, f64)| {
                    EmptyElement::at(point)
                        + Text::new(self.figure(point.1, 2), (0, -6), above.clone())
                };
                chart.draw_series(points().map(figure))?;
            }
        }
        if self.series.len() > 1 {
            let rises = self.series[0].1.first() < self.series[0].1.get(count.saturating_sub(1));
            let corner = if rises {
                SeriesLabelPosition::UpperLeft
            } else {
                SeriesLabelPosition::UpperRight
            };
            chart
                .configure_series_labels()
                .position(corner)
                .background_style(WHITE.mix(0.85))
                .label_font(text(15))
                .draw()?;
        }
        Ok(())
    }
}
