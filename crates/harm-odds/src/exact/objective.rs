//! What best play aims at.

use harm_dsl::{Error, Owner, Scenario, ir::Draft};

use crate::{
    measures::measure_with_a_mean,
    options::{Extreme, Gm, Goal},
};

#[derive(Clone, Copy)]
pub(super) struct Objective {
    /// Its index among the scenario's measures.
    pub measure: usize,
    pub extreme: Extreme,
    pub gm: Gm,
    pub cuts: Cuts,
}

/// What best play makes of a *cut*: a node that lies past the depth that was explored.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cuts {
    /// Play would have ended later on, so going deeper makes them rarer.
    End,
    /// Some side is putting things off, and would at any depth.
    NeverEnd,
}

impl Objective {
    pub fn new(scenario: &Scenario, goal: &Goal, gm: Gm) -> Result<Self, Error> {
        Ok(Self {
            measure: measure_to_aim_at(scenario, &goal.measure)?,
            extreme: goal.extreme,
            gm,
            cuts: Cuts::End,
        })
    }

    /// Whose choices are open. The others take their first option.
    pub fn choosers(&self) -> Vec<Owner> {
        match self.gm {
            Gm::First => vec![Owner::Player],
            Gm::Kind | Gm::Harsh => vec![Owner::Player, Owner::Gm],
        }
    }

    /// What a value of the measure is worth to the player, who always wants more.
    pub fn reward(&self, value: i64) -> f64 {
        match self.extreme {
            Extreme::Greatest => value as f64,
            Extreme::Least => -(value as f64),
        }
    }
}

/// The best mean among only some plays could be had by making those plays all but impossible.
fn measure_to_aim_at(scenario: &Scenario, name: &str) -> Result<usize, Error> {
    let position = measure_with_a_mean(scenario, name)?;
    let script = scenario.script();
    let measure = &script.measures[position];
    if !measure.is_conditional() {
        return Ok(position);
    }
    let message =
        format!("best play cannot aim at `{name}`, because its `given` leaves some plays out");
    let help = "aim at a measure of all play, such as `if CONDITION then VALUE else 0`. This one is still reported";
    Err(Draft::new(measure.value.span, message)
        .help(help)
        .into_error(&script.sources))
}
