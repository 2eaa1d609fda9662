//! Each kind of answer, as blocks for people, rows for a spreadsheet, and panels for a chart.

mod column;
mod diff;
mod levers;
mod report;
mod report_panels;
mod sweep;
mod tuning;
mod why;

use harm_odds::{Report, internals::percent};

use crate::{block::Block, chart::Panel, csv::Row, text};
pub(crate) use diff::{NamedDiff, Rules};
pub(crate) use report::Dice;

pub(crate) trait Subject {
    /// How it was found, in a few words.
    fn method(&self) -> String {
        method_of_all(self.named_reports().iter().map(|(_, report)| *report))
    }

    fn blocks(&self) -> Vec<Block>;

    /// With a heading first.
    fn csv(&self) -> Vec<Row>;

    fn panels(&self) -> Vec<Panel>;

    /// The odds in it, each with what tells it from the others.
    fn named_reports(&self) -> Vec<(String, &Report)>;

    fn text(&self) -> String {
        text::of_blocks(&self.method(), &self.blocks())
    }
}

/// How some reports were found. Those that were sampled share their trials and their seed.
fn method_of_all<'a>(reports: impl Iterator<Item = &'a Report> + Clone) -> String {
    let count = reports.clone().count();
    let sampled = reports.clone().filter(|report| report.trials.is_some());
    let method = match (sampled.clone().next(), sampled.count()) {
        (Some(first), sampled) if sampled == count => first.method_in_words(),
        (Some(first), sampled) => format!(
            "{}, for {sampled} of the {count}. The rest are exact",
            first.method_in_words()
        ),
        (None, _) => "Exact odds".into(),
    };
    if reports.into_iter().any(|report| report.best_play.is_some()) {
        return method + ", under best play";
    }
    method
}

fn no_end_sentence(report: &Report) -> Option<Block> {
    let chance = percent(report.never_ends?);
    Some(Block::Sentence(format!(
        "A loop never ends with chance {chance}. That play is in none of the rows above."
    )))
}

/// For the largest remainder of any of the reports.
fn remainder_sentence<'a>(reports: impl IntoIterator<Item = &'a Report>) -> Option<Block> {
    let chance = reports
        .into_iter()
        .filter_map(|report| report.remainder)
        .reduce(f64::max)?;
    Some(Block::Sentence(format!(
        "Remainder: a chance of at most {chance:.1e} lies past where a die or a counter was cut off."
    )))
}

fn best_play_blocks(report: &Report) -> Vec<Block> {
    match &report.best_play {
        None => vec![],
        Some(lines) if lines.is_empty() => {
            vec![Block::Sentence("Best play: no choice is left open".into())]
        }
        Some(lines) => vec![
            Block::Heading("Best play".into()),
            Block::Lines(lines.clone()),
        ],
    }
}
