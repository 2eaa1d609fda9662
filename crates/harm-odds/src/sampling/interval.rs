//! The 95% confidence interval of a sampled mean, as its low and high ends.

use std::collections::BTreeMap;

use super::counts::ValueCounts;

/// 95% of a normal distribution lies within this many standard deviations of its mean.
const Z: f64 = 1.959_963_984_540_054;

/// Wilson's score interval: every true chance from which the sampled one is within `Z` standard
/// errors.
///
/// The normal interval takes the standard error from the sample, and so has no width at all when
/// something never happened. Wilson's takes it from the true chance, and stays honest near 0 and 1.
pub(super) fn of_chance(chance: f64, trials: u64) -> [f64; 2] {
    let trials = trials as f64;
    // The interval's centre is drawn towards a half, as if by `Z * Z` more trials, split evenly.
    let pull = Z * Z / trials;
    let centre = chance + pull / 2.0;
    let variance = chance * (1.0 - chance) / trials + Z * Z / (4.0 * trials * trials);
    let spread = Z * variance.sqrt();

    let low = (centre - spread) / (1.0 + pull);
    let high = (centre + spread) / (1.0 + pull);
    [low.clamp(0.0, chance), high.clamp(chance, 1.0)]
}

/// The normal interval: `Z` standard errors on each side. By the central limit theorem, the mean of
/// many trials is close to normal, whatever the distribution of one.
pub(super) fn of_mean(mean: f64, counts: &ValueCounts, trials: u64) -> [f64; 2] {
    let trials = trials as f64;
    // In order of value, so that the sum rounds alike on any number of threads.
    let in_order: BTreeMap<&i64, &u64> = counts.iter().collect();
    let squares: f64 = in_order
        .into_iter()
        .map(|(value, count)| (*value as f64 - mean).powi(2) * *count as f64)
        .sum();

    let variance = squares / (trials - 1.0).max(1.0);
    let spread = Z * (variance / trials).sqrt();
    [mean - spread, mean + spread]
}
