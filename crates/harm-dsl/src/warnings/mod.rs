//! Finds what works, but is unlikely to be what was meant.
//!
//! Nothing here runs unless there are no errors, so every model that it sees is whole. Two warnings
//! ask what a line or an event can come to do through all that it calls. The core has that worked
//! out already, so [`early_measures`] and [`passing_time`] read the core. The rest read the model.

mod early_measures;
mod ends;
mod gaps;
mod hiding;
mod lost_values;
mod once_each;
mod passing_time;
mod slips;
mod standing_timers;
mod unused;

use crate::{
    error::Problems,
    ir::{Program, Script},
    lower::Lowered,
    model::{Model, ScenarioModel},
};

pub(crate) fn about_ruleset(model: &Model, lowered: &Lowered, problems: &mut Problems) {
    slips::warn(model, problems);
    gaps::warn(model, problems);
    lost_values::warn(model, problems);
    once_each::warn(model, problems);
    passing_time::warn(model, lowered, problems);

    let warned_of = hiding::warn(model, &model.index, problems);
    unused::warn(model, &warned_of, problems);
}

pub(crate) fn about_scenario(
    model: &Model,
    scenario: &ScenarioModel,
    program: &Program,
    script: &Script,
    problems: &mut Problems,
) {
    hiding::warn(model, &scenario.index, problems);
    early_measures::warn(program, script, problems);
    standing_timers::warn(model, scenario, problems);
}
