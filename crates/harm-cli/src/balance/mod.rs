//! What `odds`, `sim`, `diff`, `sweep` and `test` share: their flags, and the forms that odds are shown in.

pub mod chart;
pub mod compare;
pub mod table;

use std::{io::Write, path::PathBuf};

use harm_odds::{Gm, Report, Solving};

use crate::{
    failure::Failure,
    files::{self, Existing},
    show,
};

/// The flag of every command that solves.
#[derive(clap::Args)]
pub struct Memory {
    /// Give up on exact odds past this much memory, or past work in proportion to it
    #[arg(long = "memory", value_name = "MB", default_value_t = 2_000, value_parser = clap::value_parser!(u64).range(1..))]
    megabytes: u64,
}

impl Memory {
    pub fn solving(&self) -> Solving {
        Solving::new().memory_limit(self.megabytes)
    }
}

#[derive(clap::Args)]
pub struct Horizon {
    /// How many rounds of a loop with no count are reported one by one
    #[arg(long = "horizon", value_name = "ROUNDS", default_value_t = 100, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    rounds: u32,
}

impl Horizon {
    pub fn rounds(&self) -> usize {
        self.rounds as usize
    }
}

/// The flags for exact odds.
#[derive(clap::Args)]
pub struct Exact {
    /// Make the player's unanswered choices so that this measure is least
    #[arg(long, value_name = "MEASURE", group = "goal")]
    minimize: Option<String>,
    /// Make the player's unanswered choices so that this measure is greatest
    #[arg(long, value_name = "MEASURE", group = "goal")]
    maximize: Option<String>,
    /// Have the GM choose with the player, or against. Needs --minimize or --maximize
    #[arg(long, requires = "goal", ignore_case = true)]
    gm: Option<Temper>,
    #[command(flatten)]
    horizon: Horizon,
    #[command(flatten)]
    memory: Memory,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Temper {
    Kind,
    Harsh,
}

impl Exact {
    pub fn solving(&self) -> Solving {
        let solving = self
            .memory
            .solving()
            .horizon(self.horizon.rounds())
            .gm(match self.gm {
                None => Gm::First,
                Some(Temper::Kind) => Gm::Kind,
                Some(Temper::Harsh) => Gm::Harsh,
            });
        self.maximize.iter().fold(
            self.minimize.iter().fold(solving, Solving::minimize),
            Solving::maximize,
        )
    }
}

/// The flags that pick the form of the output.
#[derive(clap::Args)]
pub struct Output {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print CSV, or write it to FILE
    #[arg(long, value_name = "FILE")]
    csv: Option<Option<PathBuf>>,
    /// Print a chart as SVG, or write it to FILE
    #[arg(long, value_name = "FILE")]
    svg: Option<Option<PathBuf>>,
}

/// Odds, in each of the forms that can be asked for. `Display` is the one for people.
pub trait Findings: serde::Serialize + std::fmt::Display {
    fn csv(&self) -> Vec<Vec<table::Cell>>;
    fn panels(&self) -> Vec<chart::Panel>;
}

impl Output {
    /// `find` is only called if the flags make sense, since it may take a while.
    pub fn show<F: Findings>(
        &self,
        out: &mut impl Write,
        find: impl FnOnce() -> Result<(String, F), Failure>,
    ) -> Result<(), Failure> {
        let printed = [self.json, self.csv == Some(None), self.svg == Some(None)]
            .into_iter()
            .filter(|on| *on)
            .count();
        if printed > 1 {
            return Err(Failure::Plain(
                "only one of `--json`, `--csv` and `--svg` can be printed. Give the others a file: `--svg odds.svg`"
                    .into(),
            ));
        }
        let is_input = |path: &&PathBuf| {
            files::has_extension(path, "harm") || files::has_extension(path, "ron")
        };
        if let Some(path) = self.csv.iter().chain(&self.svg).flatten().find(is_input) {
            return Err(Failure::Plain(format!(
                "`{}` would be written over, because it follows `--csv` or `--svg`. Put that flag last",
                path.display()
            )));
        }
        let (title, findings) = find()?;
        let mut send = |to: &Option<PathBuf>, text: String| match to {
            Some(path) => files::write(path, &text, Existing::Replace),
            None => Ok(out.write_all(text.as_bytes())?),
        };
        self.csv
            .iter()
            .try_for_each(|to| send(to, table::csv(&findings.csv())?))?;
        self.svg
            .iter()
            .try_for_each(|to| send(to, chart::svg(&title, &findings.panels())?))?;
        match (self.json, printed) {
            (true, _) => Ok(show::json(out, &findings)?),
            (false, 0) => Ok(write!(out, "{findings}")?),
            (false, _) => Ok(()),
        }
    }
}

impl Findings for Report {
    fn csv(&self) -> Vec<Vec<table::Cell>> {
        let row = |measure: &str, figure: &str, value: table::Cell, number: f64| {
            vec![measure.into(), figure.into(), value, number.into()]
        };
        let mut rows = vec![
            ["measure", "figure", "value", "number"]
                .map(Into::into)
                .into(),
        ];
        for measure in &self.measures {
            let [low, high] = measure.ci95.map_or([None; 2], |ends| ends.map(Some));
            let figures = [
                ("mean", measure.mean),
                ("mean_if_ends", measure.mean_if_ends),
                ("ci95_low", low),
                ("ci95_high", high),
                ("beyond", measure.beyond),
            ];
            rows.extend(figures.iter().filter_map(|(name, number)| {
                Some(row(&measure.name, name, "".into(), (*number)?))
            }));
            rows.extend(
                measure
                    .distribution
                    .iter()
                    .map(|(value, chance)| row(&measure.name, "chance", value.into(), *chance)),
            );
        }
        let by_round = self.ended_by_round.iter().enumerate();
        rows.extend(
            by_round
                .map(|(round, chance)| row("", "ended_by_round", (round as f64).into(), *chance)),
        );
        let figures = [
            ("never_ends", self.never_ends),
            ("remainder", self.remainder),
        ];
        rows.extend(
            figures
                .iter()
                .filter_map(|(name, number)| Some(row("", name, "".into(), (*number)?))),
        );
        rows
    }

    fn panels(&self) -> Vec<chart::Panel> {
        chart::of_reports(&[("", self)])
    }
}

/// A chart's title: the game, and the scenario's file.
pub fn title(scenario: &harm_engine::Scenario, path: &std::path::Path) -> String {
    format!(
        "{}: {}",
        scenario.ruleset().name(),
        path.file_stem().unwrap_or_default().display()
    )
}
