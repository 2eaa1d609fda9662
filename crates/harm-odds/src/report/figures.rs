//! Chances and means, written for people.

/// Two decimals, or as many more as it takes to tell the chance from none and from all.
pub fn percent(chance: f64) -> String {
    let percentage = chance * 100.0;
    if chance > 0.0 && chance < 1e-8 {
        return format!("{percentage:.1e}%");
    }

    let from_none_or_all = chance.min(1.0 - chance) * 100.0;
    if (1e-9..0.01).contains(&from_none_or_all) {
        let decimals = (1.0 - from_none_or_all.log10().floor()) as usize;
        return format!("{percentage:.decimals$}%");
    }

    // A sum of no chances is -0, which would be written with its sign.
    format!("{:.2}%", percentage.abs())
}

/// Twelve significant digits, less any zeros at the end.
pub(super) fn digits(number: f64) -> String {
    rounded(number).to_string()
}

/// To twelve significant digits. Those that follow depend on the order in which sums were made.
pub(super) fn rounded(number: f64) -> f64 {
    format!("{number:.11e}").parse().unwrap_or(number)
}
