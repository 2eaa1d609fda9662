//! How names and text are compared and shown.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// The form in which names compare: no case, no outer spaces, one Unicode spelling.
pub fn fold(text: &str) -> String {
    let text = text.trim();
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let plain = text.nfd().map(|c| match c {
        '\u{a0}' | '\u{202f}' => ' ',
        '\u{2019}' => '\'',
        c => c,
    });
    caseless::Caseless::default_case_fold(plain).nfc().collect()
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
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
    ((hash >> 1 | 1 << 62) & !1) as i64
}

/// `text` with its control characters spelt out, so that it cannot steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.chars().any(steers) {
        return Cow::Borrowed(text);
    }
    let spell = |c: char| if steers(c) { c.escape_default().to_string() } else { c.to_string() };
    Cow::Owned(text.chars().map(spell).collect())
}

pub(crate) fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Prose from a file, with each line break and the indent after it as one space.
pub(crate) fn reflow(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

/// `a`, `b` or `c`, each in backticks, cut short if there are many.
pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>, last: &str) -> String {
    const MOST: usize = 24;
    let mut names: Vec<String> = names.into_iter().map(|n| format!("`{}`", n.as_ref())).collect();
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
    let close = short.map(|name| (distance(name), *name)).min();
    let part = || names.iter().find(|name| length >= 4 && fold(name).contains(&word)).copied();
    close.filter(|(slips, _)| *slips <= length.div_ceil(3) && *slips < length).map(|(_, name)| name).or_else(part)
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
