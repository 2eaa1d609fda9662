//! What best play aims at.

use harm_dsl::{
    Error, Owner, Scenario,
    ir::{Type, fold, suggest},
};

use crate::{
    options::{Extreme, Gm, Goal},
    report::check_measured,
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
            measure: measure_named(scenario, &goal.measure)?,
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

/// Finds a measure that has a mean. Case and spaces in its name make no difference.
fn measure_named(scenario: &Scenario, name: &str) -> Result<usize, Error> {
    check_measured(scenario)?;
    let measures = &scenario.script().measures;
    let wanted = squeezed(name);
    let Some(index) = measures
        .iter()
        .position(|own| squeezed(&own.name) == wanted)
    else {
        return Err(Error::plain(
            format!("no measure is called `{name}`"),
            Some(suggest(name, scenario.measures())),
        ));
    };

    match measures[index].ty {
        Type::Number | Type::Flag | Type::Duration => Ok(index),
        _ => Err(Error::plain(
            format!("`{name}` is not a number, so it has no mean"),
            Some("measure a comparison of it, with `==`".into()),
        )),
    }
}

fn squeezed(name: &str) -> String {
    fold(name).split_whitespace().collect()
}
