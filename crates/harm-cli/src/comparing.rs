//! What `sweep`, `tune` and `levers` share: a scenario to vary, and the values to try.

use std::path::Path;

use harm_balance::{Axis, Baseline, GridError, SweepError};

use crate::{
    failure::{Failure, show_problems},
    files::{Rules, scenario_source},
};

/// Loads a scenario, and shows its own warnings.
pub fn baseline(rules: &Rules, scenario: &Path) -> Result<Baseline<'static>, Failure> {
    let baseline = Baseline::load(scenario_source(scenario)?, &rules.options()?)?;
    show_problems(baseline.scenario().warnings());
    Ok(baseline)
}

pub fn parse_axis(text: &str) -> Result<Axis, String> {
    let Some((name, values)) = text.split_once('=') else {
        return Err("write a name, `=` and its values, as in `NAME=1..4` or `NAME=a,b,c`".into());
    };
    Axis::parse(name.trim(), values).map_err(|error| error.to_string())
}

impl From<GridError> for Failure {
    fn from(error: GridError) -> Self {
        Self::Unplaced(error.to_string())
    }
}

impl From<SweepError> for Failure {
    fn from(error: SweepError) -> Self {
        match error.note {
            Some(note) => Self::Detailed(error.reason.into(), note),
            None => error.reason.into(),
        }
    }
}
