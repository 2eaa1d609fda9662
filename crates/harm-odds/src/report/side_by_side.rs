//! A report with its measures side by side, and the chances of at least and at most each value.

use std::{
    collections::BTreeSet,
    fmt::{self, Formatter},
};

use harm_dsl::{Value, printable};
use serde::{Serialize, Serializer};

use super::{
    data::{Measure, Method, Report, by_value},
    figures::percent,
    rows::NEARLY_NONE,
};

/// So many measures fit in 100 columns.
const MEASURES_IN_A_TABLE: usize = 3;
/// A table with more rows than this goes without the values that are all but out of reach.
const MOST_ROWS_IN_FULL: usize = 40;
const HEADINGS: [&str; 3] = ["exactly", "at least", "at most"];
const COLUMN_WIDTH: usize = 9;
const GAP: &str = "   ";

/// What `harm dice` prints. As JSON it is the report, where each measure also has `at_least` and
/// `at_most`. `Display` gives the table for people.
#[derive(Clone, Debug, Serialize)]
pub struct SideBySide<'a> {
    #[serde(skip)]
    report: &'a Report,
    method: Method,
    #[serde(serialize_with = "by_name")]
    measures: Vec<Cumulative<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remainder: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
struct Cumulative<'a> {
    #[serde(flatten)]
    measure: &'a Measure,
    #[serde(serialize_with = "by_value")]
    at_least: Vec<(Value, f64)>,
    #[serde(serialize_with = "by_value")]
    at_most: Vec<(Value, f64)>,
}

impl Report {
    /// Its measures side by side, with the chances of at least and at most each value.
    pub fn side_by_side(&self) -> SideBySide<'_> {
        let measures = self.measures.iter().map(|measure| Cumulative {
            measure,
            at_least: measure.at_least(),
            at_most: measure.at_most(),
        });
        SideBySide {
            report: self,
            method: self.method,
            measures: measures.collect(),
            remainder: self.remainder,
        }
    }
}

impl SideBySide<'_> {
    /// The report that it shows.
    pub fn report(&self) -> &Report {
        self.report
    }
}

fn by_name<S: Serializer>(measures: &[Cumulative<'_>], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(measures.iter().map(|own| (&own.measure.name, own)))
}

impl Cumulative<'_> {
    /// The figures under [`HEADINGS`], if it can have this value.
    fn chances_of(&self, value: &Value) -> Option<[f64; 3]> {
        let distribution = &self.measure.distribution;
        let at = distribution.iter().position(|(own, _)| own == value)?;
        Some([distribution[at].1, self.at_least[at].1, self.at_most[at].1])
    }

    fn values_within_reach(&self) -> impl Iterator<Item = &Value> {
        let both = self.at_least.iter().zip(&self.at_most);
        let near = both.filter(|((_, above), (_, below))| above.min(*below) >= NEARLY_NONE);
        near.map(|((value, _), _)| value)
    }
}

impl fmt::Display for SideBySide<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for own in &self.measures {
            writeln!(f, "{}", own.measure.headline())?;
            if let Some(spread) = own.measure.spread_in_words() {
                writeln!(f, "  {spread}")?;
            }
        }

        // The chance of true says all that there is to say.
        let measures = self.measures.iter().filter(|own| !own.measure.is_chance());
        let measures: Vec<&Cumulative> = measures.collect();
        for table in measures.chunks(MEASURES_IN_A_TABLE) {
            writeln!(f)?;
            write_table(f, table)?;
        }
        self.report.write_missing_chance(f)
    }
}

fn write_table(f: &mut Formatter<'_>, measures: &[&Cumulative<'_>]) -> fmt::Result {
    let every = measures.iter().flat_map(|own| &own.measure.distribution);
    let every: BTreeSet<&Value> = every.map(|(value, _)| value).collect();
    let shown = if every.len() > MOST_ROWS_IN_FULL {
        measures
            .iter()
            .flat_map(|own| own.values_within_reach())
            .collect()
    } else {
        every.clone()
    };

    let labels: Vec<String> = shown
        .iter()
        .map(|value| printable(&value.to_string()).into())
        .collect();
    let label_width = labels
        .iter()
        .map(|label| label.chars().count())
        .max()
        .unwrap_or(0);
    let names: Vec<String> = measures
        .iter()
        .map(|own| printable(&own.measure.name).into())
        .collect();
    let mut write_row = |label: &str, cells: Vec<String>| {
        let mut line = format!("{label:>label_width$}");
        for (cell, name) in cells.iter().zip(&names) {
            let width = name.chars().count().max(HEADINGS.len() * COLUMN_WIDTH);
            line += &format!("{GAP}{cell:>width$}");
        }
        writeln!(f, "{}", line.trim_end())
    };

    write_row("", names.clone())?;
    write_row(
        "",
        vec![in_columns(HEADINGS.map(String::from)); measures.len()],
    )?;
    for (value, label) in shown.iter().zip(&labels) {
        let cell = |own: &&Cumulative| {
            let chances = own.chances_of(value);
            chances.map_or_else(String::new, |chances| in_columns(chances.map(two_decimals)))
        };
        write_row(label, measures.iter().map(cell).collect())?;
    }

    if shown.len() < every.len() {
        let share = percent(NEARLY_NONE);
        writeln!(
            f,
            "\nThe last {share} at either end is left out here. JSON and CSV have it."
        )?;
    }
    Ok(())
}

fn in_columns(cells: [String; 3]) -> String {
    cells.map(|cell| format!("{cell:>COLUMN_WIDTH$}")).concat()
}

/// What can happen is never shown as 0.00%.
fn two_decimals(chance: f64) -> String {
    if chance < NEARLY_NONE {
        "<0.01%".into()
    } else {
        format!("{:.2}%", chance * 100.0)
    }
}
