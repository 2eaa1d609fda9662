//! Warns of bands that are empty, overlap, or leave something out, in moves and in tables.

use super::ends::{Ends, Estimator, OPEN_ABOVE, OPEN_BELOW};
use crate::{
    error::{Draft, Problems},
    model::{Band, Model, Piece, Place, Rows, StepKind, Type},
    source::Span,
};

pub(super) fn warn(model: &Model, problems: &mut Problems) {
    for table in &model.tables {
        if let Rows::ByRange(bands) = &table.rows {
            for run in table.runs_of_ranges() {
                let mut coverage = Coverage::new(model, Type::Number, problems);
                coverage.check(bands[run].iter(), Ends::default());
            }
        }
    }
    let mut estimator = Estimator::new(model);
    model.pieces(&mut |piece| visit(piece, model, &mut estimator, problems));
}

/// Goes through the steps in order, so that a move sees what is known of the locals before it.
fn visit(piece: Piece<'_>, model: &Model, estimator: &mut Estimator<'_>, problems: &mut Problems) {
    if let Piece::Step(step) = piece {
        match &step.kind {
            StepKind::Let(local, value) => {
                let ends = estimator.of_expr(value);
                estimator.locals.insert(*local, ends);
            }
            StepKind::Assign(assignment) if let Place::Local { local, .. } = &assignment.place => {
                estimator.locals.remove(local);
            }
            StepKind::Make(made) => {
                let bands = made.results.iter().map(|result| &result.band);
                let mut coverage = Coverage::new(model, made.outcome_type, problems);
                coverage.check(bands, estimator.of_move(made));
            }
            _ => {}
        }
    }
    piece.children(&mut |child| visit(child, model, estimator, problems));
}

/// A band whose ends are known before play.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Stretch {
    low: i64,
    high: i64,
    span: Span,
}

impl Stretch {
    fn of(band: &Band) -> Option<Self> {
        Some(Self {
            low: band
                .low
                .as_ref()
                .map_or(Some(OPEN_BELOW), |low| low.known)?,
            high: band
                .high
                .as_ref()
                .map_or(Some(OPEN_ABOVE), |high| high.known)?,
            span: band.span,
        })
    }
}

struct Coverage<'a> {
    model: &'a Model,
    /// The type of the totals.
    ty: Type,
    /// Whether the bands look like those for tens and units, which go from 16 straight to 21.
    skips_to_next_ten: bool,
    problems: &'a mut Problems,
}

impl<'a> Coverage<'a> {
    fn new(model: &'a Model, ty: Type, problems: &'a mut Problems) -> Self {
        Self {
            model,
            ty,
            skips_to_next_ten: false,
            problems,
        }
    }

    /// Sweeps up through the bands, keeping the one that reaches highest so far. The next either
    /// overlaps that, or may leave a gap above it. `ends` are those of what is looked up.
    fn check<'b>(&mut self, bands: impl Iterator<Item = &'b Band>, ends: Ends) {
        let Some(mut bands) = bands.map(Stretch::of).collect::<Option<Vec<_>>>() else {
            return;
        };
        for empty in bands.extract_if(.., |band| band.low > band.high) {
            let draft = Draft::new(empty.span, "this range is empty");
            self.problems.warn(draft.help("put the lower end first"));
        }
        bands.sort_unstable();
        let Some((&lowest, others)) = bands.split_first() else {
            return;
        };

        // Modifiers may take tens and units past 66.
        let mut written = bands.iter().flat_map(|band| [band.low, band.high]);
        self.skips_to_next_ten =
            written.all(|end| !(1..=66).contains(&end) || is_tens_and_units(end));

        if let Some(least) = ends.least.filter(|least| *least < lowest.low) {
            self.warn_of_gap(least, lowest.low - 1, "below", lowest.span);
        }
        let mut highest = lowest;
        for &band in others {
            if band.low <= highest.high {
                self.warn_of_overlap(band, highest);
            } else {
                self.warn_of_gap(highest.high + 1, band.low - 1, "below", band.span);
            }
            if band.high > highest.high {
                highest = band;
            }
        }
        if let Some(most) = ends.most.filter(|most| *most > highest.high) {
            self.warn_of_gap(highest.high + 1, most, "above", highest.span);
        }
    }

    fn warn_of_overlap(&mut self, band: Stretch, other: Stretch) {
        let both = self.in_words(band.low, band.high.min(other.high));
        let draft = Draft::new(band.span, format!("two ranges overlap: both hold {both}"))
            .help("the one that is written first wins. Shorten one of them")
            .also(other.span, "here is the other");
        self.problems.warn(draft);
    }

    /// `side` says where the gap lies from the band at `span`.
    fn warn_of_gap(&mut self, low: i64, high: i64, side: &str, span: Span) {
        let cannot_be_rolled =
            self.skips_to_next_ten && low > 11 && high < 66 && !(low..=high).any(is_tens_and_units);
        if low > high || cannot_be_rolled || matches!(self.ty, Type::Text | Type::Duration) {
            return;
        }
        let missed = self.in_words(low, high);
        let message = format!("there is a gap {side} this range: nothing holds {missed}");
        let help = "play stops with an error if it lands there. Widen a range, or add one";
        self.problems.warn(Draft::new(span, message).help(help));
    }

    fn in_words(&self, low: i64, high: i64) -> String {
        let show = |raw| self.model.decode(self.ty, raw);
        match (low, high) {
            (OPEN_BELOW, _) => format!("{} or less", show(high)),
            (_, OPEN_ABOVE) => format!("{} or more", show(low)),
            _ if low == high => show(low).to_string(),
            _ => format!("{} to {}", show(low), show(high)),
        }
    }
}

/// Whether two d6, read as tens and units, can show this.
fn is_tens_and_units(number: i64) -> bool {
    (1..=6).contains(&(number / 10)) && (1..=6).contains(&(number % 10))
}
