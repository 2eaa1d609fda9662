//! `harm diff`: one scenario's odds under two rulesets.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use harm_engine::Scenario;
use harm_findings::Findings;
use harm_odds::Unsolved;

use crate::{
    failure::{Failure, show_problems},
    files::{Rules, Settings},
    output::Output,
    progress,
    solving::ExactOrSampled,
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
    /// List every rule that differs, however many there are
    #[arg(long)]
    all_rules: bool,
    #[command(flatten)]
    solving: ExactOrSampled,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    arguments.output.check()?;
    let old = arguments.scenario_under(&arguments.old)?;
    let new = arguments.scenario_under(&arguments.new)?;
    // It is one scenario, so its warnings are shown once.
    show_problems(new.warnings());

    let diff = progress::solving(arguments.solving.solving(), |solving| {
        harm_balance::diff(&old, &new, solving)
    })
    .map_err(Unsolved::from)?;
    let old_name = arguments.old.display().to_string();
    let new_name = arguments.new.display().to_string();
    let sides = [(old_name.as_str(), &old), (new_name.as_str(), &new)];
    let findings = if arguments.all_rules {
        Findings::of_diff_in_full(sides, &diff)
    } else {
        Findings::of_diff(sides, &diff)
    };
    arguments.output.show(out, &diff, &findings)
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
