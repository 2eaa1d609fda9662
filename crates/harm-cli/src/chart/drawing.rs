//! Drawing panels with plotters. Sizes are in pixels, unless they are along a panel's x axis.

use std::{io, ops::Range};

use harm_engine::printable;
use plotters::{
    coord::{
        Shift,
        combinators::WithKeyPoints,
        types::{RangedCoordf64, RangedCoordi64},
    },
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::{Panel, Shape, Unit};
use crate::failure::Failure;

const PAGE_WIDTH: u32 = 720;
const HEADING_HEIGHT: u32 = 50;
const HEADING_AT: (i32, i32) = (20, 16);
const PANEL_HEIGHT: u32 = 280;
const TITLE_AT: (i32, i32) = (20, 10);

const FONT: &str = "sans-serif";
const HEADING_SIZE: u32 = 26;
const TITLE_SIZE: u32 = 19;
const LABEL_SIZE: u32 = 15;
const FIGURE_SIZE: u32 = 14;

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

/// How much of the x axis each label has. It is wide so that bars can share it in whole numbers.
const PLACE_WIDTH: i64 = 100;
/// How much of a place its bars fill between them.
const BARS_WIDTH: i64 = 80;
/// With very few places, the bars of each fill only this much for every place there is.
const BARS_WIDTH_PER_PLACE: i64 = 20;
/// The share of the heights' range that is left free above them, for figures.
const HEADROOM: f64 = 0.12;

/// About how many characters fit along the x axis.
const AXIS_CHARACTERS: usize = 84;
const CHARACTERS_BETWEEN_LABELS: usize = 3;
const MOST_LABEL_CHARACTERS: usize = 16;

/// Up to this many bars or points each have their figure written on them.
const MOST_FIGURES: usize = 12;
/// A line of up to this many points has a dot on each.
const MOST_DOTS: usize = 30;
const AXIS_DECIMALS: usize = 6;
const FIGURE_DECIMALS: usize = 2;

type Area<'svg> = DrawingArea<SVGBackend<'svg>, Shift>;
type Axes = Cartesian2d<WithKeyPoints<RangedCoordi64>, RangedCoordf64>;
type Plot<'a, 'svg> = ChartContext<'a, SVGBackend<'svg>, Axes>;
type DrawingError = DrawingAreaErrorKind<io::Error>;

pub fn svg(title: &str, panels: &[Panel]) -> Result<String, Failure> {
    let mut text = String::new();
    match draw_page(&mut text, title, panels) {
        Ok(()) => Ok(text),
        Err(error) => Err(Failure::Unplaced(format!("cannot draw the chart: {error}"))),
    }
}

fn draw_page(text: &mut String, title: &str, panels: &[Panel]) -> Result<(), DrawingError> {
    let height = HEADING_HEIGHT + PANEL_HEIGHT * panels.len() as u32;
    let page = SVGBackend::with_string(text, (PAGE_WIDTH, height)).into_drawing_area();
    page.fill(&WHITE)?;

    let (heading, body) = page.split_vertically(HEADING_HEIGHT);
    let bold = (FONT, HEADING_SIZE, FontStyle::Bold).into_font();
    heading.draw_text(&printable(title), &bold.color(&INK), HEADING_AT)?;

    let areas = body.split_evenly((panels.len().max(1), 1));
    for (area, panel) in areas.iter().zip(panels) {
        panel.draw(area)?;
    }
    page.present()
}

fn text_style(size: u32) -> TextStyle<'static> {
    (FONT, size).into_font().color(&INK)
}

impl Panel {
    fn draw(&self, area: &Area) -> Result<(), DrawingError> {
        area.draw_text(&printable(&self.title), &text_style(TITLE_SIZE), TITLE_AT)?;
        let mut plot = ChartBuilder::on(area)
            .margin(20)
            .margin_top(38)
            .margin_bottom(6)
            .x_label_area_size(44)
            .y_label_area_size(50)
            .build_cartesian_2d(self.x_range().with_key_points(self.ticks()), self.y_range())?;

        self.draw_axes(&mut plot)?;
        for index in 0..self.series.len() {
            self.draw_series(&mut plot, index)?;
        }
        if self.series.len() > 1 {
            plot.configure_series_labels()
                .position(self.emptier_corner())
                .background_style(WHITE.mix(0.85))
                .label_font(text_style(LABEL_SIZE))
                .draw()?;
        }
        Ok(())
    }

    fn draw_axes(&self, plot: &mut Plot) -> Result<(), DrawingError> {
        plot.configure_mesh()
            .disable_x_mesh()
            .y_labels(6)
            .max_light_lines(0)
            .bold_line_style(INK.mix(0.12))
            .axis_style(INK.mix(0.5))
            .label_style(text_style(LABEL_SIZE))
            .x_desc(printable(&self.x_title))
            .x_label_formatter(&|x| self.label_at(*x))
            .y_label_formatter(&|height| self.figure(*height, AXIS_DECIMALS))
            .draw()
    }

    fn draw_series(&self, plot: &mut Plot, index: usize) -> Result<(), DrawingError> {
        let colour = COLOURS[index % COLOURS.len()];
        let points = self.points(index);

        let drawn = match self.shape {
            Shape::Lines => {
                plot.draw_series(LineSeries::new(points.clone(), colour.stroke_width(2)))?
            }
            Shape::Bars => {
                let half = self.bar_width() / 2;
                let bar =
                    |&(x, y)| Rectangle::new([(x - half, 0.0), (x + half, y)], colour.filled());
                plot.draw_series(points.iter().map(bar))?
            }
        };
        let swatch = move |(x, y)| Rectangle::new([(x, y - 5), (x + 14, y + 5)], colour.filled());
        drawn
            .label(printable(&self.series[index].name))
            .legend(swatch);

        if self.shape == Shape::Lines && self.x_labels.len() <= MOST_DOTS {
            let dot = |&point| Circle::new(point, 3, colour.filled());
            plot.draw_series(points.iter().map(dot))?;
        }
        if self.has_room_for_figures() {
            self.draw_figures(plot, &points)?;
        }
        Ok(())
    }

    /// Writes each point's height just above it.
    fn draw_figures(&self, plot: &mut Plot, points: &[(i64, f64)]) -> Result<(), DrawingError> {
        let style = text_style(FIGURE_SIZE).pos(Pos::new(HPos::Center, VPos::Bottom));
        plot.draw_series(points.iter().map(|&(x, height)| {
            let figure = self.figure(height, FIGURE_DECIMALS);
            EmptyElement::at((x, height)) + Text::new(figure, (0, -6), style.clone())
        }))?;
        Ok(())
    }

    /// The first label is at 0, in the middle of its place.
    fn x_range(&self) -> Range<i64> {
        let start = -PLACE_WIDTH / 2;
        let places = self.x_labels.len().max(1) as i64;
        start..start + places * PLACE_WIDTH
    }

    /// The range of the upright axis, which takes in every height and zero.
    fn y_range(&self) -> Range<f64> {
        let mut low: f64 = 0.0;
        let mut high: f64 = 0.0;
        for series in &self.series {
            for height in series.heights.iter().flatten() {
                low = low.min(*height);
                high = high.max(*height);
            }
        }
        if high > low {
            low..high + (high - low) * HEADROOM
        } else {
            low..1.0
        }
    }

    /// Where labels are written: at every place, or at every 2nd, 5th, 10th… so that they fit.
    fn ticks(&self) -> Vec<i64> {
        let lengths = self.x_labels.iter().map(|label| label.chars().count());
        let longest = lengths.max().unwrap_or(0);
        let room = (longest + CHARACTERS_BETWEEN_LABELS).min(MOST_LABEL_CHARACTERS);

        let places = self.x_labels.len();
        let step = round_step((places * room).div_ceil(AXIS_CHARACTERS));
        (0..places as i64)
            .step_by(step)
            .map(|place| place * PLACE_WIDTH)
            .collect()
    }

    fn label_at(&self, x: i64) -> String {
        match self.x_labels.get((x / PLACE_WIDTH) as usize) {
            Some(label) => printable(label).into(),
            None => String::new(),
        }
    }

    /// The x and the height of each point of a series. Bars stand side by side around their label.
    fn points(&self, index: usize) -> Vec<(i64, f64)> {
        let half_bars_from_middle = 2 * index as i64 + 1 - self.series.len() as i64;
        let shift = match self.shape {
            Shape::Lines => 0,
            Shape::Bars => half_bars_from_middle * self.bar_width() / 2,
        };

        let mut points = vec![];
        for (place, height) in self.series[index].heights.iter().enumerate() {
            if let Some(height) = height {
                points.push((place as i64 * PLACE_WIDTH + shift, *height));
            }
        }
        points
    }

    fn bar_width(&self) -> i64 {
        let together = BARS_WIDTH.min(BARS_WIDTH_PER_PLACE * self.x_labels.len() as i64);
        together / self.series.len() as i64
    }

    /// The figures of several lines would cover each other where the lines meet.
    fn has_room_for_figures(&self) -> bool {
        let may_overlap = self.shape == Shape::Lines && self.series.len() > 1;
        !may_overlap && self.x_labels.len() * self.series.len() <= MOST_FIGURES
    }

    /// The upper corner at the lower end of the first series.
    fn emptier_corner(&self) -> SeriesLabelPosition {
        let heights = &self.series[0].heights;
        if heights.first() < heights.last() {
            SeriesLabelPosition::UpperLeft
        } else {
            SeriesLabelPosition::UpperRight
        }
    }

    /// A height as text, with no zeros at the end of its decimals.
    fn figure(&self, height: f64, decimals: usize) -> String {
        let trimmed = |number: f64| {
            let digits = format!("{number:.decimals$}");
            digits
                .trim_end_matches('0')
                .trim_end_matches('.')
                .to_owned()
        };
        match self.unit {
            Unit::Chance => trimmed(height * 100.0) + "%",
            Unit::Number => trimmed(height),
        }
    }
}

/// The first of 1, 2, 5, 10, 20, 50… that is at least `least`.
fn round_step(least: usize) -> usize {
    let mut power = 1;
    loop {
        for step in [power, 2 * power, 5 * power] {
            if step >= least {
                return step;
            }
        }
        power *= 10;
    }
}
