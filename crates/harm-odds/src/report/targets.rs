//! Checks a report against its scenario's `target` lines.

use harm_dsl::{
    Error, Scenario, Severity,
    ir::{Draft, Target},
};

use super::{
    data::Report,
    figures::{digits, percent},
};

/// Rounding may put a mean this far outside its target, as a share of the target's end.
const SLACK: f64 = 1e-12;

impl Report {
    /// Checks the `target` lines of the scenario that this is the report of. All fail if play may
    /// never end.
    pub fn check_targets(&self, scenario: &Scenario) -> Result<(), Error> {
        let script = scenario.script();
        let mut problems = vec![];
        for target in &script.targets {
            if let Some(miss) = self.miss(target) {
                problems.push(miss.severity(Severity::Failure).resolve(&script.sources));
            }
        }

        if problems.is_empty() {
            Ok(())
        } else {
            Err(Error::of(problems))
        }
    }

    /// How the target is missed, if it is.
    fn miss(&self, target: &Target) -> Option<Draft> {
        let measure = self.measures.get(target.measure)?;
        let missed = |found: String| {
            let message = format!("`{}` misses its target: {found}", measure.name);
            Draft::new(target.span, message)
        };

        if measure.given == Some(0.0) && self.never_ends.is_none() {
            let help = "a measure has a mean only if its `given` can hold";
            return Some(missed("its `given` never holds".into()).help(help));
        }
        let (Some(mean), None) = (measure.mean, self.never_ends) else {
            let chance = percent(self.never_ends.unwrap_or(0.0));
            let help = "a target is about all play. Give the loop a count, \
                        or an `until` that is always met in the end";
            return Some(missed(format!("play never ends with chance {chance}")).help(help));
        };
        if distance_from(target, mean) == 0.0 {
            return None;
        }

        let found = if measure.is_chance() {
            format!("it is {} ({})", percent(mean), digits(mean))
        } else {
            format!("it has a mean of {}", digits(mean))
        };
        Some(missed(found))
    }
}

/// How far a mean lies outside a target's range, or 0.
pub fn distance_from(target: &Target, mean: f64) -> f64 {
    let slack = |end: f64| SLACK * end.abs().max(1.0);
    let low = target.low - slack(target.low);
    let high = target.high + slack(target.high);
    (low - mean).max(mean - high).max(0.0)
}
