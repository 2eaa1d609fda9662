//! What `why` found.

use harm_odds::{Measure, Report, Way, Why, internals::percent};

use super::{Subject, best_play_blocks, no_end_sentence, remainder_sentence};
use crate::{
    block::{Block, Table},
    chart::{Bar, Bars, Drawing, Panel, Unit},
    csv::{self, Row},
    trace::{Naming, lay_out},
};

impl Subject for &Why {
    fn named_reports(&self) -> Vec<(String, &Report)> {
        vec![(String::new(), &self.report)]
    }

    fn blocks(&self) -> Vec<Block> {
        let measure = measure_of(self);
        let mut blocks = vec![Block::Heading(measure.headline())];
        blocks.extend(
            measure
                .given_in_words()
                .map(|words| Block::Lines(vec![words])),
        );
        if self.causes.is_empty() {
            let verb = if self.report.trials.is_some() {
                "No trial ended"
            } else {
                "No play ends"
            };
            blocks.push(Block::Sentence(format!(
                "{verb} with it true, so there is no cause to tell."
            )));
        } else {
            blocks.push(Block::Table(table(self)));
        }
        blocks.extend(no_end_sentence(&self.report));
        blocks.extend(remainder_sentence([&self.report]));
        blocks.extend(best_play_blocks(&self.report));
        match &self.way {
            Some(way) => blocks.extend(way_blocks(way)),
            None if self.causes.is_empty() => {}
            None => blocks.push(Block::Sentence(
                "There are too many ways there to find the likeliest.".into(),
            )),
        }
        blocks
    }

    fn csv(&self) -> Vec<Row> {
        let mut rows = vec![csv::heading([
            "cause",
            "chance",
            "ci95_low",
            "ci95_high",
            "never_ends",
        ])];
        for cause in &self.causes {
            let [low, high] = csv::ends(cause.ci95);
            rows.push(vec![
                cause.name.as_str().into(),
                cause.chance.into(),
                low,
                high,
                self.report.never_ends.into(),
            ]);
        }
        rows
    }

    fn panels(&self) -> Vec<Panel> {
        let bars = self.causes.iter().map(|cause| Bar {
            label: cause.name.clone(),
            length: cause.chance,
            interval: cause.ci95,
        });
        let mut panel = Panel::new(
            format!("What turns {} true", self.measure),
            Unit::Chance,
            Drawing::Bars(Bars {
                each: bars.collect(),
                whole: None,
            }),
        );
        let mut notes = vec![];
        notes.extend(
            self.chance
                .map(|chance| format!("{} in all", percent(chance))),
        );
        notes.extend(measure_of(self).given_in_words());
        notes.extend(
            self.report
                .never_ends
                .map(|chance| format!("no end: {}", percent(chance))),
        );
        panel.note = notes.join(", ");
        vec![panel]
    }
}

fn measure_of(why: &Why) -> &Measure {
    &why.report.measures[0]
}

fn table(why: &Why) -> Table {
    let mut table = Table::new(["cause", "chance", "95% interval", "share"], 1);
    for cause in &why.causes {
        table.rows.push(vec![
            cause.name.clone(),
            percent(cause.chance),
            cause
                .ci95
                .map(|interval| measure_of(why).show_interval(interval))
                .unwrap_or_default(),
            percent((cause.chance / why.chance.unwrap_or(1.0)).min(1.0)),
        ]);
    }
    table.without_empty_columns()
}

fn way_blocks(way: &Way) -> [Block; 2] {
    let heading = match way.chance {
        Some(chance) => format!("The likeliest way there, with chance {}", percent(chance)),
        None => "A short way there, from a sample. It may not be the likeliest".into(),
    };
    let lines = lay_out(&way.steps, Naming::for_steps(&way.steps), 0, true);
    [
        Block::Heading(heading),
        Block::Trace(lines.into_iter().map(|line| line.text).collect()),
    ]
}
