//! Wording that many errors share in their advice, above all "did you mean".

use super::fold;

/// Comparing two words takes the product of their lengths, so longer ones get no suggestion.
const LONGEST_WORD_CHARS: usize = 80;
const LONGEST_NAME_BYTES: usize = 160;

/// A word may have one slip for each this many characters, rounded up.
const CHARS_PER_SLIP: usize = 3;

/// A name that nothing has. To learn what may be typed at some place, an editor writes this there:
/// the advice for it then lists the [choices](Advice::choices).
pub(crate) const CURSOR: &str = "qz_cursor_zq";

/// What to do about a problem: in words, and for an editor.
#[derive(Clone, Debug, Default)]
pub struct Advice {
    pub(crate) words: String,
    pub(crate) slip: Option<Slip>,
    /// The names that could stand in place of the [`CURSOR`]. There are none for any other word.
    pub(crate) choices: Vec<String>,
}

/// A word that was likely meant to be another.
#[derive(Clone, Debug)]
pub(crate) struct Slip {
    pub written: String,
    pub meant: String,
}

impl Advice {
    pub(crate) fn did_you_mean(written: &str, meant: &str) -> Self {
        Self {
            words: format!("did you mean `{meant}`?"),
            slip: Some(Slip {
                written: written.into(),
                meant: meant.into(),
            }),
            choices: vec![],
        }
    }

    /// Notes that any of `names` could stand in place of `word`.
    pub(crate) fn offering<S: AsRef<str>>(
        mut self,
        word: &str,
        names: impl IntoIterator<Item = S>,
    ) -> Self {
        if word == CURSOR {
            self.choices
                .extend(names.into_iter().map(|name| name.as_ref().into()));
        }
        self
    }

    pub(crate) fn is_a_guess(&self) -> bool {
        self.slip.is_some()
    }

    /// The same, with one more sentence.
    pub(crate) fn and(mut self, sentence: &str) -> Self {
        let stop = if self.is_a_guess() { "" } else { "." };
        self.words = format!("{}{stop} {sentence}", self.words);
        self
    }
}

impl<T: Into<String>> From<T> for Advice {
    fn from(words: T) -> Self {
        Self {
            words: words.into(),
            ..Self::default()
        }
    }
}

/// Advice for an unknown `word`: the nearest of `names`, or else all of them.
pub(crate) fn advise<S: AsRef<str>>(word: &str, names: impl IntoIterator<Item = S>) -> Advice {
    let names: Vec<S> = names.into_iter().collect();
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    let advice = match nearest(word, &names) {
        Some(name) => Advice::did_you_mean(word, name),
        None if names.is_empty() => "there are none to choose from here".into(),
        None => format!("use {}", listed(&names, "or")).into(),
    };
    advice.offering(word, names)
}

/// The same, in words alone.
pub fn suggest<S: AsRef<str>>(word: &str, names: impl IntoIterator<Item = S>) -> String {
    advise(word, names).words
}

/// The one of `names` that `word` is most likely a slip for.
///
/// The first guess is a typing error. Its measure is the optimal string alignment distance: how many
/// letters must be added, dropped, changed, or swapped with a neighbour. A tie goes to the name that
/// sorts first. If no name is close enough, the second guess is that the writer used part of a name,
/// as in `bleed` for `bleeding`, or added an ending to one.
pub(crate) fn nearest<'a>(word: &str, names: &[&'a str]) -> Option<&'a str> {
    let word = fold(word);
    let length = word.chars().count();
    if length > LONGEST_WORD_CHARS || word == CURSOR {
        return None;
    }
    let mut candidates = names
        .iter()
        .copied()
        .filter(|name| name.len() <= LONGEST_NAME_BYTES);

    let closest = candidates
        .clone()
        .map(|name| (strsim::osa_distance(&word, &fold(name)), name))
        .min();
    // A word of one letter is one slip from every other, so some of the word must be right.
    if let Some((slips, name)) = closest
        && slips <= length.div_ceil(CHARS_PER_SLIP)
        && slips < length
    {
        return Some(name);
    }
    candidates.find(|name| overlaps(&word, &fold(name)))
}

/// Whether `word` is part of `name` or starts with it, and the shared part is too long to be chance.
fn overlaps(word: &str, name: &str) -> bool {
    const SHORTEST_PART_CHARS: usize = 4;
    const SHORTEST_STEM_BYTES: usize = 3;

    let is_part = word.chars().count() >= SHORTEST_PART_CHARS && name.contains(word);
    let adds_ending = name.len() >= SHORTEST_STEM_BYTES && word.starts_with(name);
    is_part || adds_ending
}

/// `a`, `b` or `c`, each in backticks, cut short if there are many. `last` is the word before the
/// last of them.
pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>, last: &str) -> String {
    const MOST: usize = 24;

    let mut names: Vec<String> = names
        .into_iter()
        .map(|name| format!("`{}`", name.as_ref()))
        .collect();
    if names.len() > MOST {
        let more = names.len() - MOST;
        names.truncate(MOST);
        names.push(format!("{more} more"));
    }
    match names.as_slice() {
        [] => "nothing".into(),
        [only] => only.clone(),
        [others @ .., end] => format!("{} {last} {end}", others.join(", ")),
    }
}

/// Advice for a decimal or a percentage: the same sum in whole numbers.
pub(crate) fn without_a_point(written: &str) -> String {
    match decimal(written).and_then(whole_number_sum) {
        Some(sum) => format!(
            "harm counts in whole numbers. To multiply by {written}, write a sum such as `{sum}`"
        ),
        None => "harm counts in whole numbers: write one, in plain digits".into(),
    }
}

/// The value of `0.5` or `50%`.
fn decimal(written: &str) -> Option<f64> {
    match written.strip_suffix('%') {
        Some(percent) => Some(percent.parse::<f64>().ok()? / 100.0),
        None => written.parse().ok(),
    }
}

/// A sum that multiplies `amount` by `share`, if that is a simple fraction. The divisors are tried
/// from the smallest up, so the fraction is in its lowest terms.
fn whole_number_sum(share: f64) -> Option<String> {
    const LARGEST_DIVISOR: u32 = 1_000;
    const TOLERANCE: f64 = 1e-9;

    if share.fract() == 0.0 {
        return None;
    }
    for divisor in (2..=LARGEST_DIVISOR).map(f64::from) {
        let multiplier = (share * divisor).round();
        if (multiplier / divisor - share).abs() < TOLERANCE {
            return Some(if multiplier == 1.0 {
                format!("amount / {divisor}")
            } else {
                format!("amount * {multiplier} / {divisor}")
            });
        }
    }
    None
}
