//! `harm sweep`

use std::{fmt, io::Write, path::PathBuf};

use harm_engine::{Named, Value, fold};
use harm_odds::{Measure, Report};
use serde::Serialize;

use crate::{
    balance::{
        Exact, Findings, Output,
        chart::Panel,
        table::{self, Cell},
        title,
    },
    failure::Failure,
    files::Rules,
};

const MOST_VALUES: usize = 200;

/// Work out a scenario's measures over a range of one or two settings or stats
#[derive(clap::Args)]
#[command(after_help = "Examples:
  harm sweep fight.harm SETTING=1..4
  harm sweep fight.harm SETTING=1..4 STAT=low,high --svg sweep.svg
  harm sweep duel.harm ana.STAT=0..3 --csv")]
pub struct Arguments {
    /// The scenario
    scenario: PathBuf,
    /// A setting or a stat, and its values: `1..4`, ends included, or `a,b,c`
    #[arg(required = true, num_args = 1..=2, value_name = "NAME=VALUES", value_parser = axis)]
    axes: Vec<Axis>,
    #[command(flatten)]
    exact: Exact,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    rules: Rules,
}

#[derive(Clone)]
struct Axis {
    name: String,
    values: Vec<Value>,
}

fn axis(text: &str) -> Result<Axis, String> {
    let (name, listed) = text
        .split_once('=')
        .ok_or("write a name, `=` and its values, as in `NAME=1..4` or `NAME=a,b,c`")?;
    let mut values = vec![];
    for part in listed.split(',').map(str::trim) {
        match part.split_once("..").map(|(low, high)| {
            (
                low.trim().parse::<i64>(),
                high.trim_start_matches('=').trim().parse(),
            )
        }) {
            Some((Ok(low), Ok(high))) if low <= high => {
                values.extend((low..=high).take(MOST_VALUES + 1).map(Value::Number))
            }
            Some(_) => {
                return Err(format!(
                    "`{part}` is not a range: write two whole numbers, the lower first"
                ));
            }
            None if part.is_empty() => return Err("a value is missing".into()),
            None => values.push(
                part.parse()
                    .map(Value::Number)
                    .or(part.parse().map(Value::Flag))
                    .unwrap_or(part.into()),
            ),
        }
    }
    if values.len() > MOST_VALUES {
        return Err(format!(
            "a sweep's limit is {MOST_VALUES} values for each name"
        ));
    }
    Ok(Axis {
        name: name.trim().into(),
        values,
    })
}

#[derive(Serialize)]
struct Sweep<'a> {
    /// The last axis moves fastest.
    points: Vec<Point>,
    #[serde(skip)]
    axes: &'a [Axis],
}

#[derive(Serialize)]
struct Point {
    values: Named,
    #[serde(flatten)]
    report: Report,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    arguments.output.show(out, || {
        if let [first, second] = &arguments.axes[..]
            && fold(&first.name) == fold(&second.name)
        {
            return Err(Failure::Plain(format!(
                "`{}` is swept twice: give all its values at once",
                first.name
            )));
        }
        let base = arguments.rules.scenario(&arguments.scenario)?;
        let settings = base.ruleset().outline().settings;
        let grid =
            arguments
                .axes
                .iter()
                .fold(vec![vec![]], |rows: Vec<Vec<(String, Value)>>, axis| {
                    let longer = |row: &Vec<_>, value: &Value| {
                        [&row[..], &[(axis.name.clone(), value.clone())]].concat()
                    };
                    rows.iter()
                        .flat_map(|row| axis.values.iter().map(|value| longer(row, value)))
                        .collect()
                });
        let load = |values: &Vec<(String, Value)>| {
            let mut rules = arguments.rules.clone();
            for (name, value) in values {
                let is_setting = settings
                    .iter()
                    .any(|setting| fold(&setting.name) == fold(name));
                if is_setting {
                    &mut rules.settings.changes
                } else {
                    &mut rules.stats
                }
                .push((name.clone(), value.to_string()));
            }
            rules
                .scenario_quietly(&arguments.scenario)
                .map_err(|failure| match failure {
                    Failure::Problems(error) if !rules.stats.is_empty() && !settings.is_empty() => {
                        let names: Vec<&str> = settings
                            .iter()
                            .map(|setting| setting.name.as_str())
                            .collect();
                        Failure::Detailed(
                            error,
                            format!(
                                "A sweep can also change a setting: {}",
                                harm_engine::printable(&names.join(", "))
                            ),
                        )
                    }
                    failure => failure,
                })
        };
        let solve = |values: Vec<(String, Value)>| {
            let report = harm_odds::solve(&load(&values)?, &arguments.exact.solving()).map_err(
                |unsolved| {
                    let here: Vec<String> = values
                        .iter()
                        .map(|(name, value)| format!("{name}={value}"))
                        .collect();
                    Failure::Detailed(
                        unsolved.into(),
                        format!("That was with {}", harm_engine::printable(&here.join(" "))),
                    )
                },
            )?;
            Ok(Point {
                values: values.into_iter().collect(),
                report,
            })
        };
        let points = grid
            .into_iter()
            .map(solve)
            .collect::<Result<_, Failure>>()?;
        Ok((
            title(&base, &arguments.scenario),
            Sweep {
                points,
                axes: &arguments.axes,
            },
        ))
    })
}

/// One figure that is followed across the sweep.
#[derive(Clone, Copy)]
enum Column<'a> {
    Mean(&'a Measure),
    MeanIfEnds(&'a Measure),
    /// The chance that a measure has this value.
    Option(&'a Measure, &'a Value),
    NeverEnds,
}

impl Column<'_> {
    fn name(&self) -> String {
        match self {
            Self::Mean(measure) => measure.name.clone(),
            Self::MeanIfEnds(measure) => format!("{} if play ends", measure.name),
            Self::Option(measure, option) => format!("{} = {option}", measure.name),
            Self::NeverEnds => "no end".into(),
        }
    }

    fn at(&self, point: &Point) -> Option<f64> {
        let own = |measure: &Measure| point.report.measure(&measure.name);
        match *self {
            Self::Mean(measure) => own(measure)?.mean,
            Self::MeanIfEnds(measure) => own(measure).and_then(|own| own.mean_if_ends.or(own.mean)),
            Self::Option(measure, option) => {
                let found = own(measure)?
                    .distribution
                    .iter()
                    .find(|(value, _)| value == option);
                Some(found.map_or(0.0, |(_, chance)| *chance))
            }
            Self::NeverEnds => Some(point.report.never_ends.unwrap_or(0.0)),
        }
    }

    fn is_chance(&self) -> bool {
        match self {
            Self::Mean(measure) | Self::MeanIfEnds(measure) => measure.is_chance(),
            Self::Option(..) | Self::NeverEnds => true,
        }
    }

    fn shown_at(&self, point: &Point) -> String {
        match (self.at(point), self) {
            (None, _) => "none".into(),
            (Some(mean), Self::Mean(measure) | Self::MeanIfEnds(measure)) => measure.show(mean),
            (Some(chance), _) => harm_odds::percent(chance),
        }
    }
}

impl Sweep<'_> {
    /// The columns for play that may never end come last, so that the others keep their places.
    fn columns(&self) -> Vec<Column<'_>> {
        let mut columns: Vec<Column> = vec![];
        let mut for_no_end = vec![];
        for at in 0..self.points[0].report.measures.len() {
            let across = || {
                self.points
                    .iter()
                    .map(move |point| &point.report.measures[at])
            };
            let first = columns.len();
            for measure in across() {
                for (value, _) in &measure.distribution {
                    let is_known = |known: &Column| matches!(known, Column::Option(_, option) if *option == value);
                    if matches!(value, Value::Text(_) | Value::List(_))
                        && !columns[first..].iter().any(is_known)
                    {
                        columns.push(Column::Option(measure, value));
                    }
                }
            }
            if columns.len() == first {
                // One that has a value knows how to show it.
                columns.extend(
                    across()
                        .min_by_key(|measure| measure.distribution.is_empty())
                        .map(Column::Mean),
                );
            }
            for_no_end.extend(
                across()
                    .find(|measure| measure.mean_if_ends.is_some())
                    .map(Column::MeanIfEnds),
            );
        }
        if self
            .points
            .iter()
            .any(|point| point.report.never_ends.is_some())
        {
            for_no_end.push(Column::NeverEnds);
        }
        [columns, for_no_end].concat()
    }
}

impl fmt::Display for Sweep<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = self.columns();
        let named = |column: &Column| {
            format!(
                "{}{}",
                if column.is_chance() { "" } else { "mean " },
                column.name()
            )
        };
        let heading = self
            .axes
            .iter()
            .map(|axis| axis.name.clone())
            .chain(columns.iter().map(named))
            .collect();
        let row = |point: &Point| {
            let values = point.values.iter().map(|(_, value)| value.to_string());
            values
                .chain(columns.iter().map(|column| column.shown_at(point)))
                .collect()
        };
        let rows: Vec<Vec<String>> = [heading]
            .into_iter()
            .chain(self.points.iter().map(row))
            .collect();
        write!(f, "Exact odds\n{}", table::columns(&rows, self.axes.len()))?;
        let remainder = self
            .points
            .iter()
            .filter_map(|point| point.report.remainder)
            .reduce(f64::max);
        remainder.into_iter().try_for_each(|chance| {
            writeln!(f, "\nRemainder: a chance of at most {chance:.1e} lies past where a die or a counter was cut off.")
        })
    }
}

impl Findings for Sweep<'_> {
    fn csv(&self) -> Vec<Vec<Cell>> {
        let columns = self.columns();
        let names = self
            .axes
            .iter()
            .map(|axis| axis.name.clone())
            .chain(columns.iter().map(Column::name));
        let row = |point: &Point| {
            point
                .values
                .iter()
                .map(|(_, value)| value.into())
                .chain(columns.iter().map(|column| column.at(point).into()))
                .collect()
        };
        [names.map(Cell::Text).collect()]
            .into_iter()
            .chain(self.points.iter().map(row))
            .collect()
    }

    fn panels(&self) -> Vec<Panel> {
        let across = &self.axes[0];
        let lines: Vec<String> = match self.axes.get(1) {
            Some(second) => second
                .values
                .iter()
                .map(|value| format!("{} = {value}", second.name))
                .collect(),
            None => vec![String::new()],
        };
        let panel = |column: &Column| {
            let heights = |at| {
                self.points
                    .iter()
                    .skip(at)
                    .step_by(lines.len())
                    .map(|point| column.at(point))
                    .collect()
            };
            Panel {
                title: format!(
                    "{} {}",
                    if column.is_chance() {
                        "Chance of"
                    } else {
                        "Mean"
                    },
                    column.name()
                ),
                across: across.name.clone(),
                places: across.values.iter().map(Value::to_string).collect(),
                series: lines
                    .iter()
                    .enumerate()
                    .map(|(at, name)| (name.clone(), heights(at)))
                    .collect(),
                is_chance: column.is_chance(),
                is_line: across.values.len() > 1
                    && across
                        .values
                        .iter()
                        .all(|value| matches!(value, Value::Number(_))),
            }
        };
        self.columns().iter().map(panel).collect()
    }
}
