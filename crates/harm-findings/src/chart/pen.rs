//! The sizes, colours and lettering that all panels share.

use std::io;

use harm_engine::printable;
use plotters::{
    coord::Shift,
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

pub(super) const PAGE_WIDTH: i32 = 720;
pub(super) const MARGIN: i32 = 20;
pub(super) const LEGEND_HEIGHT: i32 = 22;

pub(super) const INK: RGBColor = RGBColor(0x2b, 0x2b, 0x33);
pub(super) const FAINT_INK: RGBColor = RGBColor(0x62, 0x62, 0x6e);
/// From Okabe and Ito's palette, which stays distinct under colour blindness.
pub(super) const COLOURS: [RGBColor; 2] = [RGBColor(0x00, 0x72, 0xb2), RGBColor(0xd5, 0x5e, 0x00)];
pub(super) const TARGET_COLOUR: RGBColor = RGBColor(0xe6, 0x9f, 0x00);

pub(super) const HEADING: Lettering = Lettering {
    is_bold: true,
    ..Lettering::new(26)
};
pub(super) const TITLE: Lettering = Lettering::new(19);
pub(super) const LABEL: Lettering = Lettering::new(15);
pub(super) const FIGURE: Lettering = Lettering::new(14);

/// The reader's own font is used, so a letter's width is a guess: this share of its size.
const WIDTH_OF_A_LETTER: f64 = 0.5;
const SWATCH: i32 = 14;

pub(super) type Area<'svg> = DrawingArea<SVGBackend<'svg>, Shift>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;
pub(super) type Pixel = (i32, i32);

#[derive(Clone, Copy)]
pub(super) struct Lettering {
    size: u32,
    is_bold: bool,
    colour: RGBColor,
    anchor: HPos,
    /// Longer text is cut short.
    room: i32,
}

impl Lettering {
    const fn new(size: u32) -> Self {
        Self {
            size,
            is_bold: false,
            colour: INK,
            anchor: HPos::Left,
            room: PAGE_WIDTH - MARGIN,
        }
    }

    pub fn coloured(self, colour: RGBColor) -> Self {
        Self { colour, ..self }
    }

    pub fn centred(self) -> Self {
        Self {
            anchor: HPos::Center,
            ..self
        }
    }

    pub fn to_the_left(self) -> Self {
        Self {
            anchor: HPos::Right,
            ..self
        }
    }

    pub fn within(self, room: i32) -> Self {
        Self { room, ..self }
    }

    pub fn width_of(self, text: &str) -> i32 {
        (text.chars().count() as f64 * self.letter_width()).ceil() as i32
    }

    pub fn widest<'a>(self, texts: impl IntoIterator<Item = &'a String>) -> i32 {
        texts
            .into_iter()
            .map(|text| self.width_of(text))
            .max()
            .unwrap_or(0)
            .min(self.room)
    }

    /// The text, made safe, and cut to fit.
    pub fn fitted(self, text: &str) -> String {
        let text = printable(text);
        let most = self.most_letters();
        if text.chars().count() <= most {
            return text.into();
        }
        text.chars()
            .take(most.saturating_sub(1))
            .chain(['…'])
            .collect()
    }

    /// The text, made safe, in as many lines as it needs.
    pub fn wrapped(self, text: &str) -> Vec<String> {
        let lines = textwrap::fill(&printable(text), self.most_letters());
        lines.lines().map(String::from).collect()
    }

    pub fn style(self) -> TextStyle<'static> {
        let weight = if self.is_bold {
            FontStyle::Bold
        } else {
            FontStyle::Normal
        };
        let font = ("sans-serif", self.size, weight).into_font();
        font.color(&self.colour)
            .pos(Pos::new(self.anchor, VPos::Center))
    }

    /// `at` is halfway up the letters.
    pub fn write(self, area: &Area, text: &str, at: Pixel) -> Drawn {
        if text.is_empty() {
            return Ok(());
        }
        area.draw_text(&self.fitted(text), &self.style(), at)
    }

    fn most_letters(self) -> usize {
        (f64::from(self.room) / self.letter_width()) as usize
    }

    fn letter_width(self) -> f64 {
        f64::from(self.size) * WIDTH_OF_A_LETTER
    }
}

pub(super) fn fill(area: &Area, corners: [Pixel; 2], colour: impl Color) -> Drawn {
    area.draw(&Rectangle::new(corners, colour.filled()))
}

pub(super) fn line(area: &Area, ends: [Pixel; 2], colour: impl Color) -> Drawn {
    area.draw(&PathElement::new(ends, colour.stroke_width(1)))
}

/// What each colour stands for, in a row of its own at the top of the area.
pub(super) fn legend(area: &Area, names: &[&str]) -> Drawn {
    let lettering = LABEL.within(PAGE_WIDTH / COLOURS.len() as i32 - 3 * MARGIN);
    let middle = LEGEND_HEIGHT / 2;
    let mut x = MARGIN;
    for (name, colour) in names.iter().zip(COLOURS) {
        fill(area, [(x, middle - 5), (x + SWATCH, middle + 5)], colour)?;
        x += SWATCH + 6;
        lettering.write(area, name, (x, middle))?;
        x += lettering.width_of(&lettering.fitted(name)) + MARGIN;
    }
    Ok(())
}
