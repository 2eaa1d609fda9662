//! `harm diff`: one scenario's odds under two rulesets.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use harm_engine::Scenario;
use harm_odds::Unsolved;

use crate::{
    failure::{Failure, show_problems},
    files::{Rules, Settings},
    findings::{DiffFindings, Output, chart_title},
    progress,
    solving::Exact,
};

/// Compare two rulesets on one scenario: the odds before and after, and which rules differ
#[derive(clap::Args)]
#[command(after_help = "Examples:
  harm diff fight.harm old.ron new.ron
  harm diff fight.harm BUNDLED house.ron --svg change.svg")]
pub struct Arguments {
    /// The scenario
    scenario: PathBuf,
    /// The ruleset before: a file or a bundled name
    old: PathBuf,
    /// The ruleset after
    new: PathBuf,
    /// Take just this one of the scenario's cases
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    #[command(flatten)]
    exact: Exact,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    arguments.output.check()?;
    let old = arguments.scenario_under(&arguments.old)?;
    let new = arguments.scenario_under(&arguments.new)?;
    // It is one scenario, so its warnings are shown once.
    show_problems(new.warnings());

    let diff = progress::solving(arguments.exact.solving(), |solving| {
        harm_balance::diff(&old, &new, solving)
    });
    let findings = DiffFindings {
        diff: diff.map_err(Unsolved::from)?,
        old_name: arguments.old.display().to_string(),
        new_name: arguments.new.display().to_string(),
    };
    let title = chart_title(&new, &arguments.scenario);
    arguments.output.show(out, &title, &findings)
}

impl Arguments {
    fn scenario_under(&self, ruleset: &Path) -> Result<Scenario, Failure> {
        let rules = Rules {
            settings: self.settings.clone(),
            rules: Some(ruleset.into()),
            case: self.case.clone(),
        };
        rules.scenario_quietly(&self.scenario)
    }
}
