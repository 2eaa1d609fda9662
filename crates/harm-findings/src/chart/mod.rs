//! Charts, as SVG. A chart is a title over a column of panels. Sizes are in pixels.

mod bars;
mod heat_map;
mod pen;
mod plot;
mod tornado;
mod unit;

use plotters::prelude::*;

pub(crate) use bars::{Bar, Bars};
pub(crate) use heat_map::{HeatMap, Tile};
use pen::{Area, Drawn, FAINT_INK, HEADING, LABEL, MARGIN, PAGE_WIDTH, TITLE};
pub(crate) use plot::{Plot, Series, Shape};
pub(crate) use tornado::{Swing, Tornado};
use unit::Scale;
pub(crate) use unit::Unit;

const HEADING_HEIGHT: i32 = 62;
const TITLE_HEIGHT: i32 = 34;
const NOTE_HEIGHT: i32 = 18;

/// One picture, under its title.
pub(crate) struct Panel {
    pub title: String,
    /// Smaller lines under the title, or nothing.
    pub note: String,
    unit: Unit,
    pub drawing: Drawing,
}

pub(crate) enum Drawing {
    Plot(Plot),
    Bars(Bars),
    Tornado(Tornado),
    HeatMap(HeatMap),
}

/// The places along an axis, which are evenly spaced whatever they say.
pub(crate) struct Labels {
    title: String,
    each: Vec<String>,
}

impl Labels {
    pub fn new(title: &str, each: impl IntoIterator<Item = impl ToString>) -> Self {
        Self {
            title: title.into(),
            each: each.into_iter().map(|label| label.to_string()).collect(),
        }
    }
}

pub(crate) fn svg(title: &str, subtitle: &str, panels: &[Panel]) -> String {
    let height = HEADING_HEIGHT + panels.iter().map(Panel::height).sum::<i32>();
    on_a_page(height, |page| {
        HEADING.write(page, title, (MARGIN, 24))?;
        LABEL
            .coloured(FAINT_INK)
            .write(page, subtitle, (MARGIN, 48))?;
        let (_, mut rest) = page.split_vertically(HEADING_HEIGHT);
        for panel in panels {
            let (own, below) = rest.split_vertically(panel.height());
            panel.draw(&own)?;
            rest = below;
        }
        Ok(())
    })
}

pub(crate) fn svg_of_panel(panel: &Panel) -> String {
    on_a_page(panel.height(), |page| panel.draw(page))
}

fn on_a_page(height: i32, draw: impl FnOnce(&Area) -> Drawn) -> String {
    let mut text = String::new();
    let page =
        SVGBackend::with_string(&mut text, (PAGE_WIDTH as u32, height as u32)).into_drawing_area();
    // The page is only a string, and writing to that cannot fail.
    _ = page
        .fill(&WHITE)
        .and_then(|()| draw(&page))
        .and_then(|()| page.present());
    drop(page);
    text
}

impl Panel {
    pub fn new(title: String, unit: Unit, drawing: Drawing) -> Self {
        Self {
            title,
            note: String::new(),
            unit,
            drawing,
        }
    }

    fn top_height(&self) -> i32 {
        TITLE_HEIGHT + NOTE_HEIGHT * LABEL.wrapped(&self.note).len() as i32
    }

    fn height(&self) -> i32 {
        self.top_height()
            + match &self.drawing {
                Drawing::Plot(plot) => plot.height(),
                Drawing::Bars(bars) => bars.height(),
                Drawing::Tornado(tornado) => tornado.height(),
                Drawing::HeatMap(map) => map.height(),
            }
    }

    fn draw(&self, area: &Area) -> Drawn {
        let scale = Scale::new(self.unit, self.drawing.figures());
        TITLE.write(
            area,
            &format!("{}{}", self.title, scale.in_words()),
            (MARGIN, 20),
        )?;
        for (line, above) in LABEL.wrapped(&self.note).iter().zip(0..) {
            LABEL
                .coloured(FAINT_INK)
                .write(area, line, (MARGIN, 40 + above * NOTE_HEIGHT))?;
        }
        let (_, below) = area.split_vertically(self.top_height());
        match &self.drawing {
            Drawing::Plot(plot) => plot.draw(&below, scale),
            Drawing::Bars(bars) => bars.draw(&below, scale),
            Drawing::Tornado(tornado) => tornado.draw(&below, scale),
            Drawing::HeatMap(map) => map.draw(&below, scale),
        }
    }
}

impl Drawing {
    fn figures(&self) -> Vec<f64> {
        match self {
            Self::Plot(plot) => plot.figures().collect(),
            Self::Bars(bars) => bars.each.iter().map(|bar| bar.length).collect(),
            Self::Tornado(tornado) => tornado.figures().collect(),
            Self::HeatMap(map) => map.figures().collect(),
        }
    }
}
