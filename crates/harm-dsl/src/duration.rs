//! Lengths of clock time, read as a table counts them: a month is 30 days, and a year 365.

use std::time::Duration;

use crate::text::fold;

/// The seconds in text such as `1h30min`, if it is a whole number of them that can be kept.
///
/// humantime is given one term at a time. Its own months and years are an astronomer's averages,
/// and it panics when fractions of a second carry a sum past the largest duration.
pub(crate) fn parse_duration(text: &str) -> Option<i64> {
    let text = fold(text);
    if text == "0" {
        return Some(0);
    }
    let mut total = Duration::ZERO;
    let mut rest = text.as_str();
    loop {
        let (count, after_count) = rest.split_at(rest.find(char::is_alphabetic)?);
        let unit_length = after_count
            .find(|c: char| !c.is_alphabetic())
            .unwrap_or(after_count.len());
        let (unit, after_unit) = after_count.split_at(unit_length);
        total = total.checked_add(term(count, unit)?)?;
        rest = after_unit;
        if rest.is_empty() {
            return i64::try_from(total.as_secs())
                .ok()
                .filter(|_| total.subsec_nanos() == 0);
        }
    }
}

fn term(count: &str, unit: &str) -> Option<Duration> {
    let (unit, times) = match unit {
        "month" | "months" => ("days", 30),
        "y" | "yr" | "yrs" | "year" | "years" => ("days", 365),
        unit => (unit, 1),
    };
    humantime::parse_duration(&format!("{count}{unit}"))
        .ok()?
        .checked_mul(times)
}
