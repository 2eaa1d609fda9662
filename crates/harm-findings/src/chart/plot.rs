//! Lines or upright bars over an axis of evenly spaced places.

use std::ops::Range;

use harm_odds::internals::round_number_from;
use plotters::{
    coord::{
        combinators::WithKeyPoints,
        types::{RangedCoordf64, RangedCoordi64},
    },
    prelude::*,
};

use super::{
    Labels,
    pen::{Area, COLOURS, Drawn, FIGURE, INK, LABEL, LEGEND_HEIGHT, MARGIN, TARGET_COLOUR, legend},
    unit::Scale,
};

const HEIGHT: i32 = 250;
/// About how wide the x axis is.
const AXIS_WIDTH: i32 = 630;
const BETWEEN_LABELS: i32 = 16;
const LEAST_ROOM_FOR_A_LABEL: i32 = 100;

/// How much of the x axis each label has, in the axis's own units. It is wide so that bars can share
/// it in whole numbers.
const PLACE_WIDTH: i64 = 100;
/// How much of a place its bars fill between them.
const BARS_WIDTH: i64 = 80;
/// With very few places, the bars of each fill only this much for every place there is.
const BARS_WIDTH_PER_PLACE: i64 = 20;
/// The share of the heights' range that is left free above them, for figures.
const HEADROOM: f64 = 0.12;

/// Up to this many bars or points each have their figure written on them.
const MOST_FIGURES: usize = 12;
/// A line with more slope than this would cross a figure that stood straight over its point.
const STEEP: f64 = 0.25;
/// A line of up to this many points has a dot on each.
const MOST_DOTS: usize = 30;

type Axes = Cartesian2d<WithKeyPoints<RangedCoordi64>, RangedCoordf64>;
type Chart<'a, 'svg> = ChartContext<'a, SVGBackend<'svg>, Axes>;

pub(crate) struct Plot {
    across: Labels,
    /// One, or two to compare.
    series: Vec<Series>,
    shape: Shape,
    /// A range of heights that is shaded.
    pub band: Option<[f64; 2]>,
}

/// One line, or the bars of one colour.
pub(crate) struct Series {
    pub name: String,
    /// One for each place. `None` leaves a gap.
    pub heights: Vec<Option<f64>>,
    /// Around each of those, if they were sampled.
    pub intervals: Vec<Option<[f64; 2]>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Bars,
    Lines,
}

impl Plot {
    pub fn new(across: Labels, series: Vec<Series>, shape: Shape) -> Self {
        Self {
            across,
            series,
            shape,
            band: None,
        }
    }

    pub(super) fn height(&self) -> i32 {
        HEIGHT + self.legend_height()
    }

    pub(super) fn figures(&self) -> impl Iterator<Item = f64> {
        self.series
            .iter()
            .flat_map(|series| series.heights.iter().flatten().copied())
    }

    fn legend_height(&self) -> i32 {
        if self.series.len() > 1 {
            LEGEND_HEIGHT
        } else {
            0
        }
    }

    fn places(&self) -> usize {
        self.across.each.len()
    }

    pub(super) fn draw(&self, area: &Area, scale: Scale) -> Drawn {
        if self.series.len() > 1 {
            legend(
                area,
                &Vec::from_iter(self.series.iter().map(|series| series.name.as_str())),
            )?;
        }
        let heights = self.y_range(scale);
        let mut chart = ChartBuilder::on(area)
            .margin(MARGIN)
            .margin_top(self.legend_height() + 8)
            .margin_bottom(6)
            .x_label_area_size(44)
            .y_label_area_size(50)
            .build_cartesian_2d(
                self.x_range().with_key_points(self.ticks()),
                heights.clone(),
            )?;

        self.draw_axes(&mut chart, scale)?;
        if let Some(band) = self.band {
            let [low, high] = band.map(|end| scale.on_axis(end).clamp(heights.start, heights.end));
            let Range { start, end } = self.x_range();
            chart.draw_series([Rectangle::new(
                [(start, low), (end, high)],
                TARGET_COLOUR.mix(0.3).filled(),
            )])?;
        }
        for index in 0..self.series.len() {
            self.draw_series(&mut chart, index, scale)?;
        }
        Ok(())
    }

    fn draw_axes(&self, chart: &mut Chart, scale: Scale) -> Drawn {
        let room =
            (AXIS_WIDTH / self.places().max(1) as i32 - BETWEEN_LABELS).max(LEAST_ROOM_FOR_A_LABEL);
        let label_at = |x: &i64| match self.across.each.get((x / PLACE_WIDTH) as usize) {
            Some(label) => LABEL.within(room).fitted(label),
            None => String::new(),
        };
        chart
            .configure_mesh()
            .disable_x_mesh()
            .y_labels(6)
            .max_light_lines(0)
            .bold_line_style(INK.mix(0.12))
            .axis_style(INK.mix(0.5))
            .label_style(LABEL.style())
            .x_desc(LABEL.fitted(&self.across.title))
            .x_label_formatter(&label_at)
            .y_label_formatter(&|place| scale.tick(*place))
            .draw()
    }

    fn draw_series(&self, chart: &mut Chart, index: usize, scale: Scale) -> Drawn {
        let series = &self.series[index];
        let colour = COLOURS[index % COLOURS.len()];
        let point = |(place, height): (usize, &Option<f64>)| {
            Some((self.x_of(place, index), scale.on_axis((*height)?)))
        };
        let with_gaps: Vec<Option<(i64, f64)>> =
            series.heights.iter().enumerate().map(point).collect();
        let points = || with_gaps.iter().flatten().copied();

        if self.shape == Shape::Bars {
            let half = self.bar_width() / 2;
            chart.draw_series(
                points().map(|(x, y)| {
                    Rectangle::new([(x - half, 0.0), (x + half, y)], colour.filled())
                }),
            )?;
        } else {
            for unbroken in with_gaps.split(Option::is_none).filter(|run| run.len() > 1) {
                chart.draw_series(LineSeries::new(
                    unbroken.iter().flatten().copied(),
                    colour.stroke_width(2),
                ))?;
            }
            if self.places() <= MOST_DOTS {
                chart.draw_series(points().map(|point| Circle::new(point, 3, colour.filled())))?;
            }
        }

        let whisker = |(place, interval): (usize, &Option<[f64; 2]>)| {
            let ends = (*interval)?.map(|end| (self.x_of(place, index), scale.on_axis(end)));
            Some(PathElement::new(ends, INK))
        };
        chart.draw_series(series.intervals.iter().enumerate().filter_map(whisker))?;
        if self.has_room_for_figures() {
            let figure = |(place, point): (usize, &Option<(i64, f64)>)| {
                let text = scale.figure(series.heights[place]?);
                let aside = self.leaning(chart, &with_gaps, place) * FIGURE.width_of(&text) / 3;
                Some(
                    EmptyElement::at((*point)?)
                        + Text::new(text, (aside, -12), FIGURE.centred().style()),
                )
            };
            let figures: Vec<_> = with_gaps.iter().enumerate().filter_map(figure).collect();
            chart.draw_series(figures)?;
        }
        Ok(())
    }

    /// Which way the figure over a point must move to keep off a steep line: -1 for left, 1 for right, or 0.
    fn leaning(&self, chart: &Chart, points: &[Option<(i64, f64)>], place: usize) -> i32 {
        let pixel = |place: usize| Some(chart.backend_coord(points.get(place)?.as_ref()?));
        let rises_towards = |neighbour: usize| match (pixel(place), pixel(neighbour)) {
            (Some((x, y)), Some((other_x, other_y))) => {
                self.shape == Shape::Lines
                    && f64::from(y - other_y) > STEEP * f64::from((x - other_x).abs())
            }
            _ => false,
        };
        i32::from(place.checked_sub(1).is_some_and(rises_towards))
            - i32::from(rises_towards(place + 1))
    }

    /// The first label is at 0, in the middle of its place.
    fn x_range(&self) -> Range<i64> {
        let start = -PLACE_WIDTH / 2;
        start..start + self.places().max(1) as i64 * PLACE_WIDTH
    }

    /// The range of the upright axis. It takes in zero, every height and interval, and some of any band.
    fn y_range(&self, scale: Scale) -> Range<f64> {
        let intervals = self
            .series
            .iter()
            .flat_map(|series| series.intervals.iter().flatten().flatten().copied());
        let all = self
            .figures()
            .chain(intervals)
            .map(|figure| scale.on_axis(figure));
        let (mut low, mut high) = all.fold((0.0, 0.0), |(low, high), place| {
            (place.min(low), place.max(high))
        });
        if let Some([bottom, top]) = self.band {
            low = low.min(scale.on_axis(top));
            high = high.max(scale.on_axis(bottom));
        }
        if high > low {
            low..high + (high - low) * HEADROOM
        } else {
            low..1.0
        }
    }

    /// Where labels are written: at every place, or at every 2nd, 5th, 10th… so that they fit.
    fn ticks(&self) -> Vec<i64> {
        let room = LABEL
            .within(LEAST_ROOM_FOR_A_LABEL)
            .widest(&self.across.each)
            + BETWEEN_LABELS;
        let step = round_number_from(
            (self.places() * room as usize).div_ceil(AXIS_WIDTH as usize) as i128,
        );
        (0..self.places() as i64)
            .step_by(step as usize)
            .map(|place| place * PLACE_WIDTH)
            .collect()
    }

    /// The bars of each series stand side by side around their label.
    fn x_of(&self, place: usize, index: usize) -> i64 {
        let half_bars_from_middle = 2 * index as i64 + 1 - self.series.len() as i64;
        let shift = match self.shape {
            Shape::Lines => 0,
            Shape::Bars => half_bars_from_middle * self.bar_width() / 2,
        };
        place as i64 * PLACE_WIDTH + shift
    }

    fn bar_width(&self) -> i64 {
        let together = BARS_WIDTH.min(BARS_WIDTH_PER_PLACE * self.places() as i64);
        together / self.series.len() as i64
    }

    /// The figures of several lines would cover each other where the lines meet.
    fn has_room_for_figures(&self) -> bool {
        let may_overlap = self.shape == Shape::Lines && self.series.len() > 1;
        !may_overlap && self.places() * self.series.len() <= MOST_FIGURES
    }
}
