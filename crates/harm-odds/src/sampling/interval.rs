//! The 95% confidence interval of a sampled mean, as its low and high ends.

/// 95% of a normal distribution lies within this many standard deviations of its mean.
const Z: f64 = 1.959_963_984_540_054;

/// Wilson's score interval: every true chance from which the sampled one is within `Z` standard
/// errors.
///
/// The normal interval takes the standard error from the sample, and so has no width at all when
/// something never happened. Wilson's takes it from the true chance, and stays honest near 0 and 1.
pub(crate) fn of_chance(chance: f64, trials: f64) -> [f64; 2] {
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
///
/// `variance` is that of the trials themselves, about their own mean.
pub(super) fn of_mean(mean: f64, variance: f64, trials: f64) -> [f64; 2] {
    let spread = Z * (variance.max(0.0) / (trials - 1.0).max(1.0)).sqrt();
    [mean - spread, mean + spread]
}
