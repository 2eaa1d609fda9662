//! What it costs to follow just the lines of advice, against perfect play.

use crate::{
    exact::solved::is_same_mean,
    report::{Measure, percent},
};

/// What comes of following just the lines.
pub(in crate::exact) enum Following {
    IsPerfect,
    /// The measure that is aimed at has this mean.
    Gives(f64),
    /// With this chance, which is more than under perfect play.
    MayNotEnd(f64),
    /// An `expect` may fail, or an event be refused.
    MayFail,
    /// There was no room or time left to work it out.
    Unknown,
}

impl Following {
    /// `perfect` is the measure that is aimed at, under perfect play.
    pub fn mean(&self, perfect: &Measure) -> Option<f64> {
        match self {
            Self::IsPerfect => perfect.mean.or(perfect.mean_if_ends),
            Self::Gives(mean) => Some(*mean),
            Self::MayNotEnd(_) | Self::MayFail | Self::Unknown => None,
        }
    }

    pub fn in_words(&self, perfect: &Measure) -> String {
        let best = perfect.mean.or(perfect.mean_if_ends).unwrap_or(0.0);
        let name = if perfect.is_chance() {
            perfect.name.clone()
        } else {
            format!("mean {}", perfect.name)
        };
        let outcome = match *self {
            Self::Gives(mean) if perfect.show(mean) != perfect.show(best) => {
                format!(
                    "gives {name} {}, against {} with perfect play",
                    perfect.show(mean),
                    perfect.show(best)
                )
            }
            Self::Gives(mean) if !is_same_mean(mean, best) => format!(
                "gives {name} {}, all but the same as perfect play",
                perfect.show(mean)
            ),
            Self::Gives(_) | Self::IsPerfect => "is as good as perfect play".into(),
            Self::MayNotEnd(chance) => format!(
                "may put off the end for ever, with chance {}",
                percent(chance)
            ),
            Self::MayFail => "can come to a line that fails, which perfect play avoids".into(),
            Self::Unknown => "may do worse than perfect play".into(),
        };
        format!("following just these lines {outcome}")
    }
}
