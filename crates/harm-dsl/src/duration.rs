//! Lengths of clock time, read and written as a table counts them: a month is 30 days, and a year 365.

use std::time::Duration;

use crate::text::fold;

const DAYS_IN_MONTH: u32 = 30;
const DAYS_IN_YEAR: u32 = 365;

/// A unit in which a length of time is shown.
struct Unit {
    seconds: u64,
    name: &'static str,
    /// What a scenario writes for it, if not its name.
    symbol: Option<&'static str>,
}

/// The largest is a day. humantime would write 40 days as a month and some odd hours, which no
/// rulebook does.
const UNITS: [Unit; 4] = [
    Unit {
        seconds: 24 * 60 * 60,
        name: "day",
        symbol: None,
    },
    Unit {
        seconds: 60 * 60,
        name: "hour",
        symbol: Some("h"),
    },
    Unit {
        seconds: 60,
        name: "minute",
        symbol: Some("min"),
    },
    Unit {
        seconds: 1,
        name: "second",
        symbol: Some("s"),
    },
];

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
        rest = after_count.trim_start_matches(char::is_alphabetic);
        let unit = &after_count[..after_count.len() - rest.len()];
        total = total.checked_add(parse_term(count, unit)?)?;
        if rest.is_empty() {
            break;
        }
    }
    if total.subsec_nanos() != 0 {
        return None;
    }
    i64::try_from(total.as_secs()).ok()
}

/// The seconds in one of a unit such as `hours`, if it is a unit of clock time.
pub(crate) fn seconds_in(unit: &str) -> Option<i64> {
    parse_duration(&format!("1 {unit}"))
}

fn parse_term(count: &str, unit: &str) -> Option<Duration> {
    let counted_in = |unit: &str| humantime::parse_duration(&format!("{count}{unit}")).ok();
    match unit {
        "month" | "months" => counted_in("days")?.checked_mul(DAYS_IN_MONTH),
        "y" | "yr" | "yrs" | "year" | "years" => counted_in("days")?.checked_mul(DAYS_IN_YEAR),
        _ => counted_in(unit),
    }
}

/// A length of time as a scenario would write it: `2days1h30min`.
pub(crate) fn written_duration(seconds: i64) -> String {
    if seconds == 0 {
        return "0s".into();
    }
    let mut written = String::from(if seconds < 0 { "-" } else { "" });
    for Term { count, unit } in terms(seconds) {
        written += &match unit.symbol {
            Some(symbol) => format!("{count}{symbol}"),
            None => format!("{count}{}{}", unit.name, plural_ending(count)),
        };
    }
    written
}

/// A length of time as it is said aloud: `2 days 1 hour 30 minutes`.
pub(crate) fn spoken_duration(seconds: i64) -> String {
    if seconds == 0 {
        return "no time".into();
    }
    let mut words = vec![];
    if seconds < 0 {
        words.push("minus".to_string());
    }
    for Term { count, unit } in terms(seconds) {
        words.push(format!("{count} {}{}", unit.name, plural_ending(count)));
    }
    words.join(" ")
}

/// So many of one unit.
struct Term {
    count: u64,
    unit: &'static Unit,
}

/// The terms that add up to `seconds` less its sign, from the largest unit down. None is zero.
fn terms(seconds: i64) -> Vec<Term> {
    let mut left = seconds.unsigned_abs();
    let mut terms = vec![];
    for unit in &UNITS {
        let count = left / unit.seconds;
        left %= unit.seconds;
        if count > 0 {
            terms.push(Term { count, unit });
        }
    }
    terms
}

fn plural_ending(count: u64) -> &'static str {
    if count == 1 { "" } else { "s" }
}
