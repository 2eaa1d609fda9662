//! A small sample, against the tally of the reference's plays with the same dice.

use harm_engine::machine::{Generator, Shortcut, Shortcuts};
use harm_odds::{Sampling, internals::WithShortcuts, sample};

use super::{
    report,
    subject::Subject,
    verdict::{Checked, Unmet, differs, ran_out_of_steps},
};
use crate::reference::{self, Halt, Odds, Played};

const TRIALS: u64 = 12;
/// A play that goes on too long is taken never to end, if the walk finds this much chance of that.
const LEAST_ENDLESS: f64 = 1e-6;

pub(super) fn check(subject: &Subject<'_>) -> Checked {
    let wanted = tally(subject)?;

    // Unrolled code is slow to compile, so it is tried only once, and then seated code is.
    let left_out = if subject.needs_roster() {
        Shortcut::Unrolling
    } else {
        Shortcut::Fusing
    };
    let mut to_try = vec![Shortcuts::ALL, Shortcuts::ALL.without(left_out)];
    // A sample cannot see that play never ends if its state holds a count of the rounds. With no
    // shortcuts, the state always does.
    if wanted.never_ends == 0.0 {
        to_try.push(Shortcuts::NONE);
    }

    for shortcuts in to_try {
        let options = Sampling::new()
            .trials(TRIALS)
            .seed(subject.seed)
            .shortcuts(shortcuts);
        let found = sample(subject.scenario, &options);
        if found.as_ref().is_err_and(ran_out_of_steps) {
            return Err(Unmet::TooLarge);
        }
        report::compare(subject, found, &wanted)?;
    }
    Ok(())
}

/// The reference's plays, each with the dice that a sample gives that trial.
fn tally(subject: &Subject<'_>) -> Checked<Odds> {
    let share = 1.0 / TRIALS as f64;
    let first_seed = Generator::new(subject.seed).below(u64::MAX);

    let mut odds = Odds::default();
    for trial in 0..TRIALS {
        let dice = Generator::new(first_seed.wrapping_add(trial));
        match reference::play(&subject.steps, dice) {
            Played::Ended { world, stopped_at } => {
                odds.add_ending(&world.measured, stopped_at, share);
            }
            Played::TooLong if may_never_end(subject) => odds.never_ends += share,
            Played::TooLong => return Err(Unmet::TooLarge),
            Played::Halted(Halt::Failed(failure)) => odds.add_failure(failure, share),
            Played::Halted(halt) => return differs("the reference's play", halt, "an end"),
        }
    }
    Ok(odds)
}

fn may_never_end(subject: &Subject<'_>) -> bool {
    let walked = subject.walked();
    walked.is_ok_and(|walked| walked.never_ends > LEAST_ENDLESS)
}
