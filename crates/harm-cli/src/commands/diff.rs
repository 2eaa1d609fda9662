//! `harm diff`

use std::{fmt, io::Write, path::PathBuf};

use harm_engine::{Written, printable};
use harm_odds::Report;
use serde::Serialize;

use crate::{
    balance::{Exact, Findings, Output, chart, compare::Comparison, table::Cell, title},
    failure::Failure,
    files::{Rules, Settings},
};

/// Compare two rulesets on one scenario: the odds before and after, and which rules differ
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  harm diff fight.harm old.ron new.ron\n  harm diff fight.harm BUNDLED house.ron --svg change.svg"
)]
pub struct Arguments {
    /// The scenario
    scenario: PathBuf,
    /// The ruleset before: a file or a bundled name
    old: PathBuf,
    /// The ruleset after
    new: PathBuf,
    #[command(flatten)]
    exact: Exact,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Serialize)]
struct Diff {
    before: Report,
    after: Report,
    rules: Vec<Difference>,
    #[serde(skip)]
    names: [String; 2],
}

/// One place where the rulesets differ. A side that lacks it has `None`.
#[derive(Serialize)]
struct Difference {
    path: Vec<String>,
    before: Option<String>,
    after: Option<String>,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    arguments.output.show(out, || {
        let load = |rules: &PathBuf| {
            Rules {
                settings: arguments.settings.clone(),
                rules: Some(rules.clone()),
                stats: vec![],
            }
            .scenario_quietly(&arguments.scenario)
        };
        let (old, new, solving) = (
            load(&arguments.old)?,
            load(&arguments.new)?,
            arguments.exact.solving(),
        );
        crate::failure::show_problems(new.warnings());
        let mut rules = vec![];
        differences(
            &mut vec![],
            Some(&old.ruleset().written()),
            Some(&new.ruleset().written()),
            &mut rules,
        );
        let (before, after) = (
            harm_odds::solve(&old, &solving)?,
            harm_odds::solve(&new, &solving)?,
        );
        let names = [&arguments.old, &arguments.new].map(|path| path.display().to_string());
        Ok((
            title(&new, &arguments.scenario),
            Diff {
                before,
                after,
                rules,
                names,
            },
        ))
    })
}

fn differences(
    path: &mut Vec<String>,
    old: Option<&Written>,
    new: Option<&Written>,
    found: &mut Vec<Difference>,
) {
    let is_alike = match (old, new) {
        _ if old == new => return,
        (Some(Written::Record(old, _)), Some(Written::Record(new, _))) => old == new,
        // A section that only one side has is told name by name.
        (Some(Written::Names(_)) | None, Some(Written::Names(_)) | None) => true,
        _ => false,
    };
    let mut differ = |path: &[String], [before, after]: [Option<String>; 2]| {
        found.push(Difference {
            path: path.into(),
            before,
            after,
        })
    };
    if !is_alike {
        return differ(path, [old, new].map(|side| side.map(Written::to_string)));
    }
    let names = |side: Option<&Written>, other: Option<&Written>, shared: bool| -> Vec<String> {
        let own = side
            .into_iter()
            .flat_map(Written::entries)
            .map(|(name, _)| name.clone());
        own.filter(|name| other.and_then(|other| other.get(name)).is_some() == shared)
            .collect()
    };
    // Rules fire, armour acts and options are offered in the order written.
    let orders = [names(old, new, true), names(new, old, true)];
    if matches!(old, Some(Written::Names(_))) && orders[0] != orders[1] {
        differ(
            path,
            orders
                .clone()
                .map(|order| Some(format!("in the order {}", order.join(", ")))),
        );
    }
    let is_wording = |name: &String| match old {
        Some(Written::Record(..)) if path.is_empty() => {
            ["name", "about", "credit", "extends"].contains(&name.as_str())
        }
        Some(Written::Record(..)) => ["about", "ruling"].contains(&name.as_str()),
        _ => false,
    };
    let all = [
        names(old, new, false),
        names(old, new, true),
        names(new, old, false),
    ]
    .concat();
    for name in all
        .into_iter()
        .filter(|name| !is_wording(name))
        .collect::<Vec<_>>()
    {
        let (old, new) = (
            old.and_then(|old| old.get(&name)),
            new.and_then(|new| new.get(&name)),
        );
        path.push(name);
        differences(path, old, new, found);
        path.pop();
    }
}

/// Its snapshot, and the means that a snapshot leaves out.
fn figures(report: &Report) -> String {
    let mut figures = report.snapshot();
    for measure in &report.measures {
        if let Some(mean) = measure.mean_if_ends {
            figures += &format!(
                "mean {} if play ends: {mean:.6}\n",
                printable(&measure.name)
            );
        }
    }
    figures
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let before = figures(&self.before);
        let after = figures(&self.after);
        let comparison = Comparison::of(&before, &after).ok_or(fmt::Error)?;
        writeln!(
            f,
            "{}",
            if comparison.differs() {
                "Exact odds"
            } else {
                "The odds are the same"
            }
        )?;
        writeln!(f, "{}", comparison.table([&self.names[0], &self.names[1]]))?;
        writeln!(
            f,
            "{}",
            if self.rules.is_empty() {
                "No rule differs"
            } else {
                "Rules that differ"
            }
        )?;
        for Difference {
            path,
            before,
            after,
        } in &self.rules
        {
            writeln!(f, "  {}", printable(&path.join(" › ")))?;
            before
                .iter()
                .try_for_each(|text| writeln!(f, "    - {}", printable(text)))?;
            after
                .iter()
                .try_for_each(|text| writeln!(f, "    + {}", printable(text)))?;
        }
        Ok(())
    }
}

impl Findings for Diff {
    fn csv(&self) -> Vec<Vec<Cell>> {
        let (before, after) = (self.before.csv(), self.after.csv());
        let labelled =
            |side: &'static str| move |row: &Vec<Cell>| [&[side.into()], &row[..]].concat();
        let heading = before.iter().take(1).map(labelled("side"));
        heading
            .chain(before[1..].iter().map(labelled("before")))
            .chain(after[1..].iter().map(labelled("after")))
            .collect()
    }

    fn panels(&self) -> Vec<chart::Panel> {
        chart::of_reports(&[
            (&self.names[0], &self.before),
            (&self.names[1], &self.after),
        ])
    }
}
