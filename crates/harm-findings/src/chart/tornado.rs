//! A tornado chart: for each lever, a bar from the mean as it stands to the mean one step each way.

use super::{
    pen::{
        Area, COLOURS, Drawn, FIGURE, INK, LABEL, LEGEND_HEIGHT, MARGIN, PAGE_WIDTH, fill, legend,
        line,
    },
    unit::Scale,
};

const ROW_HEIGHT: i32 = 28;
const BAR_HEIGHT: i32 = 20;
const MOST_LABEL_WIDTH: i32 = 240;
const FIGURE_WIDTH: i32 = 62;
const GAP: i32 = 6;
/// For the mean as it stands, under the last bar.
const FOOT_HEIGHT: i32 = 36;

pub(crate) struct Tornado {
    pub middle: f64,
    /// The widest first.
    pub swings: Vec<Swing>,
}

pub(crate) struct Swing {
    pub label: String,
    /// One step down, and one step up.
    pub ends: [Option<f64>; 2],
}

impl Tornado {
    pub(super) fn height(&self) -> i32 {
        LEGEND_HEIGHT + ROW_HEIGHT * self.swings.len() as i32 + FOOT_HEIGHT
    }

    pub(super) fn figures(&self) -> impl Iterator<Item = f64> {
        let ends = self.swings.iter().flat_map(|swing| swing.ends).flatten();
        ends.chain([self.middle])
    }

    pub(super) fn draw(&self, area: &Area, scale: Scale) -> Drawn {
        if self.swings.is_empty() {
            return Ok(());
        }
        legend(area, &["one step down", "one step up"])?;
        let labels = LABEL.within(MOST_LABEL_WIDTH);
        let left =
            MARGIN + labels.widest(self.swings.iter().map(|swing| &swing.label)) + FIGURE_WIDTH;
        let room = f64::from(PAGE_WIDTH - FIGURE_WIDTH - GAP - left);
        let least = self.figures().fold(f64::INFINITY, f64::min);
        let greatest = self.figures().fold(f64::NEG_INFINITY, f64::max);
        let x_of = |mean: f64| left + ((mean - least) / (greatest - least) * room).round() as i32;
        let middle = x_of(self.middle);

        let top = LEGEND_HEIGHT + 4;
        for (row, swing) in (0..).zip(&self.swings) {
            let y = top + row * ROW_HEIGHT + ROW_HEIGHT / 2;
            labels.write(area, &swing.label, (MARGIN, y))?;
            for ((end, colour), [upper, lower]) in swing
                .ends
                .into_iter()
                .zip(COLOURS)
                .zip(self.lanes(swing, y))
            {
                let Some(mean) = end.filter(|mean| *mean != self.middle) else {
                    continue;
                };
                let x = x_of(mean);
                fill(
                    area,
                    [(x.min(middle), upper), (x.max(middle), lower)],
                    colour,
                )?;
                let (lettering, beside) = if mean < self.middle {
                    (FIGURE.to_the_left(), x - GAP)
                } else {
                    (FIGURE, x + GAP)
                };
                lettering.write(area, &scale.figure(mean), (beside, (upper + lower) / 2))?;
            }
        }

        let foot = top + ROW_HEIGHT * self.swings.len() as i32;
        line(area, [(middle, top), (middle, foot + 4)], INK)?;
        FIGURE
            .centred()
            .write(area, &scale.figure(self.middle), (middle, foot + 14))
    }

    /// The top and the bottom of each of a swing's bars. If both go the same way, each has half the row.
    fn lanes(&self, swing: &Swing, y: i32) -> [[i32; 2]; 2] {
        let whole = [y - BAR_HEIGHT / 2, y + BAR_HEIGHT / 2];
        match swing.ends {
            [Some(down), Some(up)] if (down - self.middle) * (up - self.middle) > 0.0 => {
                [[whole[0] - 2, y], [y, whole[1] + 2]]
            }
            _ => [whole, whole],
        }
    }
}
