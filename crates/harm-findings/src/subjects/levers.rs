//! What `levers` found.

use harm_balance::{Lever, Levers, Notch};
use harm_engine::Value;
use harm_odds::{Measure, Method, Report, internals::percent};

use super::{Subject, method_of_all, remainder_sentence};
use crate::{
    block::{Block, Table},
    chart::{Drawing, Panel, Swing, Tornado, Unit},
    csv::{self, Cell, Row},
};

/// A chart has room for this many levers.
const MOST_DRAWN: usize = 20;

/// Chances that are closer than this share differ only by rounding.
const ROUNDING: f64 = 1e-11;

impl Subject for &Levers {
    fn method(&self) -> String {
        let method = method_of_all([&self.report].into_iter());
        let mut notches = self
            .levers
            .iter()
            .flat_map(|lever| lever.lower.iter().chain(&lever.higher));
        if self.report.method == Method::Exact
            && notches.any(|notch| notch.method == Some(Method::Sampled))
        {
            return method
                + ". Steps that were too large to solve were sampled, and have intervals";
        }
        method
    }

    fn named_reports(&self) -> Vec<(String, &Report)> {
        vec![(String::new(), &self.report)]
    }

    fn blocks(&self) -> Vec<Block> {
        let measure = measure_of(self);
        let mut headline = measure.headline();
        if let Some(chance) = self.report.never_ends {
            headline += &format!("  (no end: {})", percent(chance));
        }
        let mut blocks = vec![Block::Heading(headline)];
        blocks.extend(
            measure
                .given_in_words()
                .map(|words| Block::Lines(vec![words])),
        );

        let (telling, idle): (Vec<&Lever>, Vec<&Lever>) = self
            .levers
            .iter()
            .partition(|lever| is_telling(self, lever));
        if !telling.is_empty() {
            blocks.push(Block::Table(table(measure, &telling)));
        }
        let idle: Vec<&str> = idle.iter().map(|lever| lever.name.as_str()).collect();
        if !idle.is_empty() {
            let scope = if self.report.trials.is_some() {
                " in these trials"
            } else {
                ""
            };
            blocks.push(Block::Sentence(format!(
                "A step makes no difference{scope}: {}",
                idle.join(", ")
            )));
        }
        if !self.left_out.is_empty() {
            blocks.push(Block::Sentence(format!(
                "These have no next value, or rest on a roll. Try them with `harm sweep`: {}",
                self.left_out.join(", ")
            )));
        }
        if self.levers.is_empty() && self.left_out.is_empty() {
            blocks.push(Block::Sentence(
                "This ruleset has no settings or stats to move.".into(),
            ));
        }
        let problems: Vec<String> = self.levers.iter().flat_map(problems).collect();
        if !problems.is_empty() {
            blocks.extend([
                Block::Heading("Steps that cannot be played".into()),
                Block::Lines(problems),
            ]);
        }
        blocks.extend(remainder_sentence([&self.report]));
        blocks
    }

    fn csv(&self) -> Vec<Row> {
        let mut heading = csv::heading(["lever", "value", "mean", "down", "up", "swing"]);
        for side in ["down", "up"] {
            heading.extend(
                [
                    "value",
                    "ci95_low",
                    "ci95_high",
                    "never_ends",
                    "mean_if_ends",
                ]
                .map(|figure| Cell::Text(format!("{side}_{figure}"))),
            );
        }
        let value = |value: Option<&Value>| value.map_or(Cell::Empty, Cell::from);

        let mut rows = vec![heading];
        for lever in &self.levers {
            let mut row = vec![lever.name.as_str().into(), value(lever.value.as_ref())];
            row.extend([self.mean, lever.down, lever.up, Some(lever.swing)].map(Cell::from));
            for notch in [lever.lower.as_ref(), lever.higher.as_ref()] {
                row.push(value(notch.and_then(|notch| notch.value.as_ref())));
                row.extend(csv::ends(notch.and_then(|notch| notch.ci95)));
                row.push(notch.and_then(|notch| notch.never_ends).into());
                row.push(notch.and_then(|notch| notch.mean_if_ends).into());
            }
            rows.push(row);
        }
        rows
    }

    fn panels(&self) -> Vec<Panel> {
        let measure = measure_of(self);
        let middle = self.mean.or(measure.mean_if_ends);
        let moving: Vec<&Lever> = self
            .levers
            .iter()
            .filter(|lever| lever.swing > 0.0)
            .collect();
        let swing = |lever: &&Lever| Swing {
            label: match &lever.value {
                Some(value) => format!("{} = {value}", lever.name),
                None => lever.name.clone(),
            },
            ends: [(lever.down, &lever.lower), (lever.up, &lever.higher)]
                .map(|(mean, notch)| mean.or(notch.as_ref()?.mean_if_ends)),
        };
        let tornado = Tornado {
            middle: middle.unwrap_or(0.0),
            swings: moving.iter().take(MOST_DRAWN).map(swing).collect(),
        };

        let mut notes = vec![middle.map_or("It has no mean now".into(), |mean| {
            format!("It is {} now", measure.show(mean))
        })];
        let mut notches = moving
            .iter()
            .flat_map(|lever| lever.lower.iter().chain(&lever.higher));
        if let Some(chance) = self.report.never_ends {
            notes.push(format!(
                "counting only play that ends (no end: {})",
                percent(chance)
            ));
        } else if notches.any(|notch| notch.never_ends.is_some()) {
            notes.push("though some steps may keep play from ending".into());
        }
        match self.levers.len() - tornado.swings.len() {
            0 => {}
            more if moving.len() > MOST_DRAWN => {
                notes.push(format!("and {more} more levers move it less"))
            }
            more => notes.push(format!("and {more} more levers do not move it")),
        }
        let mut panel = Panel::new(
            format!("What moves {}", self.measure),
            Unit::of(measure),
            Drawing::Tornado(tornado),
        );
        panel.note = notes.join(", ");
        vec![panel]
    }
}

fn measure_of(levers: &Levers) -> &Measure {
    levers
        .report
        .measure(&levers.measure)
        .unwrap_or(&levers.report.measures[0])
}

/// Whether a step changes the mean, or whether there is one, or how likely play is to end.
fn is_telling(levers: &Levers, lever: &Lever) -> bool {
    let has_a_figure = levers.mean.or(measure_of(levers).mean_if_ends).is_some();
    let never_ends = levers.report.never_ends.unwrap_or(0.0);
    let differs = |(notch, mean): (&Option<Notch>, Option<f64>)| {
        notch.as_ref().is_some_and(|notch| {
            mean.or(notch.mean_if_ends).is_some() != has_a_figure
                || (notch.never_ends.unwrap_or(0.0) - never_ends).abs() > ROUNDING * never_ends
        })
    };
    lever.swing > 0.0 || differs((&lever.lower, lever.down)) || differs((&lever.higher, lever.up))
}

fn table(measure: &Measure, levers: &[&Lever]) -> Table {
    let mut table = Table::new(
        [
            "",
            "now",
            "one down",
            "95% interval",
            "one up",
            "95% interval",
        ],
        2,
    );
    for lever in levers {
        let mut row = vec![
            lever.name.clone(),
            lever
                .value
                .as_ref()
                .map_or("varies".into(), Value::to_string),
        ];
        for (notch, mean) in [(&lever.lower, lever.down), (&lever.higher, lever.up)] {
            row.push(
                notch
                    .as_ref()
                    .map_or("at its end".into(), |notch| figure(measure, notch, mean)),
            );
            let interval = notch.as_ref().and_then(|notch| notch.ci95);
            row.push(
                interval
                    .map(|interval| measure.show_interval(interval))
                    .unwrap_or_default(),
            );
        }
        table.rows.push(row);
    }
    table.without_empty_columns()
}

fn figure(measure: &Measure, notch: &Notch, mean: Option<f64>) -> String {
    let mut text = match (mean, notch.mean_if_ends) {
        (Some(mean), _) => measure.show(mean),
        (None, Some(mean)) => format!("{} if play ends", measure.show(mean)),
        (None, None) => "none".into(),
    };
    if let Some(chance) = notch.never_ends {
        text += &format!(" (no end: {})", percent(chance));
    }
    // The next number goes without saying.
    match &notch.value {
        Some(value @ (Value::Text(_) | Value::Duration(_))) => format!("{value}: {text}"),
        _ => text,
    }
}

fn problems(lever: &Lever) -> impl Iterator<Item = String> {
    let sides = [("down", &lever.lower), ("up", &lever.higher)].into_iter();
    sides.filter_map(|(side, notch)| {
        Some(format!(
            "{}, one {side}: {}",
            lever.name,
            notch.as_ref()?.problem.as_ref()?
        ))
    })
}
