//! How names and text are compared and shown.

use std::borrow::Cow;

use crate::normal::{caseless, composed, decomposed};

/// What comes along, unseen, with text copied from a web page.
const UNSEEN: [char; 3] = ['\u{ad}', '\u{200b}', '\u{feff}'];

pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')
}

/// The grammar's `word_char`. Whatever looks at text ahead of the grammar must agree with it on this.
pub(crate) fn is_word(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphanumeric() || c == '_'
    } else {
        pest::unicode::XID_CONTINUE(c)
    }
}

/// The form in which names compare: no case, no outer spaces, one Unicode spelling.
pub fn fold(text: &str) -> String {
    let text = text.trim_matches(is_blank);
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let apart = decomposed(text);
    let plain = apart
        .chars()
        .filter(|c| !UNSEEN.contains(c))
        .map(|c| match c {
            c if c.is_whitespace() && !c.is_ascii() => ' ',
            '\u{2019}' => '\'',
            c => c,
        });
    composed(&caseless(&plain.collect::<String>()))
}

/// The number that stands for a text in a sheet: FNV-1a of its folded form.
///
/// A hash needs no shared table, so a sheet stays a plain value. Empty text is 0, which is what a
/// fresh slot holds. Any other key is even and at least 2^62, clear of the numbers in real use,
/// and one more than it marks an option as against a list entry of the same name.
pub fn key(text: &str) -> i64 {
    let folded = fold(text);
    if folded.is_empty() {
        return 0;
    }
    let hash = folded
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
        });
    ((hash >> 1 | 1 << 62) & !1) as i64
}

/// `text` with its control characters spelt out, so that it cannot steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.chars().any(steers) {
        return Cow::Borrowed(text);
    }
    let spell = |c: char| {
        if steers(c) {
            c.escape_default().to_string()
        } else {
            c.to_string()
        }
    };
    Cow::Owned(text.chars().map(spell).collect())
}

pub(crate) fn steers(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// A message that quotes a very long text, less its middle.
pub(crate) fn shortened(mut text: String) -> String {
    const EACH_END: usize = 1_000;
    if text.len() > 3 * EACH_END {
        text.replace_range(
            text.floor_char_boundary(EACH_END)..text.floor_char_boundary(text.len() - EACH_END),
            "…",
        );
    }
    text
}

/// Advice for a decimal or a percentage: the same sum in whole numbers.
pub(crate) fn without_a_point(written: &str) -> String {
    let (number, scale) = written
        .strip_suffix('%')
        .map_or((written, 1.0), |number| (number, 100.0));
    let share = number
        .parse()
        .map_or(f64::NAN, |number: f64| number / scale);
    let fraction = (2..=1000)
        .map(f64::from)
        .map(|under| ((share * under).round(), under))
        .find(|(over, under)| (over / under - share).abs() < 1e-9);
    let sum = match fraction {
        Some((1.0, under)) => format!("amount / {under}"),
        Some((over, under)) if share.fract() != 0.0 => format!("amount * {over} / {under}"),
        _ => return "harm counts in whole numbers: write one, in plain digits".into(),
    };
    format!("harm counts in whole numbers. To multiply by {written}, write a sum such as `{sum}`")
}

/// Prose from a file, with each line break and the indent after it as one space.
pub(crate) fn reflow(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

/// `a`, `b` or `c`, each in backticks, cut short if there are many.
pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>, last: &str) -> String {
    const MOST: usize = 24;
    let mut names: Vec<String> = names
        .into_iter()
        .map(|n| format!("`{}`", n.as_ref()))
        .collect();
    if names.len() > MOST {
        let more = names.len() - MOST;
        names.truncate(MOST);
        names.push(format!("{more} more"));
    }
    match names.pop() {
        Some(end) if !names.is_empty() => format!("{} {last} {end}", names.join(", ")),
        Some(only) => only,
        None => "nothing".into(),
    }
}

/// The one of `names` that `word` is most likely a slip for.
pub(crate) fn nearest<'a>(word: &str, names: &[&'a str]) -> Option<&'a str> {
    let word = fold(word);
    let length = word.chars().count();
    if length > 80 {
        return None;
    }
    let distance = |name: &str| strsim::osa_distance(&word, &fold(name));
    let short = names.iter().filter(|name| name.len() <= 160);
    let close = short.clone().map(|name| (distance(name), *name)).min();
    let part = || {
        let holds = |name: &str| {
            length >= 4 && name.contains(&word) || name.len() >= 3 && word.starts_with(name)
        };
        short.clone().find(|name| holds(&fold(name))).copied()
    };
    close
        .filter(|(slips, _)| *slips <= length.div_ceil(3) && *slips < length)
        .map(|(_, name)| name)
        .or_else(part)
}

/// Advice for an unknown `word`: the nearest of `names`, or else all of them.
pub fn suggest<S: AsRef<str>>(word: &str, names: impl IntoIterator<Item = S>) -> String {
    let names: Vec<S> = names.into_iter().collect();
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    match nearest(word, &names) {
        Some(name) => format!("did you mean `{name}`?"),
        None if names.is_empty() => "there are none to choose from here".into(),
        None => format!("use {}", listed(names, "or")),
    }
}

/// Advice that more will follow.
pub(crate) fn sentence(advice: String) -> String {
    if advice.ends_with('?') {
        advice
    } else {
        advice + "."
    }
}
