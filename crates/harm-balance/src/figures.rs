//! A report as a flat list of figures, and two such lists side by side.
//!
//! Figures are held as a snapshot stores them: chances in percent, and everything to six decimals.
//! So a diff and a snapshot agree on what counts as a change.

use std::collections::HashMap;

use harm_engine::printable;
use harm_odds::{Measure, Report};
use serde::Serialize;

/// Rounding can move the last of six decimals.
const ABSOLUTE_SLACK: f64 = 1.5e-6;
/// Odds are good to 12 digits, so a very large mean has fewer decimals that count.
const RELATIVE_SLACK: f64 = 1e-11;
/// A smaller chance would be stored as zero.
const LEAST_CHANCE: f64 = 5e-9;

const NO_END_LABEL: &str = "never ends";

/// What a figure tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FigureKind {
    /// A number's mean.
    Mean,
    /// The chance that a measure is true.
    ChanceOfTrue,
    /// The chance that a measure is false.
    ChanceOfFalse,
    /// The chance that a measure has one other value, or lies past the horizon.
    ChanceOfValue,
    /// The chance that play never ends.
    ChanceOfNoEnd,
}

impl FigureKind {
    /// Whether such a figure is a chance, and so in percent.
    pub fn is_chance(self) -> bool {
        self != Self::Mean
    }

    /// A chance's kind follows from its label, since that is all that a stored snapshot keeps.
    pub(crate) fn of_chance(label: &str) -> Self {
        match label.rsplit_once(" = ") {
            Some((_, "true")) => Self::ChanceOfTrue,
            Some((_, "false")) => Self::ChanceOfFalse,
            None if label == NO_END_LABEL => Self::ChanceOfNoEnd,
            _ => Self::ChanceOfValue,
        }
    }
}

/// One mean or chance.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Figure {
    pub label: String,
    pub kind: FigureKind,
    pub number: f64,
}

impl Figure {
    fn new(label: &str, kind: FigureKind, number: f64) -> Self {
        Self {
            label: printable(label).into(),
            kind,
            number: six_decimals(number),
        }
    }

    fn mean(label: &str, mean: f64) -> Self {
        Self::new(label, FigureKind::Mean, twelve_digits(mean))
    }

    fn chance(label: &str, chance: f64) -> Self {
        let kind = FigureKind::of_chance(label);
        Self::new(label, kind, twelve_digits(chance * 100.0))
    }
}

// The formatter rounds in decimal, exactly, which scaling by a power of ten does not.
fn six_decimals(number: f64) -> f64 {
    format!("{number:.6}").parse().unwrap_or(number)
}

/// Adding zero turns a negative zero into a plain one.
fn twelve_digits(number: f64) -> f64 {
    format!("{number:.11e}").parse().unwrap_or(number) + 0.0
}

/// The figures that a snapshot stores: those of [`Report::snapshot`].
pub(crate) fn stored(report: &Report) -> Vec<Figure> {
    let mut figures: Vec<Figure> = report.measures.iter().flat_map(of_measure).collect();
    if let Some(chance) = report.never_ends {
        figures.push(Figure::chance(NO_END_LABEL, chance));
    }
    figures
}

/// The stored figures, and then the means among the plays that end.
pub(crate) fn all(report: &Report) -> Vec<Figure> {
    let mut figures = stored(report);
    for measure in &report.measures {
        if let Some(mean) = measure.mean_if_ends {
            let label = format!("mean {} if play ends", measure.name);
            figures.push(Figure::new(&label, FigureKind::Mean, mean));
        }
    }
    figures
}

fn of_measure(measure: &Measure) -> Vec<Figure> {
    let name = &measure.name;
    let is_kept = |chance: f64| chance >= LEAST_CHANCE || measure.is_chance();
    let mut figures = vec![];

    if let Some(mean) = measure.mean
        && !measure.is_chance()
    {
        figures.push(Figure::mean(&format!("mean {name}"), mean));
    }
    for (value, chance) in &measure.distribution {
        if is_kept(*chance) {
            figures.push(Figure::chance(&format!("{name} = {value}"), *chance));
        }
    }
    if let Some(chance) = measure.beyond
        && is_kept(chance)
    {
        figures.push(Figure::chance(&format!("{name} beyond"), chance));
    }
    if let Some(chance) = measure.given {
        figures.push(Figure::chance(&format!("{name} given"), chance));
    }
    for (round, mean) in measure.by_round.iter().enumerate() {
        let label = format!("{name} after round {round}");
        figures.push(match *mean {
            Some(chance) if measure.is_chance() => Figure::chance(&label, chance),
            Some(mean) => Figure::mean(&format!("mean {label}"), mean),
            None => continue,
        });
    }
    figures
}

/// One mean or chance, before and after. Each is to six decimals, and a chance is in percent.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// What a snapshot calls it, such as `mean rounds` or `dead = true`.
    pub label: String,
    /// What it tells.
    pub kind: FigureKind,
    /// The figure before. Only a mean can be missing: a value that never comes has no chance.
    pub before: Option<f64>,
    /// The figure after.
    pub after: Option<f64>,
    /// Whether the two differ by more than rounding can account for.
    pub moved: bool,
}

impl Change {
    /// How much it rose, if both sides have it.
    pub fn amount(&self) -> Option<f64> {
        Some(self.after? - self.before?)
    }

    fn has_moved(&self) -> bool {
        let (Some(before), Some(after)) = (self.before, self.after) else {
            return true;
        };
        (after - before).abs() > ABSOLUTE_SLACK + RELATIVE_SLACK * before.abs()
    }
}

/// Pairs figures by label: those of `after` in their order, and then those that only `before` has.
pub(crate) fn compare(before: &[Figure], after: &[Figure]) -> Vec<Change> {
    let mut pairing = Pairing::default();
    for figure in after {
        pairing.change_for(figure).after = Some(figure.number);
    }
    for figure in before {
        pairing.change_for(figure).before = Some(figure.number);
    }

    for change in &mut pairing.changes {
        change.moved = change.has_moved();
    }
    pairing.changes
}

#[derive(Default)]
struct Pairing<'a> {
    changes: Vec<Change>,
    index_by_label: HashMap<&'a str, usize>,
}

impl<'a> Pairing<'a> {
    /// The change with this figure's label, which is added if there is none yet.
    fn change_for(&mut self, figure: &'a Figure) -> &mut Change {
        let next = self.changes.len();
        let index = *self.index_by_label.entry(&figure.label).or_insert(next);
        if index == next {
            let absent = figure.kind.is_chance().then_some(0.0);
            self.changes.push(Change {
                label: figure.label.clone(),
                kind: figure.kind,
                before: absent,
                after: absent,
                moved: false,
            });
        }
        &mut self.changes[index]
    }
}
