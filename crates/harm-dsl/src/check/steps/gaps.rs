//! Warns of ranges that are empty, overlap, or leave something out.

use super::{super::Checker, Ends};
use crate::{
    error::Draft,
    ir::{Span, Type},
};

/// Whether two d6, read as tens and units, can show this.
fn is_tens_and_units(number: i64) -> bool {
    (1..=6).contains(&(number / 10)) && (1..=6).contains(&(number % 10))
}

impl Checker<'_> {
    fn range_in_words(&self, low: i64, high: i64, ty: Type) -> String {
        match (low, high) {
            (i64::MIN, _) => format!("{} or less", self.show(ty, high)),
            (_, i64::MAX) => format!("{} or more", self.show(ty, low)),
            _ if low == high => self.show(ty, low),
            _ => format!("{} to {}", self.show(ty, low), self.show(ty, high)),
        }
    }

    /// Each band is its two ends and where it is written. `ends` are those of what is looked up.
    pub(super) fn check_coverage(
        &mut self,
        mut bands: Vec<(i64, i64, Span)>,
        ty: Type,
        ends: Ends,
    ) {
        for (.., span) in bands.extract_if(.., |(low, high, _)| low > high) {
            self.problems
                .warn(Draft::new(span, "this range is empty").help("put the lower end first"));
        }
        bands.sort_unstable();
        // A table for tens and units goes from 16 straight to 21. Modifiers may take it past 66.
        let mut written = bands.iter().flat_map(|(low, high, _)| [*low, *high]);
        let skips = written.all(|end| !(1..=66).contains(&end) || is_tens_and_units(end));
        let is_gap = |low: i64, high: i64| {
            let is_skipped =
                || skips && low > 11 && high < 66 && !(low..=high).any(is_tens_and_units);
            low <= high && ty != Type::Text && ty != Type::Duration && !is_skipped()
        };
        let Some(&(lowest, mut reach, mut reached_by)) = bands.first() else {
            return;
        };
        let mut gaps = vec![];
        gaps.extend(
            ends.least
                .filter(|least| *least < lowest)
                .map(|least| (least, lowest - 1, "below", reached_by)),
        );
        for &(low, high, span) in &bands[1..] {
            if low <= reach {
                let both = self.range_in_words(low, high.min(reach), ty);
                let draft = Draft::new(span, format!("two ranges overlap: both hold {both}"));
                let draft = draft.help("the one that is written first wins. Shorten one of them");
                self.problems
                    .warn(draft.also(reached_by, "here is the other"));
            } else {
                gaps.push((reach + 1, low - 1, "below", span));
            }
            if high > reach {
                (reach, reached_by) = (high, span);
            }
        }
        gaps.extend(
            ends.most
                .filter(|most| reach < *most)
                .map(|most| (reach + 1, most, "above", reached_by)),
        );
        for (low, high, side, span) in gaps
            .into_iter()
            .filter(|(low, high, ..)| is_gap(*low, *high))
        {
            let missed = self.range_in_words(low, high, ty);
            let draft = Draft::new(
                span,
                format!("there is a gap {side} this range: nothing holds {missed}"),
            );
            self.problems.warn(
                draft.help("play stops with an error if it lands there. Widen a range, or add one"),
            );
        }
    }
}
