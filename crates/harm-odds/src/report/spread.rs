//! How spread out a number is.

use std::collections::BTreeMap;

use serde::Serialize;

const PERCENTS: [u8; 7] = [5, 10, 25, 50, 75, 90, 95];
/// Chances that should add up to just a half, say, may fall this short of it by rounding.
const SLACK: f64 = 1e-12;

/// How spread out a number is. A length of time is in seconds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Spread {
    /// The standard deviation. There is none if there is no mean.
    pub sd: Option<f64>,
    /// The 50th percentile.
    pub median: Option<i64>,
    /// For 5, 10, 25, 50, 75, 90 and 95 percent, the least value with that much chance at or below it.
    /// There is none if too much play never ends, or if it is more rounds than could be followed.
    pub percentiles: BTreeMap<u8, Option<i64>>,
}

impl Spread {
    /// `chances` must be complete as far as they go.
    pub(super) fn new<'a>(
        chances: impl Iterator<Item = (&'a i64, &'a f64)>,
        variance: Option<f64>,
    ) -> Self {
        let mut percentiles = BTreeMap::from(PERCENTS.map(|percent| (percent, None)));
        let mut at_or_below = 0.0;
        for (value, chance) in chances {
            at_or_below += chance;
            for (percent, found) in &mut percentiles {
                if at_or_below >= f64::from(*percent) / 100.0 - SLACK {
                    found.get_or_insert(*value);
                }
            }
        }
        Self {
            sd: variance.map(|variance| variance.max(0.0).sqrt()),
            median: percentiles[&50],
            percentiles,
        }
    }

    /// The 5th percentile and the 95th.
    pub fn middle_90(&self) -> Option<[i64; 2]> {
        Some([self.percentiles[&5]?, self.percentiles[&95]?])
    }
}
