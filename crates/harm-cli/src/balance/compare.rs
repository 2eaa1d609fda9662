//! Two snapshots of odds, side by side.

use std::collections::HashMap;

use harm_odds::percent;

use super::table;

/// A snapshot has six decimals, and rounding can move the last.
const SLACK: f64 = 1.5e-6;
/// Of the chances of single numbers, only this many that moved most are shown.
const MOST_DETAILS: usize = 12;

/// One line of [`harm_odds::Report::snapshot`], before and after.
struct Figure<'a> {
    what: &'a str,
    is_chance: bool,
    sides: [Option<f64>; 2],
}

impl Figure<'_> {
    /// A chance too small to store counts as none.
    fn side(&self, side: usize) -> Option<f64> {
        self.sides[side].or(self.is_chance.then_some(0.0))
    }

    fn change(&self) -> Option<f64> {
        Some(self.side(1)? - self.side(0)?)
    }

    fn has_moved(&self) -> bool {
        self.change()
            .is_none_or(|change| change.abs() > SLACK + 1e-11 * self.sides[0].unwrap_or(0.0).abs())
    }

    fn is_headline(&self) -> bool {
        !self.is_chance || self.what.ends_with(" = true") || self.what == "never ends"
    }

    fn row(&self) -> Vec<String> {
        // As many decimals as it takes to see the change.
        let least = if self.is_chance { 2 } else { 4 };
        let change = self.change().filter(|_| self.has_moved());
        let decimals = change.map_or(least, |change| {
            (-change.abs().log10().floor()).clamp(least as f64, 6.0) as usize
        });
        let shown = |side| match self.side(side) {
            None => "none".into(),
            Some(figure) if self.is_chance && decimals == least => percent(figure / 100.0),
            Some(figure) => format!(
                "{figure:.decimals$}{}",
                if self.is_chance { "%" } else { "" }
            ),
        };
        vec![
            self.what.into(),
            shown(0),
            shown(1),
            change.map_or(String::new(), |change| format!("{change:+.decimals$}")),
        ]
    }
}

pub struct Comparison<'a>(Vec<Figure<'a>>);

impl<'a> Comparison<'a> {
    /// `None` if either has a line that is not a figure.
    pub fn of(before: &'a str, after: &'a str) -> Option<Self> {
        let (mut figures, mut places) = (Vec::<Figure>::new(), HashMap::new());
        for (side, text) in [(1, after), (0, before)] {
            for line in text.lines() {
                let (what, figure) = line.rsplit_once(": ")?;
                let at = *places.entry(what).or_insert_with(|| {
                    figures.push(Figure {
                        what,
                        is_chance: figure.ends_with('%'),
                        sides: [None; 2],
                    });
                    figures.len() - 1
                });
                figures[at].sides[side] = Some(
                    figure
                        .trim_end_matches('%')
                        .parse()
                        .ok()
                        .filter(|figure: &f64| figure.is_finite())?,
                );
            }
        }
        Some(Self(figures))
    }

    pub fn differs(&self) -> bool {
        self.0.iter().any(Figure::has_moved)
    }

    /// Every mean, every chance of true and the chance of no end, and the other chances that moved most.
    pub fn table(&self, headings: [&str; 2]) -> String {
        let is_detail = |figure: &&Figure| {
            !figure.is_headline() && figure.has_moved() && !figure.what.ends_with(" = false")
        };
        let size = |figure: &Figure| figure.change().unwrap_or(0.0).abs();
        let mut details: Vec<&Figure> = self.0.iter().filter(is_detail).collect();
        details.sort_by(|a, b| size(b).total_cmp(&size(a)));
        let left_out = details.split_off(details.len().min(MOST_DETAILS)).len();
        let is_shown = |figure: &&Figure| {
            figure.is_headline() || details.iter().any(|detail| detail.what == figure.what)
        };
        let heading = ["", headings[0], headings[1], "change"]
            .map(String::from)
            .into();
        let rows: Vec<Vec<String>> = [heading]
            .into_iter()
            .chain(self.0.iter().filter(is_shown).map(Figure::row))
            .collect();
        let note = if left_out > 0 {
            format!("  and {left_out} more chances that moved less\n")
        } else {
            String::new()
        };
        table::columns(&rows, 1) + &note
    }
}
