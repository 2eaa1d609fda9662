//! A table of figures before and after, for `diff` and for a snapshot that has moved.

use harm_balance::{Change, FigureKind};
use harm_odds::internals::percent;

use super::table;

/// Of the chances of single values, only this many that moved most are shown.
const MOST_DETAILS: usize = 12;
const CHANCE_DECIMALS: usize = 2;
const MEAN_DECIMALS: usize = 4;
/// A [`Change`] has no more than this.
const MOST_DECIMALS: usize = 6;

/// Every mean, every chance of true, the chance of no end, and the other chances that moved most.
pub fn table(changes: &[Change], before_heading: &str, after_heading: &str) -> String {
    let mut details: Vec<&Change> = changes.iter().filter(|change| is_detail(change)).collect();
    details.sort_by(|a, b| size(b).total_cmp(&size(a)));
    let left_out = details.len().saturating_sub(MOST_DETAILS);
    details.truncate(MOST_DETAILS);

    let heading = ["", before_heading, after_heading, "change"];
    let mut rows = vec![heading.map(String::from).into()];
    for change in changes {
        if is_headline(change) || details.contains(&change) {
            rows.push(row(change));
        }
    }

    let mut text = table::text(&rows, 1);
    if left_out > 0 {
        text += &format!("  and {left_out} more chances that moved less\n");
    }
    text
}

/// Whether it is shown even if it has not moved.
fn is_headline(change: &Change) -> bool {
    matches!(
        change.kind,
        FigureKind::Mean | FigureKind::ChanceOfTrue | FigureKind::ChanceOfNoEnd
    )
}

/// A chance of false is never shown, since it only mirrors the chance of true.
fn is_detail(change: &Change) -> bool {
    change.kind == FigureKind::ChanceOfValue && change.moved
}

fn size(change: &Change) -> f64 {
    change.amount().unwrap_or(0.0).abs()
}

fn row(change: &Change) -> Vec<String> {
    let mut decimals = if change.kind.is_chance() {
        CHANCE_DECIMALS
    } else {
        MEAN_DECIMALS
    };
    let mut difference = String::new();
    if change.moved
        && let Some(amount) = change.amount()
    {
        decimals = first_significant_decimal(amount).clamp(decimals, MOST_DECIMALS);
        difference = format!("{amount:+.decimals$}");
    }

    vec![
        change.label.clone(),
        figure(change.before, change.kind, decimals),
        figure(change.after, change.kind, decimals),
        difference,
    ]
}

/// How many decimals it takes to see `amount`: 3 for 0.004, and 0 for 1 or more.
fn first_significant_decimal(amount: f64) -> usize {
    let exponent = amount.abs().log10().floor();
    (-exponent).max(0.0) as usize
}

fn figure(number: Option<f64>, kind: FigureKind, decimals: usize) -> String {
    let Some(number) = number else {
        return "none".into();
    };
    if !kind.is_chance() {
        format!("{number:.decimals$}")
    } else if decimals == CHANCE_DECIMALS {
        percent(number / 100.0)
    } else {
        format!("{number:.decimals$}%")
    }
}
