//! Solves a scenario exactly, or samples it, as the options say.

use harm_dsl::{Error, Scenario};

use crate::{
    budget::Budget,
    exact,
    options::{Approach, Solving, Streams},
    report::Report,
    sampling::sample,
    unsolved::Unsolved,
};

/// Each measure's mean and distribution. They are exact unless the options ask for a sample.
pub fn solve(scenario: &Scenario, options: &Solving) -> Result<Report, Unsolved> {
    answer(scenario, options, Streams::One, &mut options.budget())
}

/// Only solving exactly spends any of the budget.
pub(crate) fn answer(
    scenario: &Scenario,
    options: &Solving,
    streams: Streams,
    budget: &mut Budget,
) -> Result<Report, Unsolved> {
    let sample = |trials| sample(scenario, &options.sampling(trials, streams));
    match options.approach {
        Approach::Sampled(_) if options.goal.is_some() => Err(no_sample_of_best_play()),
        Approach::Sampled(trials) => sample(trials),
        Approach::SampledIfTooLarge(trials) if options.goal.is_none() => {
            match exact::solve(scenario, options, budget) {
                Err(Unsolved::TooLarge(error)) => Ok(Report {
                    too_large: Some(error.first_message()),
                    ..sample(trials)?
                }),
                solved => solved,
            }
        }
        Approach::Exact | Approach::SampledIfTooLarge(_) => exact::solve(scenario, options, budget),
    }
}

fn no_sample_of_best_play() -> Unsolved {
    Unsolved::Failed(Error::plain(
        "best play cannot be found by sampling",
        Some("solve it exactly, or write the choices as answers on the scenario's lines".into()),
    ))
}
