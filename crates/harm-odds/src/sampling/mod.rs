//! Odds by playing the scenario many times.
//!
//! Each trial's dice come from the seed and the trial's number alone, and trials are only counted.
//! So it makes no difference which thread plays which, and any one can be played again.

mod counts;
mod dice;
pub(crate) mod interval;
mod replay;
mod scout;
mod trials;
mod worker;

use std::collections::BTreeMap;

use harm_dsl::{Error, Scenario};

use crate::{
    by_round::{ByRound, Sums},
    options::{Sampling, Solving, Streams},
    report::{Measure, Method, Report, Tally, check_measured},
    threads,
    unsolved::Unsolved,
    witness::{self, FaultChance},
};
use counts::Counts;
use trials::Trials;
use worker::{Compiled, Worker};

/// If a `given` leaves fewer trials than this, they say too little of their own spread.
const FEWEST_FOR_AN_INTERVAL: f64 = 10.0;
/// A short trial is the shortest of this many, unless this many steps are taken first.
const TRIALS_TO_CHOOSE_FROM: usize = 200;
const MOST_STEPS_TO_CHOOSE: i64 = 20_000_000;
/// Every trial is taken to cost at least this many steps.
const STEPS_TO_START: i64 = 100;

/// Each measure's mean and distribution, as sampled, with 95% intervals.
pub fn sample(scenario: &Scenario, options: &Sampling<'_>) -> Result<Report, Unsolved> {
    if options.trials == 0 {
        let error = Error::plain("there must be at least one trial", None);
        return Err(Unsolved::Failed(error));
    }
    let compiled = Compiled::of(scenario, options)?;
    let trials = Trials::new(options);

    let counts = play_all(&compiled, &trials);
    if trials.is_cancelled() {
        return Err(Unsolved::cancelled());
    }
    if !counts.faults.is_empty() {
        return Err(Unsolved::Failed(fault_error(&compiled, &trials, &counts)));
    }
    check_measured(scenario).map_err(Unsolved::Failed)?;
    Ok(report(&compiled, &trials, &counts, options))
}

/// The seed of a short play in which the scenario's last measure has a cause, if one is met.
pub(crate) fn short_trial(scenario: &Scenario, options: &Solving) -> Option<u64> {
    let compiled = Compiled::of(scenario, &options.sampling(1, Streams::One)).ok()?;
    let mut worker = Worker::new(&compiled);
    let mut found = vec![];
    let mut steps = 0;
    let mut trial = 0;
    while found.len() < TRIALS_TO_CHOOSE_FROM && steps < MOST_STEPS_TO_CHOOSE {
        found.extend(worker.length_if_caused(trial).map(|length| (length, trial)));
        steps = steps.saturating_add(worker.steps_taken().max(STEPS_TO_START));
        trial += 1;
    }
    let (_, shortest) = found.into_iter().min()?;
    Some(compiled.seeds.of_play(shortest))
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
        return replay::out_of_steps(compiled, compiled.seeds.dice(trial));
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
    replay::way_to_fault(compiled, compiled.seeds.dice(trial), chance)
}

fn report(
    compiled: &Compiled<'_>,
    trials: &Trials<'_>,
    counts: &Counts,
    options: &Sampling<'_>,
) -> Report {
    let mut tally = Tally {
        outputs: vec![],
        never_ends: trials.share(counts.never_ends),
        rounds: None,
        given_rounds: BTreeMap::new(),
        by_round: by_round(compiled, trials, counts, options.horizon),
        cut: 0.0,
    };
    for output in &counts.outputs {
        let shares = output
            .iter()
            .map(|(value, count)| (*value, trials.share(*count)));
        tally.outputs.push(shares.collect());
    }

    let mut report = tally.report(&compiled.model, Method::Sampled, options.horizon);
    report.trials = Some(options.trials);
    report.seed = Some(options.seed);
    for measure in &mut report.measures {
        let by_round = tally.sums_by_round(&measure.name);
        add_intervals(measure, &by_round, options.trials as f64);
    }
    report
}

fn by_round(
    compiled: &Compiled<'_>,
    trials: &Trials<'_>,
    counts: &Counts,
    horizon: usize,
) -> Option<ByRound> {
    let mut by_round = ByRound::new(compiled.fused.readings.as_ref()?, horizon);
    // In order, so that the sums round alike on any number of threads.
    for (seen, count) in BTreeMap::from_iter(&counts.readings) {
        by_round.add(*seen, trials.share(*count));
    }
    Some(by_round)
}

/// A figure rests on only those trials in which its `given` holds.
fn add_intervals(measure: &mut Measure, by_round: &[Sums], trials: f64) {
    let is_chance = measure.is_chance();
    let is_conditional = measure.given.is_some();
    measure.trials = measure.given.map(|given| (trials * given).round() as u64);
    let interval = |mean: f64, variance: f64, given: f64| {
        let counted = trials * given;
        if is_chance {
            Some(interval::of_chance(mean.min(1.0), counted))
        } else {
            let is_too_few = is_conditional && counted.round() < FEWEST_FOR_AN_INTERVAL;
            (!is_too_few).then(|| interval::of_mean(mean, variance, counted))
        }
    };

    let sd = measure
        .spread
        .as_ref()
        .and_then(|spread| spread.sd)
        .unwrap_or(0.0);
    measure.ci95 = measure
        .mean
        .and_then(|mean| interval(mean, sd * sd, measure.given.unwrap_or(1.0)));
    for (mean, sums) in measure.by_round.iter().zip(by_round) {
        let own = mean
            .and_then(|mean| interval(mean, sums.squares / sums.given - mean * mean, sums.given));
        measure.ci95_by_round.push(own);
    }
}
