//! `harm sweep`

use std::{fmt, io::Write, path::PathBuf};

use harm_engine::{Named, Value};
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
    let (name, listed) =
        text.split_once('=').ok_or("write a name, `=` and its values, as in `NAME=1..4` or `NAME=a,b,c`")?;
    let mut values = vec![];
    for part in listed.split(',').map(str::trim) {
        match part
            .split_once("..")
            .map(|(low, high)| (low.trim().parse::<i64>(), high.trim_start_matches('=').trim().parse()))
        {
            Some((Ok(low), Ok(high))) if low <= high => {
                values.extend((low..=high).take(MOST_VALUES + 1).map(Value::Number))
            }
            Some(_) => return Err(format!("`{part}` is not a range: write two whole numbers, the lower first")),
            None if part.is_empty() => return Err("a value is missing".into()),
            None => {
                values.push(part.parse().map(Value::Number).or(part.parse().map(Value::Flag)).unwrap_or(part.into()))
            }
        }
    }
    if values.len() > MOST_VALUES {
        return Err(format!("a sweep's limit is {MOST_VALUES} values for each name"));
    }
    Ok(Axis { name: name.trim().into(), values })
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
            && first.name.to_lowercase() == second.name.to_lowercase()
        {
            return Err(Failure::Plain(format!("`{}` is swept twice: give all its values at once", first.name)));
        }
        let base = arguments.rules.scenario(&arguments.scenario)?;
        let settings = base.ruleset().outline().settings;
        let grid = arguments.axes.iter().fold(vec![vec![]], |rows: Vec<Vec<(String, Value)>>, axis| {
            let longer = |row: &Vec<_>, value: &Value| [&row[..], &[(axis.name.clone(), value.clone())]].concat();
            rows.iter().flat_map(|row| axis.values.iter().map(|value| longer(row, value))).collect()
        });
        let load = |values: &Vec<(String, Value)>| {
            let mut rules = arguments.rules.clone();
            for (name, value) in values {
                let is_setting = settings.iter().any(|setting| setting.name.to_lowercase() == name.to_lowercase());
                if is_setting { &mut rules.settings.changes } else { &mut rules.stats }
                    .push((name.clone(), value.to_string()));
            }
            rules.scenario_quietly(&arguments.scenario).map_err(|failure| match failure {
                Failure::Problems(error) if !rules.stats.is_empty() && !settings.is_empty() => {
                    let names: Vec<&str> = settings.iter().map(|setting| setting.name.as_str()).collect();
                    Failure::Detailed(
                        error,
                        format!("A sweep can also change a setting: {}", harm_engine::printable(&names.join(", "))),
                    )
                }
                failure => failure,
            })
        };
        let solve = |values: Vec<(String, Value)>| {
            let report = harm_odds::solve(&load(&values)?, &arguments.exact.solving()).map_err(|unsolved| {
                let here: Vec<String> = values.iter().map(|(name, value)| format!("{name}={value}")).collect();
                Failure::Detailed(unsolved.into(), format!("That was with {}", harm_engine::printable(&here.join(" "))))
            })?;
            Ok(Point { values: values.into_iter().collect(), report })
        };
        let points = grid.into_iter().map(solve).collect::<Result<_, Failure>>()?;
        Ok((title(&base, &arguments.scenario), Sweep { points, axes: &arguments.axes }))
    })
}

/// One figure that is followed across the sweep: a mean, or the chance of one option.
struct Column<'a> {
    measure: &'a Measure,
    option: Option<&'a Value>,
}

impl Column<'_> {
    fn name(&self) -> String {
        match self.option {
            Some(option) => format!("{} = {option}", self.measure.name),
            None => self.measure.name.clone(),
        }
    }

    fn at(&self, point: &Point) -> Option<f64> {
        let measure = point.report.measure(&self.measure.name)?;
        let Some(option) = self.option else { return measure.mean };
        Some(measure.distribution.iter().find(|(value, _)| value == option).map_or(0.0, |(_, chance)| *chance))
    }

    fn is_chance(&self) -> bool {
        self.option.is_some() || self.measure.is_chance()
    }

    fn shown_at(&self, point: &Point) -> String {
        let show = |figure| if self.is_chance() { harm_odds::percent(figure) } else { self.measure.show(figure) };
        self.at(point).map_or("none".into(), show)
    }
}

impl Sweep<'_> {
    fn columns(&self) -> Vec<Column<'_>> {
        let mut columns: Vec<Column> = vec![];
        for at in 0..self.points[0].report.measures.len() {
            for measure in self.points.iter().map(|point| &point.report.measures[at]) {
                let options = measure
                    .distribution
                    .iter()
                    .map(|(value, _)| value)
                    .filter(|value| matches!(value, Value::Text(_) | Value::List(_)));
                let options: Vec<Option<&Value>> = options.map(Some).collect();
                for option in if options.is_empty() { vec![None] } else { options } {
                    let is_new =
                        columns.iter().all(|known| known.measure.name != measure.name || known.option != option);
                    columns.extend(is_new.then_some(Column { measure, option }));
                }
            }
        }
        columns
    }
}

impl fmt::Display for Sweep<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = self.columns();
        let named = |column: &Column| format!("{}{}", if column.is_chance() { "" } else { "mean " }, column.name());
        let heading = self.axes.iter().map(|axis| axis.name.clone()).chain(columns.iter().map(named)).collect();
        let row = |point: &Point| {
            let values = point.values.iter().map(|(_, value)| value.to_string());
            values.chain(columns.iter().map(|column| column.shown_at(point))).collect()
        };
        let rows: Vec<Vec<String>> = [heading].into_iter().chain(self.points.iter().map(row)).collect();
        write!(f, "Exact odds\n{}", table::columns(&rows, self.axes.len()))?;
        let most = |figure: fn(&Report) -> Option<f64>| {
            self.points.iter().filter_map(|point| figure(&point.report)).reduce(f64::max)
        };
        if let Some(chance) = most(|report| report.never_ends) {
            writeln!(
                f,
                "\nA loop never ends with a chance of up to {}. That play is in none of the figures.",
                harm_odds::percent(chance)
            )?;
        }
        most(|report| report.remainder).into_iter().try_for_each(|chance| {
            writeln!(f, "\nRemainder: a chance of at most {chance:.1e} lies past where a die or a counter was cut off.")
        })
    }
}

impl Findings for Sweep<'_> {
    fn csv(&self) -> Vec<Vec<Cell>> {
        let columns = self.columns();
        let names = self.axes.iter().map(|axis| axis.name.clone()).chain(columns.iter().map(Column::name));
        let row = |point: &Point| {
            point
                .values
                .iter()
                .map(|(_, value)| value.into())
                .chain(columns.iter().map(|column| column.at(point).into()))
                .collect()
        };
        [names.map(Cell::Text).collect()].into_iter().chain(self.points.iter().map(row)).collect()
    }

    fn panels(&self) -> Vec<Panel> {
        let across = &self.axes[0];
        let lines: Vec<String> = match self.axes.get(1) {
            Some(second) => second.values.iter().map(|value| format!("{} = {value}", second.name)).collect(),
            None => vec![String::new()],
        };
        let panel = |column: &Column| {
            let heights = |at| self.points.iter().skip(at).step_by(lines.len()).map(|point| column.at(point)).collect();
            Panel {
                title: format!("{} {}", if column.is_chance() { "Chance of" } else { "Mean" }, column.name()),
                across: across.name.clone(),
                places: across.values.iter().map(Value::to_string).collect(),
                series: lines.iter().enumerate().map(|(at, name)| (name.clone(), heights(at))).collect(),
                is_chance: column.is_chance(),
                is_line: across.values.len() > 1 && across.values.iter().all(|value| matches!(value, Value::Number(_))),
            }
        };
        self.columns().iter().map(panel).collect()
    }
}
