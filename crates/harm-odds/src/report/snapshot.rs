//! A report as plain lines, which a test can store and compare.

use harm_dsl::printable;

use super::{data::Report, figures::rounded};

/// A chance below this would be written as 0.000000%.
const LEAST_SHOWN: f64 = 5e-9;

impl Report {
    /// One `what: figure` line for each mean and each chance, to six decimals, as `harm test`
    /// stores them.
    pub fn snapshot(&self) -> String {
        let mut text = String::new();
        for measure in &self.measures {
            let name = &measure.name;
            let is_shown = |chance: f64| chance >= LEAST_SHOWN || measure.is_chance();

            if let Some(mean) = measure.mean
                && !measure.is_chance()
            {
                text += &format!("mean {}: {}\n", printable(name), six_decimals(mean));
            }
            for (value, chance) in &measure.distribution {
                if is_shown(*chance) {
                    text += &chance_line(&format!("{name} = {value}"), *chance);
                }
            }
            if let Some(chance) = measure.beyond
                && is_shown(chance)
            {
                text += &chance_line(&format!("{name} beyond"), chance);
            }
            if let Some(chance) = measure.given {
                text += &chance_line(&format!("{name} given"), chance);
            }
            for (round, mean) in measure.by_round.iter().enumerate() {
                let what = format!("{name} after round {round}");
                text += &match mean {
                    Some(chance) if measure.is_chance() => chance_line(&what, *chance),
                    Some(mean) => format!("mean {}: {}\n", printable(&what), six_decimals(*mean)),
                    None => continue,
                };
            }
        }
        if let Some(chance) = self.never_ends {
            text += &chance_line("never ends", chance);
        }
        text
    }
}

fn chance_line(what: &str, chance: f64) -> String {
    format!("{}: {}%\n", printable(what), six_decimals(chance * 100.0))
}

fn six_decimals(figure: f64) -> String {
    // Adding 0 turns -0 into 0.
    format!("{:.6}", rounded(figure) + 0.0)
}
