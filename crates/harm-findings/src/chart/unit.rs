//! What a panel's figures are, and how they are written on it.

use harm_engine::Value;
use harm_odds::Measure;

const TIME_UNITS: [(f64, &str); 3] = [
    (86_400.0, ", in days"),
    (3_600.0, ", in hours"),
    (60.0, ", in minutes"),
];
/// A unit of time is used if the largest figure is at least this many of it.
const FEWEST_OF_A_UNIT: f64 = 3.0;
/// A certainty may add up to as little as this.
const ALL_BUT_ROUNDING: f64 = 1.0 - 1e-11;
const USUAL_DECIMALS: usize = 2;
const MOST_DECIMALS: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unit {
    /// From 0 to 1, and shown in percent.
    Chance,
    Number,
    Seconds,
}

impl Unit {
    /// That of a measure's mean.
    pub fn of(measure: &Measure) -> Self {
        if measure.is_chance() {
            Self::Chance
        } else if measure.is_duration() {
            Self::Seconds
        } else {
            Self::Number
        }
    }

    /// A figure that someone has written, with all its digits.
    pub fn in_full(self, figure: f64) -> String {
        match self {
            Self::Chance => trimmed(figure * 100.0, MOST_DECIMALS) + "%",
            Self::Number => trimmed(figure, MOST_DECIMALS),
            Self::Seconds => Value::Duration(figure.round() as i64).to_string(),
        }
    }
}

/// A unit, fitted to the size of one panel's figures.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// What is drawn as 1.
    one: f64,
    unit: Unit,
    in_words: &'static str,
    /// Enough to tell the greatest figure from the least, and from 0.
    decimals: usize,
}

impl Scale {
    pub fn new(unit: Unit, figures: Vec<f64>) -> Self {
        let greatest = figures.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let least = figures.iter().copied().fold(f64::INFINITY, f64::min);
        let largest = figures
            .iter()
            .map(|figure| figure.abs())
            .fold(0.0, f64::max);
        let (one, in_words) = match unit {
            Unit::Chance => (0.01, ""),
            Unit::Number => (1.0, ""),
            Unit::Seconds => TIME_UNITS
                .into_iter()
                .find(|(length, _)| largest >= FEWEST_OF_A_UNIT * length)
                .unwrap_or((1.0, ", in seconds")),
        };
        let span = Some(greatest - least)
            .filter(|span| *span > 1e-9 * largest)
            .unwrap_or(largest)
            / one;
        let needed = if span > 0.0 {
            (1.0 - span.log10().floor()).max(0.0) as usize
        } else {
            0
        };
        Self {
            one,
            unit,
            in_words,
            decimals: needed.clamp(USUAL_DECIMALS, MOST_DECIMALS),
        }
    }

    /// What follows a title, to say what its figures count.
    pub fn in_words(self) -> &'static str {
        self.in_words
    }

    /// Where a figure lies on an axis.
    pub fn on_axis(self, figure: f64) -> f64 {
        figure / self.one
    }

    /// The label for a place on an axis.
    pub fn tick(self, place: f64) -> String {
        trimmed(place, MOST_DECIMALS) + self.suffix()
    }

    fn suffix(self) -> &'static str {
        if self.unit == Unit::Chance { "%" } else { "" }
    }

    /// What is not 0 is never written as 0, nor what is less than certain as 100%.
    pub fn figure(self, figure: f64) -> String {
        let place = self.on_axis(figure);
        let least = 10_f64.powi(-(self.decimals as i32));
        if place > 0.0 && place < least / 2.0 {
            return format!("<{}{}", trimmed(least, self.decimals), self.suffix());
        }
        if self.unit == Unit::Chance && figure < ALL_BUT_ROUNDING && place >= 100.0 - least / 2.0 {
            return format!(">{}%", trimmed(100.0 - least, self.decimals));
        }
        trimmed(place, self.decimals) + self.suffix()
    }

    /// The same, where room is short.
    pub fn short_figure(self, figure: f64) -> String {
        Self {
            decimals: self.decimals - 1,
            ..self
        }
        .figure(figure)
    }
}

/// With no zeros at the end of its decimals, of which there must be some.
fn trimmed(number: f64, decimals: usize) -> String {
    match format!("{number:.decimals$}")
        .trim_end_matches('0')
        .trim_end_matches('.')
    {
        "-0" => "0".into(),
        digits => digits.into(),
    }
}
