//! What `diff` found.

use harm_balance::Diff;
use harm_engine::Difference;
use harm_odds::Report;

use super::{
    Subject, method_of_all, remainder_sentence, report,
    report_panels::{NamedReport, panels_of},
};
use crate::{
    block::{Block, Table},
    changes,
    chart::Panel,
    csv::{self, Row},
};

/// More differences than this are summed up, unless all are asked for.
const MOST_DIFFERENCES: usize = 10;
/// A summary names this many things in each section.
const MOST_NAMES: usize = 6;

/// A diff, with what each ruleset is called.
pub(crate) struct NamedDiff<'a> {
    pub diff: &'a Diff,
    pub names: [String; 2],
    pub rules: Rules,
}

/// How a long list of differences is shown.
#[derive(PartialEq)]
pub(crate) enum Rules {
    SummedUp,
    InFull,
}

impl NamedDiff<'_> {
    fn reports(&self) -> [&Report; 2] {
        [&self.diff.before, &self.diff.after]
    }

    fn intervals(&self) -> Option<Table> {
        let [before, after] = &self.names;
        let mut table = Table::new(["", before, after], 1);
        for measure in &self.diff.after.measures {
            let interval = |report: &Report| {
                let own = report.measure(&measure.name)?;
                Some(own.show_interval(own.ci95?))
            };
            let intervals = self.reports().map(interval);
            if intervals.iter().any(Option::is_some) {
                let [before, after] = intervals.map(Option::unwrap_or_default);
                table.rows.push(vec![measure.name.clone(), before, after]);
            }
        }
        (table.rows.len() > 1).then_some(table)
    }

    fn rule_blocks(&self) -> Vec<Block> {
        let differences = &self.diff.rules;
        if differences.is_empty() {
            return vec![Block::Sentence("No rule differs".into())];
        }
        if self.rules == Rules::InFull || differences.len() <= MOST_DIFFERENCES {
            let lines = differences.iter().flat_map(lines_of).collect();
            return vec![
                Block::Heading("Rules that differ".into()),
                Block::Lines(lines),
            ];
        }
        let sections = differences.chunk_by(|a, b| a.path.first() == b.path.first());
        vec![
            Block::Heading(format!(
                "Rules that differ, in {} places",
                differences.len()
            )),
            Block::Lines(sections.map(summary_of_section).collect()),
            Block::Sentence("`--all-rules` lists each place.".into()),
        ]
    }
}

impl Subject for NamedDiff<'_> {
    fn method(&self) -> String {
        let changes = harm_balance::changes(&self.diff.before, &self.diff.after);
        let is_exact = self.reports().iter().all(|report| report.trials.is_none());
        if is_exact && !changes.iter().any(|change| change.moved) {
            return "The odds are the same".into();
        }
        method_of_all(self.reports().into_iter())
    }

    fn named_reports(&self) -> Vec<(String, &Report)> {
        self.names.iter().cloned().zip(self.reports()).collect()
    }

    fn blocks(&self) -> Vec<Block> {
        let changes = harm_balance::changes(&self.diff.before, &self.diff.after);
        let mut blocks = changes::blocks(&changes, self.names.each_ref().map(String::as_str));
        if let Some(table) = self.intervals() {
            blocks.extend([Block::Heading("95% intervals".into()), Block::Table(table)]);
        }
        blocks.extend(remainder_sentence(self.reports()));
        blocks.extend(self.rule_blocks());
        blocks
    }

    /// The rows of both reports, with a first column that says which is which.
    fn csv(&self) -> Vec<Row> {
        let mut rows = vec![with_side("side", csv::heading(report::HEADING))];
        for rows_of in [report::rows, report::further_rows] {
            for (side, report) in ["before", "after"].into_iter().zip(self.reports()) {
                rows.extend(rows_of(report).into_iter().map(|row| with_side(side, row)));
            }
        }
        rows
    }

    fn panels(&self) -> Vec<Panel> {
        panels_of(&[0, 1].map(|side| NamedReport {
            name: &self.names[side],
            report: self.reports()[side],
        }))
    }
}

fn lines_of(difference: &Difference) -> Vec<String> {
    let mut lines = vec![difference.path.join(" › ")];
    lines.extend(difference.before.as_ref().map(|text| format!("  - {text}")));
    lines.extend(difference.after.as_ref().map(|text| format!("  + {text}")));
    lines
}

/// Such as `events: changes damage, heal; adds attack`.
fn summary_of_section(differences: &[Difference]) -> String {
    let mut changed = vec![];
    let mut added = vec![];
    let mut removed = vec![];
    for own in differences.chunk_by(|a, b| a.path.get(1) == b.path.get(1)) {
        let names = match own {
            [only] if only.path.len() <= 2 && only.before.is_none() => &mut added,
            [only] if only.path.len() <= 2 && only.after.is_none() => &mut removed,
            _ => &mut changed,
        };
        names.push(own[0].path.get(1).map_or("it", String::as_str));
    }

    let mut clauses = vec![];
    for (verb, names) in [("changes", changed), ("adds", added), ("removes", removed)] {
        let (named, unnamed) = names.split_at(names.len().min(MOST_NAMES));
        match unnamed.len() {
            _ if named.is_empty() => {}
            0 => clauses.push(format!("{verb} {}", named.join(", "))),
            more => clauses.push(format!("{verb} {} and {more} more", named.join(", "))),
        }
    }
    let section = differences[0].path.first().map_or("", String::as_str);
    format!("{section}: {}", clauses.join("; "))
}

fn with_side(side: &str, mut row: Row) -> Row {
    row.insert(0, side.into());
    row
}
