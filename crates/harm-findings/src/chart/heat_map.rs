//! A figure for each pair of values on two axes, as tiles that are darker where it is greater.

use harm_odds::internals::round_number_from;
use plotters::prelude::*;

use super::{
    Labels,
    pen::{Area, Drawn, FIGURE, INK, LABEL, MARGIN, PAGE_WIDTH, Pixel, TARGET_COLOUR, fill},
    unit::Scale,
};

const PALEST: [f64; 3] = [240.0, 246.0, 252.0];
const DARKEST: [f64; 3] = [8.0, 62.0, 124.0];
/// For a tile that has no figure.
const BLANK: RGBColor = RGBColor(0xc8, 0xc8, 0xc8);

/// For the key, and the upright axis's title.
const TOP_HEIGHT: i32 = 28;
const FOOT_HEIGHT: i32 = 56;
const TALLEST_ROW: i32 = 36;
/// Rows are made lower, so that together they take about this much.
const ALL_ROWS: i32 = 440;
const LINE_HEIGHT: i32 = 16;
const MOST_LABEL_WIDTH: i32 = 120;
const KEY_STEPS: i32 = 20;
const KEY_STEP_WIDTH: i32 = 6;
const GAP: i32 = 8;

pub(crate) struct HeatMap {
    across: Labels,
    up: Labels,
    /// Column by column, each from the bottom up.
    tiles: Vec<Tile>,
}

#[derive(Clone, Copy)]
pub(crate) struct Tile {
    pub figure: Option<f64>,
    /// Whether it is outlined.
    pub is_marked: bool,
}

/// Where the tiles lie.
struct Frame {
    left: i32,
    bottom: i32,
    column_width: f64,
    row_height: i32,
}

impl Frame {
    fn corners(&self, column: usize, row: usize) -> [Pixel; 2] {
        let x = |column: usize| self.left + (column as f64 * self.column_width).round() as i32;
        let y = |row: usize| self.bottom - row as i32 * self.row_height;
        [(x(column), y(row + 1)), (x(column + 1), y(row))]
    }

    fn middle(&self, column: usize, row: usize) -> Pixel {
        let [(left, top), (right, bottom)] = self.corners(column, row);
        ((left + right) / 2, (top + bottom) / 2)
    }
}

impl HeatMap {
    /// Among the tiles, the second axis moves fastest. The longer axis is drawn across.
    pub fn new([first, second]: [Labels; 2], tiles: Vec<Tile>) -> Self {
        let stride = second.each.len();
        if first.each.len() >= stride {
            return Self {
                across: first,
                up: second,
                tiles,
            };
        }
        let turned = (0..stride).flat_map(|start| tiles.iter().skip(start).step_by(stride));
        Self {
            across: second,
            up: first,
            tiles: turned.copied().collect(),
        }
    }

    pub(super) fn height(&self) -> i32 {
        TOP_HEIGHT + self.row_height() * self.up.each.len() as i32 + FOOT_HEIGHT
    }

    pub(super) fn figures(&self) -> impl Iterator<Item = f64> {
        self.tiles.iter().filter_map(|tile| tile.figure)
    }

    fn row_height(&self) -> i32 {
        (ALL_ROWS / self.up.each.len() as i32).min(TALLEST_ROW)
    }

    pub(super) fn draw(&self, area: &Area, scale: Scale) -> Drawn {
        let left = MARGIN + LABEL.within(MOST_LABEL_WIDTH).widest(&self.up.each) + GAP;
        let frame = Frame {
            left,
            bottom: self.height() - FOOT_HEIGHT,
            column_width: f64::from(PAGE_WIDTH - MARGIN - left) / self.across.each.len() as f64,
            row_height: self.row_height(),
        };
        let least = self.figures().reduce(f64::min).unwrap_or(0.0);
        let greatest = self.figures().reduce(f64::max).unwrap_or(0.0);
        self.draw_tiles(area, &frame, scale, [least, greatest])?;
        self.draw_axes(area, &frame)?;
        draw_key(area, [least, greatest].map(|figure| scale.figure(figure)))
    }

    fn draw_tiles(
        &self,
        area: &Area,
        frame: &Frame,
        scale: Scale,
        [least, greatest]: [f64; 2],
    ) -> Drawn {
        let texts = self.texts_that_fit(frame, scale);
        let varies = scale.figure(least) != scale.figure(greatest);
        let rows = self.up.each.len();

        for (position, tile) in self.tiles.iter().enumerate() {
            let depth = tile.figure.map(|figure| {
                if varies {
                    (figure - least) / (greatest - least)
                } else {
                    0.0
                }
            });
            fill(
                area,
                frame.corners(position / rows, position % rows),
                depth.map_or(BLANK, shade),
            )?;
            if let Some(text) = texts.get(position) {
                let colour = if depth > Some(0.55) { WHITE } else { INK };
                FIGURE.centred().coloured(colour).write(
                    area,
                    text,
                    frame.middle(position / rows, position % rows),
                )?;
            }
        }
        for (position, _) in self
            .tiles
            .iter()
            .enumerate()
            .filter(|(_, tile)| tile.is_marked)
        {
            area.draw(&Rectangle::new(
                frame.corners(position / rows, position % rows),
                TARGET_COLOUR.stroke_width(3),
            ))?;
        }
        Ok(())
    }

    /// Each tile's figure, in full or in short. There are none if even those would not fit.
    fn texts_that_fit(&self, frame: &Frame, scale: Scale) -> Vec<String> {
        for write in [Scale::figure, Scale::short_figure] {
            let text = |tile: &Tile| {
                tile.figure
                    .map_or("none".into(), |figure| write(scale, figure))
            };
            let texts: Vec<String> = self.tiles.iter().map(text).collect();
            if frame.row_height >= LINE_HEIGHT
                && f64::from(FIGURE.widest(&texts) + GAP) <= frame.column_width
            {
                return texts;
            }
        }
        vec![]
    }

    /// Labels every place, or every 2nd, 5th, 10th… so that the labels fit.
    fn draw_axes(&self, area: &Area, frame: &Frame) -> Drawn {
        let labels = LABEL.within(MOST_LABEL_WIDTH);
        let step = |needed: i32, place: f64| {
            round_number_from((f64::from(needed) / place).ceil() as i128) as usize
        };

        let across = step(labels.widest(&self.across.each) + GAP, frame.column_width);
        for (column, label) in self.across.each.iter().enumerate().step_by(across) {
            labels
                .centred()
                .write(area, label, (frame.middle(column, 0).0, frame.bottom + 14))?;
        }
        let up = step(LINE_HEIGHT, frame.row_height.into());
        for (row, label) in self.up.each.iter().enumerate().step_by(up) {
            labels
                .to_the_left()
                .write(area, label, (frame.left - GAP, frame.middle(0, row).1))?;
        }
        LABEL.centred().write(
            area,
            &self.across.title,
            ((frame.left + PAGE_WIDTH - MARGIN) / 2, frame.bottom + 34),
        )?;
        LABEL
            .within(PAGE_WIDTH / 2)
            .write(area, &self.up.title, (MARGIN, TOP_HEIGHT / 2))
    }
}

/// The shades in a row, between the least figure and the greatest.
fn draw_key(area: &Area, [least, greatest]: [String; 2]) -> Drawn {
    let y = TOP_HEIGHT / 2;
    let right = PAGE_WIDTH - MARGIN - FIGURE.width_of(&greatest) - GAP;
    let left = right - KEY_STEPS * KEY_STEP_WIDTH;
    for step in 0..KEY_STEPS {
        let x = left + step * KEY_STEP_WIDTH;
        fill(
            area,
            [(x, y - 6), (x + KEY_STEP_WIDTH, y + 6)],
            shade(f64::from(step) / f64::from(KEY_STEPS - 1)),
        )?;
    }
    FIGURE.to_the_left().write(area, &least, (left - GAP, y))?;
    FIGURE.write(area, &greatest, (right + GAP, y))
}

/// `depth` is from 0 to 1.
fn shade(depth: f64) -> RGBColor {
    let [red, green, blue] =
        [0, 1, 2].map(|part| (PALEST[part] + depth * (DARKEST[part] - PALEST[part])) as u8);
    RGBColor(red, green, blue)
}
