//! What must agree with what.

mod best_play;
mod bystander;
mod coverage;
mod each_round;
mod host;
mod host_actions;
mod odds;
mod play;
mod ranges;
mod report;
mod sample;
mod subject;
mod verdict;
mod why;

use harm_engine::machine::{Shortcut, Shortcuts};

pub use subject::Subject;
pub use verdict::Unmet;
use verdict::{Checked, unless_it_panics};

/// One comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    /// The case is valid.
    Loads,
    /// Traced play, untraced play and the reference end alike from one seed.
    Play,
    /// A rule that watches everyone, and never fires, changes no play.
    Bystander,
    /// A host's events, waits and edits come out the same, traced and untraced.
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
    /// What turns each true-or-false measure true is what the walk finds.
    Why,
    /// The parts that a scenario can reach are those that the walk goes through.
    Coverage,
}

impl Check {
    /// In the order that they are made.
    pub fn each() -> Vec<Self> {
        let mut checks = vec![
            Self::Loads,
            Self::Play,
            Self::Bystander,
            Self::Host,
            Self::Sample,
            Self::Odds,
        ];
        for shortcut in Shortcut::EACH {
            // These make a difference only to a sample, and `Sample` tries them off and on.
            if !matches!(shortcut, Shortcut::Fusing | Shortcut::Unrolling) {
                checks.push(Self::OddsWithout(shortcut));
            }
        }
        checks.extend([
            Self::OddsWithNoShortcut,
            Self::Fractions,
            Self::BestPlay,
            Self::Why,
            Self::Coverage,
        ]);
        checks
    }

    pub(crate) fn make(self, subject: &Subject<'_>) -> Checked {
        let outcome = unless_it_panics(|| match self {
            // There is a subject only if the case has loaded.
            Self::Loads => Ok(()),
            Self::Play => play::check(subject),
            Self::Bystander => bystander::check(subject),
            Self::Host => host::check(subject),
            Self::Sample => sample::check(subject),
            Self::Odds => odds::check(subject, Shortcuts::ALL),
            Self::OddsWithout(shortcut) => odds::check(subject, Shortcuts::ALL.without(shortcut)),
            Self::OddsWithNoShortcut => odds::check(subject, Shortcuts::NONE),
            Self::Fractions => odds::check_fractions(subject),
            Self::BestPlay => best_play::check(subject),
            Self::Why => why::check(subject),
            Self::Coverage => coverage::check(subject),
        });
        outcome.map_err(Unmet::Differs)?
    }
}
