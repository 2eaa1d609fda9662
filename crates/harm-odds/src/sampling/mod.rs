//! Odds by playing the scenario many times.
//!
//! Each trial's dice come from the seed and the trial's number alone, and trials are only counted.
//! So it makes no difference which thread plays which, and any one can be played again.

mod counts;
mod interval;
mod replay;
mod scout;
mod trials;
mod worker;

use harm_dsl::{Error, Scenario};

use crate::{
    explore::Model,
    options::Sampling,
    report::{Method, Report, Tally, check_measured},
    threads,
    unsolved::Unsolved,
    witness::{self, FaultChance},
};
use counts::Counts;
use trials::Trials;
use worker::{Compiled, Worker};

/// Each measure's mean and distribution, as sampled, with 95% intervals.
pub fn sample(scenario: &Scenario, options: &Sampling<'_>) -> Result<Report, Unsolved> {
    if options.trials == 0 {
        let error = Error::plain("there must be at least one trial", None);
        return Err(Unsolved::Failed(error));
    }
    let compiled = Compiled::of(scenario, options.shortcuts)?;
    let trials = Trials::new(options);

    let counts = play_all(&compiled, &trials);
    if trials.is_cancelled() {
        return Err(Unsolved::cancelled());
    }
    if !counts.faults.is_empty() {
        return Err(Unsolved::Failed(fault_error(&compiled, &trials, &counts)));
    }
    check_measured(scenario).map_err(Unsolved::Failed)?;
    Ok(report(&compiled.model, &trials, &counts, options))
}

fn play_all(compiled: &Compiled<'_>, trials: &Trials<'_>) -> Counts {
    let mut workers: Vec<Worker> = (0..threads::count())
        .map(|_| Worker::new(compiled))
        .collect();
    threads::each(&mut workers, |_, worker| worker.play_batches(trials));

    let mut counts = Counts::new(&compiled.model.code);
    for worker in workers {
        counts.add(worker.counts);
    }
    counts
}

/// Tells of one trial that stopped short.
fn fault_error(compiled: &Compiled<'_>, trials: &Trials<'_>, counts: &Counts) -> Error {
    // Such a trial stopped the sampling, so the counts give no chance of anything.
    if let Some(trial) = trials.first_out_of_steps() {
        return replay::out_of_steps(compiled, trials.dice(trial));
    }

    let chances: Vec<FaultChance> = counts
        .faults
        .iter()
        .map(|(&at, stopped)| FaultChance {
            at,
            chance: trials.share(stopped.count),
        })
        .collect();
    let FaultChance { at, chance } = witness::gravest(&compiled.model.code, &chances);
    let trial = counts.faults[&at].first_trial;
    replay::way_to_fault(compiled, trials.dice(trial), chance)
}

fn report(
    model: &Model<'_>,
    trials: &Trials<'_>,
    counts: &Counts,
    options: &Sampling<'_>,
) -> Report {
    let mut tally = Tally {
        outputs: vec![],
        never_ends: trials.share(counts.never_ends),
        rounds: None,
    };
    for output in &counts.outputs {
        let shares = output
            .iter()
            .map(|(value, count)| (*value, trials.share(*count)));
        tally.outputs.push(shares.collect());
    }

    let mut report = tally.report(model, Method::Sampled, options.horizon);
    report.trials = Some(options.trials);
    report.seed = Some(options.seed);
    for (measure, output) in report.measures.iter_mut().zip(&counts.outputs) {
        let Some(mean) = measure.mean else {
            continue;
        };
        measure.ci95 = Some(if measure.is_chance() {
            interval::of_chance(mean, options.trials)
        } else {
            interval::of_mean(mean, output, options.trials)
        });
    }
    report
}
