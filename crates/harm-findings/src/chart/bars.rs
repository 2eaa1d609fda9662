//! Bars that lie one under another, so that each has room for a name.

use plotters::style::Color;

use super::{
    pen::{Area, COLOURS, Drawn, FIGURE, INK, LABEL, MARGIN, PAGE_WIDTH, fill, line},
    unit::Scale,
};

const ROW_HEIGHT: i32 = 30;
const BAR_HEIGHT: i32 = 20;
const MOST_LABEL_WIDTH: i32 = 280;
const FIGURE_WIDTH: i32 = 70;
const GAP: i32 = 8;

pub(crate) struct Bars {
    pub each: Vec<Bar>,
    /// If they are parts of a whole, its length. That is drawn faintly behind each.
    pub whole: Option<f64>,
}

pub(crate) struct Bar {
    pub label: String,
    /// It is not negative.
    pub length: f64,
    pub interval: Option<[f64; 2]>,
}

impl Bar {
    fn reach(&self) -> f64 {
        self.interval.map_or(self.length, |[_, high]| high)
    }
}

impl Bars {
    pub(super) fn height(&self) -> i32 {
        ROW_HEIGHT * self.each.len() as i32 + MARGIN
    }

    pub(super) fn draw(&self, area: &Area, scale: Scale) -> Drawn {
        let bars = &self.each;
        let labels = LABEL.within(MOST_LABEL_WIDTH).to_the_left();
        let start = MARGIN + labels.widest(bars.iter().map(|bar| &bar.label)) + GAP;
        let longest = bars
            .iter()
            .map(Bar::reach)
            .chain(self.whole)
            .fold(f64::MIN_POSITIVE, f64::max);
        let room = f64::from(PAGE_WIDTH - MARGIN - FIGURE_WIDTH - start);
        let x_of = |length: f64| start + (length / longest * room).round() as i32;

        for (row, bar) in (0..).zip(bars) {
            let middle = row * ROW_HEIGHT + ROW_HEIGHT / 2 + 4;
            labels.write(area, &bar.label, (start - GAP, middle))?;
            let corners = |length: f64| {
                [
                    (start, middle - BAR_HEIGHT / 2),
                    (x_of(length), middle + BAR_HEIGHT / 2),
                ]
            };
            if let Some(whole) = self.whole {
                fill(area, corners(whole), INK.mix(0.07))?;
            }
            fill(area, corners(bar.length), COLOURS[0])?;
            if let Some(interval) = bar.interval {
                line(area, interval.map(|end| (x_of(end), middle)), INK)?;
            }
            FIGURE.write(
                area,
                &scale.figure(bar.length),
                (x_of(bar.reach()) + GAP, middle),
            )?;
        }
        Ok(())
    }
}
