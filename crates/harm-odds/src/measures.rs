//! Finds the measure that a caller names.

use harm_dsl::{
    Error, Scenario,
    ir::{Type, fold, suggest},
};

use crate::{options::Solving, report::check_measured};

/// Its position. Case and spaces in its name make no difference.
pub(crate) fn measure_named(scenario: &Scenario, name: &str) -> Result<usize, Error> {
    check_measured(scenario)?;
    let wanted = squeezed(name);
    let found = scenario.measures().position(|own| squeezed(own) == wanted);
    found.ok_or_else(|| {
        let help = suggest(name, scenario.measures());
        Error::plain(format!("no measure is called `{name}`"), Some(help))
    })
}

/// The position of the measure of this name, which must have a mean.
pub fn measure_with_a_mean(scenario: &Scenario, name: &str) -> Result<usize, Error> {
    let position = measure_named(scenario, name)?;
    match scenario.script().measures[position].ty {
        Type::Number | Type::Flag | Type::Duration => Ok(position),
        _ => Err(Error::plain(
            format!("`{name}` is not a number, so it has no mean"),
            Some("measure a comparison of it, with `==`".into()),
        )),
    }
}

/// The scenario with no measures but the one at this position, and any that best play aims at.
pub fn measuring_just(
    scenario: &Scenario,
    position: usize,
    options: &Solving,
) -> Result<Scenario, Error> {
    let aim = aim_of(scenario, options)?;
    Ok(scenario.measuring_only(|own| own == position || Some(own) == aim))
}

/// The position of the measure that best play aims at, if that is asked for.
pub(crate) fn aim_of(scenario: &Scenario, options: &Solving) -> Result<Option<usize>, Error> {
    let goal = options.goal.as_ref();
    goal.map(|goal| measure_named(scenario, &goal.measure))
        .transpose()
}

fn squeezed(name: &str) -> String {
    fold(name).split_whitespace().collect()
}
