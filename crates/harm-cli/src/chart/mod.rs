//! Charts, as SVG. A chart is a title over a column of panels.

mod drawing;
mod reports;

pub use drawing::svg;
pub use reports::{NamedReport, panels_of};

/// One plot.
pub struct Panel {
    pub title: String,
    /// What runs across it.
    pub x_title: String,
    /// The places across it, which are evenly spaced whatever they say.
    pub x_labels: Vec<String>,
    pub series: Vec<Series>,
    pub unit: Unit,
    pub shape: Shape,
}

/// One line, or the bars of one colour.
pub struct Series {
    pub name: String,
    /// One for each of the panel's labels. `None` leaves a gap.
    pub heights: Vec<Option<f64>>,
}

/// What a panel's heights are.
#[derive(Clone, Copy)]
pub enum Unit {
    /// From 0 to 1, and shown in percent.
    Chance,
    Number,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Bars,
    Lines,
}
