//! What must agree with what.

mod best_play;
mod coverage;
mod host;
mod odds;
mod play;

use std::{
    cell::LazyCell,
    fmt::Debug,
    panic::{AssertUnwindSafe, catch_unwind},
};

use harm_dsl::{Scenario, Value, ir::Type};
use harm_engine::machine::{Shortcut, Shortcuts};

use crate::{
    Case,
    reference::{self, GiveUp, Steps},
};

/// One comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    /// The case is valid.
    Loads,
    /// Traced play, untraced play and the reference end alike from one seed.
    Play,
    /// A host's events and waits come out the same, traced and untraced.
    Host,
    /// A sample is exactly the tally of the reference's plays with the same dice.
    Sample,
    /// The exact odds are those of a walk of every roll.
    Odds,
    /// So they are with this one shortcut off.
    OddsWithout(Shortcut),
    /// So they are with every shortcut off.
    OddsWithNoShortcut,
    /// Each mean as a fraction is the walk's.
    Fractions,
    /// Best play's mean is that of a search of the whole tree.
    BestPlay,
    /// The parts that a scenario can reach are those that the walk goes through.
    Coverage,
}

impl Check {
    /// In the order that they are made.
    pub fn each() -> Vec<Self> {
        let mut checks = vec![
            Self::Loads,
            Self::Play,
            Self::Host,
            Self::Sample,
            Self::Odds,
        ];
        // Only a sample fuses its draws, and `Sample` tries that off and on.
        checks.extend(
            Shortcut::EACH
                .into_iter()
                .filter(|own| *own != Shortcut::Fusing)
                .map(Self::OddsWithout),
        );
        checks.extend([
            Self::OddsWithNoShortcut,
            Self::Fractions,
            Self::BestPlay,
            Self::Coverage,
        ]);
        checks
    }
}

pub enum Verdict {
    Agrees,
    TooLarge,
    Differs(String),
}

/// Why a check does not end in agreement.
enum Unmet {
    TooLarge,
    Differs(String),
}

type Checked<T = ()> = Result<T, Unmet>;

impl From<&GiveUp> for Unmet {
    fn from(reason: &GiveUp) -> Self {
        match reason {
            GiveUp::TooLarge => Self::TooLarge,
            GiveUp::Meaningless(why) => Self::Differs(format!("the reference cannot go on: {why}")),
        }
    }
}

/// Makes these checks in order, up to the first that fails. A panic is a failure like any other.
pub fn make(case: &Case, checks: &[Check]) -> Vec<(Check, Verdict)> {
    let scenario = match unless_it_panics(|| {
        case.load()
            .map_err(|error| Unmet::Differs(error.to_string()))
    }) {
        Ok(scenario) => scenario,
        Err(unmet) => return vec![(Check::Loads, verdict(Err(unmet)))],
    };
    let steps = Steps::of(&scenario);
    let walked = LazyCell::new(|| reference::walk(&steps));
    let against_walk = |shortcuts| odds::check(&scenario, walked.as_ref()?, shortcuts);
    let may_not_end = || walked.as_ref().is_ok_and(|walked| walked.never_ends > 1e-6);
    let mut verdicts = vec![];
    for &check in checks {
        let outcome = unless_it_panics(|| match check {
            Check::Loads => Ok(()),
            Check::Play => play::check(&scenario, &steps, case.seed),
            Check::Host => host::check(scenario.ruleset(), case.seed),
            Check::Sample => play::check_sample(&scenario, &steps, case.seed, &may_not_end),
            Check::Odds => against_walk(Shortcuts::ALL),
            Check::OddsWithout(shortcut) => against_walk(Shortcuts::ALL.without(shortcut)),
            Check::OddsWithNoShortcut => against_walk(Shortcuts::NONE),
            Check::Fractions => odds::check_fractions(&scenario, walked.as_ref()?),
            Check::BestPlay => best_play::check(&scenario, &steps, case.seed),
            Check::Coverage => coverage::check(&scenario, walked.as_ref()?),
        });
        let differs = matches!(outcome, Err(Unmet::Differs(_)));
        verdicts.push((check, verdict(outcome)));
        if differs {
            break;
        }
    }
    verdicts
}

fn unless_it_panics<T>(work: impl FnOnce() -> Checked<T>) -> Checked<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Unmet::Differs("it panics".into())))
}

fn verdict(outcome: Checked) -> Verdict {
    match outcome {
        Ok(()) => Verdict::Agrees,
        Err(Unmet::TooLarge) => Verdict::TooLarge,
        Err(Unmet::Differs(detail)) => Verdict::Differs(detail),
    }
}

fn differs<T>(what: &str, found: impl Debug, wanted: impl Debug) -> Checked<T> {
    Err(Unmet::Differs(format!(
        "{what} is {found:?}, and should be {wanted:?}"
    )))
}

fn same<T: PartialEq + Debug>(what: &str, found: T, wanted: T) -> Checked {
    if found == wanted {
        Ok(())
    } else {
        differs(what, found, wanted)
    }
}

/// Equal but for rounding, and for the chance that the reference does not follow.
fn near(what: &str, found: f64, wanted: f64) -> Checked {
    if (found - wanted).abs() <= 1e-8 * wanted.abs().max(1.0) {
        Ok(())
    } else {
        differs(what, found, wanted)
    }
}

fn ran_out_of_steps(error: &impl ToString) -> bool {
    error.to_string().contains("`scenario_steps` limit")
}

fn decode(scenario: &Scenario, ty: Type, raw: i64) -> Value {
    scenario
        .ruleset()
        .program()
        .decode(ty, raw, &|key| scenario.script().texts.get(&key).cloned())
}
