//! A table of figures before and after, for `diff` and for a snapshot that has moved.

use harm_balance::{Change, FigureKind};
use harm_engine::Value;
use harm_odds::internals::percent;

use crate::{
    block::{Block, Table},
    text,
};

/// Of the chances of single values, only this many that moved most are shown.
const MOST_DETAILS: usize = 12;
const CHANCE_DECIMALS: usize = 2;
const MEAN_DECIMALS: usize = 4;
/// A [`Change`] has no more than this.
const MOST_DECIMALS: usize = 6;

/// The same as [`blocks`], for a terminal.
pub fn text(changes: &[Change], headings: [&str; 2]) -> String {
    let (table, left_out) = table(changes, headings);
    text::of_table(&table)
        + &left_out
            .map(|line| format!("  {line}\n"))
            .unwrap_or_default()
}

/// First every mean, every chance of true and the chance of no end. Then the other figures that moved
/// most, measure by measure, and each measure's in order.
pub(crate) fn blocks(changes: &[Change], headings: [&str; 2]) -> Vec<Block> {
    let (table, left_out) = table(changes, headings);
    let mut blocks = vec![Block::Table(table)];
    blocks.extend(left_out.map(|line| Block::Lines(vec![line])));
    blocks
}

fn table(changes: &[Change], [before, after]: [&str; 2]) -> (Table, Option<String>) {
    let mut details: Vec<&Change> = changes.iter().filter(|change| is_detail(change)).collect();
    details.sort_by(|a, b| size(b).total_cmp(&size(a)));
    let left_out = details.len().saturating_sub(MOST_DETAILS);
    details.truncate(MOST_DETAILS);
    details.sort_by_cached_key(|change| place_in_order(change, changes));

    let mut table = Table::new(["", before, after, "change"], 1);
    let headlines = changes.iter().filter(|change| is_headline(change));
    table.rows.extend(headlines.chain(details).map(row));
    (
        table,
        (left_out > 0).then(|| format!("and {left_out} more figures that moved less")),
    )
}

/// What a figure is one of, and which. A stored snapshot keeps only labels, so these come from that.
fn series_and_value(change: &Change) -> Option<(&str, &str)> {
    let after_round = change
        .label
        .rsplit_once(" after round ")
        .filter(|(_, round)| round.parse::<usize>().is_ok());
    after_round.or_else(|| {
        change
            .label
            .rsplit_once(" = ")
            .filter(|_| change.kind == FigureKind::ChanceOfValue)
    })
}

/// Numbers and lengths of time go from the least up. Other values stay as they come.
fn place_in_order(change: &Change, all: &[Change]) -> (Option<usize>, Option<i64>, Option<usize>) {
    let position = all.iter().position(|other| other == change);
    let Some((_, value)) = series_and_value(change) else {
        return (position, None, position);
    };
    let start = &change.label[..change.label.len() - value.len()];
    let amount = value.parse().ok().or_else(|| Value::from(value).seconds());
    (
        all.iter().position(|other| other.label.starts_with(start)),
        amount,
        position,
    )
}

/// Whether it is shown even if it has not moved.
fn is_headline(change: &Change) -> bool {
    match change.kind {
        FigureKind::Mean => series_and_value(change).is_none(),
        FigureKind::ChanceOfTrue | FigureKind::ChanceOfNoEnd => true,
        _ => change.label.ends_with(" given") && series_and_value(change).is_none(),
    }
}

/// A chance of false is never shown, since it only mirrors the chance of true.
fn is_detail(change: &Change) -> bool {
    change.moved && change.kind != FigureKind::ChanceOfFalse && !is_headline(change)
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
